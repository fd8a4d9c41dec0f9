"""The local reader: finds what matters in a call with no key and no hosted model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from memory import Call, Observation

__all__ = ["FORWARD", "SURE", "LocalReading", "Reader", "load_reader"]

FORWARD = 0.15
"""Turns that score this or more held at least 98% of the objections in the validation deals."""
SURE = 0.65
"""An objection with less confidence than this is marked doubtful."""


@dataclass(frozen=True)
class LocalReading:
    observations: list[Observation]
    scores: list[float]
    """Each turn's probability of holding an objection; 0 for sellers."""


class Reader(Protocol):
    @property
    def name(self) -> str:
        """The model and its version."""

    @property
    def notice(self) -> str | None:
        """Why this is a weaker reader than the one asked for, if it is."""

    def read(self, call: Call) -> LocalReading:
        """Everything of note in the call, in the order spoken, with vectors already filled."""

    def with_vectors(self, call: Call, observations: Sequence[Observation]) -> list[Observation]:
        """The same observations, each objection and acceptance with what the linker needs."""


def load_reader(
    *, models: Path | None = None, basic: bool = False, progress: Callable[[str], None] | None = None
) -> Reader:
    """The best reader that can be had, loaded once a process.

    `models` is a folder of base models to use in place of the hub. `basic` asks for the weaker reader that
    ships in the package and needs no download.
    """
    from deal_agent.reader.local import load

    return load(models, basic, progress)
