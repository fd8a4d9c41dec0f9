"""How a piece of work ends, as far as the page is concerned."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from deal_agent.checking.undoing import Undo, undo_for
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory.changes import Change, recording


@dataclass(frozen=True)
class Done:
    """A message on the next page."""

    message: str
    go: str | None = None
    """None stays on the page that it was asked from."""
    undo: Undo | None = None
    """Needed only where the work did more than add decisions to the ledger."""
    notices: Sequence[str] = ()
    todos: Sequence[Todo] = ()
    is_final: bool = False
    """No undo is offered, whatever the ledger would allow."""
    back: str | None = None
    """Where an undo leads, if the page that it is offered on would then be wrong."""


@dataclass(frozen=True)
class Report:
    """A page of its own, which can be come back to."""

    template: str
    values: Mapping[str, object]
    done: Done | None = None
    """Shown with it the first time."""


@dataclass(frozen=True)
class Slow:
    title: str
    """It is written to disk, so it names no deal and quotes nobody."""
    work: Callable[[], Done | Report]


def with_undo(workspace: Workspace, done: Done, change: Change) -> Done:
    return done if done.undo or done.is_final else replace(done, undo=undo_for(workspace, change))


def undoably(workspace: Workspace, work: Callable[[], Done | Report]) -> Done | Report:
    with recording() as change:
        ending = work()
        if isinstance(ending, Done):
            return with_undo(workspace, ending, change)
        return replace(ending, done=ending.done and with_undo(workspace, ending.done, change))
