"""The inference model's opinion on whether a remark is about a concern of an earlier call.

Such a remark often shares no word with the concern, and only a model that reads the two together can tell.
It is slow, so it is asked only about the few links that are in doubt.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from deal_agent.reader.arrays import Floats, load_weights, sigmoid
from deal_agent.reader.hub import ModelUnavailableError
from deal_agent.reader.inference import InferenceModel, Pair
from deal_agent.reader.likeness import Thread
from deal_agent.reader.vectors import lead_in
from memory import Call, Evidence

WEIGHTS = "link_opinions"
MOST_OPINIONS = 3  # for one remark
FAINT, CLEAR = 0.04, 0.92
"""The chances between which a link is in doubt."""

# In words. A short quote is made up to `_FILLED` with what was said before it.
_FILLED, _SHORT_REMARK, _SHORT_CONCERN = 24, 20, 18
_LONGEST_REMARK, _LONGEST_CONCERN = 40, 36


def in_doubt(remark: Evidence, threads: Sequence[Thread], logits: Floats) -> list[int]:
    chances = sigmoid(logits)
    if chances.max() >= CLEAR:
        return []
    likeliest = np.argsort(-chances, kind="stable")[:MOST_OPINIONS].tolist()
    return [at for at in likeliest if chances[at] > FAINT and threads[at][-1].call != remark.call]


def pair_of(remark: Evidence, thread: Thread, calls: Mapping[str, Call]) -> Pair:
    """The remark stands where a fact would, since the question is the same: does it bear on the concern?"""
    first, *later = dict.fromkeys(each.quote for each in thread)
    concern = " ".join([first, *sorted(later, key=len, reverse=True)]).split()[:_LONGEST_CONCERN]
    opening = calls[thread[0].call].turns[thread[0].turn].text[: thread[0].start]
    said = remark.quote.split()[:_LONGEST_REMARK]
    return Pair(
        _filled(said, lead_in(calls[remark.call], remark.span), _SHORT_REMARK),
        _filled(concern, opening, _SHORT_CONCERN),
    )


def opinion_features(remark: Evidence, logits: Floats, states: Floats) -> Floats:
    """A row for each link in doubt: what the linker made of it, then the model's states."""
    is_acceptance = np.full_like(logits, remark.kind == "acceptance")
    return np.column_stack([logits, is_acceptance, logits * is_acceptance, states])


def reconsidered(
    remark: Evidence, pairs: Sequence[Pair], logits: Floats, model: InferenceModel | None
) -> Floats:
    """The logits of those pairs, which stay as they were if the model cannot be had."""
    if model is None:
        return logits
    try:
        features = opinion_features(remark, logits, model.states(pairs))
    except ModelUnavailableError:
        return logits
    weights = load_weights(WEIGHTS)
    return (features @ weights["weight"] + weights["bias"]).astype(np.float32)


def _filled(words: Sequence[str], before: str, short: int) -> str:
    filling = before.split()[len(words) - _FILLED :] if len(words) < short else []
    return " ".join([*filling, *words])
