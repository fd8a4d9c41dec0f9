"""The deals at a glance."""

import datetime as dt

from deal_agent.workspace import Workspace
from memory import DealState, Record


class DealSummary(Record):
    id: str
    name: str
    calls: int
    last_call: dt.date | None
    open_objections: int
    resolved_objections: int


def list_deals(workspace: Workspace) -> list[DealSummary]:
    return [summarise_deal(workspace.memory.reflect(deal)) for deal in workspace.memory.deals.all()]


def rename_deal(workspace: Workspace, name: str, new_name: str) -> DealSummary:
    memory = workspace.memory
    return summarise_deal(memory.reflect(memory.deals.rename(memory.deals.get(name), new_name)))


def summarise_deal(state: DealState) -> DealSummary:
    dates = [call.date for call in state.calls if call.kind == "call"]
    return DealSummary(
        id=state.deal.id,
        name=state.deal.name,
        calls=len(dates),
        last_call=max(dates, default=None),
        open_objections=len(state.open_objections),
        resolved_objections=sum(objection.status == "resolved" for objection in state.objections),
    )
