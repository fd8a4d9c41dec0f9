"""Small pieces of English that the composer shares."""

import datetime as dt
import re

_PRICE_ROW = re.compile(r" — (?:List price|Price|Cost|Rate|Fee): (?=[$£€₹])")
_COLUMN_NAME = re.compile(r"(?<=[—;] )[A-Z][a-z]+(?: [a-z]+)*(?=: )")
# A fact keeps the heading that it stood under. These say where it was in the sheet, and nothing about it.
_SIGNPOST = re.compile(
    r"(?:key |core |product )?(?:pricing|prices?|price list|features?|overview|general|notes?|benefits)"
    r"(?: \([^\d()]*\))?: (?=\S+ \S+ )",
    re.IGNORECASE,
)
_LIMITS_SIGNPOST = re.compile(
    r"(?:known )?(?:limitations?|limits)(?: \([^\d()]*\))?: (?=.*\b(?:no|not|only|is|are|must|requires?)\b)",
    re.IGNORECASE,
)
_NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


def day(date: dt.date) -> str:
    return f"{date.day} {date:%B %Y}"


def number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def sentence(text: str) -> str:
    """With a capital and a full stop, which a table cell or a bullet on a product sheet often lacks."""
    text = " ".join(text.split())
    first_word = text.partition(" ")[0]
    if first_word.islower():
        text = text[0].upper() + text[1:]
    return text if text.rstrip('"”’)').endswith((".", "!", "?", "…")) else text.rstrip(",;:") + "."


def statement(fact: str) -> str:
    """A line of a product sheet as a customer should read it."""
    signpost = _SIGNPOST.match(fact) or _LIMITS_SIGNPOST.match(fact)
    text = _PRICE_ROW.sub(": ", fact[signpost.end() :] if signpost else fact, count=1)
    return sentence(_COLUMN_NAME.sub(lambda name: name[0].lower(), text))


def run_on(heading: str) -> str:
    """A heading as it reads in the middle of a sentence."""
    return heading[0].lower() + heading[1:] if heading.partition(" ")[0].istitle() else heading
