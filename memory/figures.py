"""Finds amounts, percentages, durations and dates in text, whether typed or spoken."""

import calendar
import datetime as dt
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Literal

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_SMALL = {word: n for n, word in enumerate(_ONES.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"k": 10**3, "thousand": 10**3, "grand": 10**3, "m": 10**6, "million": 10**6}
_SCALES |= {"bn": 10**9, "billion": 10**9, "mil": 10**6, "lakh": 10**5, "lakhs": 10**5}
_SCALES |= {"crore": 10**7, "crores": 10**7}
DAY_WORDS = {word: n for n, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30, "thirty first": 31}
DAY_WORDS |= {f"twenty {word}": 20 + n for n, word in enumerate(_ORDINALS.split()[:9], 1)}
MONTH_NAMES = "january february march april may june july august september october november december".split()
_MONTHS = {name[:length]: n for n, name in enumerate(MONTH_NAMES, 1) for length in (3, 9)}
_MONTHS |= {"sept": 9}
_CURRENCIES = {"$": "USD", "£": "GBP", "€": "EUR", "₹": "INR", "dollar": "USD", "buck": "USD", "pound": "GBP"}
_CURRENCIES |= {"quid": "GBP", "euro": "EUR", "rupee": "INR", "¥": "JPY", "yen": "JPY", "franc": "CHF"}
_CURRENCIES |= {"us$": "USD", "a$": "AUD", "au$": "AUD", "c$": "CAD", "ca$": "CAD", "nz$": "NZD", "s$": "SGD"}
_CURRENCIES |= {"hk$": "HKD", "r$": "BRL", "rs": "INR", "rs.": "INR", "dirham": "AED", "rand": "ZAR"}
_CURRENCIES |= {"kronor": "SEK", "zloty": "PLN"}
_PARTS_OF_A_MILLION = {
    "half a": Decimal("0.5"),
    "a half": Decimal("0.5"),
    "a quarter": Decimal("0.25"),
    "quarter of a": Decimal("0.25"),
    "a quarter of a": Decimal("0.25"),
    "three quarters of a": Decimal("0.75"),
}
DAYS_IN: dict[str, Decimal | int] = {
    "minute": Decimal(1) / 1440,
    "hour": Decimal(1) / 24,
    "day": 1,
    "week": 7,
    "month": 30,
    "year": 365,
}
_LONGEST_SPAN = 3650  # days


def _any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)).replace(" ", "[ -]") + r")\b"


_BELOW_100 = rf"(?:{_any_of(_TENS.split())}(?:[ -]{_any_of(_ONES.split()[1:10])})?|{_any_of(_SMALL)})"
_BELOW_1000 = rf"(?:(?:an?|{_BELOW_100})[ -]hundred\b(?: (?:and )?{_BELOW_100})?|{_BELOW_100})"
_WHOLE = rf"(?:{_BELOW_1000}|an?(?= (?:thousand|million)\b))(?: thousand (?:and )?{_BELOW_1000})?"
_DECIMALS = rf"(?: point(?: {_any_of(_ONES.split()[:10])}){{1,3}})?"
_SPELLED = rf"{_any_of(_PARTS_OF_A_MILLION)}(?= [mb]il(?:lion)?\b)|{_WHOLE}{_DECIMALS}"
_CODES = "USD|GBP|EUR|CAD|AUD|INR|CHF|NZD|SGD|HKD|JPY|SEK|NOK|DKK|PLN|ZAR|AED|BRL|MXN"
_SYMBOL = rf"\b(?:US|AU?|CA?|NZ|S|HK|R)\$|[$£€₹¥]|\b(?:{_CODES})|\bRs\b\.?"
_CURRENCY_WORDS = "dollar|buck|pound|quid|euro|rupee|yen|franc|dirham|rand|kronor|zloty"
_SCALE_WORDS = "k|thousand|grand|million|mil|billion|bn|lakhs?|crores?"
_GROUPED = r"\d{1,3}(?:,\d{3})+|\d{1,2}(?:,\d\d)+,\d{3}"  # 1,250,000, or in India 12,50,000
_QUANTITY = re.compile(
    rf"""(?P<symbol>{_SYMBOL})?(?(symbol)\ ?|(?<![\w.]))
    (?:(?P<digits>(?:{_GROUPED}|\d{{1,15}})(?:\.\d{{1,9}})?)(?!\d)|(?P<words>(?-x:{_SPELLED})))
    (?P<half>\ and\ a\ half(?=\ (?:per\ ?cent|{_SCALE_WORDS}|(?:hour|day|week|month|year)s)\b))?
    (?:\ ?(?P<scale>{_SCALE_WORDS}|(?(symbol)m|(?!)))\b)?
    (?P<half_a_million>(?<=illion)\ and\ a\ half\b(?!-))?
    (?:\ ?(?P<percent>%|per\ ?cent\b)
      |\ ?(?P<currency>{_CURRENCY_WORDS}|€|{_CODES})s?(?!\w)
      |[ -](?P<working>(?:business|working)[ -])?(?:calendar\ )?(?P<period>{"|".join(DAYS_IN)})s?\b
      |(?!\w))""",
    re.IGNORECASE | re.VERBOSE,
)

