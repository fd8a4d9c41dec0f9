"""Proposals as drafted or reviewed, the critic's verdicts, and which version the buyer was sent."""

from sqlalchemy import JSON, Column, Date, Integer, String, Table, Text, UniqueConstraint

from memory.schema.base import metadata, owned_by, recorded_at

proposals = Table(
    "proposals",
    metadata,
    Column("id", String, primary_key=True),
    owned_by("deal_id", "deals.id"),
    Column("version", Integer, nullable=False),
    Column("content", JSON, nullable=False),
    recorded_at(),
    UniqueConstraint("deal_id", "version"),
)

# Any writing can be judged, so a verdict needs no deal and its subject is no foreign key.
verdicts = Table(
    "verdicts",
    metadata,
    Column("id", String, primary_key=True),
    owned_by("deal_id", "deals.id", nullable=True),
    Column("subject", String, nullable=False, index=True),
    Column("round", Integer, nullable=False),
    Column("topic", Text),
    Column("outcome", String, nullable=False),
    Column("tier", String, nullable=False),
    Column("reasons", JSON, nullable=False),
    recorded_at(),
)

sent_offers = Table(
    "sent_offers",
    metadata,
    Column("id", String, primary_key=True),
    owned_by("proposal_id", "proposals.id"),
    Column("sent_on", Date, nullable=False),
    Column("actor", Text, nullable=False),
    recorded_at(),
)
