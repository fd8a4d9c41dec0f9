"""What else was said that may change a price: its length, its currency, or how it is billed."""

from collections.abc import Collection, Iterator
from decimal import Decimal
from itertools import pairwise

from babel.numbers import get_currency_name

from deal_agent.catalogue.vocabulary import counts_alike
from deal_agent.pricing.model import Pricing
from deal_agent.pricing.order import TERM, Order
from deal_agent.pricing.suggest.conditions import about_offers, about_unread_sums
from deal_agent.pricing.suggest.hearing import SURE, Doubt, Hearing, heard_in
from deal_agent.pricing.totals import USUAL_TERM_MONTHS
from deal_agent.reader.orders.offered import PERIODS
from deal_agent.reader.orders.speech import stems_in
from deal_agent.remedies import Action, Remedy
from deal_agent.terms.model import ContractLength, Terms
from deal_agent.text.format import counted
from deal_agent.text.money import format_money
from deal_agent.todos import Todo
from memory import DealState
from memory.search.words import stems

_BY_THE_MONTH, _PAYS = stems_in("month monthly"), stems_in("pay billed invoiced")


def currency_heard(state: DealState, terms: Terms, listed: Collection[str]) -> str | None:
    """Of a list's several, the only one that the calls name, or else that of their budget."""
    if len(listed) < 2:
        return None
    said = {each for call in state.calls for turn in call.turns for each in stems(turn.text)}
    names = {code: stems(get_currency_name(code, locale="en").split()[-1]) for code in listed}
    named = [code for code in listed if said & {code.lower(), *names[code]}]
    theirs = terms.budget.value.currency if terms.budget else None
    return named[0] if len(named) == 1 else theirs if theirs in listed else None


def doubts_about(pricing: Pricing, order: Order, hearing: Hearing) -> Iterator[Doubt]:
    if pricing.lines:
        yield from _about_the_length(pricing, order, hearing)
        yield from _about_the_period(pricing, order, hearing)
        yield from _about_the_currency(pricing, order, hearing)
        yield from _about_billing(pricing, order, hearing)
        yield from about_offers(pricing, order, hearing)
        yield from about_unread_sums(pricing, order, hearing)


def _about_the_length(pricing: Pricing, order: Order, hearing: Hearing) -> Iterator[Doubt]:
    """A length that the deal's terms hold needs only not to be contradicted."""
    if order.months_confirmed or not pricing.per_year:
        return
    guesses, is_held = hearing.order.lengths, hearing.terms.length is not None
    used = (Decimal(order.weeks), True) if order.weeks else (Decimal(pricing.term_months), False)
    is_usual = not (order.weeks or any(line.period == "week" for line in pricing.lines))
    is_usual &= is_held or order.months in (None, USUAL_TERM_MONTHS)
    chance = sum(e.chance for e in guesses if (e.value, e.in_weeks) == used or (is_usual and not e.value))
    doubted = [(Decimal(each), False) for each in _lengths_since(hearing.terms)] if is_held else []
    if chance < (0.5 if is_held else SURE) or {*doubted} - {used}:
        lengths = dict.fromkeys([used, *((e.value, e.in_weeks) for e in guesses[:3] if e.value), *doubted])
        spelt = [counted(int(number), "week" if in_weeks else "month") for number, in_weeks in lengths]
        choices = [order.choice(each, Action.SET_CONTRACT_LENGTH, length=each) for each in spelt]
        choices.append(order.choice("Another length", Action.SET_CONTRACT_LENGTH, "length"))
        said = next((hearing.evidence(each.place) for each in guesses if each.place), None)
        text = f"How long is the contract? The total is for {spelt[0]}.{heard_in(said)}"
        todo = Todo(kind="contract length", subject=TERM, text=text, blocking=True, choices=tuple(choices))
        yield Doubt(todo, f"{TERM}-{len(hearing.state.calls)}")


def _lengths_since(terms: Terms) -> set[int]:
    """Those that were doubted after the one that holds."""
    months: set[int] = set()
    for step in terms.history:
        if isinstance(step.value, ContractLength):
            months = months | {step.value.months} if step.step == "doubted" else set()
    return months


def _about_the_period(pricing: Pricing, order: Order, hearing: Hearing) -> Iterator[Doubt]:
    """They order something for a length of time, and nothing in the price repeats."""
    line, heard = pricing.lines[0], hearing.order.lengths[0]
    is_open = pricing.complete and not (pricing.per_year or line.confirmed or line.condition)
    is_by_time = any(counts_alike(each.unit, " ".join(PERIODS)) for each in pricing.lines)
    if is_open and not is_by_time and (hearing.terms.length or heard.value):
        choices = (
            order.choice("It is paid once", Action.CONFIRM_PRICE, lines=(line.id,)),
            order.choice(
                "That many every month",
                Action.ADD_LINE,
                name=line.id,
                quantity=f"{line.quantity:f}",
                period="month",
            ),
            Remedy("Say how often the list charges it", Action.EDIT_ITEM, {"id": line.id}, ("period",)),
        )
        text = f"Is {line.description} paid only once? They gave a length of time."
        yield Doubt(Todo(kind="price", subject="period", text=text, blocking=True, choices=choices), "period")


def _about_the_currency(pricing: Pricing, order: Order, hearing: Hearing) -> Iterator[Doubt]:
    line = pricing.lines[0]
    listed = dict.fromkeys(p.currency for e in hearing.items if e.id == line.id for p in e.item.prices)
    is_chosen = any(each.inputs.set_by for each in pricing.lines)
    if len(listed) > 1 and not is_chosen and not currency_heard(hearing.state, hearing.terms, listed):
        choices = tuple(order.choice(each, Action.ADD_LINE, name=line.id, currency=each) for each in listed)
        text = f"Which currency do they pay in? {pricing.currency} was assumed."
        yield Doubt(
            Todo(kind="price", subject="currency", text=text, blocking=True, choices=choices), "currency"
        )


def _about_billing(pricing: Pricing, order: Order, hearing: Hearing) -> Iterator[Doubt]:
    """A price for a year may be one for paying by the year, which they may not mean to do."""
    said = (
        {word.stem for before, word in pairwise(each.words) if before.kind != "duration"}  # not "12 months"
        for each in hearing.sentences
        if each.is_buyers
    )
    monthly = any(each & _BY_THE_MONTH and each & _PAYS for each in said)
    for item in (each for each in hearing.items if monthly and pricing.term_months >= 12):
        by_term = {each.min_term_months: each for each in item.item.prices if each.currency == order.currency}
        is_open = any(each.id == item.id and not each.own_price for each in order.lines)
        if is_open and by_term.keys() == {0, 12}:
            amounts = [each.amount for each in by_term[0].tiers if each.amount]
            choices = [order.choice("Keep the yearly price", Action.CONFIRM_PRICE, lines=(item.id,))]
            choices += [
                order.choice(
                    f"Charge {format_money(each, order.currency)}",
                    Action.ADD_LINE,
                    name=item.id,
                    amount=f"{each:f}",
                    period=by_term[0].period,
                )
                for each in amounts
            ]
            key, text = f"billing-{item.id}", f"Is {item.item.name} at the yearly price, if they pay monthly?"
            todo = Todo(kind="price", subject=key, text=text, blocking=True, choices=tuple(choices))
            yield Doubt(todo, key, item.id)
