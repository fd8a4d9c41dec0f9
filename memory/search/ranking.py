"""Runs each search over every turn, and adds up their scores.

Scores are fused rather than ranks, because a rank forgets that one hit was far ahead of the rest.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from memory.search.index import Index
from memory.search.keywords import Scores
from memory.search.model import Hit, Ranking, Reason
from memory.search.query import Query
from memory.search.topics import CATEGORY_NAMES, OBJECTION_WORDS
from memory.search.vectors import Vectors
from memory.search.words import stem, terms, words

WEIGHTS = {
    "keyword": 1.0,
    "meaning": 1.0,
    "category": 0.5,
    "competitor": 0.3,
    "context": 1.0,
    "call": 0.2,
    "person": 1.0,
    "side": 0.25,
    "time": 0.8,
    "substance": 0.35,
    "other memory": 0.3,
}
# An answer often shares no word with the query, while the question before it does.
_FROM_A_QUESTION = 0.4
# By how many turns earlier the neighbour is.
_FROM_NEIGHBOURS = {1: 0.15, -1: 0.15, 2: 0.15, -2: 0.1}
_FULL_TURN = 20  # terms
# The cosines of unrelated text, and of text that is plainly on the subject.
_UNRELATED, _ON_THE_SUBJECT = 0.15, 0.55
_RANK_DAMPING = 5


class Ranked:
    """One query's scores over one index."""

    def __init__(self, index: Index, query: Query, vector: Vectors | None, others: Sequence[Ranking]) -> None:
        self._index, self._query = index, query
        self._nothing = np.zeros(len(index.turns))
        self._matches = {term: index.keywords.matches(term) for term in query.terms}
        self._as_typed = {stem(word): word for word in words(query.text)}
        self._cosines = (
            index.meanings.similarity(vector) if index.meanings and vector is not None else self._nothing
        )
        self._rivals = [name for name in index.rivals if {*terms(name)} and {*terms(name)} <= {*query.terms}]
        content = {
            "keyword": self._keyword(),
            "meaning": self._meaning(vector),
            "category": self._category(),
            "competitor": index.marked([at for name in self._rivals for at in index.rivals[name]]),
        }
        own = sum((WEIGHTS[search] * scores for search, scores in content.items()), self._nothing)
        self._signals = content | {
            "context": self._context(own),
            "call": _scaled(index.best_in_call(own)),
            "person": index.spoken_by(query.speakers),
            "side": index.spoken_by([speaker for speaker in index.speakers if speaker.side == query.side]),
            "time": self._time(),
            "substance": self._substance(),
        }
        self._parts = {search: WEIGHTS[search] * scores for search, scores in self._signals.items()}
        self._others = {other.memory: self._other(other) for other in others}
        self._parts |= {name: WEIGHTS["other memory"] * scores for name, scores in self._others.items()}
        self._confidence = self._confidences()

    def best(self, limit: int, deal_names: Mapping[str, str]) -> tuple[Hit, ...]:
        """Turns that nothing ties to the query are left out. Of equals, the later comes first."""
        total = sum(self._parts.values(), self._nothing)
        supported = np.flatnonzero(sum(self._others.values(), self._confidence) > 0)[::-1]
        order = supported[np.argsort(-total[supported].round(6), kind="stable")]
        chosen = order[:limit]
        parts = np.array([scores[chosen] for scores in self._parts.values()]).T.round(3).tolist()
        return tuple(
            Hit(
                deal=deal_names[self._index.turns[position][0].deal_id],
                evidence=self._index.quote(position),
                score=round(float(total[position]), 3),
                confidence=round(float(self._confidence[position]), 2),
                reasons=self._reasons(position, scores),
            )
            for position, scores in zip(chosen.tolist(), parts, strict=True)
        )

    def _keyword(self) -> Scores:
        rarity = self._index.keywords.rarity
        scores = sum((rarity(term) * found for term, found in self._matches.items()), self._nothing)
        # Where even the best turn has little of the query, its words are weak evidence.
        share = min(1.0, scores.max() / sum(map(rarity, self._matches))) if self._matches else 0.0
        return _scaled(scores) * math.sqrt(share)

    def _meaning(self, vector: Vectors | None) -> Scores:
        if self._index.meanings is None or vector is None:
            return self._nothing
        cosines = self._index.meanings.similarity(self._index.meanings.with_feedback(vector))
        return _scaled(cosines - cosines.mean())

    def _substance(self) -> Scores:
        fullness = np.log1p(np.minimum(self._index.lengths, _FULL_TURN)) / math.log1p(_FULL_TURN)
        return np.asarray(fullness * (1 - self._index.asks / 2))

    def _category(self) -> Scores:
        query, scores = self._query, self._nothing.copy()
        for position, categories in self._index.categories.items():
            if categories & query.categories:
                scores[position] = 1
            elif categories & query.related_categories or (query.about_objections and not query.categories):
                scores[position] = 0.5
        return scores

    def _context(self, own: Scores) -> Scores:
        index = self._index
        # Squared, so that a strong neighbour counts and a run of faint ones does not.
        strong = own * _scaled(own)
        nearby = (share * index.shifted(strong, by) for by, share in _FROM_NEIGHBOURS.items())
        return sum(nearby, _FROM_A_QUESTION * index.shifted(strong * index.asks, 1))

    def _time(self) -> Scores:
        if self._query.period is None:
            return self._nothing
        fit = self._query.period.fit
        return np.array([fit.get(call.id, 0.0) for call in self._index.calls])[self._index.call_of]

    def _other(self, ranking: Ranking) -> Scores:
        known = [self._index.position[turn] for turn in ranking.turns or () if turn in self._index.position]
        scores = self._nothing.copy()
        for rank, position in enumerate(dict.fromkeys(known)):
            scores[position] = _RANK_DAMPING / (_RANK_DAMPING + rank)
        return scores

    def _confidences(self) -> Scores:
        """Unlike the scores, this is not relative to the best turn: it stays low when nothing fits."""
        query, signals = self._query, self._signals
        asked_for = np.ones_like(self._nothing)
        if query.speakers or query.side:
            asked_for *= signals["person"] + signals["side"]
        if query.period:
            asked_for *= signals["time"]
        if not set(query.terms) - set(terms(query.period.text if query.period else "")):
            named = query.speakers or query.side or query.period
            return np.maximum(asked_for if named else self._nothing, self._coverage())
        closeness = np.clip((self._cosines - _UNRELATED) / (_ON_THE_SUBJECT - _UNRELATED), 0, 1)
        confidence = (self._coverage() + closeness) / 2 if self._index.meanings else self._coverage()
        return np.asarray(np.maximum(confidence, 0.8 * self._index.shifted(confidence, 1)))

    def _coverage(self) -> Scores:
        """The share of the query's terms in each turn, the rarer ones counting for more."""
        covered, total = self._nothing.copy(), 0.0
        for term, found in self._matches.items():
            if term in CATEGORY_NAMES or term in OBJECTION_WORDS:
                found = found + (self._signals["category"] >= (1 if self._query.categories else 0.5))
            rarity = self._index.keywords.rarity(term)
            covered += rarity * (found > 0)
            total += rarity
        return covered / total if total else covered

    def _reasons(self, position: int, scores: Sequence[float]) -> tuple[Reason, ...]:
        return tuple(
            Reason(search=search, score=score, detail=self._detail(search, position))
            for search, score in sorted(zip(self._parts, scores, strict=True), key=lambda part: -part[1])
            if score > 0
        )

    def _detail(self, search: str, position: int) -> str:
        query, (call, turn) = self._query, self._index.turns[position]
        match search:
            case "keyword":
                held = (term for term, found in self._matches.items() if found[position])
                return f"matches {', '.join(self._as_typed.get(term, term.lstrip('=')) for term in held)}"
            case "meaning":
                return f"similarity {self._cosines[position]:.2f}"
            case "category":
                return f"part of an objection on {', '.join(sorted(self._index.categories[position]))}"
            case "competitor":
                return f"names {', '.join(n for n in self._rivals if position in self._index.rivals[n])}"
            case "person" | "side":
                return f"said by {call.turns[turn].speaker}"
            case "time":
                return f'{call.date} fits "{query.period and query.period.text}"'
        return _PLAIN_DETAILS.get(search, "ranked by that memory")


_PLAIN_DETAILS = {
    "context": "the turns around it match",
    "call": "its call holds a good match",
    "substance": "a full statement says more than a short turn or a question",
}


def _scaled(scores: Scores) -> Scores:
    """From 0 to 1, where 1 is the best turn."""
    best = scores.max()
    return np.maximum(scores, 0) / best if best > 0 else np.zeros_like(scores)
