"""Gathers everything that a draft may rest on. Every tier writes from the same dossier."""

import datetime as dt
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from deal_agent.catalogue.store import catalogue_for
from deal_agent.config import Config
from deal_agent.critic import Source
from deal_agent.documents.locales import Conventions
from deal_agent.documents.model import Party
from deal_agent.facts import approved_facts
from deal_agent.pricing import Pricing, Schedule, schedule_deal
from deal_agent.pricing.alternatives import Option, options_for
from deal_agent.proposal import prose
from deal_agent.proposal.edits import ADDRESSEE, NUMBER, Edit, edits_of
from deal_agent.proposal.headings import heading_for
from deal_agent.proposal.options import Guidance, ProposeOptions
from deal_agent.proposal.overview import Overview, overview_for
from deal_agent.proposal.parties import addressee_of, sender_of
from deal_agent.proposal.result import Proposal
from deal_agent.proposal.topics import Topic, find_topics
from deal_agent.terms import terms_of
from deal_agent.terms.calendar import Calendar
from deal_agent.terms.model import Terms
from deal_agent.text.prose import content_stems
from deal_agent.workspace import Workspace
from memory import DealState
from memory.facts import Fact
from memory.proposals import Proposals

if TYPE_CHECKING:
    from deal_agent.reader.embedding import Embedder

_REPLY_WITHIN = dt.timedelta(days=7)


@dataclass(frozen=True)
class Dossier:
    state: DealState
    facts: Sequence[Fact]
    """Internal ones included."""
    topics: Sequence[Topic]
    terms: Terms
    pricing: Pricing
    schedule: Schedule
    sender: Party
    addressee: Party
    product: str | None
    today: dt.date
    calendar: Calendar
    guidance: Guidance
    instruction: str | None
    sent: Proposal | None
    """The offer that the buyer holds."""
    options: Sequence[Option]
    """The deal's own price and its alternatives, if it has any."""
    number: str
    config: Config
    edits: Mapping[str, Edit]
    embedders: Sequence["Embedder"]
    """Those that choose the headings and the features."""
    overview: Overview | None
    unsold: frozenset[str]
    """The stems that name only items of the price list which are not in this price."""

    def heading_for(self, topic: Topic, facts: Sequence[Fact]) -> str:
        return heading_for(topic, facts, self.edits, self.embedders)

    @property
    def offered(self) -> list[Option]:
        """The options that can be printed. The first has this draft's price, with its changes."""
        others = [each for each in self.options[1:] if each.pricing.complete]
        if not (others and self.pricing.complete):
            return []
        return [self.options[0].model_copy(update={"pricing": self.pricing}), *others]

    @property
    def conventions(self) -> Conventions | None:
        return Conventions.of(self.config)

    @property
    def names(self) -> list[str]:
        """The people, companies and products that may be named without a source."""
        people = (each for p in self.state.people for each in (p.person, p.role, p.company))
        products = {fact.product for fact in self.facts}
        return [
            *filter(None, [self.state.deal.name, str(self.sender), str(self.addressee), *people, *products])
        ]

    @property
    def on_offer(self) -> list[Fact]:
        """The facts that are not internal, without those of other products."""
        return _on_offer(self.facts, self.product)

    @property
    def sign_by(self) -> dt.date | None:
        """The last day to sign and still meet a confirmed deadline, while that day is ahead."""
        schedule = self.schedule
        return schedule.sign_by if schedule.feasible and schedule.deadline_confirmed else None

    @property
    def milestones(self) -> list[tuple[str, dt.date]]:
        """When each stage would end, were the agreement signed on the last day."""
        ends, day = [], self.sign_by
        for stage in self.schedule.stages:
            if day:
                day = (
                    self.calendar.add(day, stage.days)
                    if stage.working_days
                    else day + dt.timedelta(stage.days)
                )
                ends.append((stage.name, day))
        return ends

    @property
    def reply_by(self) -> dt.date:
        """When open points will be answered: on a working day, and in time to sign."""
        due = min(self.today + _REPLY_WITHIN, self.sign_by or dt.date.max)
        return max(self.today, self.calendar.on_or_before(due))

    def valid_until(self, cited: Iterable[str]) -> dt.date:
        """An offer cannot outlast a fact that it rests on."""
        ids = set(cited)
        expiries = (fact.valid_until for fact in self.facts if fact.id in ids and fact.valid_until)
        return min([self.today + dt.timedelta(self.config.document.valid_days), *expiries])

    def sources(self) -> dict[str, Source]:
        """Everything that can be cited, apart from the computed figures."""
        steps = (step for objection in self.state.objections for step in objection.history)
        # An objection's own copy of a mention knows whether its figure was superseded, so it comes last.
        evidence = [
            *self.state.evidence,
            *(step.evidence for step in steps if step.evidence),
            *(each for topic in self.topics for each in topic.said),
        ]
        found = [*map(Source.quoting, evidence), *map(fact_source, self.facts), *self.guidance.sources]
        found += [
            Source(id=rule.id, kind="rule", text=rule.text, label="Playbook") for rule in self.guidance.rules
        ]
        return {source.id: source for source in found}

    @property
    def facts_by_id(self) -> Mapping[str, Fact]:
        return {fact.id: fact for fact in self.facts}


