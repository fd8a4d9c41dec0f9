"""Short ids that people can type, such as `o-7k3f9q`. The prefix says what is named."""

import secrets

from sqlalchemy import Column, Connection, select

# Without 0, 1, i, l, o and u, which are misread or spell words.
_ALPHABET = "23456789abcdefghjkmnpqrstvwxyz"


def random_id(prefix: str, length: int = 10) -> str:
    """An id that is long enough to need no check against the ledger."""
    return f"{prefix}-{''.join(secrets.choice(_ALPHABET) for _ in range(length))}"


def unused_id(connection: Connection, column: Column[str], prefix: str) -> str:
    """A shorter id, checked against the column. Call it in the write transaction that stores the id."""
    while True:
        candidate = random_id(prefix, length=6)
        if connection.execute(select(column).where(column == candidate).limit(1)).first() is None:
            return candidate
