"""What people said about an objection. A correction points at words, so it outlives any reading."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from sqlalchemy import select

from memory.database import Database
from memory.events import record_event
from memory.ids import random_id
from memory.model import Category, Evidence, Span
from memory.schema.calls import calls
from memory.schema.readings import correction_spans, corrections
from memory.undoing import stands

Action = Literal["raised", "confirmed", "edited", "resolved", "reopened", "dismissed", "merged", "split"]


@dataclass(frozen=True)
class Target:
    """A mention as it was when a person pointed at it."""

    evidence_id: str
    span: Span
    vector: bytes | None


@dataclass(frozen=True)
class Correction:
    action: Action
    targets: tuple[Target, ...]
    category: Category
    summary: str
    """With `category`, the new wording of an edit; otherwise the wording at the time."""
    note: str | None
    actor: str | None
    date: dt.date
    recorded_at: dt.datetime


class Corrections:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self,
        action: Action,
        mentions: Sequence[Evidence],
        *,
        category: Category,
        summary: str,
        date: dt.date,
        note: str | None = None,
        actor: str | None = None,
    ) -> None:
        correction_id = random_id("correction")
        row = {"action": action, "category": category, "summary": summary, "note": note, "date": date}
        with self._database.write() as connection:
            connection.execute(corrections.insert().values(id=correction_id, actor=actor, **row))
            for mention in mentions:
                connection.execute(
                    correction_spans.insert().values(
                        correction_id=correction_id,
                        evidence_id=mention.id,
                        call_id=mention.call,
                        turn=mention.turn,
                        span_start=mention.start,
                        span_end=mention.end,
                        vector=mention.vector,
                    )
                )
            record_event(
                connection,
                f"objection {action}",
                call_id=mentions[0].call,
                subject=correction_id,
                actor=actor,
                happened_on=date,
            )

    def of_deal(self, deal_id: str) -> list[Correction]:
        """In the order they were made."""
        query = (
            select(corrections, correction_spans)
            .select_from(corrections.join(correction_spans).join(calls))
            .where(calls.c.deal_id == deal_id, stands(corrections))
            .order_by(corrections.c.recorded_at, corrections.c.id, correction_spans.c.evidence_id)
        )
        with self._database.read() as connection:
            rows = connection.execute(query).all()
        found = []
        for _, group in groupby(rows, key=lambda row: row.id):
            first, *_ = spans = list(group)
            targets = tuple(
                Target(row.evidence_id, Span(row.call_id, row.turn, row.span_start, row.span_end), row.vector)
                for row in spans
            )
            details = (first.category, first.summary, first.note, first.actor, first.date, first.recorded_at)
            found.append(Correction(first.action, targets, *details))
        return found

    def find(self, evidence_id: str) -> tuple[str, Span] | None:
        """The deal and the words behind an id that a correction holds."""
        query = (
            select(correction_spans, calls.c.deal_id).join(calls).join(corrections).where(stands(corrections))
        )
        with self._database.read() as connection:
            row = connection.execute(query.where(correction_spans.c.evidence_id == evidence_id)).first()
        return (row.deal_id, Span(row.call_id, row.turn, row.span_start, row.span_end)) if row else None
