"""Adds a layout's title block, paragraphs and tables to the end of a Word document."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml.ns import qn
from docx.shared import Emu, Mm, Pt, RGBColor
from docx.table import Table, _Cell
from docx.text.paragraph import Paragraph

from deal_agent.documents.layout import Group, Layout, Part, Piece
from deal_agent.documents.word.styles import MUTED, RULE, WARNING, WASH, add

_RIGHT = WD_ALIGN_PARAGRAPH.RIGHT


class Body:
    def __init__(self, document: Document) -> None:
        self._document, page = document, document.sections[-1]
        self._width = (page.page_width or Mm(210)) - (page.left_margin or 0) - (page.right_margin or 0)
        spacing = (
            "(w:docDefaults | w:style[w:name/@w:val='Normal'])//w:spacing[@w:after > 0 or @w:before > 0]"
        )
        self._is_spaced = bool(document.styles.element.xpath(spacing))

    @contextmanager
    def in_place_of(self, placeholder: Any) -> Iterator[Self]:
        """What is drawn meanwhile moves to where this paragraph stood."""
        body = self._document.element.body
        before = set(body)
        yield self
        for element in [each for each in body if each not in before]:
            placeholder.addprevious(element)
        if placeholder.xpath("w:pPr/w:sectPr"):  # It also ends a run of pages, which has to stay.
            placeholder.clear_content()
        else:
            placeholder.getparent().remove(placeholder)

    def footer(self, text: str) -> None:
        paragraph = self._document.sections[0].footer.paragraphs[0]
        tabs = self._document.styles["Footer"].paragraph_format.tab_stops
        tabs.clear_all()
        tabs.add_tab_stop(Emu(self._width), WD_TAB_ALIGNMENT.RIGHT)
        for words, field in ((f"{text}\tPage ", "PAGE"), (" of ", "NUMPAGES")):
            paragraph.add_run(words)
            add(add(add(paragraph._p, "fldSimple", instr=field), "r"), "t").text = "1"

    def letterhead(self, layout: Layout) -> None:
        logo = layout.stationery.logo
        if not (logo or layout.seller or layout.letterhead):
            return
        left, right = self._table(1, (0.5, 0.5)).rows[0].cells
        mark = _write(left, "" if logo else layout.seller, "Seller")
        if logo:
            mark.add_run().add_picture(io.BytesIO(logo.content), height=Mm(logo.height))
        lines = filter(None, [layout.seller if logo else "", *layout.letterhead])
        _write(right, "\n".join(lines), "Note").alignment = _RIGHT
        self._space(14)

    def title_block(self, layout: Layout) -> None:
        for text, style in ((layout.kicker, "Label"), (layout.title, "Title")):
            if text:
                self._document.add_paragraph(text, style)
        if count := len(layout.parties) + bool(layout.references):
            cells = self._table(1, [1 / count] * count, rules=("top", "bottom")).rows[0].cells
            for cell, (label, lines) in zip(cells, layout.parties.items(), strict=False):
                _write(cell, label, "Label")
                cell.add_paragraph("\n".join(lines), "Detail").paragraph_format.space_after = Pt(6)
            if layout.references:
                self._references(cells[-1], layout, self._width // count)
        if layout.banner:
            self._document.add_paragraph(layout.banner, "Banner")

    def parts(self, parts: Sequence[Part]) -> None:
        for part in parts:
            if part.title:
                self._document.add_heading(part.title, 1)
            for group in part.groups:
                self._group(group, is_signed=any(each.is_form for each in part.groups))

    def _references(self, cell: _Cell, layout: Layout, width: int) -> None:
        paragraph = _write(cell, "", "Detail")
        paragraph.paragraph_format.space_before = paragraph.paragraph_format.space_after = Pt(5)
        paragraph.paragraph_format.tab_stops.add_tab_stop(Emu(width - Pt(1)), WD_TAB_ALIGNMENT.RIGHT)
        for number, (label, value) in enumerate(layout.references.items()):
            font = _aside(paragraph, "\n" * bool(number) + label, 8.5)
            font.bold = font.all_caps = True
            paragraph.add_run(f"\t{value}")

    def _group(self, group: Group, *, is_signed: bool) -> None:
        first = group.items[0]
        if group.shape == "heading":
            self._document.add_heading(first.text, 2)
        elif group.shape == "table":
            self._rows(group)
        elif group.shape == "quote":
            paragraph = self._document.add_paragraph(first.text, "Quote")
            _aside(paragraph, f"\n{first.attribution}", 9.5)
            _citation(paragraph, first)
        else:
            for item in group.items:
                paragraph = self._paragraph(item, is_listed=group.shape == "list")
                paragraph.paragraph_format.keep_with_next = is_signed or item.text.endswith(":") or None
                if not self._is_spaced:  # The template's author pressed Enter twice instead.
                    paragraph.paragraph_format.space_after = Pt(6)
                _line(paragraph, item)

    def _paragraph(self, item: Piece, *, is_listed: bool) -> Paragraph:
        if item.kind == "source" or not is_listed:
            return self._document.add_paragraph(style="Note" if is_listed else "Normal")
        paragraph = self._document.add_paragraph(style="List Bullet")
        if not self._document.styles["List Bullet"].element.xpath(
            ".//w:numPr"
        ):  # A template may have no list.
            paragraph.paragraph_format.left_indent, paragraph.paragraph_format.first_line_indent = (
                Mm(6),
                Mm(-6),
            )
            paragraph.add_run("•\t")
        return paragraph

    def _rows(self, group: Group) -> None:
        rules = () if group.is_form else ("bottom", "insideH")
        table = self._table(len(group.items), group.shares, rules=rules, padding=0 if group.is_form else 100)
        for item, row in zip(group.items, table.rows, strict=True):
            add(row._tr.get_or_add_trPr(), "cantSplit")
            for column, cell in enumerate(row.cells):
                paragraph = _cell(cell, group, item, column)
                stays = group.stays_whole or item.kind not in ("row", "total")
                # A form ends the document, so the paragraph that Word needs after it must not open a page.
                has_next = group.is_form or item is not group.items[-1]
                paragraph.paragraph_format.keep_with_next = stays and has_next
        add(table.rows[0]._tr.get_or_add_trPr(), "tblHeader")
        self._space(1 if group.is_form else 11)

    def _space(self, points: int) -> None:
        spacer = self._document.add_paragraph().paragraph_format
        spacer.space_after, spacer.line_spacing = Pt(0), Pt(points)

    def _table(
        self, rows: int, shares: Sequence[float], *, rules: Sequence[str] = (), padding: int = 0
    ) -> Table:
        table: Table = self._document.add_table(rows, len(shares))
        table.autofit = False
        for column, share in zip(table.columns, shares, strict=True):
            column.width = Emu(int(share * self._width))
            for cell in column.cells:
                cell.width = column.width
        # Word insists on the schema's order: borders, then layout, then cell margins.
        properties = table._tbl.tblPr
        layout = properties.find(qn("w:tblLayout"))
        borders, margins = add(properties, "tblBorders"), add(properties, "tblCellMar")
        layout.addprevious(borders)
        layout.addnext(margins)
        for edge in rules:
            add(borders, edge, val="single", sz=6, color=RULE)
        for edge in ("left", "right"):
            add(margins, edge, w=padding, type="dxa")
        return table


def _cell(cell: _Cell, group: Group, item: Piece, column: int) -> Paragraph:
    is_header = item is group.items[0]
    style = (
        "Table Heading" if is_header else "Table Subheading" if item.kind == "subheading" else "Table Text"
    )
    paragraph = _write(cell, item.cells[column], style)
    names_a_row = column == 0 and not (group.figures or group.is_form)
    if names_a_row or item.kind in ("subtotal", "total"):
        for run in paragraph.runs:
            run.bold = True
    if column in group.figures:
        paragraph.alignment = _RIGHT
    if column == 0:
        _citation(paragraph, item)
    for aside in item.under(column):
        _line(cell.add_paragraph(style="Note"), aside)
    if group.is_form and not is_header:
        paragraph.paragraph_format.space_before, paragraph.paragraph_format.space_after = Pt(15), Pt(0)
        if column:  # A line to write on, which stops short of the next.
            paragraph.paragraph_format.right_indent = Mm(6)
            properties: Any = paragraph._p.pPr
            properties.pStyle.addnext(line := add(properties, "pBdr"))
            add(line, "bottom", val="single", sz=6, color=MUTED)
    elif not group.is_form and (is_header or item.kind == "total"):
        add(cell._tc.get_or_add_tcPr(), "shd", val="clear", fill=WASH)
    return paragraph


def _write(cell: _Cell, text: str, style: str) -> Paragraph:
    paragraph: Paragraph = cell.paragraphs[0]
    paragraph.style = style
    paragraph.add_run(text)
    return paragraph


def _line(paragraph: Paragraph, item: Piece) -> None:
    if lead := item.anchor if item.kind == "source" else item.lead:
        paragraph.add_run(f"{lead}. ").bold = True
    paragraph.add_run(item.text)
    if item.attribution:
        _aside(paragraph, f" — {item.attribution}", 9.5)
    _citation(paragraph, item)


def _citation(paragraph: Paragraph, item: Piece) -> None:
    if item.citation:
        _aside(paragraph, f" {item.citation}", 8)
    if item.withheld:
        _aside(paragraph, " not in the customer’s copy", 8, WARNING)


def _aside(paragraph: Paragraph, text: str, size: float, colour: str = MUTED) -> Any:
    font = paragraph.add_run(text).font
    font.size, font.italic, font.color.rgb = Pt(size), False, RGBColor.from_string(colour)
    return font
