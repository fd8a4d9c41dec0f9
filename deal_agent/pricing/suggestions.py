"""Suggests which items of the price list a deal is for. Where the calls do not say, it asks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from deal_agent.facts.quantities import Quantity
from deal_agent.facts.sizes import size_in
from deal_agent.pricing.price_list import Item, telling_words
from memory import DealState

_MOST_NAMED = 6
_A_BASE_FEE = re.compile(r"\b(?:platform|base|subscription|licen[cs]e)\b", re.IGNORECASE)


@dataclass
class Suggestion:
    items: list[Item] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)


def suggest_items(
    state: DealState, items: Sequence[Item], sizes: Sequence[Quantity], chosen: Sequence[Item]
) -> Suggestion:
    """`chosen` are those that the rep has already put in; no alternative to one of them is suggested."""
    suggestion = Suggestion()
    main = [item for item in items if not item.is_set_up and not item.is_optional]
    groups: dict[object, list[Item]] = {}
    for item in main:
        groups.setdefault("plan" if item.is_plan else (item.unit, item.period), []).append(item)
    for group in groups.values():
        if not any(item in chosen for item in group):
            _choose(state, group, sizes, suggestion, is_all=len(groups) == 1)
    wanted = " ".join(each.quote for each in state.evidence if each.kind in ("need", "objection"))
    extras = [item for item in items if item.is_optional and item.own_words]
    suggestion.items += [item for item in extras if _asked_for(item, wanted)]
    if sold := [*chosen, *suggestion.items]:
        unsold = {word for item in main if item.is_plan and item not in sold for word in item.own_words}
        unsold -= {word for item in sold for word in item.own_words}
        fees = [i for i in items if i.is_set_up and not i.is_optional and not i.own_words & unsold]
        suggestion.items += [] if any(item.is_set_up for item in chosen) else _usual_fees(fees)
    return suggestion


def _choose(
    state: DealState,
    group: Sequence[Item],
    sizes: Sequence[Quantity],
    suggestion: Suggestion,
    *,
    is_all: bool,
) -> None:
    possible = [item for item in group if _suits(item, sizes) is not False] or list(group)
    by_size = [item for item in possible if _suits(item, sizes)]
    named = _last_named(state, possible)
    counted = bool(group[0].unit and size_in(group[0].unit, sizes))
    is_main = is_all or counted or group[0].is_plan or (group[0].unit and group[0].period != "once")
    base_fees = [item for item in possible if item.period != "once" and _A_BASE_FEE.search(item.name)]
    if named and (is_main or len(named.own_words) > 1):
        suggestion.items.append(named)
    elif by_size:
        suggestion.items.append(min(by_size, key=lambda item: item.rates[0].amount))
    elif is_main and len(possible) == 1:
        suggestion.items.append(possible[0])
    elif len(base_fees) == 1:
        suggestion.items += base_fees
    elif is_main:
        choices = ", ".join(item.name for item in possible[:_MOST_NAMED]) + "…" * (
            len(possible) > _MOST_NAMED
        )
        suggestion.questions.append(f"Which are they buying: {choices}? `price add NAME` puts it in.")


def _suits(item: Item, sizes: Sequence[Quantity]) -> bool | None:
    """Whether the item is sold in the buyer's size; None where it has no sizes, or theirs is unknown."""
    bands = [rate.band for rate in item.rates if rate.band]
    size = size_in(item.sized_by, sizes) if item.sized_by else None
    if size is None or len(bands) < len(item.rates) or item.extra:
        return None
    verdicts = [band.admits([size]) if band.unit else band.holds(size.amount) for band in bands]
    return None if None in verdicts else any(verdicts)


def _last_named(state: DealState, items: Sequence[Item]) -> Item | None:
    """The item that the calls last named alone. "Team" and "Standard" are ordinary words too."""
    patterns = {}
    for item in items:
        core = re.sub(r"(?i) (?:plan|tier|edition|package)$", "", item.name)
        if item.own_words:
            as_a_plan = rf"(?i:{re.escape(core)} (?:plan|tier|edition|package))"
            as_a_name = rf"(?i:{re.escape(core)})" if " " in core else rf"(?<=[a-z,] ){re.escape(core)}"
            patterns[item] = re.compile(rf"\b(?:{as_a_plan}|{as_a_name})\b")
    for call in reversed(state.calls):
        for turn in reversed(call.turns):
            named = [item for item, pattern in patterns.items() if pattern.search(turn.text)]
            if len(named) == 1:
                return named[0]
    return None


def _asked_for(item: Item, wanted: str) -> bool:
    name = (
        item.own_words
        - telling_words("optional add on module additional extra")
        - telling_words(item.unit or "")
    )
    return bool(name) and name <= telling_words(wanted)


def _usual_fees(fees: Sequence[Item]) -> list[Item]:
    """A faster or grander set-up is an alternative to the usual one, and never charged on top unasked."""
    grander = re.compile(r"expedit|fast|accelerat|rush|express|premium|on-?site|white.glove", re.IGNORECASE)
    return [item for item in fees if not grander.search(item.name)]
