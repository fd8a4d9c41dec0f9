"""`why`: follows an id down to the original words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from deal_agent.cli import options, playbook, views
from deal_agent.cli.output import open_workspace, show, show_json, styled, table

if TYPE_CHECKING:
    from rich.text import Text

    from deal_agent.claims import Ground
    from deal_agent.objections import ObjectionStory, StepInContext
    from memory import Evidence


def why(
    subject: Annotated[
        str,
        typer.Argument(metavar="ID", help="An objection (o-…), a rule (r-…) or a proposal's claim (p-…:b7)."),
    ],
    as_json: options.Json = False,
) -> None:
    """Show the history and the words behind an id."""
    explain = {"r-": playbook.show_rule, "p-": _why_claim}.get(subject.strip().lower()[:2], _why_objection)
    explain(subject, as_json)


def _why_claim(subject: str, as_json: bool) -> None:
    from deal_agent.claims import explain_claim

    with open_workspace() as workspace:
        story = explain_claim(workspace, subject)
    if as_json:
        return show_json(story)
    rows = table("Id", "Kind", "Words")
    for ground in story.grounds:
        rows.add_row("  " * ground.depth + ground.id, ground.kind, _ground(ground))
    return show(
        styled(story.claim.text, "bold"),
        f"{story.proposal}:{story.claim.id} · {story.deal}",
        *(styled(f"The critic: {reason.message}", "yellow") for reason in story.criticism),
        "",
        rows if story.grounds else "It cites no source.",
    )


def _ground(ground: "Ground") -> "Text":
    if ground.evidence:
        return _in_context(ground.evidence, ground.context)
    notes = [ground.label]
    if ground.fact and ground.fact.retired_on:
        notes.append(f"Retired on {ground.fact.retired_on}")
    for each in ground.rule.episodes if ground.rule else ():
        where = f" in {each.deal}" if each.deal else ""
        notes.append(f"{each.date}, {each.effect} by {each.by or each.kind}{where}: “{each.text}”")
    return styled(f"{ground.text}\n") + styled("\n".join(notes) + "\n", "dim")


def _why_objection(subject: str, as_json: bool) -> None:
    from deal_agent.objections import explain_objection

    with open_workspace() as workspace:
        story = explain_objection(workspace, subject)
    if as_json:
        show_json(story)
    else:
        _show_objection(story)


def _show_objection(story: "ObjectionStory") -> None:
    objection = story.objection
    facts = [objection.id, story.deal, objection.category, objection.status]
    facts.append(f"confidence {objection.confidence:.2f}" + (", doubtful" if objection.doubtful else ""))
    rows = table("Date", "Step", "Words")
    for step in story.steps:
        is_mention = step.evidence and step.evidence.kind == "objection"
        mention_id = styled(f"\n{step.evidence.id}" if step.evidence and is_mention else "", "dim")
        rows.add_row(str(step.date), views.status_label(step.step) + mention_id, _words(step))
    show(styled(objection.summary, "bold"), " · ".join(facts), "", rows)


def _words(step: "StepInContext") -> "Text":
    evidence = step.evidence
    if evidence is None:
        return styled(f"by {step.by}" + (f": {step.note}" if step.note else "") + "\n")
    return _in_context(evidence, step.context)


def _in_context(evidence: "Evidence", context: Sequence["Evidence"]) -> "Text":
    changed = f"; {evidence.figure} has since changed" if evidence.superseded else ""
    words = styled(f"{views.attribution(evidence)}{changed}\n")
    for turn in context:
        start, end = (evidence.start, evidence.end) if turn.turn == evidence.turn else (0, 0)
        words += styled(f"{turn.speaker or 'Note'}: {turn.quote[:start]}", "dim")
        words += styled(turn.quote[start:end], "bold")
        words += styled(turn.quote[end:] + "\n", "dim")
    return words
