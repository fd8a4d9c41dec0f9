"""Measures fact matching: on the objections as the reader found and grouped them, and on single needs."""

import datetime as dt
from collections.abc import Iterator, Sequence

from deal_agent.facts.concerns import Concern
from deal_agent.facts.matching import Match, match_with
from deal_agent.reader.embedding import Embedder
from deal_agent.reader.inference import InferenceModel
from deal_agent.training.corpus import Deal
from deal_agent.training.measure import ReadDeal, Shares, fold, row_for
from deal_agent.training.needs import Need
from memory import Linker
from memory.facts import Fact

_UNRELATED = (
    "We make software for mid-sized firms.",
    "Our head office is in Leeds.",
    "Dashboards can be printed.",
)


def measure_facts(
    read: Sequence[ReadDeal], linker: Linker, matcher: Embedder | None, model: InferenceModel | None
) -> Shares:
    shares = Shares()
    for each in (each for each in read if each.deal.facts):
        state = fold(each, linker)
        rows = state.objections
        found = {letter: row for letter in each.deal.concerns if (row := row_for(letter, each.deal, rows))}
        concerns = [Concern.of(row, state) for row in found.values()]
        matches = match_with(concerns, facts_of(each.deal), matcher, model)
        for letter, match in zip(found, matches, strict=True):
            for name, outcome in outcomes(match, relations_of(each.deal, letter)):
                shares.count(f"facts: {name}", outcome)
    return shares


def measure_needs(needs: Sequence[Need], matcher: Embedder | None, model: InferenceModel | None) -> Shares:
    """Each need is put to a sheet whose fact meets it, and to one whose fact falls short."""
    shares = Shares()
    for need in needs:
        concern = Concern("need", None, (need.said,), dt.date(2026, 1, 5))
        for name, text in (("true answers", need.meets), ("near misses", need.short)):
            facts = [Fact(id=each, text=each) for each in (*_UNRELATED, text)]
            (match,) = match_with([concern], facts, matcher, model)
            shares.count(f"needs: {name} called met", not match.gap)
    return shares


def facts_of(deal: Deal) -> list[Fact]:
    return [Fact(id=str(index), text=each.text) for index, each in enumerate(deal.facts)]


def relations_of(deal: Deal, letter: str) -> dict[str, str]:
    """For each fact that is about the concern, by its id, whether it meets or misses it."""
    return {str(index): each.relation for index, each in enumerate(deal.facts) if letter in each.concerns}


def outcomes(match: Match, relations: dict[str, str]) -> Iterator[tuple[str, bool]]:
    meeting = {fact for fact, relation in relations.items() if relation == "meets"}
    if relations:
        yield "right one among the candidates", any(f.id in (meeting or relations) for f in match.candidates)
        yield "right one first", match.candidates[0].id in relations
    if match.concern.states_a_term:
        return  # the price or the schedule gives its verdict
    if meeting:
        yield "answered with the right one", not match.gap and any(f.id in meeting for f in match.facts)
    else:
        yield "near miss flagged" if relations else "lack of one flagged", bool(match.gap)
    if not match.gap:
        yield "answers led by the right one", match.facts[0].id in meeting
        yield from (("right among those cited", fact.id in meeting) for fact in match.facts)
