"""Finds the facts that bear on each concern, and says whether they meet it. Unsure is a gap."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from deal_agent.facts.clauses import affirmed
from deal_agent.facts.concerns import Concern
from deal_agent.facts.features import Sheet
from deal_agent.facts.near_misses.shortfalls import Verdict, figure_beyond, shortfall
from deal_agent.facts.ranking import Candidate, rank, read_best, rerank
from deal_agent.facts.satisfying import satisfies
from deal_agent.facts.sections import overview_of
from deal_agent.reader.embedding import Embedder
from deal_agent.reader.hub import ModelUnavailableError
from deal_agent.reader.inference import Judge
from deal_agent.workspace import Workspace
from memory.facts import Fact

__all__ = [
    "WITHOUT_EMBEDDER",
    "Concern",
    "Gap",
    "Match",
    "Verdict",
    "match_facts",
    "near_miss",
    "ranked_facts",
]

WITHOUT_EMBEDDER = "Facts were matched by their words alone, without the embedding model; check each answer."

Gap = Literal["cannot", "unknown", "needs approval"]

MOST_FACTS, MOST_CANDIDATES = 3, 5
PLAUSIBLE, RELEVANT = 0.4, 2.0
"""The odds below which a fact is no answer: by words alone, which are seldom sure, and with the models."""
NEARLY_AS_GOOD = 0.25
"""A further fact is shown only with this share of the best one's odds."""
SURE = 0.7

_OF_ITS_OWN = 1.0
"""The odds from which one remark of a concern has a subject of its own."""
_REMARKS_RANKED = 4

_GAPS: dict[Verdict, Gap] = {
    "falls short": "cannot",
    "cannot": "cannot",
    "needs approval": "needs approval",
    "unknown": "unknown",
}


@dataclass(frozen=True)
class Match:
    concern: Concern
    facts: tuple[Fact, ...]
    """Those that bear on it, best first; never an internal one. With a gap, they state the limit."""
    verdict: Verdict
    reason: str
    """One sentence for the rep. It may mention internal facts, so it is not for the customer."""
    decided: bool = False
    """A person recorded this answer, so a gap here is an honest no that needs no more work."""
    confidence: float = 1.0
    """That the first fact is on the right subject, or, with no facts, that none is."""
    candidates: tuple[Fact, ...] = ()
    """What a person may choose the answer from, best first, whatever the verdict; never an internal fact."""
    likely: tuple[Candidate, ...] = ()
    """Those that seem to be on its subject, best first, with what the models made of each. None where
    arithmetic will give the verdict."""

    @property
    def gap(self) -> Gap | None:
        return _GAPS.get(self.verdict)


def match_facts(
    workspace: Workspace,
    concerns: Sequence[Concern],
    facts: Sequence[Fact],
    asked: Mapping[Fact, str] | None = None,
) -> list[Match]:
    """One match for each concern, in the same order. `asked` is what the facts have answered before."""
    if not (concerns and facts):
        return match_with(concerns, facts, None, None)
    matcher = workspace.matcher
    try:
        return match_with(concerns, facts, matcher, workspace.inference if matcher else None, asked)
    except ModelUnavailableError:
        return match_with(concerns, facts, matcher, None, asked)


def ranked_facts(
    workspace: Workspace, concerns: Sequence[Concern], facts: Sequence[Fact], *, limit: int = 6
) -> list[list[Fact]]:
    """For each concern, the facts that a language model may choose from, best first. None is internal."""
    if not (concerns and facts):
        return [[] for _ in concerns]
    sheet = Sheet(facts, workspace.matcher.embed if workspace.matcher else None)
    return [
        list(
            dict.fromkeys([*match.candidates, *(each.fact for each in _public(rank(sheet, match.concern)))])
        )[:limit]
        for match in match_facts(workspace, concerns, facts)
    ]


def near_miss(concern: Concern, facts: Sequence[Fact]) -> str | None:
    """Why these facts, offered as the answer, fall short of the concern; None if code can see no reason."""
    if recorded := _recorded(concern, facts):
        return "A person recorded that the answer is no." if recorded.gap else None
    found = shortfall(concern, facts) if facts else None
    return found.reason if found else None


def match_with(
    concerns: Sequence[Concern],
    facts: Sequence[Fact],
    embedder: Embedder | None,
    model: Judge | None,
    asked: Mapping[Fact, str] | None = None,
) -> list[Match]:
    if not facts:
        return [Match(concern, (), "unknown", "There is no approved fact yet.") for concern in concerns]
    sheet = Sheet(facts, embedder.embed if embedder else None, asked)
    heard = [concern.in_full() for concern in concerns]
    rankings = [rank(sheet, concern) for concern in heard]
    # What a person has answered, or what arithmetic will, is not worth the model's time.
    unsettled = [
        [] if concern.states_a_term or _recorded(concern, facts) else _public(ranked)
        for concern, ranked in zip(concerns, rankings, strict=True)
    ]
    reads = read_best(sheet, heard, unsettled, model) if model else [[] for _ in concerns]
    matches = []
    for concern, ranked, read in zip(concerns, rankings, reads, strict=True):
        apart = _ranked_apart(sheet, concern)
        best = rerank(read) if read else _public(ranked)
        match = _recorded(concern, facts) or _judged(concern, best, ranked, sheet)
        if match.verdict == "meets" and not match.decided and (doubt := _doubt(match, apart, sheet)):
            match = replace(match, facts=match.facts[:1], verdict="unknown", reason=doubt, likely=())
        in_order = (*best[:2], *(each[0] for each in apart), *best, *_public(ranked))
        offered = list(dict.fromkeys([*match.facts, *(each.fact for each in in_order)]))
        matches.append(replace(match, candidates=_shortlist(offered, sheet.nearest_facts(concern.in_full()))))
    return matches


