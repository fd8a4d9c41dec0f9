"""Replays what a reader found in a labelled deal, as the choices that the linker has to make."""

import random
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from deal_agent.reader import LocalReading, Reader
from deal_agent.reader.labels import CATEGORIES
from deal_agent.reader.likeness import Thread
from deal_agent.training.calls import calls_of
from deal_agent.training.corpus import Deal
from deal_agent.training.examples import kind_and_category, mark_on
from deal_agent.training.measure import ReadDeal
from memory import Call, Evidence, Kind, Observation, Span
from memory.readings import evidence_for

# In use the linker builds on its own mistakes, so a replay with slips loses and strands mentions.
MISSED, STRANDED = 0.15, 0.3

_LINKED: dict[str | None, Kind] = {"objection": "objection", "accept": "acceptance"}


class Choice(NamedTuple):
    remark: Evidence
    threads: list[Thread]
    calls: Mapping[str, Call]
    settled: frozenset[int]
    right: list[bool]
    """For each thread."""


def as_labelled(deal: Deal, reader: Reader) -> ReadDeal:
    """The labels as a reading, with whole quotes and no moves, as a hosted model would give it."""
    calls, readings = calls_of(deal), []
    for call, turns in zip(calls, deal.calls, strict=True):
        seen = []
        for index, mark in ((index, mark) for index, turn in enumerate(turns) for mark in turn.marks):
            kind, name = kind_and_category(deal, mark)
            if kind in _LINKED:
                category = next((each for each in CATEGORIES if each == name), None)
                span = Span(call.id, index, mark.start, mark.end)
                seen.append(Observation(_LINKED[kind], span, category=category, confidence=0.9))
        readings.append(LocalReading(reader.with_vectors(call, seen), []))
    return ReadDeal(deal, calls, readings)


def replay(read: ReadDeal, slips: random.Random | None = None) -> Iterator[Choice]:
    calls = {call.id: call for call in read.calls}
    threads: list[list[Evidence]] = []
    letters: list[str | None] = []
    settled: set[int] = set()
    for said, concerns in _remarks(read):
        if threads and concerns is not None:
            right = [letter in concerns for letter in letters]
            yield Choice(said, [tuple(each) for each in threads], calls, frozenset(settled), right)
        if slips and slips.random() < MISSED:
            continue
        if said.kind == "acceptance":
            settled |= {at for at, letter in enumerate(letters) if letter in (concerns or ())}
            continue
        letter = concerns[0] if concerns else None
        if letter and letter in letters and not (slips and slips.random() < STRANDED):
            threads[letters.index(letter)].append(said)
            settled.discard(letters.index(letter))
        else:
            threads.append([said])
            letters.append(letter)


def _remarks(read: ReadDeal) -> Iterator[tuple[Evidence, tuple[str, ...] | None]]:
    """Each with the concerns that it truly voices or settles; None where the labels do not say."""
    for turns, call, reading in zip(read.deal.calls, read.calls, read.readings, strict=True):
        for seen in reading.observations:
            mark = mark_on(turns[seen.span.turn], seen.span.start, seen.span.end)
            if seen.kind == "objection":
                is_voiced = mark is not None and mark.label in (*CATEGORIES, "maybe")
                yield evidence_for(call, "", seen), (mark.concerns or None) if mark and is_voiced else ()
            elif seen.kind == "acceptance":
                yield evidence_for(call, "", seen), mark.concerns if mark and mark.label == "accept" else ()
