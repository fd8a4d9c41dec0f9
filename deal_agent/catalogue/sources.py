"""Gathers the facts that hold today into what is read together: a sheet, or the typed statements."""

import datetime as dt
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from deal_agent.catalogue.claims import sentences_of
from deal_agent.catalogue.columns import sum_in_cell
from deal_agent.catalogue.sums import sums_in, with_plain_figures
from deal_agent.facts.rows import SUBJECT_MARK
from deal_agent.facts.tables import Sheet, Table, TableRow, holds_prices, sheet_key
from deal_agent.suggestions import Origin
from deal_agent.text.sums import currency_codes
from memory.facts import Fact


@dataclass(frozen=True)
class PriceSource:
    key: str
    name: str | None
    """None for typed statements."""
    deal_id: str | None
    facts: tuple[Fact, ...]
    """Those that hold today."""
    sheet: Sheet | None
    replaced: Mapping[str, tuple[Fact, Fact]]
    """A fact that a person replaced, and the one that stands in its place, by the former's id."""
    said: tuple[str, ...] = ()
    """The text of every fact that a sheet has ever given, whether or not it still holds."""


def sources_of(facts: Sequence[Fact], sheets: Mapping[str, Sheet], today: dt.date) -> list[PriceSource]:
    """The general ones first, and among those the ones with tables, whose items the others may name."""
    by_id = {fact.id: fact for fact in facts}
    before = {fact.replaced_by: fact for fact in facts if fact.replaced_by and not fact.retired_by_revision}
    grouped: dict[str, list[Fact]] = {}
    named: dict[str, Fact] = {}
    replaced = {}
    for fact in (each for each in facts if each.holds_on(today)):
        first = fact
        while first.source is None and first.id in before:  # a person's correction stays with its sheet
            first = before[first.id]
        if first is not fact:
            replaced[first.id] = first, fact
        key = sheet_key(first.source, first.product, fact.deal_id)
        grouped.setdefault(key, []).append(fact)
        named[key] = first
    sources, said = [], tuple(fact.text for fact in facts)
    for key, own in grouped.items():
        sheet = sheets.get(key)
        # A row that another sheet had first is stored once, under that sheet.
        rows = {id_ for table in (sheet.tables if sheet else ()) for row in table.rows for id_ in row.facts}
        borrowed = sorted(rows - {fact.id for fact in own})
        own += [by_id[id_] for id_ in borrowed if id_ in by_id and by_id[id_].holds_on(today)]
        sources.append(PriceSource(key, named[key].source, own[0].deal_id, tuple(own), sheet, replaced, said))
    return sorted(sources, key=lambda each: (bool(each.deal_id), not each.name, not _has_rows(each)))


def _has_rows(source: PriceSource) -> bool:
    return any(fact.is_price_row for fact in source.facts)


def tables_and_prose(source: PriceSource) -> tuple[list[Table], list[Fact]]:
    """The rows whose facts still hold and are not internal, and the facts that are in no such row."""
    live = {fact.id: fact for fact in source.facts}
    tables, in_rows = [], set()
    for table in source.sheet.tables if source.sheet else ():
        if table.holds_prices or any("%" in cell for row in table.rows for cell in row.cells):
            rows = _standing_rows(table, live, source.replaced)
            in_rows |= {id_ for row in rows for id_ in row.facts}
            tables += [_in_plain_figures(table, rows)] if rows else []
    prose = []
    loose = [
        fact.model_copy(update={"text": with_plain_figures(fact.text)})
        for fact in source.facts
        if fact.id not in in_rows
    ]
    for (header, section), group in groupby(loose, key=lambda fact: (_cells(fact)[0], fact.section)):
        facts = list(group)
        rows = [TableRow(cells=_cells(fact)[1], facts=(fact.id,)) for fact in facts]
        if header and holds_prices(header, [row.cells for row in rows]):
            headings = tuple(section.split(" > ")) if section else ()
            tables.append(Table(header=header, rows=tuple(rows), headings=headings))
        else:
            prose += facts
    return tables, prose


