"""Registers every command, in the order that `--help` lists them."""

from typing import Annotated

import typer

from deal_agent.cli import (
    brief,
    calls,
    costs,
    data,
    deals,
    demo,
    evaluate,
    facts,
    ingest,
    mcp,
    objections,
    playbook,
    pricing,
    proposals,
    recall,
    research,
    serve,
    why,
)

app = typer.Typer(
    help="Remembers every objection a buyer raised, and drafts the proposal that answers them.",
    no_args_is_help=True,
    add_completion=False,
    # Plain help is drawn without importing Rich, and a traceback's locals could hold keys.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"deal-agent {version('deal-agent')}")
        raise typer.Exit


@app.callback()
def _global_options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


app.command()(demo.demo)
app.command()(ingest.ingest)
app.command()(ingest.read)
app.add_typer(objections.app, name="objections")
app.command()(objections.findings)
app.command()(why.why)
app.command()(proposals.propose)
app.add_typer(proposals.app, name="proposals")
app.command()(proposals.review)
app.command()(proposals.answer)
app.command()(playbook.feedback)
app.command()(playbook.close)
app.add_typer(playbook.app, name="playbook")
app.command()(recall.recall)
app.command()(recall.ask)
app.command()(brief.brief)
app.add_typer(brief.questions_app, name="questions")
app.add_typer(facts.app, name="facts")
app.add_typer(pricing.app, name="price")
app.command()(research.research)
app.add_typer(research.app, name="research-briefs")
app.command()(serve.serve)
app.command()(mcp.mcp)
app.add_typer(deals.app, name="deals")
app.add_typer(calls.app, name="calls")
app.add_typer(costs.app, name="costs")
app.command("eval")(evaluate.evaluate)
app.command()(costs.doctor)
app.command()(deals.verify)
app.command()(data.sync)
app.command()(data.export)
app.command("import")(data.import_)
app.command()(data.forget)
