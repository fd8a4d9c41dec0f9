"""Turns a figure into the value that it stands for, once a reader has said what it is."""

import datetime as dt
import math
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import get_args

from deal_agent.reader.terms.candidates import EITHER_WAY, NO_MONTH
from memory.figures import Figure, day_named, find_figures
from memory.terms import Basis, Budget, ContractLength, Deadline, Quantity, Rate, Stated, TermKind, TermValue

LONGEST_CONTRACT = 120  # months

_LONGEST_IN_YEARS = 5
_MONTHS_IN = {"month": Decimal(1) / 30, "year": Decimal(12) / 365}
# "$50 per seat" is a rate, and the budget is some multiple of it.
_FOR_EACH_THING = re.compile(
    r" (?:per|an?|each) (?!month|year|annum)\w| ?/ ?(?!mo|y|an)[^\W\d]", re.IGNORECASE
)


def stated_values(
    kind: TermKind,
    figure: Figure,
    turn: int,
    text: str,
    said_on: dt.date,
    *,
    nearby: Sequence[Figure] = (),
    unit: str = "",
    period: str = "",
    includes_tax: bool = False,
) -> list[Stated]:
    """None if the figure cannot be such a term, and two if it can be read in two ways.

    `text` is its turn, and `nearby` the call's other figures, nearest first, which give shorthand its scale.
    """

    def stated(value: TermValue, form: str = "exact", *, sure: bool = True) -> Stated:
        place = {"turn": turn, "start": figure.start, "end": figure.end}
        return Stated.model_validate({"value": value, "form": form, "sure": sure, **place})

    if figure.value <= 0:
        return []
    if kind == "budget" and figure.kind in ("money", "count") and figure.text.lower() != "one":
        amount = _in_full(figure, period, nearby)
        basis = next((each for each in get_args(Basis) if each == period), None)
        budget = Budget(amount=_plain(amount), currency=figure.unit, basis=basis, includes_tax=includes_tax)
        form = "shorthand" if _is_shorthand(figure) else "exact"
        return [stated(budget, form, sure=not _FOR_EACH_THING.match(text, figure.end))]
    if kind == "deadline" and (day := day_named(figure, text, said_on)):
        if figure.unit == EITHER_WAY:
            return [stated(Deadline(day=each), sure=False) for each in _either_way(figure, said_on)]
        if figure.unit == NO_MONTH:
            return [stated(Deadline(day=day), "day")]
        is_a_month = figure.unit == "month" and figure.text.isalpha() and day == figure.day
        form = "span" if figure.kind == "duration" else "month" if is_a_month else "exact"
        return [stated(Deadline(day=day), form)]
    if kind == "quantity" and figure.kind in ("count", "duration") and unit.lower() not in _MONTHS_IN:
        per = next((each for each in get_args(Rate) if each == period), None)
        return [stated(Quantity(amount=_plain(_number(figure, said_on)), unit=unit, per=per))]
    if kind == "length" and 1 <= (months := _months(figure, nearby)) <= LONGEST_CONTRACT:
        return [stated(ContractLength(months=months))]
    return []


def _plain(number: Decimal) -> Decimal:
    return Decimal(int(number)) if number == int(number) else number.normalize()


def _is_shorthand(figure: Figure) -> bool:
    return figure.kind == "count" and figure.value < 1000


def _in_full(figure: Figure, period: str, nearby: Sequence[Figure]) -> Decimal:
    """ "I have sixty", of a $72,000 quote, is 60,000."""
    if not _is_shorthand(figure):
        return figure.value
    sums = [each.value for each in nearby if each.kind in ("money", "count") and each.value >= 1000]
    sums += [each.value for each in nearby if each.kind == "money" and each.value > 0]
    for known in sums:
        for scale in (1000, 1, 10**5, 10**6):
            if abs(math.log(figure.value * scale / known)) < math.log(3):
                return figure.value * scale
    return figure.value if period == "month" and figure.value >= 100 else figure.value * 1000


def _either_way(figure: Figure, said_on: dt.date) -> list[dt.date]:
    day = figure.day
    has_a_year = len(re.findall(r"\d+", figure.text)) == 3
    years = [day.year] if has_a_year else [said_on.year, said_on.year + 1]
    swapped = [dt.date(year, day.day, day.month) for year in years]
    return [day, next((each for each in swapped if each >= said_on), swapped[0])]


def _number(figure: Figure, said_on: dt.date) -> Decimal:
    """The ten of "ten days", whether they are working days or not."""
    if figure.kind != "duration":
        return figure.value
    words = re.sub(
        r"(?i)[ -](?:business|working|calendar|minute|hour|day|week|month|year).*", " k", figure.text
    )
    return next((each.value / 1000 for each in find_figures(words, said_on)), Decimal(1))


def _months(figure: Figure, nearby: Sequence[Figure]) -> int:
    if figure.kind == "duration":
        return round(figure.value * _MONTHS_IN.get(figure.unit or "", 0))
    if figure.kind != "count":
        return 0
    named = next(
        (each.unit for each in nearby if each.kind == "duration" and each.unit in _MONTHS_IN), "year"
    )
    return round(figure.value * (12 if named == "year" and figure.value <= _LONGEST_IN_YEARS else 1))
