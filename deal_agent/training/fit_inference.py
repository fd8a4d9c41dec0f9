"""Fits the two linear heads on the inference model, which itself stays as it was published."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from deal_agent.facts.features import Sheet
from deal_agent.reader.arrays import Floats
from deal_agent.reader.embedding import Embedder
from deal_agent.reader.inference import WEIGHTS, InferenceModel, Pair
from deal_agent.training.corpus import Deal
from deal_agent.training.fit_ranker import concerns_of
from deal_agent.training.measure_facts import facts_of, relations_of
from deal_agent.training.needs import Need
from deal_agent.training.store import save_weights

MOST_OF_A_KIND = 250
SHRINKAGE = 0.5


def fit_inference(
    needs: Sequence[Need],
    sheets: Sequence[Deal],
    deals: Sequence[Deal],
    matcher: Embedder,
    model: InferenceModel,
) -> None:
    meets, misses, others = (model.states(pairs) for pairs in examples(needs, sheets, matcher))
    # Never on `deals`, so that the ranker, which learns from those, sees this head's real errors.
    bears = _fit_head(np.vstack([meets, misses]), others)
    spoken = [each for deal in deals for each in _as_spoken(deal, matcher)]
    met, missed = (model.states([pair for was, pair in spoken if was == it]) for it in ("meets", "misses"))
    satisfies = _fit_head(np.vstack([meets, met]), np.vstack([misses, missed]))
    weights, biases = zip(bears, satisfies, strict=True)
    save_weights(WEIGHTS, {"weight": np.array(weights).T, "bias": np.array(biases)})


def examples(needs: Sequence[Need], sheets: Sequence[Deal], matcher: Embedder) -> list[list[Pair]]:
    """Pairs in which the fact meets the need, falls short of it, and is about something else."""
    found: dict[str, list[Pair]] = {"meets": [], "misses": [], "other": []}
    for sheet in sheets:
        for relation, pair in _pairs(sheet, matcher):
            found[relation].append(pair)
    meets, misses, others = (
        random.Random(0).sample(pairs, len(pairs))[:MOST_OF_A_KIND] for pairs in found.values()
    )
    meets += [Pair(need.meets, need.said) for need in needs]
    misses += [Pair(need.short, need.said) for need in needs]
    return [meets, misses, others]


def _pairs(sheet: Deal, matcher: Embedder) -> Iterator[tuple[str, Pair]]:
    """Each concern as it was first put, with its own facts and with the nearest of the rest."""
    first = {turn.marks[0].concerns: turn for turn in reversed(sheet.calls[0])}
    vectors = matcher.embed([fact.text for fact in sheet.facts])
    for concern, turn in first.items():
        nearest = [sheet.facts[at] for at in np.argsort(-vectors @ matcher.embed([turn.text])[0])]
        yield "other", Pair(next(fact.text for fact in nearest if fact.concerns != concern), turn.text)
        # Whether a lead time meets a deadline is arithmetic, and no matter for this model.
        if turn.marks[0].label != "timeline":
            yield from ((f.relation, Pair(f.text, turn.text)) for f in nearest if f.concerns == concern)


def _as_spoken(deal: Deal, matcher: Embedder) -> Iterator[tuple[str, Pair]]:
    """Each concern of a whole deal with its own facts. These are put more loosely than a single need."""
    sheet = Sheet(facts_of(deal), matcher.embed)
    for concern in (each for each in concerns_of(deal, matcher) if each.category != "timeline"):
        relations = relations_of(deal, concern.id)
        for fact in (each for each in sheet.facts if each.id in relations):
            yield relations[fact.id], Pair(fact.text, sheet.nearest_words(concern, fact))


def _fit_head(yes: Floats, no: Floats) -> tuple[Floats, float]:
    """Ridge regression, scaled so that the two kinds of example score 1 and -1 on average."""
    states = np.vstack([yes, no])
    wanted = np.repeat([1 / len(yes), -1 / len(no)], [len(yes), len(no)])
    spread = states.std(axis=0)
    normal = (states - states.mean(axis=0)) / spread
    kernel = normal @ normal.T + SHRINKAGE * normal.shape[1] * np.eye(len(normal))
    weight = normal.T @ np.linalg.solve(kernel, wanted) / spread
    high, low = (float(each.mean(axis=0) @ weight) for each in (yes, no))
    return 2 * weight / (high - low), -(high + low) / (high - low)
