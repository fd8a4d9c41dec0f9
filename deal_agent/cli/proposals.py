"""`propose`, `proposals`, `review` and `answer`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from deal_agent.cli import options
from deal_agent.cli.groups import command_group
from deal_agent.cli.output import (
    notify,
    open_workspace,
    reported_errors,
    show,
    show_json,
    show_text,
    table,
)
from deal_agent.cli.remedies import remedy_lines, todo_lines
from deal_agent.remedies import Action, Remedy
from deal_agent.text.format import counted, dollars, listed

if TYPE_CHECKING:
    from deal_agent.documents.stationery import Stationery
    from deal_agent.proposal import Proposal
    from deal_agent.workspace import Workspace

app = command_group()

CopyName = Literal["review", "customer"]
Which = Annotated[
    str | None, typer.Argument(metavar="[VERSION]", help="A version number or an id; the newest if left out.")
]
Output = Annotated[
    list[Path] | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Write a .pdf, .docx, .html or .md file. Repeatable."
    ),
]
Template = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The Word file that lends a .docx its look.")
]
Copy = Annotated[
    CopyName | None,
    typer.Option(
        "--copy", help="Which copy. By default a file gets the customer's, and the screen the review."
    ),
]
Private = Annotated[
    bool,
    typer.Option(
        "--include-private",
        help="Keep the buyer's words and budget in the customer's copy, even if not shared.",
    ),
]


def propose(
    deal: options.Deal,
    no_memory: Annotated[bool, typer.Option("--no-memory", help="Draft from approved facts alone.")] = False,
    instruct: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Tell the drafter what you want.")
    ] = None,
    discount: Annotated[
        str | None,
        typer.Option(metavar="AMOUNT", help="A percentage, a sum or free months, in this draft alone."),
    ] = None,
    term: Annotated[
        str | None, typer.Option(metavar="MONTHS", help="The contract's length, likewise.")
    ] = None,
    net: Annotated[
        int | None,
        typer.Option(metavar="DAYS", min=0, max=365, help="The days allowed for payment, likewise."),
    ] = None,
    override: Annotated[
        str | None, typer.Option(metavar="REASON", help="Go against a rule or a fact; it is recorded.")
    ] = None,
    output: Output = None,
    template: Template = None,
    copy: Copy = None,
    private: Private = False,
    budget: options.Budget = None,
    policy: options.Policy = None,
    offline: options.Offline = False,
    strict: options.Strict = False,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Draft the proposal that answers a deal's objections."""
    from deal_agent import proposal as proposals
    from deal_agent.pricing import changes_from
    from deal_agent.text.parse import parse_budget

    with open_workspace() as workspace:
        files = _files(workspace, output, template)
        wanted = proposals.ProposeOptions(
            memory=not no_memory,
            instruction=instruct,
            changes=changes_from(discount, term, net),
            override=override,
            budget=parse_budget(budget),
            policy=options.chosen_policy(policy, offline),
            strict=strict,
            dry_run=dry_run,
        )
        proposal = proposals.propose(workspace, deal, wanted)
    notify(*proposal.notices)
    if not dry_run:
        _deliver(proposal, files, copy, private, as_json)
    elif as_json:
        show_json(proposal)
    elif plan := proposal.plan:
        show_text(
            f"{plan.requests} requests to {plan.model} would cost at most {dollars(plan.worst_case_usd)} "
            f"before any revision, under a budget of {dollars(proposal.usage.budget_usd)}."
        )
    else:
        show_text("The local tier would draft this, at no cost.")


@app.callback(invoke_without_command=True)
def proposals(context: typer.Context, deal: options.AnyDeal = None, as_json: options.Json = False) -> None:
    """List a deal's proposals, or show or compare versions."""
    if context.invoked_subcommand:
        return None
    from deal_agent.proposal import list_proposals

    with open_workspace() as workspace:
        result = list_proposals(workspace, options.required_deal(deal))
    if as_json:
        return show_json(result)
    if not result.proposals:
        first = Remedy("Draft one", Action.PROPOSE, {"deal": result.deal})
        return show_text("\n".join([f"{result.deal} has no proposal yet.", *remedy_lines([first])]))
    rows = table("Version", "Id", "Date", "Status", "Gaps", "Written by", "Cost", "Sent", title=result.deal)
    for each in result.proposals:
        author = each.origin or f"{each.tier} tier" + ("" if each.with_memory else ", no memory")
        cells = (each.version, each.id, each.date, each.status, each.gaps, author, dollars(each.cost_usd))
        rows.add_row(*map(str, cells), str(each.sent_on or ""))
    return show(rows)


