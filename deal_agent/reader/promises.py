"""Finds who promised what, and their words for when."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from deal_agent.reader import ngrams
from deal_agent.reader.headings import shorten
from deal_agent.reader.sentences import split_sentences
from memory import Call, Observation, Span
from memory.figures import find_figures

_LEAD = r"(?:(?:by|before|on|within|in|after|until|first thing|no later than) )?"
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_DAYPART = r"(?:morning|afternoon|evening|night)"
_PERIOD = r"(?:day|week|month|quarter|year)"
_WHEN = re.compile(
    rf"\b{_LEAD}(?:"
    + "|".join(
        (
            rf"(?:the )?(?:end|start|close) of (?:the |this |next )?(?:{_PERIOD}|business|play)",
            rf"(?:(?:this|next) )?(?:{_WEEKDAY}|today|tonight|tomorrow)(?: {_DAYPART})?",
            rf"(?:(?:early|later?) )?(?:this|next) (?:{_PERIOD}|{_DAYPART}|weekend)",
            rf"(?:in|within) (?:the|an?|a couple of|a few) (?:hour|fortnight|{_DAYPART}|{_PERIOD})s?",
            r"(?:right |straight )?after (?:lunch|(?:this|the) (?:call|meeting))",
            r"(?:by|before|on) the \w+(?:-\w+)?(?:th|first|second|third|\dst|\dnd|\drd)\b(?! \w)",
        )
    )
    + r")\b(?!['’])",
    re.IGNORECASE,
)
_LEAD_BEFORE = re.compile(r"\b(?:by|before|on|within|in|after|until) (?:the )?$", re.IGNORECASE)


def commitment(call: Call, span: Span, confidence: float) -> Observation:
    text = call.text(span)
    return Observation("commitment", span, shorten(text), confidence=confidence, due=_due(call, text))


def sellers_commitments(call: Call, turns: Sequence[int]) -> Iterator[Observation]:
    for turn in turns:
        spans = [Span(call.id, turn, start, end) for start, end in split_sentences(call.turns[turn].text)]
        odds = ngrams.predict("promise", [call.text(span) for span in spans])[:, 0]
        for span, logit in zip(spans, odds, strict=True):
            if logit > 0:
                yield commitment(call, span, round(float(1 / (1 + np.exp(-logit))), 3))


def _due(call: Call, text: str) -> str | None:
    for figure in find_figures(text, call.date):
        lead = _LEAD_BEFORE.search(text[: figure.start])
        if lead and figure.kind in ("date", "duration"):
            return text[lead.start() : figure.end]
    return found[0] if (found := _WHEN.search(text)) else None
