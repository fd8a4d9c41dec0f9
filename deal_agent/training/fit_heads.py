"""Fits what tells one concern from the next: each objection's move, and the seams in a list of them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from deal_agent.reader.arrays import load_weights
from deal_agent.reader.encoder import HEADS, Encoder
from deal_agent.reader.labels import CATEGORIES, CONTINUES, OPENS, RETURNS
from deal_agent.reader.sentences import split_parts, split_sentences
from deal_agent.reader.windows import Sentence
from deal_agent.training.corpus import Deal
from deal_agent.training.examples import speeches
from deal_agent.training.fit_ngrams import feature_matrix, fit_linear
from deal_agent.training.store import save_weights

JUST_VOICED = 2  # turns
LISTS_WEIGHT = 3
"""Older deals often give a whole list one letter, so those that mark each item count for more."""


class Voiced(NamedTuple):
    """A sentence that carries an objection."""

    text: str
    move: int
    seams: set[int]
    """Where in it another concern starts."""


def fit_word_heads(deals: Sequence[Deal], with_lists: Sequence[Deal]) -> None:
    """Adds the basic reader's two models to the other word models."""
    voiced = [
        each for deal in _weighted(deals, with_lists) for call in voiced_in(deal) for each in call.values()
    ]
    parts = [
        (each.text[start:end], int(start in each.seams))
        for each in voiced
        for start, end in split_parts(each.text)[1:]
    ]
    weights = dict(load_weights("ngrams"))
    for name, labelled in (("move", [(each.text, each.move) for each in voiced]), ("seam", parts)):
        texts, labels = zip(*labelled, strict=True)
        weights[name], weights[f"{name}.bias"] = fit_linear(feature_matrix(texts), labels, strength=5)
    save_weights("ngrams", weights)


def fit_encoder_heads(deals: Sequence[Deal], encoder: Encoder) -> None:
    """Linear, on the encoder's states, which stay as they are."""
    moves, seams = [], []
    for deal in deals:
        for call, voiced in zip(deal.calls, voiced_in(deal), strict=True):
            for states in encoder.sentence_states(speeches(call)):
                if said := voiced.get(states.sentence):
                    moves.append((states.whole, said.move))
                    after_a_joint = zip(states.spans[1:], states.seams[1:], strict=True)
                    seams += [(row, int(start in said.seams)) for (start, _), row in after_a_joint]
    weights = {}
    for name, labelled, strength in (("move", moves, 0.003), ("seam", seams, 0.03)):
        rows, labels = zip(*labelled, strict=True)
        weights[name], weights[f"{name}.bias"] = fit_linear(np.array(rows), labels, strength=strength)
    save_weights(HEADS, weights)


def _weighted(deals: Sequence[Deal], with_lists: Sequence[Deal]) -> list[Deal]:
    return [*deals, *list(with_lists) * LISTS_WEIGHT]


def voiced_in(deal: Deal) -> Iterator[dict[Sentence, Voiced]]:
    """For each call."""
    heard: set[str] = set()
    for call in deal.calls:
        found, last_letter, last_turn = {}, "", 0
        for index, turn in enumerate(call):
            objections = [mark for mark in turn.marks if mark.label in CATEGORIES and mark.concerns]
            for start, end in split_sentences(turn.text):
                if marks := [mark for mark in objections if mark.start < end and start < mark.end]:
                    letters = [mark.concerns[0] for mark in marks]
                    goes_on = letters[0] == last_letter and index - last_turn <= JUST_VOICED
                    move = CONTINUES if goes_on else RETURNS if letters[0] in heard else OPENS
                    seams = {mark.start - start for mark in marks if mark.concerns[0] != letters[0]}
                    found[Sentence(index, start, end)] = Voiced(turn.text[start:end], move, seams)
                    heard.update(letters)
                    last_letter, last_turn = letters[-1], index
        yield found
