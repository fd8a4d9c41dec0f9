"""Prices in words for the customer, made from typed values alone."""

from dataclasses import dataclass, field
from decimal import Decimal

from deal_agent.catalogue.model import Item, Offer, Period, Price
from deal_agent.pricing.money import Term
from deal_agent.text.format import counted, format_number, listed
from deal_agent.text.money import format_money
from deal_agent.text.plurals import plural


@dataclass
class Sums:
    """Writes sums of money and remembers them, so that nobody has to parse a working to know its figures."""

    currency: str | None
    written: list[Decimal] = field(default_factory=list)

    def __call__(self, amount: Decimal) -> str:
        self.written.append(amount)
        return format_money(amount, self.currency)


def units(quantity: Decimal, unit: str | None) -> str:
    """As in "40 users"."""
    number = format_number(quantity)
    return number if unit is None else f"{number} {unit if quantity == 1 else plural(unit)}"


def percentage(percent: Decimal) -> str:
    return f"{format_number(round(percent, 3))}%"


def each_period(period: Period) -> str:
    return "" if period == "once" else f" a {period}"


def over_term(period: Period, term: Term) -> str:
    """As in " × 24 months, rising 5% a year"."""
    if period == "once":
        return ""
    count = term.periods(period)
    whole = count == int(count)
    length = counted(int(count), period) if whole else f"{term.months}/12 of a year"
    if not whole and period != "year":
        length = f"{format_number(round(count, 2))} {period}s"
    rising = f", rising {percentage(term.uplift)} a year" if term.uplift and term.months > 12 else ""
    return f" × {length}{rising}"


def price_in_words(item: Item, price: Price | None, money: Sums) -> str:
    """As in "$30 per user a month", or "from $25 per user a month" where it has tiers."""
    if item.share:
        return f"{percentage(item.share.percent)} of the lines that it applies to"
    amounts = [tier.amount for tier in price.tiers if tier.amount is not None] if price else []
    if price is None or not amounts:
        return "on request"
    rate = "from " if len(price.tiers) > 1 else ""
    if price.is_a_percentage:
        return f"{rate}{percentage(min(amounts) * 100)} of {price.unit}{each_period(price.period)}"
    rate += money(min(amounts))
    if price.mode != "flat" and (price.unit or price.pack != 1):
        rate += f" per {price.unit if price.pack == 1 else units(price.pack, price.unit)}"
    if price.included:
        rate += f" beyond {format_number(price.included)}"
    return (f"{money(price.base)} plus " if price.base else "") + rate + each_period(price.period)


def offer_condition(offer: Offer, money: Sums) -> str | None:
    parts = [f"on a term of {counted(offer.min_term_months, 'month')}"] if offer.min_term_months else []
    parts += [f"for {format_number(offer.min_quantity)} or more"] if offer.min_quantity else []
    parts += [f"on an order of {money(offer.min_spend)} or more"] if offer.min_spend else []
    return listed(parts) or None
