"""A file's content, in each of the forms that a format's reader may want."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from transcripts.lenient_json import looks_like_json, parse_json
from transcripts.lines import Line, looks_like_markdown, split_lines


@dataclass
class Source:
    text: str
    container: str = "text"
    """What the text came out of: "text", "docx", "pdf" or "html"."""
    name: str = ""
    path: Path | None = None
    """Set only when the files beside it may be looked at."""
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def is_markdown(self) -> bool:
        if self.container != "text":
            return False
        return self.name.lower().endswith((".md", ".markdown")) or looks_like_markdown(self.text)

    @cached_property
    def lines(self) -> list[Line]:
        return split_lines(self.text, markdown=self.is_markdown)

    @cached_property
    def head(self) -> list[str]:
        """The first lines that have text, for recognising a layout."""
        return [line.text[:500] for line in self.lines[:200] if line.text][:60]

    @cached_property
    def json(self) -> Any:
        """The parsed document, or None if this is not JSON. JSON Lines gives a list."""
        return parse_json(self.text) if looks_like_json(self.text) else None
