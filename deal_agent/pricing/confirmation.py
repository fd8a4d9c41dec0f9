"""The last question about a price. It shows all that the total rests on, and offers a way to change each."""

from collections.abc import Iterator, Sequence

from deal_agent.catalogue.model import Catalogue, Note
from deal_agent.catalogue.todos import other_tier_mode
from deal_agent.catalogue.vocabulary import counts_alike
from deal_agent.pricing.model import Discount, Pricing
from deal_agent.pricing.money import ZERO
from deal_agent.pricing.order import Order
from deal_agent.remedies import Action, Remedy
from deal_agent.text.format import counted, listed
from deal_agent.text.money import format_money
from deal_agent.todos import Todo

_MOST_NOTES, _TELLING = 12, 0.2
"""Past so many notes, one needs this chance of bearing on a price to be quoted."""
_MOST_LEFT_OUT = 8


def unseen_notes(catalogue: Catalogue, order: Order) -> tuple[Note, ...]:
    """What the sheets say beside the list prices that are being charged, and the rep has not confirmed."""
    at_list = {each.id for each in order.lines if each.own_price is None}
    bearing = (each for each in catalogue.notes if at_list.intersection(each.items or at_list))
    return () if order.is_released else tuple({e.id: e for e in bearing if e.id not in order.seen}.values())


def confirmation(catalogue: Catalogue, order: Order, pricing: Pricing) -> Iterator[Todo]:
    is_only_heard = order.months and pricing.per_year and not (order.months_confirmed or order.is_released)
    are_confirmed = all(e.confirmed for e in pricing.lines) and all(e.confirmed for e in pricing.discounts)
    if are_confirmed and not (pricing.notes or is_only_heard):
        return
    rows = [f"{each.description}, {each.working}" for each in pricing.lines]
    rows += [f"less {e.description}, {e.working}, {lines_of(e, pricing)}" for e in pricing.discounts]
    total = format_money(pricing.total or ZERO, order.currency)
    total += " in US dollars" * _may_be_another_dollar(catalogue, pricing)
    term = f" over {counted(pricing.term_months, 'month')}" if pricing.per_year else ""
    term += ", a length that nobody gave" if term and not order.months else ""
    yield Todo(
        kind="line",
        subject="all",
        text=f"Are the suggested lines right?{_one_a_line(rows)}\nThat comes to {total}{term}."
        + _left_out(catalogue, pricing)
        + notes_in_words(pricing.notes),
        blocking=True,
        choices=(
            order.choice("Confirm them", Action.CONFIRM_PRICE),
            *_for_any_price(catalogue, order, pricing),
            *_for_this_price(catalogue, order, pricing),
        ),
        # Confirming says that nothing is missing, which only a person can say while that is in doubt.
        suggested=pricing.complete and not order.is_pieced_together,
    )


def lines_of(discount: Discount, pricing: Pricing) -> str:
    on = [each.description for each in pricing.lines if each.id in discount.lines]
    others = [each.description for each in pricing.lines if each.id not in discount.lines]
    return f"on {listed(on)} but not on {listed(others)}" if others else "on every line"


def notes_in_words(notes: Sequence[Note]) -> str:
    likeliest = sorted(notes, key=lambda each: -each.chance)[:_MOST_NOTES]
    quoted = [f"“{each.words}”" for each in notes if each in likeliest or each.chance > _TELLING]
    rest = len(notes) - len(quoted)
    quoted += [f"{counted(rest, 'more remark')}, which the price list shows"] * bool(rest)
    return f"\nCheck that against what the sheet also says:{_one_a_line(quoted)}" * bool(notes)


def _left_out(catalogue: Catalogue, pricing: Pricing) -> str:
    """A line that is missing is harder to see than one that is wrong. Those in a sold unit come first."""
    sold = {line.id: line.unit for line in pricing.lines}
    items = [each.value for each in catalogue.items if each.id not in sold]
    items = [each for each in items if not each.goes_with or sold.keys() & each.goes_with]
    items.sort(key=lambda e: not any(counts_alike(p.unit, unit) for p in e.prices for unit in sold.values()))
    names, rest = [each.name for each in items[:_MOST_LEFT_OUT]], len(items[_MOST_LEFT_OUT:])
    names += [counted(rest, "more item")] * bool(rest)
    return f"\nLeft out: {'; '.join(names)}." * bool(names)


def _one_a_line(rows: Sequence[str]) -> str:
    return "".join(f"\n- {each}" for each in rows)


def _may_be_another_dollar(catalogue: Catalogue, pricing: Pricing) -> bool:
    """A bare "$" was taken for the US dollar, unless somebody has confirmed a price."""
    is_listed = any(line.inputs.facts for line in pricing.lines)
    return pricing.currency == "USD" and is_listed and not any(e.is_confirmed for e in catalogue.items)


def _for_any_price(catalogue: Catalogue, order: Order, pricing: Pricing) -> Iterator[Remedy]:
    yield order.choice("Put in an item, or change a number", Action.ADD_LINE, "name", "quantity")
    yield order.choice("Take a line out", Action.REMOVE_LINE, "name")
    if sum(each.value.role == "plan" for each in catalogue.items) > 1:
        yield order.choice("Put in a second plan", Action.ADD_LINE, "name", "quantity", beside=True)
    if pricing.per_year:
        yield order.choice("Change the length", Action.SET_CONTRACT_LENGTH, "length")
    yield order.choice("Give a discount", Action.GIVE_DISCOUNT, "percent")
    yield order.choice("Put in a line at your own price", Action.ADD_LINE, "name", "amount")
    yield order.choice("Say how often an item is charged", Action.EDIT_ITEM, "id", "period")


def _for_this_price(catalogue: Catalogue, order: Order, pricing: Pricing) -> Iterator[Remedy]:
    """One for each reading that the working shows."""
    items = {each.id: each for each in catalogue.items}
    sold = [(line, items[line.id].value) for line in pricing.lines if line.id in items]
    percentages = {each.id: each.description for each in pricing.discounts}
    percentages |= {line.id: line.description for line, item in sold if item.share}
    for id_, name in percentages.items() if pricing.lines[1:] else ():
        yield order.choice(f"Change the lines that “{name}” is on", Action.SET_COVERAGE, "on", name=id_)
    within_reach = {each.id for each in catalogue.offers if each.value.min_term_months <= pricing.term_months}
    for offer in (each for each in pricing.offers if each.id in within_reach):
        label = f"Give the list's “{offer.proviso or offer.description}”"
        yield order.choice(label, Action.GIVE_DISCOUNT, percent=offer.id)
    for line, item in sold:
        ends = [each.tiers[0].up_to for each in item.prices]
        if any(end and line.quantity > end for end in ends):
            yield from other_tier_mode(item, {"id": line.id, "deal": order.deal})
        if item.is_due_at_the_end and pricing.due_at_the_end:
            yield order.choice(f"Charge {item.name} at the start", Action.EDIT_ITEM, id=line.id, due="start")
    origins = (items[line.id].origin for line, _ in sold if _may_be_another_dollar(catalogue, pricing))
    if sheet := next((each.sheet for each in origins if each and each.sheet), None):
        yield order.choice("The list is in another dollar", Action.MAP_COLUMNS, "currency", sheet=sheet)
