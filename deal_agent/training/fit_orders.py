"""Fits the networks that hear an order."""

import json
import random
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby, product
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence

from deal_agent.reader.orders.candidates import OF_AN_ITEM
from deal_agent.reader.orders.features import Features, token_of
from deal_agent.reader.orders.matches import Meanings
from deal_agent.reader.orders.model import NETWORK, VOCABULARY
from deal_agent.reader.orders.offered import PERIODS
from deal_agent.reader.orders.speech import sentences_in
from deal_agent.training.corpus import Deal
from deal_agent.training.descent import descend
from deal_agent.training.muon import Muon
from deal_agent.training.order_drills import drill_from
from deal_agent.training.order_examples import LabelledOrder
from deal_agent.training.order_lessons import NO_LABEL, Choices, Lesson, among_other_talk, lesson_from, varied
from deal_agent.training.order_network import Committee, OrderNetwork

MEMBERS, PASSES, RATE = 3, 4, 0.01
VERSIONS, DRILLS = 4, 2  # for each order
BATCH = 2500  # words, times the items that they are read for
FEWEST_USES = 6


def fit_orders(orders: Sequence[LabelledOrder], deals: Sequence[Deal], meanings: Meanings) -> None:
    tokens, lessons = prepare(orders, deals, meanings)
    members = [fit_member(len(tokens), lessons, seed) for seed in range(MEMBERS)]
    export(members, tokens, lessons[0].features)


def prepare(
    orders: Sequence[LabelledOrder], deals: Sequence[Deal], meanings: Meanings
) -> tuple[list[str], list[Lesson]]:
    chance, uses = random.Random(0), Counter[str]()
    for order in orders:
        uses.update({token_of(word) for each in sentences_in(order.turns) for word in each.words})
    tokens = sorted(token for token, count in uses.items() if count >= FEWEST_USES)
    vocabulary = {token: number for number, token in enumerate(tokens, 1)}
    calls, lessons = [call for deal in deals for call in deal.calls if call][::3], []
    for order, version in product(orders, range(VERSIONS)):
        heard = among_other_talk(order, calls, chance) if chance.random() < 0.07 else order
        # One version has no meanings, so that the same network serves where nothing was downloaded.
        given = meanings if version else None
        lessons.append(lesson_from(*varied(heard, chance.choice(orders), chance), vocabulary, given))
    for order in chance.choices(orders, k=DRILLS * len(orders)):
        given = meanings if chance.random() < 0.6 else None
        lessons.append(lesson_from(drill_from(order, chance), None, vocabulary, given))
    return tokens, lessons


def fit_member(tokens: int, lessons: Sequence[Lesson], seed: int) -> OrderNetwork:
    """Muon, for the matrices, gets further than AdamW in the few steps that one core allows."""
    torch.manual_seed(seed)
    network, chance = OrderNetwork(tokens, lessons[0].features), random.Random(seed)
    batches = [batch for _ in range(PASSES) for batch in _batches(lessons, chance)]
    matrices = [
        p
        for p in network.parameters()
        if p.ndim == 2 and min(p.shape) >= 16 and p is not network.tokens.weight
    ]
    descend(network, batches, partial(_loss, network), 0.6 * RATE, Muon(matrices, RATE))
    return network


def export(members: Sequence[OrderNetwork], tokens: Sequence[str], sample: Features) -> None:
    by_word, by_item = {0: "words"}, {0: "items"}
    axes = Features(by_word, by_word, by_word, by_item, by_item | {1: "words"})._asdict()  # type: ignore[arg-type]
    inputs = tuple(map(_tensor, sample))
    torch.onnx.export(
        Committee(members).eval(), inputs, NETWORK, input_names=[*axes], dynamic_axes=axes, dynamo=False
    )
    VOCABULARY.write_text(json.dumps(tokens), encoding="utf-8")


def _batches(lessons: Sequence[Lesson], chance: random.Random) -> list[list[Lesson]]:
    def by_size(each: Lesson) -> tuple[int, float]:
        return len(each.sold), len(each.features.tokens) * chance.uniform(0.9, 1.1)

    batches = []
    for items, alike in groupby(sorted(lessons, key=by_size), key=lambda each: len(each.sold)):
        batches.append(batch := list[Lesson]())
        for lesson in alike:
            if items * len(lesson.features.tokens) * len(batch) > BATCH:
                batches.append(batch := [])
            batch.append(lesson)
    chance.shuffle(batches)
    return batches


def _loss(network: OrderNetwork, batch: Sequence[Lesson]) -> Tensor:
    by_word = [each.features._replace(matches=each.features.matches.swapaxes(0, 1)) for each in batch]
    tokens, meanings, words, items, matches = (
        pad_sequence([*map(_tensor, each)], batch_first=True) for each in zip(*by_word, strict=True)
    )
    some_tokens = tokens * (torch.rand(tokens.shape) > 0.1)
    uses, of_items, of_words, whole = network(some_tokens, meanings, words, items, matches.transpose(1, 2))
    sold, periods = (
        torch.tensor([each.sold for each in batch]),
        torch.tensor([each.periods for each in batch]),
    )
    loss = binary_cross_entropy_with_logits(of_items[..., OF_AN_ITEM.index("sold")], sold, reduction="sum")
    how_often = of_items[..., -len(PERIODS) :].transpose(1, 2)
    loss += cross_entropy(how_often, periods, ignore_index=NO_LABEL, reduction="sum")
    for lesson, by_item, by_order in zip(batch, _flat(of_items, uses), _flat(whole, of_words), strict=True):
        loss += _surprise(by_item, lesson.quantities) + _surprise(by_order, lesson.of_the_order)
    return loss / 8


def _tensor(array: Any) -> Tensor:
    return torch.from_numpy(array if array.dtype == np.int64 else array.astype(np.float32))


def _flat(whole: Tensor, by_word: Tensor) -> Tensor:
    return torch.cat([torch.zeros_like(whole[..., :1]), whole, by_word.flatten(-2)], -1)


def _surprise(scores: Tensor, choices: Choices) -> Tensor:
    places = torch.from_numpy(choices.places)
    summed = scores.expand(len(places), -1).gather(1, places.flatten(1)).view_as(places).sum(2)
    possible, right = (
        summed.masked_fill(~torch.from_numpy(each), -torch.inf).logsumexp(1)
        for each in (choices.is_possible, choices.is_right)
    )
    return (possible - right) @ torch.from_numpy(choices.weights)
