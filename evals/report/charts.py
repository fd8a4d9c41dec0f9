"""Works out where a chart's marks go. The template draws them, as SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evals.report.tables import percent

WIDTH, HEIGHT = 520, 260
LEFT, RIGHT, TOP, BOTTOM = 56, 506, 20, 216


@dataclass(frozen=True)
class Mark:
    x: float
    y: float
    label: str = ""


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    marks: Sequence[Mark]


@dataclass(frozen=True)
class Chart:
    title: str
    series: Sequence[Series]
    x_ticks: Sequence[Mark]
    y_ticks: Sequence[Mark]
    x_title: str = ""
    bar_width: float = 0
    """Zero for a chart of lines."""


def bar_chart(
    title: str, groups: Sequence[str], shares: Mapping[str, Sequence[float | None]], colours: Sequence[str]
) -> Chart:
    """`shares` has one value from 0 to 1 for each group, by series."""
    slot = (RIGHT - LEFT) / len(groups)
    width = min(slot / (len(shares) + 0.8), 56)
    centres = [LEFT + slot * (index + 0.5) for index in range(len(groups))]
    series = []
    for place, (name, values) in enumerate(shares.items()):
        offset = width * (place - len(shares) / 2)
        bars = [Mark(x + offset, _y(v or 0, 1), percent(v)) for x, v in zip(centres, values, strict=True)]
        series.append(Series(name, colours[place], bars))
    x_ticks = [Mark(x, BOTTOM, group) for x, group in zip(centres, groups, strict=True)]
    y_ticks = [Mark(LEFT, _y(step / 4, 1), percent(step / 4)) for step in range(5)]
    return Chart(title, series, x_ticks, y_ticks, bar_width=width)


def line_chart(
    title: str, x_title: str, xs: Sequence[int], values: Mapping[str, Sequence[int]], colours: Sequence[str]
) -> Chart:
    step = _round_step(max(max(each) for each in values.values()))
    top = step * max(1, math.ceil(max(max(each) for each in values.values()) / step))
    places = [LEFT + 16 + (RIGHT - LEFT - 32) * (x - xs[0]) / ((xs[-1] - xs[0]) or 1) for x in xs]
    series = [
        Series(name, colour, [Mark(x, _y(y, top), f"{y:,}") for x, y in zip(places, ys, strict=True)])
        for (name, ys), colour in zip(values.items(), colours, strict=True)
    ]
    x_ticks = [Mark(place, BOTTOM, str(x)) for place, x in zip(places, xs, strict=True)]
    y_ticks = [Mark(LEFT, _y(y, top), f"{y:,}") for y in range(0, top + 1, step)]
    return Chart(title, series, x_ticks, y_ticks, x_title)


def _y(value: float, top: float) -> float:
    return round(BOTTOM - (BOTTOM - TOP) * value / top, 1)


def _round_step(largest: int) -> int:
    """1, 2 or 5 times a power of ten, giving at most five steps."""
    steps = (digit * 10**power for power in range(12) for digit in (1, 2, 5))
    return int(next(step for step in steps if largest <= 5 * step))