@app.command("show")
def show_version(
    version: Which = None,
    deal: options.AnyDeal = None,
    output: Output = None,
    template: Template = None,
    copy: Copy = None,
    private: Private = False,
    as_json: options.Json = False,
) -> None:
    """Print a version, or write it to a file."""
    from deal_agent.proposal import get_proposal

    with open_workspace() as workspace:
        files = _files(workspace, output, template)
        proposal = get_proposal(workspace, version, deal_name=deal)
    _deliver(proposal, files, copy, private, as_json)


@app.command()
def diff(
    before: Annotated[
        str | None, typer.Argument(metavar="[BEFORE]", help="A version number or an id.")
    ] = None,
    after: Annotated[str | None, typer.Argument(metavar="[AFTER]", help="The newest if left out.")] = None,
    deal: options.AnyDeal = None,
    copy: Annotated[CopyName, typer.Option("--copy", help="Which copy to compare.")] = "customer",
    as_json: options.Json = False,
) -> None:
    """Compare two versions, by default the last two."""
    from deal_agent.proposal import compare_proposals

    with open_workspace() as workspace:
        result = compare_proposals(workspace, before, after, deal_name=deal, copy=copy)
    if as_json:
        show_json(result)
    else:
        show_text(result.diff or f"Versions {result.before} and {result.after} read the same.")


@app.command()
def sent(
    version: Which = None,
    deal: options.AnyDeal = None,
    date: Annotated[str | None, typer.Option(metavar="DAY", help="When it was sent, if not today.")] = None,
    as_json: options.Json = False,
) -> None:
    """Record that a version went to the buyer unchanged."""
    from deal_agent.proposal import mark_sent

    with open_workspace() as workspace:
        day = workspace.day(date)
        proposal = mark_sent(workspace, version, deal_name=deal, day=day)
    if as_json:
        show_json(proposal)
    else:
        show_text(f"Version {proposal.version} is recorded as sent; later drafts will say what they change.")


def review(
    file: Annotated[Path, typer.Argument(help="A proposal in Markdown, text, HTML, DOCX or PDF.")],
    deal: options.Deal,
    was_sent: Annotated[
        bool, typer.Option("--sent", help="Record it as the offer that the buyer has.")
    ] = False,
    accept: Annotated[bool, typer.Option("--accept", help="You stand behind whatever was changed.")] = False,
    template: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The Word file that it was written on.")
    ] = None,
    budget: options.Budget = None,
    policy: options.Policy = None,
    offline: options.Offline = False,
    strict: options.Strict = False,
    as_json: options.Json = False,
) -> None:
    """Check a proposal that you wrote or edited. It lists what you changed."""
    from deal_agent import proposal as proposals
    from deal_agent.text.parse import parse_budget

    with open_workspace() as workspace:
        wanted = proposals.ProposeOptions(
            budget=parse_budget(budget), policy=options.chosen_policy(policy, offline), strict=strict
        )
        proposal = proposals.review(
            workspace, deal, file, wanted, sent=was_sent, accept=accept, template=template
        )
    notify(*proposal.notices)
    if as_json:
        return show_json(proposal)
    show_text(f"{proposal.status}: {proposal.origin}; critic {proposal.verdict.outcome}")
    for reason in proposal.verdict.reasons:
        show_text(f"- {reason.severity} ({reason.check}): {reason.message}")
    changed = [*(f"+ {each}" for each in proposal.added), *(f"− {each}" for each in proposal.removed)]
    heading = ["Changed, and not verified:"] if changed else []
    waiting = [todo for todo in proposal.todos if todo.kind == "edit"]
    if lines := [*heading, *changed, *proposal.outdated_by, *todo_lines(waiting)]:
        show_text("\n".join(lines))
    if others := len(proposal.todos) - len(waiting):
        decide = Remedy("Make them", Action.CHECK, {"deal": proposal.deal})
        show_text(
            "\n".join(
                [f"The draft behind it has {counted(others, 'decision')} to make.", *remedy_lines([decide])]
            )
        )
    kept = "recorded as sent" if was_sent else "kept"
    return notify(
        f"It is {kept} as version {proposal.version} ({proposal.id}); "
        f"{proposal.tier} tier, {dollars(proposal.cost_usd)}."
    )


