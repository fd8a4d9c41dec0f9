"""Commercial terms in a few fixed forms of words, such as "15% off" and "net 45"."""

import datetime as dt
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from deal_agent.playbook.model import UNITS, Subject
from deal_agent.remedies import Action, Remedy
from deal_agent.text.assertions import without_standards
from memory.figures import Figure, find_figures

_FRACTIONS = {"a third": "33.33", "a quarter": "25", "a fifth": "20", "a tenth": "10"}
# Figures that are written without a number.
_SPELLINGS = {
    r"\bmonth[- ]to[- ]month(?: term| contract)?\b": "1-month term",
    r"\b(?:a|the first) (?=(?:year|month|week)\b)": "1 ",
    r"\bnet-?(?=\d)": "net ",
    r"(?<=\w) free months?\b": " months free",
} | {rf"(?<!and )(?<!and a )\b{words}\b": f"{percent}%" for words, percent in _FRACTIONS.items()}
# "€5.000" is five or five thousand, and working days are not the days of an invoice.
_AMBIGUOUS = re.compile(r"\.\d{3}\b|business|working")
_PERIODS = {"day": "days", "week": "days", "month": "months", "year": "months"}

AMOUNT = "(?:<percent>|<money>)"
DISCOUNT = rf"(?:(?:an? )?{AMOUNT} (?:off(?: the (?:list )?price)?|discount)|a discount of {AMOUNT})"
PAYMENT = r"(?:net (?:<count>|<days>)(?: terms)?|<days> to pay|<days> payment terms)"
LENGTH = r"(?:an? )?<months> (?:contract|term|agreement|deal)"
PERIOD = "(?:<days>|<months>)"

TermKind = Subject | Literal["free months"]
Value = tuple[str, Subject]
"""Something that a person can give as a figure: what it is called, and its kind."""
_MARKS = {"discount": "percent money", "payment": "days", "term": "months", "lead time": "days"}
_TERMS: dict[str, TermKind] = {
    DISCOUNT: "discount",
    "<months> free": "free months",
    PAYMENT: "payment",
    LENGTH: "term",
    rf"go[- ]live (?:(?:in|within) {PERIOD}|by <date>)": "lead time",
}
_IN_PROSE: dict[str, TermKind] = {
    **_TERMS,
    r"(?:payable|due) (?:in|within) <days>": "payment",
    rf"\blive (?:in |within )?{PERIOD}": "lead time",
}


@dataclass(frozen=True)
class Term:
    kind: TermKind
    value: Decimal
    """A percentage, a sum, days or months, by its kind."""
    currency: str | None = None
    day: dt.date | None = None
    """A lead time that was given as a date."""


@dataclass(frozen=True)
class Shape:
    """Words in lower case, with a placeholder for each figure: "never offer more than <percent> off"."""

    text: str
    figures: tuple[Figure, ...]
    today: dt.date

    def term(self, kind: TermKind, place: int = 0) -> Term:
        """One of its figures, as a term of this kind. A discount in money is a sum off."""
        figure = self.figures[place]
        if figure.kind == "money":
            return Term("sum off", figure.value, currency=figure.unit)
        if figure.kind == "date":
            return Term(kind, Decimal((figure.day - self.today).days), day=figure.day)
        return Term(kind, _months(figure) if kind in ("term", "free months") else figure.value)


def shape_of(words: str, today: dt.date) -> Shape:
    for spelling, plain in _SPELLINGS.items():
        words = re.sub(spelling, plain, words, flags=re.IGNORECASE)
    words = words.replace("<", "‹")
    figures = find_figures(without_standards(words), today)
    for figure in reversed(figures):
        words = f"{words[: figure.start]}<{_placeholder(figure)}>{words[figure.end :]}"
    return Shape(words.lower(), tuple(figures), today)


def term_named(words: str, today: dt.date) -> Term | None:
    """The term that these words are, with nothing before or after it."""
    shape = shape_of(words, today)
    return next((shape.term(kind) for form, kind in _TERMS.items() if re.fullmatch(form, shape.text)), None)


def terms_within(sentence: str, today: dt.date) -> Iterator[Term]:
    """Those that a sentence seems to offer. Enough to hold it back or to warn, and never to set a value."""
    shape = shape_of(sentence, today)
    for form, kind in _IN_PROSE.items():
        for found in re.finditer(form, shape.text):
            yield shape.term(kind, shape.text.count("<", 0, found.start()))


def value_choices(
    words: str, today: dt.date, action: Action, values: Mapping[str, Value], **given: str
) -> Iterator[Remedy]:
    """Each figure as each of the values that it could be, and then each value to be typed."""
    shape = shape_of(words, today)
    marks = re.findall(r"(net )?<(\w+)>", shape.text)
    for place, (net, mark) in enumerate(marks):
        for argument, (name, kind) in values.items():
            if ("days" if net and mark == "count" else mark) in _MARKS[kind].split():
                term = shape.term(kind, place)
                figure = shape.figures[place].text if mark == "money" else f"{term.value.normalize():f}"
                unit = {"percent": "%", "money": ""}.get(mark, f" {UNITS[kind]}")
                yield Remedy(f"Set {name} to {figure}{unit}", action, {**given, argument: figure})
    yield from (Remedy(f"Set {name}", action, given, (argument,)) for argument, (name, _) in values.items())


def holds_a_figure(words: str, today: dt.date) -> bool:
    return any(figure.text.lower() != "one" for figure in shape_of(words, today).figures)


def _placeholder(figure: Figure) -> str:
    if _AMBIGUOUS.search(figure.text.lower()):
        return "unclear"
    if figure.kind == "duration":
        period = _PERIODS.get(figure.unit or "", "unclear")
        return period if (_months(figure) if period == "months" else figure.value) % 1 == 0 else "unclear"
    return "unclear" if figure.kind == "count" and figure.value % 1 else figure.kind


def _months(duration: Figure) -> Decimal:
    return duration.value * 12 / 365 if duration.unit == "year" else duration.value / 30
