"""What one price comes to for one quantity in one period: allowances, packs, tiers and minimums."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, Decimal

from deal_agent.catalogue.model import Item, Price, Tier
from deal_agent.pricing.money import ZERO
from deal_agent.pricing.wording import Sums, percentage, units
from deal_agent.text.format import format_number
from deal_agent.text.plurals import plural

_LEAST_FIGURE = 100


class NoPriceError(Exception):
    """The list has no price for this case. The message is a whole sentence."""


@dataclass(frozen=True)
class Charge:
    quantity: Decimal
    """What was asked for, raised to the minimum and to whole packs."""
    amount: Decimal
    parts: tuple[str, ...]
    """The terms of the sum, as in "40 users × $30"."""
    remarks: tuple[str, ...] = ()


def price_for(item: Item, currency: str | None, months: int) -> Price:
    """The one for the longest commitment that this contract makes."""
    prices = [each for each in item.prices if each.currency == currency]
    if not prices:
        raise NoPriceError(f"The list has no price for it in {currency}.")
    open_to_them = [each for each in prices if each.min_term_months <= months]
    if not open_to_them:
        shortest = min(each.min_term_months for each in prices)
        raise NoPriceError(f"Its price needs a term of at least {shortest} months.")
    return max(open_to_them, key=lambda each: each.min_term_months)


def needs_quantity(price: Price) -> bool:
    return price.unit is not None or (len(price.tiers) > 1 and not price.tier_unit) or price.pack != 1


def lacks_quantity(price: Price, quantity: Decimal | None) -> bool:
    """A percentage is of a sum of money, so that "2" for two placements is not yet its quantity."""
    if quantity is None:
        return needs_quantity(price)
    return price.is_a_percentage and quantity < _LEAST_FIGURE


def in_its_tier(price: Price, size: Decimal | None) -> Price:
    """Tiers that count something other than what is sold choose one rate for every unit."""
    if price.tier_unit is None or len(price.tiers) == 1:
        return price
    if size is None:
        raise NoPriceError(f"It depends on the number of {plural(price.tier_unit)}, which no call gives.")
    tier = _tier_of(size, price.model_copy(update={"unit": price.tier_unit}))
    return price.model_copy(update={"tiers": (Tier(up_to=None, amount=tier.amount),), "mode": "volume"})


def charge(price: Price, asked: Decimal, money: Sums) -> Charge:
    quantity, remarks = max(asked, price.min_quantity), list[str]()
    if quantity > asked:
        remarks.append(f"the minimum is {units(quantity, price.unit)}")
    if price.included:
        remarks.append(f"{units(price.included, price.unit)} included")
    beyond = max(ZERO, quantity - price.included)
    if price.mode == "flat":
        amount = _amount(_tier_of(quantity, price), quantity, price)
        terms = [(amount, money(amount))]
        remarks += [f"for {units(quantity, price.unit)}"] if needs_quantity(price) else []
    else:
        beyond = _in_whole_packs(beyond, price)
        quantity = price.included + beyond if beyond else quantity
        terms = [_so_many(count, rate, price, money) for count, rate in _rates(price, quantity, beyond)]
    if price.base or not terms:
        terms.insert(0, (price.base, money(price.base)))
    amount = sum((each for each, _ in terms), ZERO)
    if amount < price.min_charge:
        size = f"{money(quantity)} of {price.unit}" if price.is_a_percentage else units(quantity, price.unit)
        reason = f"the minimum charge, for {size}" if price.unit else "the minimum charge"
        return Charge(quantity, price.min_charge, (money(price.min_charge),), (reason,))
    return Charge(quantity, amount, tuple(words for _, words in terms), tuple(remarks))


def _rates(price: Price, quantity: Decimal, beyond: Decimal) -> list[tuple[Decimal, Decimal]]:
    """How many units are charged at each rate. Tiers count every unit, those that are included too."""
    if not beyond:
        return []
    reached = _tier_of(quantity, price)
    if price.mode == "volume":
        return [(beyond, _amount(reached, quantity, price))]
    rates, done = [], price.included
    for tier in price.tiers:
        top = quantity if tier.up_to is None else min(quantity, tier.up_to)
        if top > done:
            rates.append((top - done, _amount(tier, quantity, price)))
            done = top
    return rates


def _so_many(count: Decimal, rate: Decimal, price: Price, money: Sums) -> tuple[Decimal, str]:
    if price.is_a_percentage:
        return count * rate, f"{percentage(rate * 100)} of {money(count)} of {price.unit}"
    if price.pack != 1:
        packs = count / price.pack
        return packs * rate, f"{format_number(packs)} × {units(price.pack, price.unit)} at {money(rate)}"
    is_a_plain_fee = price.unit is None and count == 1
    return count * rate, money(rate) if is_a_plain_fee else f"{units(count, price.unit)} × {money(rate)}"


def _in_whole_packs(count: Decimal, price: Price) -> Decimal:
    return count if price.pack == 1 else (count / price.pack).to_integral_value(ROUND_CEILING) * price.pack


def _tier_of(quantity: Decimal, price: Price) -> Tier:
    for tier in price.tiers:
        if tier.up_to is None or quantity <= tier.up_to:
            return tier
    raise NoPriceError(f"The list has no tier for {units(quantity, price.unit)}.")


def _amount(tier: Tier, quantity: Decimal, price: Price) -> Decimal:
    if tier.amount is None:
        raise NoPriceError(f"The list gives no price for {units(quantity, price.unit)}.")
    return tier.amount
