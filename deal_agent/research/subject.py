"""What a topic is really about, so that "Is Snowflake cheaper?" finds last week's "snowflake pricing"."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from deal_agent.research.themes import THEMES
from memory.search.words import STOP_WORDS, stem, stems, words

_ASKING = stems(
    """against alternative analysis answer beat brief buyer cloud company compare comparison compete
    competitive competitor corp customer deal group handle inc know labs landscape latest ltd new news offer
    overview platform position product really research review rival say sell software solution strength
    systems technologies tell think tool trend vendor versus view vs weakness win"""
)
_ASPECTS = frozenset(term for theme in THEMES.values() for term in theme.terms)
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class Subject:
    terms: frozenset[str]
    named: bool
    focus: frozenset[str] = frozenset()
    """The themes that the topic asks about, if it names any."""

    @classmethod
    def of(cls, topic: str, texts: Iterable[str]) -> Self:
        """A word is a name if the sources nearly always capitalise it, however the topic was typed."""
        asked = {stem(word) for word in words(topic) if word not in STOP_WORDS}
        telling = asked - _ASKING - _ASPECTS or asked - _ASKING or asked
        inside = [word for word in _WORD.findall(topic)[1:] if not word.islower()]
        capitals = Counter(_term(word) for word in inside)
        lower_case: Counter[str] = Counter()
        for text in texts:
            for word in _WORD.findall(text):
                (lower_case if word.islower() else capitals)[_term(word)] += 1
        names = {term for term in telling if capitals[term] > 4 * lower_case[term]}
        focus = {key for key, theme in THEMES.items() if (asked - telling) & theme.terms}
        return cls(frozenset(names or telling), bool(names), frozenset(focus))

    def is_in(self, text: str) -> bool:
        found = self.terms & {stem(word) for word in words(text)}
        return bool(found) and (self.named or 2 * len(found) > len(self.terms) or len(found) > 1)

    def matches(self, other: "Subject") -> bool:
        shared = self.terms & other.terms
        if self.named and other.named:
            # "Frostline" is "Frostline Cloud", but "Glacier Cloud" is not.
            return shared in (self.terms, other.terms)
        if self.named or other.named:
            return bool(shared)
        return 2 * len(shared) > min(len(self.terms), len(other.terms))


def _term(word: str) -> str:
    return stem(next(iter(words(word)), ""))
