"""Asks the price models what a figure, a remark, a name or a header means. Each answer has its chance."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar, get_args

from deal_agent.catalogue import features
from deal_agent.catalogue.features import (
    HeaderKind,
    Meaning,
    NameKind,
    Remark,
    ScopeKind,
    Shape,
    SpanKind,
    Timing,
)
from deal_agent.catalogue.tokens import Token
from deal_agent.reader.choices import Candidate, chances_of

WEIGHTS = "prices"
_LIKELY_ENOUGH = 0.3
"""For a span, whose chance is shared with those that are a word longer or shorter."""
_SURELY_NONE = 0.92
"""A discount that names no lines goes on all that recur, so a miss costs more than a question."""

Label = TypeVar("Label", bound=str)


@dataclass(frozen=True, eq=False)
class Guess(Generic[Label]):
    chances: Mapping[Label, float]

    @property
    def best(self) -> Label:
        return max(self.chances, key=self.chances.__getitem__)

    def chance(self, *labels: Label) -> float:
        return sum(self.chances.get(each, 0.0) for each in labels)

    def is_(self, *labels: Label) -> bool:
        """Whether these are likelier than all the others together."""
        return self.chance(*labels) > 0.5


def _guess(labels: Iterable[Label], candidates: Sequence[Candidate]) -> Guess[Label]:
    return Guess(dict(zip(labels, chances_of(candidates, WEIGHTS), strict=True)))


def meaning_of(tokens: Sequence[Token], place: int) -> Guess[Meaning]:
    return _guess(
        features.MEANINGS[tokens[place].type or "count"], features.meaning_candidates(tokens, place)
    )


def span_of(kind: SpanKind, tokens: Sequence[Token], place: int, within: range) -> range | None:
    """The tokens, among these characters, that say what a figure is for or is a part of.

    It is empty where none do, and None where some may and it is not plain which.
    """
    spans = zip(
        features.spans_near(tokens, place), features.span_candidates(kind, tokens, place), strict=True
    )
    inside = {
        span: candidate
        for span, candidate in spans
        if not span or (tokens[span.start].start in within and tokens[span.stop - 1].start in within)
    }
    chances = dict(zip(inside, chances_of(list(inside.values()), WEIGHTS), strict=True))
    best = max(chances, key=chances.__getitem__)
    return best if chances[best] > (_LIKELY_ENOUGH if best else _SURELY_NONE) else None


@lru_cache(maxsize=4096)
def remark_in(text: str) -> Guess[Remark]:
    """What words with no sum in them say about a price."""
    return _guess(get_args(Remark), features.remark_candidates(text))


@lru_cache(maxsize=8192)
def kind_of(name: str) -> Guess[NameKind]:
    """Of a row's name, or of the heading that rows stand under."""
    return _guess(get_args(NameKind), features.name_candidates(name))


def timing_of(words: str) -> Guess[Timing]:
    """When a one-off charge falls due, from its name or a note on it."""
    return _guess(get_args(Timing), features.timing_candidates(words))


def scope_of(phrase: str) -> Guess[ScopeKind]:
    return _guess(get_args(ScopeKind), features.scope_candidates(phrase))


@lru_cache(maxsize=1024)
def column_of(header: str, shape: Shape) -> Guess[HeaderKind]:
    return _guess(get_args(HeaderKind), features.header_candidates(header, shape))
