"""The lines of a deal's price."""

from fastapi import APIRouter, Response

from deal_agent.pricing import decisions
from deal_agent.web.visit import Here

router = APIRouter()


@router.post("/deals/{deal_id}/price/lines")
def put_line(visit: Here, deal_id: str) -> Response:
    """A new line, or a new quantity or price for one that is there."""
    form = visit.form
    if "remove" in form:
        decisions.remove_line(visit.workspace, deal_id, form["line"])
        return visit.done("It is out of the price.")
    quantity, amount = form.changed("quantity") or None, form.changed("amount") or None
    if "line" in form and not (quantity or amount):
        return visit.done("Nothing was changed.")
    name = form.required("name", "the item's name")
    if amount:
        unit, period = form.get("unit"), form.get("period")
        decisions.add_line(
            visit.workspace, deal_id, name, quantity=quantity, amount=amount, unit=unit, period=period
        )
    else:
        decisions.add_line(visit.workspace, deal_id, form.get("line") or name, quantity=quantity)
    return visit.done("The price is updated.")


@router.post("/deals/{deal_id}/price/remove")
def remove(visit: Here, deal_id: str) -> Response:
    decisions.remove_line(visit.workspace, deal_id, visit.form.required("name", "what to take out"))
    return visit.done("It is out of the price.")


@router.post("/deals/{deal_id}/price/discount")
def give_discount(visit: Here, deal_id: str) -> Response:
    decisions.give_discount(visit.workspace, deal_id, visit.form.required("discount", "the discount"))
    return visit.done("The price is updated.")


@router.post("/deals/{deal_id}/price/tax")
def set_tax(visit: Here, deal_id: str) -> Response:
    decisions.set_tax(visit.workspace, deal_id, visit.form.required("tax", "the rate"))
    return visit.done("The price is updated.")


@router.post("/deals/{deal_id}/price/length")
def set_length(visit: Here, deal_id: str) -> Response:
    decisions.set_contract_length(visit.workspace, deal_id, visit.form.required("length", "the months"))
    return visit.done("The price is updated.")
