"""Undo, for any decision that a front end has carried out."""

from collections.abc import Callable
from functools import partial

from deal_agent.playbook.episodes import catch_up
from deal_agent.workspace import Workspace
from memory.changes import Change
from memory.undoing import undo

Undo = Callable[[], object]


def undo_for(workspace: Workspace, change: Change) -> Undo | None:
    """Call it while the change is still being recorded, so that what the playbook learns from it goes too."""
    if not change.can_be_undone:
        return None
    catch_up(workspace)
    return partial(undo, workspace.database, Change(list(change.rows)), actor=workspace.actor)
