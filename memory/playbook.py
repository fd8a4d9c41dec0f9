"""Keeps episodes, and the lessons that tie each to a rule. What a lesson says is the caller's JSON."""

import datetime as dt
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, Table, func, select

from memory.database import Database
from memory.events import record_event, record_sources
from memory.ids import unused_id
from memory.schema.calls import calls, events
from memory.schema.playbook import episodes, lessons, playbook_progress

_EVENT = "episode recorded"


@dataclass(frozen=True)
class StoredEpisode:
    id: str
    deal_id: str | None
    kind: str
    origin: str | None
    text: str
    details: Mapping[str, Any]
    actor: str | None
    date: dt.date


@dataclass(frozen=True)
class Lesson:
    episode_id: str
    rule_id: str
    effect: str
    content: Mapping[str, Any]
    """The rule as this episode would have it; empty if the episode only counts for or against it."""


class PlaybookStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def new_episode_id(self) -> str:
        with self._database.write() as connection:
            return unused_id(connection, episodes.c.id, "ep")

    def new_rule_id(self) -> str:
        with self._database.write() as connection:
            return unused_id(connection, lessons.c.rule_id, "r")

    def add_episode(self, episode: StoredEpisode, call_ids: Iterable[str] = ()) -> None:
        """It is erased with its deal, and with any of the calls that it draws on."""
        with self._database.write() as connection:
            _append(connection, episodes, asdict(episode))
            record_sources(connection, episodes.name, episode.id, set(call_ids))
            record_event(
                connection,
                _EVENT,
                {"kind": episode.kind},
                deal_id=episode.deal_id,
                subject=episode.id,
                actor=episode.actor,
            )

    def add_lesson(self, lesson: Lesson) -> None:
        with self._database.write() as connection:
            _append(connection, lessons, asdict(lesson))

    def episodes(self) -> list[StoredEpisode]:
        """Oldest first."""
        return [StoredEpisode(**row) for row in self._rows(episodes)]

    def lessons(self) -> list[Lesson]:
        """Oldest first."""
        return [Lesson(**row) for row in self._rows(lessons)]

    def unread_deals(self) -> dict[str, int]:
        """Each deal that has changed since `mark_read`, with the number of its newest event."""
        deal_id = func.coalesce(events.c.deal_id, calls.c.deal_id)
        # Unread deals are all marked in one transaction, so no earlier event is left to read.
        read_to = select(func.coalesce(func.max(playbook_progress.c.through), 0)).scalar_subquery()
        newest = (
            select(deal_id, func.max(events.c.sequence))
            .select_from(events.outerjoin(calls, events.c.call_id == calls.c.id))
            .where(events.c.sequence > read_to, events.c.kind != _EVENT, deal_id.is_not(None))
            .group_by(deal_id)
            .order_by(func.max(events.c.sequence))
        )
        with self._database.read() as connection:
            read = {row.deal_id: row.through for row in connection.execute(select(playbook_progress))}
            return {deal: last for deal, last in connection.execute(newest) if read.get(deal) != last}

    def mark_read(self, deal_id: str, through: int) -> None:
        with self._database.write() as connection:
            connection.execute(playbook_progress.delete().filter_by(deal_id=deal_id))
            connection.execute(playbook_progress.insert().values(deal_id=deal_id, through=through))

    def _rows(self, table: Table) -> list[dict[str, Any]]:
        wanted = (column for column in table.c if column.name not in ("position", "recorded_at"))
        query = select(*wanted).order_by(table.c.position, table.c.recorded_at)
        with self._database.read() as connection:
            return [dict(row) for row in connection.execute(query).mappings()]


def _append(connection: Connection, table: Table, row: Mapping[str, Any]) -> None:
    position = (connection.scalar(select(func.max(table.c.position))) or 0) + 1
    connection.execute(table.insert().values(position=position, **row))
