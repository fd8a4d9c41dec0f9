"""`price list`: what is sold, and at what price."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deal_agent.cli import options
from deal_agent.cli.groups import command_group
from deal_agent.cli.output import notify_todos, open_workspace, show, show_json, show_text, styled, table

if TYPE_CHECKING:
    from deal_agent.catalogue.listing import PriceList, SheetColumns
    from deal_agent.suggestions import Suggested

app = command_group()


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


ForDeal = Annotated[str | None, typer.Option("--deal", "-d", metavar="NAME", help="For this deal alone.")]
Amount = Annotated[
    str | None, _option("AMOUNT", 'A sum, tiers as in "49: 40; 199: 34; more: 29", or a percentage.')
]
Currency = Annotated[str | None, _option("CODE", "Such as USD or EUR.")]
Unit = Annotated[str | None, _option("WORD", "What is counted, such as user; or none.")]
Period = Annotated[str | None, _option("WORD", "once, week, month, quarter or year.")]
Role = Annotated[str | None, _option("WORD", "plan, required, optional or usage; or discount, for an offer.")]
Mode = Annotated[str | None, _option("WORD", "How tiers apply: volume, graduated or flat.")]
Base = Annotated[str | None, _option("AMOUNT", "A fee for each period, beside the units.")]
Included = Annotated[str | None, _option("N", "The units that are not charged for.")]
Pack = Annotated[str | None, _option("N", "How many units the price buys.")]
MinQuantity = Annotated[str | None, _option("N", "The fewest units that are charged.")]
MinCharge = Annotated[str | None, _option("AMOUNT", "The least that is charged in a period.")]
MinTerm = Annotated[str | None, _option("MONTHS", "The shortest contract that it holds for.")]
Of = Annotated[str | None, _option("NAMES", 'What a percentage is of, or a fee goes with, parted by ";".')]
Due = Annotated[str | None, _option("WORD", "When a one-off charge is paid: at the start or the end.")]
Settles = Annotated[str | None, _option("ID", "The unread sum that this accounts for.")]
File = Annotated[Path, typer.Argument(metavar="FILE", help="Its name ends in .xlsx, .csv or .toml.")]


@app.callback(invoke_without_command=True)
def price_list(context: typer.Context, deal: options.AnyDeal = None, as_json: options.Json = False) -> None:
    """Show the items and prices that were read from the approved facts, or correct them."""
    if context.invoked_subcommand:
        return
    from deal_agent.catalogue.listing import list_prices

    with open_workspace() as workspace:
        result = list_prices(workspace, deal)
    if as_json:
        show_json(result)
    else:
        _show_list(result)
        notify_todos(result.todos)


@app.command()
def add(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="As a customer will read it.")],
    price: Amount = None,
    currency: Currency = None,
    unit: Unit = None,
    period: Period = None,
    role: Role = None,
    mode: Mode = None,
    base: Base = None,
    included: Included = None,
    pack: Pack = None,
    min_quantity: MinQuantity = None,
    min_charge: MinCharge = None,
    min_term: MinTerm = None,
    of: Of = None,
    due: Due = None,
    settles: Settles = None,
    deal: ForDeal = None,
    as_json: options.Json = False,
) -> None:
    """Add an item that no sheet gives."""
    from deal_agent.catalogue.editing import add_item

    fields = _item_fields(context.params)
    with open_workspace() as workspace:
        item = add_item(workspace, name, deal=deal, settles=settles, **fields)
    _show_decided("Added", [item], as_json)


@app.command()
def edit(
    context: typer.Context,
    id: Annotated[str, typer.Argument(metavar="ID", help="The item's id or name.")],
    name: Annotated[str | None, _option("NAME", "As a customer will read it.")] = None,
    price: Amount = None,
    currency: Currency = None,
    unit: Unit = None,
    period: Period = None,
    role: Role = None,
    mode: Mode = None,
    base: Base = None,
    included: Included = None,
    pack: Pack = None,
    min_quantity: MinQuantity = None,
    min_charge: MinCharge = None,
    min_term: MinTerm = None,
    of: Of = None,
    due: Due = None,
    settles: Settles = None,
    deal: ForDeal = None,
    as_json: options.Json = False,
) -> None:
    """Correct an item, and so confirm it. The correction outlives a revised sheet."""
    from deal_agent.catalogue.editing import edit_item

    fields = _item_fields(context.params)
    with open_workspace() as workspace:
        item = edit_item(workspace, id, name=name, deal=deal, settles=settles, **fields)
    _show_decided("Changed", [item], as_json)


@app.command()
def stage(
    name: Annotated[str, typer.Argument(metavar="NAME", help="As a customer will read it.")],
    takes: Annotated[str | None, _option("TIME", 'As in "2 weeks" or "10 working days".')] = None,
    after: Annotated[
        str | None,
        _option("STAGE", 'The one that it follows, or "signature". Otherwise it follows them all.'),
    ] = None,
    settles: Annotated[str | None, _option("ID", "The length of time in a sheet that it stands for.")] = None,
    deal: ForDeal = None,
    as_json: options.Json = False,
) -> None:
    """Add a step between signature and go-live."""
    from deal_agent.catalogue.editing import add_stage

    with open_workspace() as workspace:
        added = add_stage(workspace, name, takes=takes, after=after, settles=settles, deal=deal)
    _show_decided("Added", [added], as_json)


@app.command()
def confirm(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Only these, by id or name.")
    ] = None,
    deal: options.AnyDeal = None,
    as_json: options.Json = False,
) -> None:
    """Confirm what was read, for every deal, until its sheet changes it."""
    from deal_agent.catalogue.editing import confirm_items
    from deal_agent.catalogue.listing import list_prices
    from deal_agent.text.format import counted

    with open_workspace() as workspace:
        listed = list_prices(workspace, deal)
        kinds = (listed.items, listed.offers, listed.stages, listed.clauses)
        everything = [each.id for kind in kinds for each in kind]
        confirmed = confirm_items(workspace, ids or everything, deal)
    if ids or as_json:
        _show_decided("Confirmed", confirmed, as_json)
    else:
        show_text(f"Confirmed {counted(len(confirmed), 'value')}.")
        notify_todos(listed.todos)


@app.command()
def retire(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="Their ids or names.")],
    deal: ForDeal = None,
    as_json: options.Json = False,
) -> None:
    """Take out items, offers, stages or terms, or dismiss unread sums."""
    from deal_agent.catalogue.editing import retire_items

    with open_workspace() as workspace:
        retired = retire_items(workspace, ids, deal)
    return show_json({"retired": retired}) if as_json else show_text(f"Retired {', '.join(retired)}.")


@app.command()
def columns(
    sheet: Annotated[str | None, typer.Argument(metavar="[SHEET]", help="The sheet's file name.")] = None,
    price: Annotated[list[str] | None, _option("HEADER", "A column that customers pay. Repeatable.")] = None,
    role: Annotated[list[str] | None, _option("HEADER=ROLE", 'As in "Landed=internal". Repeatable.')] = None,
    currency: Currency = None,
    decimal: Annotated[str | None, _option("MARK", "What stands before decimals: point or comma.")] = None,
    deal: options.AnyDeal = None,
    as_json: options.Json = False,
) -> None:
    """Show which column was taken for what, or say how a sheet is to be read."""
    from deal_agent.catalogue.editing import map_columns
    from deal_agent.catalogue.listing import list_columns
    from deal_agent.catalogue.store import catalogue_for

    with open_workspace() as workspace:
        if sheet or price or role or currency or decimal:
            answers: dict[str, Any] = {"price": price or (), "role": role or (), "currency": currency}
            map_columns(workspace, sheet, decimal=decimal, deal=deal, **answers)
        sheets = [
            each
            for each in list_columns(workspace, deal)
            if not sheet or each.sheet.casefold() == Path(sheet).name.casefold()
        ]
        todos = catalogue_for(workspace, workspace.memory.deals.get(deal) if deal else None).todos
    if as_json:
        return show_json({"sheets": sheets, "todos": todos})
    show_text(
        "\n".join(line for each in sheets for line in (each.sheet, *column_lines(each)))
        or "No price table was read."
    )
    return notify_todos(todos)


@app.command()
def export(
    file: File,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a file of that name.")] = False,
    deal: options.AnyDeal = None,
    as_json: options.Json = False,
) -> None:
    """Write the price list to a file that can be edited and imported."""
    from deal_agent.catalogue.exchange import export_items

    with open_workspace() as workspace:
        path = export_items(workspace, file, deal, overwrite=overwrite)
    return show_json({"file": path}) if as_json else show_text(f"Wrote {path}.")


@app.command("import")
def import_(file: File, deal: ForDeal = None, as_json: options.Json = False) -> None:
    """Take the changes in an exported price list."""
    from deal_agent.catalogue.exchange import import_items

    with open_workspace() as workspace:
        result = import_items(workspace, file, deal)
    counts = ", ".join(f"{len(ids)} {outcome}" for outcome, ids in result)
    return show_json(result) if as_json else show_text(f"{file.name}: {counts}.")


def column_lines(sheet: "SheetColumns") -> list[str]:
    return [
        f"  {each.place}: " + "; ".join(f"{header} = {role}" for header, role in each.columns)
        for each in sheet.tables
    ]


def _item_fields(given: Mapping[str, Any]) -> dict[str, Any]:
    from deal_agent.catalogue.typed import FIELDS

    return {name: given[name] for name in FIELDS if name != "name"}


def _show_decided(verb: str, decided: Iterable["Suggested[Any]"], as_json: bool) -> None:
    from deal_agent.catalogue.listing import in_words
    from deal_agent.catalogue.model import Item

    if as_json:
        return show_json({"values": decided})
    for each in decided:
        name = f"{each.value.name}, " if isinstance(each.value, Item) else ""
        show_text(f"{verb} {each.id}: {name}{in_words(each.value, {})}.")
    return None


def _source(value: "Suggested[Any]") -> str:
    origin = value.origin
    typed = [f"{'corrected' if origin else 'added'} by {value.decided_by}"] if value.by == "person" else []
    place = (
        [origin.sheet or "typed", origin.place if value.by == "table" else f'"{origin.words}"']
        if origin
        else []
    )
    return ", ".join(filter(None, [*(place[:1] if typed else place), *typed]))


def _show_list(result: "PriceList") -> None:
    from deal_agent.catalogue.listing import in_words

    names = {each.id: each.name for each in result.items}
    names |= {each.id: each.value.name for each in result.stages}
    items = table("Id", "Item", "Price", "Role", "Status", "Source")
    for item in result.items:
        price, source = in_words(item.value, names), _source(item)
        items.add_row(item.id, styled(item.name), styled(price), item.value.role, item.status, styled(source))
    terms = table("Id", "Offer, term or stage", "Status", "Source")
    others: list[Suggested[Any]] = [*result.offers, *result.clauses, *result.stages]
    for each in others:
        terms.add_row(each.id, styled(in_words(each.value, names)), each.status, styled(_source(each)))
    unread = table("Id", "Not read", "Bears on")
    for sum_ in result.unread:
        bearing = (
            "every total"
            if sum_.bears_on_all
            else ", ".join(names.get(e, e) for e in sum_.items[:3]) or "no total"
        )
        unread.add_row(sum_.id, styled(sum_.origin.words), styled(bearing))
    durations = table("Id", "Not counted as a stage")
    for duration in (each for each in result.durations if each.signs):
        durations.add_row(duration.id, styled(f"{duration.value.length}, in “{duration.words}”"))
    notes = table("Also said", "About")
    for note in result.notes:
        notes.add_row(
            styled(note.words), styled(", ".join(names.get(e, e) for e in note.items[:3]) or "any line")
        )
    if not result.items:
        show_text("No approved fact gives a price; `deal-agent facts add FILE` reads a price list.")
    for rows in (items, terms, unread, durations, notes):
        if rows.row_count:
            show(rows, "")
