"""`why`: follows an id down to the original words."""

from typing import TYPE_CHECKING, Annotated

import typer

from deal_agent.cli import options, views
from deal_agent.cli.output import open_workspace, show, show_json, styled, table

if TYPE_CHECKING:
    from rich.text import Text

    from deal_agent.objections import ObjectionStory, StepInContext


def why(
    subject: Annotated[str, typer.Argument(metavar="ID", help="An objection's id.")],
    as_json: options.Json = False,
) -> None:
    """Show the history and the words behind an id."""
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
    changed = f"; {evidence.figure} has since changed" if evidence.superseded else ""
    words = styled(f"{views.attribution(evidence)}{changed}\n")
    for turn in step.context:
        start, end = (evidence.start, evidence.end) if turn.turn == evidence.turn else (0, 0)
        words += styled(f"{turn.speaker or 'Note'}: {turn.quote[:start]}", "dim")
        words += styled(turn.quote[start:end], "bold")
        words += styled(turn.quote[end:] + "\n", "dim")
    return words
