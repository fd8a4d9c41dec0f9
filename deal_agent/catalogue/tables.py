"""Walks a price table: turns it upright, and parts its rows of prices from its headings and notes."""

from collections.abc import Mapping
from dataclasses import dataclass

from deal_agent.catalogue.claims import SURE
from deal_agent.catalogue.columns import Column, ColumnRole, heading_of, sum_in_cell
from deal_agent.catalogue.meanings import column_of
from deal_agent.catalogue.roles import carried_down, columns_of
from deal_agent.catalogue.vocabulary import PRICE
from deal_agent.facts.tables import Table, TableRow

_MARKS = "*†‡"


@dataclass
class PriceTable:
    table: Table
    """With its items in rows."""
    place: str
    columns: list[Column]
    """With a cell for each row that is more than a heading or a note."""

    def having(self, *roles: ColumnRole) -> list[Column]:
        return [each for each in self.columns if each.role in roles]


def price_table(table: Table, place: str, chosen: Mapping[str, ColumnRole]) -> PriceTable:
    table = _upright(_with_one_header(_with_footnotes(table)))
    rows = [row.cells for row in table.rows if lone_cell(row) is None]
    columns = columns_of(table.header, rows, (table.title, *table.headings), chosen)
    is_said_to_hold_prices = any(map(PRICE.search, (*table.headings[-1:], *table.captions)))
    if is_said_to_hold_prices and not any(e.role in ("price", "undecided", "discount") for e in columns):
        # Its figures must not go missing because no header explains them.
        for column in columns:
            is_passed_over = column.role == "unused" and column.header.casefold() not in chosen
            column.role = "undecided" if is_passed_over and column.shape == "numbers" else column.role
    return PriceTable(table, place, columns)


def lone_cell(row: TableRow) -> str | None:
    filled = [cell for cell in row.cells if cell]
    return "" if not any(map(str.isalnum, "".join(filled))) else filled[0] if len(filled) == 1 else None


def _with_footnotes(table: Table) -> Table:
    """In a spreadsheet, the note for a starred name is a row of its own."""
    lone = (lone_cell(row) or "" for row in table.rows)
    notes = {each.removesuffix(note): note.strip() for each in lone if (note := each.lstrip(_MARKS)) != each}
    rows = []
    for row in table.rows:
        marks = [mark for cell in row.cells if (mark := cell.removeprefix(cell.rstrip(_MARKS))) in notes]
        cells = tuple(cell.rstrip(f"{_MARKS} ") for cell in row.cells) if marks else row.cells
        rows.append(
            row.model_copy(update={"cells": cells, "footnotes": (*row.footnotes, *map(notes.get, marks))})
        )
    return table.model_copy(update={"rows": tuple(rows)})


def _with_one_header(table: Table) -> Table:
    """A header that spans several columns has their own names in the row below it."""
    first, *rest = table.rows
    is_a_header = rest and all(first.cells[1:]) and not any(map(sum_in_cell, first.cells))
    if not (is_a_header and "" in table.header[2:] and first.cells[0] in ("", table.header[0])):
        return table
    pairs = zip(carried_down(table.header), first.cells, strict=True)
    header = tuple(", ".join(filter(None, dict.fromkeys(pair))) for pair in pairs)
    return table.model_copy(update={"header": header, "rows": tuple(rest)})


def _upright(table: Table) -> Table:
    """A comparison of plans has them across the top, and its prices in a row."""
    rows = [row for row in table.rows if lone_cell(row) is None]
    priced = [row.cells[0] for row in rows[:30] if any(map(sum_in_cell, row.cells[1:]))]
    has_a_price_row = any(
        not heading.label and (heading.basis.period or PRICE.search(title))
        for title, heading in zip(priced, map(heading_of, priced), strict=True)
    )
    across = [heading_of(title) for title in table.header[1:]]
    are_names = all(table.header[1:]) and not any(each.says_what_it_buys or each.sign for each in across)
    if not (has_a_price_row and are_names) or any(map(PRICE.search, table.header[1:])):
        return table
    facts = tuple(dict.fromkeys(each for row in rows for each in row.facts))
    footnotes = tuple(dict.fromkeys(each for row in rows for each in row.footnotes))
    turned = [
        TableRow(cells=(name, *(row.cells[place] for row in rows)), facts=facts, footnotes=footnotes)
        for place, name in enumerate(table.header[1:], 1)
        if column_of(name, "sums").chance("cost") < SURE
    ]
    header, blanks = ("Plan", *(row.cells[0] for row in rows)), ("",) * len(rows)
    notes = [
        row.model_copy(update={"cells": (lone_cell(row), *blanks)}) for row in table.rows if row not in rows
    ]
    return table.model_copy(update={"header": header, "rows": (*turned, *notes)})
