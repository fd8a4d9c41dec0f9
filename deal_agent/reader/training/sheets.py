"""Parses the data that only fact matching learns from. The README in `data/` describes the formats."""

from typing import NamedTuple

from deal_agent.reader.labels import CATEGORIES
from deal_agent.reader.training.corpus import DATA, Deal, Fact, Mark, Turn

_RELATIONS = {"+": "meets", "-": "misses", "=": "other"}


class Theme(NamedTuple):
    """One subject, as buyers put it and as product sheets do."""

    quotes: list[str]
    facts: list[str]


def load_sheets() -> list[Deal]:
    """Each sheet as a deal of one call, in which only the buyer speaks."""
    deals: list[Deal] = []
    concern = ""
    for number, line in enumerate((DATA / "sheets.txt").read_text(encoding="utf-8").splitlines(), 1):
        marker, _, text = line.strip().partition(" ")
        if marker == "#":
            deals.append(Deal(text, [[]]))
        elif marker in _RELATIONS:
            deals[-1].facts.append(Fact(_RELATIONS[marker], () if marker == "=" else (concern,), text))
        elif (category := marker.removesuffix(":")) in CATEGORIES:
            concern = str(number)
            for quote in text.split(" | "):
                mark = Mark(category, (concern,), 0, len(quote))
                deals[-1].calls[0].append(Turn("Buyer", False, quote, (mark,)))
        elif marker:
            raise ValueError(f"sheets.txt, line {number}, is not in the format that data/README.md gives.")
    return deals


def load_themes() -> list[Theme]:
    """In `data/themes.txt` a title is followed by a line of buyers' words and a line of facts."""
    lines = (DATA / "themes.txt").read_text(encoding="utf-8").splitlines()
    listed = [line[2:].split(" | ") for line in lines if line.startswith((">", "="))]
    return [Theme(*pair) for pair in zip(listed[::2], listed[1::2], strict=True)]
