"""Estimates whether a fact that is on a concern's subject also meets it."""

import re

from deal_agent.facts.clauses import affirmed
from deal_agent.facts.concerns import Concern
from deal_agent.facts.near_misses.thresholds import compare
from deal_agent.facts.ranking import Candidate
from deal_agent.facts.telling import named_terms, telling_terms
from deal_agent.reader.inference import Inference
from memory.search.words import terms

_SATISFIED = 0.3
"""The inference model's score from which a fact meets a need."""
_MERE_LIKENESS, _ON_THE_SUBJECT = 0.5, 1.15
"""A near miss is very much on the subject. So past this score for that, this share of the excess is added."""
_WITH_THE_FIGURES = 1.0
"""How much less will do once code finds the figure enough: the model takes ten years for a no to seven."""
_BEARS = 0.5

_REQUIREMENTS = ("security", "technical", "legal", None)
_CLAUSE_BREAK = re.compile(r"[,.;:?!](?: |$)")


def satisfies(candidate: Candidate, concern: Concern, *, met_before: str = "") -> bool:
    """`met_before` is what another buyer asked, for which a person accepted this fact as a yes."""
    held, inference = affirmed(candidate.fact.text), candidate.inference
    if inference:
        return inference.is_whole and margin(inference, held, concern.text) >= 0
    # A worry is answered by a fact on its subject. A requirement is not: "at rest" is not "in transit".
    is_a_worry = concern.category not in _REQUIREMENTS and named_terms(concern.text) <= set(terms(held))
    is_enough = _has_the_figures(held, concern.text) or _says_it_all(f"{held} {met_before}", concern)
    return is_enough or (is_a_worry and bool(held) and candidate.odds >= 1)


def bears_on_it(candidate: Candidate) -> bool:
    return candidate.inference.bears >= _BEARS if candidate.inference else candidate.odds >= 1


def margin(inference: Inference, held: str, need: str) -> float:
    """How clearly what is `held` meets the need; below 0, it does not."""
    wanted = _SATISFIED + _MERE_LIKENESS * max(0, inference.bears - _ON_THE_SUBJECT)
    return inference.satisfies + _WITH_THE_FIGURES * _has_the_figures(held, need) - wanted


def _has_the_figures(held: str, need: str) -> bool:
    return bool(comparisons := compare(need, held)) and all(each.met for each in comparisons)


def _says_it_all(held: str, concern: Concern) -> bool:
    """It has every telling word of the clauses that it touches."""
    offered = telling_terms(held)
    touched = [asked for asked in map(telling_terms, _CLAUSE_BREAK.split(concern.text)) if asked & offered]
    return bool(touched) and all(asked <= offered for asked in touched)
