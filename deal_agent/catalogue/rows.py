"""What the cells of one row say, by the roles of their columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from deal_agent.catalogue.basis import Band, band_in, basis_in, length_in
from deal_agent.catalogue.columns import Column, ColumnRole
from deal_agent.catalogue.meanings import remark_in
from deal_agent.catalogue.rates import Rate
from deal_agent.catalogue.roles import carried_down
from deal_agent.catalogue.sums import Notation, Sum, count_of, numbers_in, sign_in, sums_in
from deal_agent.catalogue.tables import PriceTable, lone_cell
from deal_agent.catalogue.vocabulary import singular
from deal_agent.suggestions import Origin

_LONGEST_CATEGORY, _LONGEST_STAND_IN = 6, 3  # words
_MONTHS = {"week": Decimal(12) / 52, "month": Decimal(1), "year": Decimal(12)}
_PACKS = ("box", "case", "carton", "pack")


@dataclass(frozen=True)
class Row:
    table: PriceTable
    index: int
    """Among the cells of each column."""
    name: str
    category: str
    """From the heading row above it, or from its own cells."""
    group: str
    """That heading row."""
    footnotes: tuple[str, ...]
    origin: Origin

    def cells(self, role: ColumnRole) -> list[str]:
        return [*filter(None, dict.fromkeys(each.cells[self.index] for each in self.table.having(role)))]

    def cell(self, role: ColumnRole) -> str:
        return next(iter(self.cells(role)), "")

    @property
    def is_priced(self) -> bool:
        return any(each.sums[self.index] for each in self.table.having("price"))

    @property
    def notes(self) -> list[str]:
        """With words that have strayed into a column meant for something else."""
        found = (_note_in(each, each.cells[self.index]) for each in self.table.columns)
        return [*filter(None, found), *self.footnotes]

    @property
    def units(self) -> list[str]:
        """Without the words that count nothing, as in "lump sum" or "once, optional"."""
        return [*filter(None, (_unit_and_remarks(each)[0] for each in self.cells("unit")))]

    @property
    def band(self) -> Band | None:
        for column in self.table.having("quantities"):
            if band := band_in(column.cells[self.index]):
                return replace(band, unit=band.unit or _counted_in(column.header))
        ends = {column.role: count_of(found.digits) for column, found in self._numbers("from", "to")}
        unit = _counted_in(self.table.having("from", "to")[0].header) if ends else None
        return Band(ends.get("from"), ends.get("to"), unit) if ends else None

    @property
    def term(self) -> int | None:
        """In months. A monthly price that is billed annually is for a year's contract."""
        if not (columns := self.table.having("term")):
            billed = basis_in(self.cell("unit"))
            is_per_month = any(each.heading.basis.period == "month" for each in self.table.having("price"))
            return 12 * (billed.period == "year") if billed.is_implied and is_per_month else None
        cell = columns[0].cells[self.index]
        length = length_in(f"{cell} years" if "year" in columns[0].header.lower() else f"{cell} months")
        return length[0] if length else 12 * (basis_in(cell).period == "year")

    @property
    def discount(self) -> str:
        """A row of a table of discounts, as the sentence that it stands for."""
        column, band, cell = self.table.having("discount")[0], self.band, self.cell("quantities")
        percent = column.cells[self.index].strip("-−% ")
        least = cell if sums_in(cell) else f"{band.low or 0}+ {band.unit or 'units'}" if band else ""
        conditions = ", ".join(filter(None, [self.name, least, f"{self.term} months" * bool(self.term)]))
        return f"{conditions}: {percent}% off {column.header.partition(' on ')[2]}" * percent[:1].isdigit()

    def qualify(self, rate: Rate, notation: Notation) -> None:
        """Gives it the pack, the allowance and the minimum that stand in columns of their own."""
        for column, found in self._numbers("pack", "included", "minimum", "discount"):
            cell, count = column.cells[self.index], count_of(found.digits)
            if not count:
                continue
            if column.role == "pack":
                _take_pack(rate, column.header, count, cell[found.end :])
            elif column.role == "included":
                rate.included = count, _counted_in(cell) or _counted_in(column.header) or "unit"
            elif column.role == "discount":
                rate.doubt(f"{column.header}: {cell}")
            elif column.shape == "sums":
                rate.min_charge = notation.amount(found, rate.currency)
            elif months := _months_in_one(f"{column.header} {cell}", rate):
                rate.min_term = int(count * months)
            else:
                rate.min_quantity = count

    def _numbers(self, *roles: ColumnRole) -> Iterator[tuple[Column, Sum]]:
        for column in self.table.having(*roles):
            yield from ((column, each) for each in numbers_in(column.cells[self.index].replace("%", ""))[:1])


