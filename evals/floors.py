"""Limits that an evaluation must stay within, named by their place in its JSON."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from deal_agent.errors import InputError
from transcripts import decode_text, load_bytes


class Floors(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    at_least: dict[str, float] = {}
    at_most: dict[str, float] = {}

    def broken_by(self, result: BaseModel) -> Iterator[str]:
        """A figure that was not measured breaks its limit too, so that a typing slip cannot pass."""
        figures = result.model_dump(mode="json")
        for limits, sign, side in ((self.at_least, 1, "below"), (self.at_most, -1, "above")):
            for path, limit in limits.items():
                value = _at(figures, path)
                if not isinstance(value, int | float):
                    yield f"{path} was not measured; run its study, or correct its name."
                elif sign * value < sign * limit:
                    yield f"{path} is {value:g}, {side} its limit of {limit:g}."


def load_floors(file: Path) -> Floors:
    example = '"conditions.memory.covered" = 0.85 under [at_least] or [at_most]'
    try:
        floors = Floors.model_validate(tomllib.loads(decode_text(load_bytes(file.expanduser()), str(file))))
    except (tomllib.TOMLDecodeError, ValidationError):
        raise InputError(f"{file} is not a file of limits; write lines such as {example}.") from None
    if not (floors.at_least or floors.at_most):
        raise InputError(f"{file} sets no limit; write lines such as {example}.")
    return floors


def _at(figures: Any, path: str) -> object:
    for step in path.split("."):
        if isinstance(figures, list):
            figures = {str(index): each for index, each in enumerate(figures)}
        figures = figures.get(step) if isinstance(figures, dict) else None
    return figures
