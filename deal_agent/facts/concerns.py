"""An objection or a stated need, as something that facts can answer."""

import datetime as dt
from dataclasses import dataclass
from typing import Self

from memory import Category, Evidence, Objection
from memory.figures import Figure
from memory.limits import stated_limit


@dataclass(frozen=True)
class Concern:
    id: str
    category: Category | None
    """None for a need."""
    quotes: tuple[str, ...]
    """The buyer's words, oldest first, without those whose figure was later changed."""
    said_on: dt.date
    summary: str = ""
    aliases: tuple[str, ...] = ()
    limit: Figure | None = None
    """The budget or deadline as it stands now."""
    limit_said_on: dt.date | None = None
    today: dt.date | None = None
    """The day from which a lead time is counted; without it, the day on which the deadline was given."""

    @classmethod
    def of(cls, source: Objection | Evidence, today: dt.date | None = None) -> Self:
        mentions = source.mentions if isinstance(source, Objection) else (source,)
        current = [mention for mention in mentions if not mention.superseded]
        said = [(mention.quote, mention.date) for mention in current]
        if isinstance(source, Objection) and not said:  # a rep added it without a quote
            said = [(source.summary, source.history[0].date if source.history else today or dt.date.min)]
        said = said or [(mention.quote, mention.date) for mention in mentions]
        limits = [(stated_limit(quote, source.category, day), day) for quote, day in reversed(said)]
        limit, limit_said_on = next((each for each in limits if each[0]), (None, None))
        return cls(
            id=source.id,
            category=source.category,
            quotes=tuple(quote for quote, _ in said),
            said_on=said[-1][1],
            summary=source.summary,
            aliases=source.aliases if isinstance(source, Objection) else (),
            limit=limit,
            limit_said_on=limit_said_on,
            today=today,
        )

    @property
    def text(self) -> str:
        return " ".join(self.quotes)

    @property
    def deadline(self) -> dt.date | None:
        if self.limit is None or self.category != "timeline":
            return None
        if self.limit.kind == "date":
            return self.limit.day
        days = min(int(self.limit.value), 36_500)
        return (self.limit_said_on or self.said_on) + dt.timedelta(days=days)
