"""The options that stand beside a deal's price. Each is that price with some decisions made another way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from deal_agent.limits import Changes
from deal_agent.pricing import new_lines
from deal_agent.pricing.confirmation import lines_of, notes_in_words
from deal_agent.pricing.model import Pricing
from deal_agent.pricing.order import Wanted
from deal_agent.pricing.quote import Quote
from deal_agent.remedies import Action, Remedy
from deal_agent.text.format import listed
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory import Deal, DealState, Record
from memory.entries import Entries
from memory.price_decisions import PriceDecision

MOST_OPTIONS = 3


class Alternative(Record):
    name: str
    decisions: tuple[PriceDecision, ...] = ()
    """In place of the deal's own on the same subjects. A line with no quantity follows the deal's."""
    months: int | None = None


class Menu(Record):
    name: str | None = None
    """What the deal's own price is called. It is the option that is recommended."""
    alternatives: tuple[Alternative, ...] = ()


class Option(Record):
    name: str | None
    recommended: bool
    pricing: Pricing
    todos: tuple[Todo, ...] = ()
    """What it needs beyond what the deal's own price does."""


class OptionList(Record):
    deal: str
    options: tuple[Option, ...]
    """The recommended one first."""


def menu_of(workspace: Workspace, deal: Deal) -> Menu:
    entries = _menus(workspace).for_deal(deal.id)
    return entries[-1].value if entries else Menu()


def record_menu(workspace: Workspace, deal: Deal, menu: Menu) -> None:
    _menus(workspace).add("menu", menu, deal_id=deal.id, actor=workspace.actor)


def options_for(workspace: Workspace, state: DealState) -> list[Option]:
    """Empty where the deal's price has no alternative. Every one is held to the same limits."""
    menu = menu_of(workspace, state.deal)
    if not menu.alternatives:
        return []
    quote = Quote.load(workspace, state)
    own = Option(name=menu.name, recommended=True, pricing=quote.pricing)
    return [own, *(_priced(quote, each) for each in menu.alternatives)]


def varied(quote: Quote, alternative: Alternative) -> Quote:
    """A line of the list is decided afresh, so that it has today's price and replaces today's plan."""
    for decision in alternative.decisions:
        if decision.is_a_line and decision.price is None and decision.subject in quote.items:
            line = new_lines.listed_line(quote, Wanted(decision.subject, decision.quantity, decision.period))
            line = line.model_copy(update={"revision": decision.revision, "actor": decision.actor})
            quote = quote.after(line, *new_lines.plans_replaced(quote, decision.subject))
        else:
            quote = quote.after(decision)
    return replace(quote, changes=Changes(months=alternative.months))


def _priced(quote: Quote, alternative: Alternative) -> Option:
    pricing = varied(quote, alternative).pricing
    todos = _todos(alternative.name, pricing, quote.pricing)
    return Option(name=alternative.name, recommended=False, pricing=pricing, todos=tuple(todos))


def _todos(name: str, pricing: Pricing, own: Pricing) -> Iterator[Todo]:
    """One at a time. The price's own choices would change the deal's price, and not this option."""
    shared = {todo.id for todo in own.todos} | {"line:all"}
    waiting = [todo for todo in pricing.todos if todo.blocking and todo.id not in shared]
    doubts = [todo.text for todo in waiting if todo.kind != "approval"]
    which = {"name": name, "deal": pricing.deal}

    def todo(texts: Sequence[str], *choices: Remedy, suggested: bool = False) -> Todo:
        return Todo(
            kind="option",
            subject=name,
            text=f"In the option “{name}”: {' '.join(texts)}",
            blocking=True,
            choices=(*choices, Remedy("Remove the option", Action.REMOVE_OPTION, which)),
            suggested=suggested,
        )

    confirm = Remedy("It is right as it stands", Action.CONFIRM_OPTION, which)
    # What a percentage is on is settled in the price list, and so for this option too.
    unscoped = [each for each in waiting if each.choices[0].action is Action.SET_COVERAGE]
    if unscoped:
        answers = (e for e in unscoped[0].choices if e.action is Action.SET_COVERAGE and not e.asks)
        yield todo([unscoped[0].text], *answers)
    elif doubts:
        yield todo(doubts, confirm)
    elif waiting:
        yield todo(
            [each.text for each in waiting], Remedy("Record the approval", Action.APPROVE_OPTION, which)
        )
    elif news := _unconfirmed_in(pricing, own):
        text, is_plain = news
        yield todo([text], confirm, suggested=pricing.complete and is_plain)


def _unconfirmed_in(option: Pricing, own: Pricing) -> tuple[str, bool] | None:
    """The question about what it adds, and whether that may be accepted unasked."""
    unconfirmed = {line.id for line in own.lines if not line.confirmed}
    new = [line for line in option.lines if not (line.confirmed or line.id in unconfirmed)]
    earned = [e for e in option.discounts if not e.confirmed and all(e.id != d.id for d in own.discounts)]
    notes = [each for each in option.notes if each not in own.notes]
    if not (new or earned or notes):
        return None
    rows = [f"{line.description}, {line.working}" for line in new]
    rows += [f"less {each.description}, {each.working}, {lines_of(each, option)}" for each in earned]
    # A list may not say that two of its items are alternatives.
    kinds = {(each.unit, each.period) for each in new if each.period != "once"}
    alike = [e.description for e in option.lines if e not in new and (e.unit, e.period) in kinds]
    beside = f", as well as {listed(alike)}" if alike else ""
    return "Is this right?" + f" {listed(rows)}{beside}." * bool(rows) + notes_in_words(notes), not alike


def _menus(workspace: Workspace) -> Entries[Menu]:
    return Entries(workspace.database, "price options", Menu)
