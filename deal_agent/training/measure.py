"""Measures a reader and the linker on labelled deals, through the ledger's own fold."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import memory
from deal_agent.deals.links import link_questions
from deal_agent.reader import FORWARD, LocalReading, Reader
from deal_agent.reader.labels import CATEGORIES
from deal_agent.reader.sides import guess_sellers
from deal_agent.training.calls import calls_of
from deal_agent.training.corpus import Deal, Mark, Turn
from deal_agent.training.examples import concerns_in, is_arguable, mark_on
from memory import Call, DealState, Evidence, Linker, Objection, Observation, Span
from memory.history import objections_from
from memory.links import Links
from memory.model import LIKELY
from memory.readings import evidence_for
from memory.term_history import TermHistory
from memory.threads import build_threads

_LABEL_OF = {"acceptance": "accept", "pain": "pain", "need": "need", "commitment": "promise"}


@dataclass(frozen=True)
class ReadDeal:
    deal: Deal
    calls: list[Call]
    readings: list[LocalReading]


class Shares:
    def __init__(self) -> None:
        self._hits: Counter[str] = Counter()
        self._tries: Counter[str] = Counter()

    def count(self, name: str, hits: int, tries: int = 1) -> None:
        self._hits[name] += hits
        self._tries[name] += tries

    def __getitem__(self, name: str) -> float:
        return self._hits[name] / max(self._tries[name], 1)

    def __str__(self) -> str:
        lines = (f"{name:44}{self[name]:.3f}  ({self._hits[name]} of {n})" for name, n in self._tries.items())
        return "\n".join(sorted(lines))


def read_deals(reader: Reader, deals: Sequence[Deal]) -> list[ReadDeal]:
    return [ReadDeal(deal, calls := calls_of(deal), [reader.read(call) for call in calls]) for deal in deals]


def measure(read: Sequence[ReadDeal], linker: Linker) -> Shares:
    shares = Shares()
    for each in read:
        state = fold(each, linker)
        rows = state.objections
        listed = {mention.span for row in rows for mention in row.mentions}
        for turns, call, reading in zip(each.deal.calls, each.calls, each.readings, strict=True):
            _measure_objections(shares, turns, reading, listed)
            _measure_notes(shares, turns, reading.observations)
            sellers = {turn.speaker for turn in turns if turn.seller}
            shares.count("sides: calls with every side right", guess_sellers(call.turns, {}) == sellers)
        _measure_threads(shares, each.deal, rows)
        _measure_questions(shares, each.deal, state)
    return shares


def fold(read: ReadDeal, linker: Linker) -> DealState:
    evidence = [
        evidence_for(call, f"{call.id}-{index}", observation)
        for call, reading in zip(read.calls, read.readings, strict=True)
        for index, observation in enumerate(reading.observations)
    ]
    no_terms = TermHistory()
    threads = build_threads(read.calls, evidence, [], Links(read.calls, linker, linker, {}), no_terms)
    objections = tuple(objections_from(threads, read.calls, None, no_terms))
    doubts = tuple(doubt for thread in threads for doubt in thread.doubts)
    deal = memory.Deal(id=read.deal.title, name=read.deal.title)
    return DealState(deal, tuple(read.calls), objections, tuple(evidence), doubts=doubts)


def _measure_objections(
    shares: Shares, turns: Sequence[Turn], reading: LocalReading, listed: set[Span]
) -> None:
    found = [each for each in reading.observations if each.kind == "objection" and each.span in listed]
    for index, turn in enumerate(turns):
        here = [each for each in found if each.span.turn == index]
        if here and not is_arguable(turn):
            band = "doubtful" if all(each.doubtful for each in here) else "sure"
            shares.count("objections: precision", bool(concerns_in(turn)))
            shares.count(f"objections: precision when {band}", bool(concerns_in(turn)))
        words = len(turn.text.split())
        shares.count("forwarded: words", words * (reading.scores[index] >= FORWARD), words)
    for letter in set().union(*map(concerns_in, turns)):
        places = [index for index, turn in enumerate(turns) if letter in concerns_in(turn)]
        true = {mark.label for index in places for mark in turns[index].marks if letter in mark.concerns}
        given = {each.category for each in found if each.span.turn in places}
        shares.count("objections: recall", bool(given))
        shares.count("objections: category", bool(given & true), bool(given))
        shares.count("forwarded: objections", any(reading.scores[index] >= FORWARD for index in places))


def _measure_notes(shares: Shares, turns: Sequence[Turn], observations: Sequence[Observation]) -> None:
    for kind, label in _LABEL_OF.items():
        found = {each.span.turn for each in observations if each.kind == kind and each.confidence >= LIKELY}
        true = {index for index, turn in enumerate(turns) if any(mark.label == label for mark in turn.marks)}
        shares.count(f"{kind}: precision", len(found & true), len(found))
        shares.count(f"{kind}: recall", len(found & true), len(true))


def _measure_threads(shares: Shares, deal: Deal, rows: Sequence[Objection]) -> None:
    cited = {row.id: _cited(deal, row) for row in rows}
    for places in cited.values():
        shares.count("rows: holding a true objection", bool(places))
        shares.count("rows: holding more than one concern", len(dict(places)) > 1)
    for letter, (calls, settled) in _fates(deal).items():
        best = row_for(letter, deal, rows)
        shares.count("concerns: found", best is not None)
        if best is None:
            continue
        holding = [each for each in cited.values() if letter in dict(each)]
        is_lost = all(Counter(name for name, _ in each).most_common(1)[0][0] != letter for each in holding)
        shares.count("concerns: found only in another's row", is_lost)
        shares.count("rows: for each concern found", len(holding))
        closed = "concerns: settled, and shown so" if settled else "concerns: open, but shown settled"
        shares.count(closed, best.status == "resolved")
        if len(calls) > 1:
            concerns, cited_calls = map(set, zip(*cited[best.id], strict=True))
            shares.count("concerns: linked across calls", concerns == {letter} and len(cited_calls) > 1)


def _measure_questions(shares: Shares, deal: Deal, state: DealState) -> None:
    questions = link_questions(state)
    shares.count("questions: for each deal", len(questions))
    for question in questions:
        mark = _mark_of(deal, question.remark)
        theirs = {letter for letter, _ in _cited(deal, question.objection)}
        is_so = mark is not None and not theirs.isdisjoint(mark.concerns)
        if question.other is None:
            shares.count("questions: settled, truly", is_so and mark is not None and mark.label == "accept")
        else:
            shares.count("questions: the same, truly", is_so)


def _mark_of(deal: Deal, said: Evidence) -> Mark | None:
    return mark_on(deal.calls[said.call_number - 1][said.turn], said.start, said.end)


def row_for(letter: str, deal: Deal, rows: Sequence[Objection]) -> Objection | None:
    """The row that holds most of a concern's mentions."""
    hits = [sum(concern == letter for concern, _ in _cited(deal, row)) for row in rows]
    return rows[hits.index(max(hits))] if any(hits) else None


def _cited(deal: Deal, row: Objection) -> list[tuple[str, int]]:
    """The concern and the call of each true mention in a row."""
    places = []
    for mention in row.mentions:
        mark = _mark_of(deal, mention)
        if mark and mark.label in CATEGORIES and mark.concerns:
            places.append((mark.concerns[0], mention.call_number))
    return places


def _fates(deal: Deal) -> dict[str, tuple[set[int], bool]]:
    """For each concern, the calls that voice it and whether it ends settled."""
    fates: dict[str, tuple[set[int], bool]] = {}
    for call, turns in enumerate(deal.calls):
        for mark in (mark for turn in turns for mark in turn.marks):
            for letter in mark.concerns:
                if mark.label in CATEGORIES:
                    fates[letter] = (fates.get(letter, (set(), False))[0] | {call}, False)
                elif mark.label == "accept" and letter in fates:
                    fates[letter] = (fates[letter][0], True)
    return fates
