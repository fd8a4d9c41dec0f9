"""Keeps what a drafter wrote, and what a person decided about it."""

from collections.abc import Sequence
from typing import Literal

from deal_agent.errors import InputError
from deal_agent.proposal.edits import checksum
from deal_agent.remedies import Action, Remedy
from deal_agent.workspace import Workspace
from memory import Deal, Record
from memory.entries import Entries
from routing import HostedTier

WordingStatus = Literal["suggested", "accepted", "declined"]


class Wording(Record):
    passage: str
    text: str
    rests_on: dict[str, str]
    """A checksum of each fact that it uses and each quote that the drafter saw, by its id."""
    call: str | None = None
    """The call that those quotes are from."""
    instruction: str | None = None
    rules: str = ""
    """A checksum of the rules that the drafter was given."""
    tier: HostedTier
    status: WordingStatus = "suggested"

    @property
    def id(self) -> str:
        """It names these very words, so that nobody accepts what they have not been shown."""
        return f"w-{digest((self.passage, self.text))}"


class DecidedWording(Record):
    deal: str
    status: WordingStatus
    texts: dict[str, str]
    """By their ids."""


def wordings_of(workspace: Workspace, deal: Deal) -> dict[str, Wording]:
    """The latest for each passage, by the passage's id."""
    return {passage: entry.value for passage, entry in _wordings(workspace).latest(deal.id).items()}


def record_wordings(workspace: Workspace, deal: Deal, wordings: Sequence[Wording]) -> None:
    with workspace.database.write():
        for each in wordings:
            _wordings(workspace).add(
                each.passage,
                each,
                deal_id=None if each.call else deal.id,
                call_id=each.call,
                actor=None if each.status == "suggested" else workspace.actor,
            )


def accept_wording(workspace: Workspace, deal: str, ids: Sequence[str]) -> DecidedWording:
    """Later drafts keep these words for as long as the facts under them hold."""
    return _decide(workspace, deal, ids, "accepted")


def decline_wording(workspace: Workspace, deal: str, ids: Sequence[str]) -> DecidedWording:
    """Later drafts state those facts in the sheet's own words."""
    return _decide(workspace, deal, ids, "declined")


def digest(value: object) -> str:
    return checksum(value)[:8]


def _decide(
    workspace: Workspace, deal_name: str, ids: Sequence[str], status: WordingStatus
) -> DecidedWording:
    deal, wanted = workspace.memory.deals.get(deal_name), [each.strip().lower() for each in ids]
    with workspace.database.write():
        known = {each.id: each for each in wordings_of(workspace, deal).values()}
        if unknown := [each for each in wanted if each not in known]:
            raise InputError(
                f'{deal.name} has no wording "{unknown[0]}"; a later draft may have replaced it.',
                Remedy("Read what is waiting", Action.CHECK, {"deal": deal.name}),
            )
        record_wordings(workspace, deal, [known[i].model_copy(update={"status": status}) for i in wanted])
    return DecidedWording(deal=deal.name, status=status, texts={each: known[each].text for each in wanted})


def _wordings(workspace: Workspace) -> Entries[Wording]:
    return Entries(workspace.database, "wording", Wording)
