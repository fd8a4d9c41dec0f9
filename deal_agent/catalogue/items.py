"""Puts rates together as items, each with its tiers, its allowance and its role."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from deal_agent.catalogue.basis import Band
from deal_agent.catalogue.claims import SURE
from deal_agent.catalogue.meanings import kind_of, remark_in, timing_of
from deal_agent.catalogue.model import Item, Price, Role, Tier
from deal_agent.catalogue.rates import Rate
from deal_agent.catalogue.tier_rows import with_bands_from_names
from deal_agent.catalogue.tiers import tiered
from deal_agent.catalogue.vocabulary import (
    OVERAGE,
    SPANS_OF_TIME,
    is_a_person,
    is_the_deal,
    same_unit,
    singular,
)
from deal_agent.suggestions import Origin


@dataclass
class Draft:
    """An item that has no id yet."""

    item: Item
    origin: Origin
    rate: Rate
    """The first that it was made from."""
    doubts: list[str]
    may_recur: bool


def items_from(rates: Sequence[Rate]) -> list[Draft]:
    groups: dict[tuple[object, ...], list[Rate]] = {}
    for rate in _with_billing_as_terms(with_bands_from_names(_with_the_deal_as_one_order(rates))):
        period = rate.basis.period if rate.term is None else None
        unit = None if rate.band else rate.basis.unit
        groups.setdefault(
            (rate.name.casefold(), rate.variant, unit, period, rate.is_beside_its_row), []
        ).append(rate)
    for key in [each for each in groups if each[2]]:  # a plain price before its breaks is their first tier
        if banded := groups.get((*key[:2], None, *key[3:])):
            banded[:0] = groups.pop(key) if banded[0].basis.unit == key[2] else []
    firsts = [each[0] for each in groups.values()]
    mains = {each.name: each for each in firsts if not each.is_beside_its_row}
    beside: dict[str, list[Rate]] = {}
    for rate in (each for each in firsts if each.is_beside_its_row and not each.need):
        beside.setdefault(rate.name, []).append(rate)
    general = [each for each in mains.values() if each.is_overage or OVERAGE.match(each.name)]
    plans = _plans_among(firsts)
    taken: set[int] = set()
    drafts = []
    for group in groups.values():
        first, is_a_plan = group[0], id(group[0]) in plans
        extras = [] if first.is_beside_its_row else [*beside.get(first.name, []), *general * is_a_plan]
        extra = next((each for each in extras if _extends(each, first)), None)
        taken.add(id(extra))
        drafts.append(_draft(group, extra, _role(first, is_a_plan), mains.get(first.name), plans))
    return [draft for draft in drafts if id(draft.rate) not in taken]


def _with_the_deal_as_one_order(rates: Sequence[Rate]) -> Sequence[Rate]:
    """A fee that every order pays is paid once, unless the list sells the handling of orders."""
    by_the_order = [each for each in rates if each.basis.unit == "order"]
    if any(each.need != "required" or each.band or each.is_beside_its_row for each in by_the_order):
        return rates
    return [
        replace(each, basis=replace(each.basis, unit=None)) if each.basis.unit == "order" else each
        for each in rates
    ]


def _with_billing_as_terms(rates: Sequence[Rate]) -> list[Rate]:
    """A price by the month and one by the year, for the same thing, are for two lengths of contract."""
    amounts = {
        (each.name, each.variant, each.basis.unit, each.band, each.basis.period): each.amount
        for each in rates
    }
    changed = []
    for rate in rates:
        monthly, yearly = (
            amounts.get((rate.name, rate.variant, rate.basis.unit, rate.band, p)) for p in ("month", "year")
        )
        if monthly and yearly and rate.term is None and rate.basis.period in ("month", "year"):
            basis = replace(rate.basis, period="month") if yearly <= monthly else rate.basis
            rate = replace(rate, term=12 if rate.basis.period == "year" else 0, basis=basis)
        changed.append(rate)
    return changed


def _plans_among(rates: Sequence[Rate]) -> set[int]:
    """The ids of those that a buyer takes only one of: by heading, names or allowances."""
    possible = [
        each
        for each in rates
        if not (each.is_beside_its_row or each.is_overage or each.need or each.is_a_percentage)
        if each.basis.period != "once" and (each.included or not kind_of(each.name).is_("extra", "fee"))
        if not any(kind_of(heading).is_("extra") for heading in each.headings)
    ]
    sets: dict[tuple[object, ...], list[Rate]] = {}
    for rate in possible:
        sets.setdefault((rate.siblings, rate.basis.unit, rate.basis.period), []).append(rate)
    return {id(rate) for alike in sets.values() for rate in _plans_of(alike)}


def _plans_of(alike: Sequence[Rate]) -> Sequence[Rate]:
    first = alike[0]
    # In a table, things that each come with an allowance may be goods, such as racks with their power.
    sized = [each for each in alike if each.included and not each.basis.unit and each.by != "table"]
    if len(sized) > 1:
        return sized
    if any(kind_of(heading).chance("plan") > SURE for heading in first.headings):
        return alike
    named = [
        each for each in alike if each.basis.period and not each.variant and kind_of(each.name).is_("plan")
    ]
    families = {each.name.split()[0] for each in named}
    # "Imaging" is a plan beside "Imaging Plus".
    return [
        each
        for each in alike
        if each.name.split(" ")[0] in families and (each in named or each.name in families)
    ]


def _counted_by(rate: Rate) -> str:
    unit = rate.basis.holds_unit if rate.basis.holds else rate.basis.unit
    words = OVERAGE.sub(
        "", unit if unit not in (None, "unit") and unit else rate.variant or rate.name
    ).split()
    return singular(words[-1] if words[-1].isupper() else words[-1].lower()) if words else "unit"


def _extends(extra: Rate, plan: Rate) -> bool:
    """Whether it prices the units that a flat fee does not cover."""
    if extra is plan or plan.basis.unit or plan.band or extra.band or None in (extra.amount, plan.amount):
        return False
    if extra.basis.period not in (None, plan.basis.period) or extra.currency != plan.currency:
        return False
    if plan.included:
        return same_unit(plan.included[1], _counted_by(extra))
    return extra.is_beside_its_row and not extra.is_overage and extra.basis.period is not None


def _role(rate: Rate, is_a_plan: bool) -> Role:
    if rate.need == "required":
        return "required"
    if rate.is_beside_its_row and not rate.need:
        return "usage"
    return "plan" if is_a_plan else "optional"


def _draft(
    rates: Sequence[Rate], extra: Rate | None, role: Role, main: Rate | None, plans: set[int]
) -> Draft:
    first, sources = rates[0], [*rates, *filter(None, [extra])]
    doubts = [doubt for rate in sources for doubt in rate.doubts]
    alternatives: dict[tuple[str, int], list[Rate]] = {}
    for rate in rates:
        alternatives.setdefault((rate.currency, rate.term or 0), []).append(rate)
    prices = tuple(_price(each, extra, role, doubts) for each in alternatives.values())
    amounts = [price.tiers[0].amount or 0 for price in sorted(prices, key=lambda each: each.min_term_months)]
    may_recur = role == "plan" or kind_of(first.name).is_("recurring") or amounts[-1] < amounts[0]
    may_recur &= first.basis.period is None and not {*(first.basis.unit or "").split()} & SPANS_OF_TIME
    if may_recur:
        doubts.append("The list does not say how often it is charged.")
    if first.is_overage and role == "usage" and main and main.included:
        doubts.append(f"It is only for what goes beyond the {main.included[0]} that each includes.")
    name = first.name or _name_for(prices[0])
    is_a_fee = kind_of(name).is_("fee") and prices[0].unit not in ("hour", "day") and not first.variant
    is_an_extra = any(remark_in(each).is_("optional") for each in first.headings)
    item = Item(
        name=f"{name}, {first.variant}" if first.variant else name,
        role=role,
        prices=prices,
        group=first.siblings or "plans"
        if role == "plan"
        else name
        if first.variant and not first.need
        else None,
        code=first.code,
        variant=None if first.is_beside_its_row else first.variant,
        for_each=bool(first.is_beside_its_row and first.need and main and _is_for_each(first, main, plans)),
        customary=first.need == "sometimes"
        or (role == "optional" and is_a_fee and not (first.need or is_an_extra)),
        is_due_at_the_end=prices[0].period == "once"
        and (first.is_due_at_the_end or timing_of(first.variant or name).chance("end") > SURE),
        section=" ".join(filter(None, first.headings)) or None,
    )
    origin = _joined(rate.origin for rate in sources)
    return Draft(item, origin, first, list(dict.fromkeys(doubts)), may_recur)


def _is_for_each(fee: Rate, main: Rate, plans: set[int]) -> bool:
    """Whether a fee in an item's row is charged for each unit of it, and not once for the order."""
    if main.is_a_percentage:
        return False
    if fee.basis.unit:
        return same_unit(fee.basis.unit, main.basis.unit or fee.basis.unit) and fee.basis.unit != "order"
    return not (id(main) in plans or main.band or is_a_person(main.basis.unit or ""))


