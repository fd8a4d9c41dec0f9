"""Turns a labelled order into arrays. No label says which words gave a number, so any that equal it may."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deal_agent.reader.orders import candidates
from deal_agent.reader.orders.candidates import OF_A_WORD, OF_AN_ITEM, OF_THE_ORDER, USES, Candidate
from deal_agent.reader.orders.features import Features, features_of
from deal_agent.reader.orders.matches import Meanings
from deal_agent.reader.orders.offered import PERIODS, Offered
from deal_agent.reader.orders.speech import Turn, sentences_in
from deal_agent.training.corpus import Turn as Said
from deal_agent.training.order_examples import Bought, LabelledOrder

NO_LABEL = -100

_IF_IT_WERE_SOLD = 0.3


@dataclass(frozen=True)
class Choices:
    """Several choices among candidates, a row each. A candidate is two places in a flat row of scores."""

    places: NDArray[np.int64]
    is_possible: NDArray[np.bool_]
    is_right: NDArray[np.bool_]
    weights: NDArray[np.float32]


@dataclass(frozen=True)
class Lesson:
    features: Features
    sold: list[float]
    periods: list[int]
    quantities: Choices
    of_the_order: Choices


def varied(
    order: LabelledOrder, other: LabelledOrder, chance: random.Random
) -> tuple[LabelledOrder, Bought | None]:
    """With its list read a little wrongly. Also what was bought and is now missing from the list, if any."""
    items = {each: bought for each, bought in order.items.items() if bought or chance.random() < 0.9}
    if chance.random() < 0.1:
        items = {each._replace(role="optional"): None for each in other.items} | items
    if chance.random() < 0.25:
        items = {each._replace(role=each.role.replace("plan", "optional")): items[each] for each in items}
    if chance.random() < 0.15:
        items = {_without_its_unit(each): bought for each, bought in items.items()}
    asked_for = [each for each, bought in items.items() if bought and each.role != "required"]
    is_missing = asked_for and len(items) > 1 and chance.random() < 0.08
    omitted = items.pop(chance.choice(asked_for)) if is_missing else None
    return replace(order, items=items or order.items), omitted


def among_other_talk(
    order: LabelledOrder, calls: Sequence[Sequence[Said]], chance: random.Random
) -> LabelledOrder:
    """With stretches of other calls around it, in which numbers come up and nobody sizes a deal."""

    def stretch(call: int, turns: int) -> list[Turn]:
        said = chance.choice(calls)
        said = said[chance.randrange(len(said)) :][:turns]
        kept = (each for each in said if all(mark.label != "need" for mark in each.marks))
        return [Turn(call, 0, not each.seller, each.text) for each in kept]

    is_later = chance.random() < 0.5
    own = [each._replace(call=each.call + is_later) for each in order.turns]
    turns = [*stretch(0, 4), *stretch(own[0].call, 2), *own, *stretch(own[-1].call, chance.randrange(5))]
    return replace(order, turns=tuple(each._replace(number=number) for number, each in enumerate(turns)))


def lesson_from(
    order: LabelledOrder, omitted: Bought | None, vocabulary: Mapping[str, int], meanings: Meanings | None
) -> Lesson:
    sentences = sentences_in(order.turns)
    said = [word for each in sentences for word in each.words]
    quantities = []
    for item, bought in order.items.items():
        possible = candidates.quantities(said, item)
        is_right = _equal_to((bought or _were_it_sold(item, order)).quantity, possible)
        quantities.append((possible, is_right, 1 if bought else _IF_IT_WERE_SOLD))
    lengths, omissions = candidates.lengths(said), candidates.omissions(said)
    is_missing = _equal_to(omitted.quantity, omissions[1:]) if omitted else [False] * len(omissions[1:])
    whole = [(lengths, [_is_the_length(each, order) for each in lengths], 1.0)]
    whole += [(omissions, [not omitted, *is_missing], 1.0)]
    features = features_of(sentences, [*order.items], vocabulary, meanings)
    halved: dict[str, Any] = {
        name: getattr(features, name).astype(np.float16) for name in ("meanings", "matches")
    }
    return Lesson(
        features._replace(**halved),
        [float(each is not None) for each in order.items.values()],
        [PERIODS.index(each.per) if each else NO_LABEL for each in order.items.values()],
        _choices(quantities, OF_AN_ITEM, USES),
        _choices([each for each in whole if any(each[1])], OF_THE_ORDER, OF_A_WORD),
    )


def _without_its_unit(item: Offered) -> Offered:
    is_a_thing = item.period == "once" and not (item.holds or item.unit.endswith(("day", "hour")))
    return item._replace(unit="") if is_a_thing else item


def _were_it_sold(item: Offered, order: LabelledOrder) -> Bought:
    """A person may yet put it in: for as many as the subscription that it would replace or join."""
    alike = [b for each, b in order.items.items() if b and each.unit == item.unit and each.period != "once"]
    if item.unit and item.period != "once" and alike:
        return alike[0]
    return Bought(Decimal(1) if not item.unit and (item.period != "once" or item.role == "plan") else None)


def _is_the_length(length: Candidate, order: LabelledOrder) -> bool:
    if length.value is None:  # "A year" holds no number.
        return order.length in (None, 12) and not order.in_weeks
    return length.value == order.length and length.in_weeks == order.in_weeks


def _equal_to(quantity: Decimal | None, possible: Sequence[Candidate]) -> list[bool]:
    """Arithmetic counts only where the number was not said. The first is for one that cannot be told."""
    for steps in (1, 2):
        is_equal = [each.value == quantity and len(each.scores) == steps for each in possible]
        if any(is_equal):
            return is_equal
    return [each is possible[0] for each in possible]


def _choices(
    rows: Sequence[tuple[Sequence[Candidate], Sequence[bool], float]],
    whole: Sequence[str],
    by_word: Sequence[str],
) -> Choices:
    def place(name: str, at: int | None) -> int:
        """The first score is zero, for a candidate with only one of its own."""
        return 1 + (whole.index(name) if at is None else len(whole) + at * len(by_word) + by_word.index(name))

    places = np.zeros((len(rows), max(len(possible) for possible, _, _ in rows), 2), np.int64)
    is_right = np.zeros(places.shape[:2], bool)
    for row, (possible, right, _) in enumerate(rows):
        places[row, : len(possible)] = [[*(place(*part) for part in e.scores), 0][:2] for e in possible]
        is_right[row, : len(right)] = right
    return Choices(places, places[..., 0] > 0, is_right, np.array([each[2] for each in rows], np.float32))
