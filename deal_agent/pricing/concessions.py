"""What a seller offered aloud. It changes no price by itself, but the buyer will look for it."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from deal_agent.catalogue.model import Catalogue
from deal_agent.deals.descriptions import said as in_a_sentence
from deal_agent.pricing.model import LineItem, Pricing
from deal_agent.pricing.order import DISCOUNT, Order
from deal_agent.pricing.suggest.hearing import Doubt
from deal_agent.reader.embedding import Embedder
from deal_agent.reader.sentences import split_sentences
from deal_agent.reader.subjects import concession_chances
from deal_agent.remedies import Action
from deal_agent.text.assertions import limits
from deal_agent.text.prose import content_stems
from deal_agent.todos import Todo
from memory import Call, DealState, Evidence, Span
from memory.figures import find_figures
from memory.readings import quote_from

_LIKELY, _LIKELY_BY_WORDS = 0.6, 0.4
_CLOSING_TURNS = 12
_YES = re.compile(r"(?:yes|yeah|ok|okay|fine|sure|done|deal|agreed|all right)\b", re.IGNORECASE)
_RATES = ("tax rate", "yearly uplift")


def about_concessions(
    state: DealState, catalogue: Catalogue, order: Order, pricing: Pricing, embedder: Embedder | None
) -> Iterator[Doubt]:
    """One for each turn that a model takes for an offer, or that names a price which is not ours."""
    sums = _known_sums(catalogue, order, pricing)
    promised = [each.span for each in state.observed("commitment") if each.side == "seller"]
    for call in state.calls if pricing.lines else ():
        spans, turns = list(_sellers_words(call)), dict[int, list[Span]]()
        offers = _are_offers(tuple(map(call.text, spans)), embedder)
        for span, is_an_offer in zip(spans, offers, strict=True):
            text = call.text(span)
            figures = find_figures(text, call.date)
            cuts = {each.value for each in figures if each.kind == "percent"}
            percents = _known_percents(catalogue, pricing, any(each.kind != "percent" for each in figures))
            is_a_new_sum = any(each.kind == "money" and each.value not in sums for each in figures)
            if is_an_offer:
                is_open = not cuts or not cuts <= percents
            else:
                is_closing = call is state.calls[-1] and span.turn >= len(call.turns) - _CLOSING_TURNS
                is_open = (is_a_new_sum or (is_closing and not cuts <= percents)) and not limits(text)
                is_open &= is_closing or any(map(span.overlap, promised)) or bool(_named(text, pricing))
            if is_open:
                turns.setdefault(span.turn, []).append(span)
        for first, *rest in turns.values():
            whole = Span(call.id, first.turn, first.start, (rest or [first])[-1].end)
            yield _doubt(quote_from(call, whole), order, pricing)


def _sellers_words(call: Call) -> Iterator[Span]:
    """With whatever a buyer asked for, where the seller's next word is a yes."""
    for number, turn in enumerate(call.turns if call.kind == "call" else ()):
        sentences = [Span(call.id, number, *place) for place in split_sentences(turn.text)]
        if call.side_of(number) == "seller":
            yield from sentences
        elif turn.text.endswith("?") and _is_our_yes(call, number + 1):
            yield from sentences[-1:]


def _is_our_yes(call: Call, turn: int) -> bool:
    is_ours = turn < len(call.turns) and call.side_of(turn) == "seller"
    return is_ours and bool(_YES.match(call.turns[turn].text))


@lru_cache(maxsize=256)
def _are_offers(sentences: Sequence[str], embedder: Embedder | None) -> list[bool]:
    least = _LIKELY if embedder else _LIKELY_BY_WORDS
    return [chance >= least for chance in concession_chances(sentences, embedder)]


def _doubt(said: Evidence, order: Order, pricing: Pricing) -> Doubt:
    subject = f"{said.call}-{said.turn + 1}"
    line = _named(said.quote, pricing) or max(pricing.lines, key=lambda each: each.total)
    given = next((each.description for each in pricing.discounts if each.id == DISCOUNT), None)
    instead = f", in place of “{given}”" if given else ""
    choices = (
        order.choice(
            f"Give a percentage, or a sum or free months off the first year{instead}",
            Action.GIVE_DISCOUNT,
            "percent",
        ),
        order.choice(f"Set the price of {line.description}", Action.ADD_LINE, "amount", name=line.id),
        order.choice("State it in words, under the price", Action.CONCEDE, "text", concession=subject),
        order.choice("Keep the price as it is", Action.REMOVE_LINE, name=subject),
    )
    agreed = "" if said.side == "seller" else " Your side agreed."
    taken_off = ", ".join(each.description for each in pricing.discounts) or "no discount"
    text = f"{in_a_sentence(said)}{agreed} They will look for that in the offer, whose price has {taken_off}."
    todo = Todo(kind="concession", subject=subject, text=text, blocking=True, choices=choices)
    return Doubt(todo, subject, line.id)


def _named(text: str, pricing: Pricing) -> LineItem | None:
    words = content_stems(text)
    line = max(pricing.lines, key=lambda each: len(words & content_stems(each.description)))
    return line if words & content_stems(line.description) else None


def _known_sums(catalogue: Catalogue, order: Order, pricing: Pricing) -> set[Decimal]:
    prices = [price for item in catalogue.items for price in item.value.prices]
    listed = {each for price in prices for each in (price.base, *(t.amount for t in price.tiers)) if each}
    budget = {order.budget.value.amount} if order.budget else set()
    return listed | budget | pricing.model_copy(update={"offers": ()}).amounts


def _known_percents(catalogue: Catalogue, pricing: Pricing, gives_terms: bool) -> set[Decimal]:
    """A seller who names one of these is reading out the list, or the price. An offer that this deal has not
    earned is a promise, unless the length or the size that earns it is said too."""
    return {
        *(each.percent for each in pricing.discounts),
        *(each.value.percent for each in catalogue.offers if gives_terms or each.value.condition),
        *(each.value.share.percent for each in catalogue.items if each.value.share),
        *(e.value.amount for e in catalogue.clauses if e.value.kind in _RATES and e.value.amount),
    }
