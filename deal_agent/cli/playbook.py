"""`feedback`, `close` and `playbook`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from deal_agent.cli import options, views
from deal_agent.cli.groups import command_group
from deal_agent.cli.output import (
    notify,
    notify_todos,
    open_workspace,
    show,
    show_json,
    show_text,
    styled,
    table,
)

if TYPE_CHECKING:
    from deal_agent.playbook import Learned, Rule
    from deal_agent.playbook.model import Change

app = command_group()

RuleId = Annotated[str, typer.Argument(metavar="ID", help="The rule's id.")]
Wording = Annotated[str, typer.Argument(metavar="TEXT", help='As in "Never offer more than 15% off".')]
Reason = Annotated[str | None, typer.Option("--reason", metavar="TEXT", help="Why, in a sentence.")]
Everything = Annotated[bool, typer.Option("--all", help="Include weakened and retired rules.")]


def _option(metavar: str, help_text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help_text)


def feedback(
    text: Wording,
    deal: options.AnyDeal = None,
    offline: options.Offline = False,
    as_json: options.Json = False,
) -> None:
    """Correct the agent; later drafts follow, in every deal."""
    from deal_agent.playbook import give_feedback

    with open_workspace() as workspace:
        learned = give_feedback(workspace, text, deal, policy=options.chosen_policy(None, offline))
    _report(learned, as_json)


def close(
    result: Annotated[Literal["won", "lost", "open"], typer.Argument(help="How it ended; open undoes that.")],
    deal: options.Deal,
    reason: Reason = None,
    date: Annotated[str | None, typer.Option(metavar="DAY", help="When; today if left out.")] = None,
    as_json: options.Json = False,
) -> None:
    """Record that a deal was won or lost."""
    from deal_agent import playbook

    with open_workspace() as workspace:
        day = workspace.day(date)
        learned = playbook.close(
            workspace, deal, None if result == "open" else result, reason=reason, day=day
        )
    if not as_json:
        show_text(learned.episode.text)
    _report(learned, as_json)


@app.callback(invoke_without_command=True)
def playbook(context: typer.Context, everything: Everything = False, as_json: options.Json = False) -> None:
    """List, change or export the rules learned from deals."""
    if context.invoked_subcommand:
        return None
    from deal_agent import playbook

    with open_workspace() as workspace:
        result = playbook.list_rules(workspace, everything=everything)
    if as_json:
        return show_json(result)
    if not result.rules:
        return show_text(
            'No rules yet. Teach one with `deal-agent feedback "Never offer more than 15% off"`.'
        )
    rows = table("Id", "Status", "For", "Against", "Rule")
    for rule in result.rules:
        text = styled(rule.text) + styled(f"\n{_reading(rule)}", "dim")
        rows.add_row(rule.id, _status(rule), str(rule.supporting), str(rule.opposing), text)
    return show(rows)


@app.command("show")
def show_rule(rule_id: RuleId, as_json: options.Json = False) -> None:
    """Show a rule and the episodes that taught it."""
    from deal_agent.playbook import get_rule

    with open_workspace() as workspace:
        rule = get_rule(workspace, rule_id)
    if as_json:
        return show_json(rule)
    rows = table("Date", "Effect", "Episode")
    for each in rule.episodes:
        origin = ", ".join(
            filter(None, [each.kind, each.deal, each.by and f"by {each.by}", each.about, each.id])
        )
        words = styled(each.text) + styled(f"\n{origin}\n", "dim")
        for said in each.evidence:
            words += views.quoted(said) + styled("\n")
        rows.add_row(str(each.date), each.effect, words)
    facts = [rule.id, _status(rule), _reading(rule), f"{rule.supporting} for, {rule.opposing} against"]
    return show(styled(rule.text, "bold"), " · ".join(facts), "", rows)


@app.command()
def add(
    text: Annotated[
        str | None, typer.Argument(metavar="TEXT", help="The rule as a sentence, in place of the options.")
    ] = None,
    max_discount: Annotated[
        str | None, _option("AMOUNT", "The largest discount, as in 15% or $5,000.")
    ] = None,
    items: Annotated[
        list[str] | None, _option("NAME", "An item that --max-discount is for. Repeatable.", "--item")
    ] = None,
    max_net: Annotated[int | None, _option("DAYS", "The longest time to pay.")] = None,
    min_term: Annotated[int | None, _option("MONTHS", "The shortest contract.")] = None,
    max_term: Annotated[int | None, _option("MONTHS", "The longest contract.")] = None,
    min_lead_time: Annotated[int | None, _option("DAYS", "The shortest lead time to promise.")] = None,
    unless_term: Annotated[
        int | None, _option("MONTHS", "Contracts this long are free of --max-discount and --max-net.")
    ] = None,
    mention: Annotated[str | None, _option("WORDS", "Always state the approved fact about this.")] = None,
    when: Annotated[
        list[str] | None, _option("CONCERN", "Only --mention it on this concern. Repeatable.")
    ] = None,
    never_mention: Annotated[str | None, _option("WORDS", "Leave this subject out.")] = None,
    never_say: Annotated[str | None, _option("WORDS", "Do not use these words.")] = None,
    lead_with: Annotated[
        list[str] | None, _option("CATEGORY", "Answer this kind of concern first. Repeatable.")
    ] = None,
    deal: options.Scope = None,
    as_json: options.Json = False,
) -> None:
    """Add a rule, already approved."""
    from deal_agent.playbook import RuleOptions, add_rule

    chosen = RuleOptions(
        max_discount=max_discount,
        items=items or (),
        max_net=max_net,
        min_term=min_term,
        max_term=max_term,
        min_lead_time=min_lead_time,
        unless_term=unless_term,
        mention=mention,
        when=when or (),
        never_mention=never_mention,
        never_say=never_say,
        lead_with=lead_with or (),
    )
    with open_workspace() as workspace:
        learned = add_rule(workspace, text, deal, chosen)
    _report(learned, as_json)


@app.command()
def approve(rule_id: RuleId, as_json: options.Json = False) -> None:
    """Stand behind a rule, or bring one back."""
    from deal_agent.playbook import approve_rule

    with open_workspace() as workspace:
        learned = approve_rule(workspace, rule_id)
    _report(learned, as_json)


@app.command()
def edit(rule_id: RuleId, text: Wording, as_json: options.Json = False) -> None:
    """Reword a rule, keeping its history."""
    from deal_agent.playbook import edit_rule

    with open_workspace() as workspace:
        learned = edit_rule(workspace, rule_id, text)
    _report(learned, as_json)


@app.command()
def retire(rule_id: RuleId, reason: Reason = None, as_json: options.Json = False) -> None:
    """Stop following a rule."""
    from deal_agent.playbook import retire_rule

    with open_workspace() as workspace:
        learned = retire_rule(workspace, rule_id, reason)
    _report(learned, as_json)


@app.command()
def export(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it here.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write the playbook as Markdown."""
    from deal_agent.playbook import export_playbook

    with open_workspace() as workspace:
        markdown = export_playbook(workspace, output)
    if as_json:
        show_json({"markdown": markdown})
    else:
        show_text(f"Wrote the playbook to {output}." if output else markdown.rstrip())


