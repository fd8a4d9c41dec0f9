"""Everything that waits for a person in one deal."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from deal_agent.checking.actions import can_carry_out, carry_out
from deal_agent.errors import DealAgentError, InputError
from deal_agent.proposal import ProposeOptions
from deal_agent.proposal.pipeline import draft_locally
from deal_agent.remedies import Action, Remedy
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory import Record

_DECISION = re.compile(r"(?P<todo>[^=]+)=(?P<number>[1-9]\d?)(?::(?P<text>.*))?", re.DOTALL)


class TodoList(Record):
    deal: str
    todos: tuple[Todo, ...]
    accepted: tuple[Todo, ...] = ()
    """Those whose suggestion has just been taken."""


def list_todos(workspace: Workspace, deal_name: str) -> TodoList:
    """The same that a draft would have now. It spends nothing and keeps no version."""
    state = workspace.memory.reflect(workspace.memory.deals.get(deal_name))
    return TodoList(
        deal=state.deal.name, todos=draft_locally(workspace, state, ProposeOptions(save=False)).todos
    )


def accept_suggestions(workspace: Workspace, deal_name: str) -> TodoList:
    """Take every suggestion, and those that follow from them. No to-do that would share a quote, release a
    sum or decide a gap is a suggestion."""
    accepted: dict[str, Todo] = {}
    while True:
        found = list_todos(workspace, deal_name)
        waiting = [todo for todo in found.todos if todo.suggested and accepted.get(todo.id) != todo]
        if not waiting:
            return found.model_copy(update={"accepted": tuple(accepted.values())})
        # Answers stand apart from one another. Any other decision may change the to-dos after it.
        for todo in waiting if waiting[0].kind == "answer" else waiting[:1]:
            carry_out(workspace, _unheaded(todo.choices[0]))
            accepted[todo.id] = todo


def decide_todos(
    workspace: Workspace, deal_name: str, decisions: Sequence[str]
) -> Iterator[tuple[Todo, Remedy]]:
    """Each is a to-do's id and a choice's number in today's list, as in "answer:o-7k3f9q=2". Words after a
    further colon are what the choice asks for, or else an answer's heading. All are read before any is
    carried out, and each is yielded once it is kept."""
    found = list_todos(workspace, deal_name)
    for todo, choice, typed in [_read(each, found) for each in decisions]:
        try:
            carry_out(workspace, choice, typed)
        except DealAgentError as error:
            raise type(error)(
                f"{todo.id} and those after it were not decided: {error}", *error.remedies
            ) from error
        yield todo, choice


def _read(decision: str, found: TodoList) -> tuple[Todo, Remedy, dict[str, str]]:
    see = Remedy("List the to-dos", Action.CHECK, {"deal": found.deal})
    if (parts := _DECISION.fullmatch(decision)) is None:
        raise InputError(
            f'"{decision}" is no decision; join a to-do\'s id and a choice\'s number with "=".', see
        )
    named = [todo for todo in found.todos if parts["todo"] in (todo.id, todo.subject)]
    if len(named) != 1:
        raise InputError(f'No one to-do is called "{parts["todo"]}"; give its whole id, as listed.', see)
    todo, place, text = named[0], int(parts["number"]) - 1, (parts["text"] or "").strip()
    if place >= len(todo.choices):
        raise InputError(f"{todo.id} has no choice {parts['number']}; check it against the list.", see)
    choice = todo.choices[place]
    if not can_carry_out(choice) or len(choice.asks) > 1:
        raise InputError(f"“{choice.label}” cannot be decided by its number; run it by itself.", choice)
    takes = choice.asks or (("heading",) if choice.action is Action.ANSWER else ())
    if (choice.asks and not text) or (text and not takes):
        fix = (
            "takes no words; give its number alone" if text else f"needs its {takes[0]}; add it after a colon"
        )
        raise InputError(f"“{choice.label}” {fix}.")
    return todo, choice, dict.fromkeys(takes, text)


def _unheaded(choice: Remedy) -> Remedy:
    """Nobody has seen its heading, so one that says little is still asked about."""
    return replace(
        choice, arguments={name: each for name, each in choice.arguments.items() if name != "heading"}
    )
