"""The encoder in torch: frozen pretrained layers, low-rank adapters on the upper ones, and a linear head."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from deal_agent.reader import base
from deal_agent.reader.labels import CATEGORIES, KINDS

FROZEN = 3
RANK, SCALE = 16, 2.0

Weights = Mapping[str, Tensor]


class Projection(nn.Module):  # type: ignore[misc]
    def __init__(self, weights: Weights, name: str, adapted: bool) -> None:
        super().__init__()
        self.name, self.adapted = name, adapted
        self.weight, self.bias = weights[f"{name}.weight"], weights[f"{name}.bias"]
        if adapted:
            outputs, inputs = self.weight.shape
            self.down = nn.Parameter(torch.randn(RANK, inputs) * 0.6 / inputs**0.5)
            self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, 1)
        projected = functional.linear(rows, self.weight, self.bias)
        if self.adapted:
            projected = projected.addmm_(rows @ self.down.T, self.up.T, alpha=SCALE)
        return projected.unflatten(0, states.shape[:2])


class Layer(nn.Module):  # type: ignore[misc]
    def __init__(self, weights: Weights, index: int) -> None:
        super().__init__()
        self.weights, self.index = weights, index
        self.projections = nn.ModuleList(
            Projection(weights, base.part(index, name), adapted=index >= FROZEN) for name in base.PROJECTIONS
        )

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        *attention, mix, expand, shrink = self.projections
        query, key, value = (
            each(states).unflatten(-1, (base.HEADS, -1)).transpose(1, 2) for each in attention
        )
        heard = functional.scaled_dot_product_attention(query, key, value, present[:, None, None])
        states = states + mix(heard.transpose(1, 2).flatten(2))
        states = _norm(states, self.weights, base.part(self.index, base.ATTENTION_NORM))
        states = states + shrink(functional.gelu(expand(states)))
        return _norm(states, self.weights, base.part(self.index, base.OUTPUT_NORM))


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.weights = weights
        self.layers = nn.ModuleList(Layer(weights, index) for index in range(base.LAYERS))
        self.head = nn.Linear(base.WIDTH, len(KINDS) + len(CATEGORIES))
        nn.init.zeros_(self.head.weight)

    def lower(self, windows: Sequence[Sequence[int]]) -> list[Tensor]:
        """The frozen layers' output for each window. It never changes, so it is computed once."""
        states, present = _padded([self._embed([base.START, *tokens, base.END]) for tokens in windows])
        for layer in self.layers[:FROZEN]:
            states = layer(states, present)
        return [rows[kept].half() for rows, kept in zip(states, present, strict=True)]

    def forward(self, lower: Sequence[Tensor], places: Sequence[Sequence[tuple[int, int]]]) -> Tensor:
        """A row of logits for each sentence, from the mean of its tokens."""
        states, present = _padded([each.float() for each in lower])
        states = functional.dropout(states, 0.1, self.training)
        for layer in self.layers[FROZEN:]:
            states = layer(states, present)
        pooling = torch.zeros(sum(map(len, places)), *present.shape)
        spans = ((window, start, end) for window, each in enumerate(places) for start, end in each)
        for row, (window, start, end) in enumerate(spans):
            pooling[row, window, start + 1 : end + 1] = 1 / (end - start)
        means = functional.layer_norm(pooling.flatten(1) @ states.flatten(0, 1), (base.WIDTH,))
        return self.head(functional.dropout(means, 0.1, self.training))

    def adapter(self) -> dict[str, Tensor]:
        """What training changed. A projection's new weight is its old one plus `up @ down`."""
        changed = {"head.weight": self.head.weight, "head.bias": self.head.bias}
        for each in self.modules():
            if isinstance(each, Projection) and each.adapted:
                changed |= {f"{each.name}.up": each.up * SCALE, f"{each.name}.down": each.down}
        return {name: tensor.detach() for name, tensor in changed.items()}

    def _embed(self, tokens: list[int]) -> Tensor:
        positions = self.weights[base.POSITIONS][base.FIRST_POSITION :][: len(tokens)]
        summed = self.weights[base.WORDS][tokens] + positions + self.weights[base.SEGMENTS][0]
        return _norm(summed, self.weights, base.INPUT_NORM)


def _norm(states: Tensor, weights: Weights, name: str) -> Tensor:
    return functional.layer_norm(states, (base.WIDTH,), weights[f"{name}.weight"], weights[f"{name}.bias"])


def _padded(windows: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    states = nn.utils.rnn.pad_sequence(list(windows), batch_first=True)
    lengths = torch.tensor([len(each) for each in windows])
    return states, torch.arange(states.shape[1]) < lengths[:, None]
