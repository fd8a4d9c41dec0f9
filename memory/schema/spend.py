"""What was spent, in micro-dollars, and the passages that it has already paid for."""

from sqlalchemy import JSON, BigInteger, Column, Index, String, Table, Text

from memory.schema.base import UtcDateTime, metadata, owned_by, recorded_at

spend_jobs = Table(
    "spend_jobs",
    metadata,
    Column("id", String, primary_key=True),
    Column("task", String, nullable=False),
    # No foreign key: money stays spent when its deal is forgotten.
    Column("deal_id", String, index=True),
    Column("policy", String, nullable=False),
    Column("budget", BigInteger, nullable=False),
    # Null until the job finishes.
    Column("tier", String),
    Column("trace", JSON, nullable=False),
    recorded_at(),
)

spend = Table(
    "spend",
    metadata,
    Column("id", String, primary_key=True),
    owned_by("job_id", "spend_jobs.id"),
    Column("tier", String, nullable=False),
    Column("model", Text, nullable=False),
    Column("label", Text, nullable=False),
    Column("escalation", Text),
    Column("state", String, nullable=False),
    Column("reserved", BigInteger, nullable=False),
    # What counts against the caps: the reservation, until something better is known.
    Column("amount", BigInteger, nullable=False),
    Column("input_tokens", BigInteger, nullable=False, default=0),
    Column("output_tokens", BigInteger, nullable=False, default=0),
    Column("premium_estimate", BigInteger, nullable=False, default=0),
    Column("reserved_at", UtcDateTime, nullable=False),
    Column("lease_until", UtcDateTime, nullable=False),
    # Every reservation totals the month, while the other writers wait.
    Index(None, "reserved_at", "amount"),
    Index(None, "state", "lease_until"),
)

team_caps = Table(
    "team_caps",
    metadata,
    Column("scope", String, primary_key=True),
    Column("amount", BigInteger, nullable=False),
    recorded_at(),
)

# Keyed by the speech, not by the call: an interrupted ingest has stored no call yet.
read_passages = Table(
    "read_passages",
    metadata,
    Column("id", String, primary_key=True),
    owned_by("deal_id", "deals.id"),
    Column("fingerprint", String, nullable=False),
    # A digest of whatever else shaped the answer, such as the model and the speakers' sides.
    Column("setup", String, nullable=False),
    Column("result", JSON, nullable=False),
    recorded_at(),
)
