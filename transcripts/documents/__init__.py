"""Documents as text."""

from transcripts.encoding import decode_text


def document_text(data: bytes, name: str) -> str:
    """A product sheet or other source, as Markdown."""
    return decode_text(data, name)
