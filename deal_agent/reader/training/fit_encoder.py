"""Trains the encoder's adapter, saving it after each epoch."""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor

from deal_agent.reader import base
from deal_agent.reader.hub import fetch
from deal_agent.reader.labels import ACCEPT, CATEGORIES, KINDS, OBJECTION
from deal_agent.reader.training.corpus import Deal, Turn
from deal_agent.reader.training.examples import kind_and_category, mark_on, speeches, unpunctuated
from deal_agent.reader.training.network import Network
from deal_agent.reader.training.store import save_weights
from deal_agent.reader.windows import Window, lay_out

EPOCHS = 4
RATE, WARM_UP = 8e-4, 0.05
BATCH = 640  # tokens
UNPUNCTUATED = 0.06  # of the calls
ACCEPT_WEIGHT = 2  # Acceptances are rare, and easily taken for small talk.

log = logging.getLogger(__name__)


class Label(NamedTuple):
    """At least one of these sentences of a window is of one of these kinds."""

    sentences: list[int]
    kinds: list[int]
    category: int | None = None


@dataclass
class Example:
    window: Window
    labels: list[Label]
    lower: Tensor | None = None


def fit_encoder(deals: Sequence[Deal]) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    chance = random.Random(0)
    tokenize = base.load_tokenizer(fetch(base.REPOSITORY, "tokenizer.json", models=None))
    network = Network(load_file(fetch(base.REPOSITORY, "model.safetensors", models=None)))
    examples = [example for deal in deals for example in _examples(deal, tokenize, chance)]
    log.info("%d windows, %d tokens", len(examples), sum(len(each.window.tokens) for each in examples))

    epochs = [_batches(examples, chance) for _ in range(EPOCHS)]
    steps = sum(map(len, epochs))
    optimiser = torch.optim.AdamW(
        network.parameters(), RATE, betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / steps / WARM_UP, (1 - step / steps) / (1 - WARM_UP))
    )
    for epoch, batches in enumerate(epochs, 1):
        total = 0.0
        for done, batch in enumerate(batches, 1):
            loss = _loss(network, batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            total += loss.item()
            if done % 50 == 0 or done == len(batches):
                log.info("Epoch %d, batch %d of %d: loss %.3f", epoch, done, len(batches), total / done)
        save_weights("adapter", {name: tensor.numpy() for name, tensor in network.adapter().items()})


def _examples(deal: Deal, tokenize: Callable[[str], list[int]], chance: random.Random) -> Iterator[Example]:
    for written in deal.calls:
        call = [unpunctuated(turn) for turn in written] if chance.random() < UNPUNCTUATED else written
        for window in lay_out(speeches(call), tokenize):
            if labels := list((_coarse_labels if deal.coarse else _labels)(deal, call, window)):
                yield Example(window, labels)


def _labels(deal: Deal, call: Sequence[Turn], window: Window) -> Iterator[Label]:
    for index, (turn, start, end) in enumerate(window.sentences):
        kind, category = kind_and_category(deal, mark_on(call[turn], start, end))
        if kind:
            yield Label([index], [KINDS.index(kind)], CATEGORIES.index(category) if category else None)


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
    """Batches of windows of about one length, so that little is spent on padding."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda each: len(each.window.tokens) + 6 * chance.random()):
        if sum(len(each.window.tokens) for each in batches[-1]) >= BATCH:
            batches.append([])
        batches[-1].append(example)
    chance.shuffle(batches)
    return batches


def _loss(network: Network, batch: Sequence[Example]) -> Tensor:
    if batch[0].lower is None:
        with torch.no_grad():
            for example, lower in zip(
                batch, network.lower([each.window.tokens for each in batch]), strict=True
            ):
                example.lower = lower
    logits = network([each.lower for each in batch], [each.window.places for each in batch])
    losses = []
    for example, rows in zip(batch, logits.split([len(each.window.places) for each in batch]), strict=True):
        kinds, categories = rows[:, : len(KINDS)].log_softmax(1), rows[:, len(KINDS) :].log_softmax(1)
        for label in example.labels:
            fits = kinds[label.sentences][:, label.kinds].logsumexp(1)
            best = label.sentences[int(fits.argmax())]
            # Objection or not is the decision that matters most, so it counts a second time.
            side = [each for each in range(len(KINDS)) if (each == OBJECTION) == (OBJECTION in label.kinds)]
            weight = ACCEPT_WEIGHT if label.kinds == [ACCEPT] else 1
            losses += [-0.6 * weight * fits.max(), -0.6 * kinds[best, side].logsumexp(0)]
            if label.category is not None:
                losses.append(-categories[best, label.category])
    return torch.stack(losses).sum() / 40
