"""Prices each line of an order over its term, before any discount."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from deal_agent.catalogue.model import Catalogue, Clause, Item, Period, Price, Share, Tier
from deal_agent.catalogue.sums import amount_as_typed
from deal_agent.limits import Enforced
from deal_agent.pricing.bounds import Limits
from deal_agent.pricing.charges import NoPriceError, charge, in_its_tier, lacks_quantity, price_for
from deal_agent.pricing.model import Inputs, LineItem, Reason, Uncounted
from deal_agent.pricing.money import TIMES_A_YEAR, ZERO, Cost, Term, cents_above, to_cents, total_of
from deal_agent.pricing.order import MINIMUM, Order, OwnPrice, Wanted
from deal_agent.pricing.wording import Sums, each_period, over_term, percentage, price_in_words, units
from deal_agent.remedies import Action, Remedy
from deal_agent.suggestions import Suggested
from deal_agent.text.format import listed
from deal_agent.text.money import format_money
from deal_agent.text.plurals import plural
from deal_agent.todos import Todo


@dataclass(frozen=True)
class Line:
    shown: LineItem
    cost: Cost
    is_required: bool = False

    @property
    def id(self) -> str:
        return self.shown.id

    @property
    def at_list(self) -> Decimal:
        return max(self.shown.list_total or ZERO, self.cost.total)


@dataclass
class Lines:
    """The lines that could be priced, and what stands in the way of the others."""

    catalogue: Catalogue
    order: Order
    term: Term
    limits: Limits
    priced: list[Line] = field(default_factory=list)
    uncounted: list[Uncounted] = field(default_factory=list)
    unknowns: list[Todo] = field(default_factory=list)
    enforced: list[Enforced] = field(default_factory=list)

    def __post_init__(self) -> None:
        items = {each.id: each for each in self.catalogue.items}
        # A share is a percentage of the other lines, so it comes after them.
        ordered = sorted(self.order.lines, key=lambda w: w.id in items and bool(items[w.id].value.share))
        for wanted in ordered:
            self._add(wanted, items.get(wanted.id))
        for clause in self.catalogue.clauses:
            if clause.value.kind == "minimum charge" and not self.unknowns:
                self._top_up(clause)
        self.priced.sort(key=lambda line: line.shown.period == "once")

    @cached_property
    def _due_at_the_end(self) -> set[str]:
        """Within a year, it makes no difference."""
        return {
            each.id for each in self.catalogue.items if each.value.is_due_at_the_end and self.term.months > 12
        }

    def _add(self, wanted: Wanted, item: Suggested[Item] | None) -> None:
        if wanted.own_price:
            self.priced.append(self._at_own_price(wanted, wanted.own_price, item))
        elif item:
            try:
                line = self._at_list(wanted, item)
            except NoPriceError as error:
                self._ask_the_price(item, error)
            else:
                self.priced += [line] if line else []
                if line is None and not item.value.share:
                    self._ask_how_many(wanted, item)

    def _at_list(self, wanted: Wanted, item: Suggested[Item]) -> Line | None:
        if item.value.share:
            line = self._share(wanted, item.value.name, item.value.share)
        else:
            price = price_for(item.value, self.order.currency, self.term.months)
            price = price if price.unit else price.model_copy(update={"unit": wanted.unit})
            if lacks_quantity(price, wanted.quantity):
                return None
            line = self._line(wanted, item.value.name, in_its_tier(price, self._size(wanted, price)))
            self._note_overage(item, price, line)
        if line is None:
            return None
        inputs = wanted.inputs.model_copy(update={"facts": item.fact_ids})
        return Line(
            line.shown.model_copy(update={"inputs": inputs}), line.cost, item.value.role == "required"
        )

    def _size(self, wanted: Wanted, price: Price) -> Decimal | None:
        """What the tiers count may be the length of the hire."""
        period = next((each for each in TIMES_A_YEAR if each == price.tier_unit), None)
        return self.term.periods(period) if period else wanted.size

    def _line(self, wanted: Wanted, name: str, price: Price) -> Line:
        money, asked = Sums(self.order.currency), wanted.quantity or Decimal(1)
        period = wanted.per if wanted.per and price.period == "once" else price.period
        by_use = period != price.period
        if wanted.per and wanted.per != "once" and period != wanted.per and period != "once":
            asked = cents_above(asked * TIMES_A_YEAR[wanted.per] / TIMES_A_YEAR[period])
        charged = charge(price, asked, money)
        amount = to_cents(charged.amount)
        is_last = period == "once" and wanted.id in self._due_at_the_end
        cost = Cost(last=amount) if is_last else self.term.cost(amount, period)
        working = charged.parts[0] if len(charged.parts) == 1 else " + ".join(charged.parts)
        if len(charged.parts) > 1 and period != "once":
            working = f"({working})"
        count, times, rate = working.rpartition(" × ")
        if by_use and times and len(charged.parts) == 1:
            working = f"{count}{each_period(period)} × {rate}"
        else:
            working += each_period(period)
        working += over_term(period, self.term)
        remarks = "".join(f" ({each})" for each in (*charged.remarks, *["at the end of the term"] * is_last))
        total = money(cost.total)
        basis = "Paid once" if working == total else working
        working += " once" if working == total else f" = {total}"
        shown = LineItem(
            id=wanted.id,
            description=name,
            quantity=charged.quantity,
            unit=price.unit,
            unit_price=_unit_price(charged.amount, charged.quantity),
            period=period,
            by_use=by_use,
            amount=amount,
            total=cost.total,
            working=working + remarks,
            basis=basis + remarks,
            sums=tuple(money.written),
            condition=f"with a term of at least {price.min_term_months} months"
            if price.min_term_months > 1
            else None,
            confirmed=wanted.confirmed,
            inputs=wanted.inputs,
        )
        return Line(shown, cost)

    def _share(self, wanted: Wanted, name: str, share: Share) -> Line | None:
        """None where none of the lines that it is a percentage of is sold."""
        shares = {each.id for each in self.catalogue.items if each.value.share}
        lines = [each for each in self.priced if (each.id in share.of if share.of else each.id not in shares)]
        if not lines:
            return None
        base, money = total_of(each.cost for each in lines), Sums(self.order.currency)
        if share.period is None and base.percent(share.percent).total >= share.min_charge:
            period: Period = "year" if base.yearly else "once"
            cost, of, repeats = base.percent(share.percent).rounded(), base.total, ""
            amount = cost.yearly or cost.total
        else:
            period = share.period or "once"
            of = to_cents(base.once + base.last + base.yearly / TIMES_A_YEAR.get(period, 1))
            amount = max(to_cents(of * share.percent / 100), share.min_charge)
            cost = self.term.cost(amount, period)
            repeats = each_period(period) + over_term(period, self.term)
        names = listed(each.shown.description for each in lines)
        basis = f"{percentage(share.percent)} of {money(of)}"
        is_the_minimum = share.min_charge and amount == share.min_charge
        basis = (f"{money(amount)}, the minimum in place of {basis}," if is_the_minimum else basis) + repeats
        basis = basis.removesuffix(",")
        shown = LineItem(
            id=wanted.id,
            description=name,
            quantity=Decimal(1),
            unit=None,
            unit_price=amount,
            period=period,
            amount=amount,
            total=cost.total,
            working=f"{basis} = {money(cost.total)} (on {names})",
            basis=f"{basis} (on {names})",
            sums=tuple(money.written),
            confirmed=wanted.confirmed,
            inputs=wanted.inputs,
        )
        return Line(shown, cost)

    def _at_own_price(self, wanted: Wanted, own: OwnPrice, item: Suggested[Item] | None) -> Line:
        line = self._typed(wanted, own, item)
        if item is None or (at_list := self._list_total(wanted, item)) is None:
            return line
        given = sum((each.at_list - each.cost.total for each in self.priced), ZERO)
        bound, most = self.limits.most_off([(item.id, item.value.name)], at_list, given=given)
        if bound and at_list - line.cost.total > most:
            # A price of a million a unit keeps rounding out of the ratio.
            scale = Decimal(10**6)
            for_each = self._typed(wanted, replace(own, amount=scale), item).cost.total / scale
            lowest = cents_above((at_list - most) / for_each)
            was, now = (format_money(each, self.order.currency) for each in (own.amount, lowest))
            effect = f"Raised the price of {own.name} from {was} to {now}."
            self.enforced.append(Enforced(source=bound.source, effect=effect, subject=wanted.id))
            line = self._typed(wanted, replace(own, amount=lowest), item)
        shown = line.shown.model_copy(update={"list_total": at_list})
        return Line(shown, line.cost, item.value.role == "required")

    def _typed(self, wanted: Wanted, own: OwnPrice, item: Suggested[Item] | None) -> Line:
        by_use = bool(item and own.unit and {each.period for each in item.value.prices} == {"once"})
        # The price of an "employee-month" is for that month, however often a number of them is bought.
        by_use |= (own.unit or "").replace("-", " ").rpartition(" ")[2] in (*TIMES_A_YEAR, "hour", "day")
        price = Price(
            currency=self.order.currency or "",
            period="once" if by_use else own.period,
            unit=own.unit,
            tiers=(Tier(up_to=None, amount=own.amount),),
        )
        return self._line(replace(wanted, quantity=own.quantity, per=own.period), own.name, price)

    def _list_total(self, wanted: Wanted, item: Suggested[Item]) -> Decimal | None:
        """What the list charges for what the rep priced; None where it has no price for that."""
        kept = len(self.uncounted)
        try:
            line = self._at_list(wanted, item)
        except NoPriceError:
            return None
        del self.uncounted[kept:]
        return line.cost.total if line else None

    def _top_up(self, clause: Suggested[Clause]) -> None:
        least, period = clause.value.amount or ZERO, clause.value.period or "once"
        lines = [each for each in self.priced if period == "once" or each.cost.yearly]
        if not lines or MINIMUM in self.order.removed or any(each.id == MINIMUM for each in self.priced):
            return
        whole = total_of(each.cost for each in lines)
        short = to_cents(least - (whole.total if period == "once" else whole.yearly / TIMES_A_YEAR[period]))
        if short > 0:
            confirmed = all(each.shown.confirmed for each in lines)
            wanted = Wanted(MINIMUM, confirmed=confirmed, inputs=Inputs(facts=clause.fact_ids))
            own = OwnPrice("Top-up to the minimum charge", short, period=period)
            self.priced.append(replace(self._typed(wanted, own, None), is_required=True))

    def _note_overage(self, item: Suggested[Item], price: Price, line: Line) -> None:
        rate = price.tiers[0].amount
        if price.included and price.unit and rate and line.shown.quantity <= price.included:
            beyond = uncounted(item, price.model_copy(update={"base": ZERO}), "by use")
            named = {"id": f"{item.id}-extra", "description": f"Further {plural(price.unit)}"}
            self.uncounted.append(beyond.model_copy(update=named))

    def _ask_how_many(self, wanted: Wanted, item: Suggested[Item]) -> None:
        name, choice = item.value.name, self.order.choice
        price = price_for(item.value, self.order.currency, self.term.months)
        self.uncounted.append(uncounted(item, price, "quantity unknown"))
        # A fee on each payment is counted over the same period as the payments.
        beside = (each.per for each in self.order.lines if each.id in item.value.goes_with)
        per = next(filter(None, beside), None)
        choices = (
            choice(
                "Give the quantity",
                Action.ADD_LINE,
                "quantity",
                name=item.id,
                **({"period": per} if per else {}),
            ),
            choice("Leave it out", Action.REMOVE_LINE, name=item.id),
        )
        often = each_period(per or (price.period if price.is_a_percentage else "once"))
        text = f"How many {plural(price.unit or wanted.unit or 'unit')}{often} is {name} for?"
        if price.is_a_percentage:
            text = f"{name} is a percentage of {price.unit}. How much is that{often}, in all?"
        self.unknowns.append(
            Todo(kind="quantity", subject=item.id, text=text, blocking=True, choices=choices)
        )

    def _ask_the_price(self, item: Suggested[Item], error: NoPriceError) -> None:
        choices = [self.order.choice("Set its price", Action.ADD_LINE, "amount", name=item.id)]
        terms = [each.min_term_months for each in item.value.prices if each.currency == self.order.currency]
        if terms and min(terms) > self.term.months:
            label, months = f"Make the term {min(terms)} months", str(min(terms))
            choices.insert(0, self.order.choice(label, Action.SET_CONTRACT_LENGTH, length=months))
        choices += self._tiers_to_choose(item)
        choices.append(self.order.choice("Leave it out", Action.REMOVE_LINE, name=item.id))
        text = f"What does {item.value.name} cost here? {error}"
        self.unknowns.append(
            Todo(kind="price", subject=item.id, text=text, blocking=True, choices=tuple(choices))
        )

    def _tiers_to_choose(self, item: Suggested[Item]) -> Iterator[Remedy]:
        """Where the tiers count something that no call gives, the rep can still say which one holds."""
        for price in (
            each for each in item.value.prices if each.tier_unit and each.currency == self.order.currency
        ):
            for tier in price.tiers:
                if tier.amount is not None and price.tier_unit:
                    size = f"up to {units(tier.up_to, price.tier_unit)}" if tier.up_to else "more"
                    label = f"{format_money(tier.amount, price.currency)}, for {size}"
                    amount = f"{amount_as_typed(tier.amount)} {price.currency}"
                    yield self.order.choice(label, Action.ADD_LINE, name=item.id, amount=amount)


def uncounted(item: Suggested[Item], price: Price | None, reason: Reason) -> Uncounted:
    money = Sums(price.currency if price else None)
    return Uncounted(
        id=item.id,
        description=item.value.name,
        price=price_in_words(item.value, price, money),
        sums=tuple(money.written),
        reason=reason,
        inputs=Inputs(facts=item.fact_ids),
    )


def _unit_price(amount: Decimal, quantity: Decimal) -> Decimal:
    """Exact where it can be, since a rate may be a fraction of a cent."""
    each = amount / quantity
    return each if each == round(each, 6) else round(each, 6)
