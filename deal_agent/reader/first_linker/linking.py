"""Decides which concern a remark returns to, and which one an acceptance settles."""

import re
from collections.abc import Container, Mapping, Sequence

import numpy as np

from deal_agent.reader.arrays import Floats, load_weights, softmax
from deal_agent.reader.first_linker.budgets import budget_in
from deal_agent.reader.first_linker.likeness import PROMPT_START, Thread, likeness, likeness_in_meaning
from memory import Call, Evidence, Guess

JOIN_AT, SETTLE_AT = 0.55, 0.72
REBUTTAL = 2.0
"""Added to the log odds of a thread that the remark seems to rebut an answer to."""
_A_RETORT = re.compile(r"(?:\S+ ){1,5}(?:that|it|this)(?: before)?(?:[.,!]|$)", re.IGNORECASE)


class FirstLinker:
    """A `memory.Linker` in which the threads compete with each other and with "none of them"."""

    def guesses(
        self,
        remark: Evidence,
        threads: Sequence[Thread],
        _calls: Mapping[str, Call],
        _settled: Container[int],
        /,
    ) -> list[Guess]:
        if remark.kind == "acceptance":
            chances = _chances("settle", remark, threads) * remark.confidence
            last = threads[int(chances.argmax())][-1]
            is_sure = chances.max() >= SETTLE_AT and (last.call, last.turn) != (remark.call, remark.turn)
        elif (budget := _same_budget(remark, threads)) is not None:
            return [Guess(budget, 1.0, sure=True)]
        else:
            chances = _chances("join", remark, threads)
            is_sure = chances.max() >= JOIN_AT
        return [Guess(int(chances.argmax()), float(chances.max()), sure=True)] if is_sure else []


def _same_budget(mention: Evidence, threads: Sequence[Thread]) -> int | None:
    """A new budget of about the old one's size replaces it, however it is put. Apart, both would stand."""
    if new := budget_in(mention):
        for index, thread in enumerate(threads):
            if any(new / 2 < budget_in(each) < new * 2 for each in thread):
                return index
    return None


def _chances(task: str, remark: Evidence, threads: Sequence[Thread]) -> Floats:
    plain = likeness(remark, threads)
    logits = _network(f"{task}.plain", plain)
    if (meaning := likeness_in_meaning(remark, threads)) is not None:
        informed = _network(f"{task}.meaning", np.hstack([plain, meaning]))
        logits = np.where(np.isnan(informed), logits, informed)
    if task == "join":
        logits = logits + REBUTTAL * np.array([_rebuts(remark, each[-1]) for each in threads], np.float32)
    return softmax(np.append(logits, np.float32(0)))[:-1]


def _rebuts(remark: Evidence, last: Evidence) -> bool:
    """ "I have heard that before" has no subject but the answer that its speaker was just given."""
    is_their_next_turn = remark.call == last.call and 0 < remark.turn - last.turn <= 2
    # Mere doubt is filed under trust. Any other category, such as price, has a subject of its own.
    is_only_doubt = remark.category in ("trust", last.category) and remark.start <= PROMPT_START
    return (
        is_their_next_turn
        and remark.person == last.person
        and is_only_doubt
        and bool(_A_RETORT.match(remark.quote))
    )


def _network(name: str, features: Floats) -> Floats:
    """A linear model, corrected by one small hidden layer."""
    weights = load_weights("first_linker")
    hidden = np.tanh(features @ weights[f"{name}.hidden.weight"].T + weights[f"{name}.hidden.bias"])
    logits: Floats = np.hstack([features, hidden]) @ weights[f"{name}.out.weight"][0]
    return logits + weights[f"{name}.out.bias"]
