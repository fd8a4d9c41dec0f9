"""Carries out a to-do's choice, whichever front end offered it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from deal_agent.answers.decisions import ruling_of
from deal_agent.catalogue.editing import (
    add_item,
    add_stage,
    confirm_items,
    edit_item,
    map_columns,
    retire_items,
)
from deal_agent.deals.corrections import mark_objection, merge_objections, split_objection
from deal_agent.deals.links import unlink_remark
from deal_agent.deals.sharing import share_quote
from deal_agent.errors import InputError
from deal_agent.facts import record_fact
from deal_agent.facts.audience import share_facts, unshare_facts
from deal_agent.ingest.editing import correct_call
from deal_agent.playbook import RuleOptions, add_rule, approve_rule, retire_rule
from deal_agent.pricing import alternative_decisions
from deal_agent.pricing import decisions as price
from deal_agent.promises import edit_promise, mark_promise
from deal_agent.proposal import editing
from deal_agent.proposal.hosted.wordings import accept_wording, decline_wording
from deal_agent.proposal.overview import set_overview
from deal_agent.proposal.reusing import reuse_answers
from deal_agent.qualification import set_field
from deal_agent.remedies import Action, Remedy
from deal_agent.terms import confirm_terms, set_terms
from deal_agent.workspace import Workspace


def _answer(
    workspace: Workspace, gap: str, text: str | None = None, heading: str | None = None, **switches: bool
) -> object:
    return editing.answer_under(workspace, gap, text, ruling_of(**switches), heading)


def _add_rule(
    workspace: Workspace, text: str | None = None, deal: str | None = None, **options: Any
) -> object:
    for name in options.keys() & {"max_net", "min_term", "max_term", "min_lead_time"}:
        if not options[name].isdecimal():
            raise InputError(f'"{options[name]}" is no whole number; give the figure alone, as in 30.')
        options[name] = int(options[name])
    return add_rule(workspace, text, deal, RuleOptions(**options))


def _resolve(workspace: Workspace, objection: str, date: str | None = None) -> object:
    return mark_objection(workspace, objection, "resolved", date=workspace.day(date))


# Each takes the workspace, and then a remedy's arguments by name.
_USE_CASES: dict[Action, Callable[..., object]] = {
    Action.EDIT_CALL: correct_call,
    Action.CONFIRM_OBJECTION: lambda workspace, objection: mark_objection(workspace, objection, "confirmed"),
    Action.DISMISS_OBJECTION: lambda workspace, objection: mark_objection(workspace, objection, "dismissed"),
    Action.RESOLVE_OBJECTION: _resolve,
    Action.REOPEN_OBJECTION: lambda workspace, objection: mark_objection(workspace, objection, "reopened"),
    Action.SPLIT_OBJECTION: lambda workspace, ids: split_objection(workspace, ids),
    Action.MERGE_OBJECTIONS: lambda workspace, ids: merge_objections(workspace, ids),
    Action.UNLINK_REMARK: unlink_remark,
    Action.SHARE_QUOTE: lambda workspace, quote, words=None: share_quote(workspace, quote, words),
    Action.ANSWER: _answer,
    Action.REUSE_ANSWERS: reuse_answers,
    Action.ACCEPT_WORDING: accept_wording,
    Action.DECLINE_WORDING: decline_wording,
    Action.ADD_FACTS: record_fact,
    Action.SHARE_FACTS: share_facts,
    Action.UNSHARE_FACTS: unshare_facts,
    Action.ADD_ITEM: add_item,
    Action.EDIT_ITEM: edit_item,
    Action.ADD_STAGE: add_stage,
    Action.CONFIRM_ITEMS: confirm_items,
    Action.RETIRE_ITEMS: retire_items,
    Action.MAP_COLUMNS: map_columns,
    Action.CONFIRM_PRICE: price.confirm_price,
    Action.ADD_LINE: price.add_line,
    Action.REMOVE_LINE: price.remove_line,
    Action.GIVE_DISCOUNT: price.give_discount,
    Action.SET_COVERAGE: price.set_coverage,
    Action.APPROVE_DISCOUNT: price.approve_discount,
    Action.SET_CONTRACT_LENGTH: price.set_contract_length,
    Action.SET_TAX: price.set_tax,
    Action.CONFIRM_OPTION: alternative_decisions.confirm_option,
    Action.APPROVE_OPTION: alternative_decisions.approve_option,
    Action.REMOVE_OPTION: alternative_decisions.remove_option,
    Action.REWORD: editing.reword,
    Action.KEEP_EDIT: editing.keep_edit,
    Action.UNDO_EDIT: editing.undo_edit,
    Action.NAME_REQUIREMENT: editing.name_requirement,
    Action.SET_OVERVIEW: set_overview,
    Action.CONCEDE: editing.concede,
    Action.SET_TERMS: set_terms,
    Action.CONFIRM_TERMS: confirm_terms,
    Action.EDIT_PROMISE: edit_promise,
    Action.FINISH_PROMISE: partial(mark_promise, mark="done"),
    Action.DROP_PROMISE: partial(mark_promise, mark="dropped"),
    Action.REOPEN_PROMISE: partial(mark_promise, mark="open"),
    Action.SET_FIELD: set_field,
    Action.ADD_RULE: _add_rule,
    Action.APPROVE_RULE: approve_rule,
    Action.RETIRE_RULE: retire_rule,
}
# What may be typed with a choice that does not ask for it.
_OPTIONAL = {Action.ANSWER: "heading", Action.REUSE_ANSWERS: "strike"}
# One typed answer is the only element of these.
_LISTS = {
    Action.SET_TERMS: ("quantity",),
    Action.SET_COVERAGE: ("on",),
    Action.MAP_COLUMNS: ("price", "role"),
    Action.EDIT_CALL: ("sellers", "buyers"),
}


def can_carry_out(choice: Remedy) -> bool:
    """Not one that only shows something, or that needs a file."""
    return choice.action in _USE_CASES and "files" not in (*choice.arguments, *choice.asks)


def carry_out(workspace: Workspace, choice: Remedy, typed: Mapping[str, str] | None = None) -> None:
    """`typed` gives whatever the choice asks for, and perhaps an answer's `heading` or lines to `strike`."""
    if not can_carry_out(choice):
        raise InputError(f"“{choice.label}” decides nothing by itself; make another choice.")
    given = {name: (typed or {}).get(name, "").strip() for name in choice.asks}
    if missing := [name for name, text in given.items() if not text]:
        raise InputError(f"“{choice.label}” needs its {' and '.join(missing)}; give that too.")
    if (name := _OPTIONAL.get(choice.action)) and (text := (typed or {}).get(name, "").strip()):
        given[name] = text
    lists = _LISTS.get(choice.action, ())
    arguments: dict[str, Any] = {name: (text,) if name in lists else text for name, text in given.items()}
    _USE_CASES[choice.action](workspace, **{**choice.arguments, **arguments})
