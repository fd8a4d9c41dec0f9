"""A base model in torch: frozen pretrained layers, with low-rank adapters on the upper ones."""

from collections.abc import Mapping, Sequence

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from deal_agent.reader import base
from deal_agent.reader.base import Base
from deal_agent.reader.hub import fetch

RANK, SCALE = 16, 2.0
DROPOUT = 0.1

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

    def forward(self, rows: Tensor) -> Tensor:
        projected = functional.linear(rows, self.weight, self.bias)
        if self.adapted:
            projected = projected.addmm_(rows @ self.down.T, self.up.T, alpha=SCALE)
        return projected


class Layer(nn.Module):  # type: ignore[misc]
    def __init__(self, model: Base, weights: Weights, index: int, adapted: bool) -> None:
        super().__init__()
        self.model, self.weights, self.index = model, weights, index
        self.projections = nn.ModuleList(
            Projection(weights, base.part(index, name), adapted) for name in base.PROJECTIONS
        )

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        """`states` holds every text's tokens end to end. Only attention, which is cheap, sees padding."""
        *attention, mix, expand, shrink = self.projections
        query, key, value = (_by_head(each(states), present) for each in attention)
        heard = functional.scaled_dot_product_attention(query, key, value, present[:, None, None])
        states = states + mix(heard.transpose(1, 2).flatten(2)[present])
        states = _norm(states, self.model, self.weights, base.part(self.index, base.ATTENTION_NORM))
        states = states + shrink(functional.gelu(expand(states)))
        return _norm(states, self.model, self.weights, base.part(self.index, base.OUTPUT_NORM))


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, model: Base, *, frozen: int) -> None:
        super().__init__()
        torch.manual_seed(0)
        torch.set_flush_denormal(True)
        stored = load_file(fetch(model.repository, "model.safetensors", models=None, revision=model.revision))
        self.model, self.frozen = model, frozen
        self.weights = {name.removeprefix(model.prefix): tensor for name, tensor in stored.items()}
        self.tokenize = base.load_tokenizer(
            fetch(model.repository, "tokenizer.json", models=None, revision=model.revision)
        )
        self.layers = nn.ModuleList(
            Layer(model, self.weights, index, adapted=index >= frozen) for index in range(model.layers)
        )
        self._lower: dict[tuple[int, ...], Tensor] = {}

    def states(self, texts: Sequence[Sequence[int]]) -> Sequence[Tensor]:
        """The last layer's output for each text, its two enclosing tokens included."""
        keys = [tuple(tokens) for tokens in texts]
        # The frozen layers' output never changes, so it is computed once.
        if unseen := [key for key in keys if key not in self._lower]:
            with torch.no_grad():
                lower = _through(self.layers[: self.frozen], [self._embed(key) for key in unseen])
            self._lower |= {key: rows.half() for key, rows in zip(unseen, lower, strict=True)}
        inputs = [functional.dropout(self._lower[key].float(), DROPOUT, self.training) for key in keys]
        return _through(self.layers[self.frozen :], inputs)

    def adapter(self) -> dict[str, Tensor]:
        """What training changed. A projection's new weight is its old one plus `up @ down`."""
        changed: dict[str, Tensor] = {}
        for each in self.modules():
            if isinstance(each, Projection) and each.adapted:
                changed |= {f"{each.name}.up": each.up * SCALE, f"{each.name}.down": each.down}
        return {name: tensor.detach() for name, tensor in changed.items()}

    def resume(self, adapter: Weights) -> None:
        """Carries on from an adapter, whatever its rank."""
        for each in self.modules():
            if isinstance(each, Projection) and each.adapted:
                each.up = nn.Parameter(adapter[f"{each.name}.up"] / SCALE)
                each.down = nn.Parameter(adapter[f"{each.name}.down"].clone())

    def _embed(self, tokens: Sequence[int]) -> Tensor:
        enclosed = [self.model.start, *tokens, self.model.end]
        positions = self.weights[base.POSITIONS][self.model.first_position :][: len(enclosed)]
        summed = self.weights[base.WORDS][enclosed] + positions + self.weights[base.SEGMENTS][0]
        return _norm(summed, self.model, self.weights, base.INPUT_NORM)


def _through(layers: Sequence[Layer], texts: Sequence[Tensor]) -> Sequence[Tensor]:
    lengths = [len(each) for each in texts]
    states, present = torch.cat(list(texts)), torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    for layer in layers:
        states = layer(states, present)
    return list(states.split(lengths))


def _by_head(rows: Tensor, present: Tensor) -> Tensor:
    padded = rows.new_zeros(*present.shape, rows.shape[1]).index_put_((present,), rows)
    return padded.unflatten(-1, (base.HEADS, -1)).transpose(1, 2)


def _norm(states: Tensor, model: Base, weights: Weights, name: str) -> Tensor:
    scale, shift = weights[f"{name}.weight"], weights[f"{name}.bias"]
    return functional.layer_norm(states, (model.width,), scale, shift, model.epsilon)
