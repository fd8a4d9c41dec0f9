"""Picks out sentences by their subject: a buyer's on how they will buy, and a seller's concessions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from deal_agent.reader import ngrams
from deal_agent.reader.arrays import Floats, load_weights, softmax

if TYPE_CHECKING:
    from deal_agent.reader.embedding import Embedder

Subject = Literal["metrics", "signer", "criteria", "process", "paper", "champion"]
SUBJECTS: tuple[Subject, ...] = get_args(Subject)
"""The qualifying models' classes, after the first, which is for any other sentence."""

SHORTEST = 4  # words
_WORTH_EMBEDDING = 0.02
_MOST_BY_WORDS_ALONE = 0.5


def chances(sentences: Sequence[str], embedder: "Embedder | None") -> list[dict[Subject, float]]:
    """That a buyer's sentence has each subject."""
    shares = _shares("qualifying", sentences, embedder)
    return [dict(zip(SUBJECTS, row[1:].tolist(), strict=True)) for row in shares]


def concession_chances(sentences: Sequence[str], embedder: "Embedder | None") -> list[float]:
    """That a seller's sentence offers better than the list does: a discount, a gift or easier terms."""
    return [float(row[1]) for row in _shares("concessions", sentences, embedder)]


def _shares(name: str, sentences: Sequence[str], embedder: "Embedder | None") -> Floats:
    """A model over words picks the sentences that are worth embedding, and the two then share the vote.
    With no embedder, none is better than even."""
    logits = ngrams.predict("words", sentences, file=name)
    shares = _by_class(logits)
    likely = np.flatnonzero(shares[:, 1:].max(axis=1) >= _WORTH_EMBEDDING)
    if not (embedder and len(likely)):
        return shares.clip(max=_MOST_BY_WORDS_ALONE)
    weights, vectors = load_weights(name), embedder.embed([sentences[row] for row in likely.tolist()])
    both = logits[likely] + vectors @ weights["meaning"] + weights["meaning.bias"]
    shares[likely] = _by_class((both / 2).astype(np.float32))
    return shares


def _by_class(logits: Floats) -> Floats:
    """Two classes have only the second one's column."""
    whole = np.pad(logits, ((0, 0), (1, 0))) if logits.shape[1] == 1 else logits
    return softmax(whole)
