"""Every number that a quantity or a length could be. The network only weighs them, and so invents none."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, Decimal
from typing import NamedTuple

from deal_agent.reader.orders.offered import PERIODS, Offered
from deal_agent.reader.orders.speech import Word

# The network gives a score for each of these: of an item and a word, an item, a word, and the whole order.
USES = ("named", "as said", "in packs", "base", "added", "taken", "so many", "each")
OF_AN_ITEM = ("sold", "one", "unknown", *PERIODS)
OF_A_WORD = ("months", "years", "weeks", "missing")
OF_THE_ORDER = ("no length", "nothing missing", "something missing")

_NEARBY = 3  # numbers
_LONGEST_MONTHS = 120


class Candidate(NamedTuple):
    value: Decimal | None
    """None where it cannot be told, or there is none."""
    scores: tuple[tuple[str, int | None], ...]
    """Those that add up to its own, each with its word, if it has one."""

    @property
    def word(self) -> int | None:
        return self.scores[-1][1]

    @property
    def in_weeks(self) -> bool:
        return self.scores[0][0] == "weeks"


def quantities(said: Sequence[Word], item: Offered) -> list[Candidate]:
    """A number as it was said or in whole packs, or one step of arithmetic on two that are near."""
    found = [Candidate(None, (("unknown", None),)), Candidate(Decimal(1), (("one", None),))]
    numbers = _numbers(said)
    for place, (at, number) in enumerate(numbers):
        found.append(Candidate(number, (("as said", at),)))
        if item.holds:
            packs = (number / item.holds).to_integral_value(ROUND_CEILING)
            found.append(Candidate(packs, (("in packs", at),)))
        for later, other in numbers[place + 1 : place + 1 + _NEARBY]:
            found.append(Candidate(number + other, (("base", at), ("added", later))))
            if other < number:
                found.append(Candidate(number - other, (("base", at), ("taken", later))))
            if 1 not in (number, other):
                found.append(Candidate(number * other, (("so many", at), ("each", later))))
    return found


def lengths(said: Sequence[Word]) -> list[Candidate]:
    """In months, or in weeks where that is the score's name."""
    found = [Candidate(None, (("no length", None),))]
    for at, number in _numbers(said):
        units = [f"{said[at + 1].stem}s"] if said[at].kind == "duration" and said[at + 1 :] else OF_A_WORD[:3]
        for unit in (each for each in OF_A_WORD[:3] if each in units):
            length = number * (12 if unit == "years" else 1)
            if length == int(length) and length <= _LONGEST_MONTHS and said[at].kind != "money":
                found.append(Candidate(length, ((unit, at),)))
    return found


def omissions(said: Sequence[Word]) -> list[Candidate]:
    """Nothing; or something that they asked for and the list lacks, with its number if they gave one."""
    found = [Candidate(None, ((each, None),)) for each in OF_THE_ORDER[1:]]
    return found + [Candidate(number, (("missing", at),)) for at, number in _numbers(said)]


def _numbers(said: Sequence[Word]) -> list[tuple[int, Decimal]]:
    return [(at, word.number) for at, word in enumerate(said) if word.number]
