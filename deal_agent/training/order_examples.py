"""Parses the labelled orders in `data/orders`. The README in `data/` describes the format."""

import re
from dataclasses import dataclass
from decimal import Decimal

from deal_agent.reader.orders.offered import Offered
from deal_agent.reader.orders.speech import Turn
from deal_agent.training.corpus import DATA

_HEAD = re.compile(r"# .+ \| months: (?:none|(?P<length>\d+)(?P<weeks> weeks)?)")
_UNIT = re.compile(r"(?P<unit>.*?)(?: of (?P<holds>\d[\d,]*).*)?(?P<allowance>, .* included)?")


@dataclass(frozen=True)
class Bought:
    quantity: Decimal | None
    """None where it cannot be told."""
    per: str = "once"


@dataclass(frozen=True)
class LabelledOrder:
    turns: tuple[Turn, ...]
    items: dict[Offered, Bought | None]
    length: int | None
    in_weeks: bool


def load_orders(folder: str) -> list[LabelledOrder]:
    texts = (each.read_text(encoding="utf-8") for each in sorted((DATA / "orders" / folder).glob("*.txt")))
    return [parse_order(each) for text in texts for each in text.strip().split("\n\n")]


def parse_order(text: str) -> LabelledOrder:
    first, *lines = text.strip().splitlines()
    if (head := _HEAD.fullmatch(first)) is None:
        raise ValueError(f"An order cannot start with {first!r}.")
    turns, items, call = list[Turn](), dict[Offered, Bought | None](), 0
    for line in lines:
        if line == "---":
            call += 1
        elif line.startswith("- "):
            items.update([_item(*(cell.strip() for cell in line[2:].split("|")))])
        else:
            turns.append(Turn(call, len(turns), line[0] == "B", line[3:]))
    return LabelledOrder(tuple(turns), items, int(head["length"] or 0) or None, bool(head["weeks"]))


def _item(name: str, unit: str, period: str, role: str, bought: str) -> tuple[Offered, Bought | None]:
    parts = _UNIT.fullmatch(unit)
    assert parts is not None  # Every part is optional.
    holds = Decimal(parts["holds"].replace(",", "")) if parts["holds"] else None
    offered = Offered(name, role, period, parts["unit"], holds, bool(parts["allowance"]))
    quantity, _, per = bought.partition("/")
    return offered, Bought(None if quantity == "?" else Decimal(quantity), per or "once") if bought else None
