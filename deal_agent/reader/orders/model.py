"""Runs the network over a deal's calls, and turns its scores into chances."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, NamedTuple, Protocol

import numpy as np

from deal_agent.reader.arrays import WEIGHTS, Floats, sigmoid, softmax
from deal_agent.reader.hub import open_session
from deal_agent.reader.orders import candidates
from deal_agent.reader.orders.candidates import OF_A_WORD, OF_AN_ITEM, OF_THE_ORDER, USES, Candidate
from deal_agent.reader.orders.features import features_of
from deal_agent.reader.orders.matches import Meanings
from deal_agent.reader.orders.offered import PERIODS, Offered, shortlisted, within_reach
from deal_agent.reader.orders.speech import Place, Turn, sentences_in
from memory import Record

NETWORK, VOCABULARY = WEIGHTS / "orders.onnx", WEIGHTS / "orders.json"

_MOST_GUESSES = 4
_TEMPERATURE = 1.4  # It is surer of new calls than it has reason to be.


class Guess(Record):
    value: Decimal | None = None
    chance: float = 1
    place: Place | None = None
    in_weeks: bool = False


class HeardItem(Record):
    sold: float = 0
    """The chance that it is being bought."""
    place: Place | None = None
    quantities: tuple[Guess, ...] = (Guess(),)
    """If it is; the likeliest first. One with no value stands for any number that was not said."""
    periods: tuple[float, ...] = (1,)
    """The chance that so many are used once, or in each of the other periods."""


class HeardOrder(Record):
    items: tuple[HeardItem, ...]
    lengths: tuple[Guess, ...] = (Guess(),)
    """In months or weeks. One with no value stands for no length having been settled."""
    omitted: Guess = Guess(chance=0)
    """That they asked for something which is not in the list."""


class OrderReader(Protocol):
    def hear(self, turns: tuple[Turn, ...], items: tuple[Offered, ...]) -> HeardOrder: ...


class Scores(NamedTuple):
    """The network's outputs. The first axis of each is for its members, which were trained apart."""

    uses: Floats
    items: Floats
    words: Floats
    order: Floats


@dataclass(frozen=True)
class OrderModel:
    meanings: Meanings | None = None
    """Without them it goes by spelling alone, and is less often sure."""

    def hear(self, turns: tuple[Turn, ...], items: tuple[Offered, ...]) -> HeardOrder:
        return _heard(turns, items, self.meanings)


@lru_cache(maxsize=16)  # A command prices a deal several times over.
def _heard(turns: tuple[Turn, ...], items: tuple[Offered, ...], meanings: Meanings | None) -> HeardOrder:
    sentences = sentences_in(turns)
    listed = {place: items[place] for place in shortlisted(items, sentences)}
    sentences = within_reach(sentences, [*listed.values()])
    heard = [HeardItem()] * len(items)
    if not (sentences and items):
        return HeardOrder(items=tuple(heard))
    features = features_of(sentences, [*listed.values()], _vocabulary(), meanings)
    scores = Scores(*(each / _TEMPERATURE for each in _session().run(None, features._asdict())))
    said = [word for each in sentences for word in each.words]
    places = [each.place for each in sentences for _ in each.words]

    def of_the_order(name: str, at: int | None) -> Floats:
        if at is None:
            return scores.order[:, OF_THE_ORDER.index(name)]
        return scores.words[:, at, OF_A_WORD.index(name)]

    for row, (place, item) in enumerate(listed.items()):
        possible = candidates.quantities(said, item)
        heard[place] = _item(scores.uses[:, row], scores.items[:, row], possible, places)
    lengths, omissions = candidates.lengths(said), candidates.omissions(said)
    missing = _chances(omissions, of_the_order)
    likeliest = _guesses(omissions[1:], missing[1:], places)[0]
    return HeardOrder(
        items=tuple(heard),
        lengths=_guesses(lengths, _chances(lengths, of_the_order), places),
        omitted=likeliest.model_copy(update={"chance": 1 - float(missing[0])}),
    )


def _item(uses: Floats, own: Floats, possible: Sequence[Candidate], places: Sequence[Place]) -> HeardItem:
    def score(name: str, at: int | None) -> Floats:
        return own[:, OF_AN_ITEM.index(name)] if at is None else uses[:, at, USES.index(name)]

    return HeardItem(
        sold=float(sigmoid(score("sold", None)).mean()),
        place=places[softmax(uses[:, :, USES.index("named")]).sum(axis=0).argmax()],
        quantities=_guesses(possible, _chances(possible, score), places),
        periods=tuple(softmax(own[:, -len(PERIODS) :]).mean(axis=0).tolist()),
    )


def _chances(possible: Sequence[Candidate], score: Callable[[str, int | None], Floats]) -> Floats:
    summed = np.array([sum(score(*part) for part in each.scores) for each in possible], np.float32)
    chances: Floats = softmax(summed.T).mean(axis=0)
    return chances


def _guesses(possible: Sequence[Candidate], chances: Floats, places: Sequence[Place]) -> tuple[Guess, ...]:
    """A number that was said twice has both chances, and the place of the greater."""
    alike: dict[tuple[Decimal | None, bool], list[int]] = {}
    for index in np.argsort(-chances):
        alike.setdefault((possible[index].value, possible[index].in_weeks), []).append(index)
    likeliest = sorted(alike.items(), key=lambda each: -chances[each[1]].sum())[:_MOST_GUESSES]
    return tuple(
        Guess(
            value=value,
            chance=float(chances[indices].sum()),
            place=None if (at := possible[indices[0]].word) is None else places[at],
            in_weeks=in_weeks,
        )
        for (value, in_weeks), indices in likeliest
    )


@cache
def _vocabulary() -> dict[str, int]:
    return {token: number for number, token in enumerate(json.loads(VOCABULARY.read_bytes()), 1)}


@cache
def _session() -> Any:
    return open_session(NETWORK)
