"""Takes the list's offers and the rep's concession off the lines, within the bounds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from deal_agent.catalogue.model import Catalogue, Offer
from deal_agent.limits import Bound, Concession, Enforced
from deal_agent.pricing.bounds import Limits, Named, names_line
from deal_agent.pricing.lines import Line
from deal_agent.pricing.model import Discount, Inputs
from deal_agent.pricing.money import ZERO, Cost, Term, cents_below, percent_of, to_cents, total_of
from deal_agent.pricing.order import DISCOUNT, MINIMUM, Order
from deal_agent.pricing.wording import Sums, offer_condition, percentage
from deal_agent.suggestions import Suggested
from deal_agent.text.format import counted, listed
from deal_agent.text.money import format_money


def is_big_enough(offer: Offer, lines: Sequence[Line]) -> bool:
    """Goods and days of one unit add up. Seats do not: an add-on counts the same people again."""
    bought: defaultdict[str | None, Decimal] = defaultdict(Decimal)
    counted = [line for line in lines if line.shown.unit == offer.quantity_unit and line.shown.unit]
    own = [line for line in lines if line.id in offer.items and not _is_a_waiver(offer)]
    counted = counted or own or list(lines)
    for line in counted:
        if line.shown.period == "once" and not line.is_required:
            bought[line.shown.unit] += line.shown.quantity
    size = max([*bought.values(), *(line.shown.quantity for line in counted)], default=ZERO)
    spend = total_of(line.cost for line in lines).first_year
    return size >= offer.min_quantity and spend >= offer.min_spend


def conceded_on(lines: Sequence[Line], order: Order) -> list[Line]:
    """Unless the rep said: what recurs, with the goods if they are the greater part; or what was chosen."""
    if order.discounted:
        return [line for line in lines if line.id in order.discounted]
    lines = [line for line in lines if line.id != MINIMUM]
    recurring = [line for line in lines if line.cost.yearly]
    chosen = [line for line in lines if not line.cost.yearly and not line.is_required]
    goods = [line for line in chosen if line.shown.quantity > 1]
    if recurring and sum(line.at_list for line in goods) > sum(line.at_list for line in recurring):
        return [*recurring, *goods]
    return recurring or chosen or lines


@dataclass
class Discounts:
    """Of the offers that a line has earned it gets the best. Only a person combines two."""

    catalogue: Catalogue
    order: Order
    term: Term
    limits: Limits
    lines: Sequence[Line]
    applied: list[Discount] = field(default_factory=list)
    taken: Cost = field(default_factory=Cost)
    """What the percentages in `applied` come to."""
    credit: Decimal = ZERO
    enforced: list[Enforced] = field(default_factory=list)
    net: dict[str, Cost] = field(init=False)
    """What is left of each line."""

    def __post_init__(self) -> None:
        self.net = {line.id: line.cost for line in self.lines}
        given = self.order.concession or Concession()
        if given.percent:
            self._give_percent(given.percent)
        offers = sorted(
            self.catalogue.offers, key=lambda each: (each.id in self.order.accepted, -each.value.percent)
        )
        for offer in offers:
            if self.is_earned(offer):
                self._apply(offer)
        if given.sum_off or given.free_months:
            self._give_credit(given)

    def is_earned(self, offer: Suggested[Offer]) -> bool:
        return (
            offer.id not in self.order.removed
            and (offer.value.condition is None or offer.id in self.order.accepted)
            and self.term.months >= offer.value.min_term_months
            and is_big_enough(offer.value, self.lines)
        )

    def covered_by(self, offer: Offer) -> list[Line]:
        """A line at the rep's own lower price earns nothing more."""
        lines = [line for line in self.lines if line.id != MINIMUM and not line.shown.is_below_list]
        if offer.is_for_each_line:
            lines = [line for line in lines if line.shown.quantity >= offer.min_quantity]
        if offer.items:
            return [line for line in lines if line.id in offer.items]
        sells_subscriptions = any(
            p.period != "once" for item in self.catalogue.items for p in item.value.prices
        )
        if offer.scope == "everything" or not sells_subscriptions:
            return lines
        return [line for line in lines if bool(line.cost.yearly) == (offer.scope == "recurring")]

    def on_offer(self) -> list[Discount]:
        """What the buyer could still have by agreeing to a term or a condition, and the rules allow."""
        found = []
        for offer in sorted(self.catalogue.offers, key=lambda each: -each.value.percent):
            lines = self.covered_by(offer.value)
            is_had = self.is_earned(offer) and not self._might_be_added(offer, lines)
            if not lines or is_had or not is_big_enough(offer.value, self.lines):
                continue
            longer = Term(max(self.term.months, offer.value.min_term_months), uplift=self.term.uplift)
            rules = Limits.for_term(self._rules_on(offer.value, lines), longer.months)
            if all(offer.value.percent <= each.amount for each in rules.bounds):
                same = longer.months == self.term.months
                costs = (
                    each.cost if same else longer.cost(each.shown.amount, each.shown.period) for each in lines
                )
                base = self._part(total_of(costs), offer.value)
                found.append(self._described(offer, offer.value.percent, base, lines))
        return found

    def _might_be_added(self, offer: Suggested[Offer], lines: Sequence[Line]) -> bool:
        """It lost only to one that is earned another way: by the term and not by the size, say."""
        applied = {each.id for each in self.applied}
        others = [e.value for e in self.catalogue.offers if e.id in applied and not _is_a_waiver(e.value)]
        rivals = [each for each in others if any(line in lines for line in self.covered_by(each))]
        is_apart = all(bool(each.min_term_months) != bool(offer.value.min_term_months) for each in rivals)
        return offer.id not in applied and bool(rivals) and is_apart

    def _apply(self, offer: Suggested[Offer]) -> None:
        value, lines = offer.value, self.covered_by(offer.value)
        if offer.id not in self.order.accepted and not _is_a_waiver(value):
            lines = [line for line in lines if self.net[line.id] == line.cost]
        lines = [line for line in lines if self.net[line.id].total]
        if not lines:
            return
        percent = self._within(value.percent, lines, self._rules_on(value, lines), offer.id)
        if percent:
            parts = {line.id: self._part(self.net[line.id], value) for line in lines}
            self.applied.append(self._described(offer, percent, total_of(parts.values()), lines))
            self._take(percent, parts)

    def _rules_on(self, offer: Offer, lines: Sequence[Line]) -> list[Bound]:
        """A sheet's own limit is only on what a rep adds. A waiver bows only to a rule that names it."""
        clauses = {each.id for each in self.catalogue.clauses}
        rules = (
            each for each in self.limits.on(_named(lines), "largest discount") if each.source not in clauses
        )
        return [each for each in rules if each.items or not _is_a_waiver(offer)]

    def _part(self, cost: Cost, offer: Offer) -> Cost:
        if offer.first_year_only and self.term.months > 12:
            return Cost(once=cost.once, first=cost.first)
        return cost

    def _described(
        self, offer: Suggested[Offer], percent: Decimal, base: Cost, lines: Sequence[Line]
    ) -> Discount:
        money, amount = Sums(self.order.currency), to_cents(base.total * percent / 100)
        names = listed(line.shown.description for line in lines)
        name = f"{names} waived" if percent == 100 else f"{percentage(percent)} discount"
        basis = f"{percentage(percent)} of {money(to_cents(base.total))}"
        return Discount(
            id=offer.id,
            description=name + " in the first year" * offer.value.first_year_only,
            percent=percent,
            amount=amount,
            lines=tuple(line.id for line in lines),
            confirmed=offer.is_confirmed or self.order.is_released,
            condition=offer_condition(offer.value, money),
            proviso=offer.value.condition,
            working=f"{basis} = {money(amount)}",
            basis=basis,
            sums=tuple(money.written),
            inputs=Inputs(facts=offer.fact_ids, set_by=self.order.decided_by.get(offer.id)),
        )

    def _take(self, percent: Decimal, parts: dict[str, Cost]) -> None:
        self.taken += total_of(parts.values()).percent(percent).rounded()
        for line_id, part in parts.items():
            self.net[line_id] -= part.percent(percent)

    def _within(
        self, percent: Decimal, lines: Sequence[Line], bounds: Sequence[Bound], subject: str
    ) -> Decimal:
        """The percentage that leaves no line further below list than a bound allows."""
        room = []
        for bound in bounds:
            meant = [line for line in lines if not bound.items or names_line(bound, _named([line])[0])]
            if bound.kind == "largest discount":
                left = [(line, self.net[line.id].total) for line in meant]
                room += [
                    (100 - (100 - bound.amount) * line.at_list / net, bound) for line, net in left if net
                ]
            elif base := self._net_of(meant).total:
                room.append((100 * (bound.amount - self._given_by_price()) / base, bound))
        most, tightest = min(room, key=lambda each: each[0], default=(percent, None))
        if tightest is None or percent <= most:
            return percent
        effect = f"Changed a {percentage(percent)} discount to {percentage(cents_below(most))}."
        self.enforced.append(Enforced(source=tightest.source, effect=effect, subject=subject))
        return cents_below(most)

    def _give_percent(self, asked: Decimal) -> None:
        """In place of any that the lines earned."""
        lines = self._discountable()
        bounds = [
            each
            for kind in ("largest discount", "largest sum off")
            for each in self.limits.on(_named(lines), kind)
        ]
        if not lines or not (percent := self._within(asked, lines, bounds, DISCOUNT)):
            return
        money, base = Sums(self.order.currency), self._net_of(lines).total
        amount = to_cents(base * percent / 100)
        basis = f"{percentage(percent)} of {money(base)}"
        self._record(f"{percentage(percent)} discount", percent, amount, basis, money, lines)
        self._take(percent, {line.id: line.cost for line in lines})

    def _give_credit(self, given: Concession) -> None:
        """Off the first year, on top of what the lines earned."""
        lines, money = self._discountable(), Sums(self.order.currency)
        lines = [line for line in lines if line.cost.yearly] if given.free_months else lines
        if not lines:
            return
        at_list, net = sum((line.at_list for line in lines), ZERO), self._net_of(lines)
        bound, most = self._most_credit(lines, at_list, net.total)
        if given.free_months:
            monthly = net.first / min(self.term.months, 12)
            asked = min(given.free_months, self.term.months)
            months = min(asked, int(most / monthly)) if bound and monthly else asked
            amount, name = to_cents(min(monthly * months, net.total)), f"{counted(months, 'month')} free"
            basis = f"{months} of {self.term.months} months"
            effect = f"Changed {counted(asked, 'free month')} to {months}." if months < asked else None
        else:
            whole = total_of(line.cost for line in self.lines).total - self.taken.total
            sum_off = min(given.sum_off or ZERO, net.total if self.order.discounted else whole)
            amount, name = min(sum_off, most) if bound else sum_off, "One-time discount"
            basis = ""
            was = format_money(sum_off, self.order.currency)
            effect = f"Changed {was} off to {money(amount)}." if amount < sum_off else None
        if bound and effect:
            self.enforced.append(Enforced(source=bound.source, effect=effect, subject=DISCOUNT))
        if amount:
            self.credit = amount
            percent = percent_of(at_list - to_cents(net.total) + amount, at_list)
            self._record(name, percent, amount, basis, money, lines)

    def _most_credit(
        self, lines: Sequence[Line], at_list: Decimal, net: Decimal
    ) -> tuple[Bound | None, Decimal]:
        named = _named(lines)
        room = [
            (at_list * b.amount / 100 - (at_list - net), b) for b in self.limits.on(named, "largest discount")
        ]
        room += [(b.amount - self._given_by_price(), b) for b in self.limits.on(named, "largest sum off")]
        most, bound = min(room, key=lambda each: each[0], default=(net, None))
        return bound, cents_below(most)

    def _discountable(self) -> list[Line]:
        """A line that a rule says is never discounted is left out, where that leaves any."""
        lines = conceded_on(self.lines, self.order)
        never = [
            each
            for each in self.limits.on(_named(lines), "largest discount")
            if each.items and not each.amount
        ]
        others = [line for line in lines if not any(names_line(each, _named([line])[0]) for each in never)]
        return others or lines

    def _given_by_price(self) -> Decimal:
        return sum((line.at_list - line.cost.total for line in self.lines), ZERO)

    def _net_of(self, lines: Sequence[Line]) -> Cost:
        return total_of(self.net[line.id] for line in lines)

    def _record(
        self, name: str, percent: Decimal, amount: Decimal, basis: str, money: Sums, lines: Sequence[Line]
    ) -> None:
        self.applied.append(
            Discount(
                id=DISCOUNT,
                description=name,
                percent=percent,
                amount=amount,
                lines=tuple(line.id for line in lines),
                condition=None,
                working=f"{basis} = {money(amount)}" if basis else f"{money(amount)} once",
                basis=basis,
                sums=tuple(money.written),
                inputs=Inputs(set_by=self.order.decided_by.get(DISCOUNT)),
            )
        )


def _is_a_waiver(offer: Offer) -> bool:
    return offer.percent == 100


def _named(lines: Sequence[Line]) -> list[Named]:
    return [(line.id, line.shown.description) for line in lines]
