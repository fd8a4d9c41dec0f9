"""Objections, and every correction to them."""

from functools import partial
from typing import get_args

from fastapi import APIRouter, Response

from deal_agent.deals import corrections
from deal_agent.deals.objections import explain_objection, list_objections
from deal_agent.deals.sharing import share_quote, shared_quotes, unshare_quote
from deal_agent.deals.spreadsheet import objections_csv
from deal_agent.web.visit import Here
from memory import Category

router = APIRouter()


@router.get("/deals/{deal_id}/objections.csv")
def spreadsheet(visit: Here, deal_id: str) -> Response:
    found = list_objections(visit.workspace, deal_id)
    return visit.download(objections_csv(found.objections), "text/csv", f"{found.deal} objections.csv")


@router.post("/deals/{deal_id}/objections")
def add(visit: Here, deal_id: str) -> Response:
    workspace, form = visit.workspace, visit.form
    summary, category = form.required("summary", "a heading"), form.one_of("category", get_args(Category))
    added = corrections.add_objection(workspace, deal_id, summary, category, quote=form.get("quote"))
    # Without a quote it rests on a new note, which only an erasure takes out.
    undo = None if form["quote"] else partial(corrections.mark_objection, workspace, added.id, "dismissed")
    return visit.done("The objection is added.", undo=undo)


@router.get("/objections/{objection_id}")
def one_objection(visit: Here, objection_id: str) -> Response:
    story = explain_objection(visit.workspace, objection_id)
    state = visit.state(story.deal)
    return visit.page(
        "deal/objection",
        story=story,
        deal=state.deal,
        others=[
            each for each in state.objections if each.id != story.objection.id and each.status != "dismissed"
        ],
        shared=shared_quotes(visit.workspace, state),
    )


@router.post("/objections/{objection_id}/mark")
def mark(visit: Here, objection_id: str) -> Response:
    workspace, verdict = visit.workspace, visit.form.one_of("verdict", get_args(corrections.Verdict))
    _, was = workspace.memory.objection(objection_id)
    corrections.mark_objection(workspace, was.id, verdict, note=visit.form.get("note"))
    return visit.done(f"{verdict.capitalize()}: {was.summary}")


@router.post("/objections/{objection_id}/edit")
def edit(visit: Here, objection_id: str) -> Response:
    form = visit.form
    summary = form.changed("summary")
    category = form.one_of("category", get_args(Category)) if form.changed("category") else None
    if summary is None and category is None:
        return visit.done("Nothing was changed.")
    corrections.edit_objection(visit.workspace, objection_id, summary=summary, category=category)
    return visit.done("Saved.")


@router.post("/objections/{objection_id}/merge")
def merge(visit: Here, objection_id: str) -> Response:
    _, other = visit.workspace.memory.objection(visit.form.required("other", "the other objection"))
    merged = corrections.merge_objections(visit.workspace, [objection_id, other.id])
    return visit.done("They are now one objection.", go=f"/objections/{merged.id}")


@router.post("/objections/{objection_id}/split")
def split(visit: Here, objection_id: str) -> Response:
    parted = corrections.split_objection(
        visit.workspace, [visit.form.required("mention", "the words to move")]
    )
    return visit.done("That is now an objection of its own.", go=f"/objections/{parted.id}")


@router.post("/quotes/{quote_id}/share")
def share(visit: Here, quote_id: str) -> Response:
    shared = share_quote(visit.workspace, quote_id, visit.form.get("words"))
    return visit.done("The proposal may quote it.", notices=[shared.hint] if shared.hint else [])


@router.post("/quotes/{quote_id}/unshare")
def unshare(visit: Here, quote_id: str) -> Response:
    unshare_quote(visit.workspace, quote_id)
    return visit.done("The proposal will not quote it.")
