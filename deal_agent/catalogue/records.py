"""What the ledger holds of the catalogue. These are stored as JSON, so they may only gain fields."""

from typing import Literal

from pydantic import Field

from deal_agent.catalogue.columns import ColumnRole
from deal_agent.catalogue.findings import Finding
from deal_agent.catalogue.model import Clause, Duration, Item, Note, Offer, Stage, Unread
from deal_agent.catalogue.sums import Mark
from deal_agent.suggestions import Suggested
from deal_agent.workspace import Workspace
from memory import Record
from memory.entries import Entries

Value = Item | Offer | Stage | Clause


class Question(Record):
    about: Literal["price", "decimal", "currency"]
    words: str
    """The table, the number or the sign that is in doubt."""
    options: tuple[str, ...] = ()


class ColumnsRead(Record):
    place: str
    columns: tuple[tuple[str, ColumnRole], ...]


class Reading(Record):
    """What was suggested from one source."""

    digest: str = ""
    """Of everything that it was read from. While that is the same, the source is not read again."""
    home_currency: str | None = None
    """That of the seller's country when it was read; empty for none. None where that was not recorded."""
    items: tuple[Suggested[Item], ...] = ()
    offers: tuple[Suggested[Offer], ...] = ()
    stages: tuple[Suggested[Stage], ...] = ()
    durations: tuple[Duration, ...] = ()
    clauses: tuple[Suggested[Clause], ...] = ()
    unread: tuple[Unread, ...] = ()
    notes: tuple[Note, ...] = ()
    questions: tuple[Question, ...] = ()
    tables: tuple[ColumnsRead, ...] = ()

    @property
    def ids(self) -> list[str]:
        return [
            each.id
            for kind in (self.items, self.offers, self.stages, self.durations, self.clauses, self.unread)
            for each in kind
        ]


class Choices(Record):
    """How a person said that a sheet is to be read. They hold for its later versions too."""

    roles: dict[str, ColumnRole] = Field(default_factory=dict)
    """By the header, in lower case."""
    currency: str | None = None
    decimal: Mark | None = None


class Decision(Record):
    """A person's word on one value. The newest counts."""

    value: Value | None
    """None where they retired it."""
    read: Value | None = None
    """What had been suggested then, so that a change in the sheet is noticed. None for their own value."""


class Found(Record):
    """What a hosted model found in one sentence of a fact. Empty where it did not account for all of it."""

    sentence: str
    findings: tuple[Finding, ...]


def findings(workspace: Workspace) -> Entries[Found]:
    return Entries(workspace.database, "catalogue findings", Found)


def readings(workspace: Workspace) -> Entries[Reading]:
    return Entries(workspace.database, "catalogue reading", Reading)


def price_books(workspace: Workspace) -> Entries[Reading]:
    """What came from a CRM already typed, by the book's name."""
    return Entries(workspace.database, "price book", Reading)


def choices(workspace: Workspace) -> Entries[Choices]:
    return Entries(workspace.database, "catalogue choices", Choices)


def decisions(workspace: Workspace) -> Entries[Decision]:
    return Entries(workspace.database, "catalogue decision", Decision)
