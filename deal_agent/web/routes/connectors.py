"""Calls from recorders, the inbox, and what goes to the CRM."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from deal_agent.connectors import clues, linking, pushing
from deal_agent.connectors.inbox import list_inbox
from deal_agent.connectors.opening import RECORDERS, configured
from deal_agent.connectors.products import read_products
from deal_agent.connectors.pulling import pull
from deal_agent.text.format import counted
from deal_agent.web.outcomes import Done, Report
from deal_agent.web.visit import Here

router = APIRouter()

Keys = Annotated[list[str], Query(default_factory=list)]


@router.get("/inbox")
def inbox(visit: Here) -> Response:
    workspace = visit.workspace
    return visit.page(
        "connectors/inbox",
        inbox=list_inbox(workspace),
        recorders=configured(workspace, RECORDERS),
        clues=clues.list_clues(workspace),
    )


@router.post("/inbox/pull")
def pull_calls(visit: Here) -> Response:
    source, since = (
        visit.form.one_of("source", configured(visit.workspace, RECORDERS)),
        visit.form.get("since"),
    )
    return visit.slow(
        "Fetching new calls",
        lambda: Report("connectors/pulled", {"pulled": pull(visit.workspace, source, since=since)}),
    )


@router.post("/inbox/unlearn")
def unlearn(visit: Here) -> Response:
    clues.unlearn(visit.workspace, visit.form["clue"], visit.form.get("deal"))
    return visit.done("Such calls will wait in the inbox again.")


@router.post("/prices/crm/read")
def read_price_book(visit: Here) -> Response:
    def read() -> Done:
        found = read_products(visit.workspace, crm=visit.form.get("crm"))
        notices = [f"{each.name} was left out: {each.why}" for each in found.left_out]
        return Done(f"Read {counted(len(found.items), 'item')}.", notices=notices)

    return visit.slow("Reading the CRM's products", read)


@router.post("/deals/{deal_id}/crm/link")
def link(visit: Here, deal_id: str) -> Response:
    deal, form = visit.deal(deal_id), visit.form

    def find() -> Done:
        linked = linking.link_deal(visit.workspace, form.get("record"), deal=deal.name, crm=form.get("crm"))
        return Done(f"Linked to {linked.record.name}.", notices=linked.notices, todos=linked.todos)

    return visit.slow("Looking in the CRM", find)


@router.post("/deals/{deal_id}/crm/unlink")
def unlink(visit: Here, deal_id: str) -> Response:
    linking.unlink_deal(visit.workspace, deal_id)
    return visit.done("The link is gone. What was written stays in the CRM.")


@router.get("/deals/{deal_id}/crm")
def preview(visit: Here, deal_id: str, overwrite: Keys, leave_out: Keys) -> Response:
    found = pushing.preview_push(visit.workspace, deal_id, overwrite=overwrite, leave_out=leave_out)
    return visit.page(
        "connectors/push", deal=visit.deal(deal_id), push=found, overwrite=overwrite, leave_out=leave_out
    )


@router.post("/deals/{deal_id}/crm")
def push(visit: Here, deal_id: str) -> Response:
    """It writes what the preview showed, or nothing."""
    form, seen = visit.form, visit.form.required("preview", "the preview a look first")

    def write() -> Done:
        done = pushing.push(
            visit.workspace,
            deal_id,
            preview=seen,
            overwrite=form.many("overwrite"),
            leave_out=form.many("leave_out"),
        )
        return Done(
            f"Wrote {counted(len(done.written), 'change')} to the CRM.",
            go=f"/deals/{deal_id}/crm",
            notices=(*done.errors, *done.notices),
            is_final=True,
        )

    return visit.slow("Writing to the CRM", write)
