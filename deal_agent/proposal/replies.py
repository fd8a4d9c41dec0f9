"""Decides where a proposal replies to each concern, and with what verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from deal_agent.deals.descriptions import who
from deal_agent.documents.model import GapKind
from deal_agent.facts.matching import Verdict
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.headings import AREAS
from deal_agent.proposal.topics import Topic
from memory import Evidence
from memory.facts import Fact

Place = Literal["table", "price", "timeline", "notes"]
"""A budget is answered by the price and a deadline by the timeline. The notes are the rep's."""

_MOST_CANDIDATES = 5
_GAPS: dict[Verdict, GapKind | None] = {
    "meets": None,
    "falls short": "cannot",
    "cannot": "cannot",
    "needs approval": "needs approval",
    "unknown": "unknown",
}


@dataclass(frozen=True)
class Reply:
    topic: Topic
    place: Place
    verdict: Verdict
    accepted: bool
    facts: Sequence[Fact]
    """Those that bear on it, best first."""
    reason: str
    """For the rep."""

    @property
    def gap(self) -> GapKind | None:
        return _GAPS[self.verdict]

    @property
    def candidates(self) -> list[Fact]:
        """Those that a person may choose from, best first."""
        return list(dict.fromkeys([*self.facts[:2], *self.topic.match.candidates]))[:_MOST_CANDIDATES]

    @property
    def is_pending(self) -> bool:
        return self.verdict in ("unknown", "needs approval")

    @property
    def stated(self) -> list[Fact]:
        """What the answer says: the facts that were chosen, or else the best. Never a price list's row."""
        printable = [] if self.is_pending else [fact for fact in self.facts if not fact.is_price_row]
        return printable if self.accepted or self.topic.chosen_by else printable[:1]


def replies_to(dossier: Dossier) -> list[Reply]:
    """In the order that the proposal takes them."""
    order = list(dict.fromkeys([*dossier.guidance.topic_order, *AREAS]))
    topics = sorted(dossier.topics, key=lambda topic: order.index(topic.category))
    sizes = [
        step.evidence for step in dossier.terms.history if step.evidence and step.value.kind == "quantity"
    ]
    # "We need 120 seats" is a line of the price.
    return [
        _reply(topic, dossier)
        for topic in topics
        if topic.kind != "need" or topic.match.decided or not _holds(topic, sizes)
    ]


def what_was_said(reply: Reply) -> str:
    if not (said := reply.topic.quoted):
        return f"You noted: “{reply.topic.words}”"
    by_speaker = groupby(said, key=who)
    return " ".join(
        f"{name} said: " + " and ".join(f"“{each.quote}”" for each in theirs) for name, theirs in by_speaker
    )


def _reply(topic: Topic, dossier: Dossier) -> Reply:
    match = topic.match
    if not (match.decided or topic.doubtful) and (
        computed := _on_price(topic, dossier) or _on_time(topic, dossier)
    ):
        return computed
    # A need is a wish, and a settled point is behind them: neither is raised only to say that we do not know.
    has_something_to_say = {
        "open": True,
        "need": match.verdict not in ("unknown", "needs approval"),
        "resolved": match.verdict == "meets",
    }[topic.kind]
    is_printed = (has_something_to_say or match.decided) and not (topic.doubtful or topic.left_out)
    return Reply(
        topic, "table" if is_printed else "notes", match.verdict, match.decided, match.facts, match.reason
    )


def _on_price(topic: Topic, dossier: Dossier) -> Reply | None:
    pricing = dossier.pricing
    is_the_budget = pricing.budget and _holds(topic, pricing.budget.inputs.evidence)
    is_a_budget = topic.category == "price" and topic.objection and topic.objection.figure
    if pricing.budget is None or not (is_the_budget or is_a_budget or pricing.budget.objection == topic.id):
        return None
    facts = _cited(dossier, (each for line in pricing.lines for each in line.inputs.facts), topic)
    verdict: Verdict = "meets" if pricing.budget.fits else "needs approval"
    return Reply(
        topic, "price", verdict, pricing.budget.fits and pricing.confirmed, facts, pricing.budget.working
    )


def _on_time(topic: Topic, dossier: Dossier) -> Reply | None:
    schedule = dossier.schedule
    is_the_deadline = schedule.objection == topic.id or _holds(topic, schedule.inputs.evidence)
    is_a_deadline = topic.category == "timeline" and topic.objection and topic.objection.figure
    if schedule.feasible is None or not (
        is_a_deadline or (is_the_deadline and topic.category in ("timeline", None))
    ):
        return None
    facts = _cited(dossier, schedule.inputs.facts, topic)
    verdict: Verdict = "meets" if schedule.feasible else "cannot"
    return Reply(topic, "timeline", verdict, schedule.deadline_confirmed, facts, schedule.working or "")


def _cited(dossier: Dossier, fact_ids: Iterable[str], topic: Topic) -> list[Fact]:
    known = dossier.facts_by_id
    computed_from = [known[each] for each in fact_ids if each in known and not known[each].internal]
    return list(dict.fromkeys([*computed_from[:1], *topic.match.facts[:1], *computed_from]))


def _holds(topic: Topic, evidence: Iterable[Evidence]) -> bool:
    return any(said.span.overlap(each.span) for each in evidence for said in topic.said)