_MONTH = rf"(?P<month>{_any_of(_MONTHS)})"
_DAY = rf"(?P<day>\d{{1,2}}(?:st|nd|rd|th)?\b(?![,.]\d{{3}}\b|%)|{_any_of(DAY_WORDS)})"
_YEAR = r"(?:,? (?P<year>20\d\d)\b)?"
_PART = r"(?P<part>end of|start of|beginning of|middle of|mid|early|late)"
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(?P<year>20\d\d)-(?P<month>\d\d)-(?P<day>\d\d)\b",
        # With slashes or dots, only where the day cannot be the month.
        r"\b(?P<day>1[3-9]|[23]\d)[/.](?P<month>\d\d?)[/.](?P<year>20\d\d)\b",
        r"\b(?P<month>\d\d?)/(?P<day>1[3-9]|[23]\d)/(?P<year>20\d\d)\b",
        rf"\b{_MONTH}\.? (?:the )?{_DAY}{_YEAR}",
        rf"\b(?!(?<=\bat )first){_DAY} (?:of )?{_MONTH}{_YEAR}",  # not "at first Jan said no"
        rf"\b(?:{_PART}[ -])?{_MONTH}{_YEAR}",
        rf"\b(?:{_PART}[ -])?Q(?P<quarter>[1-4])\b{_YEAR}",
        r"\b(?P<part>end of) (?:the |this )?(?P<period>year|quarter|month)\b",
    )
]


@dataclass(frozen=True)
class Figure:
    kind: Literal["money", "percent", "duration", "date", "count"]
    text: str
    start: int
    end: int
    value: Decimal
    """The amount; calendar days for a duration; the day's ordinal for a date."""
    unit: str | None = None
    """A currency code where one was given, a duration's period, or a date's precision ("day", "month"...)."""

    @property
    def day(self) -> dt.date:
        return dt.date.fromordinal(int(self.value))


def find_figures(text: str, said_on: dt.date) -> list[Figure]:
    """Every figure, in order. A date with no year is the next such day, and a bare month its last day."""
    return list(_figures_in(text, said_on))


