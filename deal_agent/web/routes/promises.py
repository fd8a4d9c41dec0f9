"""What each side has promised."""

from typing import get_args

from fastapi import APIRouter, Response

from deal_agent.promises import add_promise, edit_promise, list_promises, mark_promise
from deal_agent.promises.model import Mark
from deal_agent.web.visit import Here

router = APIRouter()


@router.get("/deals/{deal_id}/promises")
def promises(visit: Here, deal_id: str) -> Response:
    found = list_promises(visit.workspace, deal_id, everything=True)
    return visit.page("deal/promises", deal=visit.deal(deal_id), found=found)


@router.post("/deals/{deal_id}/promises")
def add(visit: Here, deal_id: str) -> Response:
    form = visit.form
    text = form.required("text", "what was promised")
    add_promise(
        visit.workspace,
        deal_id,
        text,
        due=form.get("due"),
        theirs=form["side"] == "buyer",
        owner=form.get("owner"),
    )
    return visit.done("The promise is added.")


@router.post("/promises/{promise_id}/mark")
def mark(visit: Here, promise_id: str) -> Response:
    new = visit.form.one_of("mark", get_args(Mark))
    mark_promise(visit.workspace, promise_id, new)
    return visit.done(f"Marked as {new}.")


@router.post("/promises/{promise_id}")
def edit(visit: Here, promise_id: str) -> Response:
    form = visit.form
    due, side = form.changed("due"), form.changed("side")
    edit_promise(
        visit.workspace,
        promise_id,
        form.changed("text"),
        due="none" if due == "" else due,
        theirs=None if side is None else side == "buyer",
        confirm="confirm" in form,
    )
    return visit.done("Saved.")
