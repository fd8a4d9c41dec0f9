"""What people teach the playbook: corrections, outcomes, and decisions about its rules."""

import datetime as dt
from collections.abc import Iterator, Sequence

from deal_agent.errors import InputError
from deal_agent.playbook.conflicts import contradicts, permits, says_the_same
from deal_agent.playbook.episodes import catch_up, observe_outcome
from deal_agent.playbook.feedback import Feedback, read_feedback
from deal_agent.playbook.interpreting import suggest_rules
from deal_agent.playbook.model import Change, Effect, Episode, Form, Learned
from deal_agent.playbook.options import RuleOptions, forms_from
from deal_agent.playbook.store import Playbook
from deal_agent.playbook.todos import may_be_a_limit, notices_for, todos_for
from deal_agent.remedies import Action, Remedy
from deal_agent.text.format import one_line
from deal_agent.text.typed import typed
from deal_agent.workspace import Workspace
from memory import Deal
from memory.outcomes import Result, close_deal, reopen_deal
from routing import Policy


def give_feedback(
    workspace: Workspace, text: str, deal_name: str | None = None, *, policy: Policy | None = None
) -> Learned:
    """Record a correction. Its rules hold for every deal, unless they say which one they are for."""
    text, deal = typed(text, "Feedback"), _deal(workspace, deal_name)
    feedback = read_feedback(workspace, text, deal)
    if feedback.guidance is None or len(feedback.forms) > 1:
        return _teach(workspace, text, feedback, deal)
    suggested, usage = suggest_rules(workspace, feedback.guidance, policy)
    learned = _teach(workspace, text, Feedback([*suggested, feedback.guidance]), deal)
    notices = (*(usage.notices if usage else ()), *learned.notices)
    return learned.model_copy(update={"usage": usage, "notices": notices})


def add_rule(
    workspace: Workspace, text: str | None = None, deal: str | None = None, options: RuleOptions | None = None
) -> Learned:
    """From a sentence or from options, for one deal or for all. Only a person can take it out of force."""
    only_for, forms = _deal(workspace, deal), forms_from(workspace, options or RuleOptions(), deal)
    if (text is None) == (not forms):
        raise InputError(
            "Give the rule either as a sentence or by its kind, such as the largest discount.",
            Remedy("Set the largest discount", Action.ADD_RULE, asks=("max_discount",)),
        )
    words = " ".join(form.text for form in forms) if text is None else typed(text, "A rule")
    feedback = Feedback(forms) if forms else read_feedback(workspace, words, only_for)
    return _teach(workspace, words, feedback.within(only_for), only_for, approving=True)


def approve_rule(workspace: Workspace, rule_id: str) -> Learned:
    """Put it in force, whatever the evidence. An approved answer is reused in other deals' drafts."""
    return _decide(workspace, rule_id, "approved", "Approved.")


def renew_rule(workspace: Workspace, rule_id: str) -> Learned:
    """A person has looked, and it still holds."""
    return _decide(workspace, rule_id, "strengthened", "Reviewed.")


def retire_rule(workspace: Workspace, rule_id: str, reason: str | None = None) -> Learned:
    return _decide(workspace, rule_id, "retired", typed(reason, "A reason") if reason else "Retired.")


def edit_rule(workspace: Workspace, rule_id: str, text: str) -> Learned:
    """Reword it, which also approves it. It keeps its id and its episodes."""
    text, rule = typed(text, "A rule"), Playbook(workspace).rule(rule_id)
    deal, line = _deal(workspace, rule.deal_id), one_line(text)
    if rule.kind == "answer":
        form = Form(
            kind="answer",
            text=line,
            phrase=line,
            category=rule.category,
            meets=rule.meets,
            in_part=rule.in_part,
        )
    elif rule.kind == "tactic":
        form = Form(kind="tactic", text=line, phrase=rule.phrase, category=rule.category)
    else:
        forms = read_feedback(workspace, text, deal).within(deal).forms
        if len(forms) != 1 or (forms[0].kind == "guidance" and rule.kind != "guidance"):
            raise InputError(
                f"That does not read as one rule that code can enforce, so {rule.id} is unchanged; "
                "reword it, or retire this rule and add another.",
                Remedy("Retire it", Action.RETIRE_RULE, {"rule_id": rule.id}),
            )
        form = forms[0]
    return _decide(workspace, rule_id, "edited", text, form)


