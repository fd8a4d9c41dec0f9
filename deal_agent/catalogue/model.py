"""The catalogue's values. Nothing here is parsed again once it is stored."""

from decimal import Decimal
from typing import Literal

from deal_agent.suggestions import Origin, Suggested
from deal_agent.text.format import counted
from deal_agent.todos import Todo
from memory import Record

Period = Literal["once", "week", "month", "quarter", "year"]
Role = Literal["plan", "required", "optional", "usage"]
"""
plan      one of several alternatives; a deal has at most one of a `group`
required  charged on every deal that buys anything
optional  sold when the buyer wants it
usage     billed as it is used, and in a total only for a stated volume
"""


class Tier(Record):
    up_to: Decimal | None = None
    """The largest quantity in it; None for the last, if that has no end."""
    amount: Decimal | None = None
    """None where the list gives no price, as in "on request"."""


class Price(Record):
    currency: str
    """ISO 4217."""
    period: Period = "once"
    unit: str | None = None
    """What is counted, in the singular; None for a plain fee."""
    tiers: tuple[Tier, ...]
    """Ascending. One tier is a plain price."""
    mode: Literal["volume", "graduated", "flat"] = "volume"
    """Every unit at the rate of the tier reached; each tier's units at its own; or one sum for the tier."""
    pack: Decimal = Decimal(1)
    """How many units an amount buys. Whole packs are charged."""
    base: Decimal = Decimal(0)
    """A fee for each period, beside the units."""
    included: Decimal = Decimal(0)
    """The units that are not charged for."""
    min_quantity: Decimal = Decimal(0)
    min_charge: Decimal = Decimal(0)
    """For each period."""
    min_term_months: int = 0
    holds: Decimal | None = None
    """How many smaller things one unit holds, as a box holds 200 bolts. Tiers and minimums count boxes."""
    holds_unit: str | None = None
    tier_unit: str | None = None
    """What the tiers count, where that is not `unit`: the weeks of a hire, say."""
    is_a_percentage: bool = False
    """Of a sum of the buyer's own, such as their payroll. `unit` names it, and the amounts are fractions."""


class Share(Record):
    """A fee that is a percentage of other lines."""

    percent: Decimal
    of: tuple[str, ...] = ()
    """Item ids; with none, every line that is not itself a share."""
    period: Period | None = None
    """How often it is charged; None to follow each of those lines."""
    min_charge: Decimal = Decimal(0)
    """For each period."""
    certain: tuple[str, ...] | None = None
    """As for an offer."""


class Item(Record):
    name: str
    role: Role
    prices: tuple[Price, ...] = ()
    """Alternatives by currency or by contract length. Empty for a share."""
    share: Share | None = None
    group: str | None = None
    """Which plans are alternatives to one another."""
    code: str | None = None
    """The list's own article number. It is never printed."""
    variant: str | None = None
    """The end of `name` that tells it from the other prices in its row. Only the buyer can say which."""
    goes_with: tuple[str, ...] = ()
    """Item ids. It is charged only beside one of these."""
    for_each: bool = False
    """It is charged once for each unit that is sold of the items in `goes_with`."""
    customary: bool = False
    """Many deals pay it, as with set-up or freight, but the list does not say that all do."""
    is_due_at_the_end: bool = False
    """It is paid once, when the contract ends, as the pickup of hired goods is."""
    section: str | None = None
    """The words that the list files it under. They help to find it, and are never printed."""


class Offer(Record):
    """A discount that the list gives once its conditions are met."""

    percent: Decimal
    items: tuple[str, ...] = ()
    """Item ids; with none, the lines in `scope`."""
    scope: Literal["recurring", "one-off", "everything"] = "recurring"
    scope_words: str = ""
    """What the sheet says that it is on."""
    certain: tuple[str, ...] | None = None
    """Where its lines are only a guess, the ids that it is known to be on or not on. Any other is asked."""
    first_year_only: bool = False
    min_term_months: int = 0
    min_quantity: Decimal = Decimal(0)
    quantity_unit: str | None = None
    """What `min_quantity` counts, where the list says."""
    is_for_each_line: bool = False
    """Only a line that reaches `min_quantity` by itself earns it."""
    min_spend: Decimal = Decimal(0)
    condition: str | None = None
    """Words that code cannot check, so that a person has to accept the offer."""

    @property
    def coverage(self) -> object:
        """The same for offers that are on the same lines, as the steps of one ladder are."""
        return self.scope_words, self.scope, self.items, self.certain


