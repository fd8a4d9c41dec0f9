"""Finds the rows that are tiers of one item, such as "Probe, 1 to 19" and "Probe, 20 or more".

The words around the numbers vary without end. What tells tiers from sizes is their shape: one name and one
basis, numbers that rise, and prices that fall."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from typing import Any

from deal_agent.catalogue.basis import COUNT, LENGTH, Band, band_in, count_in, tidied
from deal_agent.catalogue.meanings import kind_of
from deal_agent.catalogue.rates import Rate, parted
from deal_agent.catalogue.vocabulary import OVERAGE, SPANS_OF_TIME, content_words, is_a_person, same_unit

_PART = re.compile(r" ?[()] ?|[,:] |(?<!\d) [–—-] | [–—-] (?!\d)")
_ORDINAL = re.compile(r"\b(?:(\d+)(?:st|nd|rd|th)|first)\b", re.IGNORECASE)
_MAY_BE_AGES = "The numbers in its rows were taken for quantities."


@dataclass(frozen=True)
class _Row:
    rate: Rate
    name: str
    """Without the part that gives its quantities."""
    band: Band
    """Empty for a row that only comes before the others, or after them."""
    is_a_range: bool = False
    """Its numbers are bounds or places in a sequence, and could be no model or size."""
    is_a_step: bool = False
    """It prices the first units, or some later ones, and leaves the others at their own price."""

    @property
    def is_open(self) -> bool:
        return self.band.high is None and self.band.step is None


def with_bands_from_names(rates: Sequence[Rate]) -> list[Rate]:
    """Rows that may be tiers and were not made so keep their range, for a deal's quantity to be held to."""
    mains = {each.name: each for each in rates if not (each.band or each.is_beside_its_row)}
    changes: dict[str, dict[str, Any]] = {}
    for read in (_by_its_start, _by_all_its_words):
        alike: dict[object, list[_Row]] = {}
        for rate in (each for name, each in mains.items() if "band" not in changes.get(name, ())):
            row = read(rate)
            alike.setdefault((content_words(row.name), rate.basis.period, rate.basis.pack), []).append(row)
        for rows in (each for each in alike.values() if each[1:] and any(row.is_a_range for row in each)):
            changes |= dict(_changes(rows))
    changed = [each if each.band else replace(each, **changes.get(each.name, {})) for each in rates]
    return [replace(each, only_for=None) if each.is_beside_its_row else each for each in changed]


def _by_its_start(rate: Rate) -> _Row:
    """Named by what comes before its quantities, since a remark may follow them."""
    parts = [each for each in _PART.split(rate.name) if each] or [""]
    starts = [rate.name[: rate.name.rindex(each)].rstrip(" (,:–—-") for each in parts]
    for part, start in reversed(list(zip(parts, starts, strict=True))):
        is_a_step = bool(_ORDINAL.search(part))
        if band := band_in(part):
            return _Row(rate, start or band.rest, band, is_a_range=True, is_a_step=is_a_step)
        if (start or is_a_step) and (numbers := _numbers_in(part)) and not LENGTH.search(part):
            name = start or tidied(COUNT.sub("", _ORDINAL.sub("", part)))
            is_a_range = is_a_step or (numbers[0] == 1 and len(numbers) > 1)
            return _Row(rate, name, _between(numbers, part), is_a_range, is_a_step)
    is_beyond = bool(OVERAGE.search(parts[-1])) or kind_of(parts[-1]).is_("overage")
    return _Row(rate, starts[-1] or OVERAGE.sub("", rate.name), Band(), is_a_step=is_beyond)


def _by_all_its_words(rate: Rate) -> _Row:
    """For two ladders that start alike, as under "Bus (1-4), weekdays" and "Bus (1-4), Sundays"."""
    band = band_in(rate.name)
    is_a_step = bool(band and _ORDINAL.search(rate.name))
    return _Row(rate, band.rest if band else rate.name, band or Band(), bool(band), is_a_step)


def _in_sequence(rows: Sequence[_Row]) -> list[_Row]:
    """A row with no number belongs only as the plain price before the rest, or as the step after them."""
    numbered = [place for place, each in enumerate(rows) if each.band != Band()]
    before, after = rows[: numbered[0]][-1:], rows[numbered[-1] + 1 :][:1]
    is_stepped = any(each.is_a_step for each in rows) and not rows[numbered[-1]].is_open
    plain = [each for each in before if each.name == each.rate.name]
    return [*plain, *(rows[place] for place in numbered), *(after if is_stepped else ())]


def _numbers_in(part: str) -> list[Decimal]:
    ordinals = [Decimal(each[1] or 1) for each in _ORDINAL.finditer(part)]
    return sorted({*ordinals, *map(count_in, COUNT.findall(_ORDINAL.sub("", part)))})


def _between(numbers: Sequence[Decimal], part: str) -> Band:
    """A lone number is where a tier starts, but "the first" is a tier of one."""
    ends = numbers[1:] or (numbers[0] == 1 and _ORDINAL.search(part))
    return Band(numbers[0], numbers[-1] if ends else None)


def _changes(alike: Sequence[_Row]) -> Iterator[tuple[str, dict[str, Any]]]:
    rows = _in_sequence(alike)
    first, unit = rows[0], rows[0].rate.basis.unit
    counted = next((each.band.unit for each in rows if each.band.unit), None)
    is_timed = counted in SPANS_OF_TIME  # the days of one hire are not the days of all the things hired
    if counted and (
        counted != unit if is_timed else not same_unit(counted, f"{unit or counted} {first.name}")
    ):
        return
    if is_timed or not _are_tiers(rows, counted):
        for row in rows if unit not in (None, "unit") or _prices_fall(alike) else ():
            band = replace(row.band, high=row.band.high or row.band.step)
            yield row.rate.name, {"only_for": band if row.is_a_range else row.rate.only_for}
        return
    name = parted(first.name[:1].upper() + first.name[1:])[0]
    may_be_ages = not counted and (first.band.low or 0) > 1 and is_a_person(unit or "person")
    counted = counted or (first.name.lower() if not unit and first.is_a_step and name.isalpha() else None)
    for row in rows:
        yield (
            row.rate.name,
            {
                "name": name,
                "band": replace(row.band, unit=counted),
                "is_graduated": any(each.is_a_step or each.rate.is_graduated for each in rows),
                "is_overage": False,
                "only_for": None,
                "doubts": row.rate.doubts + [_MAY_BE_AGES] * may_be_ages,
            },
        )


def _are_tiers(rows: Sequence[_Row], counted: str | None) -> bool:
    first, basis = rows[0], rows[0].rate.basis
    bounds = {(each.band.low, each.band.high, each.band.step) for each in rows}
    if len({e.rate.basis.unit for e in rows}) > 1 or not 1 < len(bounds) == len(rows) or first.rate.included:
        return False
    if counted and len(counted) > 2 and basis.unit != "unit" and all(e.is_a_range for e in rows):
        return True  # each says what it counts, as in "Onboarding (up to 50 agents)"
    # "The first hour" or "the first item" comes round again with each booking or parcel.
    if first.is_a_step and (first.band.high or first.band.step) == 1 and basis.period in (None, "once"):
        return False
    starts = [each.band.low for each in rows if each.band.low]
    return _prices_fall(rows) and starts == sorted(set(starts))


def _prices_fall(rows: Sequence[_Row]) -> bool:
    amounts = [each.rate.amount for each in rows if each.rate.amount is not None]
    return all(earlier > later for earlier, later in pairwise(amounts))
