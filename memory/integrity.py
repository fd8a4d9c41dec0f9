"""Checks that the ledger is whole and that every stored quote is still word for word."""

import hashlib
from collections.abc import Iterator

from sqlalchemy import Connection, inspect, select

from memory.embedded import Memory
from memory.likeness import fingerprint
from memory.model import Call
from memory.readings import fault_in
from memory.schema import all_tables
from memory.schema.calls import events, originals


def problems_in(memory: Memory) -> list[str]:
    with memory.database.read() as connection:
        # Reading calls out of a damaged file could fail in any way, so stop at the first kind of damage.
        structural = list(_structure(connection, memory.database.is_sqlite))
        return structural or [
            f"{deal.name}, {call.id}: {problem}"
            for deal in memory.deals.all()
            for call in memory.calls.of_deal(deal.id)
            for problem in (*_content(connection, call), *_reading(memory, call))
        ]


def _structure(connection: Connection, is_sqlite: bool) -> Iterator[str]:
    for missing in sorted(all_tables().tables.keys() - set(inspect(connection).get_table_names())):
        yield f"the table {missing} is missing"
    if is_sqlite:
        yield from (row[0] for row in connection.exec_driver_sql("PRAGMA integrity_check") if row[0] != "ok")
        for table, _, parent, _ in connection.exec_driver_sql("PRAGMA foreign_key_check"):
            yield f"a row of {table} belongs to a row of {parent} that is missing"


def _content(connection: Connection, call: Call) -> Iterator[str]:
    original = connection.execute(select(originals).where(originals.c.call_id == call.id)).first()
    if original is None or hashlib.sha256(original.content).hexdigest() != original.sha256:
        yield "the original file is missing or changed"
    if fingerprint(call.turns) != call.fingerprint:
        yield "its turns are missing or changed"
    logged: dict[str, object] = {}
    for data in connection.scalars(
        select(events.c.data).where(events.c.call_id == call.id).order_by(events.c.sequence)
    ):
        logged |= data
    if (logged.get("deal_id"), logged.get("date")) != (call.deal_id, call.date.isoformat()):
        yield "its deal or date differs from the log"


def _reading(memory: Memory, call: Call) -> Iterator[str]:
    if not memory.readings.readers([call]):
        yield "it has no reading"
    try:
        evidence = memory.readings.evidence([call])
    except IndexError:
        yield "a quote points at a turn that is missing"
        return
    for each in evidence:
        if each.kind != "turn" and (fault := fault_in(call, each.kind, each.span)):
            yield fault
