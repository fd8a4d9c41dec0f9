"""What readers saw in calls, and what people corrected. Objections are folded from these."""

from sqlalchemy import (
    Boolean,
    Column,
    Date,
    Float,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
    UniqueConstraint,
)

from memory.schema.base import metadata, owned_by, recorded_at

readings = Table(
    "readings",
    metadata,
    Column("id", String, primary_key=True),
    owned_by("call_id", "calls.id"),
    Column("version", Integer, nullable=False),
    Column("tier", String, nullable=False),
    Column("reader", Text, nullable=False),
    recorded_at(),
    UniqueConstraint("call_id", "version"),
)

observations = Table(
    "observations",
    metadata,
    owned_by("reading_id", "readings.id", primary_key=True),
    # The id that people see. A later reading reuses it for the same words.
    Column("id", String, primary_key=True, index=True),
    Column("kind", String, nullable=False),
    Column("turn", Integer, nullable=False),
    Column("span_start", Integer, nullable=False),
    Column("span_end", Integer, nullable=False),
    Column("summary", Text, nullable=False),
    Column("category", String),
    Column("confidence", Float, nullable=False),
    Column("doubtful", Boolean, nullable=False),
    Column("due", Text),
    # Only a hint, so no foreign key: the call it names may be moved or forgotten.
    Column("about_call_id", String),
    Column("about_turn", Integer),
    Column("about_start", Integer),
    Column("about_end", Integer),
    Column("vector", LargeBinary),
)

corrections = Table(
    "corrections",
    metadata,
    Column("id", String, primary_key=True),
    Column("action", String, nullable=False),
    Column("category", String, nullable=False),
    Column("summary", Text, nullable=False),
    Column("note", Text),
    Column("actor", Text),
    Column("date", Date, nullable=False),
    recorded_at(),
)

# A correction points at words, so it survives a re-read and follows a call to another deal.
correction_spans = Table(
    "correction_spans",
    metadata,
    owned_by("correction_id", "corrections.id", primary_key=True),
    Column("evidence_id", String, primary_key=True, index=True),
    owned_by("call_id", "calls.id"),
    Column("turn", Integer, nullable=False),
    Column("span_start", Integer, nullable=False),
    Column("span_end", Integer, nullable=False),
    Column("vector", LargeBinary),
)
