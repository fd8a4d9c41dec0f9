"""The promises that have a day, across deals, without folding each deal every time."""

import datetime as dt

from deal_agent.promises import Promise, promises_of, recent
from deal_agent.workspace import Workspace
from memory import Deal, Record
from memory.outcomes import outcomes


class _Due(Record):
    promises: tuple[Promise, ...]


def promises_due(workspace: Workspace) -> list[Promise]:
    """The soonest first, and the same that the pipeline counts. A lost deal owes nothing."""

    def make(deal: Deal) -> _Due:
        state = workspace.memory.reflect(deal)
        return _Due(
            promises=tuple(each for each in recent(promises_of(workspace, state), state) if each.due_on)
        )

    lost = {deal for deal, outcome in outcomes(workspace.database).items() if outcome.result == "lost"}
    deals = [deal for deal in workspace.memory.deals.all() if deal.id not in lost]
    stored = workspace.projection("promises due", _Due, make, workspace.today()).of(deals, workspace.progress)
    return sorted(
        (each for due in stored for each in due.promises), key=lambda each: each.due_on or dt.date.max
    )
