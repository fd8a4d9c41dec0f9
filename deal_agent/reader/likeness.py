"""Measures how alike a remark is to each concern raised so far, as the linker's features."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from deal_agent.reader import ngrams
from deal_agent.reader.arrays import Floats, load_weights, softmax
from deal_agent.reader.lexicon import is_courtesy, names, stems
from deal_agent.reader.replies import PROMPT_START, follows_a_promise
from deal_agent.reader.vectors import lead_in, moves_in, topic_logits, unpack
from memory import Call, Evidence
from memory.figures import find_figures

Thread = Sequence[Evidence]

FOLLOWING = 50  # words
RECENT = 6
"""Of a long thread, only the first mention and this many of the last are compared."""
BARE = 2  # words that say what a remark is about
_MEASURES = 14
_CONDITIONAL = re.compile(
    r"\b(?:(?<!even )(?<!as )if|until|provided|assuming|subject to|(?:as|so) long as|and I['’]ll be)\b", re.I
)


class Words(NamedTuple):
    """The stems of a quote, and of the speech on each side of it, the seller's included."""

    quote: frozenset[str]
    before: frozenset[str]
    after: frozenset[str]


class _Meaning(NamedTuple):
    """Rows for the quote and for its lead-in."""

    embeddings: Floats
    topics: Floats


def likeness(
    remark: Evidence, threads: Sequence[Thread], calls: Mapping[str, Call], settled: Container[int]
) -> Floats:
    """A row for each thread, from words, categories, people and distance."""
    threads = list(map(_compared, threads))
    order = sorted(range(len(threads)), key=lambda index: _place(threads[index][-1]), reverse=True)
    moves = softmax(ngrams.predict("move", [remark.quote]))[0]
    sureness = np.log(remark.confidence + 0.02) - np.log(1.02 - remark.confidence)
    situation = [
        np.log(len(threads)) - 1.5,
        min(sum(any(each.category == remark.category for each in thread) for thread in threads), 3) / 2,
        any(thread[0].call != remark.call for thread in threads),
        np.log1p(len(remark.quote.split())) - 3,
        remark.start <= PROMPT_START,
        "?" in remark.quote,
        np.log1p(len(_stems(remark.quote))) - 1.5,
        sureness,
        *_hedges(remark, calls[remark.call]),
        *moves,
    ]
    rows = [
        [
            *_ties(remark, thread, calls),
            index in settled,
            index == order[0],
            sureness * (index == order[0]),
            *(moves * (index == order[0])),
            *situation,
        ]
        for index, thread in enumerate(threads)
    ]
    return np.hstack([np.array(rows), _with_margins(_overlaps(remark, threads, calls))]).astype(np.float32)


def likeness_in_meaning(remark: Evidence, threads: Sequence[Thread]) -> Floats | None:
    """More columns for each thread, from the vectors. Rows are NaN where a thread has none."""
    mine = _meaning(remark.vector)
    if mine is None:
        return None
    rows = np.full((len(threads), _MEASURES), np.nan, dtype=np.float32)
    for index, thread in enumerate(threads):
        if theirs := [meaning for each in _compared(thread) if (meaning := _meaning(each.vector))]:
            embeddings = np.stack([each.embeddings for each in theirs])
            cosines, centre = (embeddings @ mine.embeddings.T).reshape(-1, 4), embeddings[:, 0].sum(axis=0)
            topic = np.mean([each.topics[0] for each in theirs], axis=0)
            rows[index] = np.hstack(
                [
                    cosines.max(axis=0),
                    cosines.mean(axis=0),
                    cosines[0, 0],
                    cosines[-1, 0],
                    mine.embeddings @ centre / np.linalg.norm(centre),
                    np.sqrt(mine.topics @ topic),
                ]
            )
    moves = moves_in(remark.vector)
    if moves is None:
        moves = softmax(ngrams.predict("move", [remark.quote]))[0]
    latest = max(range(len(threads)), key=lambda index: _place(threads[index][-1]))
    is_latest = (np.arange(len(threads)) == latest)[:, None]
    by_move = np.tile(2 * moves, (len(threads), 1))
    return np.hstack([3 * _with_margins(rows), by_move, by_move * is_latest]).astype(np.float32)


def _hedges(remark: Evidence, call: Call) -> tuple[bool, ...]:
    """It may be mere politeness, set a condition, or be a bare "that works" to what was only promised."""
    is_bare = len(_stems(remark.quote)) <= BARE
    return is_courtesy(remark.quote), is_conditional(remark), is_bare and follows_a_promise(call, remark.span)


def is_conditional(remark: Evidence) -> bool:
    """As in "Get it cleared and I'll be content", which settles nothing yet."""
    return bool(_CONDITIONAL.search(remark.quote))


def names_something_else(remark: Evidence, thread: Thread) -> bool:
    """It names a product, a standard or a place, and has no word in common with the concern."""
    theirs = frozenset[str]().union(*(_stems(each.quote) for each in thread))
    return _names_something(remark.quote) and theirs.isdisjoint(_stems(remark.quote))


def _compared(thread: Thread) -> Thread:
    return [thread[0], *thread[1:][-RECENT:]]


