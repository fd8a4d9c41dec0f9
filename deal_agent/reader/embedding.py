"""Sentence embeddings: general ones for recall, and ones tuned to what a sales remark is about."""

from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Protocol

import numpy as np

from deal_agent.reader.arrays import Floats
from deal_agent.reader.assembly import assembled
from deal_agent.reader.base import MINILM
from deal_agent.reader.hub import ModelUnavailableError, Progress
from deal_agent.reader.transformer import Transformer, each_apart

MATCHER = "matcher"
DIMENSIONS = MINILM.width
LONGEST = 254  # tokens, the length that the model was trained on
_MOST_PIECES, _UNKNOWN = 4, 100  # of one word; and the token for one that has none


class Embedder(Hashable, Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> Floats:
        """One unit row for each text. Only the first 190 words or so of a text count."""


class EmbeddingModel:
    def __init__(self, name: str, folder: Path) -> None:
        self.name, self._transformer = name, Transformer(MINILM, folder)
        # One sheet of facts is ranked many times over.
        self._remembered = lru_cache(maxsize=8192)(self._embed)

    def embed(self, texts: Sequence[str]) -> Floats:
        rows = each_apart(self._remembered, texts)
        return np.array(rows, dtype=np.float32).reshape(len(texts), DIMENSIONS)

    def of_words(self, words: Sequence[str]) -> Floats:
        """A unit row for each of a sentence's words, as it is used there."""
        pieces = [self._transformer.tokenize(each)[:_MOST_PIECES] or [_UNKNOWN] for each in words]
        places = pairwise([0, *accumulate(map(len, pieces))])
        means = self._transformer.means([token for each in pieces for token in each], list(places))
        rows: Floats = means / np.linalg.norm(means, axis=1, keepdims=True)
        return rows

    def _embed(self, text: str) -> Floats:
        tokens = self._transformer.tokenize(text[: LONGEST * 16])[:LONGEST]
        mean: Floats = self._transformer.means(tokens, [(-1, len(tokens) + 1)])[0]
        return mean / np.linalg.norm(mean)


def load_embedder(*, models: Path | None = None, progress: Progress | None = None) -> EmbeddingModel | None:
    """The general embedder, loaded once a process, or None if its files cannot be had."""
    return _load(None, models, progress)


def load_matcher(*, models: Path | None = None, progress: Progress | None = None) -> Embedder | None:
    """The same model, tuned so that a concern lies near its rewordings and the facts that bear on it."""
    return _load(MATCHER, models, progress)


def _load(adapter: str | None, models: Path | None, progress: Progress | None) -> EmbeddingModel | None:
    if models in _UNAVAILABLE:
        return None
    try:
        folder = assembled(MINILM, adapter, models=models, progress=progress)
        return _open(adapter or "all-MiniLM-L6-v2", folder)
    except ModelUnavailableError:
        _UNAVAILABLE.add(models)
        return None


# A failed download can take many seconds, so it is tried once a process.
_UNAVAILABLE: set[Path | None] = set()
_open = cache(EmbeddingModel)
