"""The buyer's situation, in whatever words of theirs were shared, and the features that bear on it."""

from collections.abc import Collection, Iterator, Sequence

from deal_agent.documents.builder import Builder
from deal_agent.facts.sections import describes_the_product
from deal_agent.proposal import prose
from deal_agent.proposal.discussed import discussed
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.replies import Reply
from deal_agent.text.assertions import concessions, limits
from deal_agent.text.prose import content_stems
from deal_agent.text.qualifiers import HOW_IT_IS_PAID, has_price
from memory.facts import Fact
from memory.figures import find_figures

_UNSHARED_PAINS, _FEATURES, _DISCUSSED = 3, 10, 5
_DAYS_IN_A_MONTH = 30  # as figures count them


def situation(page: Builder, dossier: Dossier) -> None:
    page.section("situation", "What you told us")
    pains = [each for each in dossier.state.observed("pain") if not each.doubtful or page.is_shared(each)]
    surest = sorted(pains, key=lambda each: -each.confidence)[:_UNSHARED_PAINS]
    for pain in pains:
        if page.is_shared(pain) or pain in surest:
            page.quote(pain, key=pain.id)


def solution(page: Builder, dossier: Dossier, said_later: Collection[str]) -> None:
    """Where nothing is known of the buyer's needs, the sheet's own features."""
    page.section("solution", "What you get")
    if not dossier.topics:
        _list(page, [f for f in _features(page, dossier) if f.id not in said_later][:_FEATURES])


def confirmations(page: Builder, dossier: Dossier, replies: Sequence[Reply]) -> None:
    """What came up in the calls and has no row, which is often a point that was settled at once."""
    term = dossier.pricing.term_months * _DAYS_IN_A_MONTH
    disputed = {fact for reply in replies for fact in _in_dispute(reply)}
    fitting = {
        fact
        for fact in _features(page, dossier)
        if fact not in disputed and fact.id not in dossier.schedule.inputs.facts
        if dossier.unsold.isdisjoint(content_stems(fact.text))
        if not any(e.kind == "duration" and e.value == term for e in find_figures(fact.text, dossier.today))
    }
    statements = [fact for fact in dossier.on_offer if not fact.is_price_row]
    if near := [fact for fact in discussed(dossier.state, statements, dossier.embedders) if fact in fitting]:
        page.add("We also confirm:", "label", key="confirmations")
        _list(page, [fact for fact in statements if fact in near[:_DISCUSSED]])


def _list(page: Builder, facts: Sequence[Fact]) -> None:
    for fact in facts:
        page.add(prose.statement(fact), "offer", [fact.id], kind="bullet", key=fact.id)


def _features(page: Builder, dossier: Dossier) -> Iterator[Fact]:
    """Those that the customer may read, and has not yet."""
    stated = page.stated()
    commercial = {(fact.source, fact.section) for fact in dossier.facts if fact.is_price_row and fact.section}
    for fact in (each for each in dossier.on_offer if page.may_state(each.id) and each.id not in stated):
        is_commercial = (fact.source, fact.section) in commercial or has_price(fact.text)
        is_a_term = concessions(fact.text) or HOW_IT_IS_PAID.search(fact.text)
        if describes_the_product(fact) and not (
            fact.answers or is_commercial or is_a_term or limits(fact.text)
        ):
            yield fact


def _in_dispute(reply: Reply) -> Sequence[Fact]:
    """Listed as confirmed, these would seem to answer a concern that is not known to be met."""
    topic = reply.topic
    if topic.left_out:
        return () if reply.verdict == "meets" else topic.match.facts
    is_open = topic.kind == "open" and not (topic.doubtful or (reply.accepted and reply.stated))
    return reply.candidates[:2] if is_open else ()
