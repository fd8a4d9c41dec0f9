"""What a rep decided about a deal's price. The price itself is never stored: it is computed from these."""

from decimal import Decimal
from typing import Literal

from sqlalchemy import func, select

from memory.database import Database
from memory.events import record_event
from memory.model import Record
from memory.schema.facts import price_decisions
from memory.undoing import stands

REVISION = 2


class PriceDecision(Record):
    """The newest decision on a subject is the one that counts."""

    subject: str
    """The id of a line, a discount or a doubt, or "discount", "term" or "tax"."""
    action: Literal["set", "remove"] = "set"
    description: str | None = None
    quantity: Decimal | None = None
    period: Literal["once", "week", "month", "quarter", "year"] | None = None
    price: Decimal | None = None
    """With `unit` and `currency`, a price that the rep typed."""
    unit: str | None = None
    currency: str | None = None
    listed: tuple[Decimal, ...] = ()
    """The item's list prices at the time, so that a change is noticed."""
    heard: Decimal | None = None
    """The quantity that the calls gave at the time, so that a change is noticed."""
    percent: Decimal | None = None
    months: int | None = None
    weeks: int | None = None
    """A term that was given in weeks."""
    lines: tuple[str, ...] = ()
    """The ids of those that the rep's discount is on, where they said."""
    actor: str | None = None
    revision: int = 1
    """1 for a decision from before price lists were confirmed item by item, when the line alone was."""

    @property
    def is_released(self) -> bool:
        return self.revision < REVISION

    @property
    def is_a_line(self) -> bool:
        return self.action == "set" and self.subject.startswith("l-")


class PriceDecisions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, deal_id: str, decision: PriceDecision) -> None:
        newest = select(func.max(price_decisions.c.position)).where(price_decisions.c.deal_id == deal_id)
        data = decision.model_dump(mode="json", exclude_defaults=True, exclude={"actor"})
        with self._database.write() as connection:
            position = (connection.execute(newest).scalar() or 0) + 1
            connection.execute(
                price_decisions.insert().values(
                    deal_id=deal_id, position=position, data=data, actor=decision.actor
                )
            )
            record_event(
                connection, "price decided", deal_id=deal_id, subject=decision.subject, actor=decision.actor
            )

    def standing(self, deal_id: str) -> dict[str, PriceDecision]:
        """By subject, the newest last."""
        query = select(price_decisions).where(price_decisions.c.deal_id == deal_id, stands(price_decisions))
        with self._database.read() as connection:
            rows = connection.execute(query.order_by(price_decisions.c.position))
            newest_first: dict[str, PriceDecision] = {}
            for row in reversed(rows.all()):
                newest_first.setdefault(row.data["subject"], PriceDecision(**row.data, actor=row.actor))
        return dict(reversed(newest_first.items()))
