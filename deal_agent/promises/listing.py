"""Folds what the calls hold and what people decided into a deal's promises."""

import datetime as dt
from collections.abc import Iterable, Sequence

from deal_agent.promises.due import due_day
from deal_agent.promises.kept import kept_todos
from deal_agent.promises.model import Decision, Mark, Promise, PromiseList, Status, decisions
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory import Call, DealState, Evidence, Span
from memory.entries import Entry
from memory.outcomes import outcomes
from memory.readings import quote_from


def list_promises(
    workspace: Workspace, deal_name: str | None = None, *, everything: bool = False
) -> PromiseList:
    """Those still owed, the soonest first. Across deals, a lost one owes nothing."""
    memory = workspace.memory
    closed = {} if deal_name or everything else outcomes(workspace.database)
    lost = {deal for deal, outcome in closed.items() if outcome.result == "lost"}
    deals = (
        [memory.deals.get(deal_name)] if deal_name else [d for d in memory.deals.all() if d.id not in lost]
    )
    promises, todos = list[Promise](), list[Todo]()
    for state in map(memory.reflect, deals):
        found = promises_of(workspace, state)
        promises += [each for each in found if everything or each.is_owed]
        todos += kept_todos(state, found, decisions(workspace.database).latest(state.deal.id))
    return PromiseList(promises=tuple(_soonest_first(promises)), todos=tuple(todos))


def promises_of(workspace: Workspace, state: DealState) -> list[Promise]:
    today, calls = workspace.today(), {call.id for call in state.calls}
    entries = decisions(workspace.database).latest(state.deal.id).values()
    found = [_decided(state, each, today) for each in entries if each.call_id in (None, *calls)]
    taken = [each.evidence.span for each in found if each.evidence]
    heard = (said for said in state.observed("commitment") if not any(map(said.span.overlap, taken)))
    return _soonest_first([*found, *(_heard(state, said, today) for said in heard)])


def recent(promises: Iterable[Promise], state: DealState) -> list[Promise]:
    """Those still owed, less what nobody has looked at since it fell due before the last call: by then it
    was most likely kept."""
    last = max((call.date for call in state.calls if call.kind == "call"), default=dt.date.min)
    return [p for p in promises if p.is_owed and (p.decided_by or (p.due_on or p.made_on) >= last)]


def recent_first(promises: Sequence[Promise], state: DealState) -> list[Promise]:
    """All that are still owed, since only a person can say that an old one was kept."""
    fresh = recent(promises, state)
    return [*fresh, *(each for each in promises if each.is_owed and each not in fresh)]


def _heard(state: DealState, said: Evidence, today: dt.date) -> Promise:
    due = due_day(said.due, said.date) if said.due else None
    return Promise(
        id=said.id,
        deal=state.deal.name,
        side=said.side or "seller",
        owner=said.person,
        owed_to=_addressed(state.call(said.call), said),
        text=said.quote,
        evidence=said,
        made_on=said.date,
        due_on=due,
        status=_status("open", due, today),
    )


def _decided(state: DealState, entry: Entry[Decision], today: dt.date) -> Promise:
    decided, said, owed_to = entry.value, None, None
    if entry.call_id and decided.place:
        call = state.call(entry.call_id)
        said = quote_from(call, Span(call.id, *decided.place))
        said = said.model_copy(update={"id": entry.subject, "kind": "commitment"})
        owed_to = None if decided.side else _addressed(call, said)
    return Promise(
        id=entry.subject,
        deal=state.deal.name,
        side=decided.side or (said.side if said else None) or "seller",
        owner=decided.owner or (said.person if said and not decided.side else None),
        owed_to=owed_to,
        text=decided.text or (said.quote if said else ""),
        evidence=said,
        made_on=said.date if said else decided.on,
        due_on=decided.due_on,
        status=_status(decided.mark, decided.due_on, today),
        confirmed=decided.confirmed,
        decided_by=entry.actor,
    )


def _addressed(call: Call, said: Evidence) -> str | None:
    """Whoever the speaker was answering. A seller's promise is to a buyer."""
    before = filter(None, map(call.speaker_of, range(said.turn - 1, -1, -1)))
    others = (each for each in before if each.person != said.person)
    return next((each.person for each in others if "buyer" in (said.side, each.side)), None)


def _status(mark: Mark, due: dt.date | None, today: dt.date) -> Status:
    return "overdue" if mark == "open" and due and due < today else mark


def _soonest_first(promises: Iterable[Promise]) -> list[Promise]:
    return sorted(promises, key=lambda each: (not each.is_owed, each.due_on or dt.date.max))
