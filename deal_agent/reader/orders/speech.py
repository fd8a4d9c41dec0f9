"""Cuts speech into sentences and words. A figure is one word, however it was spoken."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from deal_agent.reader.sentences import split_sentences
from memory.figures import DAYS_IN, Figure, find_figures
from memory.search.words import STOP_WORDS, stem, words

Kind = Literal["word", "count", "duration", "money", "percent", "date"]

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?|\d+(?:[.,]\d+)*|[,;:—–.?]")
_DOZENS = re.compile(r"(?i)\b(half )?a dozen\b")
_LONGEST = 100  # words of a sentence


class Turn(NamedTuple):
    call: int
    number: int
    is_buyers: bool
    text: str


class Place(NamedTuple):
    call: int
    turn: int
    start: int
    end: int


@dataclass(frozen=True)
class Word:
    text: str
    stem: str
    """Empty for punctuation and the commonest words, and a figure's value for a figure."""
    kind: Kind = "word"
    number: Decimal | None = None
    """What it would count. A duration counts its own unit, which is the next word."""


@dataclass(frozen=True)
class Sentence:
    place: Place
    is_buyers: bool
    words: tuple[Word, ...]


def sentences_in(turns: Sequence[Turn]) -> list[Sentence]:
    return [
        Sentence(Place(turn.call, turn.number, start, end), turn.is_buyers, said)
        for turn in turns
        for start, end in split_sentences(turn.text)
        if (said := words_in(turn.text[start:end]))
    ]


@lru_cache(maxsize=16384)
def words_in(text: str) -> tuple[Word, ...]:
    text = _DOZENS.sub(lambda found: "6" if found[1] else "12", text)
    found, done = list[Word](), 0
    for figure in find_figures(text, dt.date(2000, 1, 1)):
        found += [*map(_word, _WORD.findall(text, done, figure.start)), *_words_for(figure, text)]
        done = figure.end
    return (*found, *map(_word, _WORD.findall(text, done)))[:_LONGEST]


def stems_in(text: str) -> frozenset[str]:
    return frozenset(each.stem for each in words_in(text) if each.stem)


def _word(text: str) -> Word:
    plain = "".join(words(text))
    return Word(text, "" if plain in STOP_WORDS else "person" if plain == "people" else stem(plain))


def _words_for(figure: Figure, text: str) -> Iterator[Word]:
    if figure.kind in ("percent", "date"):
        yield Word(figure.text, "", figure.kind)
        return
    is_a_duration = figure.kind == "duration"
    number = figure.value / DAYS_IN.get(figure.unit or "", 1) if is_a_duration else figure.value
    number *= 12 if text.startswith(" dozen", figure.end) else 1
    plain = f"{round(number, 4).normalize():f}"
    yield Word(plain if is_a_duration else figure.text, plain, figure.kind, Decimal(plain) or None)
    if is_a_duration:
        yield _word(figure.unit or "")
