"""Sentence embeddings, for linking concerns, matching facts and recall."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from deal_agent.reader.hub import (
    ModelUnavailableError,
    Progress,
    fetch,
    open_session,
    open_tokenizer,
    threads,
)

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
LONGEST = 256  # tokens, the length that the model was trained on


class Embedder:
    name = "all-MiniLM-L6-v2"

    def __init__(self, graph: Path, tokenizer: Path) -> None:
        self._session = open_session(graph)
        self._tokenizer = open_tokenizer(tokenizer)

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit row for each text. Only a text's first 256 tokens count."""
        if len(texts) == 1:  # For a query, starting a thread would only add to the wait.
            return self._embed(texts[0]).astype(np.float32).reshape(1, DIMENSIONS)
        with ThreadPoolExecutor(threads()) as pool:
            vectors = list(pool.map(self._embed, texts))
        return np.array(vectors, dtype=np.float32).reshape(len(texts), DIMENSIONS)

    def _embed(self, text: str) -> NDArray[np.float32]:
        # One text a run: nothing is spent on padding, and a vector never depends on its neighbours.
        tokens = list(self._tokenizer.encode(text[: LONGEST * 16], padding=None, truncation=None).ids)
        ids = np.array([tokens[:-1][: LONGEST - 1] + tokens[-1:]], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: NDArray[np.float32] = self._session.run(None, feed)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


def load_embedder(*, models: Path | None = None, progress: Progress | None = None) -> Embedder | None:
    """The embedder, loaded once a process, or None if its files cannot be had."""
    if models in _UNAVAILABLE:
        return None
    try:
        tokenizer = fetch(REPOSITORY, "tokenizer.json", models=models)
        return _open(fetch(REPOSITORY, "onnx/model.onnx", models=models, progress=progress), tokenizer)
    except ModelUnavailableError:
        _UNAVAILABLE.add(models)
        return None


# A failed download can take many seconds, so it is tried once a process.
_UNAVAILABLE: set[Path | None] = set()
_open = cache(Embedder)
