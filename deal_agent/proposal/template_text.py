"""A template's own words are printed as they stand. It may have been made from another deal's proposal."""

import re
from dataclasses import replace

from deal_agent.documents.stationery import Template
from deal_agent.errors import RefusedError
from deal_agent.facts import approved_facts
from deal_agent.proposal.checks import secret_in
from deal_agent.proposal.dossier import fact_source
from deal_agent.remedies import Action, Remedy
from deal_agent.text.format import listed
from deal_agent.text.prose import sentences_of
from deal_agent.workspace import Workspace

_APPROVE = Remedy("If any customer may read it, approve it", Action.ADD_FACTS, asks=("text",))


def vetted(workspace: Workspace, template: Template, text: str) -> Template:
    """With the customers that it names. It is refused if it repeats an internal fact."""
    facts, seller = approved_facts(workspace, None), workspace.config.seller
    ours = [fact_source(fact) for fact in facts if not fact.internal]
    for sentence in sentences_of(text):
        if secret := secret_in(sentence, facts, ours, workspace.today()):
            raise RefusedError(
                f"The template {template.name} repeats the internal fact {secret.id}; take out “{sentence}”"
            )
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


def _names(text: str, deal: str) -> bool:
    """As a name is written, since a deal may be called by an ordinary word."""
    spellings = {deal.upper(), deal.replace("-", " ").title() if deal.islower() else deal}
    return any(re.search(rf"(?<!\w){re.escape(each)}(?!\w)", text) for each in spellings)
