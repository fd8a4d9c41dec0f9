"""Makes the decision that puts a line in, from what a person typed and what the calls give."""

from dataclasses import replace
from decimal import Decimal

from deal_agent.catalogue.sums import currency_meant
from deal_agent.errors import InputError
from deal_agent.pricing import arguments
from deal_agent.pricing.charges import needs_quantity
from deal_agent.pricing.decided_lines import listed_amounts
from deal_agent.pricing.money import Term
from deal_agent.pricing.order import TAX, Wanted
from deal_agent.pricing.quote import Quote
from deal_agent.reader.orders.speech import stems_in
from deal_agent.remedies import Action
from memory.price_decisions import PriceDecision

_KINDS_OF_NAME = stems_in("plan licence license subscription fee")


def _heard(quote: Quote, item_id: str, *, or_guessed: bool = False) -> Wanted:
    """What the calls give for an item, were it sold. A guess is no ground for a decision."""
    if item_id not in quote.chosen:
        name = quote.items[item_id].value.name
        quote = quote.after(PriceDecision(subject=item_id, description=name), *plans_replaced(quote, item_id))
    line = next(each for each in quote.suggestion.lines if each.id == item_id)
    return replace(line, quantity=None) if item_id in quote.suggestion.guessed and not or_guessed else line


def at_list(quote: Quote, line: Wanted) -> PriceDecision:
    item = quote.items[line.id].value
    return PriceDecision(
        subject=line.id,
        description=item.name,
        quantity=line.quantity,
        unit=line.unit,
        period=line.per,
        currency=quote.currency,
        listed=listed_amounts(item, quote.currency),
        heard=_heard(quote, line.id, or_guessed=True).quantity,
    )


def listed_line(quote: Quote, asked: Wanted) -> PriceDecision:
    earlier = quote.chosen.get(asked.id)
    if earlier and (asked.id not in quote.items or (earlier.price is not None and asked.quantity)):
        # A new quantity keeps the rep's price. Where that is one sum for them all, only their number moves.
        number = {"heard" if earlier.heard else "quantity": asked.quantity} if asked.quantity else {}
        return earlier.model_copy(update={**number, "period": asked.per or earlier.period})
    item, heard = quote.items[asked.id].value, _heard(quote, asked.id)
    periods = {each.period for each in item.prices}
    is_a_volume = "once" in periods or item.role == "usage" or any(each.included for each in item.prices)
    if asked.per and periods and asked.per not in periods and not is_a_volume:
        raise InputError(
            f"{item.name} is listed by the {item.prices[0].period}; for another period, give your own price."
        )
    if item.prices and all(each.currency != quote.currency for each in item.prices):
        _check_currency(quote, item.prices[0].currency, is_firm=True)
    kept = earlier if earlier and earlier.price is None else None
    unit = asked.unit or (kept.unit if kept else None)
    quantity = asked.quantity or (quote.hearing.count_of(unit) if unit else None)
    quantity = quantity or _for_the_last_plan(quote, asked.id, heard.quantity) or heard.quantity
    quantity = quantity or (earlier.quantity if earlier else None)
    if quantity is None and not any(map(needs_quantity, item.prices)) and not unit:
        quantity = Decimal(1)
    per = asked.per or (kept.period if kept and asked.quantity else heard.per)
    return at_list(quote, Wanted(asked.id, quantity, per, unit))


def _for_the_last_plan(quote: Quote, item_id: str, heard: Decimal | None) -> Decimal | None:
    """A number that the rep gave goes with them to another plan that is counted the same way."""
    units = {each.unit for each in quote.items[item_id].value.prices}
    for replaced in plans_replaced(quote, item_id):
        last, prices = quote.chosen[replaced.subject], quote.items[replaced.subject].value.prices
        is_their_own = heard is None or last.quantity != last.heard
        if last.price is None and is_their_own and units == {each.unit for each in prices}:
            return last.quantity
    return None


