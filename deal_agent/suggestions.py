"""A value with where it came from. A reader may suggest one; only a person confirms it."""

from typing import Generic, Literal, TypeVar

from memory import Evidence, Record

Value = TypeVar("Value")
Author = Literal["table", "rules", "model", "person"]
Standing = Literal["suggested", "confirmed"]


class Origin(Record):
    """The cells, the sentence or the speech that a value was read from. For the rep, never the customer."""

    words: str
    sheet: str | None = None
    place: str | None = None
    """Where in the sheet, as in "Prices, row 7"."""
    facts: tuple[str, ...] = ()
    """The ids of the facts that hold these words."""
    evidence: Evidence | None = None


class Suggested(Record, Generic[Value]):
    id: str
    value: Value
    by: Author
    status: Standing = "suggested"
    origin: Origin | None = None
    """None where a person typed it."""
    decided_by: str | None = None
    """The person who typed, corrected or confirmed it."""

    @property
    def fact_ids(self) -> tuple[str, ...]:
        return self.origin.facts if self.origin else ()

    @property
    def is_confirmed(self) -> bool:
        return self.status == "confirmed"
