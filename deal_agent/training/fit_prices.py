"""Fits the models that read price lists. They share one table of weights, and need no download."""

import logging
import zlib
from collections import Counter
from collections.abc import Sequence

import numpy as np

from deal_agent.catalogue.meanings import WEIGHTS
from deal_agent.reader.arrays import Floats
from deal_agent.reader.choices import BUCKETS, buckets_of
from deal_agent.training.price_examples import Example
from deal_agent.training.store import save_weights

_PASSES, _RATE, _DECAY = 4, 0.25, 0.002
_DROPPED = 0.2
"""The share of features that is hidden at each step, so that no one word decides."""
_HELD_OUT = 8
"""One text in so many."""

log = logging.getLogger(__name__)


def fit_prices(examples: Sequence[Example]) -> None:
    for question, share in _accuracies(examples).items():
        log.info("Held-out accuracy for %s: %.2f", question, share)
    save_weights(WEIGHTS, {"weights": _fitted(examples)})


def _accuracies(examples: Sequence[Example]) -> dict[str, float]:
    """For each question, the share of held-out texts that a fit on the others gets right."""
    is_held = [zlib.crc32(each.text.encode()) % _HELD_OUT == 0 for each in examples]
    weights = _fitted([each for each, held in zip(examples, is_held, strict=True) if not held])
    asked, right = Counter[str](), Counter[str]()
    for example in (each for each, held in zip(examples, is_held, strict=True) if held):
        scores = [weights[buckets_of(each)].sum() for each in example.candidates]
        asked[example.question] += 1
        right[example.question] += int(np.argmax(scores)) == example.answer
    return {question: right[question] / count for question, count in asked.items()}


def _fitted(examples: Sequence[Example]) -> Floats:
    """AdaGrad on the log loss, one example at a time."""
    prepared = []
    for example in examples:
        rows = [buckets_of(each) for each in example.candidates]
        used, buckets = np.unique(np.concatenate(rows), return_inverse=True)
        owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
        prepared.append((used, buckets, owners, example.answer))
    weights, squares, draw = np.zeros(BUCKETS), np.full(BUCKETS, 0.1), np.random.default_rng(0)
    passes = []
    for step, number in enumerate(
        np.concatenate([draw.permutation(len(prepared)) for _ in range(_PASSES)]), 1
    ):
        used, buckets, owners, answer = prepared[number]
        shown = (draw.random(len(used)) >= _DROPPED) / (1 - _DROPPED)
        scores = np.bincount(owners, (weights[used] * shown)[buckets])
        errors = np.exp(scores - scores.max())
        errors /= errors.sum()
        errors[answer] -= 1
        slopes = np.bincount(buckets, errors[owners]) * shown + _DECAY * weights[used]
        squares[used] += slopes**2
        weights[used] -= _RATE * slopes / np.sqrt(squares[used])
        if step % len(prepared) == 0:
            passes.append(weights.copy())
    steadiest: Floats = np.mean(passes[_PASSES // 2 :], axis=0, dtype=np.float32)
    return steadiest
