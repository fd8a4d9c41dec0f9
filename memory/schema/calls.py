"""Deals, their calls, and the log of everything that happened to them."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    Float,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
    UniqueConstraint,
)

from memory.schema.base import UtcDateTime, metadata, owned_by, recorded_at

deals = Table(
    "deals",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False, unique=True),
    recorded_at(),
)

# A call's deal and date, and its speakers, are current values; `events` holds how they came to be.
calls = Table(
    "calls",
    metadata,
    Column("id", String, primary_key=True),
    owned_by("deal_id", "deals.id"),
    Column("kind", String, nullable=False),
    Column("date", Date, nullable=False),
    Column("date_assumed", Boolean, nullable=False),
    Column("source", Text, nullable=False),
    Column("format", String, nullable=False),
    Column("title", Text),
    Column("fingerprint", String, nullable=False),
    recorded_at(),
    UniqueConstraint("deal_id", "fingerprint"),
)

originals = Table(
    "originals",
    metadata,
    owned_by("call_id", "calls.id", primary_key=True),
    Column("content", LargeBinary, nullable=False),
    Column("sha256", String, nullable=False),
)

turns = Table(
    "turns",
    metadata,
    owned_by("call_id", "calls.id", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("speaker", Text),
    Column("label", Text),
    Column("text", Text, nullable=False),
    Column("seconds", Float),
    Column("line", Integer),
)

speakers = Table(
    "speakers",
    metadata,
    owned_by("call_id", "calls.id", primary_key=True),
    # As in `turns`, which never change; `name` is what a person may correct.
    Column("speaker", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("role", Text),
    Column("company", Text),
    Column("side", String, nullable=False),
    Column("side_source", String, nullable=False),
    Index(None, "name", "side", "side_source"),
)

events = Table(
    "events",
    metadata,
    Column("sequence", Integer, primary_key=True),
    Column("kind", String, nullable=False),
    owned_by("deal_id", "deals.id", nullable=True),
    owned_by("call_id", "calls.id", nullable=True),
    Column("subject", String, index=True),
    Column("data", JSON, nullable=False),
    Column("actor", Text),
    Column("happened_at", UtcDateTime, nullable=False),
    recorded_at(),
    sqlite_autoincrement=True,
)

# Which calls a piece of derived text (a proposal, a brief) came from, so that `forget` can follow.
derivations = Table(
    "derivations",
    metadata,
    owned_by("call_id", "calls.id", primary_key=True),
    Column("record_table", String, primary_key=True),
    Column("record_id", String, primary_key=True),
)
