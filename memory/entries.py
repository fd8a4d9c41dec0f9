"""An append-only log of typed values. Each is for every deal, for one deal, or part of one call."""

import datetime as dt
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel
from sqlalchemy import Executable, bindparam, func, select, union_all

from memory.database import Database
from memory.projections import outdate
from memory.schema.calls import calls
from memory.schema.entries import entries
from memory.undoing import stands

Value = TypeVar("Value", bound=BaseModel)


@dataclass(frozen=True)
class Entry(Generic[Value]):
    subject: str
    value: Value
    deal_id: str | None
    call_id: str | None
    actor: str | None
    recorded_at: dt.datetime


class Entries(Generic[Value]):
    """The entries of one `kind`. Released ledgers hold `model` as JSON, so it may only gain fields."""

    def __init__(self, database: Database, kind: str, model: type[Value]) -> None:
        self._database, self._kind, self._model = database, kind, model

    def add(
        self,
        subject: str,
        value: Value,
        *,
        deal_id: str | None = None,
        call_id: str | None = None,
        actor: str | None = None,
    ) -> None:
        """One that draws on a call names it, and no deal, so that it moves and is erased with the call."""
        data = value.model_dump(mode="json", exclude_computed_fields=True)
        row = {"subject": subject, "deal_id": deal_id, "call_id": call_id, "data": data, "actor": actor}
        with self._database.write() as connection:
            connection.execute(entries.insert().values(kind=self._kind, **row))
            outdate(connection, deal_id=deal_id, call_id=call_id)

    def all(self) -> list[Entry[Value]]:
        """Of every scope, oldest first."""
        return self._select(_ALL)

    def for_deal(self, deal_id: str | None) -> list[Entry[Value]]:
        """Those for every deal, this deal's own, and its calls'. Oldest first."""
        return self._select(_FOR_DEAL, deal=deal_id or "")

    def about(self, subject: str) -> list[Entry[Value]]:
        """Of every scope, oldest first."""
        return self._select(_ABOUT, subject=subject)

    def latest(self, deal_id: str | None) -> dict[str, Entry[Value]]:
        """The newest on each subject."""
        return {entry.subject: entry for entry in self.for_deal(deal_id)}

    def _select(self, query: Executable, **values: str) -> list[Entry[Value]]:
        with self._database.read() as connection:
            rows = connection.execute(query, {"kind": self._kind, **values}).all()
        read = self._model.model_validate
        return [Entry(r.subject, read(r.data), r.owner, r.call_id, r.actor, r.recorded_at) for r in rows]


def newest_for_all_deals(database: Database) -> int | None:
    """Differs once any entry is added that belongs to no one deal."""
    query = select(func.max(entries.c.sequence)).filter_by(call_id=None, deal_id=None)
    with database.read() as connection:
        newest: int | None = connection.scalar(query)
        return newest


# Built once: a draft reads entries a hundred times, and building a query costs more than running it.
_IS_OF_KIND = entries.c.kind == bindparam("kind")
_ROWS = (
    select(entries, func.coalesce(calls.c.deal_id, entries.c.deal_id).label("owner"))
    .select_from(entries.outerjoin(calls, entries.c.call_id == calls.c.id))
    .where(stands(entries))
    .order_by(entries.c.sequence)
)
_ALL = _ROWS.where(_IS_OF_KIND)
_ABOUT = _ALL.where(entries.c.subject == bindparam("subject"))
_OF_KIND, _DEAL = select(entries.c.sequence).where(_IS_OF_KIND), bindparam("deal", type_=calls.c.deal_id.type)
# Three look-ups in the index. Joined by "or", they would read every deal's entries.
_SCOPES = union_all(
    _OF_KIND.filter_by(call_id=None, deal_id=None),
    _OF_KIND.filter_by(call_id=None, deal_id=_DEAL),
    _OF_KIND.where(entries.c.call_id.in_(select(calls.c.id).filter_by(deal_id=_DEAL))),
)
_FOR_DEAL = _ROWS.where(entries.c.sequence.in_(_SCOPES))