class Stage(Record):
    """One step between signature and go-live."""

    name: str
    days: int
    """The long end of a range."""
    working_days: bool = False
    after: tuple[str, ...] = ()
    """The ids or names of the stages that it waits for. With none, `in_order` says which."""
    from_signature: bool = False
    """The list counts it from signature, so that it waits for no other stage."""
    only_begins: bool = False
    """It is the wait until some work begins, so that it cannot be the last before go-live."""
    items: tuple[str, ...] = ()
    """It applies only if one of these items is sold."""
    min_quantity: Decimal = Decimal(0)
    max_quantity: Decimal | None = None

    @property
    def length(self) -> str:
        """As in "6 weeks" or "10 working days"."""
        if self.working_days:
            return counted(self.days, "working day")
        return counted(self.days, "day") if self.days % 7 else counted(self.days // 7, "week")


class Duration(Suggested[Stage]):
    """A length of time in a sheet that was not read as a stage. Its value is the stage that it would be."""

    signs: int
    """That it is one, from 0 to 2: where it stands, and that it is of no other known kind."""
    is_a_deals: bool = False

    @property
    def may_be_a_stage(self) -> bool:
        return self.signs > 1

    @property
    def words(self) -> str:
        return self.origin.words if self.origin else ""


class Clause(Record):
    """A term of sale that holds for the whole list."""

    kind: Literal[
        "tax rate", "tax excluded", "tax included", "yearly uplift", "minimum term", "minimum charge",
        "largest discount", "payment days",
    ]  # fmt: skip
    amount: Decimal | None = None
    """A percentage, months, days or a sum, by its kind."""
    name: str | None = None
    """What the tax is called."""
    period: Period | None = None
    """What a minimum charge is for."""


class Loose(Record):
    """An unread figure, as a person would type it to make an item or a discount of it."""

    typed: str
    """As in "85 USD" or "12%"."""
    name: str | None = None
    unit: str | None = None
    period: Period | None = None


class Unread(Record):
    """A sum or a percentage in a sheet that no value accounts for."""

    id: str
    origin: Origin
    items: tuple[str, ...] = ()
    """The items whose price it may change."""
    bears_on_all: bool = False
    """It may change any total. With neither, it matters only if the buyer asks for what it names."""
    why: str | None = None
    """What is in doubt, where some of it was read."""
    is_a_deals: bool = False
    """It is in a fact for one deal."""
    figures: tuple[Loose, ...] = ()
    perhaps_per: str | None = None
    """What its item may be charged for each of, where it was taken to be charged once."""
    may_recur: bool = False
    """Its item was taken to be paid once, for want of a period."""
    unless_within: tuple[Decimal, Decimal | None] | None = None
    """The least and the most that its item's row is for. Only another quantity is in doubt."""
    is_no_charge: bool = False
    """Its figure is plainly of another kind, such as insurance cover."""


class Note(Record):
    """What a sheet says beside its prices. No reader is sure to catch every rule, so the rep is shown it."""

    id: str
    words: str
    items: tuple[str, ...] = ()
    """The items that it is about; with none, any."""
    chance: float
    """That it says anything about a price."""


class Catalogue(Record):
    """What holds today for one deal, or for all. A deal's own price has taken the list price's place."""

    items: tuple[Suggested[Item], ...] = ()
    offers: tuple[Suggested[Offer], ...] = ()
    stages: tuple[Suggested[Stage], ...] = ()
    durations: tuple[Duration, ...] = ()
    clauses: tuple[Suggested[Clause], ...] = ()
    unread: tuple[Unread, ...] = ()
    notes: tuple[Note, ...] = ()
    todos: tuple[Todo, ...] = ()
    """What has to be settled before a sheet can be read, such as which column is the selling price."""
