"""Words a remedy as a command that runs as it is printed."""

import re
import shlex
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from deal_agent.remedies import Action, Remedy

if TYPE_CHECKING:
    from deal_agent.todos import Todo

COMMANDS = {
    Action.INGEST: "ingest",
    Action.LIST_DEALS: "deals",
    Action.RENAME_DEAL: "deals rename",
    Action.LIST_CALLS: "calls",
    Action.EDIT_CALL: "calls edit",
    Action.MOVE_CALL: "calls move",
    Action.FORGET: "forget",
    Action.LIST_OBJECTIONS: "objections",
    Action.LIST_FINDINGS: "findings",
    Action.EXPLAIN: "why",
    Action.ADD_OBJECTION: "objections add",
    Action.CONFIRM_OBJECTION: "objections confirm",
    Action.RESOLVE_OBJECTION: "objections resolve",
    Action.REOPEN_OBJECTION: "objections reopen",
    Action.DISMISS_OBJECTION: "objections dismiss",
    Action.MERGE_OBJECTIONS: "objections merge",
    Action.SPLIT_OBJECTION: "objections split",
    Action.UNLINK_REMARK: "objections unlink",
    Action.SHARE_QUOTE: "objections share",
    Action.UNSHARE_QUOTE: "objections unshare",
    Action.LIST_FACTS: "facts",
    Action.ADD_FACTS: "facts add",
    Action.SHARE_FACTS: "facts share",
    Action.UNSHARE_FACTS: "facts unshare",
    Action.LIST_ITEMS: "price list",
    Action.ADD_ITEM: "price list add",
    Action.EDIT_ITEM: "price list edit",
    Action.ADD_STAGE: "price list stage",
    Action.CONFIRM_ITEMS: "price list confirm",
    Action.RETIRE_ITEMS: "price list retire",
    Action.MAP_COLUMNS: "price list columns",
    Action.EXPORT_ITEMS: "price list export",
    Action.SHOW_PRICE: "price show",
    Action.CONFIRM_PRICE: "price confirm",
    Action.ADD_LINE: "price add",
    Action.REMOVE_LINE: "price remove",
    Action.GIVE_DISCOUNT: "price discount",
    Action.SET_COVERAGE: "price apply",
    Action.APPROVE_DISCOUNT: "price approve",
    Action.SET_CONTRACT_LENGTH: "price term",
    Action.SET_TAX: "price tax",
    Action.SHOW_TERMS: "terms",
    Action.SET_TERMS: "terms set",
    Action.CONFIRM_TERMS: "terms confirm",
    Action.CHECK: "check",
    Action.PROPOSE: "propose",
    Action.ANSWER: "answer",
    Action.LIST_ANSWERS: "library",
    Action.REUSE_ANSWERS: "library use",
    Action.ACCEPT_WORDING: "wording accept",
    Action.DECLINE_WORDING: "wording decline",
    Action.REVIEW: "review",
    Action.LIST_PROPOSALS: "proposals",
    Action.SHOW_PROPOSAL: "proposals show",
    Action.SHOW_OUTLINE: "document",
    Action.REWORD: "document reword",
    Action.KEEP_EDIT: "document keep",
    Action.UNDO_EDIT: "document undo",
    Action.NAME_REQUIREMENT: "document name",
    Action.CONCEDE: "document concede",
    Action.SET_OVERVIEW: "document about",
    Action.SHOW_OPTIONS: "options",
    Action.ADD_OPTION: "options add",
    Action.REMOVE_OPTION: "options remove",
    Action.CONFIRM_OPTION: "options confirm",
    Action.APPROVE_OPTION: "options approve",
    Action.LIST_RULES: "playbook",
    Action.ADD_RULE: "playbook add",
    Action.APPROVE_RULE: "playbook approve",
    Action.RETIRE_RULE: "playbook retire",
    Action.LIST_PROMISES: "promises",
    Action.EDIT_PROMISE: "promises edit",
    Action.FINISH_PROMISE: "promises done",
    Action.DROP_PROMISE: "promises drop",
    Action.REOPEN_PROMISE: "promises reopen",
    Action.SET_FIELD: "qualify set",
    Action.LIST_QUESTIONS: "questions",
    Action.RESEARCH: "research",
    Action.LIST_RESEARCH: "research-briefs",
    Action.LIST_INBOX: "inbox",
    Action.FILE_MEETING: "inbox file",
    Action.DISMISS_MEETING: "inbox dismiss",
    Action.REMEMBER_DOMAIN: "inbox remember",
    Action.LIST_CLUES: "inbox remembered",
    Action.LINK_CRM: "crm link",
    Action.UNLINK_CRM: "crm unlink",
    Action.PUSH_CRM: "crm push",
    Action.SHOW_COSTS: "costs",
    Action.SET_CAP: "costs cap",
    Action.SYNC: "sync",
    Action.EXPORT: "export",
}
"""A remedy's arguments are named as the parameters of the command's function are."""

running_command: ContextVar[Any] = ContextVar("running_command")
"""The root of the commands, whose own declarations say how each argument is spelled."""


def command_for(remedy: Remedy) -> str:
    """Whatever the person still has to give is a word in capitals."""
    path = COMMANDS[remedy.action].split()
    parameters = _parameters(remedy.action)
    if unknown := {*remedy.arguments, *remedy.asks} - parameters.keys():
        raise TypeError(f"`{' '.join(path)}` takes no {', '.join(sorted(unknown))}")
    wanted = [each for name, each in parameters.items() if name in remedy.arguments or name in remedy.asks]
    positional = [w for each in wanted if each.param_type_name == "argument" for w in _words(each, remedy)]
    options = [w for each in wanted if each.param_type_name == "option" for w in _words(each, remedy)]
    if any(word.lstrip("'\"").startswith("-") for word in positional):
        return " ".join(["deal-agent", *path, *options, "--", *positional])
    return " ".join(["deal-agent", *path, *positional, *options])


def prompt_for(action: Action, argument: str) -> str:
    """How to ask for an argument that a person still has to give."""
    parameter = _parameters(action)[argument]
    return str(parameter.help or parameter.name).rstrip(".")


def remedy_lines(remedies: Iterable[Remedy]) -> list[str]:
    return [f"  {remedy.label}: {command_for(remedy)}" for remedy in remedies]


def todo_lines(todos: Iterable["Todo"]) -> list[str]:
    return [line for todo in todos for line in (f"? {todo.text}", *remedy_lines(todo.choices))]


def shell_word(text: str) -> str:
    """As one argument of a command. Double quotes work in every shell."""
    is_a_plain_phrase = " " in text and re.fullmatch(r"[\w .,'-]+", text)
    return f'"{text}"' if is_a_plain_phrase else shlex.quote(text)


def _parameters(action: Action) -> dict[str, Any]:
    command = running_command.get()
    for name in COMMANDS[action].split():
        command = command.commands[name]
    return {parameter.name: parameter for parameter in command.params}


def _words(parameter: Any, remedy: Remedy) -> Iterator[str]:
    is_an_option = parameter.param_type_name == "option"
    flag = [max(parameter.opts, key=len)] if is_an_option else []
    value = remedy.arguments.get(parameter.name)
    if value is None:
        yield from (*flag, (parameter.metavar or parameter.name.upper()).strip("[].").partition("|")[0])
    elif isinstance(value, bool):
        yield from flag if value else parameter.secondary_opts
    else:
        for each in (value,) if isinstance(value, str) else value:
            yield from (*flag, shell_word(each))
