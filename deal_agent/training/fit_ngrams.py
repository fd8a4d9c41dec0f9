"""Fits the linear models over words. `ngrams.predict` lists them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from deal_agent.reader.arrays import Floats
from deal_agent.reader.labels import CATEGORIES, KINDS
from deal_agent.reader.ngrams import BUCKETS, features
from deal_agent.training.corpus import Deal
from deal_agent.training.examples import targets
from deal_agent.training.store import save_weights


def fit_ngrams(deals: Sequence[Deal]) -> None:
    sentences = [target for deal in deals for target in targets(deal)]
    sellers = [target for deal in deals if not deal.coarse for target in targets(deal) if target.seller]
    turns = [turn for deal in deals if not deal.coarse for call in deal.calls for turn in call]
    examples = {
        "kind": [(each.text, KINDS.index(each.kind)) for each in sentences if each.kind and not each.seller],
        "category": [(each.text, CATEGORIES.index(each.category)) for each in sentences if each.category],
        "promise": [(each.text, int(each.kind == "promise")) for each in sellers],
        "side": [(turn.text, int(turn.seller)) for turn in turns],
    }
    weights = {}
    for name, labelled in examples.items():
        texts, labels = zip(*labelled, strict=True)
        weights[name], weights[f"{name}.bias"] = fit_linear(feature_matrix(texts), labels, strength=20)
    save_weights("ngrams", weights)


def feature_matrix(texts: Sequence[str]) -> Any:
    rows = [features(text) for text in texts]
    values = np.concatenate([np.full(len(row), len(row) ** -0.5) for row in rows])
    starts = np.cumsum([0, *map(len, rows)])
    return csr_matrix((values, np.concatenate(rows), starts), shape=(len(rows), BUCKETS))


def fit_linear(inputs: Any, labels: Sequence[int], *, strength: float) -> tuple[Floats, Floats]:
    """Weights with a column for each class, and biases. Two classes share the second one's column."""
    model = LogisticRegression(C=strength, max_iter=300).fit(inputs, labels)
    return model.coef_.T.astype(np.float32), model.intercept_.astype(np.float32)
