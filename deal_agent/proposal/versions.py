"""Keeps each proposal as a numbered version, and finds and compares them."""

import datetime as dt
import difflib
from collections.abc import Sequence

from deal_agent.critic import Outcome, remember
from deal_agent.documents.gate import Copy
from deal_agent.errors import InputError
from deal_agent.proposal.copies import to_markdown, with_copies
from deal_agent.proposal.freshness import Present
from deal_agent.proposal.result import Proposal, Status
from deal_agent.remedies import Action, Remedy
from deal_agent.workspace import Workspace
from memory import Deal, DealState, Record
from memory.proposals import Proposals, StoredProposal
from routing import Tier

_DERIVED = {"markdown", "customer_markdown", "outdated_by"}


class Version(Record):
    id: str
    version: int
    date: dt.date
    status: Status
    outcome: Outcome
    """The critic's."""
    gaps: int
    tier: Tier
    with_memory: bool
    origin: str | None
    cost_usd: float
    sent_on: dt.date | None
    outdated_by: tuple[str, ...]


class VersionList(Record):
    deal: str
    proposals: tuple[Version, ...]


class Comparison(Record):
    deal: str
    before: int
    after: int
    diff: str
    """A unified diff of the Markdown; empty if they read the same."""


def save_version(workspace: Workspace, state: DealState, proposal: Proposal) -> Proposal:
    """Store it with its verdicts, together or not at all."""
    store, deal = Proposals(workspace.database), state.deal
    call_ids = {call.id for call in state.calls} if proposal.with_memory else set()
    basis = proposal.basis or Present(workspace, state).basis
    with workspace.database.write():
        proposal_id, version = store.next_version(deal.id)
        proposal = proposal.model_copy(update={"id": proposal_id, "version": version, "basis": basis})
        content = proposal.model_dump(mode="json", exclude_computed_fields=True, exclude=_DERIVED)
        stored = StoredProposal(proposal_id, deal.id, version, content, None)
        store.add(stored, call_ids)
        rounds = [*proposal.earlier_verdicts, proposal.verdict]
        remember(workspace, proposal_id, rounds, deal_id=deal.id, call_ids=call_ids)
        if proposal.sent_on:
            store.mark_sent(stored, proposal.sent_on, workspace.actor)
    return proposal


def versions_of(workspace: Workspace, state: DealState) -> list[Proposal]:
    """Oldest first."""
    return _restored(workspace, state.deal, Proposals(workspace.database).of_deal(state.deal.id))


def list_proposals(workspace: Workspace, deal_name: str) -> VersionList:
    deal = workspace.memory.deals.get(deal_name)
    copied = {
        "id",
        "version",
        "status",
        "tier",
        "with_memory",
        "origin",
        "cost_usd",
        "sent_on",
        "outdated_by",
    }
    versions = (
        Version(
            date=proposal.document.date,
            outcome=proposal.verdict.outcome,
            gaps=len(proposal.document.gaps),
            **proposal.model_dump(include=copied),
        )
        for proposal in _restored(workspace, deal, Proposals(workspace.database).of_deal(deal.id))
    )
    return VersionList(deal=deal.name, proposals=tuple(versions))


def get_proposal(
    workspace: Workspace, which: str | int | None = None, *, deal_name: str | None = None
) -> Proposal:
    """By id; or, in a deal, by version number, and the newest if none is given."""
    stored = _find(workspace, which, deal_name)
    [proposal] = _restored(workspace, workspace.memory.deals.get(stored.deal_id), [stored])
    return with_copies(proposal)


def mark_sent(
    workspace: Workspace,
    which: str | int | None = None,
    *,
    deal_name: str | None = None,
    day: dt.date | None = None,
) -> Proposal:
    """Record that the buyer has this version, so that later drafts say what they change."""
    stored = _find(workspace, which, deal_name)
    if which is None and not (newest := get_proposal(workspace, stored.id)).verdict.approved:
        raise InputError(
            f"The newest version, {newest.version}, is {newest.status}; give the number of the one sent."
        )
    Proposals(workspace.database).mark_sent(stored, day or workspace.today(), workspace.actor)
    return get_proposal(workspace, stored.id)


def compare_proposals(
    workspace: Workspace,
    before: str | int | None = None,
    after: str | int | None = None,
    *,
    deal_name: str | None = None,
    copy: Copy = "customer",
) -> Comparison:
    """Without `after`, the newest; without `before`, the one before it."""
    first = None if before is None else _find(workspace, before, deal_name)
    second = _find(workspace, after, first.deal_id if first else deal_name)
    if first is None:
        earlier = [
            p for p in Proposals(workspace.database).of_deal(second.deal_id) if p.version < second.version
        ]
        if not earlier:
            raise InputError("There is only one version so far, and so nothing to compare it with.")
        first = earlier[-1]
    deal = workspace.memory.deals.get(second.deal_id)
    old, new = (to_markdown(each, copy).splitlines() for each in _restored(workspace, deal, [first, second]))
    lines = difflib.unified_diff(
        old, new, f"version {first.version}", f"version {second.version}", n=2, lineterm=""
    )
    return Comparison(deal=deal.name, before=first.version, after=second.version, diff="\n".join(lines))


def _find(workspace: Workspace, which: str | int | None, deal_name: str | None) -> StoredProposal:
    store, name = Proposals(workspace.database), "" if which is None else str(which).strip().lower()
    deal = None if deal_name is None else workspace.memory.deals.get(deal_name)
    if name.startswith("p-"):
        stored = store.find(name)
        if stored is None or (deal and stored.deal_id != deal.id):
            where = f" in {deal.name}" if deal else ""
            raise InputError(
                f'There is no proposal "{which}"{where}.',
                Remedy("List them", Action.LIST_PROPOSALS, asks=("deal",)),
            )
        return stored
    if deal is None:
        raise InputError("No proposal was named; give its id, or a deal and a version number.")
    versions = store.of_deal(deal.id)
    if not versions:
        raise InputError(
            f"{deal.name} has no proposal yet.", Remedy("Draft one", Action.PROPOSE, {"deal": deal.name})
        )
    if wanted := [each for each in versions if name.removeprefix("v") in ("", str(each.version))]:
        return wanted[-1]
    raise InputError(f'{deal.name} has no version "{which}"; its newest is {versions[-1].version}.')


def _restored(workspace: Workspace, deal: Deal, stored: Sequence[StoredProposal]) -> list[Proposal]:
    """Each that has not been sent is held against the deal as it stands."""
    versions = [
        Proposal.model_validate({**each.content, "deal": deal.name, "sent_on": each.sent_on})
        for each in stored
    ]
    if all(version.sent_on for version in versions):
        return versions
    return list(map(Present(workspace, workspace.memory.reflect(deal)).checked, versions))