@app.command()
def learn(
    budget: options.Budget = None,
    policy: options.Policy = None,
    offline: options.Offline = False,
    strict: options.Strict = False,
    as_json: options.Json = False,
) -> None:
    """Distil new episodes into rules, with the cheap tier if there is a key."""
    from deal_agent import playbook
    from deal_agent.text.format import counted
    from deal_agent.text.parse import parse_budget

    with open_workspace() as workspace:
        chosen = options.chosen_policy(policy, offline)
        result = playbook.learn(workspace, budget=parse_budget(budget), policy=chosen, strict=strict)
    notify(*result.notices)
    notify_todos(result.todos)
    if as_json:
        return show_json(result)
    _show_changes(result.changes)
    return show_text(
        f"{counted(result.rules, 'rule')} in force, from {counted(result.episodes, 'episode')}; "
        f"{views.spent(result.usage)}."
    )


def _status(rule: "Rule") -> str:
    if rule.in_force and rule.awaits_approval:
        return "awaits approval"
    return "approved" if rule.approved else rule.status


def _reading(rule: "Rule") -> str:
    from deal_agent.playbook import enforced_as

    deal = next((each.deal for each in rule.episodes if rule.deal_id and each.deal_id == rule.deal_id), None)
    return enforced_as(rule) + (f", for {deal} alone" if deal else "")


def _report(learned: "Learned", as_json: bool) -> None:
    if as_json:
        show_json(learned)
    else:
        _show_changes(learned.changes)
    notify(*learned.notices)
    notify_todos(learned.todos)


def _show_changes(changes: Sequence["Change"]) -> None:
    from deal_agent.playbook import enforced_as

    for change in changes:
        new = "Suggested" if change.rule.awaits_approval else "Learned"
        verb = new if change.effect == "taught" else change.effect.capitalize()
        show_text(f"{verb} {change.rule.id}: {change.rule.text} ({enforced_as(change.rule)})")
