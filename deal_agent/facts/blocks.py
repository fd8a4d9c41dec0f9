"""Walks a sheet's Markdown, and gives each paragraph, bullet and row the headings that it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from deal_agent.facts.layout import REFERENCE
from deal_agent.facts.rows import Row, read_table
from deal_agent.facts.tables import holds_prices, is_a_price
from deal_agent.text.phrases import any_phrase
from deal_agent.text.prose import printed_sentences
from deal_agent.text.qualifiers import LIMITING_HEADING, is_internal_heading, is_internal_line
from deal_agent.text.sums import holds_a_sum

_WRAPPED_AT = 60  # characters; a shorter line was ended on purpose
_IMPLIED_LEVEL = 7  # a heading that only looks like one sits below every real one
_QUESTION_LEVEL = 8
_SENTENCE_END = tuple(".!?")
_WARNING_WORDS = any_phrase(
    """internal, confidential, only, use, for, do, not, don.t, never, shared?, with, to, be, the, and, this
    is, section, sheet, document, below, everything, customers?, clients?, prospects?, externally, strictly"""
)
_DANGLING = re.compile(r"(?:,|\b(?:a|an|the|and|or|of|to|for|in|on|with|by|at|is|are|from|per))$")


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    is_title: bool = False

    @property
    def is_implied(self) -> bool:
        return self.level == _IMPLIED_LEVEL and not self.is_title


@dataclass(frozen=True, eq=False)
class Grid:
    header: list[str]
    rows: list[list[str]]
    holds_prices: bool


@dataclass(frozen=True)
class Block:
    kind: Literal["paragraph", "bullet", "row"]
    text: str
    headings: tuple[Heading, ...]
    """Outermost first."""
    lead_ins: tuple[str, ...] = ()
    """The line that introduces its list or table, and the bullets that it is nested in."""
    row: Row | None = None
    grid: Grid | None = None
    """The table that a row is in."""


def read_blocks(markdown: str) -> list[Block]:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("code")
    return list(_Walk(SyntaxTreeNode(parser.parse(markdown)), markdown.split("\n")).blocks())


class _Walk:
    def __init__(self, root: SyntaxTreeNode, source: list[str]) -> None:
        self._source = source
        self._nodes = [each for node in root.children for each in _unquoted(node)]
        self._headings: tuple[Heading, ...] = ()
        self._lead_in: tuple[str, ...] = ()
        self._at_top = True

    def blocks(self) -> Iterator[Block]:
        for node, following in zip(self._nodes, [*self._nodes[1:], None], strict=False):
            lead_in, self._lead_in = self._lead_in, ()
            if node.type == "heading":
                self._enter(int(node.tag[1]), text := " ".join(_plain(node).split()))
                if holds_a_sum(text) or "%" in text:  # no statement below it need repeat its price
                    yield Block("paragraph", text, self._headings)
            elif node.type == "table":
                yield from self._table(node, lead_in)
            elif node.type.endswith("_list"):
                yield from self._bullets(node, lead_in)
            elif node.type in ("paragraph", "fence"):
                yield from self._paragraph(node, following)
            self._at_top = False

    def _enter(self, level: int, text: str) -> None:
        rivals = sum(node.tag == f"h{level}" for node in self._nodes) if self._at_top else 0
        says_something = level > 1 and (LIMITING_HEADING.search(text) or text.endswith("?"))
        is_title = self._at_top and rivals <= 1 and not says_something
        above = tuple(heading for heading in self._headings if heading.level < level or heading.is_title)
        self._headings = (*above, Heading(level, text.rstrip(":"), is_title))
        self._at_top = False

    def _paragraph(self, node: SyntaxTreeNode, following: SyntaxTreeNode | None) -> Iterator[Block]:
        lines = _unwrap(_plain(node).split("\n"))
        introduces = following is not None and following.type in ("table", "bullet_list", "ordered_list")
        for index, line in enumerate(lines):
            last = index == len(lines) - 1
            more = not last or (following is not None and following.type != "heading")
            more |= self._at_top and following is not None and line.isupper()
            is_title = self._at_top and line.isupper() and not line.endswith(_SENTENCE_END)
            if last and introduces and line.endswith(":"):
                *before, lead_in = printed_sentences(line)
                self._lead_in = (lead_in.rstrip(": "),)
                if before:
                    yield Block("paragraph", " ".join(before), self._headings)
            elif _is_only_a_warning(line):
                self._mark_internal(line)
            elif more and _is_a_question(line):
                self._enter(_QUESTION_LEVEL, line)
            elif more and (is_title or _looks_like_heading(line, alone=len(lines) == 1, opens=index == 0)):
                self._enter(_IMPLIED_LEVEL, line)
            else:
                yield Block("paragraph", line, self._headings)
            self._at_top = False

    def _mark_internal(self, warning: str) -> None:
        """A line that says only "Internal use only" covers the rest of its section."""
        self._headings = tuple(each for each in self._headings if each.level < _QUESTION_LEVEL)
        covers_sheet = all(heading.is_title for heading in self._headings)
        if not covers_sheet:
            self._headings = (*self._headings, Heading(self._headings[-1].level, warning))
        elif (
            warning.lower().strip(". ") != "confidential"
        ):  # as stamped on every price list sent to a customer
            self._headings = (*self._headings, Heading(0, warning, is_title=True))

    def _bullets(self, node: SyntaxTreeNode, lead_ins: tuple[str, ...]) -> Iterator[Block]:
        for item in node.children:
            nested = [
                child for child in item.children if child.type.endswith("_list") or child.type == "table"
            ]
            lines = _unwrap("\n".join(_plain(c) for c in item.children if c not in nested).split("\n"))
            # In a PDF's text, no blank line parts the last bullet from the next heading.
            ends = next((n for n, line in enumerate(lines) if n and _looks_like_heading(line)), len(lines))
            ends = 1 if lines[1:] and not nested and self._runs_past_its_list(item, lines[1]) else ends
            text = " ".join(lines[:ends])
            text = re.sub(r"^\[ \] ", "Not yet: ", re.sub(r"^\[[xX]\] ", "", text))
            if text and (not nested or text.endswith(_SENTENCE_END) or re.search(r"[$£€₹%]", text)):
                yield Block("bullet", text, self._headings, lead_ins)
            for child in nested:
                walk = self._table if child.type == "table" else self._bullets
                yield from walk(child, (*lead_ins, text.rstrip(":. ")))
            for line in lines[ends:]:
                lead_ins = ()
                if _looks_like_heading(line):
                    self._enter(_IMPLIED_LEVEL, line)
                else:
                    yield Block("paragraph", line, self._headings)

    def _runs_past_its_list(self, item: SyntaxTreeNode, line: str) -> bool:
        """Markdown joins it to the last bullet, though it starts at the margin and has its own sum."""
        if (
            item.next_sibling
            or not item.map
            or not (line[0].isupper() and (holds_a_sum(line) or "%" in line))
        ):
            return False
        are_single = all("\n" not in _plain(each) for each in item.siblings if each is not item)
        return are_single and not any(
            each[:1].isspace() for each in self._source[item.map[0] + 1 : item.map[1]]
        )

    def _table(self, node: SyntaxTreeNode, lead_ins: tuple[str, ...]) -> Iterator[Block]:
        headers, *cells = (
            [" ".join(_plain(cell).split()) for cell in row.children]
            for part in node.children
            for row in part.children
        )
        if headers[0] and any(map(is_a_price, headers[1:])):  # it has no header row
            headers, cells = [""] * len(headers), [headers, *cells]
        unmarked = [[REFERENCE.sub("", cell) for cell in row] for row in cells]
        grid = Grid(headers, cells, holds_prices(headers, unmarked))
        for row in read_table(headers, cells, holds_prices=grid.holds_prices):
            yield Block("row", "; ".join(row.details), self._headings, lead_ins, row, grid)


def _unquoted(node: SyntaxTreeNode) -> list[SyntaxTreeNode]:
    return (
        [each for child in node.children for each in _unquoted(child)]
        if node.type == "blockquote"
        else [node]
    )


def _plain(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if node.type in ("s", "image"):  # what is struck out no longer holds
        return ""
    if node.type in ("text", "code_inline", "fence"):
        return re.sub(r"</?(?:br|b|i|u|p|em|strong|span|sup) ?/?>", " ", node.content)
    return "".join(map(_plain, node.children))


def _unwrap(lines: list[str]) -> list[str]:
    """Joins the lines that a margin broke, and leaves those that are each a statement."""
    joined: list[str] = []
    previous = ""
    for line in filter(None, (" ".join(line.split()) for line in lines)):
        labelled = re.match(r"[A-Z][^:.]{0,30}: ", line)
        runs_on = len(previous) >= _WRAPPED_AT and not labelled and not _looks_like_heading(line)
        if _is_a_question(previous) or (_is_a_question(line) and line[0].isupper()):
            continues = False
        elif previous.endswith((*_SENTENCE_END, ":")):
            continues = runs_on and line.endswith(_SENTENCE_END) and not previous.endswith(":")
        else:
            mid_sentence = _DANGLING.search(previous) or (line[0].islower() and not _is_title(previous))
            continues = runs_on or bool(mid_sentence)
        if joined and continues:
            joined[-1] += f" {line}"
        else:
            joined.append(line)
        previous = line
    return joined


def _is_a_question(line: str) -> bool:
    return line.endswith("?") and not re.search(r"[.?!] ", line)


def _is_title(line: str) -> bool:
    return len(line.split()) == 1 and line[0].isupper()


def _looks_like_heading(line: str, *, alone: bool = False, opens: bool = False) -> bool:
    words = line.split()
    if len(words) > 8 or line.endswith((".", "!", ",", "?")) or ": " in line or re.search(r"[$£€₹%]", line):
        return False
    shouted = line.partition(" (")[0]
    if line.endswith(":") or (shouted.isupper() and not re.search(r"\d", shouted) and len(shouted) > 5):
        return True
    if not line[0].isupper() or re.search(r"\b(?:is|are|has|have|takes?)\b", line):
        return False
    if LIMITING_HEADING.match(line) or is_internal_heading(line):
        return len(words) <= 4 and not line.lower().startswith("no ")
    return (alone or opens) and len(words) <= 4 and not re.search(r"\d", line)


def _is_only_a_warning(line: str) -> bool:
    rest = re.sub(r"\W", "", _WARNING_WORDS.sub("", line))
    return not rest and (is_internal_line(line) or is_internal_heading(line))
