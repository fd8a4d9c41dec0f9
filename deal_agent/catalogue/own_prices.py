"""Reads a price in a fact for one deal as taking the place of a listed item's.

Only a sentence that names the item and no more is taken. Any other word may make it another charge, as in
"Freight to Denmark", and the rep is asked."""

from collections.abc import Sequence
from decimal import Decimal

from deal_agent.catalogue.collecting import Collected
from deal_agent.catalogue.model import Item, Tier
from deal_agent.catalogue.rates import Rate
from deal_agent.catalogue.sums import sums_in
from deal_agent.catalogue.vocabulary import naming_words, same_unit
from deal_agent.suggestions import Origin
from deal_agent.text.phrases import any_phrase

_A_CONDITION = any_phrase(
    r"if, when, unless, until, provided, before, after, by, not, never, more, \w+n['’]t"
)
_WHOSE = any_phrase(r"(?:for|on) (?:you|(?:this|your) \w+|(?-i:[A-Z])\w+)")
_IS_INCLUDED = any_phrase("(?:is|are) included")
# Outside these shares of the list price, a bare sum is more likely for another unit or period.
_LEAST_SHARE, _MOST_SHARE = Decimal("0.2"), Decimal("1.5")


def take_own_price(origin: Origin, rates: Sequence[Rate], collected: Collected) -> bool:
    """Whether the sentence is about a listed item. It never adds a second item for the same thing."""
    named = collected.names.named_in(origin.words)
    if named and not rates and _IS_INCLUDED.search(origin.words):
        collected.add_unread(origin, items=named)
        return True
    if not (named and rates):
        for rate in rates:  # it was quoted for this deal, so it is probably wanted
            rate.need = rate.need or "sometimes"
        return False
    listed = collected.known[named[0]]
    if len(named) == 1 and len(rates) == 1 and (item := _repriced(listed, rates[0], origin.words)):
        collected.add_item(item, origin, id_=named[0])
    else:
        collected.add_unread(origin, items=named)
    return True


def _repriced(item: Item, rate: Rate, sentence: str) -> Item | None:
    before = _WHOSE.sub("", sentence[: sums_in(sentence)[0].start]) if sums_in(sentence) else sentence
    says_more = naming_words(before) - naming_words(f"{item.name} plan") or _A_CONDITION.search(sentence)
    if not item.prices or rate.amount is None or rate.doubts or rate.band or rate.term or says_more:
        return None
    price = item.prices[0]
    amounts = [price.base] if price.base else [tier.amount for tier in price.tiers if tier.amount is not None]
    is_in_range = amounts and min(amounts) * _LEAST_SHARE <= rate.amount <= max(amounts) * _MOST_SHARE
    is_said_in_full = rate.basis.period or (price.period == "once" and price.unit in (None, "order"))
    if rate.currency != price.currency or rate.basis.period not in (None, price.period):
        return None
    if rate.basis.unit and (price.base or not same_unit(rate.basis.unit, price.unit or item.name)):
        return None
    if not (is_in_range or (is_said_in_full and (rate.basis.unit or price.unit in (None, "order")))):
        return None
    own = {"base": rate.amount} if price.base else {"tiers": (Tier(up_to=None, amount=rate.amount),)}
    changes = {**own, "min_term_months": min(each.min_term_months for each in item.prices)}
    return item.model_copy(update={"prices": (price.model_copy(update=changes),)})
