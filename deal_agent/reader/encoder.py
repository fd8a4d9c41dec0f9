"""Labels a call's sentences with the adapted roberta-base."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from deal_agent.reader import ngrams
from deal_agent.reader.arrays import Floats, load_weights
from deal_agent.reader.assembly import assembled
from deal_agent.reader.base import ROBERTA
from deal_agent.reader.hub import Progress
from deal_agent.reader.labels import CATEGORIES, KINDS, OBJECTION
from deal_agent.reader.scoring import objection_odds
from deal_agent.reader.transformer import Transformer, each_apart
from deal_agent.reader.windows import Sentence, Speech, Window, lay_out

ADAPTER = "reader"
# The basic model is weaker but goes wrong in other places, so it has a say in what is an objection.
WORDS_VOTE = 0.6


def assemble_encoder(*, models: Path | None = None, progress: Progress | None = None) -> Path:
    return assembled(ROBERTA, ADAPTER, models=models, progress=progress)


class Encoder:
    name = "roberta"

    def __init__(self, folder: Path) -> None:
        self._transformer = Transformer(ROBERTA, folder)
        adapter = load_weights(ADAPTER)
        self._head, self._bias = adapter["head.weight"].T, adapter["head.bias"]

    def logits(self, turns: Sequence[Speech]) -> tuple[list[Sentence], Floats]:
        windows = lay_out(turns, self._transformer.tokenize)
        nothing = np.empty((0, len(KINDS) + len(CATEGORIES)), dtype=np.float32)
        logits = np.vstack([nothing, *each_apart(self._read, windows)])
        sentences = [sentence for window in windows for sentence in window.sentences]
        by_words = ngrams.predict("kind", [turns[turn].text[start:end] for turn, start, end in sentences])
        logits[:, OBJECTION] += WORDS_VOTE * objection_odds(by_words)
        return sentences, logits

    def _read(self, window: Window) -> Floats:
        means = self._transformer.means(window.tokens, window.places)
        standard = (means - means.mean(axis=1, keepdims=True)) / means.std(axis=1, keepdims=True)
        logits: Floats = standard @ self._head + self._bias
        return logits