def day_named(figure: Figure, text: str, said_on: dt.date) -> dt.date | None:
    """The last day that a date or a span of time allows. `text` is where the figure was found."""
    if figure.kind == "date":
        is_before = (
            figure.unit == "month" and text[max(0, figure.start - 7) : figure.start].lower() == "before "
        )
        is_bare = figure.text.split()[0].lower() in _MONTHS
        return figure.day.replace(day=1) - dt.timedelta(days=1) if is_before and is_bare else figure.day
    if figure.kind != "duration" or not 1 <= figure.value <= _LONGEST_SPAN:
        return None
    if figure.unit == "month" and figure.value % 30 == 0:
        year, month = divmod(said_on.year * 12 + said_on.month - 1 + int(figure.value) // 30, 12)
        return dt.date(year, month + 1, min(said_on.day, calendar.monthrange(year, month + 1)[1]))
    return said_on + dt.timedelta(days=int(figure.value))


@lru_cache(maxsize=8192)
def _figures_in(text: str, said_on: dt.date) -> list[Figure]:
    """A proposal asks about each fact and quote many times."""
    figures: list[Figure] = []
    taken = bytearray(len(text))
    for figure in (*_dates(text, said_on), *map(_quantity, _QUANTITY.finditer(text))):
        if not any(taken[figure.start : figure.end]):
            taken[figure.start : figure.end] = b"\1" * (figure.end - figure.start)
            figures.append(figure)
    figures.sort(key=lambda figure: figure.start)
    return [_as_a_range(low, high, text) for low, high in zip(figures, [*figures[1:], None], strict=False)]


def _as_a_range(low: Figure, high: Figure | None, text: str) -> Figure:
    """In "$60-70k", the thousands are those of both ends."""
    if high is None or low.kind != "money" or text[low.end : high.start] not in ("-", "–", " to "):
        return low
    scale = next((size for word, size in _SCALES.items() if re.search(rf"(?i)[\d ]{word}\b", high.text)), 1)
    return replace(low, value=low.value * scale) if low.value * scale < high.value else low


def _quantity(match: re.Match[str]) -> Figure:
    value = Decimal(match["digits"].replace(",", "")) if match["digits"] else _spelled(match["words"])
    if match["half"] or match["half_a_million"]:
        value += Decimal("0.5")
    scale = (match["scale"] or "").lower()
    value *= _SCALES.get(scale, 1)
    place = (match[0], match.start(), match.end())
    if match["percent"]:
        return Figure("percent", *place, value)
    if currency := match["symbol"] or match["currency"]:
        return Figure("money", *place, value, _CURRENCIES.get(currency.lower(), currency.upper()))
    if period := (match["period"] or "").lower():
        stretch = Decimal("1.4") if match["working"] and period == "day" else 1
        return Figure("duration", *place, value * DAYS_IN[period] * stretch, period)
    return Figure("money" if scale == "grand" else "count", *place, value)


def _spelled(words: str) -> Decimal:
    words = words.lower().replace("-", " ")
    if part := _PARTS_OF_A_MILLION.get(words):
        return part
    words, _, decimals = words.partition(" point ")
    total = group = 0
    for word in words.split():
        if word == "hundred":
            group *= 100
        elif word == "thousand":
            total, group = group * 1000, 0
        else:
            group += 1 if word in ("a", "an") else _SMALL.get(word, 0)
    digits = "".join(str(_SMALL[word]) for word in decimals.split())
    return Decimal(f"{total + group}.{digits}")


def _dates(text: str, said_on: dt.date) -> Iterator[Figure]:
    for pattern in _DATES:
        for match in pattern.finditer(text):
            fields = {name: value.lower() for name, value in match.groupdict().items() if value}
            if "month" in fields and not _is_a_month(match):
                continue
            try:
                day = _resolve(fields, said_on)
            except ValueError:  # the 31st of June
                continue
            precision = fields.get("period") or next(
                key for key in ("day", "quarter", "month") if key in fields
            )
            yield Figure("date", match[0], match.start(), match.end(), Decimal(day.toordinal()), precision)


def _is_a_month(match: re.Match[str]) -> bool:
    """Tells "by May" from "it may slip", and "Jan 5" from a person called Jan."""
    word, has_more = match["month"], match[0] != match["month"]
    if word.lower() in ("may", "mar", "march") and word.islower():
        return match.groupdict().get("part") is not None
    if has_more:
        return True
    before = match.string[max(0, match.start() - 12) : match.start()]
    introduced = re.search(r"\b(?:by|in|before|until|till|of|after|to|for|is|next)\s$", before, re.IGNORECASE)
    return bool(introduced) and word.lower() in MONTH_NAMES


def _resolve(fields: dict[str, str], said_on: dt.date) -> dt.date:
    if "period" in fields:
        months = {"year": 12, "quarter": 3, "month": 1}[fields["period"]]
        first = last = -(-said_on.month // months) * months
    elif "quarter" in fields:
        last = 3 * int(fields["quarter"])
        first = last - 2
    else:
        first = last = _MONTHS.get(fields["month"]) or int(fields["month"])

    def in_year(year: int) -> dt.date:
        if day := fields.get("day"):
            return dt.date(year, last, DAY_WORDS.get(day.replace("-", " ")) or int(day.rstrip("stndrh")))
        if fields.get("part") in ("start of", "beginning of", "early"):
            return dt.date(year, first, 1)
        if fields.get("part") in ("middle of", "mid"):
            return dt.date(year, (first + last) // 2, 15)
        return dt.date(year, last, calendar.monthrange(year, last)[1])

    if "year" in fields:
        return in_year(int(fields["year"]))
    this_year = in_year(said_on.year)
    return this_year if this_year >= said_on else in_year(said_on.year + 1)
