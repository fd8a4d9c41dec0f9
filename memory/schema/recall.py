"""The search's vector cache, and standing questions with their answers."""

from sqlalchemy import JSON, Column, LargeBinary, String, Table, Text, UniqueConstraint

from memory.schema.base import metadata, owned_by, recorded_at

# A cache: any row can be deleted, and the next search makes it again.
call_vectors = Table(
    "call_vectors",
    metadata,
    owned_by("call_id", "calls.id", primary_key=True),
    Column("model", String, primary_key=True),
    # Of the passages and the vectors together, so that other cuts and damage are both noticed.
    Column("sha256", String, nullable=False),
    Column("vectors", LargeBinary, nullable=False),
)

standing_questions = Table(
    "standing_questions",
    metadata,
    Column("id", String, primary_key=True),
    # A question with no deal is asked of every deal.
    owned_by("deal_id", "deals.id", nullable=True),
    Column("text", Text, nullable=False),
    recorded_at(),
)

standing_answers = Table(
    "standing_answers",
    metadata,
    Column("id", String, primary_key=True),
    owned_by("question_id", "standing_questions.id"),
    owned_by("deal_id", "deals.id"),
    Column("basis", String, nullable=False),
    Column("answer", JSON, nullable=False),
    recorded_at(),
    UniqueConstraint("question_id", "deal_id"),
)
