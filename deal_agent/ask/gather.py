"""Collects what bears on a question. Objections and findings are listed in full; turns are searched."""

import datetime as dt
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from deal_agent.ask.answer import Point
from deal_agent.ask.intent import Intent, read_intent
from deal_agent.ask.recall import search
from deal_agent.promises import Promise, promises_of
from deal_agent.terms import Terms, terms_of
from deal_agent.workspace import Workspace
from memory import Deal, DealState, Evidence, Kind, Objection
from memory.outcomes import Outcome, outcomes
from memory.search import Hit, Recalled
from memory.search.query import Query
from memory.search.topics import CATEGORY_NAMES, OBJECTION_WORDS
from memory.search.words import terms

_HITS = 40
# A hit that scores less than this share of the best is padding.
_SHARE_OF_THE_BEST = 0.7


@dataclass(frozen=True)
class Gathered:
    intent: Intent
    outcomes: Mapping[str, Outcome]
    recalled: Recalled
    across_deals: bool
    today: dt.date
    terms_of: Callable[[DealState], Terms]
    promises_of: Callable[[DealState], list[Promise]]

    @property
    def states(self) -> tuple[DealState, ...]:
        return self.recalled.states

    @property
    def query(self) -> Query:
        return self.recalled.query

    @cached_property
    def is_specific(self) -> bool:
        """Whether it asks about something narrower than a person, a time or a category."""
        understood = [self.query.period.text if self.query.period else "", *self.unknown_titles]
        return bool(
            set(self.query.terms).difference(CATEGORY_NAMES, OBJECTION_WORDS, *map(terms, understood))
        )

    @property
    def has_subject(self) -> bool:
        return self.is_specific or bool(self.query.categories)

    @property
    def unknown_titles(self) -> list[str]:
        return [mention.text for mention in self.query.people if not mention.speakers]

    @cached_property
    def hits(self) -> list[Hit]:
        """The relevant turns, by the people and from the time that the question means."""
        fitting = [hit for hit in self.recalled.hits if hit.is_relevant and self.fits(hit.evidence)]
        return [hit for hit in fitting if hit.score >= _SHARE_OF_THE_BEST * fitting[0].score]

    def state_of(self, deal_name: str) -> DealState:
        return next(state for state in self.states if state.deal.name == deal_name)

    def labelled(self, state: DealState, point: Point) -> Point:
        """The point, with its deal's name if the question was asked of every deal."""
        text = f"{state.deal.name}: {point.text}" if self.across_deals else point.text
        return point.model_copy(update={"text": text})

    def fits(self, evidence: Evidence) -> bool:
        return self.is_by_them(evidence) and self.is_in_period(evidence)

    def is_by_them(self, evidence: Evidence) -> bool:
        if not self.intent.asks_speech:
            return True
        if people := {speaker.person for speaker in self.query.speakers}:
            return evidence.person in people
        return self.intent.side is None or evidence.is_note or evidence.side == self.intent.side

    def is_in_period(self, evidence: Evidence) -> bool:
        """The date in "Can they go live in March?" is no call's, and must rule nothing out."""
        period = self.query.period
        if period is None:
            return True
        is_about_calls = period.names_calls or self.intent.asks_speech or self.intent.asks_change
        says_it = not period.names_calls and period.text.casefold() in evidence.quote.casefold()
        return not is_about_calls or says_it or period.holds(evidence.call)

    def objections(self) -> list[tuple[DealState, Objection]]:
        found = [
            (state, objection)
            for state in self.states
            for objection in state.objections
            if objection.status != "dismissed" and self._is_asked_for(objection)
        ]
        status = self.intent.status
        in_that_status = [each for each in found if status is None or each[1].is_open == (status == "open")]
        # "Is security resolved?" is answered by the open one too.
        return in_that_status or (found if self.has_subject else [])

    def findings(self, kind: Kind) -> list[tuple[DealState, Evidence]]:
        narrowed = self.is_specific or (kind != "competitor" and self.query.categories)
        return [
            (state, each)
            for state in self.states
            for each in state.observed(kind)
            if (self.is_in_period(each) if kind == "competitor" and self.intent.side else self.fits(each))
            and (not narrowed or self._among_hits([each]))
        ]

    def promises(self) -> list[tuple[DealState, Promise]]:
        """As people have left them, oldest first. One that was typed has no turn to be searched for."""
        found = [
            (state, each)
            for state in self.states
            for each in self.promises_of(state)
            if each.status != "dropped" and self._is_meant(each)
        ]
        return sorted(found, key=lambda each: each[1].made_on)

    def _is_meant(self, promise: Promise) -> bool:
        query = self.query
        if said := promise.evidence:
            said = said.model_copy(update={"side": promise.side})
            return self.fits(said) and (not self.has_subject or self._among_hits([said]))
        is_on_the_subject = not self.has_subject or not set(query.terms).isdisjoint(terms(promise.text))
        return (
            is_on_the_subject
            and self.intent.side in (None, promise.side)
            and not (query.people or query.period)
        )

    def _is_asked_for(self, objection: Objection) -> bool:
        query = self.query
        if query.speakers and not any(map(self.is_by_them, objection.mentions)):
            return False
        spoken = [step.evidence for step in objection.history if step.evidence]
        if query.period and not any(map(self.is_in_period, spoken)):
            return False
        if self.is_specific:
            return self._among_hits(spoken, speaker_matters=False)
        return not query.categories or objection.category in query.categories

    def _among_hits(self, evidence: Iterable[Evidence], *, speaker_matters: bool = True) -> bool:
        # "Have we settled data residency?" says "we", but is about the buyer's words.
        hits = self.hits if speaker_matters else self._on_the_subject
        turns = {(hit.evidence.call, hit.evidence.turn) for hit in hits}
        return any((each.call, each.turn) in turns for each in evidence)

    @cached_property
    def _on_the_subject(self) -> list[Hit]:
        return replace(self, intent=replace(self.intent, asks_speech=False)).hits


def gather(workspace: Workspace, question: str, deals: Sequence[Deal], *, across_deals: bool) -> Gathered:
    intent = read_intent(question, deals)
    closed = outcomes(workspace.database, None if across_deals else deals[0])

    def stands(deal: Deal) -> bool:
        return intent.standing in (None, closed[deal.id].result if deal.id in closed else "open")

    if across_deals:
        deals = intent.deals or [deal for deal in deals if stands(deal)]
    return Gathered(
        intent=intent,
        outcomes=closed,
        recalled=search(workspace, intent.search, deals, _HITS),
        across_deals=across_deals,
        today=workspace.today(),
        terms_of=partial(terms_of, workspace),
        promises_of=partial(promises_of, workspace),
    )
