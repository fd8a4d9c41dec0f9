"""CSV, TSV, and tables in Markdown or Word: a row to a turn."""

import re
from collections import Counter

from transcripts.clock import STAMP
from transcripts.dialogue.header import read_header
from transcripts.dialogue.speakers import regulars_among
from transcripts.documents.tables import DELIMITERS, Row, pipe_rows, read_rows
from transcripts.draft import Draft
from transcripts.errors import UnreadableError
from transcripts.formats import records
from transcripts.formats.records import Record, key
from transcripts.lines import Line
from transcripts.source import Source

_SPEAKER = {*records.NAME, *records.SPEAKER_ID, "role"}
_TIME = re.compile(rf"{STAMP}|\d+(?:[.,]\d+)?")
_SAMPLE_ROWS = 60


def read(source: Source) -> Draft | None:
    if any(text.startswith("|") for text in source.head):
        rows = pipe_rows((line.number, line.text) for line in source.lines)
        # A table of attendees or tasks may sit beside speech that is laid out as text.
        is_main = sum(len(cell) for _, cells in rows for cell in cells) * 3 > len(source.text)
        if is_main and (columns := _named_columns(rows) or _guessed_columns(rows)):
            return _draft(source, rows, *columns, "|")

    sample = "\n".join(line[:2000] for line in source.text[:200_000].split("\n")[:_SAMPLE_ROWS])
    tables = {mark: read_rows(sample, mark, whole=False) for mark in DELIMITERS if mark in sample}
    is_named_table = source.name.lower().endswith((".csv", ".tsv"))
    for find_columns in (_named_columns, _guessed_columns) if is_named_table else (_named_columns,):
        for mark, rows in tables.items():
            if columns := find_columns(rows):
                return _draft(source, read_rows(source.text, mark), *columns, mark)
    if is_named_table and any(
        len(rows[0][1]) > 1 and ":" not in rows[0][1][0] for rows in tables.values() if rows
    ):
        raise UnreadableError('has no columns for speaker and speech; name them "Speaker" and "Text"')
    return None


def _named_columns(rows: list[Row]) -> tuple[int, list[str]] | None:
    """How many rows come before the data, and the columns' keys."""
    for index, (_, cells) in enumerate(rows[:_SAMPLE_ROWS]):
        keys = [key(cell) for cell in cells]
        if set(keys) & set(records.TEXT) and set(keys) & (_SPEAKER | set(records.START)):
            return index + 1, keys
    return None


def _guessed_columns(rows: list[Row]) -> tuple[int, list[str]] | None:
    """With no header that we know: names repeat, times look like times, and speech is the longest."""
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0] if rows else 0
    full = [cells for _, cells in rows[:_SAMPLE_ROWS] if len(cells) == width]
    if not 2 <= width <= 50 or len(full) < 0.8 * len(rows[:_SAMPLE_ROWS]):
        return None
    columns = [[cell.strip() for cell in column] for column in zip(*full, strict=True)]
    keys = [""] * width
    speech = max(range(width), key=lambda index: sum(cell.count(" ") for cell in columns[index]))
    keys[speech] = "text"
    regulars: frozenset[str] = frozenset()
    for index, column in enumerate(columns):
        if index != speech and all(map(_TIME.fullmatch, column[1:])):
            keys[index] = "end" if "start" in keys else "start" if ":" in column[-1] else ""
        elif index != speech and not regulars and ":" not in column[-1]:
            regulars = regulars_among(column)
            keys[index] = "speaker" if regulars else ""
    if not regulars:
        return None
    names, said = columns[keys.index("speaker")], columns[speech]
    has_header = names[0] not in regulars and len(said[0].split()) <= 3 and said[0][-1:].isalnum()
    return int(has_header), keys


def _draft(source: Source, rows: list[Row], skip: int, keys: list[str], mark: str) -> Draft:
    data = [(number, cells) for number, cells in rows[skip:] if [key(cell) for cell in cells] != keys]
    format_name = "table" if mark == "|" else "tsv" if mark == "\t" else "csv"
    draft = records.read_records([(n, _record(keys, cells, mark)) for n, cells in data], format_name, {})

    if mark == "|":
        above = source.lines[: rows[max(0, skip - 1)][0] - 1]
    else:  # title rows, or "Date,2026-02-10"
        filled = (
            (n, [cell.strip(" :") for cell in cells if cell.strip()]) for n, cells in rows[: max(0, skip - 1)]
        )
        above = [Line(number, ": ".join(cells)) for number, cells in filled]
    header = read_header(above)
    draft.title = header.title
    draft.dates += header.dates
    draft.attendees += header.attendees
    return draft


def _record(keys: list[str], cells: list[str], mark: str) -> Record:
    if len(cells) > len(keys) and keys[-1] in records.TEXT:  # speech with unquoted commas
        cells = [*cells[: len(keys) - 1], mark.join(cells[len(keys) - 1 :]).rstrip(mark)]
    record = dict(zip(keys, cells, strict=False))
    # Beside a column of speech, "Line" numbers the rows.
    return {name: cell for name, cell in record.items() if not (name in ("line", "words") and cell.isdigit())}
