"""Chooses, among a table's columns of sums, those that a customer pays. In doubt it leaves them undecided."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations

from deal_agent.catalogue.claims import SURE
from deal_agent.catalogue.columns import Column
from deal_agent.catalogue.features import HeaderKind
from deal_agent.catalogue.meanings import kind_of

BESIDE: tuple[HeaderKind, ...] = ("fee", "option", "overage")
SOLD: tuple[HeaderKind, ...] = ("price", "level", *BESIDE)
MONEY: tuple[HeaderKind, ...] = (*SOLD, "cost", "gross")

_MAY_BE_A_COST = 0.25


def choose_prices(columns: Sequence[Column], headings: Sequence[str]) -> None:
    """A column becomes a price only where nothing suggests that it is the seller's own figure."""
    mains = [each for each in columns if each.kind.is_("price", "level")]
    for column in columns:
        others = [each for each in mains if each is not column]
        if any(_is_the_cost_of(column, each) for each in others):
            column.role = "internal"
        elif _is_no_charge(column) and (others or column.shape != "sums"):
            column.role = "unused"
    left = [each for each in columns if each.role == "undecided"]
    may_be_costs = any(kind_of(each).chance("cost") > SURE for each in headings) or any(
        each.kind.chance("cost") > (0.5 if _is_a_ladder(left) else _MAY_BE_A_COST) for each in left
    )
    if not may_be_costs and all(_are_both_sold(*pair) for pair in combinations(left, 2)):
        for column in left:
            column.role = "price"


def _is_no_charge(column: Column) -> bool:
    """Such as a weight, a deposit, or the price with tax."""
    may_be_money = column.shape != "numbers" or column.kind.is_(*MONEY) or column.heading.says_what_it_buys
    return column.kind.is_("gross", "other") or not may_be_money


def _is_the_cost_of(column: Column, price: Column) -> bool:
    """By its header, or else by its figures where the header explains nothing."""
    chance = column.kind.chance("cost")
    is_explained = (
        column.heading.says_what_it_buys or column.kind.is_("level", *BESIDE) or price.heading.label
    )
    may_be = chance > _MAY_BE_A_COST or (column.heading.label and not is_explained)
    return _is_below(column, price) and (chance > SURE or bool(may_be and _looks_like_a_cost(column, price)))


def _is_a_ladder(columns: Sequence[Column]) -> bool:
    """Plans or grades across the top, which have names of their own and rise from left to right."""
    sizes = [sum(filter(None, each.sizes), Decimal(0)) for each in columns]
    is_labelled = all(each.heading.label for each in columns)
    return len(columns) > 2 and is_labelled and sizes == sorted(sizes)


def _are_both_sold(first: Column, second: Column) -> bool:
    """Whether they differ in a way that explains why both are on offer."""
    one, other = first.heading, second.heading
    if (one.band, one.term) != (other.band, other.term) or not _pairs(first, second):
        return True
    if (one.sign and other.sign and one.sign != other.sign) or first.is_yearly != second.is_yearly:
        return True
    if first.kind.is_(*BESIDE) or second.kind.is_(*BESIDE):
        return True
    cheaper, dearer = (first, second) if _is_below(first, second) else (second, first)
    bought = [(each.basis.period or "once", each.basis.unit, each.basis.pack) for each in (one, other)]
    if bought[0] != bought[1] and cheaper.heading.basis:
        return bool(dearer.heading.basis or dearer.heading.label or cheaper.heading.basis.period)
    are_levels = first.kind.chance("level") + second.kind.chance("level") > 0.5
    are_labelled = one.label and other.label and one.label != other.label
    return bool(are_labelled and not are_levels and not _is_worked_out(cheaper, dearer))


def _pairs(first: Column, second: Column) -> list[tuple[Decimal, Decimal]]:
    return [(one, other) for one, other in zip(first.sizes, second.sizes, strict=True) if one and other]


def _is_below(column: Column, other: Column) -> bool:
    pairs = _pairs(column, other)
    return bool(pairs) and sum(ours < theirs for ours, theirs in pairs) >= 0.8 * len(pairs)


def _digits(sizes: Sequence[Decimal]) -> float:
    """Prices are set in round figures, and costs are worked out."""
    return sum(len(size.normalize().as_tuple().digits) for size in sizes) / max(1, len(sizes))


def _looks_like_a_cost(column: Column, price: Column) -> bool:
    pairs = _pairs(column, price)
    if not _is_below(column, price):
        return False
    ours, theirs = zip(*pairs, strict=True)
    ratios = [one / other for one, other in pairs]
    follows = len(pairs) > 2 and min(ratios) > Decimal("0.15") and max(ratios) < 2 * min(ratios)
    return follows and _digits(ours) > _digits(theirs)


def _is_worked_out(column: Column, other: Column) -> bool:
    pairs = _pairs(column, other)
    return _digits([one for one, _ in pairs]) > max(2.5, _digits([two for _, two in pairs]) + 0.9)
