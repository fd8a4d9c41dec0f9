"""Asks which lines a percentage is on, where the sheet's words could not be tied to items."""

from collections.abc import Iterator, Sequence

from deal_agent.catalogue.model import Item, Offer
from deal_agent.pricing.discounts import Discounts
from deal_agent.pricing.lines import Line
from deal_agent.pricing.order import MINIMUM, Order
from deal_agent.pricing.wording import percentage
from deal_agent.remedies import Action
from deal_agent.suggestions import Suggested
from deal_agent.text.format import listed
from deal_agent.todos import Todo

_MOST_CHOICES = 10


def coverage_todos(discounts: Discounts) -> Iterator[Todo]:
    """Only about what this deal has earned or is charged, and only among the lines that it sells."""
    catalogue, order = discounts.catalogue, discounts.order
    lines = [each for each in discounts.lines if each.id != MINIMUM]
    earned = sorted(filter(discounts.is_earned, catalogue.offers), key=lambda each: each.value.percent)
    # One answer holds for every step of a ladder, so the best that is earned stands for them all.
    for offer in {each.value.coverage: each for each in earned}.values():
        guessed = discounts.covered_by(offer.value)
        at_list = [each for each in lines if not each.shown.is_below_list]
        what = f"the {percentage(offer.value.percent)} discount"
        yield from _todo(order, offer, what, offer.value.certain, at_list, guessed)
    shares = {each.id: (each, each.value.share) for each in catalogue.items if each.value.share}
    for wanted in (each for each in order.lines if each.id in shares and not each.own_price):
        item, share = shares[wanted.id]
        others = [each for each in lines if each.id not in shares]
        guessed = [each for each in others if not share.of or each.id in share.of]
        what = f"{item.value.name}, at {percentage(share.percent)},"
        yield from _todo(order, item, what, share.certain, others, guessed)


def _todo(
    order: Order,
    value: Suggested[Offer] | Suggested[Item],
    what: str,
    certain: Sequence[str] | None,
    lines: Sequence[Line],
    guessed: Sequence[Line],
) -> Iterator[Todo]:
    if certain is None or order.is_released:
        return
    if not (open_ := [each for each in lines if each.id not in certain]):
        return
    settled = [each for each in guessed if each not in open_]
    choices = []
    for more in _likely_sets(open_, guessed):
        on = [each for each in lines if each in settled or each in more]
        label = f"On {listed(each.shown.description for each in on)}" if on else "On none of them"
        ids = {"on": tuple(e.id for e in on), "not_on": tuple(e.id for e in lines if e not in on)}
        given = {name: each for name, each in ids.items() if each}
        choices.append(order.choice(label, Action.SET_COVERAGE, name=value.id, **given))
    choices += [
        order.choice("Name the lines", Action.SET_COVERAGE, "on", name=value.id),
        order.choice("Leave it out of this deal", Action.REMOVE_LINE, name=value.id),
    ]
    said = f" {value.origin.sheet or 'A fact'} says “{value.origin.words}”" if value.origin else ""
    text = f"Which lines is {what} on?{said}"
    yield Todo(kind="discount", subject=f"on-{value.id}", text=text, blocking=True, choices=tuple(choices))


def _likely_sets(lines: Sequence[Line], guessed: Sequence[Line]) -> list[list[Line]]:
    """The guess; then, of what recurs and of what does not, the dearest few; then all, and none."""
    ranked = sorted(lines, key=lambda each: (each.is_required, -each.shown.unit_price))
    recurring, once = ([e for e in ranked if bool(e.cost.yearly) == recurs] for recurs in (True, False))
    sets = [[each for each in ranked if each in guessed]]
    sets += [kind[:size] for kind in (recurring, once) for size in range(len(kind), 0, -1)]
    sets += [[each] for each in ranked]
    distinct = {frozenset(line.id for line in each): each for each in sets if 0 < len(each) < len(lines)}
    some = list(distinct.values())[: _MOST_CHOICES - 2]
    return [ranked, *some, []] if len(sets[0]) == len(lines) else [*some, ranked, []]
