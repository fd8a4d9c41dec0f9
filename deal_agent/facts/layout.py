"""Turns the layout of plain text and PDF into Markdown, and lifts out footnotes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from deal_agent.facts.numbering import unnumbered, without_cross_references

# A reference to footnote n is kept in the text as this character, n, and this character again.
NOTE = "\ue000"
REFERENCE = re.compile(rf"{NOTE}(\d+){NOTE}")

_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n|[ \t].*\n)+---\n")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_BULLET = re.compile(r"^([ \t]*)(?:[•●▪■◦‣·\uf0b7]\s*|[–—]\s+)", re.MULTILINE)
_PAGE_NUMBER = re.compile(r"^ *page \d+(?: of \d+)? *$", re.IGNORECASE | re.MULTILINE)
_DEFINITION = re.compile(
    r"[ >]*(?P<mark>\[\^?\w{1,20}\]|\(\d\)|(?:\\?\*){1,3}|[†‡§]{1,2}|[¹²³⁴⁵⁶⁷⁸⁹]):? *(?P<note>[^\s*].*)"
)
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3})(?=[^\s*])[^*\n]*?[^\s*\\]\1")
_COLUMN_GAP = re.compile(r"\t+| {3,}|(?<![.:?!]) {2}| \| ")
_LEADER = re.compile(r" ?\.{4,} ?| \.{3} (?=\W?\d)")
_MARKED_UP = re.compile(r"\s*(?:[-*+#>|]|\d+[.)] )")
_TABLE_RULE = re.compile(r"[ |:-]*-[ |:-]*\|[ |:-]*")


@dataclass(frozen=True)
class Page:
    markdown: str
    notes: tuple[str, ...]


def tidy(text: str) -> Page:
    text = text.replace("\r\n", "\n").replace("\xa0", " ").replace("\f", "\n").replace(NOTE, "")
    text = _COMMENT.sub("", _FRONT_MATTER.sub("", text))
    text = _PAGE_NUMBER.sub("", _BULLET.sub(r"\1- ", text))
    text = re.sub(r"<sup>(\d)</sup>", r"[^\1]", text)
    lines, notes = _lift_footnotes(without_cross_references(text).split("\n"))
    return Page("\n".join(with_tables(list(unnumbered(lines)))), tuple(notes))


def _lift_footnotes(lines: list[str]) -> tuple[list[str], list[str]]:
    """Each note claims the marks above it that no earlier note did, so "*" can be used again further down."""
    kept: list[str] = []
    notes: list[str] = []
    continues = False
    for line in lines:
        if continues and line.strip()[:1].islower():
            notes[-1] += " " + line.strip()
            continue
        continues = False
        found = _DEFINITION.fullmatch(line.strip().removeprefix("_").removesuffix("_"))
        if found and not _EMPHASIS.match(line.strip()):
            mark = found["mark"].replace("\\", "")
            marked = [_mark_references(earlier, mark, len(notes)) for earlier in kept]
            if continues := marked != kept:
                kept = marked
                notes.append(found["note"].strip())
                continue
        kept.append(line)
    return kept, notes


def _mark_references(line: str, mark: str, number: int) -> str:
    reference = f"{NOTE}{number}{NOTE}"
    if not mark.startswith("*"):
        # The 2 of "m²" is an exponent.
        return re.sub(rf"(?<=\S)(?<!\bm)(?<!\bft) ?{re.escape(mark)}(?![(†‡§])", reference, line)
    if "*" not in line:
        return line
    emphasis = [range(found.start(), found.end()) for found in _EMPHASIS.finditer(line)]

    def unless_emphasis(found: re.Match[str]) -> str:
        return found[0] if any(found.start() in span for span in emphasis) else reference

    return re.sub(rf"(?<=[^\s*\\])(?:\\?\*){{{len(mark)}}}(?![\w*]|\\\*)", unless_emphasis, line)


def with_tables(lines: list[str]) -> Iterator[str]:
    """Columns lined up with tabs or spaces become a table."""
    for width, group in groupby(lines, key=lambda line: len(_columns(line))):
        run = list(group)
        if width < 2 or len(run) < 2 or any(map(_TABLE_RULE.fullmatch, run)):
            yield from (_LEADER.sub(": ", line) for line in run)
            continue
        rows = [_columns(line) for line in run]
        if any(re.search(r"[$£€₹]\d|^\d", cell) for cell in rows[0][1:]):  # it has no header row
            rows.insert(0, [""] * width)
        rows.insert(1, ["---"] * width)
        yield from ("", *("| " + " | ".join(row) + " |" for row in rows), "")


def _columns(line: str) -> list[str]:
    if _MARKED_UP.match(line) and not _TABLE_RULE.fullmatch(line):
        return []
    return _COLUMN_GAP.split(_LEADER.sub("\t", line.strip()))
