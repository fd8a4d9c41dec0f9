"""A price table's column: the sums in its cells, and what its header says about them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Literal

from deal_agent.catalogue.basis import (
    COUNT,
    Band,
    Basis,
    band_in,
    basis_in,
    count_in,
    length_in,
    spelled_out,
    tidied,
)
from deal_agent.catalogue.features import HeaderKind, Shape
from deal_agent.catalogue.meanings import Guess, column_of
from deal_agent.catalogue.sums import PERCENT, Sum, count_of, numbers_in, sign_in, sign_pattern, sums_in
from deal_agent.catalogue.vocabulary import PRICE, TAX, singular
from deal_agent.text.phrases import any_phrase

ColumnRole = Literal[
    "name", "price", "unit", "currency", "quantities", "from", "to", "term", "minimum", "included", "pack",
    "discount", "lead time", "code", "category", "notes", "internal", "unused", "undecided",
]  # fmt: skip

NO_VALUE = re.compile(r"[-–—]|n/?a|none|no|x|not (?:available|offered)", re.IGNORECASE)
_OF_ANY_PRICE = any_phrase(
    r"""unit, list, net, gross, in, ex(?:cl\w*)?\.?, inc(?:l\w*)?\.?, before, our, billing, term
    contract, commitment, qty, quantity, (?:when|if)$"""
)
_A_PACK = re.compile(r"\b(case|box|pack|carton|pallet|roll|bag|seat|user|unit)(?= (?:price|rate))", re.I)
_IN_THOUSANDS = re.compile(
    r"(?<![\d,. ])['’]?000s?\b|['’]000s?\b|\bthousands\b|[$£€]k\b|\bk(?:€|EUR|USD)", re.I
)
_A_CODE = re.compile(r"(?=.*[\d-])[A-Z\d][A-Z\d./_-]*|[A-Z]{2,5}|\d+ ?[x×] ?\d+")
_LEAST_RUN = 25
"""Below it, a header such as "2 colours" names a kind of thing."""
_LONGEST_STAND_IN = 2  # words, as in "on request"


@dataclass(frozen=True)
class Heading:
    """What a price column's header says about the sums under it."""

    basis: Basis
    band: Band | None
    term: int | None
    sign: str | None
    scale: int
    label: str
    """What is left, which tells this price from the others in its row."""

    @property
    def says_what_it_buys(self) -> bool:
        return bool(self.basis or self.band or self.term is not None)


@lru_cache(maxsize=4096)
def heading_of(header: str) -> Heading:
    text = _IN_THOUSANDS.sub("", header)
    band = band_in(text) or _set_quantity(text)
    length = length_in(text) if band is None or band.unit in ("month", "year") else None
    if length and band:
        length, band = (int(band.low or 0) * (12 if band.unit == "year" else 1), band.rest), None
    elif band and band.low is None and "max" in text.lower():  # "per group (max 12)"
        text, band = band.rest, None
    basis = basis_in(length[1] if length else band.rest if band else text)
    label = re.sub(r"\(.*\)", "", basis.rest) if band else basis.rest
    if not basis.unit and (pack := _A_PACK.search(label)):
        basis, label = basis.otherwise(Basis(unit=pack[1].lower())), _A_PACK.sub("", label)
    for pattern in (sign_pattern(), PERCENT, TAX, PRICE, _OF_ANY_PRICE):
        label = pattern.sub("", label)
    scale = 1000 if _IN_THOUSANDS.search(header) else 1
    return Heading(basis, band, length[0] if length else None, sign_in(header), scale, tidied(label))


def _set_quantity(header: str) -> Band | None:
    """ "1,000" or "500 copies", above the price for that many."""
    rest, _, last = header.rpartition(", ")
    digits, _, noun = last.partition(" ")
    if (
        not (digits[:1].isdigit() and COUNT.fullmatch(digits))
        or (noun and not noun.isalpha())
        or length_in(last)
    ):
        return None
    count = count_in(digits)
    return (
        Band(low=count, unit=singular(noun) or None, rest=rest) if count >= _LEAST_RUN or not noun else None
    )


@dataclass(eq=False)
class Column:
    header: str
    cells: Sequence[str]
    is_first: bool = False
    role: ColumnRole = "unused"

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell and not NO_VALUE.fullmatch(cell)]

    @property
    def heading(self) -> Heading:
        return heading_of(self.header)

    @cached_property
    def sums(self) -> list[Sum | None]:
        return [sum_in_cell(cell) for cell in self.cells]

    @cached_property
    def sizes(self) -> list[Decimal | None]:
        """Good enough to compare two columns, before the sheet's notation is known."""
        return [count_of(found.digits) * found.scale if found else None for found in self.sums]

    @cached_property
    def shape(self) -> Shape:
        sums = list(filter(None, self.sums))
        percents = [cell for cell in self.filled if PERCENT.match(cell.lstrip("+-−"))]
        is_money = self.heading.sign or any(each.sign or each.has_cents for each in sums)
        if "%" in self.header and sums and not (self.heading.sign or any(each.sign for each in sums)):
            return "percents"
        if self.mostly(len(percents)) and not sums:
            return "percents"
        stand_ins = sum(
            len(cell.split()) <= _LONGEST_STAND_IN and not sum_in_cell(cell) for cell in self.filled
        )
        is_among_prices = (
            is_money and not self.is_first and (3 * len(sums) > stand_ins or PRICE.search(self.header))
        )
        if sums and self.mostly(len(sums) + len(percents) + stand_ins * bool(is_among_prices)):
            return "sums" if is_money else "numbers"
        return "codes" if all(map(_A_CODE.fullmatch, self.filled)) else "words"

    @property
    def kind(self) -> Guess[HeaderKind]:
        # A header that spans several columns, as in "Prices, Unit", speaks only of their sums.
        is_worded = self.shape in ("words", "codes")
        return column_of(
            self.header.rpartition(", ")[2] if is_worded else spelled_out(self.header), self.shape
        )

    @property
    def is_yearly(self) -> bool:
        return bool(re.search(r"(?i)annual|year", self.header))

    def mostly(self, count: int) -> bool:
        return count > 0 and count * 2 >= len(self.filled)


def sum_in_cell(cell: str) -> Sum | None:
    """The sum that a cell is about: one with a currency near its start, or a number that stands for one."""
    if signed := sums_in(cell):
        return signed[0] if len(cell[: signed[0].start].split()) <= 2 else None
    numbers = numbers_in(cell)
    if not numbers or cell[: numbers[0].start].lower().strip() not in ("", "from", "+"):
        return None
    after = cell[numbers[0].end :].strip(" *")
    basis = basis_in(after)  # "650 monthly" is a price, and "1 month" is none
    is_timed = not basis.rest and (basis.period == "once" or basis.is_implied)
    return numbers[0] if not after or after.startswith(("/", "(", "per ", "each")) or is_timed else None
