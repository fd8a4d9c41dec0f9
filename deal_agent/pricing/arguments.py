"""Reads what a person types about a price: a quantity, a sum, a discount, a length, a name."""

import datetime as dt
import difflib
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from babel.numbers import list_currencies

from deal_agent.catalogue.sums import currency_meant
from deal_agent.errors import InputError
from deal_agent.limits import Changes, Concession
from deal_agent.pricing.model import Pricing
from deal_agent.remedies import Remedy
from memory.figures import Figure, find_figures

_LONGEST_TERM_MONTHS = 240
_LONGEST_PAYMENT_DAYS = 365
_NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?:\.\d{1,6})?"
_TAX = re.compile(rf"(?i)(vat|gst|hst|(?:sales )?tax)(?:(?: at)? \(?({_NUMBER}) ?%\)?)?")


def _number(typed: str) -> Decimal | None:
    return Decimal(typed.replace(",", "")) if re.fullmatch(_NUMBER, typed.strip()) else None


def _whole_figure(typed: str) -> Figure | None:
    return next((each for each in find_figures(typed, dt.date.min) if each.text == typed), None)


def parse_quantity(typed: str) -> Decimal:
    if not (number := _number(typed)):
        raise InputError(f'"{typed}" is not a quantity; give a number above zero, as in 40.')
    return number


def parse_percent(typed: str) -> Decimal | None:
    number = _number(typed.strip().removesuffix("%"))
    return number if number is not None and number <= 100 else None


def _money(typed: str) -> tuple[Decimal, str | None] | None:
    if (number := _number(typed)) is not None:
        return number, None
    if coded := re.fullmatch(r"(?P<before>[A-Za-z]{3})? ?(?P<sum>[\d,.]+) ?(?P<after>[A-Za-z]{3})?", typed):
        code, number = ((coded["before"] or "") + (coded["after"] or "")).upper(), _number(coded["sum"])
        if number is not None and code in list_currencies():
            return number, code
    figure = _whole_figure(typed)
    return (figure.value, figure.unit) if figure and figure.kind in ("money", "count") else None


def parse_price(typed: str) -> tuple[Decimal, str | None]:
    """The sum, and its currency if one was given."""
    if money := _money(typed.strip()):
        return money
    raise InputError(f'"{typed}" is not a price; write it as in 2500 or "2,500 EUR".')


def parse_discount(typed: str, ours: str | None = None) -> Concession:
    text = " ".join(typed.split()).removesuffix(" off")
    if (percent := parse_percent(text)) is not None:
        return Concession(percent=percent)
    if free := re.fullmatch(r"(?i)(?:first )?(\S+) (?:months? free|free months?)", text):
        count = _whole_figure("1" if free[1].lower() == "a" else free[1])
        if count and count.kind == "count" and count.value >= 1 and count.value == int(count.value):
            return Concession(free_months=int(count.value))
    if _number(text) is None and (money := _money(text)) and money[0]:
        return Concession(sum_off=money[0], currency=currency_meant(money[1], text, ours))
    raise InputError(
        f'"{typed}" is not a discount; give a percentage from 0 to 100, a sum such as "500 USD", '
        '"2 months free", or an offer\'s id.'
    )


def parse_length(typed: str) -> tuple[int, int | None]:
    """Months, and the weeks if it was given in those."""
    figure = _whole_figure(typed.strip())
    months, weeks = Decimal(0), None
    if figure and figure.kind == "count":
        months = figure.value
    elif figure and figure.unit == "week" and figure.value % 7 == 0 and figure.value:
        weeks = int(figure.value / 7)
        months = Decimal(months_in(weeks))
    elif figure and figure.kind == "duration" and figure.unit in ("month", "year"):
        months = figure.value / 30 if figure.unit == "month" else figure.value / 365 * 12
    if not 1 <= months <= _LONGEST_TERM_MONTHS or months != int(months):
        raise InputError(
            f'"{typed}" is not a term; give 1 to {_LONGEST_TERM_MONTHS} months, as in 24 or "2 years".'
        )
    return int(months), weeks


def changes_from(discount: str | None, term: str | None, net: int | None) -> Changes | None:
    """What one draft is asked to change, as it was typed. None where that is nothing."""
    if discount is None and term is None and net is None:
        return None
    if net is not None and not 0 <= net <= _LONGEST_PAYMENT_DAYS:
        raise InputError(f"{net} days are not payment terms; give 0 to {_LONGEST_PAYMENT_DAYS}, as in 30.")
    return Changes(
        discount=None if discount is None else parse_discount(discount),
        months=None if term is None else parse_length(term)[0],
        payment_days=net,
    )


def months_in(weeks: int) -> int:
    """A month that is begun counts."""
    return -(-weeks * 12 // 52)


def tax_named(name: str) -> tuple[str, Decimal | None] | None:
    """For a line that is typed as "Tax" or "VAT at 20%": what the tax is called, and its rate if given."""
    found = _TAX.fullmatch(name.strip())
    return (found[1], _number(found[2] or "")) if found else None


def names_in(typed: Sequence[str]) -> list[str]:
    """Several may be typed in one go, parted by ";"."""
    return [name.strip() for each in typed for name in each.split(";") if name.strip()]


def find_named(typed: str, known: Mapping[str, str], what: str, *remedies: Remedy) -> str:
    """An id, from itself, a whole name, or a part of only one name."""
    wanted = " ".join(typed.casefold().split())
    exact = [
        key for key, name in known.items() if key == wanted or name.casefold() in (wanted, f"{wanted} plan")
    ]
    found = exact or [key for key, name in known.items() if wanted and wanted in name.casefold()]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            f'"{typed}" could be {" or ".join(f"{key} ({known[key]})" for key in found[:5])}; give the id.'
        )
    near = difflib.get_close_matches(typed, list(known.values()), n=1)
    fix = f'did you mean "{near[0]}"?' if near else "give its name or its id."
    raise InputError(f'There is no {what} "{typed}"; {fix}', *remedies)


def check_credit(given: Concession, pricing: Pricing) -> None:
    """Refuses a sum off, or free months, that this price cannot give."""
    if pricing.lines and given.currency not in (None, pricing.currency):
        raise InputError(
            f"This deal is priced in {pricing.currency}, not {given.currency}; use one currency."
        )
    if (given.sum_off or given.free_months) and not pricing.lines:
        raise InputError(
            "There is no price yet to take that off; put in a line first.", *pricing.todos[0].choices
        )
    if given.free_months and not pricing.per_year:
        raise InputError(
            "Nothing here is charged by the month or the year, so no month can be free; give a sum."
        )
    if given.free_months and given.free_months >= pricing.term_months:
        raise InputError(f"The term is only {pricing.term_months} months; give fewer free months than that.")
    if given.sum_off and given.sum_off > sum((line.total for line in pricing.lines), Decimal(0)):
        raise InputError("That is more than the whole price; give a smaller sum.")
