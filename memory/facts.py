"""Approved facts: the only source of what the seller may claim."""

import datetime as dt
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, Select, bindparam, func, select

from memory.database import Database
from memory.errors import NotFoundError
from memory.events import record_event
from memory.ids import unused_id
from memory.model import Record
from memory.schema.facts import fact_retirements, facts
from memory.undoing import stands


class NewFact(Record):
    """A statement that is about to be approved."""

    text: str
    """One statement that can be read alone. It includes its condition."""
    product: str | None = None
    deal_id: str | None = None
    """The one deal that it holds for, or None for all."""
    condition: str | None = None
    """The words of `text` that limit it, such as "on a two-year term"."""
    approver: str | None = None
    valid_until: dt.date | None = None
    """The last day on which it holds."""
    internal: bool = False
    """It guides the seller, and is never shown to a customer."""
    source: str | None = None
    """The name of the sheet that it came from, or None if a person typed it."""
    section: str | None = None
    answers: str | None = None
    """The id of the objection or need that a person said this settles."""
    meets: bool | None = None
    """With `answers`: true for a yes, false for an honest no."""
    is_price_row: bool = False
    """It is a row of a table that holds prices, so its cells are never printed for a customer."""


class Fact(NewFact):
    id: str
    retired_on: dt.date | None = None
    replaced_by: str | None = None
    retired_by_revision: bool = False
    """A newer version of its sheet dropped it; otherwise a person retired it."""

    def holds_on(self, day: dt.date) -> bool:
        return self.retired_on is None and (self.valid_until is None or day <= self.valid_until)


class FactStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, drafts: Sequence[NewFact]) -> list[Fact]:
        with self._database.write() as connection:
            last = connection.execute(select(func.max(facts.c.position))).scalar() or 0
            return [_insert(connection, draft, position) for position, draft in enumerate(drafts, last + 1)]

    def all(self) -> list[Fact]:
        """Every fact of every scope, retired ones included, in the order approved."""
        with self._database.read() as connection:
            return _read(connection, _EVERY_FACT)

    def for_deal(self, deal_id: str | None) -> list[Fact]:
        """Those that hold for all deals, and this deal's own. Retired ones are included."""
        in_scope = facts.c.deal_id.is_(None) | (facts.c.deal_id == deal_id)
        with self._database.read() as connection:
            return _read(connection, _EVERY_FACT.where(in_scope))

    def named(self, ids: Iterable[str]) -> list[Fact]:
        """Those of them that exist."""
        # Written into the statement, since a library's worth is past the limit on parameters.
        wanted = bindparam("ids", list(ids), facts.c.id.type, literal_execute=True, expanding=True)
        with self._database.read() as connection:
            return _read(connection, _EVERY_FACT.where(facts.c.id.in_(wanted)))

    def last_lapse_before(self, day: dt.date) -> dt.date | None:
        """The same facts hold, in every deal, on any two days for which this is the same."""
        query = select(func.max(facts.c.valid_until)).where(facts.c.valid_until < day)
        with self._database.read() as connection:
            last: dt.date | None = connection.scalar(query)
            return last

    def get(self, fact_id: str) -> Fact:
        with self._database.read() as connection:
            found = _read(connection, _EVERY_FACT.where(facts.c.id == fact_id.strip().lower()))
        if not found:
            raise NotFoundError(f'There is no fact "{fact_id}".', "fact")
        return found[0]

    def retire(
        self,
        fact: Fact,
        *,
        on: dt.date,
        actor: str | None = None,
        replaced_by: Fact | None = None,
        by_revision: bool = False,
    ) -> Fact:
        """A fact is retired once; retiring it again changes nothing."""
        successor = replaced_by.id if replaced_by else None
        with self._database.write() as connection:
            if self.get(fact.id).retired_on is None:
                row = {"date": on, "replaced_by": successor, "by_revision": by_revision, "actor": actor}
                # A fact has one such row, so any that was undone makes way. The log keeps it.
                undone = fact_retirements.delete().filter_by(fact_id=fact.id)
                connection.execute(undone, execution_options={"incidental": True})
                connection.execute(fact_retirements.insert().values(fact_id=fact.id, **row))
                record_event(
                    connection,
                    "fact replaced" if successor else "fact retired",
                    deal_id=fact.deal_id,
                    subject=fact.id,
                    actor=actor,
                )
            return self.get(fact.id)


IS_RETIREMENT = (fact_retirements.c.fact_id == facts.c.id) & stands(fact_retirements)
_EVERY_FACT = (
    select(
        *(facts.c[name] for name in ("id", *NewFact.model_fields)),
        fact_retirements.c.date.label("retired_on"),
        fact_retirements.c.replaced_by,
        func.coalesce(fact_retirements.c.by_revision, False).label("retired_by_revision"),
    )
    .outerjoin_from(facts, fact_retirements, IS_RETIREMENT)
    .where(stands(facts))
    .order_by(facts.c.position)
)


def _read(connection: Connection, query: Select[*tuple[object, ...]]) -> list[Fact]:
    return [Fact.model_validate(dict(row)) for row in connection.execute(query).mappings()]


def _insert(connection: Connection, draft: NewFact, position: int) -> Fact:
    fields = draft.model_dump(include=set(NewFact.model_fields))
    fact = Fact(id=unused_id(connection, facts.c.id, "f"), **fields)
    connection.execute(facts.insert().values(id=fact.id, position=position, **fields))
    record_event(connection, "fact approved", deal_id=fact.deal_id, subject=fact.id, actor=fact.approver)
    return fact
