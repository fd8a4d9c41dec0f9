"""The terms on which one deal is sold: everything that `price` needs beside the catalogue and the limits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from deal_agent.catalogue.model import Period
from deal_agent.limits import Concession
from deal_agent.pricing.model import Inputs
from deal_agent.remedies import Action, Argument, Remedy
from deal_agent.suggestions import Suggested
from deal_agent.terms.model import Budget
from deal_agent.todos import Todo

# The subjects of the decisions that are about no one item.
DISCOUNT, TERM, WEEKS, PAYMENT, TAX, MINIMUM = "discount", "term", "weeks", "payment", "tax", "minimum"
# What comes before a doubt's key, or a line's id, in the subject of a decision about it.
SEEN, APPROVED = "seen-", "approved-"


@dataclass(frozen=True)
class OwnPrice:
    """A price that the rep typed, for an item of the list or for a line of their own."""

    name: str
    amount: Decimal
    unit: str | None = None
    period: Period = "once"
    quantity: Decimal = Decimal(1)


@dataclass(frozen=True)
class Wanted:
    """One line to be priced."""

    id: str
    quantity: Decimal | None = None
    """In the list's unit. None where it is not known."""
    per: Period | None = None
    """How often that many are used, for an item that is priced by use."""
    unit: str | None = None
    """What the price is for each of, where the list does not say."""
    size: Decimal | None = None
    """How many they have of what the tiers count, where that is not the unit."""
    own_price: OwnPrice | None = None
    confirmed: bool = False
    inputs: Inputs = field(default_factory=Inputs)


@dataclass(frozen=True)
class Tax:
    name: str
    percent: Decimal


@dataclass(frozen=True)
class Order:
    deal: str
    currency: str | None = None
    lines: tuple[Wanted, ...] = ()
    months: int | None = None
    """None for twelve, or the shortest term on offer if that is longer."""
    weeks: int | None = None
    months_confirmed: bool = False
    payment_days: int | None = None
    concession: Concession | None = None
    discounted: tuple[str, ...] = ()
    """The lines that the concession is on, where the rep said."""
    accepted: frozenset[str] = frozenset()
    """The offers whose condition the buyer accepts."""
    removed: frozenset[str] = frozenset()
    """The offers, unread sums and top-up that a person set aside for this deal."""
    seen: frozenset[str] = frozenset()
    """The notes and doubts that a person has confirmed the price beside."""
    is_released: bool = False
    """Its lines were confirmed in a version that showed nothing else, and that confirmation stands."""
    is_pieced_together: bool = False
    """A model gathered lines from calls on which it usually errs, so only a person may confirm them."""
    approved: Mapping[str, Decimal] = field(default_factory=dict)
    """The percentage below list that is approved for a line or the discount, or the months for the term."""
    decided_by: Mapping[str, str | None] = field(default_factory=dict)
    tax: Tax | None = None
    """In place of the list's."""
    budget: Suggested[Budget] | None = None
    doubts: tuple[Todo, ...] = ()
    """What is unknown about the order itself. Any one keeps the price incomplete."""

    def choice(self, label: str, action: Action, *asks: str, **arguments: Argument) -> Remedy:
        return Remedy(label, action, {**arguments, "deal": self.deal}, asks)
