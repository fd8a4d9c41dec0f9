"""Recognises a stored call in another recorder's export of it."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memory import Call
from memory.likeness import phrases
from transcripts import Turn

# Two recorders' versions of one call share far more of their phrases than this, and two calls far fewer.
_SHARE_OF_A_DUPLICATE = 0.6
_PHRASES_TO_JUDGE_BY = 40
_FEWEST_SHARED = 20


@dataclass(frozen=True)
class Likeness:
    call: Call
    is_duplicate: bool
    """It is the same meeting, and the new file adds nothing to it."""


def similar_calls(turns: Sequence[Turn], date: dt.date | None, stored: Sequence[Call]) -> Iterator[Likeness]:
    new = phrases(turns)
    if len(new) < _PHRASES_TO_JUDGE_BY:
        return
    for call in stored:
        old = phrases(call.turns)
        shared = len(new & old)
        enough = max(_SHARE_OF_A_DUPLICATE * min(len(new), len(old)), _FEWEST_SHARED)
        if call.kind == "note" or shared < enough:
            continue
        # Recorders disagree about time zones, so neighbouring days may be one meeting.
        same_day = date is None or call.date_assumed or abs((date - call.date).days) <= 1
        adds_little = shared >= _SHARE_OF_A_DUPLICATE * len(new) and len(new) <= 1.1 * len(old)
        yield Likeness(call, is_duplicate=same_day and adds_little)
