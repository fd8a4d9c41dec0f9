"""Reads the rows of a price table as rates. Whatever is more than a sum goes to the reader of prose."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from deal_agent.catalogue.basis import Band, Basis, band_in, basis_in, basis_under, length_in
from deal_agent.catalogue.claims import SURE, claims_in, sentences_of
from deal_agent.catalogue.columns import NO_VALUE, Column, ColumnRole
from deal_agent.catalogue.layout import Layout
from deal_agent.catalogue.meanings import kind_of, remark_in
from deal_agent.catalogue.prose import Prose
from deal_agent.catalogue.rates import Rate
from deal_agent.catalogue.roles import carried_down
from deal_agent.catalogue.sums import PERCENT, Sum, count_of, numbers_in, sign_in, sums_in
from deal_agent.catalogue.tables import PriceTable, lone_cell
from deal_agent.catalogue.vocabulary import FREE, same_unit, singular
from deal_agent.facts.tables import TableRow
from deal_agent.suggestions import Origin

_NOTHING_TO_PAY = re.compile(r"incl\w*\.?|nil|\D{0,4}0(?:[.,]0+)?\D{0,4}", re.IGNORECASE)
_LONGEST_CATEGORY, _LONGEST_LABEL = 6, 3  # words
_PLAINLY = 0.8
_MONTHS = {"week": Decimal(12) / 52, "month": Decimal(1), "year": Decimal(12)}


class RowReader:
    def __init__(self, table: PriceTable, prose: Prose, sheet: str | None) -> None:
        self.table, self.layout, self.prose, self.sheet = table, Layout(table), prose, sheet
        self.notation = prose.notation
        self.names = [carried_down(each.cells) for each in table.having("name")]
        self.categories = [carried_down(each.cells) for each in table.having("category")]
        self.lead_times: list[tuple[str, str, Origin]] = []
        """An item's name, and the words for its wait."""
        self.passed_over: list[Origin] = []
        """Rows whose sums nobody is charged, such as a total."""
        self._index, self._category = -1, ""

    def read(self) -> None:
        for number, row in enumerate(self.table.table.rows, 1):
            cells = zip(self.table.table.header, row.cells, strict=True)
            words = lone_cell(row) or "; ".join(f"{title}: {c}" if title else c for title, c in cells if c)
            place = f"{self.table.place}, row {number}"
            origin = Origin(words=words, sheet=self.sheet, place=place, facts=row.facts)
            if lone_cell(row) is None:
                self._index += 1
                self._read_row(row, origin)
            elif len(words.split()) <= _LONGEST_CATEGORY and not (
                sums_in(words) or re.search("[%.,]", words)
            ):
                self._category = words
            if lone_cell(row):
                self._read_as_prose(words, origin)

    def _cells(self, role: ColumnRole) -> list[str]:
        return list(
            dict.fromkeys(filter(None, (each.cells[self._index] for each in self.table.having(role))))
        )

    def _cell(self, role: ColumnRole) -> str:
        return next(iter(self._cells(role)), "")

    def _read_as_prose(self, text: str, origin: Origin, name: str = "") -> list[Rate]:
        origins = (origin.model_copy(update={"words": each}) for each in sentences_of(text))
        return [rate for each in origins for rate in self.prose.read(each, name)]

    def _read_row(self, row: TableRow, origin: Origin) -> None:
        name = ", ".join(filter(None, (each[self._index] for each in self.names)))
        kind, cells = kind_of(name), self._cells("price")
        notes = [*self._notes(), *row.footnotes]
        is_priced = any(each.sums[self._index] for each in self.layout.prices)
        if self._cell("discount") and not self.layout.prices:
            self._read_as_prose(self._discount(name), origin)
        elif is_priced and kind.chance("total", "cost") > _PLAINLY and len(name.split()) <= _LONGEST_LABEL:
            self.passed_over.append(origin)
        elif kind.chance("minimum", "discount") > _PLAINLY or (kind.is_("total") and not is_priced):
            self._read_as_prose(f"{name}: {', '.join([*map(self._signed, cells), *notes])}", origin)
        elif not cells or any(map(_is_more_than_a_sum, cells)):
            self._read_words(name * bool(self._cells("name")), [*map(self._signed, cells), *notes], origin)
        else:
            self._read_prices(name, notes, origin)
        if wait := self._cell("lead time"):
            self.lead_times.append((name, f"{wait} {self.table.having('lead time')[0].header}", origin))

    def _notes(self) -> Iterator[str]:
        """With words that have strayed into a column meant for something else."""
        for column in self.table.columns:
            cell = column.cells[self._index]
            if column.role == "notes" and re.fullmatch(r"(?i)y|yes|x|true", cell):
                yield column.header
            elif (
                (
                    cell
                    and (
                        column.role == "notes"
                        or (column.role == "unit" and basis_in(cell, is_a_unit=True).rest)
                    )
                )
                or (column.role in ("unused", "pack", "minimum", "included") and cell.startswith("per "))
                or (column.role == "price" and _is_a_note(cell))
            ):
                yield cell

    def _read_words(self, name: str, cells: list[str], origin: Origin) -> None:
        """A row whose price is a percentage, several charges, or only in its notes."""
        units = [
            each if basis_in(each) else f"per {each}" for each in self._cells("unit") if each not in cells
        ]
        for rate in self._read_as_prose(", ".join(dict.fromkeys([*cells, *units])), origin, name):
            rate.by, rate.siblings, rate.headings = "table", self.table.place, self._headings()
            rate.band = rate.band or self._band()

    def _signed(self, cell: str) -> str:
        """With its column's currency, so that it reads as a sum outside the table."""
        is_bare = cell[0].isdigit() and not sums_in(cell) and not PERCENT.match(cell)
        return f"{self.notation.currency(self.layout.prices[0].heading.sign)} {cell}" if is_bare else cell

    def _discount(self, name: str) -> str:
        """A row of a table of discounts, as the sentence that it stands for."""
        column = self.table.having("discount")[0]
        percent, months, band = column.cells[self._index].strip("-−% "), self._term(), self._band()
        if not percent[:1].isdigit():
            return ""
        cell = self._cell("quantities")
        least = cell if sums_in(cell) else f"{band.low or 0}+ {band.unit or 'units'}" if band else ""
        conditions = filter(None, [name, least, f"{months} months" if months else ""])
        return f"{', '.join(conditions)}: {percent}% off {column.header.partition(' on ')[2]}".strip()

    def _headings(self) -> tuple[str, ...]:
        category = " ".join([self._category, *(each[self._index] for each in self.categories)]).strip()
        # A header in capitals, such as "COFFEE", is only the first of the categories.
        kind = "" if self._category and self.layout.kind.isupper() else self.layout.kind
        return kind, category or self.layout.title, self.layout.title * bool(category)

    def _read_prices(self, name: str, notes: list[str], origin: Origin) -> None:
        layout = self.layout
        main = [each for each in layout.prices if each not in layout.beside]
        has_a_main = any(each.sums[self._index] for each in main)
        rates = {
            column: rate
            for column in layout.prices
            if (rate := self._rate(column, name, origin, is_beside=has_a_main and column in layout.beside))
        }
        own = [rate for rate in rates.values() if not rate.is_beside_its_row]
        for note in filter(None, notes):
            self.prose.annotate(own, note)
        for column, rate in rates.items():
            self._finish(rate, column)
        self._take_counts(own)
        self.prose.rates += rates.values()

    def _rate(self, column: Column, name: str, origin: Origin, *, is_beside: bool) -> Rate | None:
        layout, cell, found = self.layout, column.cells[self._index], column.sums[self._index]
        heading = layout.headings[column]
        is_free = bool(FREE.fullmatch(cell) or _NOTHING_TO_PAY.fullmatch(cell))
        # A later tier that is left empty keeps the price of the one before it.
        is_a_gap = self._band() or (heading.band and column is layout.prices[0])
        if (
            not cell
            or NO_VALUE.fullmatch(cell)
            or (_is_a_note(cell) and any(e.sums[self._index] for e in layout.prices))
        ):
            if column in layout.beside or not is_a_gap:
                return None
        elif column in layout.beside and is_free:
            return None
        sign = sign_in(self._cell("currency")) or heading.sign
        amount, currency = self.notation.read(found, sign) if found else (None, self.notation.currency(sign))
        before, after = (cell[: found.start], cell[found.end :]) if found else ("", "")
        rate = Rate(
            name or (heading.label if layout.has_labels or is_beside else "") or layout.name,
            Decimal(0) if is_free else amount and amount * heading.scale,
            currency,
            basis_in(after.split(",")[0]),
            origin,
            by="table",
            band=heading.band or self._band(),
            term=heading.term if heading.term is not None else self._term(),
            is_graduated=layout.is_graduated,
            code=self._cell("code") or None,
            headings=self._headings() if name or not layout.has_labels else ("Plans",),
            siblings=self._category or self.table.place,
            is_beside_its_row=is_beside and bool(name),
            need=layout.need(column) if is_beside else None,
            is_overage=column.kind.is_("overage") or (not is_beside and kind_of(name).is_("overage")),
        )
        counted = heading.basis.unit or (heading.band and heading.band.unit) or "unit"
        if rate.basis.unit and not is_beside and not same_unit(rate.basis.unit, counted):
            rate.band = self._band()  # a charge of another kind, which only sits in the column
        elif name and (
            is_beside or ((layout.has_labels or layout.has_units) and column not in layout.beside)
        ):
            rate.variant = layout.variant(column)
        if before.strip(" +") or re.match(r"\+$| ?(?:[-–]|to) ?\d", after):
            rate.doubts.append("The list gives only a guide price.")
        elif basis_in(after).rest:
            self._take_rest(rate, after.strip(" ,;"))
        has_its_own = is_beside or (layout.has_units and heading.basis.unit not in (None, "unit"))
        for column in () if has_its_own else self.table.having("unit"):
            rate.basis = rate.basis.otherwise(basis_in(column.cells[self._index], is_a_unit=True))
        return rate

    def _take_rest(self, rate: Rate, words: str) -> None:
        """In a price's own cell, any number that changed nothing is a doubt."""
        before = replace(rate)
        self.prose.annotate([rate], words)
        if rate == before and any(
            each.token.type == "count" for each in claims_in(basis_in(words).rest)[0].details
        ):
            rate.doubt(words)

    def _finish(self, rate: Rate, column: Column) -> None:
        """What neither its cell nor its row says comes from its column, its name, and then its table."""
        layout, heading, own = self.layout, self.layout.headings[column], rate.basis
        if own.is_implied and heading.basis.period and not heading.basis.is_implied:  # billed annually
            own = replace(own, period=None)
        rate.basis = own.otherwise(heading.basis)
        need = rate.need
        rate.take_name()
        if rate.is_beside_its_row:
            rate.need, rate.basis = need, own.otherwise(heading.basis)
        if remark_in(column.header).chance("rule") > SURE:
            rate.doubt(column.header)
        if column in layout.beside:
            rate.basis = rate.basis.otherwise(Basis("once" if column.kind.best == "fee" else None))
            return
        rate.basis = rate.basis.otherwise(layout.shared)
        usual = basis_under(self._headings()[1]).otherwise(layout.usual)
        is_apart = (
            own.period
            or rate.basis.period == "once"
            or (kind_of(rate.name).is_("fee") and not rate.basis.period)
        )
        if not is_apart and same_unit(rate.basis.unit or "unit", usual.unit or "unit"):
            rate.basis = rate.basis.otherwise(usual)
        for words in filter(None, self._headings()):
            if not rate.need and remark_in(words).chance("required") > _PLAINLY:
                rate.need = "required"
        self._take_pack(rate)
        if rate.band and layout.tiers_are_unclear:
            rate.doubts.append("The list explains its tiers in words that could not be read.")

    def _take_pack(self, rate: Rate) -> None:
        cell = self._cell("pack")
        if not (count := numbers_in(cell)) or rate.basis.unit not in (None, "box", "case", "pack", "carton"):
            return
        header = self.table.having("pack")[0].header
        inner, box = (
            re.match(r" ?([^\W\d]+)", cell[count[0].end :]),
            re.search("box|case|carton", header.lower()),
        )
        if not rate.basis.unit and re.search("qty|quantity", header.lower()):
            rate.doubts.append(f'The list does not say whether the price is for one, or for the "{header}".')
        rate.basis = replace(
            rate.basis,
            unit=rate.basis.unit or (box[0] if box else "pack"),
            holds=count_of(count[0].digits) or None,
            holds_unit=inner and singular(inner[1].lower()),
        )

    def _take_counts(self, rates: list[Rate]) -> None:
        for column, found in self._counts("minimum", "included", "discount"):
            cell, count = column.cells[self._index], count_of(found.digits)
            for rate in rates if count else ():
                if column.role == "included":
                    rate.included = count, _counted_in(cell) or _counted_in(column.header) or "unit"
                elif column.role == "discount":
                    rate.doubt(f"{column.header}: {cell}")
                elif column.shape == "sums":
                    rate.min_charge = self.notation.amount(found, rate.currency)
                elif (span := _span_counted(f"{column.header} {cell}", rate)) is not None:
                    rate.min_term = int(count * span)
                else:
                    rate.min_quantity = count

    def _counts(self, *roles: ColumnRole) -> Iterator[tuple[Column, Sum]]:
        for column in self.table.having(*roles):
            yield from ((column, each) for each in numbers_in(column.cells[self._index].replace("%", ""))[:1])

    def _band(self) -> Band | None:
        for column in self.table.having("quantities"):
            if band := band_in(column.cells[self._index]):
                return replace(band, unit=band.unit or _counted_in(column.header))
        ends = {column.role: count_of(found.digits) for column, found in self._counts("from", "to")}
        unit = _counted_in(self.table.having("from", "to")[0].header) if ends else None
        return Band(ends.get("from"), ends.get("to"), unit) if ends else None

    def _term(self) -> int | None:
        if not (columns := self.table.having("term")):
            billed = basis_in(self._cell("unit"))
            is_per_month = billed.is_implied and any(
                e.heading.basis.period == "month" for e in self.layout.prices
            )
            return (12 if billed.period == "year" else 0) if is_per_month else None
        cell = columns[0].cells[self._index]
        length = length_in(f"{cell} years" if "year" in columns[0].header.lower() else f"{cell} months")
        return length[0] if length else 12 if basis_in(cell).period == "year" else 0


