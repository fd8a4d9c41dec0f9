"""BM25 over a list of documents."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]

_SATURATION = 1.2
# Lower than the usual 0.75: in speech, a long turn is more often substance than padding.
_LENGTH_PENALTY = 0.4


class Keywords:
    def __init__(self, documents: Sequence[Sequence[str]]) -> None:
        self._size = len(documents)
        self._postings: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for position, document in enumerate(documents):
            for term, count in Counter(document).items():
                self._postings[term].append((position, count))
        lengths = np.array([len(document) for document in documents], dtype=np.float64)
        average = max(lengths.sum() / max(self._size, 1), 1)
        self._damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * lengths / average)

    def rarity(self, term: str) -> float:
        found = len(self._postings.get(term, ()))
        return math.log(1 + (self._size - found + 0.5) / (found + 0.5))

    def matches(self, term: str) -> Scores:
        """How strongly each document holds the term: about 1 for one use, and never above 2.2."""
        strength = np.zeros(self._size)
        if postings := self._postings.get(term):
            positions, counts = np.array(postings).T
            strength[positions] = counts * (_SATURATION + 1) / (counts + self._damping[positions])
        return strength