def _place(said: Evidence) -> tuple[object, ...]:
    return said.date, said.call_number, said.turn, said.start


def _ties(remark: Evidence, thread: Thread, calls: Mapping[str, Call]) -> list[float]:
    last, call = thread[-1], calls[remark.call]
    turns = remark.turn - last.turn if last.call == remark.call else np.inf
    categories = [each.category == remark.category for each in thread]
    # "Noted. What else?" invites a new concern, and an answer invites more of the same.
    between = call.turns[last.turn + 1 : remark.turn] if 1 < turns <= 4 else ()
    answer = sum(len(turn.text.split()) for turn in between)
    is_named_apart = names_something_else(remark, thread)
    return [
        any(categories),
        sum(categories) / len(thread),
        any(_person(each) == _person(remark) for each in thread),
        _person(last) == _person(remark),
        last.call == remark.call,
        turns == 0,
        np.exp(-max(remark.start - last.end, 0) / 80) * (turns == 0),
        0 < turns <= 2,
        np.exp(-turns / 6),
        bool(between) and np.log1p(answer) - 2.5,
        bool(between) and between[-1].text.endswith("?"),
        np.log(len(thread)),
        2 * max(each.confidence for each in thread) - 1.5,
        any(_figures(remark.quote) & _figures(each.quote) for each in thread),
        is_named_apart,
        is_named_apart and any(_names_something(each.quote) for each in thread),
    ]


def _overlaps(remark: Evidence, threads: Sequence[Thread], calls: Mapping[str, Call]) -> Floats:
    """Rare words in common. A concern often returns in the words of the answer that it was given."""
    mine = _words(remark, calls)
    quoted = [frozenset[str]().union(*(_stems(each.quote) for each in thread)) for thread in threads]
    # Neighbours share their surroundings whatever they are about.
    distant = [
        [_words(each, calls) for each in thread if each.call != remark.call or remark.turn - each.turn > 2]
        for thread in threads
    ]
    around = [frozenset[str]().union(*(each.before | each.after for each in far)) for far in distant]
    far_quoted = [frozenset[str]().union(*(each.quote for each in far)) for far in distant]
    weight = _weight(mine.quote)
    columns = [
        _shared(mine.quote, quoted),
        _shared(mine.quote, around),
        *(_shared(side, theirs) for side in (mine.before, mine.after) for theirs in (far_quoted, around)),
        [_weight(mine.quote & theirs) / (1 + weight) * 3 for theirs in quoted],
        # It has a subject of its own, and that is not this thread's.
        (np.log1p(2 * weight) * np.array([mine.quote.isdisjoint(theirs) for theirs in quoted])).tolist(),
    ]
    return np.array(columns, dtype=np.float32).T


def _shared(mine: frozenset[str], vocabularies: Sequence[frozenset[str]]) -> list[float]:
    """A word that only one thread has used points straight at it."""
    spread = Counter(stem for theirs in vocabularies for stem in mine & theirs)
    weights = [sum(_rarity(stem) / spread[stem] for stem in sorted(mine & each)) for each in vocabularies]
    return list(np.log1p(2 * np.array(weights)))


def _weight(words: frozenset[str]) -> float:
    return sum(map(_rarity, sorted(words)))


@lru_cache(maxsize=16384)
def _rarity(stem: str) -> float:
    return float(load_weights("topics")["rarity"][ngrams.bucket_of(stem)])


def _words(said: Evidence, calls: Mapping[str, Call]) -> Words:
    call = calls[said.call]
    following = call.turns[said.turn + 1].text if said.turn + 1 < len(call.turns) else ""
    after = _opening_stems(call.turns[said.turn].text[said.end :], following)
    return Words(_stems(said.quote), _stems(lead_in(call, said.span)), after)


@lru_cache(maxsize=4096)
def _opening_stems(*texts: str) -> frozenset[str]:
    return _stems(" ".join(" ".join(texts).split(maxsplit=FOLLOWING)[:FOLLOWING]))


@lru_cache(maxsize=16384)
def _stems(text: str) -> frozenset[str]:
    return frozenset(stems(text))


@lru_cache(maxsize=4096)
def _names_something(quote: str) -> bool:
    return any(names(quote))


@lru_cache(maxsize=4096)
def _figures(quote: str) -> set[str]:
    """A budget or a deadline comes back with another figure of the same kind."""
    return {"money", "date"} & {each.kind for each in find_figures(quote, dt.date(2000, 1, 1))}


@lru_cache(maxsize=4096)
def _meaning(vector: bytes | None) -> _Meaning | None:
    embeddings = unpack(vector)
    if embeddings is None:
        return None
    # Without the direction that all sales talk shares, cosines tell subjects apart better.
    centred = embeddings - load_weights("topics")["mean"]
    centred /= np.linalg.norm(centred, axis=1, keepdims=True)
    return _Meaning(centred, softmax(topic_logits(embeddings)))


def _person(said: Evidence) -> str | None:
    return said.person or said.speaker


def _with_margins(columns: Floats) -> Floats:
    """The columns, then how far each thread falls behind the best in each."""
    return np.hstack([columns, columns - np.nan_to_num(columns, nan=-1).max(axis=0)])
