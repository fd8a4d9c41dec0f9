"""Whether a sentence follows from some facts, by the inference model's own pretrained head.

Matching stops three layers short of that head, so they are run here, on the states that it leaves.
"""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from safetensors import safe_open

from deal_agent.reader import base
from deal_agent.reader.arrays import Floats
from deal_agent.reader.deberta import DEBERTA, LONGEST
from deal_agent.reader.hub import ModelUnavailableError, Progress, fetch
from deal_agent.reader.inference import InferenceModel, load_inference
from deal_agent.reader.transformer import each_apart

_LAST_LAYERS = range(DEBERTA.layers, 24)
_ENTAILED, _CONTRADICTED = 0, 2


class EntailmentModel:
    """Like the inference model, it opens its files when it is first asked."""

    def __init__(self, lower: InferenceModel, weights: Path) -> None:
        self._lower, self._file = lower, weights
        # A passage that is not revised is judged again in each round.
        self._remembered = lru_cache(maxsize=1024)(self._scores)

    def chance(self, facts: str, sentence: str) -> float | None:
        """None if the two are too long to be read together."""
        scores = self._remembered((facts, sentence))
        return None if scores is None else float(_softmax(scores)[_ENTAILED])

    def leanings(self, pairs: Sequence[tuple[str, str]]) -> list[float | None]:
        """For each text and sentence, the log of the odds that it follows against its being contradicted."""
        _ = self._lower.tokenize, self._lower.session, self._distances  # Before the threads.
        scores = each_apart(self._remembered, pairs)
        return [None if each is None else float(each[_ENTAILED] - each[_CONTRADICTED]) for each in scores]

    @cached_property
    def _weights(self) -> dict[str, Floats]:
        wanted = (
            *(f"encoder.layer.{n}." for n in _LAST_LAYERS),
            "encoder.rel_",
            "encoder.Layer",
            "pooler",
            "classifier",
        )
        with safe_open(self._file, "numpy") as stored:
            names = {name.removeprefix(DEBERTA.prefix): name for name in stored.keys()}  # noqa: SIM118 - not a dict
            return {
                short: stored.get_tensor(name).astype(np.float32)
                for short, name in names.items()
                if short.startswith(wanted)
            }

    @cached_property
    def _distances(self) -> Floats:
        return self._norm("encoder.LayerNorm", self._weights["encoder.rel_embeddings.weight"])

    def _scores(self, pair: tuple[str, str]) -> Floats | None:
        facts, sentence = map(self._lower.tokenize, pair)
        tokens = [DEBERTA.start, *facts, DEBERTA.end, *sentence, DEBERTA.end]
        if len(tokens) > LONGEST:
            return None
        states = self._lower.read(tokens)
        for layer in _LAST_LAYERS:
            states = self._layer(layer, states)
        return self._dense("classifier", _gelu(self._dense("pooler.dense", states[0])))

    def _layer(self, layer: int, states: Floats) -> Floats:
        attended = self._dense(base.part(layer, base.MIX), self._attention(layer, states))
        states = self._norm(base.part(layer, base.ATTENTION_NORM), states + attended)
        grown = _gelu(self._dense(base.part(layer, base.EXPAND), states))
        return self._norm(
            base.part(layer, base.OUTPUT_NORM), states + self._dense(base.part(layer, base.SHRINK), grown)
        )

    def _attention(self, layer: int, states: Floats) -> Floats:
        """Two tokens are scored by their contents, and by each one's content against their distance."""

        def by_head(projection: str, rows: Floats) -> Floats:
            projected = self._dense(f"{base.part(layer, projection)}_proj", rows)
            return projected.reshape(len(rows), DEBERTA.heads, -1).transpose(1, 0, 2)

        count, middle = len(states), len(self._distances) // 2
        near = self._distances[middle - count + 1 : middle + count]
        rows, columns = np.indices((count, count))
        apart = rows - columns + count - 1
        query, key = by_head(base.QUERY, states), by_head(base.KEY, states)
        scores = query @ key.swapaxes(1, 2)
        scores += (query @ by_head(base.KEY, near).swapaxes(1, 2))[:, rows, apart]
        scores += (key @ by_head(base.QUERY, near).swapaxes(1, 2))[:, columns, apart]
        mixed = _softmax(scores / (3 * query.shape[-1]) ** 0.5) @ by_head(base.VALUE, states)
        return mixed.transpose(1, 0, 2).reshape(count, -1)

    def _dense(self, name: str, rows: Floats) -> Floats:
        return rows @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, name: str, rows: Floats) -> Floats:
        spread = np.sqrt(rows.var(axis=-1, keepdims=True) + DEBERTA.epsilon)
        normal: Floats = (rows - rows.mean(axis=-1, keepdims=True)) / spread
        return normal * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def _gelu(rows: Floats) -> Floats:
    return np.asarray(
        0.5 * rows * (1 + np.tanh((2 / np.pi) ** 0.5 * (rows + 0.044715 * rows**3))), np.float32
    )


def _softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True), np.float32)


def load_entailment(
    *, models: Path | None = None, progress: Progress | None = None
) -> EntailmentModel | None:
    """The model, loaded once a process, or None if its files cannot be had."""
    if (lower := load_inference(models=models, progress=progress)) is None:
        return None
    try:
        return _open(
            lower, fetch(DEBERTA.repository, "model.safetensors", models=models, revision=DEBERTA.revision)
        )
    except ModelUnavailableError:
        return None


_open = cache(EntailmentModel)
