"""What a model makes of each buyer sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from deal_agent.reader import ngrams
from deal_agent.reader.arrays import Floats, load_weights, softmax
from deal_agent.reader.labels import KINDS, OBJECTION
from deal_agent.reader.lexicon import is_denial
from deal_agent.reader.sentences import split_sentences
from deal_agent.reader.windows import Sentence, Speech

POSSIBLE = 0.3
"""From this chance on, a sentence is recorded. Until `memory.LIKELY` it counts only beside a surer one."""


class Model(Protocol):
    name: str

    def logits(self, turns: Sequence[Speech]) -> tuple[list[Sentence], Floats]:
        """The buyers' sentences in order, and a row for each: the kinds' logits, then the categories'."""


class BasicModel:
    """Reads each sentence alone, by its words."""

    name = "basic"

    def logits(self, turns: Sequence[Speech]) -> tuple[list[Sentence], Floats]:
        sentences = [
            Sentence(index, start, end)
            for index, turn in enumerate(turns)
            if not turn.seller
            for start, end in split_sentences(turn.text)
        ]
        texts = [turns[turn].text[start:end] for turn, start, end in sentences]
        return sentences, np.hstack([ngrams.predict("kind", texts), ngrams.predict("category", texts)])


@dataclass(frozen=True)
class Scored:
    sentence: Sentence
    kind: int
    objection: float
    """The calibrated probability that it carries an objection."""
    kinds: Floats
    categories: Floats

    @property
    def confidence(self) -> float:
        return self.objection if self.kind == OBJECTION else float(self.kinds[self.kind])


def objection_odds(logits: Floats) -> Floats:
    """The log odds of an objection against every other kind."""
    others = np.delete(logits[:, : len(KINDS)], OBJECTION, axis=1)
    odds: Floats = logits[:, OBJECTION] - np.logaddexp.reduce(others, axis=1)
    return odds


def score(model: Model, turns: Sequence[Speech]) -> list[Scored]:
    sentences, logits = model.logits(turns)
    slope, intercept = load_weights("calibration")[model.name]
    objections = 0.5 + 0.5 * np.tanh((slope * objection_odds(logits) + intercept) / 2)
    # Denials are rare in the data, and use every word that an objection does.
    objections *= [0.2 if is_denial(turns[turn].text[start:end]) else 1 for turn, start, end in sentences]
    kinds, categories = softmax(logits[:, : len(KINDS)]), softmax(logits[:, len(KINDS) :])
    runners_up = np.where(np.arange(len(KINDS)) == OBJECTION, 0, kinds).argmax(axis=1)
    chosen = np.where(objections >= POSSIBLE, OBJECTION, runners_up)
    return [
        Scored(sentence, int(chosen[row]), float(objections[row]), kinds[row], categories[row])
        for row, sentence in enumerate(sentences)
    ]
