"""Judges which concern a remark returns to, and which ones an acceptance settles."""

import math
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from deal_agent.reader.arrays import Floats, load_weights, sigmoid
from deal_agent.reader.inference import InferenceModel
from deal_agent.reader.likeness import (
    Thread,
    is_conditional,
    likeness,
    likeness_in_meaning,
    names_something_else,
)
from deal_agent.reader.link_opinions import in_doubt, pair_of, reconsidered
from memory import Call, Evidence, Guess
from memory.model import LIKELY
from memory.terms import Budget


@dataclass(frozen=True)
class LearnedLinker:
    """A `memory.Linker`. Below its thresholds, what is still likely enough is left for a person to say."""

    inference: Callable[[], InferenceModel | None] = lambda: None
    """Not called until a link to an earlier call is in doubt."""
    join_at: float = 0.65
    return_at: float = 0.5
    """For a concern of an earlier call, whose chance is often shared among several of its threads."""
    settle_at: float = 0.75
    ask_at: float = 0.25

    def guesses(
        self,
        remark: Evidence,
        threads: Sequence[Thread],
        calls: Mapping[str, Call],
        settled: Container[int],
        /,
    ) -> list[Guess]:
        if remark.kind == "objection" and (budget := _same_budget(remark, threads)) is not None:
            return [Guess(budget, 1.0, sure=True)]
        logits = link_logits(remark, threads, calls, settled)
        if doubted := in_doubt(remark, threads, logits):
            pairs = [pair_of(remark, threads[at], calls) for at in doubted]
            logits[doubted] = reconsidered(remark, pairs, logits[doubted], self.inference())
        chances = sigmoid(logits).tolist()
        if remark.kind == "acceptance":
            return self._settled(remark, threads, chances)
        return self._joined(remark, threads, chances)

    def _joined(self, remark: Evidence, threads: Sequence[Thread], chances: Sequence[float]) -> list[Guess]:
        # Only the best is joined. A second one would make two objections one, and a person decides that.
        best = int(np.argmax(chances))
        is_sure = chances[best] >= (self.join_at if threads[best][-1].call == remark.call else self.return_at)
        return [
            Guess(index, chance, sure=is_sure and index == best)
            for index, chance in enumerate(chances)
            if chance >= self.ask_at
        ]

    def _settled(self, remark: Evidence, threads: Sequence[Thread], chances: Sequence[float]) -> list[Guess]:
        # A faint or conditional acceptance is only asked about, however well it is placed.
        is_plain = remark.confidence >= LIKELY and not is_conditional(remark)
        least = self.settle_at if is_plain else math.inf
        return [
            Guess(index, chance, sure=chance >= least and not names_something_else(remark, thread))
            for index, (thread, chance) in enumerate(zip(threads, chances, strict=True))
            # Nobody has answered a concern that was voiced in the same breath.
            if chance >= self.ask_at and (thread[-1].call, thread[-1].turn) != (remark.call, remark.turn)
        ]


def _same_budget(mention: Evidence, threads: Sequence[Thread]) -> int | None:
    """A deal has one budget, so a new one joins the old one's thread, however it is put."""
    holders = (at for at, thread in enumerate(threads) if any(isinstance(m.limit, Budget) for m in thread))
    return next(holders, None) if isinstance(mention.limit, Budget) else None


def task_of(remark: Evidence) -> str:
    return "settle" if remark.kind == "acceptance" else "join"


def link_logits(
    remark: Evidence, threads: Sequence[Thread], calls: Mapping[str, Call], settled: Container[int]
) -> Floats:
    """For each thread, the log odds that the remark returns to it or settles it."""
    plain = likeness(remark, threads, calls, settled)
    logits = _network(f"{task_of(remark)}.plain", plain)
    if (meaning := likeness_in_meaning(remark, threads)) is not None:
        informed = _network(f"{task_of(remark)}.meaning", np.hstack([plain, meaning]))
        logits = np.where(np.isnan(informed), logits, informed)
    return logits


def _network(name: str, features: Floats) -> Floats:
    """A linear model, corrected by one small hidden layer. Each thread loses by the strength of the rest."""
    weights = load_weights("linker")
    hidden = np.tanh(features @ weights[f"{name}.hidden.weight"].T + weights[f"{name}.hidden.bias"])
    scores = np.hstack([features, hidden]) @ weights[f"{name}.out.weight"][0] + weights[f"{name}.out.bias"]
    odds = np.nan_to_num(np.exp(scores.astype(np.float64)))
    logits: Floats = scores - weights[f"{name}.rivalry"] * np.log1p(odds.sum() - odds)
    return logits