def _name_for(price: Price) -> str:
    """For a table of tiers, or a sentence, that names nothing."""
    if price.is_a_percentage:
        return f"Fee on {price.unit}"
    if price.period == "once":
        return f"Charge per {price.unit}" if price.unit else "One-off charge"
    return "Subscription"


def _joined(origins: Iterable[Origin]) -> Origin:
    first, *rest = dict.fromkeys(origins)
    facts = dict.fromkeys(fact for each in (first, *rest) for fact in each.facts)
    words = " | ".join(each.words for each in (first, *rest))
    return first.model_copy(update={"words": words, "facts": tuple(facts)})


def _price(rates: Sequence[Rate], extra: Rate | None, role: Role, doubts: list[str]) -> Price:
    first, basis = rates[0], rates[0].basis
    distinct = list(
        {(each.band and replace(each.band, rest=""), each.amount): each for each in rates}.values()
    )
    if len(rates) > 1 and len({rate.amount for rate in rates}) == 1:  # the same in every tier
        distinct = [replace(first, band=None)]
    if len({rate.band for rate in distinct}) < len(distinct):
        doubts.append("The list gives it more than one price.")
        distinct = distinct[:1]
    price = Price(
        currency=first.currency,
        period=basis.period or "once",
        unit=None if role == "required" and is_the_deal(basis.unit or "") else basis.unit,
        tiers=(Tier(up_to=None, amount=first.amount),),
        pack=basis.pack,
        holds=basis.holds,
        holds_unit=basis.holds_unit,
        min_quantity=max(rate.min_quantity for rate in rates),
        min_charge=max(rate.min_charge for rate in rates),
        min_term_months=max(first.term or 0, first.min_term),
        is_a_percentage=first.is_a_percentage,
    )
    if extra:
        changes = {
            "base": first.amount,
            "included": first.included[0] if first.included else Decimal(0),
            "unit": _counted_by(extra),
            "pack": extra.basis.holds or extra.basis.pack,
            "tiers": (Tier(up_to=None, amount=extra.amount),),
        }
        return price.model_copy(update=changes)
    if first.included and not (first.band or basis.unit) and is_a_person(first.included[1]):
        distinct, role = [replace(first, band=Band(high=first.included[0], unit=first.included[1]))], "plan"
    if first.included and basis.unit and not basis.holds and first.included[1] == basis.unit:
        doubts.append(f"It may be charged only beyond the first {first.included[0]}.")
    band = distinct[0].band
    counts_itself = band and basis.unit and band.unit and same_unit(band.unit, basis.unit)
    if len(distinct) > 1 or (band and (role == "plan" or counts_itself)):
        return tiered(price, distinct, doubts)
    return price
