"""A linear model that chooses one of several candidates, each described by named features."""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np

from deal_agent.reader.arrays import load_weights, softmax

BUCKETS = 2**18

Candidate = Sequence[str]
"""Its features. They are hashed, so that one table of weights serves many questions."""


def buckets_of(candidate: Candidate) -> list[int]:
    return [zlib.crc32(feature.encode()) % BUCKETS for feature in candidate]


def chances_of(candidates: Sequence[Candidate], file: str) -> list[float]:
    weights = load_weights(file)["weights"]
    scores = np.array([weights[buckets_of(each)].sum() for each in candidates])
    return list(map(float, softmax(scores)))


def labelled(question: str, labels: Iterable[str], features: Sequence[str]) -> list[Candidate]:
    """The candidates for giving one thing one of several labels."""
    return [[f"{question} {label} {each}" for each in ("", *features)] for label in labels]