def remembered(state: DealState, options: ProposeOptions) -> DealState:
    """As much of the deal as this draft may know."""
    if options.remembering:
        return state
    return DealState(state.deal, calls=tuple(options.transcripts), objections=(), evidence=())


def facts_for(workspace: Workspace, state: DealState, options: ProposeOptions) -> list[Fact]:
    return [each for each in approved_facts(workspace, state.deal) if options.remembering or not each.answers]


def gather(
    workspace: Workspace,
    state: DealState,
    options: ProposeOptions,
    pricing: Pricing,
    *,
    withheld: Collection[str] = (),
) -> Dossier:
    """The `withheld` facts are treated as internal."""
    facts = [
        fact.model_copy(update={"internal": True}) if fact.id in withheld else fact
        for fact in facts_for(workspace, state, options)
    ]
    state = remembered(state, options)
    topics = find_topics(workspace, state, facts)
    matched = [fact for topic in topics for fact in topic.match.facts]
    products = Counter(fact.product for fact in matched or facts if fact.product and not fact.internal)
    sent = Proposals(workspace.database).last_sent(state.deal.id) if options.remembering else None
    edits = edits_of(workspace, state.deal) if options.remembering else {}
    chosen = edits[ADDRESSEE].addressee if ADDRESSEE in edits else None
    product, sender = products.most_common(1)[0][0] if products else None, sender_of(workspace, state)
    listed = " ".join(item.value.name for item in catalogue_for(workspace, state.deal).items)
    sold = " ".join([sender.company or "", *(line.description for line in pricing.lines)])
    return Dossier(
        state=state,
        facts=facts,
        topics=topics,
        terms=terms_of(workspace, state),
        pricing=pricing,
        schedule=schedule_deal(workspace, state, pricing),
        sender=sender,
        addressee=chosen or addressee_of(state),
        product=product,
        today=workspace.today(),
        calendar=Calendar.of(workspace.config),
        guidance=Guidance(),
        instruction=options.instruction,
        sent=Proposal.model_validate({**sent.content, "sent_on": sent.sent_on}) if sent else None,
        options=options_for(workspace, state) if options.remembering else [],
        number=edits[NUMBER].text if NUMBER in edits else _number(workspace, state, is_revised=bool(sent)),
        config=workspace.config,
        edits=edits,
        embedders=[*filter(None, [workspace.embedder, workspace.matcher])] if topics else [],
        overview=overview_for(workspace, _on_offer(facts, product), product, sender.company),
        unsold=content_stems(listed) - content_stems(sold),
    )


def _on_offer(facts: Sequence[Fact], product: str | None) -> list[Fact]:
    return [fact for fact in facts if not fact.internal and fact.product in (None, product)]


def _number(workspace: Workspace, state: DealState, *, is_revised: bool) -> str:
    """The same in every draft until one is sent, so that the buyer sees no gaps."""
    number = workspace.config.document.number_prefix + state.deal.id.partition("-")[2].upper()
    versions = Proposals(workspace.database).of_deal(state.deal.id) if is_revised else []
    return f"{number}-{1 + sum(each.sent_on is not None for each in versions)}"


def fact_source(fact: Fact) -> Source:
    origin = (
        ", ".join(filter(None, [fact.source, fact.section])) or f"Approved by {fact.approver or 'a person'}"
    )
    return Source(
        id=fact.id,
        kind="fact",
        text=prose.statement(fact),
        label=origin,
        condition=fact.condition,
        internal=fact.internal,
    )
