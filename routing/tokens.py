"""Two measures of a request: what it can count at most, and what it will probably count."""

import json
from typing import Any

# Role markers, the chat template, and the preambles that libraries and providers add.
_FRAMING_TOKENS = 1024
_BYTES_PER_TOKEN = 4


def most_tokens(*texts: str) -> int:
    """A bound, for reserving money: no byte-level tokenizer makes more than one token of a byte."""
    return _size(texts) + _FRAMING_TOKENS


def estimate_tokens(*texts: str) -> int:
    """A guess, for sizing and pacing requests. Never reserve money on it."""
    return -(-_size(texts) // _BYTES_PER_TOKEN)


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _size(texts: tuple[str, ...]) -> int:
    return sum(len(text.encode(errors="replace")) for text in texts)
