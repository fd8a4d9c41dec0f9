"""Lists calls, and finds one by its id or its number."""

import datetime as dt
from typing import Literal

from deal_agent.errors import InputError
from deal_agent.remedies import Action, Remedy
from deal_agent.workspace import Workspace
from memory import Call, Evidence, Record, Speaker
from memory.readings import quote_from


class CallSummary(Record):
    id: str
    deal: str
    number: int
    kind: Literal["call", "note"]
    date: dt.date
    date_assumed: bool
    source: str
    format: str
    title: str | None
    turns: int
    speakers: tuple[Speaker, ...]
    tier: str
    reader: str


def list_calls(workspace: Workspace, deal_name: str | None = None) -> list[CallSummary]:
    memory = workspace.memory
    summaries = []
    for deal in memory.deals.all() if deal_name is None else [memory.deals.get(deal_name)]:
        with memory.database.read():
            calls = memory.calls.of_deal(deal.id)
            readers = memory.readings.readers(calls)
        summaries += [_summary(call, deal.name, *readers[call.id]) for call in calls]
    return summaries


def find_call(workspace: Workspace, reference: str, deal_name: str | None = None) -> Call:
    """By id, or by its number within a deal."""
    reference = reference.strip().lower()
    if not reference.isdecimal():
        call = workspace.memory.calls.get(reference)
        if deal_name is not None and workspace.memory.deals.get(deal_name).id != call.deal_id:
            raise InputError(
                f'{call.id} is not a call of "{deal_name}"; check the id.', _list_calls(deal_name)
            )
        return call
    if deal_name is None:
        raise InputError(f"Call {reference} could be in any deal; name the deal, or give the call's id.")
    deal = workspace.memory.deals.get(deal_name)
    calls = {
        str(call.number): call for call in workspace.memory.calls.of_deal(deal.id) if call.kind == "call"
    }
    if reference not in calls:
        raise InputError(f"{deal.name} has no call {reference}; check the number.", _list_calls(deal.name))
    return calls[reference]


def turns_of(call: Call) -> list[Evidence]:
    return [quote_from(call, call.whole_turn(turn)) for turn in range(len(call.turns))]


def _list_calls(deal_name: str) -> Remedy:
    return Remedy("List its calls", Action.LIST_CALLS, {"deal": deal_name})


def _summary(call: Call, deal_name: str, tier: str, reader: str) -> CallSummary:
    copied = ("id", "number", "kind", "date", "date_assumed", "source", "format", "title")
    return CallSummary(
        deal=deal_name,
        turns=len(call.turns),
        speakers=tuple(call.speakers.values()),
        tier=tier,
        reader=reader,
        **{name: getattr(call, name) for name in copied},
    )