def close(
    workspace: Workspace,
    deal_name: str,
    result: Result | None,
    *,
    reason: str | None = None,
    day: dt.date | None = None,
) -> Learned:
    """Record that a deal was won or lost, or with None that it is open again."""
    deal, database = workspace.memory.deals.get(deal_name), workspace.database
    reason = typed(reason, "A reason") if reason else None
    if day and day > workspace.today():
        raise InputError(f"{day} has not come yet; give today or an earlier day.")
    with database.write():
        catch_up(workspace)
        if result:
            date = day or workspace.today()
            close_deal(database, deal, result, date=date, reason=reason, actor=workspace.actor)
        else:
            reopen_deal(database, deal, actor=workspace.actor)
        if learned := observe_outcome(workspace, Playbook(workspace), deal):
            return learned
        state = f"already recorded as {result}" if result else "not closed"
        raise InputError(f"{deal.name} is {state}, so nothing was changed.")


def _deal(workspace: Workspace, name: str | None) -> Deal | None:
    return None if name is None else workspace.memory.deals.get(name)


def _teach(
    workspace: Workspace, text: str, feedback: Feedback, deal: Deal | None, *, approving: bool = False
) -> Learned:
    with workspace.database.write():
        book = Playbook(workspace)
        home = deal.id if deal else next((form.deal_id for form in feedback.forms if form.deal_id), None)
        episode = book.record("feedback", text, deal_id=home, by=workspace.actor)
        changes = []
        for form in feedback.forms:
            is_clear = not (form.needs_approval or may_be_a_limit(form, workspace.today()))
            for change in _absorb(book, episode, form):
                if approving and change.effect != "weakened" and is_clear:
                    _weigh(workspace, book, change.rule.id, "approved", "Approved.")
                changes.append(Change(effect=change.effect, rule=book.rule(change.rule.id)))
        for permission, deal_id in feedback.permissions:
            lifted = [r for r in book.in_force(deal_id) if r.deal_id == deal_id and permits(permission, r)]
            changes += [book.weigh(episode, rule, "weakened") for rule in lifted]
    return _learned(workspace, book, episode, changes)


def _absorb(book: Playbook, episode: Episode, form: Form) -> Iterator[Change]:
    """A mere suggestion counts neither for nor against the rules that there are."""
    peers = [rule for rule in book.rules if rule.status != "retired" and rule.deal_id == form.deal_id]
    same = next((rule for rule in peers if says_the_same(rule, form)), None)
    if not (same and form.needs_approval):
        yield book.teach(episode, form, same)
    for rule in () if form.needs_approval else peers:
        is_its_own = any(each.id == episode.id for each in rule.episodes)
        if rule.in_force and not is_its_own and contradicts(form, rule):
            yield book.weigh(episode, rule, "weakened")


def _decide(
    workspace: Workspace, rule_id: str, effect: Effect, text: str, form: Form | None = None
) -> Learned:
    with workspace.database.write():
        book = Playbook(workspace)
        episode, change = _weigh(workspace, book, rule_id, effect, text, form)
    return _learned(workspace, book, episode, [change])


def _weigh(
    workspace: Workspace, book: Playbook, rule_id: str, effect: Effect, text: str, form: Form | None = None
) -> tuple[Episode, Change]:
    rule = book.rule(rule_id)
    episode = book.record("decision", text, deal_id=(form or rule).deal_id, by=workspace.actor, about=rule.id)
    return episode, book.weigh(episode, rule, effect, form)


def _learned(workspace: Workspace, book: Playbook, episode: Episode, changes: Sequence[Change]) -> Learned:
    standing = [change for change in changes if change.rule.in_force]
    notices = [notice for change in standing for notice in notices_for(workspace, book, change)]
    todos = {todo.id: todo for change in standing for todo in todos_for(workspace, book, change)}
    return Learned(
        episode=episode,
        changes=tuple(changes),
        notices=tuple(notices) if changes else ("That changes no rule, so the playbook is as it was.",),
        todos=tuple(todos.values()),
    )
