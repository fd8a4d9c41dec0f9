"""What a person should know, or still decide, about a rule."""

import datetime as dt
from collections.abc import Iterator, Sequence

from deal_agent.facts import approved_facts
from deal_agent.playbook import phrases
from deal_agent.playbook.commercial import Value, holds_a_figure, shape_of, value_choices
from deal_agent.playbook.conflicts import is_stricter
from deal_agent.playbook.listing import enforced_as
from deal_agent.playbook.model import Change, Form, Rule
from deal_agent.playbook.store import Playbook
from deal_agent.remedies import Action, Remedy
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace

_LIMITS: dict[str, Value] = {
    "max_discount": ("the largest discount", "discount"),
    "max_net": ("the longest time to pay", "payment"),
    "min_term": ("the shortest contract", "term"),
    "max_term": ("the longest contract", "term"),
    "min_lead_time": ("the shortest lead time", "lead time"),
}


def notices_for(workspace: Workspace, book: Playbook, change: Change) -> Iterator[str]:
    rule = change.rule
    if change.effect == "weakened":
        return
    if rule.deal_id:
        yield f"{rule.id} holds for {workspace.memory.deals.get(rule.deal_id).name} alone."
        for general in _stricter_than(rule, book, None):
            yield f"{general.id}, “{general.text}”, still holds there too; only an override loosens it."
    if rule.kind == "guidance":
        yield f"{rule.id} is guidance: code cannot enforce it, so only a hosted drafter and critic follow it."
    if rule.condition and not rule.awaits_approval:
        yield f"Code cannot check “{rule.condition}”, so {rule.id} is applied in every case, and flagged."


def todos_for(workspace: Workspace, book: Playbook, change: Change) -> Iterator[Todo]:
    rule = change.rule
    if change.effect == "weakened":
        yield _still_holds(rule)
    elif rule.awaits_approval:
        yield approval_todo(rule)
    elif rule.kind == "mention":
        if not phrases.backing(rule.phrase, approved_facts(workspace, rule.deal_id)):
            yield unbacked_todo(rule)
    elif rule.kind == "guidance":
        if holds_a_figure(rule.text, workspace.today()):
            yield _limit_todo(workspace, rule)
    else:
        yield from map(_still_holds, _stricter_than(rule, book, rule.deal_id))


def undecided_limits(workspace: Workspace, rules: Sequence[Rule]) -> Iterator[Todo]:
    """What a person said that may limit an offer, and does not yet. No proposal is READY without it."""
    limits, today = [rule.limit for rule in rules if rule.limit], workspace.today()
    for rule in (each for each in rules if each.cited("feedback") and not each.approved):
        if rule.limit and rule.awaits_approval:
            yield approval_todo(rule).model_copy(update={"blocking": True})
        elif may_be_a_limit(rule, today):
            shape = shape_of(rule.text, today)
            places = range(len(shape.figures))
            if not any(shape.term(each.subject, at).value == each.value for each in limits for at in places):
                yield _limit_todo(workspace, rule).model_copy(update={"blocking": True})


def may_be_a_limit(form: Form, today: dt.date) -> bool:
    """It is guidance, and holds a figure of a kind that a limit takes."""
    choices = value_choices(form.text, today, Action.ADD_RULE, _LIMITS) if form.kind == "guidance" else ()
    return any(not each.asks for each in choices)


def approval_todo(rule: Rule) -> Todo:
    reading = rule.text if rule.kind in ("guidance", "answer") else enforced_as(rule)
    unchecked = f" Code cannot check “{rule.condition}”, so it would always apply." if rule.condition else ""
    return Todo(
        kind="rule",
        subject=rule.id,
        text=f"Should drafts follow {rule.id}, “{reading}”? None does until you approve it.{unchecked}",
        choices=(Remedy("Approve it", Action.APPROVE_RULE, {"rule_id": rule.id}), _retire(rule)),
    )


def unbacked_todo(rule: Rule) -> Todo:
    return Todo(
        kind="rule",
        subject=rule.id,
        text=f"{rule.id} says to mention “{rule.phrase}”, and no approved fact says that. What may we say?",
        blocking=True,
        choices=(Remedy("Approve a statement", Action.ADD_FACTS, asks=("text",)), _retire(rule)),
    )


def _limit_todo(workspace: Workspace, rule: Rule) -> Todo:
    scope = {"deal": workspace.memory.deals.get(rule.deal_id).name} if rule.deal_id else {}
    limits = value_choices(rule.text, workspace.today(), Action.ADD_RULE, _LIMITS, **scope)
    return Todo(
        kind="rule",
        subject=rule.id,
        text=f"{rule.id}, “{rule.text}”, holds a figure, but limits nothing. Did you mean a limit?",
        choices=(*limits, Remedy("It is only guidance", Action.APPROVE_RULE, {"rule_id": rule.id})),
    )


def _stricter_than(rule: Rule, book: Playbook, deal_id: str | None) -> list[Rule]:
    peers = (each for each in book.rules if each.status == "active" and each.deal_id == deal_id)
    return [each for each in peers if is_stricter(each, rule)]


def _still_holds(rule: Rule) -> Todo:
    text = f"{rule.id}, “{rule.text}”, still holds. Should it end?"
    return Todo(kind="rule", subject=rule.id, text=text, choices=(_retire(rule),))


def _retire(rule: Rule) -> Remedy:
    return Remedy("Retire it", Action.RETIRE_RULE, {"rule_id": rule.id})
