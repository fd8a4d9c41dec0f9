"""What the catalogue has to ask."""

from collections.abc import Iterator, Mapping

from deal_agent.catalogue.model import Catalogue, Item, Loose, Unread
from deal_agent.catalogue.records import Question
from deal_agent.remedies import Action, Argument, Remedy
from deal_agent.text.format import listed
from deal_agent.todos import Todo

_LONGEST_QUOTE = 200


def unread_todo(unread: Unread, catalogue: Catalogue, deal: str | None, *, blocking: bool = True) -> Todo:
    """What is in the general list is settled once, for every deal, unless a choice says otherwise."""
    origin, scope = unread.origin, _scope(deal if unread.is_a_deals else None)
    words = origin.words if len(origin.words) <= _LONGEST_QUOTE else f"{origin.words[:_LONGEST_QUOTE]}…"
    settles = {"settles": unread.id, **scope}
    choices = [
        Remedy("The price list is right as it is", Action.RETIRE_ITEMS, {"ids": (unread.id,), **scope})
    ]
    choices += [each for figure in unread.figures for each in _made_from(figure, unread, deal)]
    for item in (each for each in catalogue.items if each.id in unread.items):
        choices += other_tier_mode(item.value, {"id": item.id, **settles})
    if len(unread.items) == 1:
        edit = {"id": unread.items[0], **settles}
        if unit := unread.perhaps_per:
            choices.append(Remedy(f"Charge it for each {unit}", Action.EDIT_ITEM, {**edit, "unit": unit}))
        for period in ("month", "year") if unread.may_recur else ():
            choices.append(Remedy(f"Charge it every {period}", Action.EDIT_ITEM, {**edit, "period": period}))
        choices.append(Remedy("Correct the item's price", Action.EDIT_ITEM, edit, asks=("price",)))
    choices.append(
        Remedy("Add something else to the list", Action.ADD_ITEM, settles, ("name", "price", "role"))
    )
    why = unread.why or "It was not read, and may change the price."
    text = f'{origin.sheet or "A fact"} says "{words}" {why}'
    return Todo(kind="unread", subject=unread.id, text=text, blocking=blocking, choices=tuple(choices))


def other_tier_mode(item: Item, edit: Mapping[str, Argument]) -> Iterator[Remedy]:
    """Nothing in a table of tiers shows which of the two ways it is meant."""
    modes = {each.mode for each in item.prices if each.tiers[1:] and not each.tier_unit}
    if "volume" in modes:
        label = f"Charge each tier of {item.name} at its own rate"
        yield Remedy(label, Action.EDIT_ITEM, {**edit, "mode": "graduated"})
    elif "graduated" in modes:
        label = f"Charge all of {item.name} at the tier that is reached"
        yield Remedy(label, Action.EDIT_ITEM, {**edit, "mode": "volume"})


def _made_from(figure: Loose, unread: Unread, deal: str | None) -> Iterator[Remedy]:
    """Where a sentence has two figures, they are mostly alternatives, and a deal takes one."""
    is_a_percentage, is_alone = figure.typed.endswith("%"), len(unread.figures) == 1
    name = figure.name or ("Surcharge" if is_a_percentage else "Additional charge")
    basis = {"unit": figure.unit, "period": figure.period, "of": "; ".join(unread.items)}
    fields = {key: value for key, value in basis.items() if value}
    price = " per ".join(
        [figure.typed, *(each for each in (figure.unit, figure.period) if each and each != "once")]
    )
    price = f"{figure.typed} of {figure.unit}" if is_a_percentage and figure.unit else price

    def add(label: str, role: str, scope: dict[str, Argument], **given: Argument) -> Remedy:
        typed = {"name": name, "price": figure.typed, "role": role, "settles": unread.id}
        return Remedy(label, Action.ADD_ITEM, {**typed, **given, **scope})

    scopes = [("this deal", _scope(deal))] * bool(deal)
    scopes += [("every deal", {})] * (not unread.is_a_deals and (is_alone or not deal))
    if is_alone or not is_a_percentage:
        yield add(
            f"Sell {name} at {price} when it is wanted",
            "optional",
            _scope(deal if unread.is_a_deals else None),
            **fields,
        )
    for whom, scope in scopes:
        yield add(f"Charge {name} at {price} on {whom}", "required", scope, **fields)
    for whom, scope in scopes if is_a_percentage and not figure.unit else ():
        yield add(f"Take {figure.typed} off {whom}", "discount", scope, of=basis["of"] or "")
    if deal and not is_a_percentage and is_alone and not figure.unit:
        off: dict[str, Argument] = {"deal": deal, "percent": figure.typed}
        yield Remedy(f"Take {figure.typed} off this deal", Action.GIVE_DISCOUNT, off)


def sheet_todo(question: Question, sheet: str, deal: str | None) -> Todo:
    def choice(label: str, asks: tuple[str, ...] = (), **answer: Argument) -> Remedy:
        return Remedy(label, Action.MAP_COLUMNS, {"sheet": sheet, **answer, **_scope(deal)}, asks)

    options, subject = question.options, f"{sheet} {question.about}"
    if question.about == "price":
        text = f"Which column of {sheet} ({question.words}) is the price that a customer pays?"
        choices = [choice(f'"{each}"', price=(each,)) for each in options]
        choices += [choice(f"All of {listed(options)}", price=options)] * (len(options) > 1)
        choices.append(choice("None of these", role=tuple(f"{each}=internal" for each in options)))
        subject = f"{sheet} {question.words}"
    elif question.about == "decimal":
        whole, fraction = question.words.replace(",", ".").split(".")
        text = f"Does {question.words} in {sheet} mean {whole}{fraction}, or has it three decimals?"
        marks = ("comma", "point") if "." in question.words else ("point", "comma")
        choices = [
            choice(f"It means {whole}{fraction}", decimal=marks[0]),
            choice("Decimals", decimal=marks[1]),
        ]
    else:
        meant = f'does "{question.words}" mean' if question.words else "are the prices"
        text = f"Which currency {meant} in {sheet}?"
        choices = [*(choice(each, currency=each) for each in options), choice("Name it", ("currency",))]
    return Todo(kind="column", subject=subject, text=text, blocking=True, choices=tuple(choices))


def _scope(deal: str | None) -> dict[str, Argument]:
    return {"deal": deal} if deal else {}
