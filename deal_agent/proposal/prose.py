"""Small pieces of English that the composer shares."""

import datetime as dt
import re
from collections.abc import Iterable

_PRICE_ROW = re.compile(r" — (?:List price|Price|Cost): (?=[$£€₹])")
_NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


def day(date: dt.date) -> str:
    return f"{date.day} {date:%B %Y}"


def number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def listed(items: Iterable[str]) -> str:
    *others, last = dict.fromkeys(items)
    return f"{', '.join(others)} and {last}" if others else last


def sentence(text: str) -> str:
    """With a capital and a full stop, which a table cell or a bullet on a product sheet often lacks."""
    text = _PRICE_ROW.sub(": ", " ".join(text.split()), count=1)
    first_word = text.partition(" ")[0]
    if first_word.islower():
        text = text[0].upper() + text[1:]
    return text if text.rstrip('"”’)').endswith((".", "!", "?", "…")) else text.rstrip(",;:") + "."


def run_on(heading: str) -> str:
    """A heading as it reads in the middle of a sentence."""
    return heading[0].lower() + heading[1:] if heading.partition(" ")[0].istitle() else heading
