"""Keeps every version of a deal's proposal, and every verdict. Their content is the caller's JSON."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, func, select

from memory.database import Database
from memory.events import record_event, record_sources
from memory.ids import unused_id
from memory.schema.calls import derivations, events
from memory.schema.proposals import proposals, sent_offers, verdicts
from memory.undoing import stands

_DRAFTED = "proposal stored"


@dataclass(frozen=True)
class StoredProposal:
    id: str
    deal_id: str
    version: int
    content: Mapping[str, Any]
    sent_on: dt.date | None


@dataclass(frozen=True)
class StoredVerdict:
    id: str
    deal_id: str | None
    subject: str
    """The id of what was judged."""
    round: int
    topic: str | None
    outcome: str
    tier: str
    reasons: Sequence[Mapping[str, Any]]
    recorded_at: dt.datetime


class Proposals:
    def __init__(self, database: Database) -> None:
        self._database = database

    def next_version(self, deal_id: str) -> tuple[str, int]:
        """An id and a number, for `add` in the same write. An erased version's number is not used again."""
        with self._database.write() as connection:
            drafted = (events.c.deal_id == deal_id) & (events.c.kind == _DRAFTED)
            count = connection.scalar(select(func.count()).where(drafted)) or 0
            highest = select(func.max(proposals.c.version)).where(proposals.c.deal_id == deal_id)
            return unused_id(connection, proposals.c.id, "p"), max(count, connection.scalar(highest) or 0) + 1

    def add(self, proposal: StoredProposal, call_ids: set[str]) -> None:
        with self._database.write() as connection:
            connection.execute(
                proposals.insert().values(
                    id=proposal.id,
                    deal_id=proposal.deal_id,
                    version=proposal.version,
                    content=dict(proposal.content),
                )
            )
            record_sources(connection, proposals.name, proposal.id, call_ids)
            details = {"version": proposal.version}
            record_event(connection, _DRAFTED, details, deal_id=proposal.deal_id, subject=proposal.id)

    def mark_sent(self, proposal: StoredProposal, day: dt.date, actor: str) -> None:
        with self._database.write() as connection:
            offer_id = unused_id(connection, sent_offers.c.id, "s")
            connection.execute(
                sent_offers.insert().values(id=offer_id, proposal_id=proposal.id, sent_on=day, actor=actor)
            )
            record_event(
                connection,
                "proposal sent",
                deal_id=proposal.deal_id,
                subject=proposal.id,
                actor=actor,
                happened_on=day,
            )

    def of_deal(self, deal_id: str) -> list[StoredProposal]:
        """Oldest first."""
        return self._select(proposals.c.deal_id == deal_id)

    def find(self, proposal_id: str) -> StoredProposal | None:
        return next(iter(self._select(proposals.c.id == proposal_id)), None)

    def last_sent(self, deal_id: str) -> StoredProposal | None:
        """The offer that the buyer now holds."""
        with self._database.read() as connection:
            newest = connection.scalar(
                select(sent_offers.c.proposal_id)
                .join(proposals)
                .where(proposals.c.deal_id == deal_id, stands(sent_offers))
                .order_by(sent_offers.c.sent_on.desc(), sent_offers.c.recorded_at.desc())
            )
            return self.find(newest) if newest else None

    def sent_from(self, call_ids: Sequence[str]) -> list[StoredProposal]:
        """The sent versions that would be erased with these calls."""
        derived = select(derivations.c.record_id).where(_derived_from(call_ids))
        return [each for each in self._select(proposals.c.id.in_(derived)) if each.sent_on]

    def detach(self, proposal_id: str, call_ids: Sequence[str], content: Mapping[str, Any]) -> None:
        """Give a version content that holds nothing of these calls, so that it outlives them."""
        with self._database.write() as connection:
            connection.execute(proposals.update().filter_by(id=proposal_id).values(content=dict(content)))
            connection.execute(
                derivations.delete().where(_derived_from(call_ids), derivations.c.record_id == proposal_id)
            )

    def _select(self, condition: ColumnElement[bool]) -> list[StoredProposal]:
        sent_on = select(func.max(sent_offers.c.sent_on)).where(
            sent_offers.c.proposal_id == proposals.c.id, stands(sent_offers)
        )
        query = select(proposals, sent_on.scalar_subquery().label("sent_on")).where(condition)
        with self._database.read() as connection:
            return [
                StoredProposal(row.id, row.deal_id, row.version, row.content, row.sent_on)
                for row in connection.execute(query.order_by(proposals.c.version))
            ]


def _derived_from(call_ids: Sequence[str]) -> ColumnElement[bool]:
    return (derivations.c.record_table == proposals.name) & derivations.c.call_id.in_(call_ids)


class Verdicts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self,
        subject: str,
        rounds: Sequence[Mapping[str, Any]],
        *,
        deal_id: str | None = None,
        topic: str | None = None,
        call_ids: set[str] | None = None,
    ) -> list[str]:
        """Each round is an `outcome`, a `tier` and `reasons`, which may quote the calls named."""
        ids = []
        with self._database.write() as connection:
            for number, verdict in enumerate(rounds, 1):
                ids.append(verdict_id := unused_id(connection, verdicts.c.id, "v"))
                connection.execute(
                    verdicts.insert().values(
                        id=verdict_id, deal_id=deal_id, subject=subject, round=number, topic=topic, **verdict
                    )
                )
                record_sources(connection, verdicts.name, verdict_id, call_ids or set())
                details = {"outcome": verdict["outcome"], "of": subject}
                record_event(connection, "verdict given", details, deal_id=deal_id, subject=verdict_id)
        return ids

    def all(self, *, deal_id: str | None = None, subject: str | None = None) -> list[StoredVerdict]:
        """Oldest first."""
        query = select(verdicts).order_by(verdicts.c.recorded_at, verdicts.c.round)
        if deal_id:
            query = query.where(verdicts.c.deal_id == deal_id)
        if subject:
            query = query.where(verdicts.c.subject == subject)
        with self._database.read() as connection:
            return [StoredVerdict(**row) for row in connection.execute(query).mappings()]
