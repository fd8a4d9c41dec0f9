"""The one error that callers see, and the nameless form that readers raise."""

from collections.abc import Iterator
from contextlib import contextmanager


class TranscriptError(Exception):
    """A file cannot be read. The message is one sentence: the file, the cause and the fix."""


class UnreadableError(Exception):
    """The rest of a sentence whose subject is the file, such as "is empty; export it again"."""


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Complete an `UnreadableError` with the name of the file being read."""
    try:
        yield
    except UnreadableError as problem:
        sentence = f"{name or 'The input'} {problem}."
        raise TranscriptError("".join(c if c.isprintable() else " " for c in sentence)) from None
