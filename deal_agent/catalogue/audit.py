"""Checks, apart from every reader, that no sum or percentage of a sheet has gone missing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import filterfalse
from typing import Any

from deal_agent.catalogue.model import Tier, Unread
from deal_agent.catalogue.sums import PERCENT, Sum, count_of, numbers_in, percent_in, with_plain_figures
from deal_agent.catalogue.tokens import money_in
from deal_agent.suggestions import Origin, Suggested
from deal_agent.text.qualifiers import is_internal_line
from memory import Record
from memory.search.words import words

_NOT_SHOWN = re.compile(r"<!--.*?-->|~~[^\n]*?~~", re.DOTALL)
"""A comment, or what is struck out."""

Digits = str
"""A number without its marks or its outer zeros, which is the same in any notation and at any scale."""


def figures_in(text: str, *, bare: bool = False) -> set[Digits]:
    text = with_plain_figures(text)
    percents = {_digits(percent_in(each)) for each in PERCENT.finditer(text)} - {""}
    return digits_of(money_in(text, bare=bare)) | percents


def digits_of(sums: Iterable[Sum]) -> set[Digits]:
    return {_digits(count_of(each.digits)) for each in sums} - {""}


def unaccounted(
    places: Iterable[tuple[Origin, set[Digits]]], values: Iterable[Suggested[Any]], unread: Iterable[Unread]
) -> Iterator[Origin]:
    """The places with a figure that is neither in a value made from their facts, nor listed as unread."""
    known: defaultdict[str, set[Digits]] = defaultdict(set)
    for value in values:
        for fact in value.fact_ids:
            known[fact].update(_numbers_of(value.value))
    for each in unread:
        for fact in each.origin.facts:
            known[fact] |= figures_in(each.origin.words) | digits_of(numbers_in(each.origin.words))
    for origin, figures in places:
        if figures - {digits for fact in origin.facts for digits in known[fact]}:
            yield origin


def lines_in_no_fact(text: str, facts: Sequence[str]) -> Iterator[str]:
    """Those of a sheet's text with a figure that was lost when it was cut into statements."""
    beside: defaultdict[Digits, set[str]] = defaultdict(set)
    for fact in facts:
        for digits in figures_in(fact):
            beside[digits].update(["", *words(fact)])
    for line in filterfalse(is_internal_line, _NOT_SHOWN.sub("", text).splitlines()):
        for digits in figures_in(line):
            # The same figure may be elsewhere too, so that a word of its own line must be beside it.
            own = {word for word in words(line) if "".join(filter(str.isalnum, word)).strip("0") != digits}
            if not (own or {""}) & beside[digits]:
                yield " ".join(line.replace("|", " ").strip(" #*->").split())
                break


def _numbers_of(value: object) -> Iterator[Digits]:
    if isinstance(value, Decimal):
        yield _digits(value)
    elif isinstance(value, Tier):  # it ends where the next one starts
        yield from _numbers_of((value.amount, value.up_to, value.up_to and value.up_to + 1))
    elif isinstance(value, str):
        yield from figures_in(value, bare=True)
    elif isinstance(value, Record | tuple):
        for part in value if isinstance(value, tuple) else dict(value).values():
            yield from _numbers_of(part)


def _digits(number: Decimal) -> Digits:
    return f"{number:f}".replace(".", "").strip("0")
