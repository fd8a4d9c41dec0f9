"""Takes a change back. Its rows stay, and a later event marks each as no longer counting."""

from sqlalchemy import ColumnElement, FromClause, Table, select

from memory.changes import Change
from memory.database import Database
from memory.events import record_event
from memory.schema.calls import events
from memory.schema.derived import projections

_ROW_UNDONE = "row undone"
_marks = events.alias("marks")


def undo(database: Database, change: Change, *, actor: str | None) -> None:
    """Whatever was decided before it holds again, and whatever has been decided since still does."""
    # A mark belongs to no deal or call: a correction that spans two calls must stay undone if one is erased.
    mark: dict[str, object] = {"kind": _ROW_UNDONE, "data": {}, "actor": actor}
    marks = [mark | {"subject": row.table, "happened_at": row.recorded_at} for row in change.rows]
    with database.write() as connection:
        connection.execute(events.insert(), marks)
        for deal_id, call_id in {(row.deal_id, row.call_id) for row in change.rows}:
            record_event(connection, "change undone", deal_id=deal_id, call_id=call_id, actor=actor)
        if any(row.table == "entries" and not (row.deal_id or row.call_id) for row in change.rows):
            connection.execute(projections.delete())


def stands(table: Table, alias: FromClause | None = None) -> ColumnElement[bool]:
    """True of the rows that have not been undone."""
    undone = select(_marks.c.happened_at).where(_marks.c.subject == table.name, _marks.c.kind == _ROW_UNDONE)
    return (table if alias is None else alias).c.recorded_at.not_in(undone)
