"""Competitor and market briefs. Their verdicts are in `verdicts`, tagged by topic."""

from sqlalchemy import JSON, Column, String, Table

from memory.schema.base import metadata, owned_by, recorded_at

research_briefs = Table(
    "research_briefs",
    metadata,
    Column("id", String, primary_key=True),
    owned_by("deal_id", "deals.id", nullable=True),
    Column("content", JSON, nullable=False),
    recorded_at(),
)
