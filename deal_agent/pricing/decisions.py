"""The rep's decisions about a deal's price. Each returns the price as it then stands."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import cast, get_args

from deal_agent.catalogue.editing import confirm_items
from deal_agent.catalogue.editing import set_coverage as set_list_coverage
from deal_agent.catalogue.ids import short_id
from deal_agent.catalogue.model import Period
from deal_agent.catalogue.typed import currency_code
from deal_agent.errors import InputError
from deal_agent.limits import Changes
from deal_agent.pricing import arguments, new_lines
from deal_agent.pricing.model import Pricing
from deal_agent.pricing.order import APPROVED, DISCOUNT, MINIMUM, SEEN, TAX, TERM, WEEKS, Wanted
from deal_agent.pricing.quote import Quote
from deal_agent.remedies import Action
from deal_agent.terms import set_terms
from deal_agent.workspace import Workspace
from memory.price_decisions import REVISION, PriceDecision, PriceDecisions

Typed = str | Decimal | int


def show_price(workspace: Workspace, deal: str) -> Pricing:
    return _quote(workspace, deal).pricing


def confirm_price(workspace: Workspace, deal: str, lines: Sequence[str] | None = None) -> Pricing:
    """Confirm these lines as they stand, with the items that they use. With none, confirm them all, and that
    nothing else heard on the calls belongs in the price."""
    quote = _quote(workspace, deal)
    pricing = quote.pricing
    if not pricing.lines:
        raise InputError(f"There is no line to confirm. {pricing.todos[0].text}", *pricing.todos[0].choices)
    known = {line.id: line.description for line in pricing.lines}
    named = {arguments.find_named(each, known, "line") for each in lines or ()}
    at_list = [each for each in quote.order.lines if each.id in (named or known) and each.own_price is None]
    # Confirming must not wave through what a seller offered.
    doubts = (each for each in quote.doubts if each.todo.kind != "concession")
    settled = [each for each in doubts if (each.line in named if named else each.line is None)]
    used = [each.id for each in at_list]
    used += [] if named else [each.id for each in pricing.discounts if each.id != DISCOUNT]
    unconfirmed = {each.id for each in quote.catalogue.items if not each.is_confirmed}
    unconfirmed |= {each.id for each in quote.catalogue.offers if not each.is_confirmed}
    with workspace.database.write():
        if ids := [each for each in used if each in unconfirmed]:
            confirm_items(workspace, ids, deal)
        if not named and quote.order.months and not quote.order.months_confirmed and pricing.per_year:
            _set_length(workspace, quote, quote.order.months, quote.order.weeks)
        decisions = [new_lines.at_list(quote, each) for each in at_list if not each.confirmed]
        seen = [*(each.key for each in settled), *(each.id for each in pricing.notes if not named)]
        _store(workspace, quote, *decisions, *(PriceDecision(subject=SEEN + each) for each in seen))
    return show_price(workspace, deal)


def add_line(
    workspace: Workspace,
    deal: str,
    name: str,
    *,
    quantity: Typed | None = None,
    amount: Typed | None = None,
    unit: str | None = None,
    period: str | None = None,
    currency: str | None = None,
    beside: bool = False,
) -> Pricing:
    """Put in an item of the price list, by name or id, or with `amount` a line at your own price.

    A plan takes the place of the deal's, unless it is to be sold `beside` it.
    """
    if period is not None and period not in get_args(Period):
        raise InputError(f'"{period}" is not a period; give one of {", ".join(get_args(Period))}.')
    quote, name = _quote(workspace, deal), " ".join(name.split())
    if currency:
        quote = replace(quote, named_currency=currency_code(currency))
        if quote.currency != quote.named_currency:
            raise InputError(f"This deal has lines in {quote.currency}; take them out, or keep to it.")
    count = None if quantity is None else arguments.parse_quantity(str(quantity))
    asked = Wanted("", count, cast(Period | None, period), " ".join((unit or "").split()) or None)
    known = {key: each.description or "" for key, each in quote.chosen.items()}
    known |= {key: each.value.name for key, each in quote.items.items()}
    if amount is None:
        see = quote.order.choice("See the price list", Action.LIST_ITEMS)
        own = quote.order.choice("Add it at your own price", Action.ADD_LINE, "amount", name=name)
        decision = new_lines.listed_line(
            quote, replace(asked, id=arguments.find_named(name, known, "item", see, own))
        )
    elif tax := arguments.tax_named(name):
        return _decide(
            workspace,
            quote,
            new_lines.tax_from_a_sum(quote, tax, new_lines.typed_sum(quote, str(amount))[0], asked),
        )
    elif not name or not name.isprintable():
        raise InputError('A line needs a name, such as "Data migration".')
    else:
        key = new_lines.same_line(name, known) or short_id("l", name.casefold())
        decision = new_lines.own_line(
            quote, replace(asked, id=key), known.get(key, name), *new_lines.typed_sum(quote, str(amount))
        )
    others = new_lines.plans_kept if beside else new_lines.plans_replaced
    decisions = [decision, *others(quote, decision.subject)]
    then = quote.after(*decisions)
    then.refuse_breach({decision.subject})
    answered = [each for each in then.doubts if each.line == decision.subject and amount is not None]
    return _decide(
        workspace, quote, *decisions, *(PriceDecision(subject=SEEN + each.key) for each in answered)
    )


def remove_line(workspace: Workspace, deal: str, name: str) -> Pricing:
    """Take out a line, a discount or the tax, or set a doubt aside. It is not suggested again."""
    quote = _quote(workspace, deal)
    pricing = quote.pricing
    known = {key: each.description or key for key, each in quote.chosen.items()}
    known |= {
        each.id: quote.items[each.id].value.name for each in quote.order.lines if each.id in quote.items
    }
    known |= {each.id: each.description for each in pricing.lines}
    known |= {each.id: each.description for each in pricing.discounts}
    asked_about = [each.subject for each in pricing.todos]
    known |= {key: quote.items[key].value.name for key in asked_about if key in quote.items}
    by_id = {*quote.items, *(each.todo.subject for each in quote.doubts), DISCOUNT, MINIMUM}
    by_id |= {each.id for each in quote.catalogue.offers} | {each.id for each in quote.catalogue.unread}
    if name.strip() in by_id:
        subject = name.strip()
    elif quote.order.tax and arguments.tax_named(name):
        subject = TAX
    else:
        subject = arguments.find_named(
            name, known, "line", quote.order.choice("See the price", Action.SHOW_PRICE)
        )
    return _decide(workspace, quote, PriceDecision(subject=subject, action="remove"))


def give_discount(workspace: Workspace, deal: str, percent: Typed) -> Pricing:
    """A percentage, "$5,000" or "2 months free" of your own, or the id of an offer that the buyer accepts."""
    quote, typed = _quote(workspace, deal), str(percent).strip()
    if offer := next((each for each in quote.catalogue.offers if each.id == typed.lower()), None):
        months = offer.value.min_term_months
        longer = Changes(months=months) if months > quote.pricing.term_months else Changes()
        then = replace(quote.after(PriceDecision(subject=offer.id)), changes=longer)
        then.refuse_breach({offer.id, TERM} if longer.months else {offer.id})
        if all(each.id != offer.id for each in then.pricing.discounts):
            raise InputError(
                "That offer would take nothing off: the order is too small for it, it is for other lines, "
                "or they have another discount. Change those first."
            )
        with workspace.database.write():
            if longer.months:
                _set_length(workspace, quote, months, None)
            _store(workspace, quote, PriceDecision(subject=offer.id))
        return show_price(workspace, deal)
    given = arguments.parse_discount(typed, quote.currency)
    arguments.check_credit(given, quote.pricing)
    decision = PriceDecision(
        subject=DISCOUNT, percent=given.percent, price=given.sum_off, months=given.free_months
    )
    quote.after(decision).refuse_breach({DISCOUNT})
    answered = [
        e for e in quote.doubts if any(c.action == Action.GIVE_DISCOUNT and c.asks for c in e.todo.choices)
    ]
    if sum(each.todo.kind == "concession" for each in answered) > 1:  # Nothing says which this one is.
        answered = [each for each in answered if each.todo.kind != "concession"]
    return _decide(workspace, quote, decision, *(PriceDecision(subject=SEEN + each.key) for each in answered))


def set_coverage(
    workspace: Workspace, deal: str, name: str, *, on: Sequence[str] = (), not_on: Sequence[str] = ()
) -> Pricing:
    """Say which lines a discount, or a fee that is a percentage of other lines, is on. Either list may be
    left to be the rest. What is said of the price list's own percentages holds for every deal."""
    if not (on or not_on):
        raise InputError("Name the lines that it is on, or those that it is not on.")
    quote = _quote(workspace, deal)
    pricing, given = quote.pricing, quote.decisions.get(DISCOUNT)
    known = {key: each.value.name for key, each in quote.items.items() if each.value.share}
    known |= {each.id: "" for each in quote.catalogue.offers} | {
        e.id: e.description for e in pricing.discounts
    }
    subject = arguments.find_named(name, known, "discount or percentage fee")
    sold = {each.id: each.description for each in pricing.lines if each.id not in (subject, MINIMUM)}
    # An option's lines are not the deal's, and come by their ids.
    inside, outside = (
        [e if e in quote.items else arguments.find_named(e, sold, "line") for e in arguments.names_in(typed)]
        for typed in (on, not_on)
    )
    inside = inside or [each for each in sold if each not in outside]
    outside = [each for each in outside or sold if each not in inside]
    if subject != DISCOUNT or given is None:
        set_list_coverage(workspace, subject, inside, outside, deal)
        return show_price(workspace, deal)
    if not sold.keys() & {*inside}:
        remove = quote.order.choice("Take the discount out", Action.REMOVE_LINE, name=DISCOUNT)
        raise InputError("That leaves the discount on no line of this deal; name one.", remove)
    decision = given.model_copy(update={"lines": tuple(inside)})
    quote.after(decision).refuse_breach({DISCOUNT})
    return _decide(workspace, quote, decision)


