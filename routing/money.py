"""Money is counted in whole micro-dollars, and rounded in the direction that cannot overspend."""

import math
from decimal import Decimal

from routing.errors import InvalidBudgetError

MOST_DOLLARS = 1_000_000
_MICROS = 1_000_000


def cost_micros(dollars: Decimal) -> int:
    return math.ceil(dollars * _MICROS)


def cap_micros(dollars: Decimal | float) -> int:
    amount = Decimal(str(dollars))
    if not amount.is_finite() or not 0 <= amount <= MOST_DOLLARS:
        raise InvalidBudgetError(
            f"{dollars} is not a usable amount; give dollars from 0 to {MOST_DOLLARS:,}, such as 0.05."
        )
    return math.floor(amount * _MICROS)


def to_dollars(micros: int) -> Decimal:
    return Decimal(micros) / _MICROS


def to_usd(micros: int) -> float:
    """For JSON fields, which are named `*_usd`."""
    return micros / _MICROS


def format_usd(dollars: Decimal | float) -> str:
    """Cents where they are exact, and as many more places as a small sum needs: $2.00, $0.0038."""
    places = 6 if dollars < 0.0001 else 4
    whole, _, fraction = f"{dollars:,.{places}f}".partition(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"
