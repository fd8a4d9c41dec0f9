"""How well each word of a call matches each item, by its spelling and by its meaning."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from deal_agent.reader.arrays import Floats
from deal_agent.reader.orders.offered import PEOPLE, Offered, rarities
from deal_agent.reader.orders.speech import Word, stems_in, words_in

Meanings = Callable[[tuple[str, ...]], Floats]
"""A unit row for each word, as it is used among the others."""

MEASURES_OF_MEANING = 5

_JOINS = ("and", "but", "plus", "with", "or")
_SHORTEST_PREFIX = 3
_REACH = 24  # words
_IN_ITS_PHRASE = 3  # the place of that measure of spelling


def matches_of(
    said: Sequence[Word], starts: Sequence[int], items: Sequence[Offered], alike: Floats
) -> Floats:
    """By item, word and measure. Each measure is also given less its best for any other item."""
    spelt = _by_spelling(said, starts, items)
    held = spelt[..., _IN_ITS_PHRASE]
    # A word names the item whose name its phrase holds most of.
    named = np.maximum((held > 0) & (held == held.max(axis=0)), alike[..., 0] - 1)
    own = np.concatenate([spelt, alike, _nearby(named), _nearby(named[:, ::-1])[:, ::-1]], axis=2)
    return np.concatenate([own, own - _best_of_the_others(own)], axis=2).astype(np.float32)


def _by_spelling(said: Sequence[Word], starts: Sequence[int], items: Sequence[Offered]) -> Floats:
    rarity, rows = rarities(items), []
    stems, numbers = np.array([each.stem for each in said]), np.array([float(e.number or 0) for e in said])
    clauses = sorted({*starts, *(at for at, word in enumerate(said) if not word.text[:1].isalnum())})
    phrases = sorted({*clauses, *(at for at, word in enumerate(said) if word.text in _JOINS)})
    for item in items:
        name, unit = sorted(stems_in(item.name)) or [item.name], stems_in(item.unit)
        weights, holds = np.array([rarity.get(each, 1) for each in name]), float(item.holds or np.inf)
        exact, is_its_unit = stems[:, None] == np.array(name), np.isin(stems, list(unit))
        near = np.array([_near(each.text, each.stem, item.name) or (False,) for each in said])
        in_its_phrase = _spread(near, phrases)
        rows.append(
            [
                exact.any(axis=1),
                exact @ weights,
                near @ weights,
                near.any(axis=1) * (in_its_phrase.sum(axis=1) + in_its_phrase.mean(axis=1)) / 3,
                (numbers > 0) & exact.any(axis=1),
                *(_spread(near, each) @ weights / weights.sum() for each in (phrases, clauses, starts, [0])),
                np.minimum(_spread(near, clauses) @ weights, 2),
                is_its_unit,
                np.isin(stems, list(PEOPLE if unit & PEOPLE else ())),
                _next_few(is_its_unit),
                _next_few(near @ weights),
                (numbers > 0) & (numbers % holds == 0),
                numbers > holds,
            ]
        )
    return np.array(rows, np.float32).transpose(0, 2, 1)


@lru_cache(maxsize=1 << 18)
def _near(text: str, stem: str, name: str) -> tuple[bool, ...]:
    """For each stem of the name: "Pro" is near "Professional", and "VMs" both words of "virtual machine"."""
    own, letters = [each.stem for each in words_in(name) if each.stem], text.removesuffix("s")
    start = "".join(each[0] for each in own).upper().find(letters) if len(letters) > 1 else -1
    spelt_out = own[start : start + len(letters)] if start >= 0 else []

    def is_near(other: str) -> bool:
        short, long = sorted((stem, other), key=len)
        is_a_part = len(short) >= _SHORTEST_PREFIX and long.startswith(short)
        return short == long or (short.isalpha() and (is_a_part or (len(short) > 3 and short in long)))

    return tuple(each in spelt_out or is_near(each) for each in sorted(set(own)))


def by_meaning(meant: Floats, starts: Sequence[int], items: Sequence[Offered], meanings: Meanings) -> Floats:
    wholes = np.add.reduceat(meant, starts)
    wholes = np.repeat(wholes / np.linalg.norm(wholes, axis=1, keepdims=True), _sizes(starts, len(meant)), 0)
    rows = []
    for item in items:
        name, unit = (
            meanings(tuple(word.text for word in words_in(each)) or ("item",))
            for each in (item.name, item.unit)
        )
        whole = name.sum(axis=0) / np.linalg.norm(name.sum(axis=0))
        to_words = meant @ name.T
        rows.append(
            [
                to_words.max(axis=1),
                meant @ whole,
                wholes @ whole,
                _spread(to_words, starts).mean(axis=1),
                (meant @ unit.T).max(axis=1) * bool(item.unit),
            ]
        )
    return 2 * np.array(rows, np.float32).transpose(0, 2, 1)


def _nearby(scores: Floats) -> Floats:
    """The best score among the words before each, fading with distance: quickly, and slowly."""
    padded = np.pad(scores, ((0, 0), (_REACH, 0)))
    before = sliding_window_view(padded, _REACH, axis=1)[:, :-1, None]
    fading = np.array([0.7, 0.95])[:, None] ** np.arange(_REACH)[::-1]
    nearby: Floats = (before * fading).max(axis=-1)
    return nearby


def _next_few(scores: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(sliding_window_view(np.pad(scores, (0, 4))[1:], 4).max(axis=1))


def _sizes(starts: Sequence[int], length: int) -> NDArray[np.int64]:
    return np.diff([*starts, length])


def _spread(rows: NDArray[Any], starts: Sequence[int]) -> NDArray[Any]:
    """Each row becomes the greatest of its stretch."""
    return np.repeat(np.maximum.reduceat(rows, starts), _sizes(starts, len(rows)), axis=0)


def _best_of_the_others(scores: Floats) -> Floats:
    second, best = np.sort(np.concatenate([scores, np.zeros_like(scores[:1])]), axis=0)[-2:]
    return np.asarray(np.where(scores == best, second, best))
