"""Labels a call's sentences with the adapted roberta-base."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from deal_agent.reader import ngrams
from deal_agent.reader.arrays import Floats, load_weights
from deal_agent.reader.assembly import assembled
from deal_agent.reader.base import ROBERTA
from deal_agent.reader.hub import Progress
from deal_agent.reader.labels import KINDS, OBJECTION
from deal_agent.reader.scoring import Logits, Part, objection_odds
from deal_agent.reader.sentences import split_parts
from deal_agent.reader.terms.spots import Passage
from deal_agent.reader.transformer import Transformer, each_apart
from deal_agent.reader.windows import Sentence, Speech, Window, lay_out

ADAPTER, HEADS = "reader", "heads"
# The basic model is weaker but goes wrong in other places, so it has a say in what is an objection.
WORDS_VOTE = 0.6
LONGEST_PASSAGE = 500  # tokens; the model has 512 positions

Stretch = tuple[int, int]


class SentenceStates(NamedTuple):
    sentence: Sentence
    text: str
    whole: Floats
    spans: list[Stretch]
    """Its parts. `parts` and `seams` have a row for each."""
    parts: Floats
    seams: Floats
    """The part before, the joint and the part itself, side by side. The first row means nothing."""


def assemble_encoder(*, models: Path | None = None, progress: Progress | None = None) -> Path:
    return assembled(ROBERTA, ADAPTER, models=models, progress=progress)


class Encoder:
    name = "roberta"
    wariness = 2.5

    def __init__(self, folder: Path) -> None:
        self._transformer = Transformer(ROBERTA, folder)
        adapter = load_weights(ADAPTER)
        self._head, self._bias = adapter["head.weight"].T, adapter["head.bias"]

    def logits(self, turns: Sequence[Speech]) -> list[Logits]:
        return [self._labelled(each) for each in self.sentence_states(turns)]

    def sentence_states(self, turns: Sequence[Speech]) -> list[SentenceStates]:
        windows = lay_out(turns, self._transformer.tokenize)
        return [each for read in each_apart(partial(self._read, turns), windows) for each in read]

    def states(self, passages: Sequence[Passage]) -> list[Floats]:
        """For each passage, a row for each of its tokens: the mean state of the word that it is part of."""
        return each_apart(self._states, passages)

    def _states(self, passage: Passage) -> Floats:
        words = list(re.finditer(r"\S+", passage.text))
        room = LONGEST_PASSAGE // len(words)
        pieces = [self._transformer.tokenize(word[0]) for word in words]
        if sum(map(len, pieces)) > LONGEST_PASSAGE:
            pieces = [each[:room] for each in pieces]
        firsts, starts = [0, *accumulate(map(len, pieces))], [word.start() for word in words]
        places = [
            (firsts[bisect_right(starts, token.start) - 1], firsts[bisect_left(starts, token.end)])
            for token in passage.tokens
        ]
        return _standard(self._transformer.means([piece for each in pieces for piece in each], places))

    def _read(self, turns: Sequence[Speech], window: Window) -> list[SentenceStates]:
        texts = [turns[turn].text[start:end] for turn, start, end in window.sentences]
        placed = [self._parts(text, place) for text, place in zip(texts, window.places, strict=True)]
        places = [place for parts in placed for place in parts.values()]
        joints = [(start - 1, start + 1) for start, _ in places]
        means = _standard(self._transformer.means(window.tokens, [*window.places, *places, *joints]))
        wholes, of_parts, of_joints = np.split(means, [len(texts), len(texts) + len(places)])
        seams = np.hstack([np.roll(of_parts, 1, axis=0), of_joints, of_parts])
        rows = pairwise([0, *accumulate(map(len, placed))])
        return [
            SentenceStates(sentence, text, whole, list(parts), of_parts[first:last], seams[first:last])
            for sentence, text, whole, parts, (first, last) in zip(
                window.sentences, texts, wholes, placed, rows, strict=True
            )
        ]

    def _parts(self, text: str, place: Stretch) -> dict[Stretch, Stretch]:
        """Each part's characters in the sentence, and its tokens in the window."""
        spans = split_parts(text)
        cuts = [place[0] + len(self._transformer.tokenize(text[:end])) for _, end in spans[:-1]]
        if not all(first < last for first, last in pairwise([place[0], *cuts, place[1]])):
            return {(0, len(text)): place}  # The window holds only the start of it.
        return dict(zip(spans, pairwise([place[0], *cuts, place[1]]), strict=True))

    def _labelled(self, states: SentenceStates) -> Logits:
        kinds, categories = np.split(states.whole @ self._head + self._bias, [len(KINDS)])
        kinds[OBJECTION] += WORDS_VOTE * objection_odds(ngrams.predict("kind", [states.text])[0])
        heads, offset = load_weights(HEADS), states.sentence.start
        seams = (states.seams @ heads["seam"] + heads["seam.bias"])[:, 0].tolist()
        subjects = (states.parts @ self._head + self._bias)[:, len(KINDS) :]
        parts = [
            Part(offset + start, offset + end, seam, subject)
            for (start, end), seam, subject in zip(states.spans, seams, subjects, strict=True)
        ]
        moves = states.whole @ heads["move"] + heads["move.bias"]
        return Logits(states.sentence, kinds, categories, moves, parts)


def _standard(rows: Floats) -> Floats:
    standard: Floats = (rows - rows.mean(axis=1, keepdims=True)) / rows.std(axis=1, keepdims=True)
    return standard