def approve_discount(
    workspace: Workspace, deal: str, name: str | None = None, *, by: str | None = None
) -> Pricing:
    """Approve what awaits it, up to its present size. `name` picks one line, the discount or the term."""
    quote = _quote(workspace, deal)
    pricing = quote.pricing
    waiting = {line.id: (line.description, line.percent_off) for line in pricing.lines if line.needs_approval}
    waiting |= {
        each.id: (each.description, each.percent) for each in pricing.discounts if each.needs_approval
    }
    if any((each.kind, each.subject) == ("approval", TERM) for each in pricing.todos):
        waiting[TERM] = (TERM, None)
    if not waiting:
        raise InputError(
            "Nothing in this price awaits approval.", quote.order.choice("See the price", Action.SHOW_PRICE)
        )
    names = {key: description for key, (description, _) in waiting.items()}
    approvals = [
        PriceDecision(
            subject=APPROVED + key,
            percent=waiting[key][1],
            months=pricing.term_months if key == TERM else None,
            description=" ".join((by or "").split()) or None,
        )
        for key in ([arguments.find_named(name, names, "approval awaited for")] if name else waiting)
    ]
    return _decide(workspace, quote, *approvals)


def set_contract_length(workspace: Workspace, deal: str, length: str | int) -> Pricing:
    """Months, or words such as "2 years" or "16 weeks". The deal's terms hold the same value."""
    months, weeks = arguments.parse_length(str(length))
    quote = _quote(workspace, deal)
    replace(quote, changes=Changes(months=months)).refuse_breach({TERM})
    _set_length(workspace, quote, months, weeks)
    return show_price(workspace, deal)