def answer(
    gap: Annotated[str, typer.Argument(metavar="ID", help="The id of the objection or the need.")],
    text: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TEXT]...", help="What the customer should read, or facts' ids."),
    ] = None,
    falls_short: Annotated[
        bool, typer.Option("--falls-short", help="They get a useful part of it, and read “Partly met”.")
    ] = False,
    cannot: Annotated[
        bool, typer.Option("--cannot", help="It is a no, or too little, and they read “Not met”.")
    ] = False,
    to_confirm: Annotated[bool, typer.Option("--to-confirm", help="Say that an answer will follow.")] = False,
    leave_out: Annotated[bool, typer.Option("--leave-out", help="Say nothing about it.")] = False,
    heading: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What the customer reads as the requirement.")
    ] = None,
    all_deals: Annotated[bool, typer.Option("--all-deals", help="It holds for every deal.")] = False,
    as_json: options.Json = False,
) -> None:
    """Accept or give the answer to a concern."""
    from deal_agent.answers.decisions import ruling_of
    from deal_agent.proposal.editing import answer_under, row_of

    with open_workspace() as workspace:
        ruling = ruling_of(falls_short=falls_short, cannot=cannot, to_confirm=to_confirm, leave_out=leave_out)
        result = answer_under(
            workspace, gap, " ".join(text) if text else None, ruling, heading, all_deals=all_deals
        )
        row = () if as_json or leave_out else row_of(workspace, result.deal, result.gap)
    if as_json:
        return show_json(result)
    scope = "every deal" if all_deals else result.deal
    lines = [f"Recorded for {scope}: {result.gap}, {result.ruling}."]
    lines += [f"  {fact.id}: {fact.text}" for fact in result.facts]
    lines += [f"The customer reads: {' | '.join(row[:2])}"] if row else []
    return show_text("\n".join(lines))


def _files(
    workspace: "Workspace", output: list[Path] | None, template: Path | None
) -> dict[Path, "Stationery"]:
    """Whatever would stop a file from being written is found before a draft is paid for."""
    from deal_agent.documents.files import check_destination
    from deal_agent.documents.formats import MARKDOWN, WORD, format_of
    from deal_agent.proposal import stationery_for

    for path in output or ():
        check_destination(path)
    formats = {path: format_of(path) for path in output or ()}
    if WORD not in formats.values():
        stationery_for(workspace, MARKDOWN, template)  # It refuses a template.
    return {
        path: stationery_for(workspace, format, template if format is WORD else None)
        for path, format in formats.items()
    }


def _deliver(
    proposal: "Proposal", files: dict[Path, "Stationery"], copy: CopyName | None, private: bool, as_json: bool
) -> None:
    from deal_agent.config import default_home
    from deal_agent.proposal import to_markdown, write_proposal

    for path, stationery in files.items():
        with reported_errors():
            kept = write_proposal(
                proposal,
                path,
                copy or "customer",
                private=private,
                home=default_home(),
                stationery=stationery,
            )
        if kept:
            notify(f"{path} was edited or came from elsewhere, so it is kept as {kept}.")
    if as_json:
        show_json(proposal)
    elif files:
        show_text(f"Wrote the {copy or 'customer'} copy to {listed(map(str, files))}.")
    else:
        show_text(to_markdown(proposal, copy or "review", private=private).rstrip())
    notify(*_standing(proposal))


def _standing(proposal: "Proposal") -> list[str]:
    blocking = sum(todo.blocking for todo in proposal.todos)
    lines = [
        *proposal.outdated_by,
        f"Version {proposal.version} ({proposal.id}): {proposal.status}; critic {proposal.verdict.outcome}; "
        f"{counted(blocking, 'decision')} to make; {proposal.tier} tier, {dollars(proposal.cost_usd)}.",
    ]
    if proposal.outdated_by:
        return [*lines, *remedy_lines([Remedy("Draft it again", Action.PROPOSE, {"deal": proposal.deal})])]
    decide = Remedy("Make them", Action.CHECK, {"deal": proposal.deal})
    return [*lines, *remedy_lines([decide] if blocking and not proposal.sent_on else [])]
