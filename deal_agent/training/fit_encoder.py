"""Trains the encoder's adapter, in three stages."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

import torch
from platformdirs import user_cache_path
from torch import Tensor, nn
from torch.nn import functional

from deal_agent.reader.base import ROBERTA, Tokenize
from deal_agent.reader.encoder import ADAPTER
from deal_agent.reader.labels import ACCEPT, CATEGORIES, KINDS, MOVES, OBJECTION
from deal_agent.reader.windows import Sentence, Window, lay_out
from deal_agent.training.corpus import Deal, Turn
from deal_agent.training.descent import descend
from deal_agent.training.examples import kind_and_category, mark_on, speeches, unpunctuated
from deal_agent.training.fit_heads import Voiced, voiced_in
from deal_agent.training.network import DROPOUT, Network, Weights
from deal_agent.training.store import save_weights

FROZEN = 3  # layers
DRILL_EPOCHS, DRILL_RATE = 2, 9e-4
EPOCHS, RATE = 2, 7e-4
POLISH_EPOCHS, POLISH_RATE = 2, 4e-4
REVISED = 0.15  # of the stage before, in each epoch
FIRST_STAGE = 0.4  # its share of the final weights
BATCH = 640  # tokens
UNPUNCTUATED = 0.06  # of the calls
ACCEPT_WEIGHT = 2  # Acceptances are rare, and easily taken for small talk.
MOVE_WEIGHT = 0.7

STAGES = user_cache_path("deal-agent") / "training"


class Label(NamedTuple):
    """At least one of these sentences of a window is of one of these kinds."""

    sentences: list[int]
    kinds: list[int]
    category: int | None = None
    move: int | None = None


class Example(NamedTuple):
    window: Window
    labels: list[Label]


class Tagger(Network):
    """Gives each sentence a row of logits, from the mean of its tokens."""

    def __init__(self) -> None:
        super().__init__(ROBERTA, frozen=FROZEN)
        self.head = nn.Linear(ROBERTA.width, len(KINDS) + len(CATEGORIES))
        # Not kept. It makes the states show what the `heads` step will look for in them.
        self.moves = nn.Linear(ROBERTA.width, len(MOVES))
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.moves.weight)

    def forward(self, windows: Sequence[Window]) -> Tensor:
        means = [
            states[start + 1 : end + 1].mean(0)
            for window, states in zip(windows, self.states([each.tokens for each in windows]), strict=True)
            for start, end in window.places
        ]
        standard = functional.layer_norm(torch.stack(means), (ROBERTA.width,))
        rows = functional.dropout(standard, DROPOUT, self.training)
        return torch.hstack([self.head(rows), self.moves(rows)])

    def adapter(self) -> dict[str, Tensor]:
        return {**super().adapter(), **self.head.state_dict(prefix="head.")}

    def resume(self, adapter: Weights) -> None:
        super().resume(adapter)
        self.head.load_state_dict({name: adapter[f"head.{name}"] for name in ("weight", "bias")})


def drill_encoder(drills: Sequence[Deal]) -> None:
    """The first stage, on speech that was written to show each label."""
    tagger, chance = Tagger(), random.Random(0)
    _train(tagger, [_examples(drills, tagger.tokenize, chance)] * DRILL_EPOCHS, DRILL_RATE, chance)
    _keep("drill", tagger.adapter())


def fit_encoder(calls: Sequence[Deal], drills: Sequence[Deal]) -> None:
    """The second stage, on calls that were labelled only after they were written."""
    tagger, chance, drilled = Tagger(), random.Random(1), _kept("drill")
    tagger.resume(drilled)
    examples, known = (_examples(each, tagger.tokenize, chance) for each in (calls, drills))
    _train(tagger, [examples + _some(known, REVISED, chance) for _ in range(EPOCHS)], RATE, chance)
    _keep("encoder", {name: _blended(name, drilled[name], each) for name, each in tagger.adapter().items()})


def polish_encoder(untidy: Sequence[Deal], calls: Sequence[Deal], drills: Sequence[Deal]) -> None:
    """The last stage, on quick exchanges that are full of asides and unannounced acceptances."""
    tagger, chance = Tagger(), random.Random(2)
    tagger.resume(_kept("encoder"))
    examples, known, drilled = (_examples(each, tagger.tokenize, chance) for each in (untidy, calls, drills))
    epochs = [
        examples + _some(known, REVISED, chance) + _some(drilled, REVISED / 3, chance)
        for _ in range(POLISH_EPOCHS)
    ]
    _train(tagger, epochs, POLISH_RATE, chance)
    save_weights(ADAPTER, {name: tensor.numpy() for name, tensor in tagger.adapter().items()})


def _keep(step: str, adapter: Weights) -> None:
    STAGES.mkdir(parents=True, exist_ok=True)
    torch.save(adapter, STAGES / f"{step}.pt")


def _kept(step: str) -> Weights:
    if not (file := STAGES / f"{step}.pt").is_file():
        raise SystemExit(f"This step carries on from the `{step}` step; run that one first.")
    adapter: Weights = torch.load(file)
    return adapter


def _some(examples: Sequence[Example], share: float, chance: random.Random) -> list[Example]:
    return chance.sample(examples, round(share * len(examples)))


def _blended(name: str, first: Tensor, second: Tensor) -> Tensor:
    """A mean of the two stages' weights keeps the first one's hold on plain speech."""
    if name.endswith(".down"):  # Side by side, two low-rank changes multiply out to their sum.
        return torch.vstack([second, first])
    parts = (1 - FIRST_STAGE) * second, FIRST_STAGE * first
    return torch.hstack(parts) if name.endswith(".up") else torch.add(*parts)


def _train(tagger: Tagger, epochs: Sequence[Sequence[Example]], rate: float, chance: random.Random) -> None:
    batches = [batch for examples in epochs for batch in _batches(examples, chance)]
    descend(tagger, batches, partial(_loss, tagger), rate)


def _examples(deals: Sequence[Deal], tokenize: Tokenize, chance: random.Random) -> list[Example]:
    examples = []
    for deal in deals:
        calls = [list(map(unpunctuated, c)) if chance.random() < UNPUNCTUATED else c for c in deal.calls]
        for call, voiced in zip(calls, voiced_in(replace(deal, calls=calls)), strict=True):
            for window in lay_out(speeches(call), tokenize):
                found = (
                    _coarse_labels(deal, call, window) if deal.coarse else _labels(deal, call, window, voiced)
                )
                if labels := list(found):
                    examples.append(Example(window, labels))
    return examples


def _labels(
    deal: Deal, call: Sequence[Turn], window: Window, voiced: Mapping[Sentence, Voiced]
) -> Iterator[Label]:
    for index, sentence in enumerate(window.sentences):
        kind, category = kind_and_category(deal, mark_on(call[sentence.turn], sentence.start, sentence.end))
        if kind:
            move = voiced[sentence].move if sentence in voiced else None
            yield Label([index], [KINDS.index(kind)], CATEGORIES.index(category) if category else None, move)


def _coarse_labels(deal: Deal, call: Sequence[Turn], window: Window) -> Iterator[Label]:
    for turn, group in groupby(enumerate(window.sentences), key=lambda pair: pair[1].turn):
        sentences = [index for index, _ in group]
        kind, category = kind_and_category(deal, next(iter(call[turn].marks), None))
        if kind and kind != "none":
            yield Label(sentences, [KINDS.index(kind)], CATEGORIES.index(category) if category else None)
        if kind != "objection":
            excluded = (OBJECTION,) if kind in ("accept", None) else (OBJECTION, ACCEPT)
            harmless = [each for each in range(len(KINDS)) if each not in excluded]
            yield from (Label([index], harmless) for index in sentences)


def _batches(examples: Sequence[Example], chance: random.Random) -> list[list[Example]]:
    batches: list[list[Example]] = [[]]
    for example in chance.sample(examples, len(examples)):
        if sum(len(each.window.tokens) for each in batches[-1]) >= BATCH:
            batches.append([])
        batches[-1].append(example)
    return batches


def _loss(tagger: Tagger, batch: Sequence[Example]) -> Tensor:
    logits = tagger([each.window for each in batch])
    losses = []
    for example, rows in zip(batch, logits.split([len(each.window.places) for each in batch]), strict=True):
        parts = rows.split([len(KINDS), len(CATEGORIES), len(MOVES)], dim=1)
        kinds, categories, moves = (each.log_softmax(1) for each in parts)
        for label in example.labels:
            fits = kinds[label.sentences][:, label.kinds].logsumexp(1)
            best = label.sentences[int(fits.argmax())]
            # Objection or not is the decision that matters most, so it counts a second time.
            side = [each for each in range(len(KINDS)) if (each == OBJECTION) == (OBJECTION in label.kinds)]
            weight = ACCEPT_WEIGHT if label.kinds == [ACCEPT] else 1
            losses += [-0.6 * weight * fits.max(), -0.6 * kinds[best, side].logsumexp(0)]
            if label.category is not None:
                losses.append(-categories[best, label.category])
            if label.move is not None:
                losses.append(-MOVE_WEIGHT * moves[best, label.move])
    return torch.stack(losses).sum() / 40
