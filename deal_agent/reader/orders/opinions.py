"""The inference model's opinion on what is being bought.

It knows English, and the order network knows price lists. They seldom err together, so their odds multiply.
"""

from collections.abc import Callable, Sequence
from math import log

from deal_agent.reader.arrays import sigmoid
from deal_agent.reader.orders.model import HeardItem, HeardOrder
from deal_agent.reader.orders.offered import Offered
from deal_agent.reader.orders.speech import Place, Turn

Leanings = Callable[[Sequence[tuple[str, str]]], Sequence[float | None]]
"""For each text and claim, the log of the odds that the claim follows and is not contradicted."""

# Fitted on the validation orders. The model leans against a claim that it knows nothing of.
_OF_ALL, _OF_A_PART, _EVEN = 0.45, 0.2, -2.0
_MOST_ITEMS, _FAINTEST = 8, 0.005  # Below that, no opinion could make an item worth a question.
_LONGEST = 430  # characters, which the model reads whole


def reconsidered(
    heard: HeardOrder, turns: Sequence[Turn], items: Sequence[Offered], leanings: Leanings
) -> HeardOrder:
    """It takes half a second an item, so only the likeliest are put to it."""
    weighed = list(heard.items)
    likeliest = sorted(range(len(items)), key=lambda at: -weighed[at].sold)
    open_ = [at for at in likeliest if items[at].role != "required" and weighed[at].sold >= _FAINTEST]
    excerpts = {at: _around(place, turns) for at in open_[:_MOST_ITEMS] if (place := weighed[at].place)}
    claims = [
        (_as_text(said), f'The customer is ordering "{items[at].name}".') for at, said in excerpts.items()
    ]
    for (at, said), leaning in zip(excerpts.items(), leanings(claims), strict=True):
        if leaning is not None:
            weighed[at] = _with(
                weighed[at], (leaning - _EVEN) * (_OF_ALL if len(said) == len(turns) else _OF_A_PART)
            )
    return heard.model_copy(update={"items": tuple(weighed)})


def _with(item: HeardItem, leaning: float) -> HeardItem:
    odds = log(item.sold / max(1 - item.sold, 1e-4))
    return item.model_copy(update={"sold": float(sigmoid(odds + leaning))})


def _around(place: Place, turns: Sequence[Turn]) -> list[Turn]:
    """The sentence's turn, with as many of its neighbours as fit. A reply says more than what went before."""
    middle = next(at for at, each in enumerate(turns) if (each.call, each.number) == place[:2])
    kept = {middle: turns[middle]}
    if len(_as_text([turns[middle]])) > _LONGEST:
        kept[middle] = turns[middle]._replace(text=turns[middle].text[place.start : place.end])
    for at in sorted(range(len(turns)), key=lambda at: abs(at - middle - 0.4))[1:]:
        is_next = at - 1 in kept or at + 1 in kept
        if (
            is_next
            and turns[at].call == place.call
            and len(_as_text([*kept.values(), turns[at]])) <= _LONGEST
        ):
            kept[at] = turns[at]
    return [kept[at] for at in sorted(kept)]


def _as_text(turns: Sequence[Turn]) -> str:
    return " ".join(f"{'Customer' if each.is_buyers else 'Seller'}: {each.text}" for each in turns)
