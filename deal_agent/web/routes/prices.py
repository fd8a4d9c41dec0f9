"""The price list, and how its sheets' columns are read."""

from functools import partial

from fastapi import APIRouter, Response

from deal_agent.catalogue import editing
from deal_agent.catalogue.listing import in_words, list_columns, list_prices
from deal_agent.catalogue.typed import tiers_as_typed
from deal_agent.connectors.opening import CRMS, configured
from deal_agent.web.fields import Fields
from deal_agent.web.paging import page_of
from deal_agent.web.visit import Here

router = APIRouter()

_FIELDS = ("name", "price", "currency", "unit", "period", "role", "min_term")


@router.get("/prices")
def prices(visit: Here, deal: str = "", q: str = "", page: int = 1) -> Response:
    listed = list_prices(visit.workspace, deal or None)
    return visit.page(
        "library/prices",
        listed=listed,
        shown=page_of([item for item in listed.items if q.casefold() in item.name.casefold()], page),
        query=q,
        scope=visit.deal(deal) if deal else None,
        sheets=[sheet for sheet in list_columns(visit.workspace, deal or None) if sheet.tables],
        in_words=partial(
            in_words, names={e.id: e.name for e in listed.items} | {e.id: e.value.name for e in listed.stages}
        ),
        as_typed=tiers_as_typed,
        is_plain=lambda price: [tier.up_to for tier in price.tiers] == [None],
        crms=configured(visit.workspace, CRMS),
    )


@router.post("/prices")
def add(visit: Here) -> Response:
    form, deal = visit.form, visit.form.get("deal")
    fields = {name: form.get(name) for name in _FIELDS[1:]}
    editing.add_item(visit.workspace, form.required("name", "the item's name"), deal=deal, **fields)
    return visit.done("The item is added.")


@router.post("/prices/confirm")
def confirm(visit: Here) -> Response:
    editing.confirm_items(visit.workspace, visit.form.many("id"), visit.form.get("deal"))
    return visit.done("Confirmed.")


@router.post("/prices/columns")
def map_columns(visit: Here) -> Response:
    form = visit.form
    headers = {
        name.removeprefix("header-"): header
        for name, header in form.typed().items()
        if name.startswith("header-")
    }
    roles = [
        f"{header}={role}" for place, header in headers.items() if (role := form.changed(f"role-{place}"))
    ]
    editing.map_columns(
        visit.workspace, form["sheet"], role=roles, currency=form.get("currency"), deal=form.get("deal")
    )
    return visit.done("The sheet has been read again.")


@router.post("/prices/{item_id}")
def edit(visit: Here, item_id: str) -> Response:
    form, deal = visit.form, visit.form.get("deal")
    if "retire" in form:
        editing.retire_items(visit.workspace, [item_id], deal)
        return visit.done("It is out of the price list.")
    changes = {name: typed for name in _FIELDS if (typed := form.changed(name)) is not None}
    if (bands := _bands(form)) and bands != form["was-price"]:
        changes["price"] = bands
    if not changes:
        editing.confirm_items(visit.workspace, [item_id], deal)
        return visit.done("Confirmed.")
    editing.edit_item(visit.workspace, item_id, deal=deal, **changes)
    return visit.done("Saved.")


def _bands(form: Fields) -> str:
    """As a price with tiers is typed. A band whose cost was emptied goes, and a new one finds its place."""
    places = [
        name.removeprefix("costs-")
        for name, cost in form.typed().items()
        if name.startswith("costs-") and cost
    ]
    bands = [(form[f"up-to-{place}"], form[f"costs-{place}"]) for place in places]
    bands.sort(key=lambda band: (not band[0], len(band[0].partition(".")[0]), band[0]))
    return "; ".join(f"{up_to or 'more'}: {cost}" for up_to, cost in bands)
