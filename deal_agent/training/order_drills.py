"""Makes up plain orders from real lists, enough to learn which number goes with which name."""

import random
from collections.abc import Sequence
from decimal import Decimal

from deal_agent.reader.orders.offered import Offered
from deal_agent.reader.orders.speech import Turn, stems_in
from deal_agent.text.plurals import plural
from deal_agent.training.order_examples import Bought, LabelledOrder

_OPENINGS = ("We need", "We want", "We'd like", "We'll take", "I need", "Please quote", "Let's go with")
_IN_A_UNIT = (
    "{name} for {n} {units}",
    "the {name} for {n} {units}",
    "{n} {units} of {name}",
    "{n} {units} on {name}",
)
_BY_THE_PIECE = ("{n} {names}", "{n} {names}", "{n} of the {names}", "the {name}, {n} of them")
_CORRECTIONS = (
    "Sorry, make that {n}.",
    "No, wait, {n}.",
    "Actually, it's {n} {units}, not {old}.",
    "I mean {n} {units}.",
    "We now need {n} {units}.",
    "It has gone to {n} {units}.",
    "Please change that to {n} {units}.",
)
_ADDITIONS = (
    "And another {n} {units} for the other team.",
    "Add {n} more.",
    "Plus {n} more {units} for the new office.",
    "We'll need a further {n} {units} as well.",
    "There are {n} contractors on top of that.",
)
_PLACES = (
    "in Dublin",
    "in Perth",
    "at head office",
    "in Ohio",
    "at the depot",
    "in Pune",
    "for sales",
    "for support",
)
_PROMPTS = ("Anything else?", "Is that all of them?", "Noted.", "Has anything changed?")


def drill_from(order: LabelledOrder, chance: random.Random) -> LabelledOrder:
    """Between the seller's own first and last words, where those name nothing."""
    items = {each: b for each, b in order.items.items() if each.role != "required" or b == Bought(Decimal(1))}
    open_ = [each for each in items if each.role != "required"]
    if not open_:
        return order
    picked = chance.sample(open_, min(len(open_), chance.choice((1, 1, 2, 2, 3))))
    picked = [each for each in picked if each.role != "plan"] + [e for e in picked if e.role == "plan"][:1]
    chance.shuffle(picked)
    wishes = {each: _wish(each, _spoken_name(each, [*items], chance), chance) for each in picked}
    counts, (*first, last) = (
        {each: n for each, (_, n) in wishes.items()},
        [words for words, _ in wishes.values()],
    )
    joint = chance.choice((" and ", ", and ", " plus ")) if first else ""
    turns = [Turn(0, 0, True, f"{chance.choice(_OPENINGS)} {', '.join(first)}{joint}{last}.")]
    if not (first or picked[0].holds) and counts[picked[0]] > 1 and chance.random() < 0.6:
        turns, counts[picked[0]] = _changed(turns[0], picked[0], counts[picked[0]], chance)
    listed = stems_in(" ".join(each.name for each in items))
    opening, closing = (
        [turn._replace(call=call)]
        * (not turn.is_buyers and not any(e in listed or e[0].isdigit() for e in stems_in(turn.text)))
        for turn, call in ((order.turns[0], 0), (order.turns[-1], turns[-1].call))
    )
    return LabelledOrder(
        tuple(each._replace(number=number) for number, each in enumerate([*opening, *turns, *closing])),
        items | dict.fromkeys(open_) | {each: Bought(Decimal(count)) for each, count in counts.items()},
        length=None,
        in_weeks=False,
    )


def _changed(wish: Turn, item: Offered, old: int, chance: random.Random) -> tuple[list[Turn], int]:
    """The number is corrected or added to: in the same breath, a later turn or a later call."""
    new, units = max(2, round(old * chance.uniform(0.3, 1.8))), plural(item.unit or item.name.lower())
    if chance.random() < 0.25:
        here, there = chance.sample(_PLACES, 2)
        text = f"{wish.text[:-1]} {here} and {new} {chance.choice((f'{units} ', ''))}{there}."
        return [wish._replace(text=text)], old + new
    adds = chance.random() < 0.35
    text = chance.choice(_ADDITIONS if adds else _CORRECTIONS).format(n=new, old=old, units=units)
    call = chance.randrange(2)
    later = [wish, Turn(call, 0, False, chance.choice(_PROMPTS)), Turn(call, 0, True, text)]
    return later if chance.random() < 0.6 else [wish._replace(text=f"{wish.text} {text}")], new + old * adds


def _spoken_name(item: Offered, items: Sequence[Offered], chance: random.Random) -> str:
    """Some of its words, if those are in no other name."""
    whole = item.name.replace("(", "").replace(")", "").replace(",", "")
    part = " ".join(each for each in whole.split() if chance.random() < 0.7)
    is_telling = not any(stems_in(part) <= stems_in(each.name) for each in items if each != item)
    name = part if is_telling and any(each.isalpha() and len(each) > 2 for each in stems_in(part)) else whole
    return name.lower() if item.role != "plan" and chance.random() < 0.7 else name


def _wish(item: Offered, name: str, chance: random.Random) -> tuple[str, int]:
    count = max(2, round(10 ** chance.uniform(0, 2.6)))
    if item.has_an_allowance or (not item.unit and (item.role == "plan" or chance.random() < 0.25)):
        return f"{chance.choice(('the', 'the', 'a'))} {name}", 1
    if item.holds and chance.random() < 0.5:
        count = max(2, count // 10)
        return (
            f"{count * int(item.holds) - chance.choice((0, 0, int(item.holds) // 2))} {plural(name)}",
            count,
        )
    is_a_thing = not item.unit or stems_in(item.unit) <= stems_in(name)
    form = chance.choice(_BY_THE_PIECE if is_a_thing else _IN_A_UNIT)
    return form.format(name=name, names=plural(name), n=count, units=plural(item.unit or "unit")), count
