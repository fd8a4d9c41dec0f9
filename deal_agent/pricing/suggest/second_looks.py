"""Checks on the order model that rest on none of its chances, since it can be sure and wrong."""

from collections.abc import Collection, Iterator
from decimal import Decimal
from itertools import groupby

from deal_agent.catalogue.vocabulary import counts_alike
from deal_agent.pricing.money import TIMES_A_YEAR, ZERO
from deal_agent.pricing.suggest.hearing import Hearing, Listed
from deal_agent.reader.orders.features import denies
from deal_agent.reader.orders.offered import PERIODS
from deal_agent.reader.orders.speech import Place, Sentence, stems_in

_ADD_ONS_IN_A_MAIN_ITEM = 3  # Nearer in price than this, two items may be alternatives.


def may_be_the_main_item(
    hearing: Hearing, item: Listed, sold: Collection[Listed], chosen: Collection[str]
) -> bool:
    """Buyers name the extras, and seldom the thing itself: "seven robots" never says "R5 rental".

    So it may be, if it costs more than every line that is counted as it is, unless one was taken instead.
    """

    def is_picked(line: Listed) -> bool:
        is_meant = line.item.role == "plan" or line.id in chosen or _is_named_with_its_number(hearing, line)
        return is_meant and line.item.role != "required"

    alike = [each for each in sold if counts_alike(each.unit, item.unit)]
    if item.unit == "unit" and not alike:  # What is priced "each" may be whatever they counted.
        counted = [each for each in sold if each.unit and hearing.count_of(each.unit)]
        alike = [] if any(map(is_picked, counted)) else counted
    cost = _cost_of_one(item)
    if not alike or cost <= max(map(_cost_of_one, alike)):
        return False
    return not any(cost < _ADD_ONS_IN_A_MAIN_ITEM * _cost_of_one(e) and is_picked(e) for e in alike)


def refusal_of(hearing: Hearing, item: Listed) -> Place | None:
    """Where the buyer's last word on it is a denial. That may be no refusal, so it is only ever asked."""
    telling = _telling(hearing, item)
    latest = {stem: denial for stems, denial in _mentions(hearing) for stem in stems & telling}
    return max(filter(None, latest.values()), default=None)


def _mentions(hearing: Hearing) -> Iterator[tuple[set[str], Place | None]]:
    """The words of each clause of the buyer's, and of each question put to them, with any denial of them."""
    for before, sentence in zip([None, *hearing.sentences], hearing.sentences, strict=False):
        if not sentence.is_buyers:
            continue
        if before and not before.is_buyers and before.words[-1].text == "?":
            is_a_no = denies(sentence.words[0].text.lower())
            yield {word.stem for word in before.words}, sentence.place if is_a_no else None
        for _, words in groupby(sentence.words, key=lambda word: word.text in ",;:—–"):
            clause = list(words)
            is_a_no = any(denies(word.text.lower()) for word in clause)
            yield {word.stem for word in clause}, sentence.place if is_a_no else None


def _is_named_with_its_number(hearing: Hearing, item: Listed) -> bool:
    """In the same turn, or in the one that it answers."""
    counted = hearing.of(item).quantities[0].place

    def is_near(said: Sentence) -> bool:
        return bool(counted and said.place.call == counted.call and 0 <= counted.turn - said.place.turn <= 1)

    near = {word.stem for each in hearing.sentences if is_near(each) for word in each.words}
    return bool(near & _telling(hearing, item))


def _telling(hearing: Hearing, item: Listed) -> frozenset[str]:
    """The words of its name that tell it from the other items, and from what it is counted in."""
    others = (each.item.name for each in hearing.items if each is not item and not each.is_implied)
    name = stems_in(item.item.name)
    return name.difference(PERIODS, stems_in(item.unit or ""), *map(stems_in, others)) or name


def _cost_of_one(item: Listed) -> Decimal:
    """In its first year, at its dearest tier."""
    if item.price is None:
        return ZERO
    dearest = max((each.amount or ZERO for each in item.price.tiers), default=ZERO)
    return dearest / item.price.pack * TIMES_A_YEAR.get(item.price.period, 1)
