"""Builds a Pydantic AI model on each provider's own SDK."""

import re
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

import httpx
import pydantic_ai
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings as RequestSettings

from routing.settings import ModelSettings

# The banner also starts a version check over the network.
pydantic_ai.BANNER_ENABLED = False

# Without a key of our own, an SDK would look for another in the environment.
_NO_KEY = "none"
_OPENAI_OWN_MODEL = re.compile(r"gpt-\d|o\d")
_TEMPERATURE = 0.2


@asynccontextmanager
async def open_model(settings: ModelSettings) -> AsyncIterator[Model]:
    """Connections belong to one event loop, so each piece of work opens its own."""
    if settings.provider == "groq":
        from pydantic_ai.models.groq import GroqModel
        from pydantic_ai.providers.groq import GroqProvider

        async with httpx.AsyncClient(verify=_certificates()) as client:
            provider = GroqProvider(
                api_key=settings.key or _NO_KEY, base_url=settings.url, http_client=client
            )
            yield GroqModel(settings.model, provider=provider)
    else:
        async with _openai_model(settings) as model:
            yield model


def _openai_model(settings: ModelSettings) -> Model:
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    profile = OpenAIModelProfile(
        supports_json_schema_output=True,
        # Compatible servers may ignore the newer name, and then nothing would bound the answer.
        openai_chat_supports_max_completion_tokens=_is_openai_own(settings),
        # Many open models' chat templates drop every system message but the first, without a word.
        openai_chat_supports_multiple_system_messages=_is_openai_own(settings),
        # Such a server only turns the schema into a grammar, so the model would never read it.
        native_output_requires_schema_in_instructions=settings.self_hosted,
    )
    provider = OpenAIProvider(api_key=settings.key or _NO_KEY, base_url=settings.url)
    return OpenAIChatModel(settings.model, provider=provider, profile=profile)


def request_settings(
    settings: ModelSettings, max_tokens: int, request: ModelRequestParameters
) -> RequestSettings:
    # An SDK's own retries would be requests that nobody reserved for.
    chosen = RequestSettings(max_tokens=max_tokens, max_retries=0, timeout=settings.seconds_allowed)
    if settings.provider == "groq" and (effort := _groq_effort(settings)):
        # `thinking` would add `reasoning_format`, which some models refuse and a typed answer does not need.
        chosen["extra_body"] = {"reasoning_effort": effort}
    elif settings.provider == "openai":
        chosen["thinking"] = settings.reasoning
    if _is_openai_own(settings):
        chosen["extra_body"] = {"store": False}
    else:
        chosen["temperature"] = _TEMPERATURE
    if settings.provider == "llamacpp" and request.output_object:
        # The one spelling that both llama.cpp's server and llama-cpp-python's accept.
        response_format = {"type": "json_object", "schema": request.output_object.json_schema}
        chosen["extra_body"] = {"response_format": response_format}
    return chosen


def _groq_effort(settings: ModelSettings) -> str | None:
    """Each family takes its own values, and any other model refuses the setting."""
    if settings.model.startswith(("openai/gpt-oss", "qwen/qwen3.8")):
        return settings.reasoning
    if settings.model.startswith("qwen/qwen3"):
        return "none" if settings.reasoning == "low" else "default"
    return None


def _is_openai_own(settings: ModelSettings) -> bool:
    if settings.provider != "openai":
        return False
    return settings.base_url is None or _OPENAI_OWN_MODEL.match(settings.model) is not None


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them is most of the work of opening a client."""
    return httpx.create_ssl_context()
