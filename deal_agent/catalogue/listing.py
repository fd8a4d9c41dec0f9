"""The price list, as people and scripts are shown it."""

from collections.abc import Mapping
from decimal import Decimal

from deal_agent.catalogue.durations import duration_todos
from deal_agent.catalogue.model import Clause, Duration, Item, Note, Offer, Period, Price, Stage, Tier, Unread
from deal_agent.catalogue.records import ColumnsRead, Value
from deal_agent.catalogue.scopes import some_named
from deal_agent.catalogue.stages import in_order
from deal_agent.catalogue.store import catalogue_for, read_sources
from deal_agent.catalogue.todos import unread_todo
from deal_agent.suggestions import Suggested
from deal_agent.text.format import format_number, listed
from deal_agent.text.money import format_money
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory import Record

_A_GUESS = " (a deal is asked where that is unclear)"


class ListedItem(Suggested[Item]):
    name: str
    unit: str | None
    period: Period
    currency: str | None
    prices: tuple[Decimal, ...]
    facts: tuple[str, ...]


class PriceList(Record):
    items: tuple[ListedItem, ...]
    offers: tuple[Suggested[Offer], ...]
    stages: tuple[Suggested[Stage], ...]
    durations: tuple[Duration, ...]
    clauses: tuple[Suggested[Clause], ...]
    unread: tuple[Unread, ...]
    notes: tuple[Note, ...]
    todos: tuple[Todo, ...]


class SheetColumns(Record):
    sheet: str
    tables: tuple[ColumnsRead, ...]


def list_prices(workspace: Workspace, deal: str | None = None) -> PriceList:
    catalogue = catalogue_for(workspace, workspace.memory.deals.get(deal) if deal else None)
    asked = (
        unread_todo(each, catalogue, deal, blocking=each.bears_on_all)
        for each in catalogue.unread
        if each.bears_on_all or (each.items and not each.unless_within)
    )
    return PriceList(
        **{
            **dict(catalogue),
            "items": tuple(map(_listed, catalogue.items)),
            "stages": tuple(in_order(catalogue.stages)),
            "todos": (*catalogue.todos, *asked, *duration_todos(catalogue, deal)),
        }
    )


def list_columns(workspace: Workspace, deal: str | None = None) -> list[SheetColumns]:
    read = read_sources(workspace, workspace.memory.deals.get(deal) if deal else None)
    return [
        SheetColumns(sheet=each.source.name, tables=each.reading.tables)
        for each in read
        if each.source.name and each.reading.tables
    ]


def _listed(item: Suggested[Item]) -> ListedItem:
    prices = item.value.prices
    amounts = (
        each for price in prices for each in (price.base or None, *(tier.amount for tier in price.tiers))
    )
    return ListedItem(
        **dict(item),
        name=item.value.name,
        unit=prices[0].unit if prices else None,
        period=prices[0].period if prices else "once",
        currency=prices[0].currency if prices else None,
        prices=tuple(each for each in amounts if each is not None),
        facts=item.fact_ids,
    )


def in_words(value: Value, names: Mapping[str, str]) -> str:
    """`names` holds the items' and stages' names, by their ids. An item's own name is left out."""
    if isinstance(value, Item):
        if value.share:
            period = f", each {value.share.period}" if value.share.period not in (None, "once") else ""
            of = some_named(value.share.of, names) or "all lines"
            least = f", at least {format_number(value.share.min_charge)}" * bool(value.share.min_charge)
            of += _A_GUESS * (value.share.certain is not None)
            return f"{format_number(value.share.percent)}% of {of}{period}{least}"
        beside = f", with {some_named(value.goes_with, names)}" if value.goes_with else ""
        return (
            "; or ".join(map(_price_in_words, value.prices))
            + beside
            + ", at the end" * value.is_due_at_the_end
        )
    parts: list[object]
    if isinstance(value, Offer):
        scope = some_named(value.items, names) or (
            "everything" if value.scope == "everything" else f"{value.scope} lines"
        )
        parts = [
            f"{format_number(value.percent)}% off {scope}" + _A_GUESS * (value.certain is not None),
            value.first_year_only and "in the first year",
            value.min_term_months and f"from {value.min_term_months} months",
            value.min_quantity and f"from a quantity of {format_number(value.min_quantity)}",
            value.is_for_each_line and "of each line",
            value.min_spend and f"from a spend of {format_number(value.min_spend)}",
            value.condition and "if a person accepts its condition",
        ]
    elif isinstance(value, Stage):
        parts = [
            f"{value.name} takes {value.length}",
            value.from_signature and "from signature",
            value.after and f"after {listed(dict.fromkeys(names.get(each, each) for each in value.after))}",
            value.items and f"for {some_named(value.items, names)}",
            value.min_quantity and f"from a quantity of {format_number(value.min_quantity)}",
            value.max_quantity and f"up to a quantity of {format_number(value.max_quantity)}",
        ]
    else:
        unit = {"minimum term": " months", "payment days": "", "minimum charge": ""}.get(value.kind, "%")
        amount = "" if value.amount is None else f": {format_number(value.amount)}{unit}"
        parts = [
            value.kind.capitalize() + amount,
            value.name,
            value.period not in (None, "once") and f"each {value.period}",
        ]
    return ", ".join(part for part in parts if isinstance(part, str) and part)


def _price_in_words(price: Price) -> str:
    def money(amount: Decimal | None) -> str:
        return "on request" if amount is None else format_money(amount, price.currency)

    def tier(each: Tier) -> str:
        is_a_share = price.is_a_percentage and each.amount is not None
        rate = f"{format_number((each.amount or Decimal(0)) * 100)}%" if is_a_share else money(each.amount)
        if each.up_to is None:
            return rate + " beyond" * (len(price.tiers) > 1)
        return f"{rate} up to {format_number(each.up_to)}"

    pack = f"{format_number(price.pack)} × " * (price.pack != 1)
    holds = f" of {format_number(price.holds)}" if price.holds else ""
    holds += f" {price.holds_unit}" * (price.holds == 1 and bool(price.holds_unit))
    each = f"of {price.unit}" if price.is_a_percentage else f"per {pack}{price.unit}{holds}"
    per = [each] if price.unit and price.mode != "flat" else []
    per += [f"per {price.period}"] if price.period != "once" else [] if per else ["once"]
    rates = ", ".join(map(tier, price.tiers))
    rates = (
        f"{rates} {' '.join(per)}"
        if len(price.tiers) == 1 and price.mode != "flat"
        else f"{' '.join(per)}: {rates}"
    )
    parts = [
        price.base and f"{money(price.base)} per {price.period}",
        price.included and f"with {format_number(price.included)} included",
        f"then {rates}" if price.base or price.included else rates,
        price.mode == "graduated" and "graduated",
        (price.mode == "flat" or price.tier_unit) and f"by {price.tier_unit or price.unit} count",
        price.min_quantity and f"at least {format_number(price.min_quantity)}",
        price.min_charge and f"at least {money(price.min_charge)}",
        price.min_term_months and f"from {price.min_term_months} months",
    ]
    return ", ".join(part for part in parts if isinstance(part, str) and part).replace(" per once", "")
