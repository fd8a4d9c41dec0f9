"""What the network is given: each word, each item, and how alike every word is to every item."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, combinations
from math import log10
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from deal_agent.reader.arrays import Floats
from deal_agent.reader.embedding import DIMENSIONS
from deal_agent.reader.orders.matches import MEASURES_OF_MEANING, Meanings, by_meaning, matches_of
from deal_agent.reader.orders.offered import PEOPLE, PERIODS, ROLES, Offered
from deal_agent.reader.orders.speech import Kind, Sentence, Word, stems_in

_TIME = stems_in("hour day night week month year")
_YES, _NO = {"yes", "yeah", "yep", "please"}, {"no", "not", "none", "never", "neither", "without"}


class Features(NamedTuple):
    tokens: NDArray[np.int64]
    meanings: Floats
    words: Floats
    items: Floats
    matches: Floats
    """By item, then by word."""


def token_of(word: Word) -> str:
    is_one = word.kind == "count" and word.number == 1  # It is as often a pronoun.
    return (
        "one" if is_one else word.text.lower().replace("’", "'") if word.kind == "word" else f"<{word.kind}>"
    )


def features_of(
    sentences: Sequence[Sentence],
    items: Sequence[Offered],
    vocabulary: Mapping[str, int],
    meanings: Meanings | None,
) -> Features:
    said = [word for sentence in sentences for word in sentence.words]
    starts = [0, *accumulate(len(each.words) for each in sentences)][:-1]
    meant = np.zeros((len(said), DIMENSIONS), np.float32)
    alike = np.zeros((len(items), len(said), MEASURES_OF_MEANING), np.float32)
    if meanings:
        meant = np.concatenate([meanings(tuple(word.text for word in each.words)) for each in sentences])
        alike = by_meaning(meant, starts, items, meanings)
    return Features(
        np.array([vocabulary.get(token_of(each), 0) for each in said], np.int64),
        meant,
        np.array(_of_words(sentences, has_meanings=meanings is not None), np.float32),
        np.array([_of_item(each, items) for each in items], np.float32),
        matches_of(said, starts, items, alike),
    )


def _of_words(sentences: Sequence[Sentence], *, has_meanings: bool) -> list[list[float]]:
    rows, numbers = [], list[Any]()
    openings = {each.place[:2]: each for each in reversed(sentences)}
    for before, sentence in zip([None, *sentences], sentences, strict=False):
        reply = openings.get((sentence.place.call, sentence.place.turn + 1))
        answer = [each.text.lower() for each in reply.words] if reply else []
        denials = [at for at, word in enumerate(sentence.words) if denies(word.text.lower())]
        for at, word in enumerate(sentence.words):
            number, recent = word.number, numbers[-4:]
            rows.append(
                [
                    has_meanings,
                    sentence.is_buyers,
                    sentence.words[-1].text == "?",
                    sentence.place.call == sentences[-1].place.call,
                    at == 0,
                    at == 0 and (before is None or before.place[:2] != sentence.place[:2]),
                    at == 0 and (before is None or before.place.call != sentence.place.call),
                    at > 0 and word.text[:1].isupper(),
                    word.text.endswith("s"),
                    bool(word.stem),
                    any(0 <= at - each <= 5 for each in denials),
                    bool(denials),
                    any(map(denies, answer[:2])),
                    any(map(denies, answer)),
                    bool(_YES.intersection(answer[:3])),
                    *(word.stem.startswith(each) for each in PERIODS[1:]),
                    *(word.kind == each for each in get_args(Kind)),
                    log10(number) / 3 if number else 0,
                    number in (12, 18, 24, 36, 48, 60),
                    number is not None and number in numbers,
                    any(number == a + b for a, b in combinations(recent, 2)),
                    any(number == a * b != max(a, b) for a, b in combinations(recent, 2)),
                ]
            )
            numbers += [number] if number else []
    return rows


def denies(word: str) -> bool:
    return word in _NO or word.endswith(("n't", "n’t"))


def _of_item(item: Offered, items: Sequence[Offered]) -> list[float]:
    unit, others = stems_in(item.unit), [each for each in items if each is not item]
    return [
        *(item.role == each for each in ROLES),
        *(item.period == each for each in PERIODS),
        bool(unit),
        bool(unit & _TIME),
        bool(unit & PEOPLE),
        bool(item.holds),
        item.has_an_allowance,
        1 / len(items),
        1 / (1 + sum(each.role == item.role for each in others)),
        1 / (1 + sum(each.unit == item.unit for each in others)),
        all(each.role == "required" for each in others),
        any(each.role == "plan" for each in others),
        any(each.role == "plan" and each.unit == item.unit for each in others),
        1 / max(1, len(stems_in(item.name))),
    ]
