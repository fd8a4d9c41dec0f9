"""The models that read facts and concerns, behind the ledger's record of what they have already read."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from deal_agent.reader.arrays import Floats
from deal_agent.reader.embedding import DIMENSIONS, Embedder
from deal_agent.reader.entailment import EntailmentModel
from deal_agent.reader.inference import Inference, Judge, Pair
from deal_agent.reader.orders.model import HeardOrder, OrderModel
from deal_agent.reader.orders.offered import Offered
from deal_agent.reader.orders.opinions import reconsidered
from deal_agent.reader.orders.speech import Turn
from memory.digests import digest_of
from memory.model_outputs import ModelOutputs


@dataclass(frozen=True)
class RememberedEmbedder:
    """Two with one model are equal, whichever ledgers they write to."""

    model: Embedder
    outputs: ModelOutputs = field(compare=False)

    @property
    def name(self) -> str:
        return self.model.name

    def embed(self, texts: Sequence[str]) -> Floats:
        rows = self.outputs.of(_version_of(self.name), texts, self._run)
        return np.frombuffer(b"".join(rows), "<f4").astype(np.float32).reshape(len(texts), DIMENSIONS)

    def _run(self, texts: Sequence[str]) -> list[bytes]:
        return [row.astype("<f4").tobytes() for row in self.model.embed(texts)]


@dataclass(frozen=True)
class RememberedJudge:
    """It keeps the model's scores, and no verdict that is drawn from them."""

    model: Judge
    outputs: ModelOutputs

    def infer(self, pairs: Sequence[Pair]) -> list[Inference]:
        stored = self.outputs.of(_version_of("inference"), [json.dumps(pair) for pair in pairs], self._run)
        return [Inference(*json.loads(each)) for each in stored]

    def _run(self, texts: Sequence[str]) -> list[bytes]:
        pairs = [Pair(*json.loads(text)) for text in texts]
        return [json.dumps(each).encode() for each in self.model.infer(pairs)]


@dataclass(frozen=True)
class RememberedOrders:
    model: OrderModel
    judge: EntailmentModel | None
    outputs: ModelOutputs

    def hear(self, turns: tuple[Turn, ...], items: tuple[Offered, ...]) -> HeardOrder:
        def run(_: Sequence[str]) -> list[bytes]:
            return [self.model.hear(turns, items).model_dump_json().encode()]

        version = _version_of("orders" if self.model.meanings else "orders by spelling")
        heard = HeardOrder.model_validate_json(self.outputs.of(version, [repr((turns, items))], run)[0])
        return reconsidered(heard, turns, items, partial(self._leanings, self.judge)) if self.judge else heard

    def _leanings(self, judge: EntailmentModel, pairs: Sequence[tuple[str, str]]) -> list[float | None]:
        def run(texts: Sequence[str]) -> list[bytes]:
            return [
                json.dumps(each).encode() for each in judge.leanings([tuple(json.loads(e)) for e in texts])
            ]

        return [*map(json.loads, self.outputs.of(_version_of("leanings"), [*map(json.dumps, pairs)], run))]


def _version_of(name: str) -> str:
    """This package holds the weights, the pinned revisions, and the code that words each input."""
    return f"{name} {digest_of(Path(__file__).parent)}"