def _shortlist(offered: Sequence[Fact], nearest: Sequence[Fact]) -> tuple[Fact, ...]:
    """The last place goes by meaning alone, since the ranker's errors are alike: a wrong category, say."""
    head, rest = offered[: MOST_CANDIDATES - 1], offered[MOST_CANDIDATES - 1 :]
    allowed = {fact.id for fact in rest}
    return (*head, *[*(fact for fact in nearest if fact.id in allowed), *rest][:1])


def _ranked_apart(sheet: Sheet, concern: Concern) -> list[list[Candidate]]:
    """The facts for each of its remarks alone, the most pointed first. They may be about different things."""
    remarks = concern.in_full().quotes[-_REMARKS_RANKED:]
    alone = (replace(concern, quotes=(each,), context=(), vectors=()) for each in remarks if len(remarks) > 1)
    return sorted(
        filter(None, (_public(rank(sheet, each)) for each in alone)), key=lambda each: -each[0].odds
    )


def _doubt(match: Match, apart: Sequence[Sequence[Candidate]], sheet: Sheet) -> str | None:
    """Why a fact that seems to meet the concern may not meet all of it, from the rest of the sheet."""
    for best, *others in apart:
        near = [each.fact for each in others if each.odds >= best.odds * NEARLY_AS_GOOD]
        if best.odds >= _OF_ITS_OWN and match.facts[0] not in (best.fact, *near):
            return f"Part of what they said seems to be about something else: {best.fact.id}."
    stated = (fact for fact in sheet.facts if not (fact.internal or fact.is_price_row))
    return figure_beyond(match.concern, match.facts, stated)


def _public(ranked: Sequence[Candidate]) -> list[Candidate]:
    return [each for each in ranked if not each.fact.internal]


def _recorded(concern: Concern, facts: Sequence[Fact]) -> Match | None:
    answers = [fact for fact in facts if fact.answers in (concern.id, *concern.aliases) and not fact.internal]
    if not answers:
        return None
    verdict: Verdict = "meets" if answers[-1].meets else "cannot"
    return Match(concern, (answers[-1],), verdict, "A person recorded this answer.", decided=True)


def _judged(concern: Concern, best: Sequence[Candidate], ranked: Sequence[Candidate], sheet: Sheet) -> Match:
    least = PLAUSIBLE if sheet.vectors is None else RELEVANT
    odds = best[0].odds if best else 0.0
    confidence = odds / (1 + odds)
    likely = [each for each in best[:MOST_FACTS] if each.odds >= max(least, odds * NEARLY_AS_GOOD)]
    if concern.category == "timeline" and (concern.states_a_term or not likely):
        # A deadline turns on the lead time, however few words the two share.
        lead_time = [each for each in _public(ranked) if each.fact in sheet.lead_times][:1]
        likely = [*lead_time, *(each for each in likely if each.fact not in sheet.lead_times)][:MOST_FACTS]
    if not likely:
        if ranked and ranked[0].fact.internal and ranked[0].odds >= least:
            reason = f"Only an internal fact, {ranked[0].fact.id}, bears on this."
            return Match(concern, (), "needs approval", reason, confidence=1 - confidence)
        return Match(
            concern, (), "unknown", "No approved fact clearly speaks to this.", confidence=1 - confidence
        )
    # What a sheet opens with resembles every concern, and settles few.
    overview = overview_of(sheet.facts)
    likely.sort(key=lambda each: each.fact == overview)
    facts = tuple(each.fact for each in likely)
    is_timed = concern.category == "timeline" and facts[0] in sheet.lead_times
    if concern.states_a_term or is_timed or facts[0].is_price_row:
        reason = (
            f"Only the {'price' if concern.category == 'price' else 'schedule'} can show whether this is met."
        )
        return Match(concern, facts, "unknown", reason, confidence=confidence)
    match = _with_verdict(concern, likely, sheet, is_sure=confidence >= SURE)
    return replace(match, confidence=confidence, likely=tuple(likely))


def _with_verdict(concern: Concern, likely: Sequence[Candidate], sheet: Sheet, *, is_sure: bool) -> Match:
    facts = tuple(each.fact for each in likely)
    if found := shortfall(concern, facts):
        limits = (found.fact or facts[0],)
        # A no on some other subject must not reach the customer as a no to this.
        if found.verdict in ("cannot", "falls short") and not is_sure:
            return Match(concern, limits, "unknown", f"{found.reason} It may be about something else.")
        return Match(concern, limits, found.verdict, found.reason)
    if facts[0] == overview_of(sheet.facts) or not satisfies(likely[0], concern):
        return Match(
            concern, facts[:1], "unknown", "The closest fact is on the subject, but may not meet this."
        )
    others = (
        each.fact for each in likely[1:] if affirmed(each.fact.text) and not shortfall(concern, [each.fact])
    )
    reason = "An approved fact seems to meet this" + ("." if likely[0].inference else ", by its words alone.")
    return Match(concern, (facts[0], *others), "meets", reason)
