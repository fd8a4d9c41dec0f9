"""An item as a person types it, in a command's options or a spreadsheet's cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any, get_args

from deal_agent.catalogue.features import Timing
from deal_agent.catalogue.model import Catalogue, Clause, Item, Offer, Period, Price, Role, Share, Stage, Tier
from deal_agent.catalogue.records import Value
from deal_agent.catalogue.scopes import Names
from deal_agent.catalogue.sums import PERCENT, Notation, UnclearError, amount_as_typed, numbers_in, percent_in
from deal_agent.errors import InputError
from deal_agent.text.format import listed, one_line
from deal_agent.text.sums import currency_codes

LONGEST_NAME = 120
ON_REQUEST = "on request"
_LONGEST_STAGE = 3_650  # days
_LARGEST = 10**12
_NOTHING = ("", "none")


@dataclass(frozen=True)
class ItemFields:
    """None leaves a field as it is."""

    name: str | None = None
    price: str | None = None
    """A sum; tiers, as in "49: 40; 199: 34; more: 29"; or a percentage, of `unit` or other lines."""
    currency: str | None = None
    unit: str | None = None
    period: str | None = None
    role: str | None = None
    mode: str | None = None
    base: str | None = None
    included: str | None = None
    pack: str | None = None
    min_quantity: str | None = None
    min_charge: str | None = None
    min_term: str | None = None
    of: str | None = None
    """The ids or names of the items that a percentage is of, or that a fee goes with, parted by ";"."""
    due: str | None = None
    """When a one-off charge is paid: at the "start" or the "end" of the contract."""


FIELDS = tuple(each.name for each in fields(ItemFields))


def one_of(typed: str, allowed: Sequence[str], what: str) -> str:
    if (word := one_line(typed).lower()) not in allowed:
        raise InputError(f'"{typed}" is no {what}; choose among {listed(allowed)}.')
    return word


def currency_code(typed: str) -> str:
    if (code := typed.strip().upper()) not in currency_codes():
        raise InputError(f'"{typed}" is no currency; give its three letters, as in USD or EUR.')
    return code


def tiers_as_typed(tiers: Sequence[Tier], as_percentages: bool = False) -> str:
    def amount(tier: Tier) -> str:
        if tier.amount is None:
            return ON_REQUEST
        return f"{(tier.amount * 100).normalize():f}%" if as_percentages else amount_as_typed(tier.amount)

    if len(tiers) == 1 and tiers[0].up_to is None:
        return amount(tiers[0])
    return "; ".join(
        f"{'more' if each.up_to is None else f'{each.up_to:f}'}: {amount(each)}" for each in tiers
    )


def item_from(fields: ItemFields, old: Item | None, catalogue: Catalogue) -> Item:
    name = one_line(fields.name) if fields.name is not None else old.name if old else ""
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"An item needs a name of at most {LONGEST_NAME} characters.")
    item = old or Item(name=name, role="optional")
    changes: dict[str, Any] = {"name": name}
    if fields.role is not None:
        role = one_of(fields.role, get_args(Role), "role")
        group = next((each.value.group for each in catalogue.items if each.value.role == "plan"), "plans")
        changes |= {
            "role": role,
            "customary": False,
            "group": item.group or (group if role == "plan" else None),
        }
    if fields.due is not None:
        changes["is_due_at_the_end"] = one_of(fields.due or "start", get_args(Timing), "time to pay") == "end"
    of = None if fields.of is None else _ids(fields.of, catalogue)
    percent = PERCENT.fullmatch((fields.price or "").strip())
    is_of_theirs = (
        fields.unit if fields.unit is not None else any(each.is_a_percentage for each in item.prices)
    )
    if (percent and not is_of_theirs) or (item.share and fields.price is None):
        share = {"percent": percent_in(percent)} if percent else {}
        share |= {} if fields.min_charge is None else {"min_charge": _number(fields.min_charge or "0")}
        rest = {"of": of, "period": fields.period and one_of(fields.period, get_args(Period), "period")}
        given = {key: value for key, value in rest.items() if value not in (None, "")}
        earlier = item.share.model_dump() if item.share else {}
        earlier |= {} if of in (None, earlier.get("of")) else {"certain": None}
        return item.model_copy(
            update={**changes, "prices": (), "share": Share.model_validate(earlier | share | given)}
        )
    if of is not None:
        changes |= {"goes_with": of, "for_each": item.for_each and bool(of)}
    return item.model_copy(update={**changes, "share": None, "prices": _prices(fields, item, catalogue)})


def offer_from(fields: ItemFields, catalogue: Catalogue) -> Offer:
    if not (percent := PERCENT.fullmatch((fields.price or "").strip())):
        raise InputError("A discount needs a percentage as its price, as in 10%.")
    offer = Offer(
        percent=percent_in(percent),
        items=_ids(fields.of or "", catalogue),
        scope=Names({each.id: each.value for each in catalogue.items}).usual_scope(0),
        min_term_months=int(_number(fields.min_term or "0")),
        min_quantity=_number(fields.min_quantity or "0"),
    )
    checked_value(offer)
    return offer


def _ids(typed: str, catalogue: Catalogue) -> tuple[str, ...]:
    known = {key.casefold(): each.id for each in catalogue.items for key in (each.id, each.value.name)}
    wanted = [one_line(each).casefold() for each in typed.split(";") if each.strip().lower() not in _NOTHING]
    if missing := [each for each in wanted if each not in known]:
        raise InputError(f'The price list has no item "{missing[0]}"; give its whole name or its id.')
    return tuple(known[each] for each in wanted)


def _prices(fields: ItemFields, item: Item, catalogue: Catalogue) -> tuple[Price, ...]:
    """Of several prices, the one for the currency and the term that were given."""
    if fields.price is None and not item.prices:
        raise InputError(f"{item.name} needs a price.")
    if len(item.prices) < 2:
        return (price_from(fields, item.prices[0] if item.prices else None, catalogue),)
    meant = [
        each
        for each in item.prices
        if (fields.currency is None or each.currency == currency_code(fields.currency))
        and (fields.min_term is None or each.min_term_months == _number(fields.min_term))
    ]
    if not meant or (fields.price is not None and len(meant) > 1):
        options = listed(f"{each.currency} from {each.min_term_months} months" for each in item.prices)
        raise InputError(
            f"{item.name} has prices in {options}; say which by its currency or its minimum term."
        )
    return tuple(price_from(fields, each, catalogue) if each in meant else each for each in item.prices)


def price_from(fields: ItemFields, old: Price | None, catalogue: Catalogue) -> Price:
    values: dict[str, Any] = dict(old) if old else {}
    if fields.currency:
        values["currency"] = currency_code(fields.currency)
    if fields.price is not None:
        values |= {"tiers": _tiers(fields.price), "is_a_percentage": "%" in fields.price}
        values["currency"] = _currency(fields.price, values.get("currency"), catalogue)
    if fields.unit is not None:
        values["unit"] = None if fields.unit.strip().lower() in _NOTHING else one_line(fields.unit)
    for name, allowed in (("period", get_args(Period)), ("mode", ("volume", "graduated", "flat"))):
        if typed := getattr(fields, name):
            values[name] = one_of(typed, allowed, name)
    for name in ("base", "included", "pack", "min_quantity", "min_charge", "min_term"):
        if (typed := getattr(fields, name)) is not None:
            number = _number(typed) if typed.strip() else Decimal(name == "pack")
            values |= {"min_term_months": int(number)} if name == "min_term" else {name: number}
    return _checked(Price(**values))


def checked_value(value: Value) -> Value:
    """A value that a person wrote out in full."""
    if isinstance(value, Item):
        if not (0 < len(value.name) <= LONGEST_NAME and value.name.isprintable()):
            raise InputError(f"An item needs a name of at most {LONGEST_NAME} characters, on one line.")
        if bool(value.prices) == bool(value.share) or (value.share and value.share.percent < 0):
            raise InputError(f"{value.name} needs either prices or a share.")
        return value.model_copy(update={"prices": tuple(map(_checked, value.prices))})
    if isinstance(value, Offer) and not 0 < value.percent <= 100:
        raise InputError("An offer takes off more than 0% and at most 100%.")
    if isinstance(value, Stage) and not (0 < len(value.name) <= LONGEST_NAME and value.name.isprintable()):
        raise InputError(f"A stage needs a name of at most {LONGEST_NAME} characters, on one line.")
    if isinstance(value, Stage) and not 0 <= value.days <= _LONGEST_STAGE:
        raise InputError(f"A stage takes from 0 to {_LONGEST_STAGE:,} days.")
    needs_an_amount = isinstance(value, Clause) and value.kind not in ("tax excluded", "tax included")
    if isinstance(value, Clause) and needs_an_amount and (value.amount is None or value.amount < 0):
        raise InputError(f'A "{value.kind}" needs an amount of 0 or more.')
    return value


def _checked(price: Price) -> Price:
    ends = [tier.up_to for tier in price.tiers]
    finite = [end for end in ends if end is not None]
    if not ends or None in ends[:-1] or finite != sorted(set(finite)):
        raise InputError('Tiers must rise, as in "49: 40; 199: 34; more: 29".')
    if (finite or price.included or price.is_a_percentage) and not price.unit:
        raise InputError("Tiers and allowances need a unit to count; give one, such as user.")
    numbers = [price.base, price.included, price.min_quantity, price.min_charge, *finite]
    if (
        price.pack <= 0
        or min(*numbers, price.min_term_months, *(tier.amount or 0 for tier in price.tiers)) < 0
    ):
        raise InputError("A price cannot be below nothing, and a pack holds at least one unit.")
    if max(*numbers, *(tier.amount or 0 for tier in price.tiers)) > _LARGEST:
        raise InputError(f"A price or a quantity is at most {_LARGEST:,}.")
    return price.model_copy(update={"currency": currency_code(price.currency)})


def _tiers(typed: str) -> tuple[Tier, ...]:
    tiers = []
    for part in typed.split(";"):
        end, _, amount = (each.strip() for each in part.rpartition(":"))
        up_to = None if end.lower() in ("", "more") else _number(end)
        if amount.lower() == ON_REQUEST:
            tiers.append(Tier(up_to=up_to))
        elif "%" in typed and (percent := PERCENT.fullmatch(amount)):
            tiers.append(Tier(up_to=up_to, amount=percent_in(percent) / 100))
        elif "%" in typed:
            raise InputError(f'"{amount}" is no percentage; give every tier as one, or none.')
        else:
            tiers.append(Tier(up_to=up_to, amount=_number(amount)))
    return tuple(tiers)


def _number(typed: str) -> Decimal:
    found = numbers_in(text := one_line(typed))
    if len(found) != 1 or (found[0].start, found[0].end) != (0, len(text)):
        raise InputError(f'"{typed}" is not a number; write it as in 1850 or 12.50.')
    try:
        return Notation().amount(found[0], "EUR" if found[0].sign in ("€", "EUR") else "USD")
    except UnclearError:
        plain = re.sub(r"[.,]", "", found[0].digits)
        raise InputError(
            f'"{typed}" can be read in two ways; write {plain}, or {found[0].digits}0.'
        ) from None


def _currency(typed: str, known: str | None, catalogue: Catalogue) -> str:
    listed_in = {price.currency for each in catalogue.items for price in each.value.prices}
    sign = next((each.sign for each in numbers_in(typed) if each.sign), None)
    try:
        return Notation(named=frozenset([known] if known else listed_in)).currency(sign)
    except UnclearError:
        raise InputError("The price needs a currency; give its three letters, as in USD or EUR.") from None
