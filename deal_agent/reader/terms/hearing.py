"""Reads the terms in one call."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from deal_agent.reader.arrays import Floats
from deal_agent.reader.terms.roles import Judged, judge
from deal_agent.reader.terms.spots import Passage, Spot, spots_in
from deal_agent.reader.terms.typed import typed_term
from deal_agent.reader.terms.units import unit_of
from deal_agent.reader.terms.values import stated_values
from deal_agent.reader.windows import Speech
from memory import Call, Observation
from memory.figures import Figure
from memory.terms import NUMBER, Effect, Quantity, Stated, TermKind

SURE: dict[TermKind, float] = {"budget": 0.6, "deadline": 0.55, "quantity": 0.6, "length": 0.4}
"""From this chance on, a figure is a suggested value."""
CONTESTS = 0.38
"""From this one, it leaves an earlier value in doubt."""
POSSIBLE = 0.25
"""From this one, it is put to a person."""
CLEAR_LEAD = 2
"""How many times better one figure's odds must be than another's, for the same term in the same turn."""
WITHDRAWN, DESCRIBED, SURE_OF_A_CHANGE = 0.6, 0.5, 0.75

_NEARBY = 12  # figures
_TERM_OF = {"price": "budget", "timeline": "deadline"}
_IN_ITS_OBJECTION = 3  # times the odds
_EFFECTS: dict[TermKind, dict[str, Effect]] = {
    "budget": {"budget": "states", "raise": "adds", "cut": "cuts"},
    "deadline": {"deadline": "states", "raise": "adds", "cut": "cuts"},
    "quantity": {"quantity": "states", "recount": "revises", "more": "adds", "fewer": "cuts"},
    "length": {"length": "states"},
}
_COULD_BE: dict[str, tuple[TermKind, ...]] = {
    "money": ("budget",),
    "count": ("budget", "quantity", "length"),
    "duration": ("deadline", "quantity", "length"),
    "date": ("deadline",),
}


class _Reading(NamedTuple):
    kind: TermKind
    effect: Effect
    chance: float
    sure: bool
    contests: bool = False


def hear_terms(
    call: Call,
    states_of: Callable[[Sequence[Passage]], list[Floats]] | None,
    objections: Sequence[Observation] = (),
) -> list[Stated]:
    if call.kind == "note" and (typed := typed_term(call)):
        return [typed]
    # A rep's note reports what the buyer said, so it is read as theirs.
    turns = [Speech(call.side_of(index) == "seller", turn.text) for index, turn in enumerate(call.turns)]
    spots = spots_in(turns, call.date)
    judged = [_given(objections, each) for each in judge(spots, states_of)]
    heard = [stated for at, each in enumerate(judged) for stated in _heard(call, each, nearby(spots, at))]
    turns_heard = (list(theirs) for _, theirs in groupby(heard, key=lambda stated: stated.turn))
    return [stated for theirs in turns_heard for stated in _weighed_together(theirs)]


def _given(objections: Sequence[Observation], judged: Judged) -> Judged:
    """A figure in an objection is likelier to be the term that such objections are about."""
    spot, weighed = judged.spot, dict(judged.chances)
    for each in objections:
        is_in_it = each.span.turn == spot.turn and each.span.start <= spot.figure.start < each.span.end
        if is_in_it and (role := _TERM_OF.get(each.category or "")):
            weighed[role] *= _IN_ITS_OBJECTION
    return replace(judged, chances={role: each / sum(weighed.values()) for role, each in weighed.items()})


def nearby(spots: Sequence[Spot], at: int) -> list[Figure]:
    """The other figures, nearest first."""
    places = range(max(0, at - _NEARBY), min(len(spots), at + _NEARBY))
    return [spots[place].figure for place in sorted(places, key=lambda place: abs(place - at))[1:]]


def _readings(figure: Figure, chances: dict[str, float]) -> Iterator[_Reading]:
    kinds = {kind: sum(chances[role] for role in _EFFECTS[kind]) for kind in _COULD_BE[figure.kind]}
    if chances["old"] >= WITHDRAWN:
        yield from (_Reading(kind, "withdraws", chance, sure=True) for kind, chance in kinds.items())
        return
    is_sure = False
    for kind, chance in kinds.items():
        role = max(_EFFECTS[kind], key=chances.__getitem__)
        effect, otherwise = _EFFECTS[kind][role], sum(kinds.values()) - chance
        if effect in ("adds", "cuts"):
            # A misread change would give a figure that nobody said, and a missed one leaves a stale figure.
            sure, contests = chances[role] >= SURE_OF_A_CHANGE, True
        else:
            sure, contests = chance >= SURE[kind] and otherwise < CONTESTS, chance >= CONTESTS
        if chance >= POSSIBLE:
            yield _Reading(kind, effect, chance, sure, contests)
        is_sure |= sure
    if figure.kind == "count" and not is_sure and chances["size"] + kinds["quantity"] >= DESCRIBED:
        yield _Reading("quantity", "describes", kinds["quantity"], sure=True)


def _heard(call: Call, judged: Judged, others: Sequence[Figure]) -> Iterator[Stated]:
    spot = judged.spot
    for kind, effect, chance, sure, contests in _readings(spot.figure, judged.chances):
        values = stated_values(
            kind,
            spot.figure,
            spot.turn,
            call.turns[spot.turn].text,
            call.date,
            nearby=others,
            unit=unit_of(spot, judged.states) if kind == "quantity" else "",
            period=judged.period,
            includes_tax=judged.includes_tax,
        )
        for each in values:
            is_sure = sure and each.sure
            doubt = {"sure": is_sure, "contests": contests and not is_sure}
            yield each.model_copy(update={"effect": effect, "confidence": round(chance, 3), **doubt})


def _weighed_together(in_a_turn: Sequence[Stated]) -> Iterator[Stated]:
    """One turn gives one value for a term: the likeliest, or none if another comes close."""
    for stated in in_a_turn:
        others = [each.confidence for each in in_a_turn if _compete(stated, each)]
        own, best = _odds(stated.confidence), _odds(max(others, default=0))
        if own >= best * CLEAR_LEAD:
            yield stated
        elif own * CLEAR_LEAD > best:
            yield stated.model_copy(update={"sure": False, "contests": stated.confidence >= CONTESTS})


def _compete(first: Stated, second: Stated) -> bool:
    one, other = first.value, second.value
    if isinstance(one, Quantity) and isinstance(other, Quantity):
        differ = bool(one.unit) and one.unit == other.unit and one.amount != other.amount
    else:
        differ = one.kind == other.kind and one.model_dump(include=NUMBER) != other.model_dump(include=NUMBER)
    earlier, later = sorted((first, second), key=lambda each: each.start)
    return differ and earlier.effect in ("states", "revises") and later.effect == "states"


def _odds(chance: float) -> float:
    return chance / (1.01 - chance)
