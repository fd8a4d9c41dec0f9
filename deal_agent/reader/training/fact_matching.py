"""Fits the ranker that matches facts to concerns, and cross-validates it by deal.

python -m deal_agent.reader.training.fact_matching [--save]
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deal_agent.facts import themes
from deal_agent.facts.concerns import Concern
from deal_agent.facts.features import Sheet
from deal_agent.facts.matching import Match, judge
from deal_agent.facts.ranking import WEIGHTS, Ranker, choices, shortfall_features
from deal_agent.facts.shortfalls import shortfall
from deal_agent.reader.arrays import Floats
from deal_agent.reader.embedding import Embedder, load_embedder
from deal_agent.reader.replies import replies
from deal_agent.reader.training.calls import calls_of
from deal_agent.reader.training.corpus import Deal, load_deals
from deal_agent.reader.training.sheets import Theme, load_sheets, load_themes
from deal_agent.reader.training.store import save_weights
from deal_agent.reader.vectors import with_vectors
from memory import CATEGORIES, Evidence, Objection, Observation, Span, Step
from memory.facts import Fact
from memory.limits import with_limits
from memory.readings import evidence_for

FOLDS = 6
VIEWS = ("meaning", "plain")
"""With the embedder, and without."""
UNANSWERED_WEIGHT = 0.2
SHRINKAGE = 1.0
MOST_STEPS, LONGEST_STEP, CONVERGED = 60, 1.0, 1e-3


class Example(NamedTuple):
    source: str
    fold: int
    concern: Concern
    sheets: dict[str, Sheet]
    rows: dict[str, Floats]
    relations: dict[Fact, str]
    """For each fact that is about the concern, whether it meets or misses it."""


class Choice(NamedTuple):
    rows: Floats
    right: NDArray[np.bool_]
    weight: float


def concerns_of(deal: Deal, embedder: Embedder) -> Iterator[Concern]:
    """Each labelled concern as the ledger would hold it, with the replies that the reader finds."""
    mentions: dict[str, list[Evidence]] = {}
    answers: dict[str, list[Step]] = {}
    for call, turns in zip(calls_of(deal), deal.calls, strict=True):
        letters, seen = {}, []
        for index, mark in ((index, mark) for index, turn in enumerate(turns) for mark in turn.marks):
            category = next((each for each in CATEGORIES if each == mark.label), None)
            if category and mark.concerns:
                seen.append(
                    Observation("objection", Span(call.id, index, mark.start, mark.end), "", category)
                )
                letters[seen[-1].span] = mark.concerns[0]
        for each in with_vectors(call, seen, embedder):
            mentions.setdefault(letters[each.span], []).append(evidence_for(call, "", each))
        for reply in replies(call, seen):
            step = Step(step="answered", date=call.date, evidence=evidence_for(call, "", reply))
            answers.setdefault(letters[reply.about or reply.span], []).append(step)
    for letter, said in mentions.items():
        category = said[0].category or "technical"
        yield Concern.of(
            Objection(
                id=letter,
                category=category,
                summary="",
                status="open",
                doubtful=False,
                confidence=1,
                mentions=tuple(with_limits(said, category)),
                history=tuple(answers.get(letter, ())),
            )
        )


def examples_of(source: str, deals: Sequence[Deal], embedder: Embedder) -> list[Example]:
    examples = []
    for number, deal in enumerate(deals):
        facts = [Fact(id=str(index), text=each.text) for index, each in enumerate(deal.facts)]
        sheets = {"plain": Sheet(facts, None), "meaning": Sheet(facts, embedder.embed)}
        concerns = list(concerns_of(deal, embedder))
        if source == "sheets":  # the turn before is another concern, and leads in to nothing
            concerns = [replace(concern, vectors=()) for concern in concerns]
        for concern in concerns:
            relations = {
                fact: each.relation
                for fact, each in zip(facts, deal.facts, strict=True)
                if concern.id in each.concerns
            }
            rows = {view: choices(sheet, concern) for view, sheet in sheets.items()}
            examples.append(Example(source, number % FOLDS, concern, sheets, rows, relations))
    return examples


def fit_themes(listed: Sequence[Theme], embedder: Embedder) -> dict[str, Floats]:
    """Each theme is the direction that its quotes and its facts have in common."""
    quotes = [embedder.embed(theme.quotes) for theme in listed]
    facts = [embedder.embed(theme.facts) for theme in listed]
    usual_quote, usual_fact = np.vstack(quotes).mean(axis=0), np.vstack(facts).mean(axis=0)
    sums = np.array(
        [
            (asked - usual_quote).sum(axis=0) + (offered - usual_fact).sum(axis=0)
            for asked, offered in zip(quotes, facts, strict=True)
        ]
    )
    directions = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    return {"themes": directions, "usual.quote": usual_quote, "usual.fact": usual_fact}


def fit(examples: Sequence[Example]) -> dict[str, Floats]:
    weights = {
        f"rank.{view}": _fit_choices([c for each in examples for c in _rankings(each, view)])
        for view in VIEWS
    }
    # The checks in code come first, so this model learns only from what they let through.
    passed = [
        Choice(np.stack([features, np.zeros_like(features)]), np.array([short, not short]), 1 + short)
        for each in examples
        for fact, relation in each.relations.items()
        if not shortfall(each.concern, [fact])
        for features, short in [(shortfall_features(each.concern, fact), relation == "misses")]
    ]
    return weights | {"short": _fit_choices(passed)}


def _rankings(example: Example, view: str) -> Iterator[Choice]:
    rows = example.rows[view]
    right = np.array(
        [*(fact in example.relations for fact in example.sheets[view].facts), not example.relations]
    )
    yield Choice(rows, right, 1)
    if example.relations:
        # These sheets were written to fit their deals. A real one often has nothing on a concern.
        yield Choice(rows[~right], np.arange((~right).sum()) == (~right).sum() - 1, UNANSWERED_WEIGHT)


def _fit_choices(examples: Sequence[Choice]) -> Floats:
    """Multinomial logistic regression by Newton's method. The last weight is a bias, and is not shrunk."""
    rows = np.vstack([each.rows for each in examples]).astype(np.float64)
    counts = [len(each.rows) for each in examples]
    starts = np.cumsum([0, *counts[:-1]])
    wanted = np.concatenate([each.right / each.right.sum() for each in examples])
    importance = np.array([each.weight for each in examples])
    row_importance = np.repeat(importance, counts)
    weights = np.zeros(rows.shape[1])
    penalty = np.diag([*[SHRINKAGE] * (len(weights) - 1), 1e-3])
    for _ in range(MOST_STEPS):
        raised = np.exp(rows @ weights)
        shares = raised / np.repeat(np.add.reduceat(raised, starts), counts)
        expected = np.add.reduceat(rows * shares[:, None], starts)
        gradient = penalty @ weights + (row_importance * (shares - wanted)) @ rows
        hessian = penalty + (rows.T * row_importance * shares) @ rows - (expected.T * importance) @ expected
        step = np.linalg.solve(hessian, gradient)
        longest = np.abs(step).max()
        if longest < CONVERGED:
            return weights.astype(np.float32)
        # A full step overshoots on a rare, decisive feature, and its weight then swings between extremes.
        weights -= step / max(1, longest / LONGEST_STEP)
    raise RuntimeError(f"The fit did not converge in {MOST_STEPS} steps.")


