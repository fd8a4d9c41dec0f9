"""Marks what the rep gave away beyond anything that is settled, and asks who approved it."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from deal_agent.pricing.discounts import Discounts, conceded_on
from deal_agent.pricing.lines import Line
from deal_agent.pricing.model import Discount, LineItem
from deal_agent.pricing.money import ZERO, percent_of, to_cents
from deal_agent.pricing.order import DISCOUNT, Order
from deal_agent.pricing.wording import percentage
from deal_agent.remedies import Action
from deal_agent.text.money import format_money
from deal_agent.todos import Todo


def vetted_lines(discounts: Discounts) -> tuple[LineItem, ...]:
    """A line at the rep's own price is held to the percentage that this and any discount come to."""
    vetted = []
    for line in discounts.lines:
        shown = line.shown
        if shown.is_below_list:
            percent = percent_of(line.at_list - to_cents(discounts.net[line.id].total), line.at_list)
            is_beyond = percent > _allowed(discounts, line.id, [line])
            shown = shown.model_copy(update={"percent_off": percent, "needs_approval": is_beyond})
        vetted.append(shown)
    return tuple(vetted)


def vetted_discounts(discounts: Discounts) -> tuple[Discount, ...]:
    allowed = _allowed(discounts, DISCOUNT, conceded_on(discounts.lines, discounts.order))
    return tuple(
        each.model_copy(update={"needs_approval": each.id == DISCOUNT and each.percent > allowed})
        for each in discounts.applied
    )


def approval_todos(order: Order, lines: Sequence[LineItem], discounts: Sequence[Discount]) -> Iterator[Todo]:
    for line in lines:
        if line.needs_approval:
            below = f"{percentage(line.percent_off or ZERO)} below its list price"
            at_list = format_money(line.list_total or ZERO, order.currency)
            undo = order.choice("Go back to the list price", Action.ADD_LINE, name=line.id)
            approve = order.choice("Record the approval", Action.APPROVE_DISCOUNT, name=line.id)
            text = f"Who approved {line.description} at {below} of {at_list}?"
            yield Todo(kind="approval", subject=line.id, text=text, blocking=True, choices=(approve, undo))
    for discount in discounts:
        if discount.needs_approval:
            undo = order.choice("Take the discount out", Action.REMOVE_LINE, name=DISCOUNT)
            approve = order.choice("Record the approval", Action.APPROVE_DISCOUNT, name=DISCOUNT)
            text = f"Who approved {percentage(discount.percent)} off? No confirmed limit or offer allows it."
            yield Todo(kind="approval", subject=DISCOUNT, text=text, blocking=True, choices=(approve, undo))


def _allowed(discounts: Discounts, subject: str, lines: Sequence[Line]) -> Decimal:
    """By an approval, by the sheet's confirmed limit, or by an offer that these lines would have earned."""
    catalogue, ids = discounts.catalogue, {line.id for line in lines}
    limits = [each.value for each in catalogue.clauses if each.is_confirmed]
    allowed = [each.amount or ZERO for each in limits if each.kind == "largest discount"]
    for offer in catalogue.offers:
        value = offer.value
        recurs = {bool(line.cost.yearly) for line in lines}
        in_scope = value.scope == "everything" or recurs == {value.scope == "recurring"}
        if discounts.is_earned(offer) and not value.first_year_only:
            allowed += [value.percent] if (ids <= set(value.items) if value.items else in_scope) else []
    return max([discounts.order.approved.get(subject, ZERO), *allowed])