def _span_counted(words: str, rate: Rate) -> Decimal | None:
    """The months in one of what a minimum counts, where that is time: "Min hire (weeks)"."""
    named = [each for each in _MONTHS if each in words.lower()]
    span = named[0] if named else None if rate.basis.unit else rate.basis.period
    return _MONTHS.get(span or "")


def _is_a_note(cell: str) -> bool:
    return len(cell.split()) > _LONGEST_LABEL and not any(map(str.isdigit, cell))


def _is_more_than_a_sum(cell: str) -> bool:
    """A percentage where a sum would be, or a second charge in the same cell."""
    is_a_second = len(sums_in(cell)) > 1 and sum(each.figure is not None for each in claims_in(cell)) > 1
    return bool(PERCENT.search(cell) and not (sums_in(cell) and sums_in(cell)[0].start == 0)) or (
        is_a_second and "+" in cell
    )


def _counted_in(header: str) -> str | None:
    """The noun in "From (orders/mo)" or "Users included"."""
    nouns = re.findall(r"[^\W\d]{2,}", basis_in(header.rpartition(", ")[2]).rest)
    # Under "Headcount" or "Storage", what is counted goes unsaid.
    counted = [
        each
        for each in nouns
        if (each.isupper() and len(each) == 2) or singular(each.lower()) != each.lower()
    ]
    counted = [each for each in counted if each.lower() not in ("breaks", "bands", "tiers")]
    return singular(counted[-1] if len(counted[-1]) == 2 else counted[-1].lower()) if counted else None
