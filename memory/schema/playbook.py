"""What happened in deals, and what it taught."""

from sqlalchemy import JSON, Column, Date, Integer, String, Table, Text

from memory.schema.base import metadata, owned_by, recorded_at

episodes = Table(
    "episodes",
    metadata,
    Column("id", String, primary_key=True),
    Column("position", Integer, nullable=False),
    owned_by("deal_id", "deals.id", nullable=True),
    Column("kind", String, nullable=False),
    # Names what was observed, so that it is observed once.
    Column("origin", String, index=True),
    Column("text", Text, nullable=False),
    Column("details", JSON, nullable=False),
    Column("actor", Text),
    Column("date", Date, nullable=False),
    recorded_at(),
)

# A rule has no row of its own. Its words are kept with the episodes that taught it, and go when they do.
lessons = Table(
    "lessons",
    metadata,
    owned_by("episode_id", "episodes.id", primary_key=True),
    Column("rule_id", String, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("effect", String, nullable=False),
    Column("content", JSON, nullable=False),
    recorded_at(),
)

# How far into each deal's events the playbook has read.
playbook_progress = Table(
    "playbook_progress",
    metadata,
    owned_by("deal_id", "deals.id", primary_key=True),
    Column("through", Integer, nullable=False),
)
