"""Puts to-dos to a person at a terminal, one key each."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import typer

from deal_agent.cli.output import Activity, notify, open_workspace, printable, show, styled
from deal_agent.cli.remedies import prompt_for, remedy_lines
from deal_agent.errors import DealAgentError, public_errors
from deal_agent.remedies import Remedy

if TYPE_CHECKING:
    from deal_agent.todos import Todo
    from deal_agent.workspace import Workspace

_KEYS = "123456789abcdefghijklmnop"
_SKIP, _UNDO, _RENAME, _QUIT, _ENTER = ("s", " "), ("u",), ("r",), ("q",), ("\r", "\n")


def is_a_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def ask_in_turn(todos_in: Callable[["Workspace"], Sequence["Todo"]]) -> Sequence["Todo"]:
    """Each decision is saved as it is made, and may change what is asked next. Returns what is left."""
    from deal_agent.checking.undoing import Undo, undo_for
    from memory.changes import recording

    activity, undos = Activity(), list[Undo]()
    # One workspace throughout, so that the models are loaded once.
    with open_workspace(activity) as workspace:
        todos, skipped = todos_in(workspace), set[str]()
        while waiting := [todo for todo in todos if todo.id not in skipped]:
            todo = min(waiting, key=lambda each: not each.blocking and each.kind in ("answer", "heading"))
            activity.stop()
            heading = ""
            while (key := _key_for(todo, len(waiting), can_undo=bool(undos))) in _RENAME:
                heading = typer.prompt("The heading that the customer reads", default="")
                show(styled("Now choose the answer to go under it.", "dim"))
            if key in _QUIT:
                break
            if key in _SKIP:
                skipped.add(todo.id)
                continue
            if key in _UNDO:
                undos.pop()()
            else:
                with recording() as change:
                    choice = todo.choices[0 if key in _ENTER else _KEYS.index(key)]
                    if not _carried_out(workspace, choice, heading):
                        continue
                    undos = [*undos, undo] if (undo := undo_for(workspace, change)) else []
            todos = todos_in(workspace)
    return todos


def _key_for(todo: "Todo", left: int, *, can_undo: bool) -> str:
    keys = dict(zip(_KEYS, todo.choices, strict=False))
    need = "needed for READY" if todo.blocking else "optional"
    show("", styled(f"{todo.kind.capitalize()} · {need} · {left} left", "dim"), styled(todo.text, "bold"))
    for key, choice in keys.items():
        show(styled(f"  {key} ", "cyan") + styled(choice.label))
    others = {
        "Enter takes 1": _ENTER * todo.suggested,
        "r renames the heading": _RENAME * any("heading" in each.arguments for each in todo.choices),
        "s skips": _SKIP,
        "u undoes": _UNDO * can_undo,
        "q quits": _QUIT,
    }
    show(styled("  " + " · ".join(hint for hint, its_keys in others.items() if its_keys), "dim"))
    allowed = {*keys, *(key for its_keys in others.values() for key in its_keys)}
    while (key := typer.getchar().lower()) not in allowed:
        pass
    return key


def _carried_out(workspace: "Workspace", choice: Remedy, heading: str) -> bool:
    from deal_agent.checking import carry_out
    from deal_agent.checking.actions import can_carry_out

    if not can_carry_out(choice):
        notify(*remedy_lines([choice]))
        return False
    typed = {
        name: typer.prompt(printable(prompt_for(choice.action, name)), default="") for name in choice.asks
    }
    if not all(typed.values()):
        return False
    try:
        with public_errors():
            carry_out(workspace, choice, {**typed, "heading": heading})
    except DealAgentError as error:
        notify(str(error))
        return False
    return True
