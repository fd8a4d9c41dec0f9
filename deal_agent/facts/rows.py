"""Reads a table's row as a sentence: "Pro plan — Price: $30 per user; Minimum: 10 users"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from deal_agent.text.phrases import any_phrase
from deal_agent.text.qualifiers import is_internal_heading, is_internal_line

SUBJECT_MARK = " — "

_SAYS_NOTHING = any_phrase(
    r"""items?, features?, capabilit(?:y|ies), products?, services?, names?, topics?, areas?, categor(?:y|ies)
    notes?, details?, descriptions?, values?, facts?, statements?, text, comments?, questions?, answers?
    what, spec(?:ification)?s?, components?, options?, requirements?, fees?, charges?
    positions?, articles?, line items?"""
)
_NAMES_A_KIND = any_phrase("plan, tier, edition, package, module, add-on")
_ROW_NUMBER = any_phrase(r"#, no\.?, id, ref, pos\.?, clause, §")
_A_CODE = any_phrase(r"sku, (?:product |item )?code, part (?:no\.?|number)")
_A_NAME = any_phrase("(?:item|product|service|plan)(?: name)?, name")
_A_DETAIL = any_phrase("(?:list |unit )?price, unit, notes?, comments?, currency, qty, quantity")
_AUDIENCE = any_phrase(r"internal(?: only)?\??, confidential\??, visibility, audience")
_SELLERS_OWN = any_phrase(
    r"margin, cogs, our cost, cost price, floor price, price floor, walk-?away, commission"
)
_LONGEST_HEADING = 6  # words
_YES, _NO, _BLANK = set("✓✔✅☑"), set("✗✘✕❌×"), {"-", "–", "—"}


@dataclass(frozen=True)
class Row:
    subject: str
    details: tuple[str, ...]
    internal: bool
    place: int = 0
    """Which of the table's rows it was made from."""

    @property
    def lead(self) -> str:
        labelled = any(": " in detail for detail in self.details)
        return f"{self.subject}{SUBJECT_MARK if labelled else ': '}" if self.subject else ""


def read_table(headers: Sequence[str], cells: Sequence[Sequence[str]], *, holds_prices: bool) -> list[Row]:
    """A row for each of the table's, and another for whatever its internal columns hold."""
    ticked = any(_YES & set(cell) for row in cells for cell in row)
    rows: list[Row] = []
    above, under_a_warning = "", False
    for place, row in enumerate(cells):
        filled = [cell for cell in row if cell]
        if not filled:
            continue
        if holds_prices and len(filled) == 1 and any(map(str.isalpha, filled[0])):  # a heading or a note
            if len(filled[0].split()) <= _LONGEST_HEADING and not re.search(r"\d", filled[0]):
                under_a_warning = is_internal_heading(filled[0])
            hidden = (
                under_a_warning or is_internal_line(filled[0]) or _is_private(headers[row.index(filled[0])])
            )
            rows.append(Row("", (filled[0],), hidden, place))
            continue
        pairs = [(h, _in_words(c, ticked)) for h, c in zip(headers, row, strict=True)]
        pairs = [(header, cell) for header, cell in pairs if not _ROW_NUMBER.fullmatch(header)] or pairs
        pairs = _with_subject_first(pairs)
        above = pairs[0][1] or above  # a merged cell is written once
        rows += [
            replace(each, place=place, internal=each.internal or under_a_warning)
            for each in _read_row([(pairs[0][0], above), *pairs[1:]])
        ]
    return rows


def _with_subject_first(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """A name makes a better subject than a code, a price or a note."""
    if len(pairs) > 2 and _A_CODE.fullmatch(pairs[0][0]):
        pairs = [*pairs[1:], pairs[0]]
    name = next((pair for pair in pairs if _A_NAME.fullmatch(pair[0]) and pair[1]), None)
    if name and _A_DETAIL.fullmatch(pairs[0][0]):
        return [name, *(pair for pair in pairs if pair is not name)]
    return pairs


def _read_row(pairs: Sequence[tuple[str, str]]) -> list[Row]:
    is_a_subject = pairs[0][0].lower() == "audience"  # as in a table of whom a survey asks
    flags = [(h, c) for h, c in pairs[is_a_subject:] if _AUDIENCE.fullmatch(h) and len(c.split()) < 3]
    internal = any(c.lower() in ("yes", "y", "true", "x", "1") or is_internal_heading(c) for _, c in flags)
    filled = [pair for pair in pairs if pair[1] and pair not in flags]
    if not filled:
        return []
    first, *rest = filled
    internal |= is_internal_line(first[1])
    if not rest:
        return [Row("", (_detail(*first),), internal or _is_private(first[0]))]
    subject = _subject(*first)
    private = [pair for pair in rest if _is_private(pair[0])]
    shared = [pair for pair in rest if pair not in private]
    internal |= any(is_internal_line(cell) for _, cell in shared)
    return [
        Row(subject, tuple(_detail(*pair) for pair in group), hidden)
        for group, hidden in ((shared, internal), (private, True))
        if group
    ]


def _is_private(header: str) -> bool:
    return is_internal_heading(header) or bool(_SELLERS_OWN.search(header))


def _in_words(cell: str, ticked: bool) -> str:
    sign = cell.replace("\ufe0f", "")
    if sign[:1] in _YES or (sign[:1] in _NO and not sign[1:2].isdigit()):
        return ("yes" if sign[0] in _YES else "no") + sign[1:]
    if sign in _BLANK:
        return "no" if ticked else ""
    return cell


def _subject(header: str, cell: str) -> str:
    if not header or _SAYS_NOTHING.fullmatch(header) or header.lower() in cell.lower():
        return cell
    if _NAMES_A_KIND.fullmatch(header) and not re.search(r"\d", cell):
        return f"{cell} {header.lower()}"
    return f"{header}: {cell}"


def _detail(header: str, cell: str) -> str:
    cell = cell.removesuffix(".")
    return cell if not header or _SAYS_NOTHING.fullmatch(header) else f"{header.removesuffix(':')}: {cell}"
