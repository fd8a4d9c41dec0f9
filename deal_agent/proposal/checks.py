"""Puts a proposal before the critic, with the checks that only a proposal needs."""

from collections.abc import Iterator, Mapping, Sequence

from deal_agent.critic import Case, Check, Reason, Source, wording
from deal_agent.critic.tracing import excerpt, figures_in
from deal_agent.proposal.document import Block, Document
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.sent import consistent_with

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
        required={t.id: t.words for t in dossier.topics if t.kind == "open" and not t.doubtful},
        names=dossier.names,
    )


def checks_for(dossier: Dossier) -> list[Check]:
    sent = [consistent_with(dossier.sent)] if dossier.sent else []
    return [_discreet(dossier), *sent, *dossier.guidance.checks]


def _discreet(dossier: Dossier) -> Check:
    def discretion(case: Case) -> Iterator[Reason]:
        ours = [
            s for s in case.sources.values() if s.kind in ("fact", "figure") and not s.internal and not s.side
        ]
        for claim in case.claims:
            lead = claim.lead if isinstance(claim, Block) else None
            for sentence in wording.sentences(f"{lead or ''}\n{claim.text}"):
                if leak := _leak(sentence, ours, dossier):
                    message = f"{excerpt(sentence)} {leak}, which should not be forwarded."
                    yield Reason(check="discretion", severity="revise", message=message, claim=claim.id)

    return discretion


def _leak(sentence: str, ours: Sequence[Source], dossier: Dossier) -> str | None:
    approved = " ".join(source.text for source in ours)
    if wording.plain(sentence) in wording.plain(approved):
        return None
    discretion, words = dossier.discretion, wording.stems(sentence)
    if (rival := discretion.rival_in(sentence)) and rival not in wording.plain(approved):
        return "names a rival"
    if discretion.confides(sentence):
        return "repeats something said in confidence"
    for fact in dossier.facts:
        secret = wording.stems(fact.text)
        if fact.internal and len(secret) > 2 and len(secret & words) >= _SHARE_OF_A_LEAK * len(secret):
            return "repeats an internal fact"
    amounts = {each.value for each in figures_in(sentence, dossier.today) if each.kind == "money"}
    amounts -= {each.value for each in figures_in(approved, dossier.today)}
    for said in dossier.state.evidence if amounts else ():
        spoken = {each.value for each in figures_in(said.quote, said.date)}
        if said.side == "buyer" and amounts & (spoken | {value * 1000 for value in spoken}):
            return "gives a rival's bid or the buyer's own finances"
    return None
