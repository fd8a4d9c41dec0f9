"""Which Hindsight bank holds a copy of each deal, and how far it has been fed."""

from sqlalchemy import Column, String, Table, Text, UniqueConstraint

from memory.schema.base import UtcDateTime, metadata, recorded_at

hindsight_banks = Table(
    "hindsight_banks",
    metadata,
    # The bank's name on the server.
    Column("id", String, primary_key=True),
    Column("server", Text, nullable=False),
    # No foreign key: the row outlives a forgotten deal until the server has erased its copy too.
    Column("deal_id", String, nullable=False),
    # The deal's revision when the bank was last complete.
    Column("revision", String),
    Column("leased_by", String),
    Column("lease_until", UtcDateTime),
    recorded_at(),
    UniqueConstraint("deal_id", "server"),
)
