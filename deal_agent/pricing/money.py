"""Sums of money, rounded and written one way everywhere."""

from decimal import ROUND_CEILING, ROUND_HALF_UP, Decimal

_SYMBOLS = {"USD": "$", "GBP": "£", "EUR": "€", "INR": "₹"}
_CENT = Decimal("0.01")


def to_cents(amount: Decimal) -> Decimal:
    return amount.quantize(_CENT, ROUND_HALF_UP)


def format_money(amount: Decimal, currency: str | None) -> str:
    """As in "$14,400", "£12.50", "CHF 90" or, for a rate below a cent, "$0.004"."""
    places = (
        0 if amount == amount.to_integral_value() else max(2, len(format_number(amount).partition(".")[2]))
    )
    prefix = _SYMBOLS.get(currency, f"{currency} ") if currency else ""
    return f"{prefix}{amount:,.{places}f}"


def format_number(number: Decimal) -> str:
    return f"{number.normalize():,f}"


def share_of(part: Decimal, whole: Decimal) -> Decimal:
    """As a percentage, rounded up, so that a little over a limit never reads as within it."""
    return (100 * part / whole).quantize(_CENT, ROUND_CEILING) if whole else Decimal(100)
