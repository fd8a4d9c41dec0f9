"""Opens a seller's Word file as a template. A placeholder is a name in braces, and nothing is evaluated."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from docx import Document as open_document  # noqa: N813 (it is a function)
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from deal_agent.documents.layout import FIELDS
from deal_agent.documents.model import SECTIONS
from deal_agent.documents.stationery import Template
from deal_agent.errors import InputError

OTHER_SECTIONS = "sections"
_PLACES = (*SECTIONS, OTHER_SECTIONS)
_PLACEHOLDER = re.compile(r"\{\{\s*(.*?)\s*\}\}")
_LARGEST_UNPACKED = 100  # megabytes
# The kinds of part, and the fields, through which Word runs a program or reads another file.
_ACTIVE_PARTS = {"vbaProject", "oleObject", "package", "control", "aFChunk"}
_ACTIVE_FIELD = re.compile(
    r"^\s*(?:DDE|DDEAUTO|INCLUDETEXT|INCLUDEPICTURE|LINK|IMPORT|DATABASE)\b", re.I | re.M
)
_UNSEEN_WORDS = (
    ".//w:commentReference | .//w:delText | .//w:moveFrom//w:t"
    " | .//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]/w:t[normalize-space()]"
)
# What a file's own text leaves behind. It may have been written for another customer.
_LEFT_BY_TEXT = (
    "image",
    "chart",
    "diagram",
    "hyperlink",
    "comments",
    "people",
    "footnotes",
    "endnotes",
    "glossary",
)


def open_template(template: Template) -> Document:
    """One with no placeholder in its text lends only its styles, its page, its header and its footer."""
    document = _opened(template)
    for link in document.settings.element.xpath("w:attachedTemplate"):
        document.part.part_related_by(RELATIONSHIP_TYPE.SETTINGS).rels.pop(link.get(qn("r:id")), None)
        link.getparent().remove(link)
    # These describe the template. LibreOffice also names the first in a way that would have it saved twice.
    for key, related in list(document.part.package.rels.items()):
        if _kind(related) in ("core-properties", "thumbnail"):
            del document.part.package.rels[key]
    if not any(_PLACEHOLDER.search(_text(each)) for each in document.element.body.iter(qn("w:p"))):
        _empty(document)
    _refuse_code(document, template.name)
    _refuse_unseen_words(document, template.name)
    _check_placeholders(document, template.name)
    return document


def own_text(document: Document) -> str:
    """What it prints of its own, with its headers, footers and notes."""
    notes = (each for each in document.part.rels.values() if _kind(each) in ("footnotes", "endnotes"))
    noted = (paragraph for each in notes for paragraph in parse_xml(each.target_part.blob).iter(qn("w:p")))
    return "\n".join(_PLACEHOLDER.sub("", _text(each)) for each in (*_paragraphs(document), *noted))


def places_in(document: Document) -> dict[str, Any]:
    """The paragraph where each section goes, in their order. Those with none follow the last."""
    places = {name: each for each in document.element.body.iter(qn("w:p")) if (name := _place_of(each))}
    if OTHER_SECTIONS not in places:
        rest = document.add_paragraph()._p
        if places:
            [*places.values()][-1].addnext(rest)
        places[OTHER_SECTIONS] = rest
    return places


def fill_in(document: Document, fields: Mapping[str, str]) -> set[str]:
    """Returns the fields that the document's own text uses, apart from its headers and footers."""
    used = {
        name for each in document.element.body.iter(qn("w:p")) for name in _PLACEHOLDER.findall(_text(each))
    }
    for paragraph in _paragraphs(document):
        for found in reversed(list(_PLACEHOLDER.finditer(_text(paragraph)))):
            if found[1] in fields:
                _replace(paragraph, *found.span(), fields[found[1]])
    return used & fields.keys()


def _opened(template: Template) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(template.content)) as package:
            if sum(entry.file_size for entry in package.infolist()) <= _LARGEST_UNPACKED * 2**20:
                document = open_document(io.BytesIO(template.content))
                document.element.body.get_or_add_sectPr()
                return document
    except Exception:  # noqa: BLE001 - on a damaged file the library raises nearly every built-in error
        raise InputError(
            f"The template {template.name} is not a plain Word document; save it as .docx, without macros."
        ) from None
    raise InputError(
        f"The template {template.name} unpacks to over {_LARGEST_UNPACKED} MB; use a smaller one."
    )