def rows_of(table: PriceTable, sheet: str | None) -> Iterator[Row | Origin]:
    """A heading or a note, which fills one cell, comes as the origin that holds its words."""
    names, categories = ([carried_down(e.cells) for e in table.having(role)] for role in ("name", "category"))
    index, group = 0, ""
    for number, row in enumerate(table.table.rows, 1):
        lone, cells = lone_cell(row), zip(table.table.header, row.cells, strict=True)
        words = lone or "; ".join(f"{title}: {cell}" if title else cell for title, cell in cells if cell)
        origin = Origin(words=words, sheet=sheet, place=f"{table.place}, row {number}", facts=row.facts)
        if lone is None:
            name = ", ".join(filter(None, (each[index] for each in names)))
            category = " ".join([group, *(each[index] for each in categories)]).strip()
            yield Row(table, index, name, category, group, row.footnotes, origin)
            index += 1
        elif lone:
            is_a_heading = not (sums_in(lone) or {*"%.,"} & {*lone} or lone.split()[_LONGEST_CATEGORY:])
            group = lone if is_a_heading else group
            yield origin


def is_a_note(cell: str) -> bool:
    """In a column of prices, where "on request" is none."""
    return len(cell.split()) > _LONGEST_STAND_IN and not any(map(str.isdigit, cell))


def _note_in(column: Column, cell: str) -> str:
    if column.role == "notes":
        return column.header if cell.lower() in ("y", "yes", "x", "true") else cell
    if column.role == "unit":
        unit, remarks = _unit_and_remarks(cell)
        return cell if basis_in(unit, is_a_unit=True).rest else remarks
    if column.role == "price":
        return cell * is_a_note(cell)
    return cell * (column.role != "internal" and cell.startswith("per "))


def _unit_and_remarks(cell: str) -> tuple[str, str]:
    parts = [each for each in re.split(r"[,;] ", cell) if each]
    remarks = [
        each for each in parts if not basis_in(each) and remark_in(each).is_("flat", "required", "optional")
    ]
    unit = ", ".join(each for each in parts if each not in remarks) if remarks else cell
    return unit, ", ".join(remarks)


def _take_pack(rate: Rate, header: str, count: Decimal, after: str) -> None:
    if rate.basis.unit not in (None, *_PACKS):
        return
    if not rate.basis.unit and ("qty" in header.lower() or "quantity" in header.lower()):
        rate.doubts.append(f'The list does not say whether the price is for one, or for the "{header}".')
    unit = rate.basis.unit or next((each for each in _PACKS if each in header.lower()), "pack")
    inner = next((singular(each.lower()) for each in after.split()[:1] if each.isalpha()), None)
    rate.basis = replace(rate.basis, unit=unit, holds=count, holds_unit=inner)


def _months_in_one(words: str, rate: Rate) -> Decimal | None:
    """Of what a minimum counts, where that is time, as under "Min hire (weeks)"."""
    unsaid = "" if rate.basis.unit else rate.basis.period or ""
    return _MONTHS.get(next((each for each in _MONTHS if f"{each}s" in words.lower()), unsaid))


def _counted_in(header: str) -> str | None:
    """The noun in "From (orders/mo)" or "TB included". Under "Headcount", what is counted goes unsaid."""
    for noun in reversed(re.findall(r"[^\W\d]{2,}", basis_in(header.rpartition(", ")[2]).rest)):
        if noun.isupper() and noun != header and len(noun) <= 3 and not (sign_in(noun) or header.isupper()):
            return str(noun)
        if singular(noun.lower()) not in (noun.lower(), "break", "band", "tier"):
            return singular(noun.lower())
    return None
