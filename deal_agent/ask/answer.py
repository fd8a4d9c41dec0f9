"""An answer, and the words that it rests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from pydantic import computed_field

from deal_agent.ask.recall import NOTHING_RELEVANT
from memory import Deal, Evidence, Record
from memory.hindsight import Reflection
from routing import JobReport


class Citation(Evidence):
    deal: str
    step: str | None = None
    """Its part in an objection's history, such as "raised" or "resolved"."""

    @classmethod
    def of(cls, deal: Deal, evidence: Evidence, step: str | None = None) -> Self:
        return cls.model_validate({**dict(evidence), "deal": deal.name, "step": step})


class Point(Record):
    text: str
    citations: tuple[Citation, ...] = ()
    """Empty only for what nobody said: an outcome, a count, or an objection or a promise that a rep added."""
    objection: str | None = None


class Answer(Record):
    question: str
    deal: str | None
    """None for a question asked of every deal."""
    found: bool
    """False when memory has no answer. The points, if any, are then only the nearest things in it."""
    answer: str
    points: tuple[Point, ...]
    memory: str
    usage: JobReport
    notices: tuple[str, ...] = ()
    hindsight: Reflection | None = None
    """Hindsight's own answer, where its `reflect` is switched on."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def tier(self) -> str:
        return self.usage.tier

    @computed_field  # type: ignore[prop-decorator]
    @property
    def cost_usd(self) -> float:
        return self.usage.cost_usd

    @property
    def citations(self) -> list[Citation]:
        return [citation for point in self.points for citation in point.citations]


@dataclass(frozen=True)
class Composed:
    """What one tier made of the question."""

    text: str
    points: Sequence[Point] = ()
    found: bool = True


NOTHING = Composed(NOTHING_RELEVANT, found=False)
