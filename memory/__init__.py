"""The ledger, and what is remembered from it. Internal: programs use `deal_agent`."""

from memory.errors import InvalidRequestError, LedgerError, NotFoundError
from memory.model import (
    CATEGORIES,
    Call,
    Category,
    Deal,
    Evidence,
    Kind,
    Linker,
    Objection,
    Observation,
    Reading,
    Record,
    SideSource,
    Span,
    Speaker,
    Status,
    Step,
)

__all__ = [
    "CATEGORIES",
    "Call",
    "Category",
    "Deal",
    "Evidence",
    "InvalidRequestError",
    "Kind",
    "LedgerError",
    "Linker",
    "NotFoundError",
    "Objection",
    "Observation",
    "Reading",
    "Record",
    "SideSource",
    "Span",
    "Speaker",
    "Status",
    "Step",
]
