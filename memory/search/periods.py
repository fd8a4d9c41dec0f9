"""Works out which calls a query means by "in March", "since 2 June", "last week" or "call 3"."""

import calendar
import datetime as dt
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from memory.figures import Figure, find_figures
from memory.model import Call

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_CALL = r"(?:call|meeting|conversation)"
_CALL_REFERENCE = re.compile(
    rf"\b(?:call (?:#|number )?(?P<number>\d{{1,4}})"
    rf"|(?P<ordinal>{'|'.join(_ORDINALS)}|\d{{1,3}}(?:st|nd|rd|th)) {_CALL}"
    rf"|(?:last|latest|previous|most recent) {_CALL}|last time)\b",
    re.IGNORECASE,
)
_RELATIVE = re.compile(
    r"\b(?:today|yesterday|(?P<which>this|last|past) (?:(?P<count>\d{1,3}) )?"
    r"(?P<unit>day|week|month|quarter|year)s?)\b",
    re.IGNORECASE,
)
_YEAR = re.compile(r"\b(?:(?<=in )|(?<=of )|(?<=during )|(?<=since )|(?<=before ))20\d\d\b", re.IGNORECASE)
_LED_MONTH = re.compile(r"\b(in|since|during|before|after|between|from|and(?! may)) ([a-z]{3,9})\b", re.I)
_DIRECTION = re.compile(r"\b(since|after|before) (?:the |our )?$", re.IGNORECASE)
_DAYS = {"day": 1, "week": 7, "month": 31, "quarter": 92, "year": 366}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
# People tell of something in the calls that follow it.
_DAYS_TO_FADE = 14

Days = tuple[dt.date, dt.date]


@dataclass(frozen=True)
class Period:
    text: str
    fit: Mapping[str, float]
    """By call id: 1 for a call in the period, and less for one soon after it."""
    names_calls: bool
    """It can only be about when something was said, whereas "in March" may be what was said."""

    def holds(self, call_id: str) -> bool:
        return self.fit.get(call_id) == 1


def period_in(query: str, calls: Sequence[Call], today: dt.date) -> Period | None:
    if match := _CALL_REFERENCE.search(query):
        return Period(match[0], _numbered(match, calls), names_calls=True)
    if dates := _dates(query, today):
        text, start = dates[0].text, dates[0].start
        spans = _spans(dates[0], {call.date.year for call in calls})
        if len(dates) > 1 and re.search(r"\b(?:between|from) $", query[:start], re.IGNORECASE):
            ends = _spans(dates[1], {first.year for first, _ in spans})
            spans = [(first, last) for (first, _), (_, last) in zip(spans, ends, strict=False)]
    elif match := _RELATIVE.search(query):
        text, start, spans = match[0], match.start(), [_relative(match, today)]
    elif match := _YEAR.search(query):
        text, start, spans = match[0], match.start(), [_around(dt.date(int(match[0]), 1, 1), "year")]
    else:
        return None
    if spans and (direction := _direction(query, start)):
        latest = max((call.date for call in calls), default=today)
        first, last = max((span for span in spans if span[0] <= latest), default=spans[0])
        day = dt.timedelta(days=1)
        open_ended = {"since": (first, dt.date.max), "after": (last + day, dt.date.max)}
        spans = [open_ended.get(direction, (dt.date.min, first - day))]
    fit = {call.id: max((_fit(call.date, span) for span in spans), default=0) for call in calls}
    return Period(text, fit, names_calls=False)


def _dates(query: str, today: dt.date) -> list[Figure]:
    """`find_figures` is wary of a bare month in speech. After these words, in a query, it can only be one."""
    plain = _LED_MONTH.sub(lambda match: f"{'in'.rjust(len(match[1]))} {match[2].title()}", query)
    return [figure for figure in find_figures(plain, today) if figure.kind == "date"]


def _direction(query: str, start: int) -> str | None:
    match = _DIRECTION.search(query, 0, start)
    return match[1].lower() if match else None


def _numbered(match: re.Match[str], calls: Sequence[Call]) -> dict[str, float]:
    spoken = [call for call in calls if call.kind == "call"]
    latest = {call.deal_id: call.number for call in spoken}
    said = (match["number"] or match["ordinal"] or "").lower()
    number = _ORDINALS.index(said) + 1 if said in _ORDINALS else int(said.rstrip("stndrh") or 0)
    direction = _direction(match.string, match.start())

    def is_meant(call: Call) -> bool:
        gap = call.number - (number if said else latest[call.deal_id])
        return {"since": gap >= 0, "after": gap > 0, "before": gap < 0}.get(direction or "", gap == 0)

    return {call.id: 1.0 for call in spoken if is_meant(call)}


def _spans(date: Figure, years: set[int]) -> list[Days]:
    """A date with no year is that date in each year of the calls."""
    has_year = re.search(r"20\d\d", date.text)
    days = [
        dt.date(year, date.day.month, min(date.day.day, calendar.monthrange(year, date.day.month)[1]))
        for year in ([date.day.year] if has_year else sorted(years))
    ]
    return [_around(day, date.unit or "day") for day in days]


def _relative(match: re.Match[str], today: dt.date) -> Days:
    if not match["unit"]:
        return _around(today - dt.timedelta(days=match[0].lower() == "yesterday"), "day")
    unit, which = match["unit"].lower(), match["which"].lower()
    if match["count"] or which == "past":
        return today - dt.timedelta(days=int(match["count"] or 1) * _DAYS[unit]), today
    current = _around(today, unit)
    return current if which == "this" else _around(current[0] - dt.timedelta(days=1), unit)


def _around(day: dt.date, unit: str) -> Days:
    """The calendar day, week, month, quarter or year that holds the day."""
    if unit == "week":
        monday = day - dt.timedelta(days=day.weekday())
        return monday, monday + dt.timedelta(days=6)
    if months := _MONTHS.get(unit):
        first = (day.month - 1) // months * months + 1
        last = first + months - 1
        return dt.date(day.year, first, 1), dt.date(day.year, last, calendar.monthrange(day.year, last)[1])
    return day, day


def _fit(day: dt.date, span: Days) -> float:
    first, last = span
    return 0.0 if day < first else max(0.0, min(1.0, 1 - (day - last).days / _DAYS_TO_FADE))
