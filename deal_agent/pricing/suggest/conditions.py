"""Whether the calls touch on a sheet's words that code cannot check: a condition, or an unread sum."""

from collections.abc import Iterator

from deal_agent.catalogue.model import Offer
from deal_agent.pricing.model import Pricing
from deal_agent.pricing.order import Order
from deal_agent.pricing.suggest.hearing import Doubt, Hearing
from deal_agent.pricing.totals import unread_in
from deal_agent.pricing.wording import percentage
from deal_agent.reader.orders.offered import PERIODS
from deal_agent.reader.orders.speech import stems_in, words_in
from deal_agent.remedies import Action
from deal_agent.todos import Todo

_ALIKE = 0.3
_RECENT = 30  # sentences


def about_offers(pricing: Pricing, order: Order, hearing: Hearing) -> Iterator[Doubt]:
    """One that may well be due, and waits only for a condition, or for leave to be added to another."""
    waiting = {each.id for each in pricing.offers}
    for each in (each for each in hearing.catalogue.offers if each.id not in order.removed):
        offer, off = each.value, f"{percentage(each.value.percent)} off"
        if offer.min_term_months > pricing.term_months or each.id not in waiting:
            continue
        if offer.condition is None:
            text = f"Do they get {off} as well as their other discount?"
        elif _is_partly_met(offer) or _came_up(offer.condition, pricing, hearing):
            text = f"Do they qualify for {off}, “{offer.condition}”?"
        else:
            continue
        choices = (
            order.choice("They do", Action.GIVE_DISCOUNT, percent=each.id),
            order.choice("They do not", Action.REMOVE_LINE, name=each.id),
        )
        yield Doubt(
            Todo(kind="discount", subject=each.id, text=text, blocking=True, choices=choices), each.id
        )


def about_unread_sums(pricing: Pricing, order: Order, hearing: Hearing) -> Iterator[Doubt]:
    for each in hearing.catalogue.unread:
        is_open = not (each.items or each.bears_on_all or each.is_no_charge or each.id in order.removed)
        if is_open and _is_echoed(_telling(each.origin.words, pricing), hearing):
            yield Doubt(unread_in(hearing.catalogue, order, each), each.id)


def _is_partly_met(offer: Offer) -> bool:
    """By what code can check, or perhaps by a count that it cannot, as in "any two modules"."""
    counts = any(each.kind == "count" for each in words_in(offer.condition or ""))
    return counts or bool(offer.min_term_months or offer.min_quantity or offer.min_spend)


def _came_up(condition: str, pricing: Pricing, hearing: Hearing) -> bool:
    """In its own words in any call, or in others where the deal was struck."""
    telling = _telling(condition, pricing)
    if _is_echoed(telling, hearing):
        return True
    if not (telling and hearing.sentences and (embedder := hearing.embedder())):
        return False
    gist = " ".join(each.text for each in words_in(condition) if each.stem in telling)
    recent = [
        " ".join(word.text for word in each.words if word.stem) for each in hearing.sentences[-_RECENT:]
    ]
    meant, *said = embedder.embed([gist, *recent])
    return any(float(meant @ each) >= _ALIKE for each in said)


def _telling(words: str, pricing: Pricing) -> set[str]:
    known = stems_in(" ".join([*PERIODS, *(f"{e.description} {e.unit or ''}" for e in pricing.lines)]))
    return {each for each in stems_in(words) if each.isalpha() and len(each) > 2} - known


def _is_echoed(telling: set[str], hearing: Hearing) -> bool:
    """Whether one sentence holds a fair part of these words."""
    shared = (len(telling & {word.stem for word in each.words}) for each in hearing.sentences)
    return any(each > 1 or (each and len(telling) <= 4) for each in shared)
