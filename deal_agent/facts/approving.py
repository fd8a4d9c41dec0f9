"""Lists, records, replaces and retires single facts."""

import datetime as dt

from deal_agent.errors import InputError
from deal_agent.workspace import Workspace
from memory import Deal
from memory.facts import Fact, FactStore, NewFact


def approved_facts(workspace: Workspace, deal: Deal | str | None) -> list[Fact]:
    """The facts that hold today, for all deals or for this one. Internal ones are included, and marked."""
    deal = workspace.memory.deals.get(deal) if isinstance(deal, str) else deal
    in_scope = FactStore(workspace.database).for_deal(deal.id if deal else None)
    return [fact for fact in in_scope if fact.holds_on(workspace.today())]


def record_fact(
    workspace: Workspace,
    text: str,
    *,
    deal: Deal | str | None = None,
    answers: str | None = None,
    meets: bool = True,
    product: str | None = None,
    internal: bool = False,
    valid_until: dt.date | None = None,
) -> Fact:
    """Approve one statement, for one deal or for all.

    `answers` is the id of the objection or need that it settles: with a yes, or with `meets=False` an
    honest no. The newest answer to a concern is the one that counts.
    """
    deal = workspace.memory.deals.get(deal) if isinstance(deal, str) else deal
    if not text.strip():
        raise InputError("A fact cannot be empty; give one statement.")
    draft = NewFact(
        text=" ".join(text.split()),
        product=product,
        deal_id=deal.id if deal else None,
        approver=workspace.actor,
        valid_until=valid_until,
        internal=internal,
        answers=answers,
        meets=meets if answers else None,
    )
    return FactStore(workspace.database).add([draft])[0]
