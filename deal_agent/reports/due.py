"""The promises that have a day, across deals, without folding each deal every time."""

import datetime as dt

from deal_agent.promises import Promise, promises_of, recent
from deal_agent.workspace import Workspace
from memory import Deal, Record
from memory.outcomes import outcomes
from memory.projections import Projection


class Due(Record):
    promises: tuple[Promise, ...]


def promises_due(workspace: Workspace) -> list[Promise]:
    """The soonest first, and the same that the pipeline counts. A lost deal owes nothing."""
    lost = {deal for deal, outcome in outcomes(workspace.database).items() if outcome.result == "lost"}
    deals = [deal for deal in workspace.memory.deals.all() if deal.id not in lost]
    found = (each for due in stored_dues(workspace).of(deals, workspace.progress) for each in due.promises)
    return sorted(found, key=lambda each: each.due_on or dt.date.max)


def stored_dues(workspace: Workspace) -> Projection[Due]:
    def make(deal: Deal) -> Due:
        state = workspace.memory.reflect(deal)
        owed = recent(promises_of(workspace, state), state)
        return Due(promises=tuple(each for each in owed if each.due_on))

    return workspace.projection("list of due promises", Due, make, workspace.today())
