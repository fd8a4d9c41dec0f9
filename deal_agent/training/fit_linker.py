"""Fits the linker on what the readers really found: which earlier concern does each remark belong to?"""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from deal_agent.reader.arrays import Floats
from deal_agent.reader.embedding import Embedder
from deal_agent.reader.inference import InferenceModel
from deal_agent.reader.labels import CATEGORIES
from deal_agent.reader.lexicon import stems
from deal_agent.reader.likeness import likeness, likeness_in_meaning
from deal_agent.reader.link_opinions import WEIGHTS as OPINIONS
from deal_agent.reader.link_opinions import in_doubt, opinion_features, pair_of
from deal_agent.reader.linking import link_logits, task_of
from deal_agent.reader.ngrams import BUCKETS, bucket_of
from deal_agent.training.corpus import Deal
from deal_agent.training.examples import kind_and_category
from deal_agent.training.fit_ngrams import fit_linear
from deal_agent.training.link_examples import replay
from deal_agent.training.measure import ReadDeal
from deal_agent.training.store import save_weights

HIDDEN, STEPS = 12, 250
DECAY = {"join": 0.005, "settle": 0.01}  # Acceptances are few.
OPINION_STRENGTH, STATES_SCALE = 9, 0.013
"""The model's many states are shrunk beside the linker's own logit, so that they are held back more."""


def fit_linker(read: Sequence[ReadDeal]) -> None:
    """The plain networks learn from every reading, and the others from those that have vectors."""
    chance = random.Random(0)
    examples = defaultdict(list)
    for choice in (choice for deal in read for slips in (None, chance) for choice in replay(deal, slips)):
        remark, threads, calls, settled, right = choice
        plain = likeness(remark, threads, calls, settled)
        examples[task_of(remark), "plain"].append((plain, right))
        if (meaning := likeness_in_meaning(remark, threads)) is not None:
            examples[task_of(remark), "meaning"].append((np.hstack([plain, meaning]), right))
    weights: dict[str, Floats] = {}
    for (task, view), labelled in examples.items():
        fitted = _fit(labelled, DECAY[task]).state_dict()
        weights |= {f"{task}.{view}.{key}": value.numpy() for key, value in fitted.items()}
    save_weights("linker", weights)


def fit_link_opinions(read: Sequence[ReadDeal], model: InferenceModel) -> None:
    """Linear, on the links that the linker is in doubt about. So it comes after the linker."""
    rows, labels = [], []
    for remark, threads, calls, settled, right in (choice for deal in read for choice in replay(deal)):
        logits = link_logits(remark, threads, calls, settled)
        if doubted := in_doubt(remark, threads, logits):
            states = model.states([pair_of(remark, threads[at], calls) for at in doubted])
            rows.append(opinion_features(remark, logits[doubted], states))
            labels += [right[at] for at in doubted]
    features, width = np.vstack(rows), states.shape[1]
    mean, scale = features.mean(axis=0), np.ones(features.shape[1])
    scale[-width:] = STATES_SCALE / features[:, -width:].std(axis=0)
    weight, bias = fit_linear((features - mean) * scale, labels, strength=OPINION_STRENGTH)
    # Rounded as they will be stored, or the errors of so many weights would shift every logit.
    stored = (weight[:, 0] * scale).astype(np.float16)
    save_weights(OPINIONS, {"weight": stored, "bias": bias - mean @ stored})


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
