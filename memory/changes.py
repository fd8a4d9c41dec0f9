"""Notes the rows that one piece of work adds, so that it can be undone without knowing what it was."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import CursorResult, Insert, Table, UpdateBase

# Every reader of these asks for the rows that `undoing.stands`.
_UNDOABLE = {
    "corrections", "entries", "episodes", "events", "fact_retirements", "facts", "lessons", "price_decisions",
    "sent_offers",
}  # fmt: skip
# These are parts of the rows above, or are worked out from them, or are money, which stays spent.
_INCIDENTAL = {
    "call_vectors", "correction_spans", "derivations", "model_outputs", "playbook_progress", "projections",
    "spend", "spend_jobs", "standing_answers",
}  # fmt: skip


class Row(NamedTuple):
    table: str
    recorded_at: dt.datetime
    """It names the row: an import gives rows new numbers, and keeps their times."""
    deal_id: str | None
    call_id: str | None


@dataclass
class Change:
    rows: list[Row] = field(default_factory=list)
    is_final: bool = False
    """It did more than add decisions: it stored a call, say, or erased something."""

    @property
    def can_be_undone(self) -> bool:
        return bool(self.rows) and not self.is_final


_recording: ContextVar[Change | None] = ContextVar("change", default=None)


@contextmanager
def recording() -> Iterator[Change]:
    token = _recording.set(change := Change())
    try:
        yield change
    finally:
        _recording.reset(token)


def note_write(clauseelement: object, result: CursorResult[Any], **_: object) -> None:
    """Listens to every statement."""
    if (change := _recording.get()) is None or not isinstance(clauseelement, UpdateBase):
        return
    table = clauseelement.table
    assert isinstance(table, Table)
    if isinstance(clauseelement, Insert) and table.name in _UNDOABLE:
        change.rows += (
            Row(table.name, each["recorded_at"], each.get("deal_id"), each.get("call_id"))
            for each in result.context.compiled_parameters
        )
    elif table.name not in _INCIDENTAL and not result.context.execution_options.get("incidental"):
        change.is_final = True
