"""A deal's price and schedule. Every figure is computed by code, and names what it was computed from.

`description`, `working` and `price` on a line, a discount or a charge are printed for the customer. They hold
an item's name, unit, quantity and selling price, and wording made from typed values: never a sheet's words.
"""

import datetime as dt
from decimal import Decimal
from typing import Literal

from pydantic import computed_field

from deal_agent.catalogue.model import Note, Period
from deal_agent.limits import Enforced
from deal_agent.remedies import Remedy
from deal_agent.todos import Todo
from memory import Evidence, Record

Reason = Literal["by use", "quantity unknown", "not chosen"]


class Inputs(Record):
    """What a figure rests on. For the rep."""

    facts: tuple[str, ...] = ()
    """Fact ids."""
    evidence: tuple[Evidence, ...] = ()
    """The buyer's words."""
    set_by: str | None = None
    """The person who typed or confirmed it."""


class LineItem(Record):
    id: str
    """The item's, unless the line is the rep's own."""
    description: str
    quantity: Decimal
    """What is charged for, which a minimum may raise above what was asked for."""
    unit: str | None
    """What one of `quantity` is, such as "user"; None for a flat fee."""
    unit_price: Decimal
    """The average, where the units do not all cost the same."""
    period: Period
    by_use: bool = False
    """`quantity` is how many are used in each period, as with orders a month."""
    amount: Decimal
    """For one period of the first year, before discounts."""
    total: Decimal
    """Over the whole term, with any yearly uplift, before discounts."""
    working: str
    """The sum in words, as in "40 users × $30 a month × 12 months = $14,400"."""
    basis: str = ""
    """The working without its result, for a table that gives that beside it."""
    sums: tuple[Decimal, ...] = ()
    """Each sum of money in `working`."""
    condition: str | None = None
    """What the price depends on, as in "with a term of at least 24 months"."""
    confirmed: bool
    """False until a person has confirmed both the line and the item that it is priced from."""
    inputs: Inputs
    list_total: Decimal | None = None
    """What the price list would charge for a line that the rep priced."""
    percent_off: Decimal | None = None
    """How far below list the rep's price leaves it, with any discount on top."""
    needs_approval: bool = False
    """Nothing confirmed allows so low a price."""

    @property
    def is_below_list(self) -> bool:
        return self.list_total is not None and self.total < self.list_total


class Uncounted(Record):
    """A charge that the buyer may meet, and that is not in the totals."""

    id: str
    description: str
    price: str
    """As in "$6 per call"."""
    sums: tuple[Decimal, ...] = ()
    """Each sum of money in `price`."""
    reason: Reason
    inputs: Inputs


class Discount(Record):
    id: str
    description: str
    percent: Decimal
    """For a sum off or free months, how far below list the discounted lines end up."""
    amount: Decimal
    """What it takes off the total, or would take off if it is only on offer."""
    lines: tuple[str, ...] = ()
    """The ids of those that it is on."""
    confirmed: bool = True
    """False for an offer that was read from a sheet, until a person has confirmed it."""
    condition: str | None
    """What the buyer must agree to, worded from typed values."""
    proviso: str | None = None
    """A condition in the sheet's own words, which code cannot check. For the rep, never the customer."""
    working: str
    basis: str = ""
    """The working without its result. Empty for a sum off."""
    sums: tuple[Decimal, ...] = ()
    """Each sum of money in `working` and `condition`."""
    needs_approval: bool = False
    """The rep gave it, and nothing confirmed allows it."""
    inputs: Inputs


class WayToFit(Record):
    """What one discount would do to a price that is over budget. For the rep."""

    price: Decimal
    """On the budget's basis."""
    fits: bool
    working: str
    facts: tuple[str, ...]
    choice: Remedy | None = None
    """What applies it."""


class BudgetFit(Record):
    """For the rep: the buyer's budget never reaches the customer."""

    stated: str
    """The buyer's current budget, as in "$20,000 a year"."""
    amount: Decimal
    basis: Literal["month", "year", "first year", "term"]
    """What the budget was taken to cover."""
    price: Decimal
    """Our price on that same basis."""
    fits: bool
    difference: Decimal
    """How far under or over the budget the price is; never negative."""
    working: str
    objection: str | None = None
    """The objection that quotes the budget, if one does."""
    inputs: Inputs
    remedies: tuple[WayToFit, ...] = ()


