"""The things that a proposal must speak to, each with its evidence and its answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from deal_agent.answers.choices import Choice, choices_of
from deal_agent.answers.decisions import Decision, decisions_of
from deal_agent.facts.concerns import Concern
from deal_agent.facts.matching import Match, match_facts, near_miss
from deal_agent.facts.near_misses.amounts import amounts_in
from deal_agent.facts.telling import telling_terms
from deal_agent.workspace import Workspace
from memory import Category, DealState, Evidence, Objection
from memory.facts import Fact

_WORDS_REPEATED = 3

_LATER_CALLS = 3


@dataclass(frozen=True)
class Topic:
    kind: Literal["open", "resolved", "need"]
    match: Match
    """Its `decided` says that a person accepted the answer."""
    said: tuple[Evidence, ...]
    """The buyer's words, oldest first, without those whose figure has since changed."""
    doubtful: bool = False
    objection: Objection | None = None
    left_out: bool = False
    """A person chose to tell the customer nothing about it."""
    is_pressed: bool = False
    """The buyer came back to it, so it is decided even if a reader took it for a wish, or doubted it."""
    chosen_by: str | None = None
    """The language model whose choice of facts `match` holds."""
    dispute: str | None = None
    """Why code doubts that model's yes."""

    @property
    def id(self) -> str:
        return self.match.concern.id

    @property
    def category(self) -> Category | None:
        return self.match.concern.category

    @property
    def words(self) -> str:
        """The concern as it was last put."""
        return self.said[-1].quote if self.said else self.match.concern.summary

    @property
    def quoted(self) -> list[Evidence]:
        """What a person is shown. A row may hold two concerns by mistake, so it has words from each call."""
        said = self.said or (self.objection.mentions if self.objection else ())
        firsts = [next(each) for _, each in groupby(said, key=lambda each: each.call)]
        return [*firsts[:1], *firsts[1:][-_LATER_CALLS:]] if len(firsts) > 1 else [*said[:1], *said[1:][-1:]]


def find_topics(workspace: Workspace, state: DealState, facts: Sequence[Fact]) -> list[Topic]:
    objections = [objection for objection in state.objections if objection.status != "dismissed"]
    spans = [mention.span for objection in state.objections for mention in objection.mentions]
    needs = [each for each in state.observed("need") if not any(map(each.span.overlap, spans))]
    subjects: list[Objection | Evidence] = [*objections, *needs]
    matches = match_facts(workspace, [Concern.of(subject, state) for subject in subjects], facts)
    decisions, by_id = decisions_of(workspace, state.deal), {fact.id: fact for fact in facts}
    choices, topics = choices_of(workspace, state.deal), []
    for subject, match in zip(subjects, matches, strict=True):
        topic, names = _topic(subject, match, state), (subject.id, *match.concern.aliases)
        if choice := choices.get(subject.id):
            topic = as_chosen(topic, choice, by_id)
        decided = [entry.value for entry in decisions if entry.subject in names]
        topics.append(_as_decided(topic, decided[-1], by_id) if decided else topic)
    return topics


def as_chosen(topic: Topic, choice: Choice, standing: Mapping[str, Fact]) -> Topic:
    """A choice lapses with its facts, when the buyer says more, and when a likely fact is new to it."""
    match = topic.match
    facts = tuple(standing[each] for each in choice.facts if each in standing and not standing[each].internal)
    likely = {fact.id for fact in (*match.facts, *match.candidates) if is_on_offer_to(topic, fact)}
    is_current = likely <= {*choice.among} and all(each.id in choice.heard for each in topic.said)
    if match.decided or len(facts) < len(choice.facts) or not is_current:
        return topic
    dispute = near_miss(match.concern, facts) if choice.verdict == "meets" else None
    reason = f"{choice.model} {'chose this' if facts else 'found no fact that answers this'}."
    match = replace(
        match,
        facts=facts,
        verdict=choice.verdict,
        reason=f"{reason} {dispute}" if dispute else reason,
        candidates=tuple(dict.fromkeys([*facts, *match.facts, *match.candidates])),
    )
    return replace(topic, match=match, chosen_by=choice.model, dispute=dispute)


def is_on_offer_to(topic: Topic, fact: Fact) -> bool:
    """Whether a model may choose it. A price row's cells may hold a cost."""
    return not (fact.internal or fact.is_price_row) and fact.answers in (None, topic.id)


def _topic(subject: Objection | Evidence, match: Match, state: DealState) -> Topic:
    if isinstance(subject, Evidence):
        return Topic("need", match, (subject,), subject.doubtful, is_pressed=_is_repeated(subject, state))
    said = tuple(mention for mention in subject.mentions if not mention.superseded)
    is_pressed = len({(each.call, each.turn) for each in subject.mentions}) > 1
    kind: Literal["open", "resolved"] = "open" if subject.is_open else "resolved"
    return Topic(kind, match, said, subject.doubtful, subject, is_pressed=is_pressed)


def _is_repeated(need: Evidence, state: DealState) -> bool:
    """Needs are not linked, so the buyer's other turns are searched for its measure or most of its words."""
    measures = {(each.dimension, each.value) for each in amounts_in(need.quote) if each.dimension != "count"}
    words = telling_terms(need.quote)
    others = (
        turn.text
        for call in state.calls
        for number, turn in enumerate(call.turns)
        if call.side_of(number) == "buyer" and (call.id, number) != (need.call, need.turn)
    )
    return any(
        len(words & telling_terms(text)) >= max(_WORDS_REPEATED, len(words) / 2)
        or (measures and measures & {(each.dimension, each.value) for each in amounts_in(text)})
        for text in others
    )


def _as_decided(topic: Topic, decision: Decision, standing: Mapping[str, Fact]) -> Topic:
    """A decision lapses with the facts under it, and is only a suggestion once the buyer has said more."""
    facts = tuple(standing[each] for each in decision.facts if each in standing)
    if len(facts) < len(decision.facts) or any(fact.internal for fact in facts):
        reason = "The answer that was accepted rests on a fact that no longer holds."
        return replace(topic, match=replace(topic.match, decided=False, reason=reason))
    is_current = all(each.id in decision.heard for each in topic.said)
    if topic.chosen_by and not is_current:
        return topic
    topic = replace(topic, chosen_by=None, dispute=None)
    reason = "A person accepted this." if is_current else "They have said more since this was accepted."
    ruling = decision.ruling
    if ruling == "left out":
        match = replace(topic.match, decided=is_current, reason=reason)
        return replace(topic, match=match, left_out=is_current, doubtful=False)
    match = replace(
        topic.match,
        facts=facts,
        verdict="unknown" if ruling == "to confirm" else ruling,
        decided=is_current,
        reason=reason,
    )
    return replace(topic, match=match, doubtful=False)
