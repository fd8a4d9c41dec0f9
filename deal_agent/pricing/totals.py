"""`price`: from a catalogue, an order and its limits to the totals. It reads no text and no ledger."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from deal_agent.catalogue.model import Catalogue, Clause, Unread
from deal_agent.catalogue.todos import unread_todo
from deal_agent.limits import Bound
from deal_agent.pricing.approvals import approval_todos, vetted_discounts, vetted_lines
from deal_agent.pricing.bounds import Limits, payment_within, term_within
from deal_agent.pricing.budget import budget_fit, ways_to_fit
from deal_agent.pricing.confirmation import confirmation, unseen_notes
from deal_agent.pricing.coverage import coverage_todos
from deal_agent.pricing.discounts import Discounts
from deal_agent.pricing.lines import Lines
from deal_agent.pricing.model import Pricing
from deal_agent.pricing.money import ZERO, Term, to_cents, total_of
from deal_agent.pricing.order import TERM, Order
from deal_agent.remedies import Action, Remedy
from deal_agent.todos import Todo

USUAL_TERM_MONTHS = 12


def price(catalogue: Catalogue, order: Order, limits: Sequence[Bound] = ()) -> Pricing:
    """Whatever is beyond a limit is brought within it, and listed in `enforced`."""
    pricing = _reckoned(catalogue, order, limits)
    if pricing.budget is None or pricing.budget.fits:
        return pricing
    ways = ways_to_fit(catalogue, order, pricing, lambda other: _reckoned(catalogue, other, limits))
    return pricing.model_copy(update={"budget": pricing.budget.model_copy(update={"remedies": tuple(ways)})})


def _reckoned(catalogue: Catalogue, order: Order, bounds: Sequence[Bound]) -> Pricing:
    months, on_term = term_within(order.months or _assumed_months(catalogue, order), bounds)
    term = Term(months, None if on_term else order.weeks, _amount(catalogue, "yearly uplift") or ZERO)
    limits = Limits.for_term(bounds, months)
    listed_days = _amount(catalogue, "payment days")
    asked_days = (
        order.payment_days if order.payment_days is not None or listed_days is None else int(listed_days)
    )
    payment_days, on_payment = payment_within(asked_days, limits)

    lines = Lines(catalogue, order, term, limits)
    discounts = Discounts(catalogue, order, term, limits, lines.priced)
    unknowns = [
        *order.doubts,
        *(each for each in lines.unknowns if all(e.subject != each.subject for e in order.doubts)),
        *_unread(catalogue, order),
        *coverage_todos(discounts),
        *_too_short(catalogue, order, lines),
    ]
    pricing = Pricing(
        deal=order.deal,
        currency=order.currency,
        term_months=months,
        term_confirmed=order.months_confirmed,
        payment_days=payment_days,
        lines=vetted_lines(discounts),
        discounts=vetted_discounts(discounts),
        offers=tuple(discounts.on_offer()),
        uncounted=tuple(lines.uncounted),
        notes=unseen_notes(catalogue, order),
        complete=bool(lines.priced) and not unknowns,
        enforced=(*on_term, *on_payment, *lines.enforced, *discounts.enforced),
    )
    if not pricing.lines:
        open_ = [each for each in catalogue.unread if each.bears_on_all and each.id not in order.removed]
        unread = [unread_in(catalogue, order, each) for each in open_ if not catalogue.items]
        todos = unknowns or unread or [_what_is_sold(catalogue, order)]
        return pricing.model_copy(update={"todos": tuple(todos)})
    pricing = _with_tax(_with_totals(pricing, discounts), catalogue, order)
    # Part of a price says nothing about whether the whole fits.
    fit, about_budget = budget_fit(order, pricing) if pricing.complete else (None, [])
    approvals = approval_todos(order, pricing.lines, pricing.discounts)
    todos = [*unknowns, *approvals, *about_budget, *confirmation(catalogue, order, pricing)]
    return pricing.model_copy(update={"budget": fit, "todos": tuple(todos)})


def _with_totals(pricing: Pricing, discounts: Discounts) -> Pricing:
    net, credit = total_of(line.cost for line in discounts.lines) - discounts.taken, discounts.credit
    totals = {
        "one_off": net.once + net.last - (ZERO if net.yearly else credit),
        "due_at_the_end": net.last,
        "per_year": net.yearly,
        "first_year": net.first_year - credit,
        "total": net.total - credit,
    }
    rounded = {name: to_cents(max(ZERO, amount)) for name, amount in totals.items()}
    return pricing.model_copy(update={**rounded, "credit": credit})


def _with_tax(pricing: Pricing, catalogue: Catalogue, order: Order) -> Pricing:
    clauses = [each.value for each in catalogue.clauses if each.value.kind.startswith("tax")]
    if order.tax is None and not clauses:
        return pricing
    name = order.tax.name if order.tax else next((each.name for each in clauses if each.name), "tax")
    rates = {each.amount for each in clauses if each.amount is not None}
    percent = order.tax.percent if order.tax else rates.pop() if len(rates) == 1 else None
    kinds = {each.kind for each in clauses}
    included = order.tax is None and "tax included" in kinds and "tax excluded" not in kinds
    total = pricing.total or ZERO
    tax = None if included or percent is None else to_cents(total * percent / 100)
    with_tax = total if included else None if tax is None else total + tax
    return pricing.model_copy(
        update={
            "tax_name": name,
            "tax_percent": percent,
            "tax_included": included,
            "tax": tax,
            "total_with_tax": with_tax,
        }
    )


def _clauses(catalogue: Catalogue, kind: str) -> list[Clause]:
    return [each.value for each in catalogue.clauses if each.value.kind == kind]


def _amount(catalogue: Catalogue, kind: str) -> Decimal | None:
    return next((each.amount for each in reversed(_clauses(catalogue, kind))), None)


def _assumed_months(catalogue: Catalogue, order: Order) -> int:
    sold = {each.id for each in order.lines}
    prices = [item.value.prices for item in catalogue.items if item.id in sold and item.value.prices]
    needed = [min(price.min_term_months for price in each) for each in prices]
    return max([USUAL_TERM_MONTHS, int(_amount(catalogue, "minimum term") or 0), *needed])


def _too_short(catalogue: Catalogue, order: Order, lines: Lines) -> Iterator[Todo]:
    least, months = int(_amount(catalogue, "minimum term") or 0), lines.term.months
    if (
        months < least
        and order.approved.get(TERM) != months
        and any(each.cost.yearly for each in lines.priced)
    ):
        choices = (
            order.choice(f"Make it {least} months", Action.SET_CONTRACT_LENGTH, length=str(least)),
            order.choice("Record the approval", Action.APPROVE_DISCOUNT, name=TERM),
        )
        text = f"Who approved a term of {months} months? The price list's minimum is {least}."
        yield Todo(kind="approval", subject=TERM, text=text, blocking=True, choices=choices)


def _unread(catalogue: Catalogue, order: Order) -> Iterator[Todo]:
    at_list = {each.id: each.quantity for each in order.lines if each.own_price is None}
    settled = order.removed | order.seen
    for each in (each for each in catalogue.unread if at_list and each.id not in settled):
        if each.bears_on_all or any(_is_in_doubt(each, at_list[e]) for e in each.items if e in at_list):
            yield unread_in(catalogue, order, each)


def _is_in_doubt(unread: Unread, quantity: Decimal | None) -> bool:
    if unread.unless_within is None:
        return True
    least, most = unread.unless_within
    return quantity is not None and not least <= quantity <= (most or quantity)


def unread_in(catalogue: Catalogue, order: Order, unread: Unread) -> Todo:
    """The catalogue's choices settle it for every deal, and these for this one alone."""
    todo = unread_todo(unread, catalogue, order.deal)
    other_rows = [
        choice
        for id_ in (unread.items if unread.unless_within else ())
        for choice in (
            order.choice("Change the number", Action.ADD_LINE, "quantity", name=id_),
            order.choice("Put in another row", Action.ADD_LINE, "name", "quantity"),
            order.choice("Take this one out", Action.REMOVE_LINE, name=id_),
        )
    ]
    here = (
        order.choice("It changes nothing in this deal", Action.REMOVE_LINE, name=unread.id),
        order.choice("Add a line for it to this deal", Action.ADD_LINE, "name", "amount"),
        order.choice("Give a discount for it in this deal", Action.GIVE_DISCOUNT, "percent"),
    )
    return todo.model_copy(update={"choices": (*other_rows, *todo.choices, *here)})


def _what_is_sold(catalogue: Catalogue, order: Order) -> Todo:
    if catalogue.items:
        text = "What are they buying? No call names an item of the price list."
        choices: tuple[Remedy, ...] = (
            order.choice("Put in an item", Action.ADD_LINE, "name", "quantity"),
            order.choice("See the price list", Action.LIST_ITEMS),
        )
    else:
        text = "What does it cost? There is no price list yet."
        choices = (order.choice("Add a line at your own price", Action.ADD_LINE, "name", "amount"),)
    return Todo(kind="line", subject="none", text=text, blocking=True, choices=choices)
