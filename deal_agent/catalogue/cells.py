"""Reads the price cells of a table as rates. Whatever is more than a sum goes to the reader of prose."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from deal_agent.catalogue.basis import Band, Basis, band_in, basis_in, basis_under
from deal_agent.catalogue.claims import PLAINLY, SURE, claims_in, sentences_of
from deal_agent.catalogue.columns import NO_VALUE, Column
from deal_agent.catalogue.layout import Layout
from deal_agent.catalogue.meanings import kind_of, remark_in
from deal_agent.catalogue.prose import UNNAMED_FIGURE, Prose
from deal_agent.catalogue.rates import Rate
from deal_agent.catalogue.rows import Row, is_a_note, rows_of
from deal_agent.catalogue.sums import PERCENT, sign_in, sums_in
from deal_agent.catalogue.tables import PriceTable
from deal_agent.catalogue.vocabulary import FREE, naming_words, same_unit
from deal_agent.suggestions import Origin

_NOTHING_TO_PAY = re.compile(r"incl\w*\.?|nil|\D{0,4}0(?:[.,]0+)?\D{0,4}", re.IGNORECASE)
_LONGEST_LABEL = 3  # words, as in "Total per month"


class CellReader:
    def __init__(self, table: PriceTable, prose: Prose, sheet: str | None) -> None:
        self.layout, self.prose, self.notation = Layout(table), prose, prose.notation
        self._entries = list(rows_of(table, sheet))
        self.rows = [each for each in self._entries if isinstance(each, Row)]
        self.passed_over: list[Origin] = []
        """Rows whose sums nobody is charged, such as a total."""

    def read(self) -> None:
        for entry in self._entries:
            if isinstance(entry, Row):
                self._read_row(entry)
            else:
                self._as_prose(entry.words, entry)

    def _read_row(self, row: Row) -> None:
        kind, cells = kind_of(row.name), row.cells("price")
        if row.cell("discount") and not self.layout.prices:
            self._as_prose(row.discount, row.origin)
        elif row.is_priced and any(map(_is_no_item, (row.name, row.table.columns[0].cells[row.index]))):
            self.passed_over.append(row.origin)
        elif kind.chance("minimum", "discount") > PLAINLY or (kind.is_("total") and not row.is_priced):
            self._read_term(row, is_a_minimum=kind.is_("minimum"))
        elif not cells and (sums_in(row.name) or PERCENT.search(row.name)):  # a note that only sits in a row
            self._as_prose(row.name, row.origin)
        elif not cells or any(map(_is_more_than_a_sum, cells)):
            for rate in self._as_prose(self._in_words(row), row.origin, row.name * bool(row.cell("name"))):
                rate.by, rate.siblings, rate.headings = "table", row.table.place, self._headings(row)
                rate.band = rate.band or row.band
                if rate.basis.unit == UNNAMED_FIGURE and self.layout.figure:
                    rate.basis = replace(rate.basis, unit=self.layout.figure)
        else:
            self._read_prices(row)

    def _read_term(self, row: Row, *, is_a_minimum: bool) -> None:
        """As an item that nobody asks for, a minimum would never be charged."""
        kept, words = len(self.prose.rates), self._in_words(row)
        if self._as_prose(f"{row.name}: {words}", row.origin) and is_a_minimum:
            del self.prose.rates[kept:]
            self._as_prose(f"Minimum charge: {words}", row.origin)

    def _as_prose(self, text: str, origin: Origin, name: str = "") -> list[Rate]:
        origins = (origin.model_copy(update={"words": each}) for each in sentences_of(text))
        return [rate for each in origins for rate in self.prose.read(each, name)]

    def _in_words(self, row: Row) -> str:
        """Each sum with its column's currency, so that it reads as one outside the table."""
        cells = [
            f"{self.notation.currency(self.layout.prices[0].heading.sign)} {cell}"
            if cell[0].isdigit() and not (sums_in(cell) or PERCENT.match(cell))
            else cell
            for cell in row.cells("price")
        ]
        # A bare "month" gives a period only where it stands alone.
        said = (each for each in row.units if each not in row.notes)
        units = (each if basis_in(f", {each}") else f"per {each}" for each in said)
        return ", ".join(dict.fromkeys([*cells, *units, *row.notes]))

    def _headings(self, row: Row) -> tuple[str, str, str]:
        """Its column's, then the nearest above it, then its table's."""
        # A header in capitals, such as "COFFEE", is only the first of the categories.
        kind = "" if row.group and self.layout.kind.isupper() else self.layout.kind
        return kind, row.category or self.layout.title, self.layout.title * bool(row.category)

    def _read_prices(self, row: Row) -> None:
        layout = self.layout
        has_a_main = any(each.sums[row.index] for each in layout.prices if each not in layout.beside)
        rates = {
            column: self._rate(row, column, is_beside=has_a_main and column in layout.beside)
            for column in layout.prices
            if self._is_on_sale(row, column)
        }
        own = [rate for rate in rates.values() if not rate.is_beside_its_row]
        for note in row.notes:
            self.prose.annotate(own, note)
        for column, rate in rates.items():
            self._complete(rate, row, column)
        for rate in own:
            row.qualify(rate, self.notation)
        self.prose.rates += rates.values()

    def _is_on_sale(self, row: Row, column: Column) -> bool:
        cell, layout = column.cells[row.index], self.layout
        is_empty = not cell or NO_VALUE.fullmatch(cell) or (is_a_note(cell) and row.is_priced)
        if column in layout.beside:
            return not (is_empty or _is_free(cell))
        # An empty first tier has no price, and an empty later one keeps the price before it.
        return bool(not is_empty or row.band or (column.heading.band and column is layout.prices[0]))

    def _rate(self, row: Row, column: Column, *, is_beside: bool) -> Rate:
        layout, heading = self.layout, self.layout.headings[column]
        cell, found = column.cells[row.index], column.sums[row.index]
        sign = sign_in(row.cell("currency")) or heading.sign
        amount, currency = self.notation.read(found, sign) if found else (None, self.notation.currency(sign))
        before, after = (cell[: found.start], cell[found.end :]) if found else ("", "")
        own, counted = (
            basis_in(re.split(r",(?!\d)", after)[0]),
            heading.basis.unit or (heading.band and heading.band.unit),
        )
        # A charge of another kind, such as one for each shipment, may only sit in a column for pallets.
        is_a_stray = own.unit and counted and not is_beside and not same_unit(own.unit, counted)
        is_one_of_several = (layout.has_labels or layout.has_units) and column not in layout.beside
        rate = Rate(
            row.name or heading.label * (layout.has_labels or is_beside) or layout.name,
            Decimal(0) if _is_free(cell) else amount and amount * heading.scale,
            currency,
            own,
            row.origin,
            by="table",
            band=(None if is_a_stray else heading.band) or row.band,
            term=row.term if heading.term is None else heading.term,
            is_graduated=layout.is_graduated,
            variant=layout.variant(column)
            if row.name and (is_beside or (is_one_of_several and not is_a_stray))
            else None,
            code=row.cell("code") or None,
            headings=self._headings(row) if row.name or not layout.has_labels else ("Plans",),
            siblings=row.group or row.table.place,
            is_beside_its_row=is_beside and bool(row.name),
            need=layout.need(column) if is_beside else None,
            is_overage=column.kind.is_("overage") or (not is_beside and kind_of(row.name).is_("overage")),
        )
        self._take_other_words(rate, before, after)
        has_its_own_unit = is_beside or (layout.has_units and heading.basis.unit not in (None, "unit"))
        for unit in () if has_its_own_unit else row.units:
            rate.basis = rate.basis.otherwise(basis_in(unit, is_a_unit=True))
        return rate

    def _take_other_words(self, rate: Rate, before: str, after: str) -> None:
        """In a price's own cell, any number that changed nothing is a doubt."""
        if before.strip(" +") or after == "+" or rate.is_a_range(after):
            rate.doubts.append("The list gives only a guide price.")
        elif rest := basis_in(after).rest:
            unchanged = replace(rate)
            self.prose.annotate([rate], after.strip(" ,;"))
            if rate == unchanged and any(each.token.type == "count" for each in claims_in(rest)[0].details):
                rate.doubt(after)

    def _complete(self, rate: Rate, row: Row, column: Column) -> None:
        """What neither its cell nor its row says comes from its column, its name, and then its table."""
        layout, heading, own = self.layout, self.layout.headings[column], rate.basis
        if own.is_implied and heading.basis.period and not heading.basis.is_implied:  # billed annually
            own = replace(own, period=None)
        rate.basis = own.otherwise(heading.basis)
        rate.take_name()
        if remark_in(column.header).chance("rule") > SURE:
            rate.doubt(column.header)
        if column in layout.beside:
            rate.basis = rate.basis.otherwise(Basis("once" if column.kind.best == "fee" else None))
            return
        rate.basis = rate.basis.otherwise(layout.shared)
        if not own.period:
            rate.take_usual(basis_under(self._headings(row)[1]).otherwise(layout.usual))
        rate.take_headings()
        rate.only_for = None if rate.band else _range_among(row.notes, rate.basis.unit)
        if rate.band and layout.tiers_are_unclear:
            rate.doubts.append("The list explains its tiers in words that could not be read.")


def _range_among(notes: Sequence[str], unit: str | None) -> Band | None:
    """A note that only gives quantities, as in a column where most rows have none."""
    bands = (band for band in map(band_in, notes) if band and not naming_words(band.rest) and not band.step)
    return next((each for each in bands if each.unit in (None, "unit", unit)), None)


def _is_no_item(label: str) -> bool:
    return kind_of(label).chance("total", "cost") > PLAINLY and len(label.split()) <= _LONGEST_LABEL


def _is_free(cell: str) -> bool:
    return bool(FREE.fullmatch(cell) or _NOTHING_TO_PAY.fullmatch(cell))


def _is_more_than_a_sum(cell: str) -> bool:
    """A percentage where a sum would be, or a second charge in the same cell."""
    sums = sums_in(cell)
    return bool(PERCENT.search(cell) and (not sums or sums[0].start)) or (len(sums) > 1 and "+" in cell)