def cross_validate(examples: Sequence[Example]) -> dict[str, dict[str, str]]:
    outcomes: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for fold in range(FOLDS):
        weights = fit([each for each in examples if each.fold != fold])
        for each, view in product((each for each in examples if each.fold == fold), VIEWS):
            sheet = each.sheets[view]
            for name, outcome in _outcomes(each, judge(each.concern, sheet.facts, Ranker(sheet, weights))):
                outcomes[f"{each.source}, {view}"][name].append(outcome)
    return {
        view: {name: f"{np.mean(each):.2f} of {len(each)}" for name, each in sorted(named.items())}
        for view, named in outcomes.items()
    }


def _outcomes(example: Example, match: Match) -> Iterator[tuple[str, bool]]:
    meeting = {fact for fact, relation in example.relations.items() if relation == "meets"}
    if meeting:
        yield "answerable, answered with the right fact", not match.gap and bool(meeting & set(match.facts))
    else:
        yield "near miss, flagged" if example.relations else "no fact, flagged", bool(match.gap)
    if not match.gap:
        yield "answers whose first fact is right", match.facts[0] in meeting
        yield from (("facts in answers that are right", fact in meeting) for fact in match.facts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--save", action="store_true", help="write the weights into the package")
    options = parser.parse_args()
    embedder = load_embedder()
    if embedder is None:
        raise SystemExit("The embedding model could not be downloaded; check the connection and try again.")
    if options.save:
        save_weights(themes.WEIGHTS, fit_themes(load_themes(), embedder))
    examples = examples_of("deals", [deal for deal in load_deals() if deal.facts], embedder)
    examples += examples_of("sheets", load_sheets(), embedder)
    print(json.dumps(cross_validate(examples), indent=2))
    if options.save:
        save_weights(WEIGHTS, fit(examples))


if __name__ == "__main__":
    main()
