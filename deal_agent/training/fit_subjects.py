"""Fits the models that pick out a kind of sentence: how a buyer will buy, or a seller's concession."""

from collections.abc import Sequence
from pathlib import Path

from deal_agent.reader.embedding import Embedder
from deal_agent.reader.subjects import SHORTEST
from deal_agent.training.corpus import Deal
from deal_agent.training.examples import targets
from deal_agent.training.fit_ngrams import feature_matrix, fit_linear
from deal_agent.training.store import save_weights

_DATA = Path(__file__).parent / "data"
_REPEATS = 4
"""There are far fewer examples than sentences of ordinary speech."""


def fit_subjects(
    name: str, subjects: Sequence[str], deals: Sequence[Deal], embedder: Embedder, *, seller: bool
) -> None:
    """`name` names the list of examples and the weights. That side's other sentences have no subject."""
    listed = _listed(name)
    spoken = (each.text for deal in deals for each in targets(deal) if each.seller == seller)
    examples = {text: "none" for text in spoken if len(text.split()) >= SHORTEST} | listed
    texts = [text for text, subject in examples.items() if subject != "unclear"]
    rows = [row for row, text in enumerate(texts) for _ in range(_REPEATS if text in listed else 1)]
    labels = [("none", *subjects).index(examples[texts[row]]) for row in rows]
    weights = {}
    for model, inputs in {"words": feature_matrix(texts), "meaning": embedder.embed(texts)}.items():
        weights[model], weights[f"{model}.bias"] = fit_linear(inputs[rows], labels, strength=20)
    save_weights(name, weights)


def _listed(name: str) -> dict[str, str]:
    found, subject = {}, "none"
    for line in filter(None, (_DATA / f"{name}.txt").read_text(encoding="utf-8").splitlines()):
        if line.startswith("# "):
            subject = line[2:]
        else:
            found[line] = subject
    return found
