"""What a model makes of each buyer sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from deal_agent.reader import ngrams
from deal_agent.reader.arrays import Floats, load_weights, sigmoid, softmax
from deal_agent.reader.labels import ACCEPT, KINDS, MOVES, NONE, OBJECTION, OPENS
from deal_agent.reader.lexicon import is_denial
from deal_agent.reader.sentences import split_parts, split_sentences
from deal_agent.reader.windows import Sentence, Speech
from memory.model import LIKELY

POSSIBLE = 0.3
"""From this chance on, a sentence is recorded. Until `memory.LIKELY` it counts only beside a surer one."""
MAY_ACCEPT = 0.2
"""From this chance on, an acceptance is recorded. The linker weighs it against what had just been said."""
SEAM = 0.6
"""From this chance on, a sentence is cut in two."""
DENIED = 0.2  # Denials are rare in the data, and use every word that an objection does.

_OPENING = np.eye(len(MOVES), dtype=np.float32)[OPENS]


class Part(NamedTuple):
    """A stretch of a sentence, between commas or before an "and". Its offsets are the turn's."""

    start: int
    end: int
    seam: float
    """The log odds that it starts another concern than the part before it."""
    categories: Floats


class Logits(NamedTuple):
    """What a model says of one sentence."""

    sentence: Sentence
    kinds: Floats
    categories: Floats
    moves: Floats
    parts: Sequence[Part]


class Model(Protocol):
    name: str
    wariness: float
    """How many missed objections a false one is held to cost, since a person must deal with each."""

    def logits(self, turns: Sequence[Speech]) -> list[Logits]:
        """For each of the buyers' sentences, in order."""


class BasicModel:
    """Reads each sentence alone, by its words."""

    name = "basic"
    wariness = 1.0  # It misses too many as it is.

    def logits(self, turns: Sequence[Speech]) -> list[Logits]:
        return [
            self._read(Sentence(index, start, end), turn.text[start:end])
            for index, turn in enumerate(turns)
            if not turn.seller
            for start, end in split_sentences(turn.text)
        ]

    def _read(self, sentence: Sentence, text: str) -> Logits:
        spans = split_parts(text)
        texts = [text[start:end] for start, end in spans]
        seams, subjects = ngrams.predict("seam", texts)[:, 0].tolist(), ngrams.predict("category", texts)
        parts = [
            Part(sentence.start + start, sentence.start + end, seam, subject)
            for (start, end), seam, subject in zip(spans, seams, subjects, strict=True)
        ]
        kinds, categories, moves = (ngrams.predict(each, [text])[0] for each in ("kind", "category", "move"))
        return Logits(sentence, kinds, categories, moves, parts)


@dataclass(frozen=True)
class Scored:
    """A sentence, or one item of a sentence that lists several concerns."""

    sentence: Sentence
    kind: int
    objection: float
    """The calibrated probability that it carries an objection."""
    confidence: float
    """In its kind. For an objection, that is the probability with its odds divided by the wariness."""
    categories: Floats
    moves: Floats


def objection_odds(kinds: Floats) -> float:
    """The log odds of an objection against every other kind."""
    return float(kinds[OBJECTION] - np.logaddexp.reduce(np.delete(kinds, OBJECTION)))


def score(model: Model, turns: Sequence[Speech]) -> list[Scored]:
    slope, intercept = load_weights("calibration")[model.name]
    scored = []
    for each in model.logits(turns):
        turn, start, end = each.sentence
        objection = float(sigmoid(slope * objection_odds(each.kinds) + intercept))
        if is_denial(turns[turn].text[start:end]):
            objection *= DENIED
        kinds = softmax(each.kinds)
        wary = objection / (objection + model.wariness * (1 - objection))
        kind = OBJECTION if wary >= POSSIBLE else _other_kind(kinds)
        confidence = wary if kind == OBJECTION else float(kinds[kind])
        categories, moves = softmax(each.categories), softmax(each.moves)
        whole = Scored(each.sentence, kind, objection, confidence, categories, moves)
        scored += _items(whole, each.parts) if objection >= LIKELY else [whole]
    return scored


def _other_kind(chances: Floats) -> int:
    likeliest = int(np.where(np.arange(len(KINDS)) == OBJECTION, 0, chances).argmax())
    is_unclaimed = likeliest == NONE or chances[likeliest] < LIKELY
    return ACCEPT if is_unclaimed and chances[ACCEPT] >= MAY_ACCEPT else likeliest


def _items(whole: Scored, parts: Sequence[Part]) -> list[Scored]:
    """ "We need SSO, a SOC 2 report and seven years of logs" is three objections."""
    cuts = [at for at, part in enumerate(parts) if at and sigmoid(part.seam) >= SEAM]
    if not cuts:
        return [whole]
    return [
        replace(
            whole,
            sentence=Sentence(whole.sentence.turn, parts[first].start, parts[last - 1].end),
            categories=softmax(np.mean([part.categories for part in parts[first:last]], axis=0)),
            moves=_OPENING if first else whole.moves,
        )
        for first, last in pairwise([0, *cuts, len(parts)])
    ]
