"""The lines that the calls suggest, and a question for whatever the order model is not sure of."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from deal_agent.catalogue.ids import short_id
from deal_agent.pricing.lines import uncounted
from deal_agent.pricing.model import Inputs, Reason, Uncounted
from deal_agent.pricing.order import Order, Wanted
from deal_agent.pricing.suggest.hearing import SURE, Doubt, Hearing, Listed, heard_in
from deal_agent.pricing.suggest.items import Basket
from deal_agent.pricing.suggest.quantities import Count, count_for, counts_for
from deal_agent.pricing.suggest.second_looks import refusal_of
from deal_agent.pricing.wording import each_period, units
from deal_agent.remedies import Action, Remedy
from deal_agent.text.format import format_number
from deal_agent.text.money import format_money
from deal_agent.todos import Todo
from memory import Evidence

_MOST_CHOICES = 6


@dataclass(frozen=True)
class Suggestion:
    lines: tuple[Wanted, ...]
    """Those that a person chose too, with the quantity that the calls now give."""
    guessed: frozenset[str]
    """Those whose quantity is not sure."""
    doubts: tuple[Doubt, ...]
    uncounted: tuple[Uncounted, ...]


def suggest_lines(
    hearing: Hearing, chosen: Mapping[str, Decimal | None], removed: frozenset[str]
) -> Suggestion:
    """`chosen` holds the quantity of each line that a person put in, and `removed` what they took out."""
    basket, order = Basket(hearing, chosen.keys(), removed), Order(hearing.state.deal.name)
    counts = counts_for(hearing, basket.sold, {key: each for key, each in chosen.items() if each})
    guessed = frozenset(item.id for item, count in counts.items() if not count.is_sure)
    unmetered = [
        item
        for item, count in counts.items()
        if item.item.role == "usage" and count.amount is None and item.id not in chosen and len(counts) > 1
    ]
    lines = {item: _wanted(hearing, item, count) for item, count in counts.items() if item not in unmetered}
    doubts = [*_about_other_items(hearing, order, basket)]
    for item, line in lines.items():
        if chosen.get(item.id) is None:
            doubts += _about_a_line(hearing, order, item, line, counts[item], item in basket.doubtful)
    if lines and not doubts:
        doubts += _about_an_omission(
            hearing, order, {*chosen.values(), *(e.quantity for e in lines.values())}
        )
    left_out = [_left_out(hearing, each, "by use") for each in unmetered]
    left_out += [_left_out(hearing, each, "not chosen") for each in hearing.items if each in basket.plans]
    return Suggestion(tuple(lines.values()), guessed, tuple(doubts), tuple(left_out))


def _wanted(hearing: Hearing, item: Listed, count: Count) -> Wanted:
    return Wanted(
        item.id,
        count.amount,
        per=count.per,
        size=hearing.count_of(item.price.tier_unit) if item.price and item.price.tier_unit else None,
        inputs=Inputs(evidence=(count.said,) if count.said else ()),
    )


def _left_out(hearing: Hearing, item: Listed, reason: Reason) -> Uncounted:
    return uncounted(next(each for each in hearing.catalogue.items if each.id == item.id), item.price, reason)


def _key(subject: str, said: Evidence | None) -> str:
    return f"{subject}-{said.call}" if said else subject


def _about_a_line(
    hearing: Hearing, order: Order, item: Listed, line: Wanted, count: Count, is_doubtful: bool
) -> Iterator[Doubt]:
    """One that lacks its quantity is asked about by the price itself."""
    if not is_doubtful and (count.amount is None or (count.is_sure and not count.other_per)):
        return
    others = [replace(line, quantity=each) for each in count.others if not count.is_sure]
    others += [replace(line, per=count.other_per)] if count.other_per else []
    choices = [order.choice("Yes, keep it", Action.CONFIRM_PRICE, lines=(item.id,))] * bool(
        count.amount or not item.price
    )
    choices += [
        _putting_in(order, f"{'Yes, for' if is_doubtful else 'Make it'} {_so_many(item, each)}", item, each)
        for each in others
    ]
    choices += [order.choice("Give the number", Action.ADD_LINE, "quantity", name=item.id)] * bool(item.price)
    choices.append(order.choice("Take it out", Action.REMOVE_LINE, name=item.id))
    said = hearing.evidence(refusal_of(hearing, item)) if is_doubtful else count.said
    said = said or hearing.evidence(hearing.of(item).place)
    question = "Are they buying {}{}?" if is_doubtful else "Is {}{} right?"
    is_plain = count.amount is None or (is_doubtful and count.amount == 1)
    text = question.format(item.item.name, "" if is_plain else f" for {_so_many(item, line)}") + heard_in(
        said
    )
    todo = Todo(
        kind="line" if is_doubtful else "quantity",
        subject=item.id,
        text=text,
        blocking=True,
        choices=tuple(choices),
    )
    yield Doubt(todo, _key(item.id, said), otherwise=() if is_doubtful or count.may_be_any else tuple(others))


def _about_other_items(hearing: Hearing, order: Order, basket: Basket) -> Iterator[Doubt]:
    for items, question in (
        (basket.plans, "Which are they buying: {}?"),
        (basket.main, "Are they buying {}? The total may lack its main item."),
    ):
        if items:
            doubt = _which(hearing, order, items, question)
            # A price with no plan or main item in it is not one that confirming the rest should let through.
            yield replace(doubt, line=doubt.todo.subject)
    if basket.possible:
        question = "Are they buying {}?" + " It is not in the total." * (len(basket.possible) == 1)
        yield _which(hearing, order, basket.possible, question)
    for item in basket.customary:
        choices = (
            Remedy("Every deal pays it", Action.EDIT_ITEM, {"id": item.id, "role": "required"}),
            Remedy("Only those who ask for it", Action.EDIT_ITEM, {"id": item.id, "role": "optional"}),
            order.choice("Put it in this deal", Action.ADD_LINE, name=item.id),
            order.choice("Leave it out of this deal", Action.REMOVE_LINE, name=item.id),
        )
        text = f"Does {item.item.name} apply? The price list does not say whether every deal pays it."
        todo = Todo(kind="line", subject=item.id, text=text, blocking=True, choices=choices)
        line = _wanted(hearing, item, count_for(hearing, item))
        yield Doubt(todo, item.id, line=item.id, otherwise=(line,) * (line.quantity is not None))


def _which(hearing: Hearing, order: Order, items: Sequence[Listed], question: str) -> Doubt:
    shown, choices = items[:_MOST_CHOICES], []
    for item in shown:
        count = count_for(hearing, item)
        line = _wanted(hearing, item, count) if count.is_sure else Wanted(item.id)
        so_many = f" for {_so_many(item, line)}" if line.quantity not in (None, 1) else ""
        choices.append(_putting_in(order, f"Put in {item.item.name}{so_many}", item, line))
    *names, last = [*(each.item.name for each in shown), *["another"] * (len(items) > len(shown))]
    subject = short_id("q", *sorted(each.id for each in items)) if names else items[0].id
    choices += [
        order.choice("Put in an item, with its number", Action.ADD_LINE, "name", "quantity"),
        order.choice("None of them" if names else "Leave it out", Action.REMOVE_LINE, name=subject),
    ]
    heard = hearing.of(items[0])
    said = hearing.evidence(heard.place) if heard.sold > 1 - SURE else None
    text = question.format(f"{'; '.join(names)}{';' * (len(names) > 1)} or {last}" if names else last)
    todo = Todo(
        kind="line", subject=subject, text=text + heard_in(said), blocking=True, choices=tuple(choices)
    )
    return Doubt(todo, _key(subject, said))


def _about_an_omission(hearing: Hearing, order: Order, amounts: set[Decimal | None]) -> Iterator[Doubt]:
    omitted = hearing.order.omitted
    if omitted.chance > 1 - SURE and not (omitted.value and omitted.value in amounts):
        said, number = hearing.evidence(omitted.place), omitted.value and format_number(omitted.value)
        subject = short_id("q", "omitted", number)
        choices = (
            order.choice("The lines are right as they are", Action.REMOVE_LINE, name=subject),
            order.choice("Put in an item", Action.ADD_LINE, "name", "quantity"),
            order.choice("Add a line at your own price", Action.ADD_LINE, "name", "amount"),
        )
        text = f"No line is for the {number} that came up. " if number else ""
        text += f"Did they ask for something that is not in the total?{heard_in(said)}"
        yield Doubt(
            Todo(kind="quantity", subject=subject, text=text, blocking=True, choices=choices), subject
        )


def _so_many(item: Listed, line: Wanted) -> str:
    amount, often = line.quantity or Decimal(1), each_period(line.per or "once")
    if item.price and item.price.is_a_percentage:
        return f"{format_money(amount, item.price.currency)} of {item.unit}{often}"
    return units(amount, item.unit) + often


def _putting_in(order: Order, label: str, item: Listed, line: Wanted) -> Remedy:
    given = {"quantity": f"{line.quantity:f}"} if line.quantity else {}
    return order.choice(
        label, Action.ADD_LINE, name=item.id, **given, **({"period": line.per} if line.per else {})
    )
