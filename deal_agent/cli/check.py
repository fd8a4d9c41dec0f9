"""`check`: what is still to decide in a deal."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from deal_agent.cli import options
from deal_agent.cli.asking import ask_in_turn, is_a_terminal
from deal_agent.cli.output import notify, open_workspace, show_json, show_text
from deal_agent.cli.remedies import command_for
from deal_agent.remedies import Action, Remedy
from deal_agent.text.format import counted

if TYPE_CHECKING:
    from deal_agent.todos import Todo


def check(
    deal: options.Deal,
    decisions: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ID=N[:TEXT]]...",
            help="A to-do's id and a choice's number. TEXT is what it asks for, or else an answer's heading.",
        ),
    ] = None,
    accept: Annotated[
        bool,
        typer.Option(
            "--accept", help="Take every suggestion. It shares no quote or sum, and decides no gap."
        ),
    ] = False,
    _offline: options.Offline = False,
    as_json: options.Json = False,
) -> None:
    """Decide what is left before a proposal is ready."""
    from deal_agent.checking import accept_suggestions, decide_todos, list_todos

    if is_a_terminal() and not (accept or as_json or decisions):
        todos = ask_in_turn(lambda workspace: list_todos(workspace, deal).todos)
        return show_text(_standing(deal, todos))
    with open_workspace() as workspace:
        for todo, choice in decide_todos(workspace, deal, decisions) if decisions else ():
            notify(f"{todo.id}: {choice.label}")
        found = (accept_suggestions if accept else list_todos)(workspace, deal)
    if as_json:
        return show_json(found)
    if accept:
        show_text(f"Accepted {counted(len(found.accepted), 'suggestion')}.")
    for todo in (each for each in found.accepted if each.kind == "answer"):
        show_text(f"✓ {todo.text}")
    if found.todos:
        show_text("\n".join(_numbered(found.deal, sorted(found.todos, key=lambda todo: not todo.blocking))))
    return show_text(_standing(found.deal, found.todos))


def _numbered(deal: str, todos: Sequence["Todo"]) -> Iterator[str]:
    for todo in todos:
        yield f"? {todo.id}{'' if todo.blocking else ' (optional)'} · {todo.text}"
        yield from (f"  {n} {each.label}: {command_for(each)}" for n, each in enumerate(todo.choices, 1))
    check = command_for(Remedy("", Action.CHECK, {"deal": deal}))
    yield f'To decide many at once, follow `{check}` with ID=N for each, or "ID=N:your words or heading".'


def _standing(deal: str, todos: Sequence["Todo"]) -> str:
    blocking = sum(todo.blocking for todo in todos)
    optional = f", and {len(todos) - blocking} optional" if len(todos) > blocking else ""
    if blocking:
        return f"{deal}: {counted(blocking, 'decision')} before a proposal is READY{optional}."
    draft = command_for(Remedy("", Action.PROPOSE, {"deal": deal, "output": "proposal.docx"}))
    return f"{deal}: nothing stands in the way{optional.replace('and', 'with')}. Draft it: {draft}"
