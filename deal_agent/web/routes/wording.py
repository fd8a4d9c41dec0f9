"""The rep's own edits to a proposal, which every later draft keeps."""

from fastapi import APIRouter, Response

from deal_agent.proposal import editing
from deal_agent.web.visit import Here

router = APIRouter()


@router.get("/deals/{deal_id}/wording")
def outline(visit: Here, deal_id: str) -> Response:
    return visit.page(
        "proposal/wording", deal=visit.deal(deal_id), outline=editing.show_outline(visit.workspace, deal_id)
    )


@router.post("/deals/{deal_id}/wording")
def edit(visit: Here, deal_id: str) -> Response:
    workspace, form, key = visit.workspace, visit.form, visit.form["key"]
    if "restore" in form:
        editing.undo_edit(workspace, deal_id, key)
        return visit.done("It is as it was drafted.")
    if "hide" in form:
        editing.hide(workspace, deal_id, key)
        return visit.done("Hidden from the customer.")
    if form.changed("text") is None:
        return visit.done("Nothing was changed.")
    editing.reword(workspace, deal_id, key, form["text"])
    return visit.done("Saved. The next version will have it.")


@router.post("/deals/{deal_id}/wording/add")
def add(visit: Here, deal_id: str) -> Response:
    editing.add_paragraph(
        visit.workspace, deal_id, visit.form["key"], visit.form.required("text", "the paragraph")
    )
    return visit.done("Added. The next version will have it.")


@router.post("/deals/{deal_id}/wording/order")
def reorder(visit: Here, deal_id: str) -> Response:
    editing.reorder(visit.workspace, deal_id, visit.form.many("section"))
    return visit.done("Moved.")


@router.post("/deals/{deal_id}/wording/cover")
def cover(visit: Here, deal_id: str) -> Response:
    form = visit.form
    if any(form[name] for name in ("name", "role", "company", "address")):
        editing.address_to(
            visit.workspace,
            deal_id,
            form.get("name"),
            role=form.get("role"),
            company=form.get("company"),
            address=form["address"].splitlines(),
        )
    if number := form.changed("number"):
        editing.set_number(visit.workspace, deal_id, number)
    return visit.done("Saved. The next version will have it.")
