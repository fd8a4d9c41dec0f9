"""The model that agents are given. It sits beneath retries and escalations, so each request reserves."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, NoReturn

from pydantic_ai.exceptions import UserError
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings as RequestSettings
from pydantic_ai.usage import RequestUsage

from routing.context import Context
from routing.failures import Failure, beyond_the_context, diagnose, impossible_usage, truncation
from routing.messages import rewritten, texts_of, with_instructions_rewritten
from routing.pacing import Pacer
from routing.prices import Price
from routing.providers import request_settings
from routing.purse import Charge
from routing.redaction import Redactor
from routing.settings import HostedTier, ModelSettings
from routing.tokens import estimate_tokens, most_tokens

FIRST_BACKOFF_SECONDS = 0.5
# A server that ignores `max_tokens` may bill some times what a request allowed, but not this many.
_MOST_OVERRUN = 100


class RequestFailedError(Exception):
    """Not a `ModelAPIError`, which Pydantic AI might act on."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


@dataclass(frozen=True)
class Meter:
    tier: HostedTier
    settings: ModelSettings
    price: Price
    pacer: Pacer
    max_tokens: int
    context: Context | None
    """Known only for a server that would silently cut a longer prompt."""
    redact: bool
    reserve: Callable[[int], AbstractAsyncContextManager[Charge]]
    premium_estimate: Callable[[int, int], int]


class MeteredModel(WrapperModel):
    def __init__(self, model: Model, meter: Meter) -> None:
        super().__init__(model)
        self._meter = meter
        self._redactor = Redactor()

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: RequestSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        """The agent's own settings are ignored: one of them could lift `max_tokens` past the reservation."""
        mask = self._redactor.mask if self._meter.redact else str
        masked = [rewritten(message, mask) for message in messages]
        request, max_tokens = (
            with_instructions_rewritten(model_request_parameters, mask),
            self._meter.max_tokens,
        )
        try:
            response = await self._whole_answer(masked, request, max_tokens)
        except RequestFailedError as error:
            if not error.failure.only_reasoned:
                raise
            # Less work would not shorten the reasoning by much, so it gets more room, once.
            response = await self._whole_answer(masked, request, 2 * max_tokens)
        return rewritten(response, self._redactor.unmask)

    def request_stream(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise UserError("Streamed requests are not metered.")

    async def batch_create(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise UserError("Batched requests are not metered.")

    async def _whole_answer(
        self, messages: list[ModelMessage], request: ModelRequestParameters, max_tokens: int
    ) -> ModelResponse:
        """To the whole of the prompt, and not itself cut off."""
        settings, context, texts = (
            self._meter.settings,
            self._meter.context,
            list(texts_of(messages, request)),
        )
        if context and not (max_tokens := context.room_for_answer(texts, max_tokens)):
            raise RequestFailedError(beyond_the_context(settings, context.tokens))
        response = await self._send_patiently(messages, request, texts, max_tokens)
        if context and context.may_have_cut(texts, response.usage.input_tokens, response.usage.output_tokens):
            raise RequestFailedError(beyond_the_context(settings, context.tokens))
        if response.finish_reason == "length":
            raise RequestFailedError(truncation(settings, only_reasoned=not response.text))
        return response

    async def _send_patiently(
        self, messages: list[ModelMessage], request: ModelRequestParameters, texts: list[str], max_tokens: int
    ) -> ModelResponse:
        meter = self._meter
        tokens = estimate_tokens(*texts) + max_tokens
        failures, answered = 0, meter.pacer.answered
        while True:
            await meter.pacer.wait(tokens)
            outcome = await self._send(messages, request, texts, max_tokens)
            if isinstance(outcome, ModelResponse):
                meter.pacer.answered += 1
                return outcome
            if outcome.kind == "rate limit" and meter.pacer.answered > answered:
                # Another request took the turn. That is progress, not a failure.
                answered = meter.pacer.answered
            else:
                failures += 1
            if failures >= outcome.tries:
                raise RequestFailedError(outcome)
            backoff = FIRST_BACKOFF_SECONDS * 2 ** max(failures - 1, 0)
            if outcome.kind == "rate limit":
                seconds = outcome.retry_after or 4 * backoff
                meter.pacer.back_off(seconds, tokens=tokens, tokens_per_minute=outcome.tokens_per_minute)
            else:
                await asyncio.sleep(backoff)

    async def _send(
        self, messages: list[ModelMessage], request: ModelRequestParameters, texts: list[str], max_tokens: int
    ) -> ModelResponse | Failure:
        meter, most_input = self._meter, most_tokens(*texts)
        settings = request_settings(meter.settings, max_tokens, self.customize_request_parameters(request))
        worst_case = meter.price.worst_case(most_input, max_tokens)
        async with meter.reserve(worst_case) as charge:
            try:
                # The SDK's timeout is per read, so a reply that trickles in would outlive its lease.
                async with asyncio.timeout(meter.settings.seconds_allowed):
                    response = await self.wrapped.request(messages, settings, request)
            except Exception as error:  # noqa: BLE001 - a malformed reply can raise anything inside an SDK
                failure = diagnose(error, meter.tier, meter.settings, texts)
                if not failure.billed:
                    charge.release()
                return failure
            if not _is_possible(response.usage, _MOST_OVERRUN * (most_input + max_tokens)):
                return impossible_usage(meter.tier, meter.settings)
            self._settle(charge, response.usage)
        if charge.amount > worst_case:
            message = (
                f"{meter.settings.host} billed more than a request's worst case, so it gets no more; "
                f"check that the server under [models.{meter.tier}] honours max_tokens."
            )
            return Failure("settings", message, whole_account=True)
        return response

    def _settle(self, charge: Charge, usage: RequestUsage) -> None:
        if usage.input_tokens <= 0 or usage.output_tokens <= 0:
            return
        tokens = charge.input_tokens, charge.output_tokens = usage.input_tokens, usage.output_tokens
        charge.premium_estimate = self._meter.premium_estimate(*tokens)
        price = self._meter.price
        charge.settle(
            price.cost(*tokens, cache_read=usage.cache_read_tokens, cache_write=usage.cache_write_tokens)
        )


def _is_possible(usage: RequestUsage, most: int) -> bool:
    counts = (usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens)
    return all(0 <= count <= most for count in counts)
