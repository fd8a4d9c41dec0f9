"""Which services are used: a language model, web search, recorders and a CRM. No key passes through here."""

import os
import re
from pathlib import Path
from typing import get_args

from fastapi import APIRouter, HTTPException, Response

from deal_agent.admin.setup import Answers, ProviderChoice, provider_of, set_up, what_is_sent
from deal_agent.connector_settings import Pushable
from deal_agent.connectors.checks import check_connectors
from deal_agent.connectors.opening import CRMS, RECORDERS
from deal_agent.errors import InputError
from deal_agent.web.configuring import configure, save_settings, typed_settings
from deal_agent.web.outcomes import Done
from deal_agent.web.visit import Here
from deal_agent.web.words import SERVICES
from routing.settings import Provider

router = APIRouter()

_PROVIDERS: tuple[ProviderChoice, ...] = ("none", *get_args(Provider))
_CONNECTORS = {**RECORDERS, **CRMS}
_SETTINGS = ("base_url", "path", "users", *(f"fields.{each}" for each in get_args(Pushable)))
# A key is sent to the address, so a form may give only the service's own.
_DOMAINS = {"gong": "gong.io", "salesforce": "salesforce.com"}


@router.get("/settings/connections")
def connections(visit: Here) -> Response:
    config = visit.workspace.config
    return visit.page(
        "settings/connections",
        config=config,
        provider=provider_of(config),
        receives=what_is_sent(config),
        missing_keys=sorted(
            {each.key_variable or "" for each in config.hosted_models().values() if each.lacks_key}
        ),
        unset={
            name: [each for each in getattr(kind, "variables", ()) if not os.environ.get(each)]
            for name, kind in _CONNECTORS.items()
        },
    )


@router.post("/settings/provider")
def choose_provider(visit: Here) -> Response:
    form = visit.form
    answers = Answers(
        provider=form.one_of("provider", _PROVIDERS), model=form.get("model"), base_url=form.get("base_url")
    )

    def choose(home: Path) -> tuple[str, ...]:
        saved = set_up(home, answers)
        return (*saved.problems, *saved.notices)

    return visit.slow("Trying the provider", lambda: configure(visit, choose))


@router.post("/settings/search")
def switch_search(visit: Here) -> Response:
    if "on" in visit.form:
        return visit.respond(save_settings(visit, {"research.provider": "tavily"}, "Web search is on."))
    off: dict[str, object] = {"research.provider": None, "research.tavily_url": None}
    return visit.respond(save_settings(visit, off, "Web search is off."))


@router.post("/settings/connections/check")
def check(visit: Here) -> Response:
    def try_them() -> Done:
        problems = [problem for _, problem in check_connectors(visit.workspace) if problem]
        return Done("Not everything works." if problems else "Everything answers.", notices=problems)

    return visit.slow("Trying the connections", try_them)


@router.post("/settings/connections/{name}")
def connect(visit: Here, name: str) -> Response:
    if name not in _CONNECTORS:
        raise HTTPException(404)
    table = f"connectors.{name}"
    if "disconnect" in visit.form:
        return visit.respond(save_settings(visit, {table: None}, f"{SERVICES[name]} is disconnected."))
    changes = typed_settings(visit, (f"{table}.{each}" for each in _SETTINGS))
    if address := changes.get(f"{table}.base_url"):
        _check_address(name, str(address))
    if getattr(visit.workspace.config.connectors, name):
        return visit.respond(save_settings(visit, changes))
    return visit.respond(save_settings(visit, {table: {}, **changes}, f"{SERVICES[name]} is connected."))


def _check_address(name: str, address: str) -> None:
    domain = _DOMAINS.get(name)
    if not re.fullmatch(rf"https://[a-z0-9.-]+\.{re.escape(domain or '')}/?", address.lower()) or not domain:
        raise InputError(
            f"That is no address of {SERVICES[name]}; give yours, as in https://example.{domain}."
        )
