"""Puts a proposal before the critic, with the checks that only a proposal needs."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence

from deal_agent.critic import Case, Check, Claim, Reason, Source
from deal_agent.critic.tracing import excerpt, figures_in, same_figure
from deal_agent.deals.sharing import rivals_of
from deal_agent.documents.model import Block, Document
from deal_agent.proposal import figures
from deal_agent.proposal.dossier import Dossier
from deal_agent.text.prose import content_stems, plain_words, sentences_of
from deal_agent.text.sensitivity import CONFIDENCE
from memory.facts import Fact
from memory.figures import Figure

_PURPOSE = (
    "a sales proposal that the buyer will forward to colleagues. It must be honest about limits, and must "
    "not reveal a rival's bid, the buyer's finances or their office politics."
)
_SHARE_OF_A_LEAK = 0.8


def case_for(document: Document, sources: Mapping[str, Source], dossier: Dossier) -> Case:
    """The critic judges what the customer will read."""
    return Case(
        purpose=_PURPOSE,
        claims=[block for block in document.blocks if block.audience == "customer"],
        sources=sources,
        today=dossier.today,
        required={
            t.id: t.words for t in dossier.topics if t.kind == "open" and not (t.doubtful or t.left_out)
        },
        names=dossier.names,
    )


def checks_for(dossier: Dossier) -> list[Check]:
    return [_discreet(dossier), *dossier.guidance.checks]


def _discreet(dossier: Dossier) -> Check:
    def discretion(case: Case) -> Iterator[Reason]:
        ours = [
            s for s in case.sources.values() if s.kind in ("fact", "figure") and not s.internal and not s.side
        ]
        # A quote that got past the gate was shared on purpose.
        for claim in (
            each for each in case.claims if not (isinstance(each, Block) and each.voice == "quote")
        ):
            lead = claim.lead if isinstance(claim, Block) else None
            for sentence in sentences_of(f"{lead or ''}\n{claim.text}"):
                if leak := _leak(sentence, ours, dossier) or _amount(sentence, claim, case, ours, dossier):
                    message = f"{excerpt(sentence)} {leak}; take that out, as the proposal may be forwarded."
                    yield Reason(check="discretion", severity="revise", message=message, claim=claim.id)

    return discretion


def _leak(sentence: str, ours: Sequence[Source], dossier: Dossier) -> str | None:
    approved = " ".join(source.text for source in ours)
    if plain_words(sentence) in plain_words(approved):
        return None
    if (rival := _rival_in(sentence, dossier)) and rival not in plain_words(approved):
        return "names a rival"
    if CONFIDENCE.search(sentence):
        return "repeats something said in confidence"
    fact = secret_in(sentence, dossier.facts, ours, dossier.today)
    return f"repeats the internal fact {fact.id}, {excerpt(fact.text)}" if fact else None


def secret_in(sentence: str, facts: Sequence[Fact], ours: Sequence[Source], today: dt.date) -> Fact | None:
    """The internal fact that it gives away. `ours` are the sources that a customer may read."""
    return next((f for f in facts if f.internal and _discloses(sentence, f.text, ours, today)), None)


def _rival_in(text: str, dossier: Dossier) -> str | None:
    words = f" {plain_words(text)} "
    return next((rival for rival in sorted(rivals_of(dossier.state)) if f" {rival} " in words), None)


def _amount(sentence: str, claim: Claim, case: Case, ours: Sequence[Source], dossier: Dossier) -> str | None:
    """An amount that comes from the buyer is a rival's bid or their own finances, unless we offered it."""
    amounts = [each for each in figures_in(sentence, case.today) if each.kind == "money"]
    if not amounts:
        return None
    public = {each.value for source in ours for each in figures_in(source.text, case.today)}
    spoken = (source.text for source in case.cited_by(claim) if source.side == "seller")
    we_said_it = any(plain_words(sentence) in plain_words(text) for text in spoken)
    budget = case.sources.get(figures.BUDGET)
    for amount in (each for each in amounts if each.value not in public):
        if budget and _gives(budget.text, amount, case.today):
            return f"gives {amount.text}, which reveals the buyer's budget"
        for said in dossier.state.evidence:
            is_theirs = said.side == "buyer" and (not we_said_it or _rival_in(said.quote, dossier))
            if is_theirs and _gives(said.quote, amount, said.date):
                return f"gives {amount.text}, which is the buyer's own figure ({said.citation})"
    return None


def _discloses(sentence: str, secret: str, ours: Sequence[Source], today: dt.date) -> bool:
    """It has what the internal fact adds to the public ones: its figure, or else its own words."""
    about, words = content_stems(secret), content_stems(sentence)
    alike = [source.text for source in ours if about & content_stems(source.text)]
    public = [figure for text in alike for figure in figures_in(text, today)]
    hidden = [f for f in figures_in(secret, today) if not any(same_figure(f, each) for each in public)]
    stated = figures_in(sentence, today)
    amounts = (each for each in hidden if each.kind in ("money", "percent"))
    if about & words and any(same_figure(each, other) for each in amounts for other in stated):
        return True
    adds = (about & words).difference(*map(content_stems, alike))
    return bool(adds) and len(about) > 2 and len(about & words) >= _SHARE_OF_A_LEAK * len(about)


def _gives(quote: str, amount: Figure, said_on: dt.date) -> bool:
    """People say "sixty" for sixty thousand, but a "three" is just three."""
    spoken = {each.value for each in figures_in(quote, said_on) if each.kind in ("money", "count")}
    return amount.value in spoken | {value * 1000 for value in spoken if value >= 10}
