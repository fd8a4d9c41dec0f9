"""What may be claimed, and the sheets that it comes from."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from fastapi import APIRouter, Response

from deal_agent.catalogue.adding import add_and_read
from deal_agent.errors import InputError
from deal_agent.facts.approving import list_facts, record_fact, replace_fact, retire_facts
from deal_agent.facts.audience import share_facts, unshare_facts
from deal_agent.facts.sheets import UndecidedError
from deal_agent.remedies import Action
from deal_agent.sources import Upload
from deal_agent.web.outcomes import Done, Report, Slow
from deal_agent.web.paging import page_of
from deal_agent.web.visit import Here, Visit

router = APIRouter()

_DECISIONS = {"replaces", "separate", "not_a_call"}


@router.get("/facts")
def facts(visit: Here, q: str = "", page: int = 1) -> Response:
    listed = list_facts(visit.workspace)
    found = [fact for fact in listed.facts if q.casefold() in f"{fact.text} {fact.source or ''}".casefold()]
    found.sort(key=lambda fact: fact.is_price_row)  # Those are read on the price list.
    return visit.page("library/facts", listed=listed, shown=page_of(found, page), query=q)


@router.post("/sheets")
def add_sheets(visit: Here) -> Response:
    form, uploads = visit.form, visit.form.uploads()
    if not uploads:
        raise InputError("No file was chosen; choose your product sheet or price list.")
    options = {
        "deal": form.get("deal"),
        "internal": "internal" in form or None,
        "valid_until": visit.workspace.day(form.get("valid_until")),
    }
    return visit.respond(_reading(visit, uploads, options))


def _reading(visit: Visit, uploads: Sequence[Upload], options: Mapping[str, Any]) -> Slow:
    """Where a sheet may be a revision or a call, the files are held until a person has said which."""

    def again(decision: Mapping[str, Any], _typed: object) -> Slow:
        return _reading(visit, uploads, {**options, **decision})

    def read() -> Report:
        try:
            added = add_and_read(visit.workspace, uploads, **options)
            return Report("library/added", {"added": added}, Done("The sheets are read."))
        except UndecidedError as error:
            choices = [
                (
                    each.label,
                    partial(
                        again, {name: each.arguments[name] for name in _DECISIONS & each.arguments.keys()}
                    ),
                )
                for each in error.remedies
                if each.action is Action.ADD_FACTS
            ]
            return Report("library/undecided", {"question": str(error), "choices": choices})

    return Slow("Reading the sheets", read)


@router.post("/facts")
def add(visit: Here) -> Response:
    form = visit.form
    record_fact(
        visit.workspace,
        form.required("text", "the statement"),
        deal=form.get("deal"),
        internal="internal" in form,
    )
    return visit.done("The fact is approved.")


@router.post("/facts/{fact_id}")
def edit(visit: Here, fact_id: str) -> Response:
    workspace, form = visit.workspace, visit.form
    text, audience, was = form.changed("text"), form.changed("audience"), form["was-audience"]
    if text is None and audience is None:
        return visit.done("Nothing was changed.")

    internal = audience == "internal" if audience and "internal" in (audience, was) else None
    with workspace.database.write():
        if text is not None or internal is not None:
            fact_id = replace_fact(workspace, fact_id, text, internal=internal).id
        # A fact that was held back must not be released by a change to its words.
        if (audience or was) == "held":
            unshare_facts(workspace, [fact_id])
        elif audience == "customer":
            share_facts(workspace, [fact_id])
    return visit.done("Saved.")


@router.post("/facts/{fact_id}/retire")
def retire(visit: Here, fact_id: str) -> Response:
    retire_facts(visit.workspace, [fact_id])
    return visit.done("The fact is retired.")
