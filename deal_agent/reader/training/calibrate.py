"""Turns a model's objection scores into probabilities, and chooses where to draw the line."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deal_agent.reader.arrays import WEIGHTS, load_weights
from deal_agent.reader.scoring import Model, objection_odds
from deal_agent.reader.training.corpus import Deal
from deal_agent.reader.training.examples import concerns_in, is_arguable, speeches
from deal_agent.reader.training.fit_ngrams import fit_linear
from deal_agent.reader.training.store import save_weights

# Well above the 0.90 that the reader should keep, because it misses more in calls unlike ours.
LEAST_RECALL = 0.94


class Judged(NamedTuple):
    """A buyer's turn. Turns labelled only "maybe" are never judged."""

    score: float
    concerns: frozenset[tuple[int, str]]
    """The objections voiced in it, each named by its call and its letter."""


def judge(model: Model, deals: Sequence[Deal]) -> list[Judged]:
    judged = []
    for number, call in enumerate(call for deal in deals for call in deal.calls):
        sentences, logits = model.logits(speeches(call))
        best: dict[int, float] = {}
        for sentence, odds in zip(sentences, objection_odds(logits).tolist(), strict=True):
            best[sentence.turn] = max(odds, best.get(sentence.turn, odds))
        for turn, odds in best.items():
            if not is_arguable(call[turn]):
                judged.append(Judged(odds, frozenset((number, each) for each in concerns_in(call[turn]))))
    return judged


def precision_and_recall(judged: Sequence[Judged], threshold: float) -> tuple[float, float]:
    """Precision by turn, and recall by objection: finding one of its turns in a call finds it."""
    flagged = [each for each in judged if each.score >= threshold]
    found = {concern for each in flagged for concern in each.concerns}
    total = {concern for each in judged for concern in each.concerns}
    return sum(bool(each.concerns) for each in flagged) / max(len(flagged), 1), len(found) / len(total)


def calibrate(model: Model, deals: Sequence[Deal]) -> None:
    judged = judge(model, deals)
    odds = np.array([[each.score] for each in judged])
    slope, intercept = fit_linear(odds, [bool(each.concerns) for each in judged], strength=100)
    chances = 1 / (1 + np.exp(-(odds @ slope + intercept)[:, 0]))
    judged = [Judged(chance, each.concerns) for chance, each in zip(chances.tolist(), judged, strict=True)]

    def merit(threshold: float) -> tuple[float, float]:
        precision, recall = precision_and_recall(judged, threshold)
        return min(recall, LEAST_RECALL), precision * recall / (precision + recall or 1)

    threshold = max((step / 20 for step in range(2, 11)), key=merit)
    others = load_weights("calibration") if (WEIGHTS / "calibration.safetensors").exists() else {}
    save_weights("calibration", others | {model.name: np.array([slope.item(), intercept.item(), threshold])})
