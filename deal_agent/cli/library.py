"""`library`: the answers that people have accepted."""

from typing import TYPE_CHECKING, Annotated

import typer

from deal_agent.cli import options
from deal_agent.cli.groups import command_group
from deal_agent.cli.output import open_workspace, show, show_json, show_text, styled, table
from deal_agent.text.format import counted

if TYPE_CHECKING:
    from deal_agent.answers.library import LibraryAnswer

app = command_group()

AnswerId = Annotated[str, typer.Argument(metavar="ID", help="The answer's id.")]


@app.callback(invoke_without_command=True)
def library(
    context: typer.Context,
    search: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Look in the answers, and in what was asked.")
    ] = None,
    due: Annotated[bool, typer.Option("--due", help="Only those that are due for review.")] = False,
    as_json: options.Json = False,
) -> None:
    """List, search or edit the answers that people have accepted."""
    if context.invoked_subcommand:
        return None
    from deal_agent.answers.library import list_answers

    with open_workspace() as workspace:
        found = list_answers(workspace, search, due=due)
    if as_json:
        return show_json(found)
    if not found.answers:
        return show_text(
            "No answer fits." if search or due else "No answers yet. Each that you accept is kept here."
        )
    rows = table("Id", "Verdict", "Deals", "Review", "Answer")
    for each in found.answers:
        accepted = styled(f"\nAccepted by {each.accepted_by or 'a person'} on {each.accepted_on}", "dim")
        review = "due" if each.is_due else str(each.review_on)
        rows.add_row(each.id, each.verdict, str(each.deals), review, styled(each.text) + accepted)
    return show(rows)


@app.command()
def use(
    pairs: Annotated[
        list[str],
        typer.Argument(metavar="CONCERN=ID[:HEADING]...", help="A concern's id, and the answer's."),
    ],
    strike: Annotated[
        str, typer.Option(metavar="NUMBERS", help='The numbers of those that do not hold, as in "2 5".')
    ] = "",
    as_json: options.Json = False,
) -> None:
    """Accept answers from the library for a deal's concerns."""
    from deal_agent.proposal.reusing import reuse_answers

    with open_workspace() as workspace:
        answered = reuse_answers(workspace, pairs, strike)
    if as_json:
        return show_json({"answers": [each.model_dump(mode="json") for each in answered]})
    return show_text(f"Accepted {counted(len(answered), 'answer')}.")


@app.command()
def edit(
    answer_id: AnswerId,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="What the next customer will read.")],
    as_json: options.Json = False,
) -> None:
    """Reword an answer, and approve it for every deal."""
    from deal_agent.answers.library import edit_answer

    with open_workspace() as workspace:
        _report("Reworded", edit_answer(workspace, answer_id, text), as_json)


@app.command()
def renew(answer_id: AnswerId, as_json: options.Json = False) -> None:
    """Say that an answer still holds, which puts off its review."""
    from deal_agent.answers.library import renew_answer

    with open_workspace() as workspace:
        _report("Renewed", renew_answer(workspace, answer_id), as_json)


@app.command()
def retire(answer_id: AnswerId, as_json: options.Json = False) -> None:
    """Stop offering an answer."""
    from deal_agent.answers.library import retire_answer

    with open_workspace() as workspace:
        _report("Retired", retire_answer(workspace, answer_id), as_json)


def _report(done: str, answer: "LibraryAnswer", as_json: bool) -> None:
    if as_json:
        show_json(answer)
    else:
        show_text(f"{done} {answer.id}: {answer.text}")
