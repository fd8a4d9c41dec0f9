"""Reaching into parsed JSON that may have any shape."""

import math
from typing import Any

from transcripts.errors import UnreadableError


def at(value: Any, *path: str | int) -> Any:
    """The value at the end of a path of keys and indexes, or None."""
    for step in path:
        if isinstance(step, str):
            value = value.get(step) if isinstance(value, dict) else None
        else:
            value = value[step] if isinstance(value, list) and step < len(value) else None
    return value


def objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_of(value: Any) -> str:
    """A string or a number as text, and anything else as "". Speaker 0 is "0"."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip() if isinstance(value, str | int | float) and not isinstance(value, bool) else ""


def number(value: Any) -> float | None:
    """A number that could be a time, given as such or as text with a decimal point or comma."""
    try:
        found = float(text_of(value).replace(",", "."))
    except ValueError:
        return None
    return max(0.0, found) if math.isfinite(found) else None


def milliseconds(value: Any) -> float | None:
    """Seconds, from a count of milliseconds."""
    found = number(value)
    return None if found is None else found / 1000


def several_calls(count: int) -> UnreadableError:
    return UnreadableError(f"holds {count} calls; export one call to a file")
