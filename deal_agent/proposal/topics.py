"""The things that a proposal must speak to, each with its evidence and the facts that bear on it."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from deal_agent.critic import wording
from deal_agent.facts.concerns import Concern
from deal_agent.facts.matching import Match, match_facts
from deal_agent.pricing import Pricing
from deal_agent.pricing.price_list import read_price_list
from deal_agent.proposal.discretion import Discretion, stands_alone
from deal_agent.reader.headings import is_general, is_stock, topic_of
from deal_agent.workspace import Workspace
from memory import Category, DealState, Evidence, Objection
from memory.facts import Fact
from memory.figures import find_figures

AREAS: dict[Category | None, str] = {
    "technical": "Technical fit",
    "security": "Security and compliance",
    "adoption": "Roll-out and adoption",
    "timeline": "Timing",
    "trust": "Track record and support",
    "legal": "Contract terms",
    "price": "Cost",
    "competitor": "Comparing your options",
    "authority": "Your approval process",
    None: "Your requirement",
}
"""Headings that give nothing away, in the order that a proposal takes them."""

NEVER_QUOTED: tuple[Category, ...] = ("price", "competitor", "authority")
_LONGEST_HEADING = 6  # words


@dataclass(frozen=True)
class Quote:
    evidence: Evidence
    words: str
    """The part of the evidence that is fit to print."""


@dataclass(frozen=True)
class Topic:
    kind: Literal["open", "resolved", "need", "pain"]
    match: Match
    heading: str
    """Fit for the customer."""
    said: tuple[Evidence, ...]
    """The buyer's words, oldest first, without those whose figure has since changed."""
    quote: Quote | None
    doubtful: bool = False
    objection: Objection | None = None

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


def find_topics(
    workspace: Workspace, state: DealState, facts: Sequence[Fact], discretion: Discretion
) -> list[Topic]:
    objections = [objection for objection in state.objections if objection.status != "dismissed"]
    objections.sort(key=lambda objection: list(AREAS).index(objection.category))
    spans = [mention.span for objection in state.objections for mention in objection.mentions]
    remarks = [
        each
        for each in (*state.observed("need"), *state.observed("pain"))
        if not any(each.span.overlap(span) for span in spans)
    ]
    subjects: list[Objection | Evidence] = [*objections, *remarks]
    concerns = [_concern(subject, workspace.today()) for subject in subjects]
    matches = match_facts(workspace, concerns, facts, state=state)
    return [topic_for(*pair, state, discretion) for pair in zip(subjects, matches, strict=True)]


def at_our_price(topics: Sequence[Topic], pricing: Pricing, facts: Sequence[Fact]) -> list[Topic]:
    """An answer gives the plan and the tier that the total uses, and never a neighbour on the price list."""
    items, by_id = read_price_list(facts), {fact.id: fact for fact in facts}
    used = {line.id: by_id[line.inputs.facts[0]] for line in pricing.lines if line.inputs.facts}
    plan = next((used[item.id] for item in items if item.is_plan and item.id in used), None)
    cited = {each for line in pricing.lines for each in line.inputs.facts}
    instead = {
        rate.fact.id: ours
        for item in items
        for rate in item.rates
        if rate.fact.id not in cited and (ours := used.get(item.id) or (plan if item.is_plan else None))
    }

    def corrected(topic: Topic) -> Topic:
        if topic.category != "price" or topic.match.decided:
            return topic
        chosen = tuple(dict.fromkeys(instead.get(fact.id, fact) for fact in topic.match.facts))
        return replace(topic, match=replace(topic.match, facts=chosen))

    return [corrected(topic) for topic in topics]


def topic_for(subject: Objection | Evidence, match: Match, state: DealState, discretion: Discretion) -> Topic:
    mentions = subject.mentions if isinstance(subject, Objection) else (subject,)
    said = tuple(mention for mention in mentions if not mention.superseded)
    quote = None if subject.category in NEVER_QUOTED else _best_quote(said, match, state, discretion)
    heading = _heading(subject, said, discretion)
    if said and subject.category not in NEVER_QUOTED and (is_stock(heading) or heading in AREAS.values()):
        heading = _fitting(quote.words if quote else said[-1].quote, match, subject.category)
    if isinstance(subject, Objection):
        kind: Literal["open", "resolved"] = "open" if subject.is_open else "resolved"
        return Topic(kind, match, heading, said, quote, subject.doubtful, subject)
    return Topic("pain" if subject.kind == "pain" else "need", match, heading, said, quote, subject.doubtful)


def _concern(subject: Objection | Evidence, today: dt.date) -> Concern:
    concern = Concern.of(subject, today)
    # A deadline that has passed is a question for the rep, and no limit of the product.
    has_passed = concern.deadline is not None and concern.deadline < today
    return replace(concern, today=concern.said_on) if has_passed else concern


def _best_quote(
    said: Sequence[Evidence], match: Match, state: DealState, discretion: Discretion
) -> Quote | None:
    quotes = [Quote(each, words) for each in said if (words := discretion.quotable(each, state))]
    answer = wording.stems(" ".join(fact.text for fact in match.facts))

    def merit(quote: Quote) -> tuple[bool, bool, bool, int, float]:
        evidence = quote.evidence
        has_figure = bool(evidence.figure and evidence.figure in quote.words)
        leads_to_answer = min(2, len(wording.stems(quote.words) & answer))
        return (
            has_figure,
            not evidence.doubtful,
            stands_alone(quote.words),
            leads_to_answer,
            evidence.confidence,
        )

    return max(quotes, key=merit, default=None)


def _fitting(words: str, match: Match, category: Category | None) -> str:
    """The reader headed the first mention, but these are the words that the customer will read."""
    answer = match.facts[0].text if match.facts and match.gap != "unknown" else ""
    return topic_of(words, category, answer=answer) or AREAS[category]


def _heading(subject: Objection | Evidence, said: Sequence[Evidence], discretion: Discretion) -> str:
    """The subject of a summary such as "Data residency: patient records", if it is safe and short."""
    heading = subject.summary.partition(":")[0].strip()
    is_a_title = 0 < len(heading.split()) <= _LONGEST_HEADING and heading[-1].isalnum()
    if isinstance(subject, Evidence) or subject.category in ("competitor", "authority") or not is_a_title:
        return AREAS[subject.category]
    if not said or discretion.is_private(heading, said[-1]) or find_figures(heading, said[-1].date):
        return AREAS[subject.category]
    return AREAS[subject.category] if is_general(heading) else heading
