"""What people typed into the ledger. No link leads from it to a call, though it may repeat one."""

from collections.abc import Collection
from typing import Any, Literal

from sqlalchemy import Select, null, select

from memory.database import Database
from memory.model import Record
from memory.outcomes import outcomes
from memory.schema.calls import calls, turns
from memory.schema.facts import facts
from memory.schema.playbook import episodes
from memory.schema.readings import correction_spans, corrections
from memory.schema.recall import standing_questions

TypedKind = Literal["answer", "fact", "note", "correction", "question", "feedback", "outcome", "edit"]


class TypedText(Record):
    kind: TypedKind
    id: str
    """Of the fact, the note, the objection, the question, the episode or the deal, or an edit's key."""
    text: str
    answers: str | None = None
    """The objection or need that an answer was given to."""


def typed_texts(database: Database, deal_ids: Collection[str]) -> list[TypedText]:
    """Those of these deals, and those for every deal but for the facts that answer nothing."""
    corrected = corrections.join(correction_spans).join(calls)
    on_objections = (
        select(correction_spans.c.evidence_id).select_from(corrected).where(calls.c.deal_id.in_(deal_ids))
    )
    of_deals, is_answer = facts.c.deal_id.in_(deal_ids), facts.c.answers.is_not(None)
    asked, taught = standing_questions.c, episodes.c
    queries: list[tuple[TypedKind, Select[*tuple[Any, ...]]]] = [
        (
            "answer",
            select(facts.c.id, facts.c.text, facts.c.answers).where(
                is_answer, of_deals | facts.c.deal_id.is_(None)
            ),
        ),
        ("fact", select(facts.c.id, facts.c.text, null()).where(of_deals, ~is_answer)),
        (
            "note",
            select(calls.c.id, turns.c.text, null())
            .join(turns)
            .where(calls.c.deal_id.in_(deal_ids), calls.c.kind == "note"),
        ),
        ("correction", on_objections.add_columns(corrections.c.note, null())),
        (
            "correction",
            on_objections.add_columns(corrections.c.summary, null()).where(corrections.c.action == "edited"),
        ),
        (
            "question",
            select(asked.id, asked.text, null()).where(asked.deal_id.in_(deal_ids) | asked.deal_id.is_(None)),
        ),
        (
            "feedback",
            select(taught.id, taught.text, null()).where(
                taught.deal_id.in_(deal_ids) | taught.deal_id.is_(None)
            ),
        ),
    ]
    with database.read() as connection:
        found = [
            TypedText(kind=kind, id=name, text=text, answers=answers)
            for kind, query in queries
            for name, text, answers in connection.execute(query)
            if text
        ]
        found += [
            TypedText(kind="outcome", id=deal_id, text=outcome.reason)
            for deal_id, outcome in outcomes(database).items()
            if deal_id in deal_ids and outcome.reason
        ]
    # A correction points at each mention of its objection, and is listed once.
    return list({(each.kind, each.text): each for each in found}.values())
