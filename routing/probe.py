"""Asks a provider for its list of models, which is free and sends no text."""

from typing import Any, cast

from pydantic_ai.exceptions import ModelHTTPError

from routing.failures import diagnose
from routing.providers import open_model
from routing.settings import HostedTier, ModelSettings

_SECONDS = 10


async def problem_with(tier: HostedTier, settings: ModelSettings) -> str | None:
    """Why a request to this model would fail, as far as can be told without paying for one."""
    try:
        async with open_model(settings) as model:
            client = cast(Any, model).client
            listing = await client.with_options(max_retries=0, timeout=_SECONDS).models.list()
        served = {entry.id.removesuffix(":latest") for entry in listing.data}
    except Exception as error:  # noqa: BLE001 - the two SDKs' errors share no base
        status = getattr(error, "status_code", None)
        if status == 404:
            return f"{settings.host} has no list of models; check base_url under [models.{tier}]."
        return diagnose(ModelHTTPError(status, settings.model) if status else error, tier, settings).message
    # A llama.cpp server answers with the model that it loaded, whatever name is asked for.
    if settings.provider == "llamacpp" or settings.model.removesuffix(":latest") in served:
        return None
    return diagnose(ModelHTTPError(404, settings.model), tier, settings).message
