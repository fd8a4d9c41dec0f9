"""Reads a fact together with a buyer's words, to estimate whether it bears on them and satisfies them."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from deal_agent.reader.arrays import Floats, load_weights
from deal_agent.reader.assembly import GRAPH, TOKENIZER, assembled
from deal_agent.reader.base import Tokenize, load_tokenizer
from deal_agent.reader.deberta import DEBERTA, LONGEST, deberta_tensors
from deal_agent.reader.hub import ModelUnavailableError, Progress, open_session
from deal_agent.reader.transformer import each_apart

WEIGHTS = "inference"

_ROOM = LONGEST - 3  # for the two texts, without the tokens that enclose and part them
_LONGEST_TEXT = 16 * LONGEST  # characters


class Pair(NamedTuple):
    fact: str
    said: str


class Inference(NamedTuple):
    """Each score is about 1 for a clear yes, and about -1 for a clear no."""

    bears: float
    satisfies: float
    is_whole: bool
    """False if the texts were too long, so that the end of one went unread."""


class Judge(Protocol):
    def infer(self, pairs: Sequence[Pair]) -> list[Inference]: ...


class InferenceModel:
    """It is large, so its files are opened when it is first asked. Damage is found only then."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # A proposal matches the same concerns more than once.
        self._remembered = lru_cache(maxsize=1024)(self._states)

    def infer(self, pairs: Sequence[Pair]) -> list[Inference]:
        heads = load_weights(WEIGHTS)
        scores = self.states(pairs) @ heads["weight"] + heads["bias"]
        return [
            Inference(float(bears), float(satisfies), sum(map(len, self._tokens(pair))) <= _ROOM)
            for pair, (bears, satisfies) in zip(pairs, scores, strict=True)
        ]

    def states(self, pairs: Sequence[Pair]) -> Floats:
        """A row for each pair: the state of its first token, and the mean states of its two texts."""
        _ = self.tokenize, self.session  # Before the threads, or each would open its own.
        rows = each_apart(self._remembered, pairs)
        return np.array(rows, dtype=np.float32).reshape(len(pairs), 3 * DEBERTA.width)

    @cached_property
    def tokenize(self) -> Tokenize:
        return load_tokenizer(self._folder / TOKENIZER)

    @cached_property
    def session(self) -> Any:
        return open_session(self._folder / GRAPH)

    def read(self, tokens: Sequence[int]) -> Floats:
        """The state of each token."""
        places = np.arange(len(tokens), dtype=np.int64)
        distances = np.tile(places[:, None] - places + LONGEST, (DEBERTA.heads, 1, 1))
        states: Floats = self.session.run(
            None, {"tokens": np.array(tokens, np.int64), "distances": distances}
        )[0]
        return states

    def _tokens(self, pair: Pair) -> tuple[list[int], list[int]]:
        # The model was trained on statements, and what a buyer says is more often a wish or a question.
        said = pair.said[:_LONGEST_TEXT]
        claim = f'This satisfies a customer who says: "{said}"'
        return self.tokenize(pair.fact[:_LONGEST_TEXT]), self.tokenize(claim)

    def _states(self, pair: Pair) -> Floats:
        fact, claim = self._tokens(pair)
        fact = fact[: max(_ROOM // 2, _ROOM - len(claim))]
        tokens = [DEBERTA.start, *fact, DEBERTA.end, *claim[: _ROOM - len(fact)], DEBERTA.end]
        states, parting = self.read(tokens), len(fact) + 2
        return np.concatenate([states[0], states[1:parting].mean(axis=0), states[parting:].mean(axis=0)])


def load_inference(*, models: Path | None = None, progress: Progress | None = None) -> InferenceModel | None:
    """The model, loaded once a process, or None if its files cannot be had."""
    if models in _UNAVAILABLE:
        return None
    try:
        return _open(assembled(DEBERTA, None, models=models, progress=progress, layout=deberta_tensors))
    except ModelUnavailableError:
        _UNAVAILABLE.add(models)
        return None


# A failed download can take many seconds, so it is tried once a process.
_UNAVAILABLE: set[Path | None] = set()
_open = cache(InferenceModel)
