"""What a hosted model made of each passage, kept so that an interrupted reading is not paid for twice."""

from typing import Any

from sqlalchemy import insert, select

from memory.database import Database
from memory.ids import random_id
from memory.model import Call
from memory.schema.calls import deals
from memory.schema.spend import read_passages


class ReadPassages:
    """The finished passages of one call under one set-up."""

    def __init__(self, database: Database, call: Call, setup: str) -> None:
        self._database = database
        self._key = {"deal_id": call.deal_id, "fingerprint": call.fingerprint, "setup": setup}

    def add(self, result: dict[str, Any]) -> None:
        with self._database.write() as connection:
            # Another process may have removed the deal while the model was reading.
            if connection.scalar(select(deals.c.id).filter_by(id=self._key["deal_id"])):
                row = {"id": random_id("p"), "result": result, **self._key}
                connection.execute(insert(read_passages).values(row))

    def all(self) -> list[dict[str, Any]]:
        query = select(read_passages.c.result).select_from(read_passages).filter_by(**self._key)
        with self._database.read() as connection:
            return list(connection.scalars(query.order_by(read_passages.c.recorded_at)))
