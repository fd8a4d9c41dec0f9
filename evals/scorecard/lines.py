"""Works out which lines a key means, as a rep who knows the order would.

A key names rows and counts things. It leaves open which of a row's prices is meant, for how many days, and
whether a count is for each month. The reading that comes to the key's total is the one that the rep means."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import SequenceMatcher
from itertools import combinations, islice, product

from deal_agent.catalogue.model import Catalogue, Item
from deal_agent.pricing.model import Pricing
from deal_agent.pricing.order import Order, Wanted
from deal_agent.pricing.totals import price
from deal_agent.suggestions import Suggested
from evals.judge.text import words_of
from evals.keys import KeyedLine, OrderKey

_LIKE_ENOUGH, _PLAINLY_LIKE, _AS_LIKE = 0.5, 0.9, 0.05
_MOST_DAYS, _MOST_TRIES, _MOST_LINES = 60, 4_000, 12
_MOST_COVERED = 200
_A_CENT = Decimal("0.01")


@dataclass(frozen=True)
class Meant:
    lines: tuple[Wanted, ...]
    weeks: int | None = None
    is_whole: bool = True
    """Each of the key's lines was found in the price list."""


def numbers_in(working: str) -> list[Decimal]:
    return list(dict.fromkeys(map(Decimal, re.findall(r"\d+(?:\.\d+)?", re.sub(r",(?=\d{3})", "", working)))))


def amounts_of(item: Item) -> set[Decimal]:
    amounts = (each for price in item.prices for each in (price.base, *(tier.amount for tier in price.tiers)))
    return set(filter(None, amounts))


def is_in_the_working(item: Item, key: OrderKey) -> bool:
    return bool(amounts_of(item) & set(numbers_in(key.working)))


def lines_covered(id_: str, key: OrderKey, catalogue: Catalogue, pricing: Pricing) -> list[tuple[str, ...]]:
    """Those that a discount or a percentage fee is on, if some are. A key says it only by its total."""
    signed = {each.id: each.value.share.percent for each in catalogue.items if each.value.share}
    signed |= {each.id: -each.value.percent for each in catalogue.offers}
    signed |= {each.id: -each.percent for each in pricing.discounts}
    now = {each.id: each.total for each in pricing.lines} | {e.id: -e.amount for e in pricing.discounts}
    wanted = (key.total or 0) - (pricing.total or 0) + now.get(id_, 0)
    lines = [each for each in pricing.lines if each.id != id_][:_MOST_LINES]
    sets = (each for size in range(1, len(lines) + 1) for each in combinations(lines, size))
    right = (e for e in sets if abs(sum(line.total for line in e) * signed[id_] / 100 - wanted) < _A_CENT)
    return [tuple(line.id for line in each) for each in islice(right, 1)]


def lines_meant(key: OrderKey, catalogue: Catalogue) -> Meant:
    found = [_items_named(line.item, catalogue.items, key) for line in key.lines]
    beyond = [line.quantity for line, items in zip(key.lines, found, strict=True) if not items]
    options = [
        [each for item in items for each in _ways_to_count(item, line, key, beyond)]
        for line, items in zip(key.lines, found, strict=True)
        if items
    ]
    tried = []
    for each in islice(_readings(options, key, catalogue), _MOST_TRIES):
        tried.append((each, pricing := _priced(each, key, catalogue)))
        if pricing.total == key.total:
            return each
    # The rep knows the order even while the list has a percentage on the wrong lines.
    covered = (
        each
        for each, pricing in tried[:_MOST_COVERED]
        if any(lines_covered(discount.id, key, catalogue, pricing) for discount in pricing.discounts)
    )
    right = next(covered, None)
    return right or Meant(_merged([each[0] for each in options]), is_whole=all(found))


def _items_named(name: str, items: Sequence[Suggested[Item]], key: OrderKey) -> list[Suggested[Item]]:
    """A row with several prices is several items. Those whose price is in the working come first."""
    scored = [(_likeness(name, each.value), each) for each in items]
    if not any(score >= _PLAINLY_LIKE for score, _ in scored):  # the item may bear another of its row's names
        scored = [(1.0, each) for each in items if _is_in_its_row(name, each, key)] or scored
    least = max(_LIKE_ENOUGH, max((score for score, _ in scored), default=0) - _AS_LIKE)
    alike = [(is_in_the_working(each.value, key), score, each) for score, each in scored if score >= least]
    return [each for *_, each in sorted(alike, key=lambda entry: entry[:2], reverse=True)]


