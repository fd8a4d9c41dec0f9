"""Embeds a call's turns the first time it is searched, and keeps the vectors with the call."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from memory.database import Database
from memory.errors import LedgerError
from memory.model import Call
from memory.schema.calls import calls
from memory.schema.recall import call_vectors
from memory.search.model import Embedder

Vectors = NDArray[np.float32]

_SHORTEST_PASSAGE, _LONGEST_PASSAGE = 12, 48  # words
_FEEDBACK, _FEEDBACK_PASSAGES = 0.4, 3
_STORED_AS = np.dtype("<f2")


def passages(text: str) -> list[str]:
    """A turn cut at sentence ends, since one vector for a long turn blurs everything in it."""
    spoken = text.split()
    cuts = [0]
    for end, word in enumerate(spoken[: -_SHORTEST_PASSAGE // 2], 1):
        length = end - cuts[-1]
        if length >= _LONGEST_PASSAGE or (length >= _SHORTEST_PASSAGE and word[-1] in ".?!"):
            cuts.append(end)
    return [" ".join(spoken[start:end]) for start, end in zip(cuts, [*cuts[1:], None], strict=True)]


class Meanings:
    """Compares a query with every turn."""

    def __init__(self, vectors: Vectors, passage_counts: Sequence[int]) -> None:
        self._vectors = vectors
        self._centre = vectors.mean(axis=0)
        self._starts = np.cumsum([0, *passage_counts[:-1]])
        self._lengths = np.maximum(np.linalg.norm(np.add.reduceat(vectors, self._starts), axis=1), 1e-6)

    def similarity(self, query: Vectors) -> NDArray[np.float64]:
        """Each turn's cosine: the mean of its best passage's and the whole turn's."""
        cosines = self._cosines(query)
        whole = np.add.reduceat(cosines, self._starts) / self._lengths
        return np.asarray((np.maximum.reduceat(cosines, self._starts) + whole) / 2)

    def with_feedback(self, query: Vectors) -> Vectors:
        """The query, drawn towards its nearest passages: they hold the words that the speakers use for it."""
        nearest = np.argsort(-self._cosines(query), kind="stable")[:_FEEDBACK_PASSAGES]
        return np.asarray(query + _FEEDBACK * (self._vectors[nearest].mean(axis=0) - self._centre))

    def _cosines(self, query: Vectors) -> NDArray[np.float64]:
        # Not `@`: waking a pool of BLAS threads takes longer than this product does.
        return np.asarray(np.einsum("ij,j->i", self._vectors, query), dtype=np.float64)


class VectorCache:
    def __init__(self, database: Database, embedder: Embedder, progress: Callable[[str], None]) -> None:
        self._database, self._embedder, self._progress = database, embedder, progress

    def meanings(self, of_calls: Sequence[Call]) -> Meanings:
        blocks, counts = [], list[int]()
        for place, call in enumerate(of_calls, 1):
            cut = [passages(turn.text) for turn in call.turns]
            texts = [text for turn in cut for text in turn]
            stored = self._load(call, texts)
            if stored is None:
                self._progress(f"Indexing call {place} of {len(of_calls)} (first search only)")
                stored = self._embedder.embed(texts).astype(_STORED_AS).tobytes()
                self._store(call, texts, stored)
            blocks.append(np.frombuffer(stored, dtype=_STORED_AS).reshape(len(texts), -1))
            counts += map(len, cut)
        return Meanings(np.concatenate(blocks).astype(np.float32), counts)

    def _load(self, call: Call, texts: Sequence[str]) -> bytes | None:
        query = select(call_vectors).filter_by(call_id=call.id, model=self._embedder.name)
        with self._database.read() as connection:
            row = connection.execute(query).first()
        return bytes(row.vectors) if row and row.sha256 == _digest(texts, row.vectors) else None

    def _store(self, call: Call, texts: Sequence[str], vectors: bytes) -> None:
        key = {"call_id": call.id, "model": self._embedder.name}
        # A full or read-only disk must not stop a search; it only costs the next one this work again.
        with suppress(LedgerError), self._database.write() as connection:
            if connection.scalar(select(calls.c.id).filter_by(id=call.id)):
                connection.execute(call_vectors.delete().filter_by(**key))
                connection.execute(
                    call_vectors.insert().values(sha256=_digest(texts, vectors), vectors=vectors, **key)
                )


def _digest(texts: Sequence[str], vectors: bytes) -> str:
    return hashlib.sha256("\n".join(texts).encode() + vectors).hexdigest()
