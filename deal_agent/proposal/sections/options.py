"""The deal's price beside its alternatives, a column for each."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from deal_agent.documents.builder import Builder
from deal_agent.documents.model import BlockKind
from deal_agent.pricing import LineItem, Pricing
from deal_agent.proposal import figures
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.sections.price import computed_row, in_a_table
from deal_agent.text.format import counted

_NOTHING = "–"


def options(page: Builder, dossier: Dossier) -> None:
    page.section("options", "Options")
    if not (offered := dossier.offered):
        return
    prices, own = [each.pricing for each in offered], offered[0]
    names = [f"{own.name} (recommended)" if own.name else "Recommended", *(str(e.name) for e in offered[1:])]
    money = in_a_table(
        (each for p in prices for each in (*_amounts(p), p.first_year, p.tax)), own.pricing.currency
    )

    def row(key: str, label: str, cells: Sequence[str], kind: BlockKind = "row") -> None:
        said = "; ".join(f"{name}, {cell}" for name, cell in zip(names, cells, strict=True))
        computed_row(page, f"options-{key}", f"{label}: {said}.", [label, *cells], kind)

    def sums(key: str, label: str, amounts: Sequence[Decimal | None], kind: BlockKind = "row") -> None:
        row(key, label, [_NOTHING if each is None else money(each) for each in amounts], kind)

    page.labels("Option", *names, kind="figure columns")
    if any(each.per_year for each in prices):
        row("term", "Term", [counted(each.term_months, "month") for each in prices])
    lines = sorted((line for each in prices for line in each.lines), key=lambda line: line.period == "once")
    for key, name in {line.id: line.description for line in lines}.items():
        row(key, *_item(name, [next((x for x in each.lines if x.id == key), None) for each in prices], money))
    if any(each.discounts for each in prices):
        row("discounts", "Discounts", [_discounts(each, money) for each in prices])
    sums("total", "Total for the term", [each.total for each in prices], "total")
    if any(each.tax for each in prices):
        sums("tax", f"With {figures.tax_name(own.pricing)}", [each.total_with_tax for each in prices])
    if any(each.first_year != each.total for each in prices):
        label = f"First year, before {figures.tax_name(own.pricing)}" if own.pricing.tax else "First year"
        sums("first-year", label, [each.first_year for each in prices])


def _amounts(pricing: Pricing) -> list[Decimal]:
    return [*(line.total for line in pricing.lines), *(each.amount for each in pricing.discounts)]


def _item(
    name: str, lines: Sequence[LineItem | None], money: Callable[[Decimal], str]
) -> tuple[str, list[str]]:
    """A quantity that every option shares is given once, beside the name."""
    size, *other_sizes = {figures.size_of(line) for line in lines if line}

    def cell(line: LineItem) -> str:
        return (
            f"{figures.size_of(line) or 'One'} for {money(line.total)}" if other_sizes else money(line.total)
        )

    label = name if other_sizes else figures.with_size(name, size)
    return label, [cell(line) if line else _NOTHING for line in lines]


def _discounts(pricing: Pricing, money: Callable[[Decimal], str]) -> str:
    return f"−{money(figures.discounts_in(pricing))}" if pricing.discounts else _NOTHING
