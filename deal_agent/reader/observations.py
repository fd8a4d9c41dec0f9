"""Gathers scored sentences into the buyer's objections, acceptances, pains, needs and promises."""

from collections.abc import Iterator, Sequence

import numpy as np

from deal_agent.reader import SURE
from deal_agent.reader.headings import heading, shorten
from deal_agent.reader.labels import ACCEPT, CATEGORIES, NEED, NONE, OBJECTION, PAIN, PROMISE, QUESTION
from deal_agent.reader.promises import commitment
from deal_agent.reader.scoring import Scored
from memory import Call, Kind, Observation, Span

LONGEST_QUOTE = 4  # sentences
LEAST_CONFIDENCE = 0.5
# Neighbouring sentences are two concerns when their chance of sharing a category is below this.
SAME_CATEGORY = 0.15

_NOTES: dict[int, Kind] = {PAIN: "pain", NEED: "need", QUESTION: "question"}


def observe(call: Call, scored: Sequence[Scored]) -> Iterator[Observation]:
    for run in _runs(scored):
        kind, confidence = run[0].kind, round(max(each.confidence for each in run), 3)
        first, last = run[0].sentence, run[-1].sentence
        span = Span(call.id, first.turn, first.start, last.end)
        category = CATEGORIES[int(np.argmax(sum(each.confidence * each.categories for each in run)))]
        if kind == OBJECTION:
            summary = heading(call, span, category)
            yield Observation("objection", span, summary, category, confidence, doubtful=confidence < SURE)
        elif confidence < LEAST_CONFIDENCE:
            continue
        elif kind == ACCEPT:
            yield Observation("acceptance", span, shorten(call.text(span)), category, confidence)
        elif kind == PROMISE:
            yield commitment(call, span, confidence)
        else:
            yield Observation(_NOTES[kind], span, shorten(call.text(span)), confidence=confidence)


def _runs(scored: Sequence[Scored]) -> list[list[Scored]]:
    runs: list[list[Scored]] = []
    for before, each in zip([None, *scored], scored, strict=False):
        if each.kind == NONE:
            continue
        if runs and runs[-1][-1] is before and _continues(runs[-1], each):
            runs[-1].append(each)
        else:
            runs.append([each])
    return runs


def _continues(run: Sequence[Scored], each: Scored) -> bool:
    last = run[-1]
    if (last.sentence.turn, last.kind) != (each.sentence.turn, each.kind) or len(run) == LONGEST_QUOTE:
        return False
    if each.kind in (OBJECTION, ACCEPT):
        return float(last.categories @ each.categories) >= SAME_CATEGORY
    return each.kind == PAIN
