"""Finds the facts that answer each concern, and says so when none does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from deal_agent.facts.concerns import Concern
from deal_agent.workspace import Workspace
from memory.facts import Fact
from memory.figures import find_figures

__all__ = ["Concern", "Gap", "Match", "match_facts", "near_miss", "ranked_facts"]

Gap = Literal["cannot", "unknown", "needs approval"]


@dataclass(frozen=True)
class Match:
    concern: Concern
    facts: tuple[Fact, ...]
    """Those that bear on it, best first; never an internal one. With a gap, they state the limit."""
    gap: Gap | None
    reason: str
    """One sentence for the rep. It may mention internal facts, so it is not for the customer."""
    decided: bool = False
    """A person recorded this answer, so a gap here is an honest no that needs no more work."""
    confidence: float = 1.0


def match_facts(workspace: Workspace, concerns: Sequence[Concern], facts: Sequence[Fact]) -> list[Match]:
    """One match for each concern, in the same order."""
    matches = []
    for concern, ranked in zip(concerns, ranked_facts(workspace, concerns, facts, limit=1), strict=True):
        if ranked and ranked[0].answers in (concern.id, *concern.aliases):
            gap: Gap | None = None if ranked[0].meets else "cannot"
            matches.append(Match(concern, tuple(ranked), gap, "A person recorded this answer.", decided=True))
        elif not ranked:
            matches.append(Match(concern, (), "unknown", "No approved fact speaks to this."))
        elif reason := near_miss(concern, ranked):
            matches.append(Match(concern, tuple(ranked), "cannot", reason))
        else:
            matches.append(Match(concern, tuple(ranked), None, "An approved fact answers this."))
    return matches


def ranked_facts(
    workspace: Workspace, concerns: Sequence[Concern], facts: Sequence[Fact], *, limit: int = 6
) -> list[list[Fact]]:
    """For each concern, a shortlist for a language model to choose from, best first, without internal facts."""

    def likeness(concern: Concern, fact: Fact) -> int:
        said, stated = (set(re.findall(r"\w{4,}", text.lower())) for text in (concern.text, fact.text))
        return len(said & stated) + 100 * (fact.answers in (concern.id, *concern.aliases))

    public = [fact for fact in reversed(facts) if not fact.internal]
    return [
        sorted((f for f in public if likeness(concern, f)), key=lambda f: -likeness(concern, f))[:limit]
        for concern in concerns
    ]


def near_miss(concern: Concern, facts: Sequence[Fact]) -> str | None:
    """Why these facts, offered as the answer, fall short of the concern; None if code can see no reason."""
    if concern.deadline and facts:
        left = (concern.deadline - (concern.today or concern.said_on)).days
        for figure in find_figures(facts[0].text, concern.said_on):
            if figure.kind == "duration" and figure.value > left:
                return f"It takes {figure.text}, and the deadline is {concern.deadline}."
    return None
