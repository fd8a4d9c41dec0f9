"""Erases a call or a deal, and whatever was derived from it. The ledger's one exception to append-only.

Nothing here lists the tables. Rows go with their owner through foreign keys, and derived text through
`derivations`, so a new table that uses either is erased too.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Select, func, select

from memory.database import Database
from memory.errors import NotFoundError
from memory.events import record_event
from memory.model import Call, Deal
from memory.projections import discard_derived
from memory.schema import all_tables
from memory.schema.calls import calls, deals, derivations, events, turns
from memory.schema.derived import DERIVED
from memory.schema.entries import entries
from memory.schema.readings import correction_spans, corrections, observations, readings
from memory.schema.spend import read_passages, spend, spend_jobs

CALL_FORGOTTEN, DEAL_FORGOTTEN = "call forgotten", "deal forgotten"
_ERASED = "(forgotten)"


@contextmanager
def erasure(database: Database, *, dry_run: bool) -> Iterator[dict[str, int]]:
    """One transaction, undone on a dry run. Afterwards, what it yields says how many rows each table lost."""
    lost: dict[str, int] = {}
    with database.write() as connection, connection.begin_nested() as attempt:
        before = _row_counts(connection)
        yield lost
        _drop_dangling_derivations(connection)
        discard_derived(database)
        after = _row_counts(connection)
        if dry_run:
            attempt.rollback()
    lost |= {name: count - after[name] for name, count in before.items() if count > after[name]}


def erase_call(database: Database, call: Call, *, actor: str | None) -> None:
    with database.write() as connection:
        deal_id = connection.scalar(select(calls.c.deal_id).where(calls.c.id == call.id))
        if deal_id is None:
            raise NotFoundError(f"The call {call.id} has just been forgotten by someone else.")
        _erase_traces_of_work(connection, deals_ever_holding(database, [call.id]))
        _erase_calls(connection, [call.id])
        record_event(connection, CALL_FORGOTTEN, deal_id=deal_id, subject=call.id, actor=actor)


def erase_deal(database: Database, deal: Deal, *, actor: str | None) -> None:
    with database.write() as connection:
        call_ids = list(connection.scalars(select(calls.c.id).where(calls.c.deal_id == deal.id)))
        _erase_traces_of_work(connection, {deal.id, *deals_ever_holding(database, call_ids)})
        _erase_calls(connection, call_ids)
        connection.execute(deals.delete().where(deals.c.id == deal.id))
        record_event(connection, DEAL_FORGOTTEN, subject=deal.id, actor=actor)


def erase_entries(database: Database, kind: str, deal_id: str, is_meant: Callable[[Any], bool]) -> None:
    """Those whose data is meant, with the earlier ones on each one's subject, which would else hold again."""
    of_deal = (entries.c.kind == kind, entries.c.deal_id == deal_id)
    with database.write() as connection:
        for row in connection.execute(select(entries).where(*of_deal)).all():
            if is_meant(row.data):
                up_to_it = (entries.c.subject == row.subject, entries.c.sequence <= row.sequence)
                connection.execute(entries.delete().where(*of_deal, *up_to_it))


def deals_ever_holding(database: Database, call_ids: Sequence[str]) -> set[str]:
    """A call that was moved may have left traces in the deal that it came from."""
    with database.read() as connection:
        logged = connection.scalars(select(events.c.data).where(events.c.call_id.in_(call_ids)))
        return {data["deal_id"] for data in logged if "deal_id" in data}


def forgotten_ids(connection: Connection) -> set[str]:
    tombstones = events.c.kind.in_((CALL_FORGOTTEN, DEAL_FORGOTTEN))
    return set(connection.scalars(select(events.c.subject).where(tombstones)))


def _row_counts(connection: Connection) -> dict[str, int]:
    return {
        name: connection.execute(select(func.count()).select_from(table)).scalar_one()
        for name, table in sorted(all_tables().tables.items())
        # The log gains a tombstone, and the rest is bookkeeping.
        if table not in (events, derivations, *DERIVED)
    }


