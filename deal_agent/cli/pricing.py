"""`price`: a deal's line items, discounts and term."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from deal_agent.cli import catalogue, options
from deal_agent.cli.groups import command_group
from deal_agent.cli.output import open_workspace, show, show_json, show_text, styled, table
from deal_agent.cli.remedies import remedy_lines, todo_lines

if TYPE_CHECKING:
    from deal_agent.pricing import Inputs, Pricing

app = command_group()
app.add_typer(catalogue.app, name="list")

Name = Annotated[str, typer.Argument(metavar="NAME", help="Its name or id.")]


@app.callback(invoke_without_command=True)
def price(context: typer.Context, deal: options.AnyDeal = None, as_json: options.Json = False) -> None:
    """Show or change a deal's price, or the price list."""
    if not context.invoked_subcommand:
        show_price(deal, as_json)


@app.command("show")
def show_price(deal: options.AnyDeal = None, as_json: options.Json = False) -> None:
    """Show the lines, the totals, the fit with the budget, and what is still to decide."""
    from deal_agent.pricing import decisions

    with open_workspace() as workspace:
        result = decisions.show_price(workspace, options.required_deal(deal))
    _show(result, as_json)


@app.command()
def confirm(
    deal: options.Deal,
    lines: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Only these lines.")] = None,
    as_json: options.Json = False,
) -> None:
    """Confirm the suggested lines as they stand, and the items that they use."""
    from deal_agent.pricing.decisions import confirm_price

    with open_workspace() as workspace:
        result = confirm_price(workspace, deal, lines)
    _show(result, as_json)


@app.command()
def add(
    name: Name,
    deal: options.Deal,
    quantity: Annotated[
        str | None, typer.Option(metavar="N", help="How many, if not what the calls say.")
    ] = None,
    amount: Annotated[
        str | None,
        typer.Option("--price", metavar="AMOUNT", help="Your own price for one, in place of the list's."),
    ] = None,
    unit: Annotated[str | None, typer.Option(metavar="WORD", help='What one is, such as "user".')] = None,
    period: Annotated[
        Literal["once", "week", "month", "quarter", "year"] | None,
        typer.Option(help="How often it is charged."),
    ] = None,
    currency: Annotated[
        str | None, typer.Option(metavar="CODE", help="The deal's currency, where the list has several.")
    ] = None,
    beside: Annotated[bool, typer.Option("--beside", help="Sell this plan as well as the deal's.")] = False,
    as_json: options.Json = False,
) -> None:
    """Put in an item of the price list, change its quantity, or add a line of your own."""
    from deal_agent.pricing.decisions import add_line

    with open_workspace() as workspace:
        result = add_line(
            workspace,
            deal,
            name,
            quantity=quantity,
            amount=amount,
            unit=unit,
            period=period,
            currency=currency,
            beside=beside,
        )
    _show(result, as_json)


@app.command()
def remove(name: Name, deal: options.Deal, as_json: options.Json = False) -> None:
    """Take out a line or a discount."""
    from deal_agent.pricing.decisions import remove_line

    with open_workspace() as workspace:
        result = remove_line(workspace, deal, name)
    _show(result, as_json)


@app.command()
def discount(
    percent: Annotated[
        str, typer.Argument(metavar="PERCENT|ID", help="A percentage, a sum, free months, or an offer's id.")
    ],
    deal: options.Deal,
    as_json: options.Json = False,
) -> None:
    """Give a discount. One beyond a limit is refused, and one that nothing allows needs approval."""
    from deal_agent.pricing.decisions import give_discount

    with open_workspace() as workspace:
        result = give_discount(workspace, deal, percent)
    _show(result, as_json)


