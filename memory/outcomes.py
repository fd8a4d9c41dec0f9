"""Whether a deal was won or lost. The newest "deal closed" event counts, unless the deal was reopened."""

import datetime as dt
from typing import Literal

from sqlalchemy import select

from memory.database import Database
from memory.events import record_event
from memory.model import Deal, Record
from memory.schema.calls import events
from memory.undoing import stands

Result = Literal["won", "lost"]

_CLOSED, _REOPENED = "deal closed", "deal reopened"


class Outcome(Record):
    result: Result
    date: dt.date
    reason: str | None = None
    by: str | None = None


def close_deal(
    database: Database,
    deal: Deal,
    result: Result,
    *,
    date: dt.date,
    reason: str | None = None,
    actor: str | None = None,
) -> Outcome:
    outcome = Outcome(result=result, date=date, reason=" ".join((reason or "").split()) or None, by=actor)
    data = outcome.model_dump(include={"result", "reason"})
    with database.write() as connection:
        record_event(connection, _CLOSED, data, deal_id=deal.id, actor=actor, happened_on=date)
    return outcome


def reopen_deal(database: Database, deal: Deal, *, actor: str | None = None) -> None:
    with database.write() as connection:
        record_event(connection, _REOPENED, deal_id=deal.id, actor=actor)


def outcomes(database: Database, deal: Deal | None = None) -> dict[str, Outcome]:
    """By deal id, for one deal or for all. A deal that is still open has none."""
    scope = events.c.deal_id == deal.id if deal else events.c.deal_id.is_not(None)
    decided = select(events).where(scope, events.c.kind.in_((_CLOSED, _REOPENED)), stands(events))
    query = decided.order_by(events.c.sequence)
    with database.read() as connection:
        newest = {row.deal_id: row for row in connection.execute(query)}
    return {
        deal_id: Outcome(date=row.happened_at.date(), by=row.actor, **row.data)
        for deal_id, row in newest.items()
        if row.kind == _CLOSED
    }
