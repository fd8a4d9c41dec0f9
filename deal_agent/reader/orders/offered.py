"""An item of a price list, as much of it as bears on how it is spoken of."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from deal_agent.reader.orders.speech import Sentence, stems_in

ROLES = ("plan", "required", "optional", "usage")
PERIODS = ("once", "week", "month", "quarter", "year")
PEOPLE = stems_in("user seat licence license login person employee staff")

_MOST_ITEMS, _MOST_WORDS = 24, 4000


class Offered(NamedTuple):
    name: str
    role: str
    period: str = "once"
    unit: str = ""
    holds: Decimal | None = None
    """How many pieces are in a unit, as in a box."""
    has_an_allowance: bool = False


def rarities(items: Sequence[Offered]) -> dict[str, float]:
    """A word that is in only one name tells that item from all the others."""
    having = Counter(each for item in items for each in stems_in(item.name))
    return {each: 1 / count for each, count in having.items()}


def shortlisted(items: Sequence[Offered], sentences: Sequence[Sentence]) -> list[int]:
    """Of a long list, the places of those whose names come nearest to being said."""
    if len(items) <= _MOST_ITEMS:
        return list(range(len(items)))
    rarity, sentences_with = rarities(items), dict[str, set[int]]()
    for number, sentence in enumerate(sentences):
        for word in sentence.words:
            sentences_with.setdefault(word.stem, set()).add(number)

    def likelihood(place: int) -> float:
        said = Counter[int]()
        for each in stems_in(items[place].name):
            said.update(dict.fromkeys(sentences_with.get(each, ()), 1 + rarity[each]))
        return max(said.values(), default=0) + (items[place].role in ("plan", "required"))

    return sorted(sorted(range(len(items)), key=likelihood, reverse=True)[:_MOST_ITEMS])


def within_reach(sentences: Sequence[Sentence], items: Sequence[Offered]) -> list[Sentence]:
    """Of long calls, the turns that hold a number or a word of the list, and their replies; the latest."""
    if sum(len(each.words) for each in sentences) <= _MOST_WORDS:
        return list(sentences)
    listed = {each for item in items for each in stems_in(f"{item.name} {item.unit}")}
    telling = {
        (each.place.call, each.place.turn + step)
        for each in sentences
        if any(word.kind in ("count", "duration") or word.stem in listed for word in each.words)
        for step in (0, 1)
    }
    kept, room = [], _MOST_WORDS
    for sentence in (each for each in reversed(sentences) if each.place[:2] in telling):
        if (room := room - len(sentence.words)) < 0:
            break
        kept.append(sentence)
    return kept[::-1]