@app.command()
def apply(
    name: Name,
    deal: options.Deal,
    on: Annotated[
        list[str] | None, typer.Option(metavar="LINE", help='The lines that it is on, parted by ";".')
    ] = None,
    not_on: Annotated[
        list[str] | None, typer.Option(metavar="LINE", help="Those that it is not on, if not all the rest.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Say which lines a discount, or a percentage fee, is on."""
    from deal_agent.pricing.decisions import set_coverage

    with open_workspace() as workspace:
        result = set_coverage(workspace, deal, name, on=on or (), not_on=not_on or ())
    _show(result, as_json)


@app.command()
def term(
    length: Annotated[str, typer.Argument(metavar="MONTHS", help='As in 24, "2 years" or "16 weeks".')],
    deal: options.Deal,
    as_json: options.Json = False,
) -> None:
    """Set the length of the contract."""
    from deal_agent.pricing.decisions import set_contract_length

    with open_workspace() as workspace:
        result = set_contract_length(workspace, deal, length)
    _show(result, as_json)


@app.command()
def approve(
    deal: options.Deal,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help='Only this line, "discount" or "term".')
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="PERSON", help="Who approved it, if not you.")] = None,
    as_json: options.Json = False,
) -> None:
    """Record that a discount, a price below list or a short term is approved."""
    from deal_agent.pricing.decisions import approve_discount

    with open_workspace() as workspace:
        result = approve_discount(workspace, deal, name, by=by)
    _show(result, as_json)


@app.command()
def tax(
    rate: Annotated[str, typer.Argument(metavar="PERCENT", help="As in 20, or 0 for none.")],
    deal: options.Deal,
    name: Annotated[
        str | None, typer.Option(metavar="WORD", help='What it is called, such as "VAT".')
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Set the rate of tax that is added to this deal's total."""
    from deal_agent.pricing.decisions import set_tax

    with open_workspace() as workspace:
        result = set_tax(workspace, deal, rate, name=name)
    _show(result, as_json)


def _show(pricing: "Pricing", as_json: bool) -> None:
    if as_json:
        return show_json(pricing)
    if pricing.lines:
        _show_lines(pricing)
    notes = [f"{each.effect} That is the limit in {each.source}." for each in pricing.enforced]
    notes += [f"Not in the total: {each.description}, {each.price}." for each in pricing.uncounted]
    if pricing.budget:
        notes.append(pricing.budget.working)
        for way in pricing.budget.remedies:
            notes += [way.working, *remedy_lines([way.choice] if way.choice else [])]
    for offer in pricing.offers:
        terms = ", ".join(filter(None, (offer.description, offer.condition, offer.proviso)))
        notes.append(f"On offer ({offer.id}): {terms}; {offer.working}.")
    return show_text("\n".join([*notes, *todo_lines(pricing.todos)]))


def _show_lines(pricing: "Pricing") -> None:
    from deal_agent.pricing.confirmation import lines_of
    from deal_agent.pricing.wording import percentage
    from deal_agent.text.money import format_money

    term = f"{pricing.term_months} months" + ("" if pricing.term_confirmed else ", unconfirmed")
    rows = table("Id", "Line", "Working", "From", title=f"{pricing.deal}, {term}")
    for line in pricing.lines:
        name = styled(line.description) + styled("" if line.confirmed else "\nunconfirmed", "yellow")
        name += styled("\nneeds approval" * line.needs_approval, "yellow")
        rows.add_row(line.id, name, styled(line.working), styled(_sources(line.inputs)))
    for each in pricing.discounts:
        name = styled(each.description) + styled("\nneeds approval" * each.needs_approval, "yellow")
        working = ", ".join(filter(None, (f"less {each.working}", lines_of(each, pricing), each.condition)))
        rows.add_row(each.id, name, styled(working), styled(_sources(each.inputs)))
    totals = {"One-off": pricing.one_off, "Each year": pricing.per_year}
    if pricing.term_months > 12:
        totals["First year"] = pricing.first_year
    totals = {label: amount for label, amount in totals.items() if amount}
    totals["Total" if pricing.complete else "Total so far"] = pricing.total
    if pricing.tax and pricing.tax_percent:
        totals[f"{pricing.tax_name} at {percentage(pricing.tax_percent)}"] = pricing.tax
        totals[f"With {pricing.tax_name}"] = pricing.total_with_tax
    for label, amount in totals.items():
        if amount is not None:
            rows.add_row(
                "", styled(label, "bold"), styled(format_money(amount, pricing.currency), "bold"), ""
            )
    show(rows)


def _sources(inputs: "Inputs") -> str:
    return "\n".join(
        filter(None, (*inputs.facts, *(each.citation for each in inputs.evidence), inputs.set_by))
    )
