"""A promise as it stands, and a person's decision about one."""

import datetime as dt
from typing import Literal

from pydantic import computed_field

from deal_agent.todos import Todo
from memory import Database, Evidence, Record
from memory.entries import Entries
from transcripts import Side

Mark = Literal["open", "done", "dropped"]
Status = Literal["open", "overdue", "done", "dropped"]


class Promise(Record):
    id: str
    deal: str
    side: Side
    owner: str | None
    owed_to: str | None
    text: str
    """A person's wording, or else the words that were spoken."""
    evidence: Evidence | None
    """None for one that a person added."""
    made_on: dt.date
    due_on: dt.date | None
    status: Status
    confirmed: bool = False
    """A person stands behind `text`, so the customer may read it."""
    decided_by: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def past_due(self) -> bool:
        return self.status == "overdue"

    @property
    def is_owed(self) -> bool:
        return self.status in ("open", "overdue")


class PromiseList(Record):
    promises: tuple[Promise, ...]
    todos: tuple[Todo, ...] = ()


class Decision(Record):
    """The whole promise as a person left it, so that it outlives any reading of its call."""

    place: tuple[int, int, int] | None
    """Its turn, start and end in the entry's call."""
    side: Side | None = None
    owner: str | None = None
    """With neither, it is its speaker's, whoever that is found to be."""
    text: str | None = None
    due_on: dt.date | None
    mark: Mark = "open"
    confirmed: bool = False
    on: dt.date
    calls_seen: tuple[str, ...] = ()
    """The calls that had been stored when a person last said how it stands."""


def decisions(database: Database) -> Entries[Decision]:
    return Entries(database, "promise", Decision)