def _empty(document: Document) -> None:
    body = document.element.body
    # Later pages inherit the first one's header, so it is the first that has to stay.
    if (first := document.sections[0]._sectPr) is not body.sectPr:
        body.replace(body.sectPr, first)
    body.clear_content()
    for key, related in list(document.part.rels.items()):
        if _kind(related).startswith((*_LEFT_BY_TEXT, *_ACTIVE_PARTS)):
            del document.part.rels[key]
    for notes in document.settings.element.xpath("w:footnotePr | w:endnotePr"):
        notes.getparent().remove(notes)


def _refuse_code(document: Document, name: str) -> None:
    related = list(document.part.package.iter_rels())
    is_active = any(_kind(each) in _ACTIVE_PARTS for each in related)
    is_linked = any(each.is_external and _kind(each) != "hyperlink" for each in related)
    if is_active or is_linked or any(_ACTIVE_FIELD.search(_field_codes(root)) for root in _roots(document)):
        raise InputError(
            f"The template {name} holds a macro, an embedded object or a link to another file, which would "
            "reach the customer; remove it in Word, or paste it as a picture."
        )


def _refuse_unseen_words(document: Document, name: str) -> None:
    if any(root.xpath(_UNSEEN_WORDS) for root in _roots(document)):
        raise InputError(
            f"The template {name} holds a comment, a tracked deletion or hidden text, which would reach the "
            "customer; remove them with Inspect Document in Word."
        )


def _field_codes(root: Any) -> str:
    """One to a line. Word splits a code among runs wherever it was edited."""
    marks = root.iter(qn("w:fldChar"), qn("w:fldSimple"), qn("w:instrText"))
    return "".join(
        m.text or "" if m.tag == qn("w:instrText") else f"\n{m.get(qn('w:instr'), '')}" for m in marks
    )


def _check_placeholders(document: Document, template: str) -> None:
    placed = set()
    for paragraph in _paragraphs(document):
        for name in _PLACEHOLDER.findall(_text(paragraph)):
            if name not in (*FIELDS, *_PLACES):
                known = ", ".join((*FIELDS, *_PLACES))
                raise InputError(
                    f"The template {template} has no use for {{{{{name}}}}}; use one of {known}."
                )
            is_in_the_text = paragraph.getparent() is document.element.body
            if name in _PLACES and (name in placed or not is_in_the_text or not _place_of(paragraph)):
                raise InputError(
                    f"In the template {template}, {{{{{name}}}}} stands for a whole section; give it "
                    "once, on a line of its own, outside any table, header or footer."
                )
            placed.add(name)


def _kind(relationship: Any) -> str:
    return str(relationship.reltype).rpartition("/")[2]


def _roots(document: Document) -> list[Any]:
    """The text, and each header and footer."""
    others = (each for each in document.part.rels.values() if _kind(each) in ("header", "footer"))
    return [document.element, *(each.target_part.element for each in others)]


def _paragraphs(document: Document) -> Iterator[Any]:
    for root in _roots(document):
        yield from root.iter(qn("w:p"))


def _place_of(paragraph: Any) -> str | None:
    found = _PLACEHOLDER.fullmatch(_text(paragraph).strip())
    return found[1] if found and found[1] in _PLACES else None


def _pieces(paragraph: Any) -> list[Any]:
    """Its runs of text, without those of a text box within it."""
    return [each for each in paragraph.iter(qn("w:t")) if next(each.iterancestors(qn("w:p"))) is paragraph]


def _text(paragraph: Any) -> str:
    return "".join(each.text or "" for each in _pieces(paragraph))


def _replace(paragraph: Any, start: int, end: int, value: str) -> None:
    """The value takes the look of the run in which the placeholder starts."""
    for piece in _pieces(paragraph):
        text = piece.text or ""
        if start < len(text) and end > 0:
            piece.text = text[: max(start, 0)] + (value if start >= 0 else "") + text[end:]
            piece.set(qn("xml:space"), "preserve")
        start, end = start - len(text), end - len(text)
