"""Shows a remedy as a link or a button, and says what the button does."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from string import Formatter
from typing import Any
from urllib.parse import quote, urlencode

from deal_agent.checking.actions import can_carry_out, carry_out
from deal_agent.connectors import clues, inbox, linking
from deal_agent.deals.corrections import add_objection
from deal_agent.deals.sharing import unshare_quote
from deal_agent.deals.summaries import rename_deal
from deal_agent.remedies import Action, Remedy
from deal_agent.web import work
from deal_agent.web.outcomes import Done, Slow
from deal_agent.workspace import Workspace

# A name in braces is one of the remedy's arguments. The first path whose names are all known is taken.
_LINKS: dict[Action, tuple[str, ...]] = {
    Action.INGEST: ("/calls/new?deal={deal}", "/calls/new"),
    Action.LIST_DEALS: ("/",),
    Action.FORGET: ("/calls/{call}/erase", "/deals/{deal}/erase"),
    Action.EDIT_CALL: ("/calls/{call}",),
    Action.LIST_CALLS: ("/deals/{deal}",),
    Action.LIST_OBJECTIONS: ("/deals/{deal}",),
    Action.LIST_FINDINGS: ("/deals/{deal}/brief",),
    Action.SHOW_TERMS: ("/deals/{deal}/terms",),
    Action.LIST_PROMISES: ("/deals/{deal}/promises", "/"),
    Action.CHECK: ("/deals/{deal}/sending",),
    Action.SHOW_PRICE: ("/deals/{deal}/sending#price",),
    Action.LIST_PROPOSALS: ("/deals/{deal}/proposals",),
    Action.REVIEW: ("/deals/{deal}/proposals",),
    Action.SHOW_PROPOSAL: ("/proposals/{version}",),
    Action.SHOW_OUTLINE: ("/deals/{deal}/wording",),
    Action.SHOW_OPTIONS: ("/deals/{deal}/sending#price",),
    Action.ADD_OPTION: ("/deals/{deal}/sending#price",),
    Action.PUSH_CRM: ("/deals/{deal}/crm",),
    Action.LIST_FACTS: ("/facts",),
    Action.ADD_FACTS: ("/facts",),
    Action.LIST_ITEMS: ("/prices?deal={deal}", "/prices"),
    Action.EDIT_ITEM: ("/prices",),
    Action.MAP_COLUMNS: ("/prices#columns",),
    Action.LIST_ANSWERS: ("/answers",),
    Action.LIST_RULES: ("/playbook",),
    Action.RESEARCH: ("/research",),
    Action.LIST_RESEARCH: ("/research",),
    Action.LIST_INBOX: ("/inbox",),
    Action.LIST_CLUES: ("/inbox",),
    Action.SHOW_COSTS: ("/spend",),
    Action.SET_CAP: ("/spend",),
    Action.EXPORT: ("/settings/backup",),
    Action.EXPLAIN: ("/objections/{subject}",),
    Action.LIST_QUESTIONS: ("/deals/{deal}/brief",),
}
# What only the page offers as a choice. Each takes the workspace, and then a remedy's arguments by name.
_USE_CASES: dict[Action, Callable[..., object]] = {
    Action.RENAME_DEAL: rename_deal,
    Action.MOVE_CALL: work.move,
    Action.ADD_OBJECTION: lambda workspace, deal, **given: add_objection(workspace, deal, **given),
    Action.UNSHARE_QUOTE: lambda workspace, quote: unshare_quote(workspace, quote),
    Action.PROPOSE: work.draft,
    Action.FILE_MEETING: inbox.file_meeting,
    Action.DISMISS_MEETING: inbox.dismiss_meeting,
    Action.REMEMBER_DOMAIN: clues.remember_domain,
    Action.LINK_CRM: linking.link_deal,
    Action.UNLINK_CRM: linking.unlink_deal,
}
_SLOW = {
    Action.EDIT_CALL: "Correcting the call",
    Action.PROPOSE: "Drafting the proposal",
    Action.FILE_MEETING: "Fetching the call",
    Action.LINK_CRM: "Looking in the CRM",
}
_WARNINGS = {Action.DISMISS_MEETING: "This meeting will never be fetched again. Dismiss it?"}
# These need a screen, and not a line of text.
_NOT_TYPED = {"speakers", "sellers", "id", "output"}


@dataclass(frozen=True)
class Control:
    label: str
    path: str
    posts: bool = False
    asks: tuple[str, ...] = ()
    warning: str | None = None


def button_for(remedy: Remedy, path: str) -> Control:
    return Control(remedy.label, path, posts=True, asks=remedy.asks, warning=_WARNINGS.get(remedy.action))


def is_a_button(remedy: Remedy) -> bool:
    return (can_carry_out(remedy) or remedy.action in _USE_CASES) and not _NOT_TYPED & set(remedy.asks)


def link_for(workspace: Workspace, remedy: Remedy) -> Control | None:
    """None where the page has no screen for it."""
    known = {name: value for name, value in remedy.arguments.items() if isinstance(value, str)}
    # A deal's name may hold a slash, and so cannot be part of a path.
    if (name := known.pop("deal", None)) and (deal := workspace.memory.deals.find(name)):
        known["deal"] = deal.id
    lists = {name: value for name, value in remedy.arguments.items() if isinstance(value, tuple)}
    query = f"?{urlencode(lists, doseq=True)}" if lists and remedy.action is Action.PUSH_CRM else ""
    for route in _LINKS.get(remedy.action, ()):
        if {name for _, name, _, _ in Formatter().parse(route) if name} <= known.keys():
            path = route.format_map({name: quote(value, safe="") for name, value in known.items()})
            return Control(remedy.label, path + query)
    return None


def press(workspace: Workspace, remedy: Remedy, typed: Mapping[str, str]) -> Done | Slow:
    now = partial(_carry_out, workspace, remedy, typed)
    return Slow(_SLOW[remedy.action], now) if remedy.action in _SLOW else now()


def _carry_out(workspace: Workspace, remedy: Remedy, typed: Mapping[str, str]) -> Done:
    result = None
    if can_carry_out(remedy):
        carry_out(workspace, remedy, typed)
    else:
        arguments: dict[str, Any] = {
            **remedy.arguments,
            **{name: typed.get(name, "") for name in remedy.asks},
        }
        result = _USE_CASES[remedy.action](workspace, **arguments)
    if isinstance(result, Done):
        return result
    notices, todos = getattr(result, "notices", ()), getattr(result, "todos", ())
    message = "Saved." if remedy.asks else f"Saved: {remedy.label.partition(':')[0]}"
    return Done(message, notices=notices, todos=todos)
