"""Two small linear models: which fact bears on a concern, and whether that fact falls short of it."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from deal_agent.facts.clauses import affirmed, clauses_of
from deal_agent.facts.concerns import Concern
from deal_agent.facts.features import Sheet
from deal_agent.facts.standards import standards_in
from deal_agent.facts.thresholds import compare, compare_loosely
from deal_agent.facts.wording import any_phrase
from deal_agent.reader.arrays import Floats
from memory.facts import Fact

WEIGHTS = "facts"

_RESTRICTS = any_phrase(
    r"only, limited to, solely, except, exclu\w+, at the customer.s, no provision, required"
)
_BOUNDS = any_phrase(r"maximum, capped, minimum, at most, no more than, up to")
_GIVES = any_phrase(
    r"""includ\w+, provide[sd], free, any, every, unlimited, without, no (?:extra|additional), may, can
    waive[sd], refund\w*, on request, optional, opt out, raises?, guarantees?, choose, dedicated"""
)
_DEMANDS = any_phrase(r"needs?, must, ha(?:s|ve) to, requires?, at least, at most, within, want")


@dataclass(frozen=True)
class Candidate:
    fact: Fact
    odds: float
    """That it bears on the concern, against the chance that nothing on the sheet does."""


class Ranker:
    def __init__(self, sheet: Sheet, weights: Mapping[str, Floats]) -> None:
        self._sheet = sheet
        self._rank = weights["rank.plain" if sheet.vectors is None else "rank.meaning"]
        self._short = weights["short"]

    def rank(self, concern: Concern) -> list[Candidate]:
        """Every fact, best first."""
        scores = choices(self._sheet, concern) @ self._rank
        odds = np.exp(np.minimum(scores[:-1] - scores[-1], 30))
        return [Candidate(self._sheet.facts[at], float(odds[at])) for at in np.argsort(-odds, kind="stable")]

    def doubt(self, concern: Concern, fact: Fact) -> float:
        """The chance that a fact on the right subject falls short, in a way that no check can name."""
        held = affirmed(fact.text)
        certified = standards_in(concern.text).keys() & standards_in(held).keys()
        if certified or concern.days_allowed is not None or compare(concern.text, held):
            return 0.0  # code has compared the two
        return 1 / (1 + math.exp(-float(shortfall_features(concern, fact) @ self._short)))


def choices(sheet: Sheet, concern: Concern) -> Floats:
    """A row for each fact, and a last row for "none of them"."""
    features = sheet.features(concern)
    rows = np.zeros((len(features) + 1, features.shape[1] + 2), dtype=np.float32)
    rows[:-1, :-2] = features
    # Product sheets seldom say anything about a buyer's own approvals, or about rivals.
    rows[-1, -2:] = concern.category in ("authority", "competitor"), 1
    return rows


def shortfall_features(concern: Concern, fact: Fact) -> Floats:
    held = affirmed(fact.text)
    figures = [each.met for each in compare_loosely(concern.text, held)]
    return np.array(
        [
            bool(figures) and not any(figures),
            any(figures),
            bool(_DEMANDS.search(concern.text)) and bool(re.search(r"\d", held)),
            bool(_RESTRICTS.search(fact.text)),
            bool(_BOUNDS.search(fact.text)),
            bool(_GIVES.search(held)),
            any(clause.stance != "yes" for clause in clauses_of(fact.text)),
            bool(re.search(r"\d", fact.text)) and concern.category == "legal",
            concern.category == "legal",
            concern.category in ("price", "adoption", "timeline"),
            1,
        ],
        dtype=np.float32,
    )
