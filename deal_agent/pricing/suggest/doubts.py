"""What else was said that may change a price: a length, a currency, an offer's condition."""

from collections.abc import Collection, Iterator

from babel.numbers import get_currency_name

from deal_agent.pricing.model import Pricing
from deal_agent.pricing.order import TERM, Order
from deal_agent.pricing.suggest.conditions import about_offers, about_unread_sums
from deal_agent.pricing.suggest.hearing import Doubt, Hearing
from deal_agent.pricing.suggest.speech import stems_of
from deal_agent.remedies import Action, Remedy
from deal_agent.terms.model import ContractLength, Terms
from deal_agent.text.money import format_money
from deal_agent.todos import Todo
from memory import DealState

_BY_THE_MONTH, _PAYS = frozenset(stems_of("month monthly")), frozenset(stems_of("pay paid billed invoiced"))


def currency_heard(state: DealState, terms: Terms, listed: Collection[str]) -> str | None:
    """Of a list's several, the only one that the calls name, or else that of their budget."""
    if len(listed) < 2:
        return None
    said = {each for call in state.calls for turn in call.turns for each in stems_of(turn.text)}
    names = {code: stems_of(get_currency_name(code, locale="en"))[-1:] for code in listed}
    named = [code for code in listed if said & {code.lower(), *names[code]}]
    theirs = terms.budget.value.currency if terms.budget else None
    return named[0] if len(named) == 1 else theirs if theirs in listed else None


def weeks_heard(hearing: Hearing) -> int | None:
    """The length of a hire, where the buyer gave just one."""
    weeks = {count.amount for count in hearing.counts if count.time_unit == "week"}
    return int(weeks.pop()) if len(weeks) == 1 else None


def months_heard(hearing: Hearing) -> int | None:
    """The one length that the deal's terms were unsure of, if the last call spoke of it."""
    doubted = _lengths_doubted(hearing)
    return doubted.pop() if len(doubted) == 1 and doubted <= _lengths_spoken(hearing) else None


def _lengths_spoken(hearing: Hearing) -> set[int]:
    """In the last call. Once the buyer has given one, the seller's count only if they said yes to them."""
    last_call = (each for each in hearing.phrases if each.call is hearing.state.calls[-1])
    counts = (count for each in last_call if not (each.is_denied or each.is_refused) for count in each.counts)
    in_months = {"month": 1, "year": 12}
    said = [(e.phrase, int(e.amount * in_months[e.time_unit])) for e in counts if e.time_unit in in_months]
    if any(phrase.is_buyers and not phrase.is_question for phrase, _ in said):
        said = [(phrase, months) for phrase, months in said if phrase.is_buyers or phrase.is_agreed]
    return {months for _, months in said}


def _lengths_doubted(hearing: Hearing) -> set[int]:
    steps = [each for each in hearing.terms.history if isinstance(each.value, ContractLength)]
    is_cleared = any(each.step in ("cleared", "withdrawn") for each in steps)
    return set() if is_cleared else {e.value.months for e in steps if isinstance(e.value, ContractLength)}


def _lengths_since(hearing: Hearing) -> set[int]:
    """Those that were doubted after the one that holds."""
    months: set[int] = set()
    for step in hearing.terms.history:
        if isinstance(step.value, ContractLength):
            months = months | {step.value.months} if step.step == "doubted" else set()
    return months


def doubts_about(pricing: Pricing, order: Order, hearing: Hearing) -> Iterator[Doubt]:
    if pricing.lines:
        yield from _about_the_length(pricing, order, hearing)
        yield from _about_the_period(pricing, order, hearing)
        yield from _about_the_currency(pricing, order, hearing)
        yield from _about_billing(pricing, order, hearing)
        yield from about_offers(pricing, order, hearing)
        yield from about_unread_sums(pricing, order, hearing)


def _about_the_length(pricing: Pricing, order: Order, hearing: Hearing) -> Iterator[Doubt]:
    """A length is assumed without asking only where nobody spoke of another."""
    if order.months_confirmed or order.weeks or not pricing.per_year:
        return
    is_held = hearing.terms.length is not None
    months = _lengths_since(hearing) if is_held else _lengths_spoken(hearing) | _lengths_doubted(hearing)
    is_weekly = not is_held and any(line.period == "week" for line in pricing.lines)
    if months - {pricing.term_months} or is_weekly:
        lengths = sorted({pricing.term_months, *filter(None, months)})
        choices = [
            order.choice(f"{each} months", Action.SET_CONTRACT_LENGTH, length=str(each)) for each in lengths
        ]
        choices.append(order.choice("Another length", Action.SET_CONTRACT_LENGTH, "length"))
        text = f"How long is the contract? {pricing.term_months} months were assumed."
        todo = Todo(kind="contract length", subject=TERM, text=text, blocking=True, choices=tuple(choices))
        yield Doubt(todo, f"{TERM}-{len(hearing.state.calls)}")


def _about_the_period(pricing: Pricing, order: Order, hearing: Hearing) -> Iterator[Doubt]:
    """They order something for a length of time, and nothing in the price repeats."""
    named = [wish.phrase for wish in hearing.wishes if wish.stance == "wanted"]
    lengths = (e for e in hearing.counts if e.time_unit in ("week", "month", "year") and e.at)
    said = (
        e.phrase
        for e in lengths
        if e.phrase.words[e.at - 1].text == "for" and any(map(e.phrase.in_sentence_of, named))
    )
    line = pricing.lines[0]
    is_open = pricing.complete and not (pricing.per_year or line.confirmed or line.condition)
    if is_open and (hearing.terms.length or next(said, None)):
        choices = (
            order.choice("It is paid once", Action.CONFIRM_PRICE, lines=(line.id,)),
            Remedy("Say how often it is charged", Action.EDIT_ITEM, {"id": line.id}, ("period",)),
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
    said = (e for e in hearing.phrases if e.is_buyers and not (e.is_denied or e.is_question or e.counts))
    monthly = next((each for each in said if each.stems & _BY_THE_MONTH and each.stems & _PAYS), None)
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
