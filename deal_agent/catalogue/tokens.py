"""Cuts a text into words and figures. What a figure is for is left to the models."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from deal_agent.catalogue.basis import COUNT, LENGTH, count_in, months_of
from deal_agent.catalogue.sums import PERCENT, Sum, numbers_in, percent_in
from deal_agent.catalogue.vocabulary import FREE, TAX

FigureType = Literal["sum", "percent", "free", "tax", "length", "count"]

_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*|\S")
_HALF = re.compile(r"\b(?:half[- ]price|halved)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Token:
    start: int
    end: int
    text: str
    type: FigureType | None = None
    """None for a word or a mark."""
    value: Decimal = Decimal(0)
    """A percentage, a count, or a length in months."""
    sum: Sum | None = None

    @property
    def word(self) -> str:
        """As the models see it."""
        return f"<{self.type}>" if self.type else self.text.casefold().replace("’", "'")


def money_in(text: str, *, bare: bool) -> list[Sum]:
    """With `bare`, a number with two decimals is a sum too, as it is among prices that show no currency."""
    return [each for each in numbers_in(text) if each.sign or (bare and each.has_cents)]


@lru_cache(maxsize=4096)
def tokens_of(text: str, *, bare: bool = False) -> tuple[Token, ...]:
    tokens, left = [], list(text)
    for figure in _figures(text, bare):
        if "\0" not in left[figure.start : figure.end]:
            tokens.append(figure)
            left[figure.start : figure.end] = "\0" * len(figure.text)
    words = _WORD.finditer("".join(left).replace("\0", " "))
    return tuple(sorted([*tokens, *(Token(*each.span(), each[0]) for each in words)], key=lambda t: t.start))


def _figures(text: str, bare: bool) -> Iterator[Token]:
    """Of two that overlap, the earlier here counts."""
    for each in money_in(text, bare=bare):
        yield Token(each.start, each.end, text[each.start : each.end], "sum", sum=each)
    yield from (Token(*each.span(), each[0], "percent", percent_in(each)) for each in PERCENT.finditer(text))
    yield from (Token(*each.span(), each[0], "free", Decimal(100)) for each in FREE.finditer(text))
    yield from (Token(*each.span(), each[0], "free", Decimal(50)) for each in _HALF.finditer(text))
    yield from (Token(*each.span(), each[0], "tax") for each in TAX.finditer(text))
    yield from (Token(*e.span(), e[0], "length", Decimal(months_of(e))) for e in LENGTH.finditer(text))
    yield from (Token(*each.span(), each[0], "count", count_in(each[0])) for each in COUNT.finditer(text))
