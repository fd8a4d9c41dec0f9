"""Fills fields from the calls with no language model. What is not sure is offered, and fills nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from deal_agent.config import FieldSettings
from deal_agent.qualification.sentences import Odds, buyers_sentences
from deal_agent.reader.subjects import Subject
from deal_agent.suggestions import Suggested
from deal_agent.terms import Terms
from deal_agent.terms.phrasing import in_words
from deal_agent.text.format import listed
from deal_agent.text.prose import content_stems
from deal_agent.workspace import Workspace
from memory import DealState, Evidence
from memory.readings import quote_from

_SURE = 0.7
_SURE_PAIN = 0.9
_MOST_QUOTES = 2


@dataclass(frozen=True)
class Finding:
    text: str
    evidence: Sequence[Evidence]
    is_sure: bool = True
    is_confirmed: bool = False


@dataclass(frozen=True)
class Hearing:
    workspace: Workspace
    state: DealState
    terms: Terms

    def finding_for(self, field: FieldSettings) -> Finding | None:
        match field.like:
            case None:
                return next(self._replies_to(field.question), None)
            case "budget":
                return _term(self.terms.budget)
            case "deadline":
                return _term(self.terms.deadline)
            case "rivals":
                return self._rivals()
            case "pain":
                return self._pain()
            case "signer" | "champion":
                return _with_speaker(self._sentences_on(field.like))
            case subject:
                return self._sentences_on(subject)

    @cached_property
    def _sentences(self) -> list[tuple[Evidence, Odds]]:
        return list(buyers_sentences(self.workspace, self.state))

    def _sentences_on(self, subject: Subject) -> Finding | None:
        ranked = sorted(
            (each for each in self._sentences if subject in each[1]), key=lambda e: -e[1][subject]
        )
        if subject == "metrics":  # Haggling is full of figures that should go down, too.
            haggling = [e.span for e in self.state.observed("objection") if e.category in ("price", "legal")]
            ranked = [each for each in ranked if not any(map(each[0].span.overlap, haggling))]
        if sure := [said for said, odds in ranked if odds[subject] >= _SURE][:_MOST_QUOTES]:
            return _quoting(sure)
        return _quoting([ranked[0][0]], is_sure=False) if ranked else None

    def _pain(self) -> Finding | None:
        pains = sorted(self.state.observed("pain"), key=lambda each: -each.confidence)
        if sure := [each for each in pains if each.confidence >= _SURE_PAIN][:_MOST_QUOTES]:
            return _quoting(sure)
        return _quoting(pains[:1], is_sure=False) if pains else None

    def _rivals(self) -> Finding | None:
        named = {each.summary.casefold(): each for each in self.state.observed("competitor")}
        quotes = {each.span: each for each in named.values()}
        return Finding(listed(each.summary for each in named.values()), [*quotes.values()]) if named else None

    def _replies_to(self, question: str) -> Iterator[Finding]:
        """What a buyer said when a seller asked much the same, the latest first."""
        wanted = content_stems(question)
        for call in reversed(self.state.calls):
            for number, turn in enumerate(call.turns[:-1]):
                is_asked = call.side_of(number) == "seller" and 2 * len(
                    wanted & content_stems(turn.text)
                ) > len(wanted)
                if is_asked and call.side_of(number + 1) == "buyer":
                    yield _quoting([quote_from(call, call.whole_turn(number + 1))], is_sure=False)


def _quoting(quotes: Sequence[Evidence], *, is_sure: bool = True) -> Finding:
    spoken = sorted(quotes, key=lambda each: (each.date, each.turn, each.start))
    return Finding(" ".join(each.quote for each in spoken), spoken, is_sure)


def _term(term: Suggested[Any] | None) -> Finding | None:
    if term is None:
        return None
    said = [term.origin.evidence] if term.origin and term.origin.evidence else []
    return Finding(in_words(term.value), said, is_confirmed=term.is_confirmed)


def _with_speaker(found: Finding | None) -> Finding | None:
    """Without its speaker, "it is my signature" names nobody."""
    if found is None:
        return None
    said = (f"{each.person or 'A buyer'} said “{each.quote}”" for each in found.evidence)
    return Finding(" ".join(said), found.evidence, found.is_sure)
