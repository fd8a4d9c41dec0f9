"""Erases a call or a deal: from the ledger, from whatever was derived from it, and from Hindsight."""

from collections.abc import Sequence

from deal_agent.admin.sent_offers import without_traces
from deal_agent.admin.traces import Traces
from deal_agent.connectors.history import keep_from_coming_back
from deal_agent.ingest.hindsight import feed_briefly, sync_todo
from deal_agent.proposal.edits import erase_edits
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory import Call, Deal, Record
from memory.facts import FactStore
from memory.forgetting import deals_ever_holding, erase_call, erase_deal, erasure
from memory.hindsight.outbox import banks_on_any_server
from memory.proposals import Proposals
from memory.typed_texts import TypedText, typed_texts


class SentOffer(Record):
    id: str
    version: int
    kept: bool
    """False where the customer's copy quotes what was erased."""


class Forgotten(Record):
    id: str
    """Of the call or the deal."""
    deal: str
    rows: dict[str, int]
    """How many rows each table lost."""
    dry_run: bool
    sent_offers: tuple[SentOffer, ...] = ()
    """Those that were drafted from what was erased, in the deals that remain."""
    typed: tuple[TypedText, ...] = ()
    """What people typed that stays, and may still hold its words."""
    hindsight_pending: bool = False
    """A Hindsight server may still hold a copy, until a sync reaches it."""
    notices: tuple[str, ...] = ()
    todos: tuple[Todo, ...] = ()


def forget_call(workspace: Workspace, call_id: str, *, dry_run: bool = False) -> Forgotten:
    """What drew on the call goes too, but for a sent offer that does not quote it. It cannot be undone."""
    call = workspace.memory.calls.get(call_id.strip().lower())
    return _forget(workspace, workspace.memory.deals.get(call.deal_id), call, dry_run)


def forget_deal(workspace: Workspace, deal_name: str, *, dry_run: bool = False) -> Forgotten:
    """Its spending stays, without its name. It cannot be undone."""
    return _forget(workspace, workspace.memory.deals.get(deal_name), None, dry_run)


def _forget(workspace: Workspace, deal: Deal, only: Call | None, dry_run: bool) -> Forgotten:
    database = workspace.database
    if not dry_run:  # Apart from the erasure, whose rows are counted. It is harmless if that then fails.
        keep_from_coming_back(workspace, [only] if only else workspace.memory.calls.of_deal(deal.id))
    with erasure(database, dry_run=dry_run) as rows:
        calls = [only] if only else workspace.memory.calls.of_deal(deal.id)
        holders = {deal.id, *deals_ever_holding(database, [call.id for call in calls])}
        traces = _traces_of(workspace, calls, holders)
        offers = _spare_sent_offers(workspace, calls, traces, erased_deal=None if only else deal)
        if only:
            erase_call(database, only, actor=workspace.actor)
        else:
            erase_deal(database, deal, actor=workspace.actor)
        # An edit that quotes the call would put its words into the next proposal.
        edits = [
            TypedText(kind="edit", id=key, text=text)
            for holder in holders
            for key, text in erase_edits(workspace, holder, traces.are_quoted_in).items()
        ]
        typed = [
            each
            for each in (*typed_texts(database, holders), *edits)
            if each.answers in traces.ids or traces.may_be_in(each.text)
        ]
    result = Forgotten(
        id=(only or deal).id,
        deal=deal.name,
        rows=rows,
        dry_run=dry_run,
        sent_offers=tuple(offers),
        typed=tuple(typed),
    )
    return result if dry_run else _finish(workspace, result, holders)


def _traces_of(workspace: Workspace, calls: Sequence[Call], deal_ids: set[str]) -> Traces:
    memory, erased = workspace.memory, {call.id for call in calls}
    others = [
        c for each in deal_ids for c in memory.calls.of_deal(each) if c.id not in erased and c.kind == "call"
    ]
    spoken = [text for call in others for text in (*call.speakers, *(turn.text for turn in call.turns))]
    approved = [f.text for f in FactStore(workspace.database).for_deal(None) if not f.answers]
    return Traces(calls, memory.readings.evidence(calls), [*spoken, *approved])


def _spare_sent_offers(
    workspace: Workspace, calls: Sequence[Call], traces: Traces, *, erased_deal: Deal | None
) -> list[SentOffer]:
    """The buyer holds a sent offer whatever is erased here, and later drafts are held to it."""
    store, call_ids, offers = Proposals(workspace.database), [call.id for call in calls], []
    for stored in store.sent_from(call_ids):
        if erased_deal and stored.deal_id == erased_deal.id:
            continue
        if content := without_traces(stored.content, traces):
            store.detach(stored.id, call_ids, content)
        offers.append(SentOffer(id=stored.id, version=stored.version, kept=content is not None))
    return offers


def _finish(workspace: Workspace, result: Forgotten, deal_ids: set[str]) -> Forgotten:
    workspace.progress("Erasing")
    notices = []
    if not workspace.database.compact():
        notices.append(
            "The ledger's file is busy or its disk is full, so it was not rewritten and may keep stray "
            "bytes of what was erased; the next erasure rewrites it."
        )
    remaining, behind = _erase_from_hindsight(workspace, deal_ids)
    notices += dict.fromkeys([*remaining, *behind])
    todos = (sync_todo("Hindsight is behind the ledger."),) if remaining or behind else ()
    return result.model_copy(
        update={"hindsight_pending": bool(remaining), "notices": tuple(notices), "todos": todos}
    )


def _erase_from_hindsight(workspace: Workspace, deal_ids: set[str]) -> tuple[list[str], list[str]]:
    """Notices of copies that may remain, and of banks that were erased but are not yet filled again."""
    hindsight = workspace.hindsight
    banks = banks_on_any_server(workspace.database, deal_ids)
    reachable = [bank for bank in banks if hindsight and bank.server == hindsight.server.url]
    remaining = [
        f"Hindsight at {bank.server} keeps a copy until a sync reaches that URL."
        for bank in banks
        if bank not in reachable
    ]
    behind = []
    if hindsight:
        hindsight.server.try_again()
        for fed in feed_briefly(workspace, hindsight, reachable):
            if not fed.erased:
                remaining.append(f"{fed.problem}, so it keeps a copy until a sync succeeds.")
            elif fed.problem:
                behind.append("Hindsight's copy is erased; a sync sends the other calls again.")
    return remaining, behind
