"""Judges which concern a remark returns to, and which ones an acceptance settles."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from deal_agent.reader.arrays import Floats, load_weights, sigmoid
from deal_agent.reader.likeness import Thread, likeness, likeness_in_meaning, names_something_else
from memory import Call, Evidence, Guess
from memory.terms import Budget


@dataclass(frozen=True)
class LearnedLinker:
    """A `memory.Linker`. Below its thresholds, what is still likely enough is left for a person to say."""

    join_at: float = 0.55
    return_at: float = 0.4
    """For a concern of an earlier call, whose chance is often shared among several of its threads."""
    settle_at: float = 0.7
    ask_at: float = 0.25

    def guesses(
        self,
        remark: Evidence,
        threads: Sequence[Thread],
        calls: Mapping[str, Call],
        settled: Container[int],
        /,
    ) -> list[Guess]:
        if remark.kind == "acceptance":
            return self._settled(remark, threads, _chances("settle", remark, threads, calls, settled))
        if (budget := _same_budget(remark, threads)) is not None:
            return [Guess(budget, 1.0, sure=True)]
        chances = _chances("join", remark, threads, calls, settled)
        # Only the best is joined. A second one would make two objections one, and a person decides that.
        best = int(np.argmax(chances))
        is_sure = chances[best] >= (self.join_at if threads[best][-1].call == remark.call else self.return_at)
        return [
            Guess(index, chance, sure=is_sure and index == best)
            for index, chance in enumerate(chances)
            if chance >= self.ask_at
        ]

    def _settled(self, remark: Evidence, threads: Sequence[Thread], likely: Sequence[float]) -> list[Guess]:
        chances = [min(each, remark.confidence) for each in likely]
        return [
            Guess(index, chance, sure=chance >= self.settle_at and not names_something_else(remark, thread))
            for index, (thread, chance) in enumerate(zip(threads, chances, strict=True))
            # Nobody has answered a concern that was voiced in the same breath.
            if chance >= self.ask_at and (thread[-1].call, thread[-1].turn) != (remark.call, remark.turn)
        ]


def _same_budget(mention: Evidence, threads: Sequence[Thread]) -> int | None:
    """A deal has one budget, so a new one joins the old one's thread, however it is put."""
    holders = (at for at, thread in enumerate(threads) if any(isinstance(m.limit, Budget) for m in thread))
    return next(holders, None) if isinstance(mention.limit, Budget) else None


def _chances(
    task: str, remark: Evidence, threads: Sequence[Thread], calls: Mapping[str, Call], settled: Container[int]
) -> list[float]:
    plain = likeness(remark, threads, calls, settled)
    logits = _network(f"{task}.plain", plain)
    if (meaning := likeness_in_meaning(remark, threads)) is not None:
        informed = _network(f"{task}.meaning", np.hstack([plain, meaning]))
        logits = np.where(np.isnan(informed), logits, informed)
    return [float(each) for each in sigmoid(logits)]


def _network(name: str, features: Floats) -> Floats:
    """A linear model, corrected by one small hidden layer. Each thread loses by the strength of the rest."""
    weights = load_weights("linker")
    hidden = np.tanh(features @ weights[f"{name}.hidden.weight"].T + weights[f"{name}.hidden.bias"])
    scores = np.hstack([features, hidden]) @ weights[f"{name}.out.weight"][0] + weights[f"{name}.out.bias"]
    odds = np.nan_to_num(np.exp(scores.astype(np.float64)))
    logits: Floats = scores - weights[f"{name}.rivalry"] * np.log1p(odds.sum() - odds)
    return logits
