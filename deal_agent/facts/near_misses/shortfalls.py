"""Runs each check on the facts that are offered as an answer. A check can only ever object."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from deal_agent.facts.clauses import affirmed, clauses_of
from deal_agent.facts.concerns import Concern
from deal_agent.facts.near_misses.standards import standards_in
from deal_agent.facts.near_misses.thresholds import compare
from deal_agent.facts.telling import named_terms, telling_terms
from memory.facts import Fact
from memory.search.words import terms

Verdict = Literal["meets", "falls short", "cannot", "needs approval", "unknown"]

_WORDS_THAT_NAME_IT = 2


@dataclass(frozen=True)
class Shortfall:
    verdict: Verdict
    reason: str
    fact: Fact | None = None
    """The one that says no, if one does."""


def shortfall(concern: Concern, facts: Sequence[Fact]) -> Shortfall | None:
    """The facts come best first, and there is at least one."""
    checks = (_standards, _figures, _refusal)
    return next((found for check in checks for found in check(concern, facts)), None)


def figure_beyond(concern: Concern, offered: Sequence[Fact], sheet: Iterable[Fact]) -> str | None:
    """These facts say nothing of a figure that is demanded, and every fact that does misses it."""
    if any(compare(concern.text, affirmed(fact.text)) for fact in offered):
        return None
    found = [each for fact in sheet for each in compare(concern.text, affirmed(fact.text))]
    met = {each.wanted for each in found if each.met}
    missed = next((each for each in found if each.wanted not in met), None)
    return f"They ask for {missed.wanted}, and another fact gives {missed.offered}." if missed else None


def _held(facts: Sequence[Fact]) -> str:
    return ". ".join(affirmed(fact.text) for fact in facts)


def _standards(concern: Concern, facts: Sequence[Fact]) -> Iterator[Shortfall]:
    wanted = standards_in(concern.text)
    held = [each for fact in facts for each in standards_in(affirmed(fact.text)).values()]
    missing = [
        each
        for each in wanted.values()
        if not any(ours.family == each.family and ours.grade >= each.grade for ours in held)
    ]
    either_will_do = len(missing) < len(wanted) and re.search(
        r"\bor (?:an? )?(?:ISO|SOC|equivalent)", concern.text
    )
    if missing and not either_will_do:
        lesser = next((each.name for each in held if each.family == missing[0].family), None)
        mentioned = any(missing[0].family in standards_in(fact.text) for fact in facts)
        instead = f"the facts give only {lesser}" if lesser else "no fact says that we hold it today"
        yield Shortfall(
            "falls short" if mentioned else "unknown", f"They need {missing[0].name}, and {instead}."
        )


def _figures(concern: Concern, facts: Sequence[Fact]) -> Iterator[Shortfall]:
    best, *others = (compare(concern.text, affirmed(fact.text)) for fact in facts)
    met = {each.wanted for comparisons in (best, *others) for each in comparisons if each.met}
    for each in best:
        if each.wanted not in met:
            yield Shortfall("falls short", f"They ask for {each.wanted}, and the facts give {each.offered}.")


def _refusal(concern: Concern, facts: Sequence[Fact]) -> Iterator[Shortfall]:
    """A no counts when it is in the best fact, or names what the buyer asked for and no yes does."""
    asked = telling_terms(concern.text)
    named = named_terms(concern.text)
    granted = set(terms(_held(facts)))
    for place, fact in enumerate(facts):
        granted_here = set(terms(affirmed(fact.text))) & asked
        for clause in (each for each in clauses_of(fact.text) if each.stance != "yes"):
            denied = set(terms(clause.text)) & asked
            decisive = place == 0 and len(denied - granted_here) >= len(granted_here - denied)
            if decisive or (denied & named) - granted or len(denied - granted) >= _WORDS_THAT_NAME_IT:
                verdict: Verdict = "needs approval" if clause.stance == "needs approval" else "cannot"
                yield Shortfall(
                    verdict, f'The facts say {_STANCES[clause.stance]}: "{clause.text.rstrip(".")}".', fact
                )


_STANCES = {"no": "no", "not yet": "not yet", "needs approval": "that this needs approval"}