def _erase_calls(connection: Connection, call_ids: Sequence[str]) -> None:
    _erase_derived_records(connection, call_ids)
    wording = _wording_of(connection, call_ids)
    pointing_here = select(correction_spans.c.correction_id).where(correction_spans.c.call_id.in_(call_ids))
    correction_ids = set(connection.scalars(pointing_here))

    connection.execute(calls.delete().where(calls.c.id.in_(call_ids)))

    for correction_id in correction_ids:
        _erase_or_reword_correction(connection, correction_id, wording)
    _reword_later_mentions(connection, call_ids, wording)


def _erase_derived_records(connection: Connection, call_ids: Sequence[str]) -> None:
    from_these = derivations.c.call_id.in_(call_ids)
    for name in connection.scalars(select(derivations.c.record_table).where(from_these).distinct()).all():
        table = all_tables().tables[name]
        derived = select(derivations.c.record_id).where(from_these, derivations.c.record_table == name)
        connection.execute(table.delete().where(table.c.id.in_(derived)))


def _drop_dangling_derivations(connection: Connection) -> None:
    for name in connection.scalars(select(derivations.c.record_table).distinct()).all():
        table = all_tables().tables[name]
        exists = select(table.c.id).where(table.c.id == derivations.c.record_id).exists()
        connection.execute(derivations.delete().where(derivations.c.record_table == name, ~exists))


def _erase_traces_of_work(connection: Connection, deal_ids: set[str]) -> None:
    """A model that worked on a deal was shown its other calls too, so its cached answers and its reasons may
    repeat any of them. The amounts stay: money spent still counts against the caps."""
    connection.execute(read_passages.delete().where(read_passages.c.deal_id.in_(deal_ids)))
    of_deals = spend_jobs.c.deal_id.in_(deal_ids)
    requests = spend.update().where(spend.c.job_id.in_(select(spend_jobs.c.id).where(of_deals)))
    connection.execute(spend_jobs.update().where(of_deals).values(trace=[]))
    connection.execute(requests.values(label=_ERASED))
    connection.execute(requests.where(spend.c.escalation.is_not(None)).values(escalation=_ERASED))


def _wording_of(connection: Connection, call_ids: Sequence[str]) -> set[str]:
    """The headings that readers gave to what these calls said."""
    query = select(observations.c.summary).join(readings).where(readings.c.call_id.in_(call_ids))
    return set(connection.scalars(query)) - {""}


def _erase_or_reword_correction(connection: Connection, correction_id: str, wording: set[str]) -> None:
    """A correction that also points at another call still holds there, in that call's words."""
    this_one = corrections.c.id == correction_id
    span = connection.execute(select(correction_spans).filter_by(correction_id=correction_id)).first()
    if span is None:
        connection.execute(corrections.delete().where(this_one))
        return
    correction = connection.execute(select(corrections).where(this_one)).one()
    typed_by_a_person = correction.action == "edited" and correction.summary not in wording
    if not typed_by_a_person:
        text = connection.execute(_turn_text(span.call_id, span.turn)).scalar_one()
        words = text[span.span_start : span.span_end]
        connection.execute(corrections.update().where(this_one).values(summary=words))


def _reword_later_mentions(connection: Connection, call_ids: Sequence[str], wording: set[str]) -> None:
    """A reader that links a mention to an earlier one may have copied its heading."""
    query = select(observations, readings.c.call_id).select_from(observations.join(readings))
    for row in connection.execute(query.where(observations.c.about_call_id.in_(call_ids))).all():
        if row.summary in wording:
            text = connection.execute(_turn_text(row.call_id, row.turn)).scalar_one()
            this_one = observations.update().filter_by(reading_id=row.reading_id, id=row.id)
            connection.execute(this_one.values(summary=text[row.span_start : row.span_end]))


def _turn_text(call_id: str, turn: int) -> Select[str]:
    return select(turns.c.text).filter_by(call_id=call_id, position=turn)
