"""Sums of money: how they are rounded, and how a charge spreads over a contract."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal

from deal_agent.catalogue.model import Period

ZERO = Decimal(0)
TIMES_A_YEAR: dict[Period, int] = {"week": 52, "month": 12, "quarter": 4, "year": 1}
_CENT = Decimal("0.01")


def to_cents(amount: Decimal) -> Decimal:
    return amount.quantize(_CENT, ROUND_HALF_UP)


def cents_below(amount: Decimal) -> Decimal:
    """Rounded down, so that what is brought within a limit stays within it."""
    return max(ZERO, amount).quantize(_CENT, ROUND_FLOOR)


def cents_above(amount: Decimal) -> Decimal:
    return amount.quantize(_CENT, ROUND_CEILING)


def percent_of(part: Decimal, whole: Decimal) -> Decimal:
    """Rounded up, so that a little over a limit never reads as within it."""
    return cents_above(100 * part / whole) if whole else Decimal(100)


@dataclass(frozen=True)
class Cost:
    """What something comes to, by when it is paid."""

    once: Decimal = ZERO
    first: Decimal = ZERO
    """The recurring part, in the first year of the contract."""
    later: Decimal = ZERO
    """The recurring part, in the rest of it."""
    yearly: Decimal = ZERO
    """Twelve months at the opening rate, however long the contract is."""
    last: Decimal = ZERO
    """Paid once, when a contract of more than a year ends."""

    @property
    def first_year(self) -> Decimal:
        return self.once + self.first

    @property
    def total(self) -> Decimal:
        return self.once + self.first + self.later + self.last

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.once + other.once,
            self.first + other.first,
            self.later + other.later,
            self.yearly + other.yearly,
            self.last + other.last,
        )

    def __sub__(self, other: "Cost") -> "Cost":
        return self + other.percent(Decimal(-100))

    def percent(self, percent: Decimal) -> "Cost":
        parts = (self.once, self.first, self.later, self.yearly, self.last)
        return Cost(*(part * percent / 100 for part in parts))

    def rounded(self) -> "Cost":
        """To cents, so that the first year and the total are each rounded once."""
        once, first_year = to_cents(self.once), to_cents(self.first_year)
        but_last = to_cents(self.total - self.last)
        last = to_cents(self.total) - but_last
        return Cost(once, first_year - once, but_last - first_year, to_cents(self.yearly), last)


def total_of(costs: Iterable[Cost]) -> Cost:
    return sum(costs, Cost())


@dataclass(frozen=True)
class Term:
    """How long a contract runs, and how its prices move."""

    months: int
    weeks: int | None = None
    """Where it was agreed in weeks, which weekly prices then follow."""
    uplift: Decimal = ZERO
    """The percentage by which recurring prices rise on each anniversary."""

    def periods(self, period: Period) -> Decimal:
        if period == "week" and self.weeks:
            return Decimal(self.weeks)
        return Decimal(self.months * TIMES_A_YEAR[period]) / 12

    def cost(self, amount: Decimal, period: Period) -> Cost:
        """`amount` is for one period of the first year."""
        if period == "once":
            return Cost(once=amount).rounded()
        a_year, left, years = TIMES_A_YEAR[period], self.periods(period), list[Decimal]()
        while left > 0:
            years.append(amount * min(left, Decimal(a_year)) * (1 + self.uplift / 100) ** len(years))
            left -= a_year
        return Cost(first=years[0], later=sum(years[1:], ZERO), yearly=amount * a_year).rounded()
