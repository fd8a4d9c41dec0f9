"""Runs the adapted encoder over a call, on ONNX Runtime."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from deal_agent.reader import base
from deal_agent.reader.arrays import Floats
from deal_agent.reader.assembly import GRAPH, TOKENIZER
from deal_agent.reader.hub import open_session, threads
from deal_agent.reader.labels import CATEGORIES, KINDS
from deal_agent.reader.windows import Sentence, Speech, Window, lay_out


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
        return [sentence for window in windows for sentence in window.sentences], np.vstack([nothing, *rows])

    def _read(self, window: Window) -> Floats:
        tokens = np.array([base.START, *window.tokens, base.END], dtype=np.int64)
        pooling = np.zeros((len(window.places), len(tokens)), dtype=np.float32)
        for row, (start, end) in enumerate(window.places):
            pooling[row, start + 1 : end + 1] = 1 / (end - start)
        feed = {"tokens": tokens, "positions": np.arange(len(tokens), dtype=np.int64), "pooling": pooling}
        logits: Floats = self._session.run(None, feed)[0]
        return logits
