"""Linear models over hashed words and word pairs. They ship in the package and need no download."""

import re
import zlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from deal_agent.reader.arrays import Floats, load_weights

BUCKETS = 2**16
STEM = 5


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:'[a-z]+)?", text.casefold().replace("’", "'"))


def features(text: str) -> list[int]:
    words = [re.sub(r"\d+", "0", word) for word in words_of(text)]
    grams = {*words, *(f"{word[:STEM]}~" for word in words)}
    grams |= {f"{first} {second}" for first, second in pairwise(["^", *words, "$"])}
    if "?" in text:
        grams.add("?")
    return sorted({zlib.crc32(gram.encode()) % BUCKETS for gram in grams})


def predict(model: str, texts: Sequence[str]) -> Floats:
    """One row of logits for each text.

    The models are "kind" and "category", of a buyer's sentence; "promise", that a seller makes one; "side",
    that a seller is speaking; and "limit", that a fact sets one.
    """
    weights = load_weights("ngrams")
    table, bias = weights[model], weights[f"{model}.bias"]
    logits = np.tile(bias, (len(texts), 1))
    for row, text in enumerate(texts):
        buckets = features(text)
        logits[row] += table[buckets].sum(axis=0) / np.sqrt(len(buckets))
    return logits