def own_line(quote: Quote, asked: Wanted, name: str, amount: Decimal, currency: str) -> PriceDecision:
    """A new price leaves the quantity, the unit and the period as they were."""
    now = next((each for each in quote.pricing.lines if each.id == asked.id), None)
    item, earlier = quote.items.get(asked.id), quote.chosen.get(asked.id)
    listed = next(iter(item.value.prices), None) if item else None
    size = (
        asked.quantity
        or (now.quantity if now else None)
        or (_heard(quote, asked.id).quantity if item else None)
    )
    if earlier and earlier.price is not None and earlier.heard and not asked.quantity:
        size = earlier.heard
    # A plan's fee or a tier's sum is one price for them all.
    is_one_sum = listed is not None and not asked.unit and (listed.mode == "flat" or bool(listed.base))
    if listed and listed.pack != 1 and not is_one_sum and not asked.unit:
        amount /= listed.pack
    unit = None if is_one_sum else asked.unit or (now.unit if now else listed.unit if listed else None)
    if size is None and unit and listed:
        give = quote.order.choice(
            "Give the quantity too", Action.ADD_LINE, "quantity", "amount", name=asked.id
        )
        raise InputError(f"No call says how many {name} is for; give the quantity too.", give)
    return PriceDecision(
        subject=asked.id,
        description=name,
        quantity=Decimal(1) if is_one_sum else size,
        price=amount,
        currency=currency,
        unit=unit,
        period=asked.per or (now.period if now else listed.period if listed else "once"),
        heard=size if is_one_sum else None,
    )


def plans_replaced(quote: Quote, item_id: str) -> list[PriceDecision]:
    """Choosing another plan replaces the first. Changing one of two that are sold leaves the other."""
    is_sold = any(each.id == item_id for each in quote.order.lines)
    rivals = [] if is_sold else _rival_plans(quote, item_id)
    return [PriceDecision(subject=each.id, action="remove") for each in rivals if each.id in quote.chosen]


def plans_kept(quote: Quote, item_id: str) -> list[PriceDecision]:
    return [at_list(quote, each) for each in _rival_plans(quote, item_id) if each.id not in quote.chosen]


def _rival_plans(quote: Quote, item_id: str) -> list[Wanted]:
    groups = {key: each.value.group for key, each in quote.items.items() if each.value.role == "plan"}
    sold = (each for each in quote.order.lines if each.id != item_id and {each.id, item_id} <= groups.keys())
    return [each for each in sold if groups[each.id] == groups[item_id]]


def same_line(name: str, known: dict[str, str]) -> str | None:
    """ "Team" at the rep's price is the Team plan, and no new line beside it."""
    exact = [key for key, each in known.items() if name.casefold() in (key, each.casefold())]
    telling = stems_in(name) - _KINDS_OF_NAME
    alike = [key for key, each in known.items() if telling and stems_in(each) - _KINDS_OF_NAME == telling]
    return next(iter(exact or alike), None)


def tax_from_a_sum(
    quote: Quote, tax: tuple[str, Decimal | None], amount: Decimal, asked: Wanted
) -> PriceDecision:
    """The rate that the sum comes to today, so that the tax follows the price when that changes."""
    name, percent = tax
    pricing = quote.pricing
    if percent is None:
        whole = Term(pricing.term_months).cost(amount * (asked.quantity or 1), asked.per or "once").total
        if not pricing.total or whole > pricing.total:
            give = quote.order.choice("Give the rate", Action.SET_TAX, "rate")
            raise InputError("That sum is no part of the price so far; give the tax as a rate.", give)
        exact = 100 * whole / pricing.total
        rounds_alike = (
            each
            for each in (round(exact, n) for n in range(12))
            if abs(each - exact) * pricing.total < Decimal("0.5")
        )
        percent = next(rounds_alike, exact)
    return PriceDecision(subject=TAX, description=name, percent=percent)


def typed_sum(quote: Quote, typed: str) -> tuple[Decimal, str]:
    amount, currency = arguments.parse_price(typed)
    currency = currency_meant(currency, typed, quote.currency)
    _check_currency(quote, currency)
    if not (currency := currency or quote.currency):
        raise InputError(f'In which currency? Write the price as in "{typed} USD" or "£{typed}".')
    return amount, currency


def _check_currency(quote: Quote, currency: str | None, *, is_firm: bool = False) -> None:
    if currency not in (None, quote.currency) and (is_firm or quote.order.lines):
        raise InputError(f"This deal is priced in {quote.currency}, not {currency}; use one currency.")
