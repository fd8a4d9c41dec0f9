"""What a person has to decide. A terminal asks it, a page shows it as buttons, and JSON lists it."""

from typing import Literal

from pydantic import computed_field

from deal_agent.remedies import Remedy
from memory import Record

TodoKind = Literal[
    "call", "side", "objection", "link", "heading", "answer", "fact", "sheet",
    "column", "unread", "item", "line", "quantity", "discount", "concession", "approval", "tax", "price",
    "budget", "deadline", "contract length", "lead time", "rule", "sent offer", "edit", "source", "setting",
    "library", "promise", "field", "wording", "option", "inbox", "crm",
]  # fmt: skip


class Todo(Record):
    kind: TodoKind
    subject: str
    """The id of what it is about. With `kind`, it names the same to-do for as long as that is open."""
    text: str
    """The question, in a rep's words."""
    blocking: bool = False
    """A proposal is not READY while it is open."""
    choices: tuple[Remedy, ...] = ()
    suggested: bool = False
    """The first choice only takes what a reader suggested, so it may be accepted without being asked."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def id(self) -> str:
        return f"{self.kind.replace(' ', '-')}:{self.subject}"
