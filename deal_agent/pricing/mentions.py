"""Finds which of several items the calls were about: by its name, its price, or its words."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from deal_agent.critic.wording import sentences
from deal_agent.facts.wording import any_phrase
from deal_agent.pricing.price_list import Item
from memory import DealState
from memory.figures import find_figures
from memory.search.words import STOP_WORDS, stem, words

_RULES_OUT = any_phrase(
    r"""(?:do|does|wo|would|ca|is)n['’]t, not, no need, too (?:small|big|much), overkill, skip, without
    leave (?:\w+ ){1,3}(?:off|out), rather than, instead of"""
)
_LEAST_SPOKEN_IN_THOUSANDS = 20_000
_FEWEST_MENTIONS = 2


class Mentions:
    def __init__(self, state: DealState) -> None:
        self._turns = [turn.text for call in state.calls for turn in call.turns]

    def last_named(self, items: Sequence[Item]) -> Item | None:
        """The item that the calls last named alone, other than to turn it down."""
        patterns = {item: _as_spoken(item.name) for item in items if item.own_words}
        for turn in reversed(self._turns):
            clauses = [part for each in sentences(turn) for part in re.split(r",? (?:but|so) |; ", each)]
            wanted = " ".join(clause for clause in clauses if not _RULES_OUT.search(clause))
            named = [item for item, pattern in patterns.items() if pattern.search(wanted)]
            if len(named) == 1:
                return named[0]
        return None

    def last_priced(self, items: Sequence[Item]) -> Item | None:
        """The item whose list price was last spoken alone."""
        for turn in reversed(self._turns):
            figures = find_figures(turn, dt.date(2000, 1, 1))
            spoken = {each.value for each in figures if each.kind == "money"}
            counts = {each.value for each in figures if each.kind == "count"}
            spoken |= {
                value
                for count in counts
                for value in (count, count * 1000)
                if value >= _LEAST_SPOKEN_IN_THOUSANDS and count > 99
            }
            priced = [item for item in items if any(rate.amount in spoken for rate in item.rates)]
            if len(priced) == 1:
                return priced[0]
        return None

    def most_discussed(self, items: Sequence[Item]) -> Item | None:
        """The item whose own words the calls are full of, if one is far ahead."""

        def times(item: Item) -> float:
            shared = {word for other in items if other != item for word in other.own_words}
            own = item.own_words - shared - {stem(word) for word in STOP_WORDS}
            return sum(self._counts[word] for word in own) / max(1, len(own))

        first, *others = sorted(items, key=times, reverse=True)
        runner_up = times(others[0]) if others else 0
        return first if times(first) >= _FEWEST_MENTIONS and times(first) > 3 * runner_up else None

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(stem(word) for turn in self._turns for word in words(turn) if word.isalpha())


def _as_spoken(name: str) -> re.Pattern[str]:
    """ "Team" and "Standard" are ordinary words too, so they count with a capital or the word "plan"."""
    core = re.sub(r"(?i) (?:plan|tier|edition|package)$|[()]", "", name)
    as_a_plan = rf"(?i:{re.escape(core)} (?:plan|tier|edition|package))"
    as_a_name = rf"(?i:{re.escape(core)})" if " " in core else rf"(?<=[a-z,] ){re.escape(core)}"
    return re.compile(rf"\b(?:{as_a_plan}|{as_a_name})\b")
