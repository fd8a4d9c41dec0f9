"""Fits the linker on what the readers really found: which earlier concern does each remark belong to?"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from deal_agent.reader import LocalReading, Reader
from deal_agent.reader.arrays import Floats
from deal_agent.reader.embedding import Embedder
from deal_agent.reader.labels import CATEGORIES
from deal_agent.reader.lexicon import stems
from deal_agent.reader.likeness import likeness, likeness_in_meaning
from deal_agent.reader.ngrams import BUCKETS, bucket_of
from deal_agent.training.calls import calls_of
from deal_agent.training.corpus import Deal
from deal_agent.training.examples import kind_and_category, mark_on
from deal_agent.training.fit_ngrams import fit_linear
from deal_agent.training.measure import ReadDeal
from deal_agent.training.store import save_weights
from memory import Evidence, Kind, Observation, Span
from memory.readings import evidence_for

HIDDEN, STEPS = 12, 250
DECAY = {"join": 0.005, "settle": 0.01}  # Acceptances are few.
# In use the linker builds on its own mistakes, so a second replay of each deal loses and strands mentions.
MISSED, STRANDED = 0.15, 0.3

_LINKED: dict[str | None, Kind] = {"objection": "objection", "accept": "acceptance"}


class Choice(NamedTuple):
    task: str
    plain: Floats
    meaning: Floats | None
    right: list[bool]
    """For each thread."""


def fit_linker(read: Sequence[ReadDeal]) -> None:
    """The plain networks learn from every reading, and the others from those that have vectors."""
    chance = random.Random(0)
    choices = [choice for deal in read for slips in (None, chance) for choice in _replay(deal, slips)]
    weights: dict[str, Floats] = {}
    for task in ("join", "settle"):
        examples = [each for each in choices if each.task == task]
        views = {
            "plain": [(each.plain, each.right) for each in examples],
            "meaning": [
                (np.hstack([e.plain, e.meaning]), e.right) for e in examples if e.meaning is not None
            ],
        }
        for view, labelled in views.items():
            fitted = _fit(labelled, DECAY[task]).state_dict()
            weights |= {f"{task}.{view}.{key}": value.numpy() for key, value in fitted.items()}
    save_weights("linker", weights)


def as_labelled(deal: Deal, reader: Reader) -> ReadDeal:
    """The labels as a reading, with whole quotes and no moves, as a hosted model would give it."""
    calls, readings = calls_of(deal), []
    for call, turns in zip(calls, deal.calls, strict=True):
        seen = []
        for index, mark in ((index, mark) for index, turn in enumerate(turns) for mark in turn.marks):
            kind, name = kind_and_category(deal, mark)
            if kind in _LINKED:
                category = next((each for each in CATEGORIES if each == name), None)
                span = Span(call.id, index, mark.start, mark.end)
                seen.append(Observation(_LINKED[kind], span, category=category, confidence=0.9))
        readings.append(LocalReading(reader.with_vectors(call, seen), []))
    return ReadDeal(deal, calls, readings)


def _replay(read: ReadDeal, slips: random.Random | None) -> Iterator[Choice]:
    calls = {call.id: call for call in read.calls}
    threads: list[list[Evidence]] = []
    letters: list[str | None] = []
    settled: set[int] = set()
    for said, concerns in _remarks(read):
        if threads and concerns is not None:
            task = "join" if said.kind == "objection" else "settle"
            right = [letter in concerns for letter in letters]
            plain = likeness(said, threads, calls, settled)
            yield Choice(task, plain, likeness_in_meaning(said, threads), right)
        if slips and slips.random() < MISSED:
            continue
        if said.kind == "acceptance":
            settled |= {at for at, letter in enumerate(letters) if letter in (concerns or ())}
            continue
        letter = concerns[0] if concerns else None
        if letter and letter in letters and not (slips and slips.random() < STRANDED):
            threads[letters.index(letter)].append(said)
            settled.discard(letters.index(letter))
        else:
            threads.append([said])
            letters.append(letter)


def _remarks(read: ReadDeal) -> Iterator[tuple[Evidence, tuple[str, ...] | None]]:
    """Each with the concerns that it truly voices or settles; None where the labels do not say."""
    for turns, call, reading in zip(read.deal.calls, read.calls, read.readings, strict=True):
        for seen in reading.observations:
            mark = mark_on(turns[seen.span.turn], seen.span.start, seen.span.end)
            if seen.kind == "objection":
                is_voiced = mark is not None and mark.label in (*CATEGORIES, "maybe")
                yield evidence_for(call, "", seen), (mark.concerns or None) if mark and is_voiced else ()
            elif seen.kind == "acceptance":
                yield evidence_for(call, "", seen), mark.concerns if mark and mark.label == "accept" else ()


def fit_topics(deals: Sequence[Deal], embedder: Embedder) -> None:
    """Fits the category that an embedding sounds like, and how rare each stem is. The linker uses both."""
    labelled = [
        (turn.text[mark.start : mark.end], CATEGORIES.index(category))
        for deal in deals
        for turn in (turn for call in deal.calls for turn in call)
        for mark in turn.marks
        if (category := kind_and_category(deal, mark)[1])
    ]
    texts, labels = zip(*labelled, strict=True)
    embeddings = embedder.embed(texts)
    topic, bias = fit_linear(embeddings, labels, strength=2)
    mean = embeddings.mean(axis=0)
    save_weights("topics", {"mean": mean, "topic": topic, "topic.bias": bias, "rarity": rarities(deals)})


def rarities(deals: Sequence[Deal]) -> Floats:
    """By bucket: 1 for a stem that no deal uses, and 0 for one that all do."""
    spoken = (" ".join(turn.text for call in deal.calls for turn in call) for deal in deals)
    uses = Counter(bucket for text in spoken for bucket in set(map(bucket_of, stems(text))))
    counts = np.array([uses[bucket] for bucket in range(BUCKETS)], dtype=np.float32)
    rarity: Floats = 1 - np.log1p(counts) / np.log1p(len(deals))
    return rarity


class _Network(nn.Module):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, HIDDEN)
        self.out = nn.Linear(width + HIDDEN, 1)
        self.rivalry = nn.Parameter(torch.tensor([0.5]))

    def forward(self, features: Tensor, owner: Tensor) -> Tensor:
        """`owner` says which remark each row is for."""
        hidden = self.hidden(features).tanh()
        direct, corrected = self.out.weight[0].split([features.shape[1], HIDDEN])
        scores = features @ direct + hidden @ corrected + self.out.bias
        odds = scores.double().exp()
        totals = odds.new_zeros(int(owner[-1]) + 1).index_add(0, owner, odds)
        return scores - self.rivalry * (totals[owner] - odds).clamp(min=0).log1p().float()


def _fit(labelled: Sequence[tuple[Floats, list[bool]]], decay: float) -> _Network:
    torch.manual_seed(0)
    rows = torch.from_numpy(np.concatenate([features for features, _ in labelled]))
    is_right = torch.tensor([each for _, right in labelled for each in right]).float()
    owner = torch.repeat_interleave(torch.tensor([len(right) for _, right in labelled]))
    network = _Network(rows.shape[1])
    optimiser = torch.optim.Adam(network.parameters(), lr=0.03)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.05, STEPS)
    for _ in range(STEPS):
        errors = functional.binary_cross_entropy_with_logits(network(rows, owner), is_right, reduction="sum")
        size = network.hidden.weight.square().sum() + network.out.weight.square().sum()
        optimiser.zero_grad()
        (errors / len(labelled) + decay * size).backward()
        optimiser.step()
        schedule.step()
    return network
