"""A template's own words are printed as they stand. It may have been made from another deal's proposal."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from deal_agent.critic.tracing import figures_in
from deal_agent.documents.stationery import Template
from deal_agent.errors import RefusedError
from deal_agent.facts import approved_facts
from deal_agent.facts.audience import audiences
from deal_agent.proposal.checks import secret_in
from deal_agent.proposal.dossier import fact_source
from deal_agent.remedies import Action, Remedy
from deal_agent.text.format import listed
from deal_agent.text.prose import sentences_of
from deal_agent.workspace import Workspace
from memory.facts import Fact

_APPROVE = Remedy("If any customer may read it, approve it", Action.ADD_FACTS, asks=("text",))


def vetted(workspace: Workspace, template: Template, text: str) -> Template:
    """With the customers that it names. It is refused if it holds what the gate would hold back."""
    facts, seller = approved_facts(workspace, None), workspace.config.seller
    ours = [fact_source(fact) for fact in facts if not fact.internal]
    for sentence in sentences_of(text):
        if secret := secret_in(sentence, facts, ours, workspace.today()):
            raise RefusedError(
                f"The template {template.name} repeats the internal fact {secret.id}; take out “{sentence}”"
            )
    _refuse_unshared_sums(workspace, template, text, facts)
    approved = " ".join([seller.company or "", *seller.letterhead, *(source.text for source in ours)])
    deals = (deal.name for deal in workspace.memory.deals.all())
    return replace(template, deals=tuple(n for n in deals if _names(text, n) and not _names(approved, n)))


def refuse_for_another(template: Template, deal: str) -> None:
    if others := [name for name in template.deals if not _names(deal, name)]:
        raise RefusedError(
            f"The template {template.name} names {listed(others)}, and this is for {deal}; "
            "put {{customer}} in its place, looking in the header and the footer too.",
            _APPROVE,
        )


def _refuse_unshared_sums(workspace: Workspace, template: Template, text: str, facts: Sequence[Fact]) -> None:
    """One may be what is left of the last customer's price."""

    def sums_in(words: str) -> set[Decimal]:
        return {each.value for each in figures_in(words, workspace.today()) if each.kind == "money"}

    audience = audiences(workspace, facts)
    public = [*workspace.config.seller.letterhead, *(f.text for f in facts if audience[f.id] == "customer")]
    shared = {amount for each in public for amount in sums_in(each)}
    for sentence in (each for each in sentences_of(text) if sums_in(each) - shared):
        held = tuple(f.id for f in facts if audience[f.id] == "held" and sentence in f.text)
        raise RefusedError(
            f"The template {template.name} states a sum that no shared fact gives; take out “{sentence}”",
            Remedy("If any customer may read it, share it", Action.SHARE_FACTS, {"ids": held})
            if held
            else Remedy("If it holds for any customer, approve it", Action.ADD_FACTS, {"text": sentence}),
        )


def _names(text: str, deal: str) -> bool:
    """As a name is written, since a deal may be called by an ordinary word."""
    spellings = {deal.upper(), deal.replace("-", " ").title() if deal.islower() else deal}
    return any(re.search(rf"(?<!\w){re.escape(each)}(?!\w)", text) for each in spellings)
