"""A proposal's review and customer copies, in Markdown, HTML and DOCX."""

from pathlib import Path
from typing import Literal

from deal_agent.errors import InputError
from deal_agent.proposal.rendering.layout import Copy, lay_out
from deal_agent.proposal.rendering.markdown import markdown
from deal_agent.proposal.result import Proposal

__all__ = ["Copy", "Format", "format_of", "render", "to_markdown"]

Format = Literal["markdown", "html", "docx"]
_SUFFIXES: dict[str, Format] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "markdown",
    ".html": "html",
    ".htm": "html",
    ".docx": "docx",
}


def render(proposal: Proposal, format: Format, copy: Copy = "customer", *, private: bool = False) -> bytes:
    """With `private`, the customer's copy keeps the quotes about rivals, finances and colleagues."""
    layout = lay_out(proposal, copy, private=private)
    if format == "docx":
        from deal_agent.proposal.rendering.word import docx

        return docx(layout)
    if format == "html":
        from deal_agent.proposal.rendering.web import html

        return html(layout).encode()
    return markdown(layout).encode()


def to_markdown(proposal: Proposal, copy: Copy, *, private: bool = False) -> str:
    return markdown(lay_out(proposal, copy, private=private))


def format_of(path: Path) -> Format:
    if format := _SUFFIXES.get(path.suffix.lower()):
        return format
    raise InputError(f"Cannot tell what to write to {path}; end its name with .md, .html or .docx.")
