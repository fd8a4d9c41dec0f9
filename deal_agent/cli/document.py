"""`document`: edits that every later draft keeps, and a template to start from."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deal_agent.cli import options
from deal_agent.cli.groups import command_group
from deal_agent.cli.output import notify, open_workspace, show, show_json, show_text, styled, table

if TYPE_CHECKING:
    from deal_agent.proposal.outline import Outline

app = command_group()

Key = Annotated[str, typer.Argument(metavar="KEY", help="The part's key, as `document` lists it.")]
Text = Annotated[str, typer.Argument(metavar="TEXT", help="The words, as the customer should read them.")]


@app.callback(invoke_without_command=True)
def document(context: typer.Context, deal: options.AnyDeal = None, as_json: options.Json = False) -> None:
    """List or edit the parts of a deal's document. Later drafts keep your edits."""
    if context.invoked_subcommand:
        return None
    from deal_agent.proposal.editing import show_outline

    with open_workspace() as workspace:
        outline = show_outline(workspace, options.required_deal(deal))
    return show_json(outline) if as_json else _show_parts(outline)


@app.command()
def reword(key: Key, text: Text, deal: options.Deal, as_json: options.Json = False) -> None:
    """Put a paragraph, or a requirement's answer, in your own words."""
    from deal_agent.proposal import editing

    with open_workspace() as workspace:
        outline = editing.reword(workspace, deal, key, text)
    _done(outline, f"Reworded {key}.", as_json)


@app.command()
def hide(key: Key, deal: options.Deal, as_json: options.Json = False) -> None:
    """Keep a paragraph or a section out of the customer's copy."""
    from deal_agent.proposal import editing

    with open_workspace() as workspace:
        outline = editing.hide(workspace, deal, key)
    _done(outline, f"Hid {key}.", as_json)


@app.command()
def add(
    key: Key,
    text: Text,
    deal: options.Deal,
    before: Annotated[bool, typer.Option("--before", help="Before it, or at the section's start.")] = False,
    as_json: options.Json = False,
) -> None:
    """Add a paragraph after another, or at the end of a section."""
    from deal_agent.proposal.editing import add_paragraph

    with open_workspace() as workspace:
        outline = add_paragraph(workspace, deal, key, text, before=before)
    _done(outline, "Added the paragraph.", as_json)


@app.command()
def order(
    sections: Annotated[
        list[str], typer.Argument(metavar="SECTION...", help="Two or more, as you want them.")
    ],
    deal: options.Deal,
    as_json: options.Json = False,
) -> None:
    """Put sections in another order. Those that you do not name stay where they are."""
    from deal_agent.proposal.editing import reorder

    with open_workspace() as workspace:
        outline = reorder(workspace, deal, sections)
    _done(outline, f"The order is {', '.join(each.key for each in outline.sections)}.", as_json)


@app.command("name")
def name_requirement(
    key: Annotated[str, typer.Argument(metavar="ID", help="The id of the objection or the need.")],
    text: Annotated[str, typer.Argument(metavar="HEADING", help="The heading that the customer reads.")],
    deal: options.Deal,
    as_json: options.Json = False,
) -> None:
    """Give a requirement its heading."""
    from deal_agent.proposal import editing

    with open_workspace() as workspace:
        outline = editing.name_requirement(workspace, deal, key, text)
    _done(outline, f"Named {key}.", as_json)


@app.command()
def about(
    text: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help="What you sell, in a sentence, or a fact's id.")
    ] = None,
    nothing: Annotated[bool, typer.Option("--nothing", help="Open with no such sentence.")] = False,
    product: Annotated[str | None, typer.Option(metavar="NAME", help="For this product only.")] = None,
    as_json: options.Json = False,
) -> None:
    """Say what you sell. Every deal's proposal opens with it."""
    from deal_agent.proposal.overview import set_overview

    with open_workspace() as workspace:
        fact = set_overview(workspace, text, nothing=nothing, product=product)
    if as_json:
        return show_json({"fact": fact})
    return show_text(f"Proposals will open with: {fact.text}" if fact else "Proposals will not say it.")


@app.command()
def concede(
    concession: Annotated[
        str, typer.Argument(metavar="ID", help="The concession's id, as `check` gives it.")
    ],
    text: Text,
    deal: options.Deal,
    as_json: options.Json = False,
) -> None:
    """State something that you offered in a call, under the price. It changes no sum."""
    from deal_agent.proposal import editing

    with open_workspace() as workspace:
        outline = editing.concede(workspace, deal, concession, text)
    _done(outline, "It is stated under the price.", as_json)


@app.command()
def to(
    deal: options.Deal,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Who it is for.")] = None,
    role: Annotated[str | None, typer.Option(metavar="TEXT", help="Their role.")] = None,
    company: Annotated[str | None, typer.Option(metavar="NAME", help="The company's name in full.")] = None,
    address: Annotated[
        list[str] | None, typer.Option(metavar="LINE", help="A line of their address. Repeatable.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Choose the addressee."""
    from deal_agent.proposal.editing import address_to

    with open_workspace() as workspace:
        outline = address_to(workspace, deal, name, role=role, company=company, address=address or ())
    _done(outline, f"It is addressed to {outline.addressee}.", as_json)


@app.command()
def number(
    text: Annotated[str, typer.Argument(metavar="NUMBER", help="As your other systems have it.")],
    deal: options.Deal,
    as_json: options.Json = False,
) -> None:
    """Give the quote a number of your own."""
    from deal_agent.proposal.editing import set_number

    with open_workspace() as workspace:
        outline = set_number(workspace, deal, text)
    _done(outline, f"Its number is {outline.number}.", as_json)


@app.command()
def keep(key: Key, deal: options.Deal, as_json: options.Json = False) -> None:
    """Stand by an edit whose source has changed."""
    from deal_agent.proposal.editing import keep_edit

    with open_workspace() as workspace:
        outline = keep_edit(workspace, deal, key)
    _done(outline, f"Kept your edit to {key}.", as_json)


@app.command()
def undo(key: Key, deal: options.Deal, as_json: options.Json = False) -> None:
    """Drop an edit."""
    from deal_agent.proposal.editing import undo_edit

    with open_workspace() as workspace:
        outline = undo_edit(workspace, deal, key)
    _done(outline, f"Dropped your edit to {key}.", as_json)


@app.command()
def template(
    file: Annotated[Path, typer.Argument(help="The .docx file to write.")], as_json: options.Json = False
) -> None:
    """Write an example Word template, to restyle as your own."""
    from deal_agent.proposal.copies import write_example_template

    with open_workspace() as workspace:
        kept = write_example_template(workspace, file)
    if kept:
        notify(f"{file} was edited or came from elsewhere, so it is kept as {kept}.")
    return show_json({"file": file}) if as_json else show_text(f"Wrote an example template to {file}.")


def _done(outline: "Outline", message: str, as_json: bool) -> None:
    return show_json(outline) if as_json else show_text(f"{message} The next draft will show it.")


def _show_parts(outline: "Outline") -> None:
    rows = table("Key", "Text", "Edit", title=f"{outline.number}, for {outline.addressee}")
    rows.columns[0].no_wrap = True
    for section in outline.sections:
        rows.add_row(styled(section.key, "bold"), styled(section.title, "bold"), "hidden" * section.hidden)
        for each in section.paragraphs:
            state = "to be checked" if each.key in outline.waiting else each.state.removeprefix("drafted")
            rows.add_row(
                f"  {each.key}", f"{each.heading}. {each.text}" if each.heading else each.text, state
            )
    show(rows)
    if outline.edits:
        show_text(f"Your edits: {', '.join(outline.edits)}.")
