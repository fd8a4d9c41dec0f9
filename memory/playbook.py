"""Keeps episodes, and the lessons that tie each to a rule. What a lesson says is the caller's JSON."""

import datetime as dt
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, case, false, func, select, true

from memory.database import Database
from memory.events import record_event, record_sources
from memory.facts import IS_RETIREMENT
from memory.ids import unused_id
from memory.schema.calls import calls, deals, events
from memory.schema.facts import fact_retirements, facts
from memory.schema.playbook import episodes, lessons, playbook_progress
from memory.undoing import stands

WITHDRAWN = "withdrawn:"
"""With a fact's id, the origin of the episode in which it was retired."""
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


_EPISODE = [episodes.c[field.name] for field in fields(StoredEpisode)]
_EPISODES = select(*_EPISODE, deals.c.name).select_from(episodes.outerjoin(deals)).where(stands(episodes))


class Taught(NamedTuple):
    """A lesson, with the episode that gave it."""

    lesson: Lesson
    position: int
    episode: StoredEpisode
    deal: str | None
    is_replaced: bool
    """The episode is an outcome, and its deal has a later one."""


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

    def add_lesson(self, lesson: Lesson) -> int:
        """Returns its position among all lessons."""
        with self._database.write() as connection:
            return _append(connection, lessons, asdict(lesson))

    def episodes(self, **matching: str) -> list[tuple[StoredEpisode, str | None]]:
        """Oldest first, each with its deal's name. `matching` gives the values of any of their fields."""
        query = _EPISODES.where(*(episodes.c[name] == value for name, value in matching.items()))
        with self._database.read() as connection:
            rows = connection.execute(query.order_by(episodes.c.position, episodes.c.recorded_at))
            return [(_episode(row), row.name) for row in rows]

    def lessons_of_kinds(self, kinds: Collection[str] | None) -> list[Taught]:
        """All the lessons of each rule that has ever been of one of these kinds, or of every rule."""
        return self._lessons(true() if kinds is None else lessons.c.content["kind"].as_string().in_(kinds))

    def lessons_of_rule(self, rule_id: str) -> list[Taught]:
        return self._lessons(lessons.c.rule_id == rule_id)

    def rules_citing(self, episode_id: str) -> list[str]:
        query = select(lessons.c.rule_id).filter_by(episode_id=episode_id).where(stands(lessons))
        with self._database.read() as connection:
            return list(connection.scalars(query.order_by(lessons.c.position)))

    def unobserved_answers(self) -> list[str]:
        """The ids of the typed answers that have no episode yet, or none for their retirement."""
        observed = select(episodes).where(stands(episodes))
        given = observed.where(episodes.c.origin == facts.c.id).exists()
        withdrawn = observed.where(episodes.c.origin == WITHDRAWN + facts.c.id).exists()
        retired = select(fact_retirements).where(IS_RETIREMENT).exists()
        query = select(facts.c.id).where(
            facts.c.answers.is_not(None), stands(facts), (~retired & ~given) | (retired & given & ~withdrawn)
        )
        with self._database.read() as connection:
            return list(connection.scalars(query.order_by(facts.c.position)))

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

    def _lessons(self, choosing: ColumnElement[bool]) -> list[Taught]:
        """All those of each rule that has a chosen one, oldest first."""
        later = episodes.alias()
        later_outcome = select(later).where(
            later.c.deal_id == episodes.c.deal_id,
            later.c.kind == "outcome",
            stands(episodes, later),
            later.c.position > episodes.c.position,
        )
        is_replaced = case((episodes.c.kind == "outcome", later_outcome.exists()), else_=false())
        query = (
            _EPISODES.add_columns(*lessons.c["rule_id", "effect", "content", "position"], is_replaced)
            .join(lessons)
            .where(lessons.c.rule_id.in_(select(lessons.c.rule_id).where(choosing).correlate(None)))
            .where(stands(lessons))
            .order_by(lessons.c.position, lessons.c.recorded_at)
        )
        with self._database.read() as connection:
            rows = connection.execute(query).all()
        return [
            Taught(Lesson(r.id, r.rule_id, r.effect, r.content), r.position, _episode(r), r.name, bool(r[-1]))
            for r in rows
        ]


def _append(connection: Connection, table: Table, row: Mapping[str, Any]) -> int:
    position = (connection.scalar(select(func.max(table.c.position))) or 0) + 1
    connection.execute(table.insert().values(position=position, **row))
    return position


def _episode(row: Sequence[Any]) -> StoredEpisode:
    return StoredEpisode(*row[: len(_EPISODE)])
