"""Who owes what to whom, and by when. A reader hears a promise; a person says what became of it."""

from deal_agent.promises.decisions import add_promise, edit_promise, mark_promise
from deal_agent.promises.listing import list_promises, promises_of, recent, recent_first
from deal_agent.promises.model import Promise, PromiseList

__all__ = [
    "Promise",
    "PromiseList",
    "add_promise",
    "edit_promise",
    "list_promises",
    "mark_promise",
    "promises_of",
    "recent",
    "recent_first",
]
