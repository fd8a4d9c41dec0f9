"""What a rep has changed in a deal's document. Every later draft is composed with it."""

import hashlib
from collections.abc import Callable
from typing import Literal

from pydantic import Field

from deal_agent.documents.model import Party
from deal_agent.workspace import Workspace
from memory import Deal, Record
from memory.entries import Entries
from memory.forgetting import erase_entries

# The keys of the edits that belong to no block.
ORDER, ADDRESSEE, NUMBER = "order", "addressee", "number"
_KIND = "document edit"


class Edit(Record):
    action: Literal["reword", "hide", "add", "set", "undo"]
    text: str = ""
    was: str | None = None
    """A checksum of what the draft said there. Only that is kept, since the words may be from a call."""
    rests_on: dict[str, str] = Field(default_factory=dict)
    """A checksum of each further source that the words need, by its id."""
    place: str | None = None
    section: str | None = None
    """An added paragraph stands beside `place`, or in this section once that has gone."""
    before: bool = False
    sections: tuple[str, ...] = ()
    addressee: Party | None = None


def edits_of(workspace: Workspace, deal: Deal) -> dict[str, Edit]:
    """Those that stand, by key, in the order in which they were first made."""
    latest = _edits(workspace).latest(deal.id)
    return {key: entry.value for key, entry in latest.items() if entry.value.action != "undo"}


def record_edit(workspace: Workspace, deal: Deal, key: str, edit: Edit) -> None:
    _edits(workspace).add(key, edit, deal_id=deal.id, actor=workspace.actor)


def erase_edits(workspace: Workspace, deal_id: str, is_meant: Callable[[str], bool]) -> dict[str, str]:
    """Those whose words are meant go for good, undone ones too. Returns the words of the rest, by key."""
    erase_entries(workspace.database, _KIND, deal_id, lambda data: is_meant(data["text"]))
    latest = _edits(workspace).latest(deal_id)
    return {key: str(entry.value.addressee or entry.value.text) for key, entry in latest.items()}


def heading_key(concern_id: str) -> str:
    return f"heading-{concern_id}"


def checksum(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def _edits(workspace: Workspace) -> Entries[Edit]:
    return Entries(workspace.database, _KIND, Edit)