def sentences_in(facts: Sequence[Fact], sheet: str | None) -> Iterator[Origin]:
    """A fact under a priced heading or bullet repeats that. It is read without it, as a part of that fact."""
    priced, parent = "", ""
    for fact in facts:
        lead, colon, rest = fact.text.partition(f"{priced}: ") if priced else ("", "", "")
        is_under_it = bool(colon) and not sums_in(lead)
        ids = (parent, fact.id) if is_under_it else (fact.id,)
        for sentence in sentences_of(rest if is_under_it else fact.text):
            yield Origin(words=sentence, sheet=sheet, place=fact.section, facts=ids)
        if not is_under_it and (sums := sums_in(fact.text)):
            priced, parent = fact.text[sums[-1].start :].removesuffix("."), fact.id


def _in_plain_figures(table: Table, rows: Sequence[TableRow]) -> Table:
    plain = (row.model_copy(update={"cells": tuple(map(with_plain_figures, row.cells))}) for row in rows)
    header = tuple(with_plain_figures(_spaced(each)) for each in table.header)
    return table.model_copy(update={"header": header, "rows": tuple(plain)})


def _spaced(header: str) -> str:
    """An export's "unit_price_eur" in words."""
    words = header.split("_")
    return " ".join(
        each.upper() if words[1:] and each.upper() in currency_codes() else each for each in words
    )


def _standing_rows(
    table: Table, live: Mapping[str, Fact], replaced: Mapping[str, tuple[Fact, Fact]]
) -> list[TableRow]:
    """A row takes over the name of a withdrawn one above it, so that it does not fall under another item."""
    rows: list[TableRow] = []
    withdrawn: tuple[str, ...] = ()
    for row in table.rows:
        standing = _as_it_stands(row, live, replaced)
        if sum(map(bool, row.cells)) > 1:
            cells = standing.cells if standing else row.cells
            blanks = next(place for place, cell in enumerate(cells) if cell)
            if withdrawn and not any(map(sum_in_cell, withdrawn[:blanks])):
                cells = (*withdrawn[:blanks], *cells[blanks:])
            standing = standing and standing.model_copy(update={"cells": cells})
            withdrawn = () if standing else cells
        rows += [standing] if standing else []
    return rows


def _as_it_stands(
    row: TableRow, live: Mapping[str, Fact], replaced: Mapping[str, tuple[Fact, Fact]]
) -> TableRow | None:
    cells: tuple[str, ...] | None = row.cells
    public = []
    for id_ in row.facts:
        if id_ in replaced and cells is not None:
            old, new = replaced[id_]
            cells = cells if old.internal else _reworded(cells, old.text, new.text)
            id_ = new.id
        if id_ in live and not live[id_].internal:
            public.append(id_)
    return row.model_copy(update={"cells": cells, "facts": tuple(public)}) if public and cells else None


def _reworded(cells: tuple[str, ...], old: str, new: str) -> tuple[str, ...] | None:
    """The row's cells as a person retyped them, if they kept its shape."""
    pattern, position, places = "", 0, []
    for place, cell in enumerate(cells):
        found = re.compile(rf"(?:^|(?<=[:;—] )){re.escape(cell)}(?=[;.:]| —| \w+ —|$)").search(old, position)
        if cell and found:
            pattern, position = f"{pattern}{re.escape(old[position : found.start()])}([^;]+?)", found.end()
            places.append(place)
    match = re.fullmatch(pattern + re.escape(old[position:].rstrip(".")) + r"\.?", new)
    typed = dict(zip(places, match.groups(), strict=True)) if match else None
    return tuple(typed.get(place, cell) for place, cell in enumerate(cells)) if typed else None


def _cells(fact: Fact) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The header and cells of a row that is known only as a sentence, as in a ledger of version 0.1."""
    subject, is_a_row, details = fact.text.partition(SUBJECT_MARK)
    if not is_a_row or fact.internal or ": " not in details:
        return (), ()
    title, _, name = subject.rpartition(": ")
    first, *later = re.split(r"(?<=[\w)%€])\. (?=[A-Z])", details.removesuffix("."))
    pairs = [(title or "Item", name)]
    notes = list(later)
    for detail in first.split("; "):
        label, colon, cell = detail.partition(": ")
        if colon:
            pairs.append((label, cell))
        else:
            notes.append(detail)
    header, cells = zip(*pairs, ("Notes", "; ".join(notes)), strict=True)
    return header, cells
