"""Runs the adapted encoder over a call, on ONNX Runtime."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from deal_agent.reader import base, ngrams
from deal_agent.reader.arrays import Floats
from deal_agent.reader.assembly import GRAPH, TOKENIZER
from deal_agent.reader.hub import open_session, threads
from deal_agent.reader.labels import CATEGORIES, KINDS, OBJECTION
from deal_agent.reader.scoring import objection_odds
from deal_agent.reader.windows import Sentence, Speech, Window, lay_out

# The basic model is weaker but goes wrong in other places, so it has a say in what is an objection.
WORDS_VOTE = 0.6


class Encoder:
    name = "roberta"

    def __init__(self, folder: Path) -> None:
        self._tokenize = base.load_tokenizer(folder / TOKENIZER)
        self._session = open_session(folder / GRAPH)

    def logits(self, turns: Sequence[Speech]) -> tuple[list[Sentence], Floats]:
        windows = lay_out(turns, self._tokenize)
        # A window to a thread: no padding, and the same answer whatever else is read with it.
        with ThreadPoolExecutor(threads()) as pool:
            rows = list(pool.map(self._read, windows))
        nothing = np.empty((0, len(KINDS) + len(CATEGORIES)), dtype=np.float32)
        logits = np.vstack([nothing, *rows])
        sentences = [sentence for window in windows for sentence in window.sentences]
        by_words = ngrams.predict("kind", [turns[turn].text[start:end] for turn, start, end in sentences])
        logits[:, OBJECTION] += WORDS_VOTE * objection_odds(by_words)
        return sentences, logits

    def _read(self, window: Window) -> Floats:
        tokens = np.array([base.START, *window.tokens, base.END], dtype=np.int64)
        pooling = np.zeros((len(window.places), len(tokens)), dtype=np.float32)
        for row, (start, end) in enumerate(window.places):
            pooling[row, start + 1 : end + 1] = 1 / (end - start)
        feed = {"tokens": tokens, "positions": np.arange(len(tokens), dtype=np.int64), "pooling": pooling}
        logits: Floats = self._session.run(None, feed)[0]
        return logits
