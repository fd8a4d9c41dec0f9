"""The buyer's situation in their own words, and the facts that describe what is proposed."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from deal_agent.critic import wording
from deal_agent.critic.tracing import figures_in
from deal_agent.proposal.builder import Builder
from deal_agent.proposal.discretion import stands_alone, states_a_want
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.terms import is_commercial
from deal_agent.proposal.topics import Quote, Topic
from memory.facts import Fact

_QUOTED = {
    "pain": (3, "This is how you described things as they are today:"),
    "need": (2, "This is what you are looking for:"),
}
_FEATURES, _FEATURES_WITHOUT_CALLS = 5, 10
_A_FRAGMENT = 7  # words
_NO_FEATURE = re.compile(r"(?:[^:]+: )?No \w+(?: \w+)? ?[—–.]|.*\b(?:[Pp]ayment terms|[Nn]et \d+|deposit)\b")
_FIRST_PERSON = re.compile(r"\b(?:we|our|us|i|my)\b", re.IGNORECASE)


def situation(page: Builder, dossier: Dossier, *, quoted_later: Sequence[Topic]) -> None:
    page.section("situation", "What you told us")
    # "We need 120 seats" is an input to the price, and no aim.
    sizes = [each.span for line in dossier.pricing.lines for each in line.inputs.evidence]
    for kind, (most, introduction) in _QUOTED.items():
        topics = [t for t in dossier.topics if t.kind == kind and not t.doubtful and t not in quoted_later]
        quotes = [topic.quote for topic in topics if topic.quote and stands_alone(topic.quote.words)]
        quotes = [q for q in quotes if _FIRST_PERSON.search(q.words) or len(q.words.split()) > _A_FRAGMENT]
        if kind == "need":
            aims = (quote for quote in quotes if states_a_want(quote.words))
            quotes = [quote for quote in aims if not any(map(quote.evidence.span.overlap, sizes))]
        if chosen := sorted(quotes, key=_force, reverse=True)[:most]:
            page.add(introduction, "label")
            for quote in sorted(chosen, key=quotes.index):
                page.quote(quote)


def overview(dossier: Dossier) -> Fact | None:
    """A sheet that opens by naming the product is saying what it is."""
    for fact in _describing(dossier)[:1]:
        name = dossier.product or dossier.sender.company or Path(fact.source or "").stem
        if fact.text.split()[0].casefold() in re.findall(r"\w+", name.casefold()):
            return fact
    return None


def features(dossier: Dossier, *, without: Collection[str]) -> list[Fact]:
    """Those that relieve a pain which the buyer described; with no calls to go on, the sheet's first."""
    unsaid = [fact for fact in _describing(dossier) if fact.id not in without]
    if not dossier.topics:
        return unsaid[:_FEATURES_WITHOUT_CALLS]
    pains = [topic.match for topic in dossier.topics if topic.kind == "pain" and not topic.match.gap]
    relief = {fact.id for match in pains for fact in match.facts[:1]}
    return [fact for fact in unsaid if fact.id in relief][:_FEATURES]


def is_a_feature(fact: Fact, dossier: Dossier) -> bool:
    """No price, term of payment or limit."""
    is_a_limit = wording.limits(fact.text) or _NO_FEATURE.match(fact.text)
    return not (is_a_limit or is_commercial(fact, dossier.today))


def _describing(dossier: Dossier) -> list[Fact]:
    public = (fact for fact in dossier.facts if not (fact.internal or fact.answers))
    return [
        fact for fact in public if is_a_feature(fact, dossier) and fact.product in (None, dossier.product)
    ]


def _force(quote: Quote) -> tuple[bool, bool, float]:
    """A quote about themselves, with a figure in it, makes a business case."""
    said = quote.evidence
    return bool(_FIRST_PERSON.search(quote.words)), bool(figures_in(quote.words, said.date)), said.confidence