class Pricing(Record):
    deal: str
    currency: str | None = None
    term_months: int = 12
    term_confirmed: bool = False
    """False where the length was assumed, or only heard on a call."""
    payment_days: int | None = None
    lines: tuple[LineItem, ...] = ()
    discounts: tuple[Discount, ...] = ()
    """Those that are in the totals."""
    offers: tuple[Discount, ...] = ()
    """The list's discounts whose condition this deal does not yet meet. They are not in the totals."""
    uncounted: tuple[Uncounted, ...] = ()
    notes: tuple[Note, ...] = ()
    """What the sheets say beside these lines, until the price is confirmed. For the rep."""
    credit: Decimal = Decimal(0)
    """A sum off or free months. It comes off `first_year` and `total`, and leaves the yearly price alone."""
    one_off: Decimal | None = None
    due_at_the_end: Decimal = Decimal(0)
    """The part of `one_off` that is paid after the first year, when the contract ends."""
    per_year: Decimal | None = None
    """A year of the recurring lines, before any uplift."""
    first_year: Decimal | None = None
    total: Decimal | None = None
    """Over the whole term. All four totals are after discounts and before tax, and None with no lines."""
    tax_name: str | None = None
    """None where the list says nothing of tax."""
    tax_percent: Decimal | None = None
    tax_included: bool = False
    """The list's prices hold the tax already, and so do the totals."""
    tax: Decimal | None = None
    """What is added to `total`. None where no rate is known."""
    total_with_tax: Decimal | None = None
    complete: bool = False
    """False while anything that could change the total is unread or unknown."""
    budget: BudgetFit | None = None
    enforced: tuple[Enforced, ...] = ()
    todos: tuple[Todo, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def questions(self) -> tuple[str, ...]:
        return tuple(todo.text for todo in self.todos)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def confirmed(self) -> bool:
        """The price is complete, a person confirmed all of it, and no concession awaits approval."""
        approved = not any(each.needs_approval for each in self.discounts)
        approved &= not any(line.needs_approval for line in self.lines)
        is_open = any((each.kind, each.subject) == ("line", "all") for each in self.todos)
        return self.complete and approved and not is_open and all(line.confirmed for line in self.lines)

    @property
    def amounts(self) -> set[Decimal]:
        """Every sum of money that code derived, for checking a draft against."""
        found = {self.one_off, self.per_year, self.first_year, self.total, self.tax, self.total_with_tax}
        for line in self.lines:
            found |= {line.unit_price, line.amount, line.total, *line.sums}
        for discount in (*self.discounts, *self.offers):
            found |= {discount.amount, *discount.sums}
        found |= {value for charge in self.uncounted for value in charge.sums}
        if self.lines:
            found.add(sum((line.total for line in self.lines), Decimal(0)))
        if self.budget:
            found |= {self.budget.amount, self.budget.price, self.budget.difference}
        return {value for value in found if value is not None}


class ScheduledStage(Record):
    """A stage on the longest path from signature to go-live."""

    id: str
    name: str
    """The sheet's word for it."""
    days: int
    working_days: bool
    length: str
    """As in "6 weeks" or "10 working days"."""
    start: dt.date
    end: dt.date
    """Both as they would be if the contract were signed today."""
    confirmed: bool
    facts: tuple[str, ...] = ()


class Schedule(Record):
    deadline: dt.date | None = None
    deadline_stated: str | None = None
    """The current deadline in the buyer's own words. For the rep."""
    deadline_confirmed: bool = False
    """Until it is, neither it nor `sign_by`, `feasible` or `working` may reach the customer."""
    objection: str | None = None
    """The objection that quotes the deadline, if one does."""
    stages: tuple[ScheduledStage, ...] = ()
    lead_days: int | None = None
    """Calendar days from signature to go-live; the longer end of a range."""
    lead_stated: str | None = None
    """The stages' lengths, as in "10 weeks plus 5 working days"."""
    sign_by: dt.date | None = None
    earliest_finish: dt.date | None = None
    """If the contract were signed today."""
    feasible: bool | None = None
    """None where the deadline or the lead time is unknown."""
    complete: bool = True
    """False where a stage may be missing, so that the dates would be too hopeful."""
    rests_on: str | None = None
    """The stages that are counted, and what is not. For the rep."""
    working: str | None = None
    """The reckoning in words."""
    inputs: Inputs = Inputs()
    todos: tuple[Todo, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def questions(self) -> tuple[str, ...]:
        return tuple(todo.text for todo in self.todos)