def _is_in_its_row(name: str, item: Suggested[Item], key: OrderKey) -> bool:
    said = f"{item.origin.words} {item.origin.place}" if item.origin else ""
    has_an_allowance = any(each.included for each in item.value.prices)  # what goes beyond it is no item
    return name.casefold() in said.casefold() and is_in_the_working(item.value, key) and not has_an_allowance


def _likeness(name: str, item: Item) -> float:
    row, _, last = item.name.rpartition(", ")
    names = {item.name, item.name.partition(" (")[0], f"{item.code or ''} {item.name}"}
    names |= {row} if item.variant else {last} if item.goes_with else set()
    return max(SequenceMatcher(None, words_of(name), words_of(each)).ratio() for each in names)


def _ways_to_count(
    item: Suggested[Item], line: KeyedLine, key: OrderKey, beyond: Sequence[Decimal]
) -> Iterator[Wanted]:
    listed, numbers = next(iter(item.value.prices), None), numbers_in(key.working)
    counts = [line.quantity]
    if listed and listed.is_a_percentage:
        counts += [
            each * times for each in numbers if each > _MOST_DAYS for times in (line.quantity, Decimal(1))
        ]
    elif listed and listed.included:  # the key counts the plan, and then what goes beyond it
        counts = [
            *(listed.included + each * times for each in beyond for times in (listed.pack, Decimal(1))),
            *counts,
        ]
        counts += [listed.included + each for each in numbers if each == int(each)]
    elif listed and listed.pack != 1:
        counts.append(line.quantity * listed.pack)
    elif listed and listed.period == "once":
        counts += [line.quantity * each for each in numbers if 1 < each <= _MOST_DAYS and each == int(each)]
    for count in dict.fromkeys(counts):
        yield Wanted(item.id, count)
        if (
            listed
            and listed.period == "once"
            and key.months
            and (count == line.quantity or listed.is_a_percentage)
        ):
            yield from (Wanted(item.id, count, per) for per in ("month", "quarter", "week", "year"))


def _readings(options: Sequence[Sequence[Wanted]], key: OrderKey, catalogue: Catalogue) -> Iterator[Meant]:
    """The plainest first: then with every line changed alike, and then with one or two changed."""
    plain = [each[0] for each in options]
    is_weekly = any(price.period == "week" for each in catalogue.items for price in each.value.prices)
    weeks = [
        int(each)
        for each in numbers_in(key.working)
        if is_weekly and each <= _MOST_DAYS and each == int(each)
    ]
    changed: list[Sequence[Wanted]] = [plain]
    for times, per in {
        (w.quantity / p.quantity, w.per)
        for p, ways in zip(plain, options, strict=True)
        for w in ways
        if w.quantity and p.quantity
    }:
        alike = [replace(each, quantity=(each.quantity or 1) * times, per=per) for each in plain]
        whole = [new if new in ways else old for old, new, ways in zip(plain, alike, options, strict=True)]
        changed += [
            whole,
            *([*whole[:place], plain[place], *whole[place + 1 :]] for place in range(len(plain))),
        ]
    yield from (Meant(_merged(lines), length) for lines in changed for length in (None, *filter(None, weeks)))
    for places in (each for size in (1, 2) for each in combinations(range(len(plain)), size)):
        for ways in product(*(options[place][1:] for place in places)):
            chosen = dict(zip(places, ways, strict=True))
            yield Meant(_merged([chosen.get(place, each) for place, each in enumerate(plain)]))


def _merged(lines: Sequence[Wanted]) -> tuple[Wanted, ...]:
    merged: dict[str, Wanted] = {}
    for line in lines:
        earlier = merged[line.id].quantity if line.id in merged else None
        merged[line.id] = replace(line, quantity=(line.quantity or 0) + earlier) if earlier else line
    return tuple(merged.values())


def _priced(meant: Meant, key: OrderKey, catalogue: Catalogue) -> Pricing:
    sold = {each.id: each.quantity for each in meant.lines}
    required = [
        Wanted(
            each.id,
            sum((sold.get(id_) or Decimal(0) for id_ in each.value.goes_with), Decimal(0))
            if each.value.for_each
            else Decimal(1),
        )
        for each in catalogue.items
        if each.value.role == "required" and each.id not in sold
        if not each.value.goes_with or sold.keys() & {*each.value.goes_with}
    ]
    order = Order("", key.currency, (*meant.lines, *required), key.months, meant.weeks)
    return price(catalogue, order)
