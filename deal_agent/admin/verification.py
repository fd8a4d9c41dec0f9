"""Checks the ledger, and then what is stored of each deal against a fold from scratch."""

from collections.abc import Callable
from typing import Any, NamedTuple

from deal_agent.deals.summaries import list_deals, stored_summaries
from deal_agent.reports.due import stored_dues
from deal_agent.reports.pipeline import stored_prices, stored_standings
from deal_agent.workspace import Workspace
from memory.integrity import problems_in
from memory.projections import Projection, discard_derived

_PROJECTIONS: tuple[Callable[[Workspace], Projection[Any]], ...] = (
    stored_summaries,
    stored_prices,
    stored_standings,
    stored_dues,
)


class Findings(NamedTuple):
    damage: list[str]
    """To the ledger itself."""
    mismatches: list[str]
    """A rebuild mends these."""


def verify_ledger(workspace: Workspace, *, rebuild: bool = False) -> Findings:
    if damage := problems_in(workspace.memory):
        return Findings(damage, [])
    if rebuild:
        discard_derived(workspace.database)
        list_deals(workspace)
    deals = workspace.memory.deals.all()
    mismatches = [
        f"{deal.name}: its stored {projection.name} differs from the ledger"
        for projection in (each(workspace) for each in _PROJECTIONS)
        for deal in projection.mismatched(deals)
    ]
    return Findings([], mismatches)