def set_tax(workspace: Workspace, deal: str, rate: Typed, *, name: str | None = None) -> Pricing:
    """The percentage that is added to this deal's total, in place of the price list's."""
    if (percent := arguments.parse_percent(str(rate))) is None:
        raise InputError(f'"{rate}" is not a rate of tax; give a percentage from 0 to 100, as in 20.')
    quote, called = _quote(workspace, deal), " ".join((name or "").split())
    if not called.isprintable():
        raise InputError('A tax needs a plain name, such as "VAT".')
    return _decide(
        workspace,
        quote,
        PriceDecision(subject=TAX, percent=percent, description=called or quote.pricing.tax_name),
    )


def _quote(workspace: Workspace, deal: str) -> Quote:
    return Quote.load(workspace, workspace.memory.reflect(workspace.memory.deals.get(deal)))


def _store(workspace: Workspace, quote: Quote, *decisions: PriceDecision) -> None:
    signed = {"actor": workspace.actor, "revision": REVISION}
    with workspace.database.write():
        for decision in decisions:
            PriceDecisions(workspace.database).add(quote.state.deal.id, decision.model_copy(update=signed))


def _set_length(workspace: Workspace, quote: Quote, months: int, weeks: int | None) -> None:
    """The deal's terms hold the months. Only the price needs the weeks."""
    with workspace.database.write():
        if weeks or WEEKS in quote.decisions:
            _store(workspace, quote, PriceDecision(subject=WEEKS, months=months, weeks=weeks))
        set_terms(workspace, quote.state.deal.name, months=months)


def _decide(workspace: Workspace, quote: Quote, *decisions: PriceDecision) -> Pricing:
    _store(workspace, quote, *decisions)
    return show_price(workspace, quote.state.deal.name)
