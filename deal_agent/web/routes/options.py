"""Alternatives that the proposal sets beside a deal's own price."""

from fastapi import APIRouter, Response

from deal_agent.pricing import alternative_decisions as options
from deal_agent.web.visit import Here

router = APIRouter()


@router.post("/deals/{deal_id}/options")
def add(visit: Here, deal_id: str) -> Response:
    form = visit.form
    item = f"{form['item']}={form['quantity']}" if form["item"] and form["quantity"] else form["item"]
    name = form.required("name", "its name")
    options.add_option(
        visit.workspace,
        deal_id,
        name,
        items=[item] if item else [],
        without=form.many("without"),
        term=form.get("term"),
        discount=form.get("discount"),
    )
    return visit.done("The alternative is added.")


@router.post("/deals/{deal_id}/options/recommend")
def recommend(visit: Here, deal_id: str) -> Response:
    options.recommend_option(visit.workspace, deal_id, visit.form["name"])
    return visit.done("It is now the recommended price.")


@router.post("/deals/{deal_id}/options/name")
def name_the_price(visit: Here, deal_id: str) -> Response:
    options.name_recommended(visit.workspace, deal_id, visit.form.required("name", "its name"))
    return visit.done("Saved.")


@router.post("/deals/{deal_id}/options/remove")
def remove(visit: Here, deal_id: str) -> Response:
    options.remove_option(visit.workspace, deal_id, visit.form["name"])
    return visit.done("The alternative is removed.")
