"""The rep's decisions about a deal's options. Each returns the options as they then stand."""

from collections.abc import Iterable, Iterator, Sequence

from deal_agent.catalogue.editing import confirm_items
from deal_agent.errors import InputError
from deal_agent.pricing import arguments
from deal_agent.pricing.alternatives import (
    MOST_OPTIONS,
    Alternative,
    Menu,
    OptionList,
    menu_of,
    options_for,
    record_menu,
    varied,
)
from deal_agent.pricing.decisions import set_contract_length
from deal_agent.pricing.model import Pricing
from deal_agent.pricing.order import APPROVED, DISCOUNT, SEEN, TERM
from deal_agent.pricing.quote import Quote
from deal_agent.remedies import Action
from deal_agent.text.format import one_line
from deal_agent.workspace import Workspace
from memory.price_decisions import REVISION, PriceDecision, PriceDecisions

_LONGEST_NAME = 40  # characters
_UNNAMED = "Alternative"


def show_options(workspace: Workspace, deal: str) -> OptionList:
    state = workspace.memory.reflect(workspace.memory.deals.get(deal))
    return OptionList(deal=state.deal.name, options=tuple(options_for(workspace, state)))


def add_option(
    workspace: Workspace,
    deal: str,
    name: str,
    *,
    items: Sequence[str] = (),
    without: Sequence[str] = (),
    term: str | int | None = None,
    discount: str | None = None,
) -> OptionList:
    """The deal's price with these changes. An item is "NAME" or "NAME=QUANTITY", and a plan replaces the
    deal's. It takes the place of an option of the same name. One beyond a limit is refused."""
    quote, menu = _load(workspace, deal)
    if not quote.pricing.lines:
        raise InputError("There is no price yet to offer an option beside.", *quote.pricing.todos[0].choices)
    name = _checked(name, [menu.name or ""])
    others = [each for each in menu.alternatives if each.name.casefold() != name.casefold()]
    if len(others) + 2 > MOST_OPTIONS:
        raise InputError(
            f"A proposal has at most {MOST_OPTIONS} options, with the deal's own; remove one first."
        )
    decisions = _signed(workspace, _as_typed(quote, items, without, discount))
    months = None if term is None else arguments.parse_length(str(term))[0]
    alternative = Alternative(name=name, decisions=decisions, months=months)
    then = varied(quote, alternative)
    if discount:
        arguments.check_credit(arguments.parse_discount(discount, then.currency), then.pricing)
    then.refuse_breach({*(each.subject for each in decisions), *([TERM] if months else [])})
    if not then.pricing.lines or _sums(then.pricing) == _sums(quote.pricing):
        raise InputError("That option is empty, or the same as the deal's price; change an item or the term.")
    return _save(workspace, quote, menu.name, *others, alternative)


def remove_option(workspace: Workspace, deal: str, name: str) -> OptionList:
    quote, menu = _load(workspace, deal)
    gone = _named(quote, menu, name)
    return _save(workspace, quote, menu.name, *(each for each in menu.alternatives if each != gone))


def name_recommended(workspace: Workspace, deal: str, name: str) -> OptionList:
    """Name the deal's own price, for its column among the options."""
    quote, menu = _load(workspace, deal)
    return _save(
        workspace, quote, _checked(name, [each.name for each in menu.alternatives]), *menu.alternatives
    )


def confirm_option(workspace: Workspace, deal: str, name: str) -> OptionList:
    """Confirm the lines that it adds, with their items, and that nothing else belongs in it."""
    quote, menu = _load(workspace, deal)
    alternative = _named(quote, menu, name)
    then, shared = varied(quote, alternative), {each.id for each in quote.order.lines}
    decided = {each.subject for each in alternative.decisions}
    own = [each.id for each in then.order.lines if each.id in decided or each.id not in shared]
    more = [PriceDecision(subject=key) for key in own if key not in decided]
    asked = {each.key for each in quote.doubts}
    more += [PriceDecision(subject=SEEN + each.key) for each in then.doubts if each.key not in asked]
    seen = [each.id for each in then.pricing.notes if each not in quote.pricing.notes]
    seen += [e.subject for e in then.pricing.todos if e.kind == "unread" and e not in quote.pricing.todos]
    more += [PriceDecision(subject=SEEN + each) for each in seen]
    used = [key for key in own if key in quote.items and not quote.items[key].is_confirmed]
    had = {each.id for each in quote.pricing.discounts}
    used += [each.id for each in then.pricing.discounts if not (each.confirmed or each.id in had)]
    with workspace.database.write():
        confirm_items(workspace, used, deal)
        return _amend(workspace, quote, menu, alternative, more)


def approve_option(workspace: Workspace, deal: str, name: str, *, by: str | None = None) -> OptionList:
    """Approve its discount, its prices below list and its short term, up to their present size."""
    quote, menu = _load(workspace, deal)
    alternative = _named(quote, menu, name)
    pricing = varied(quote, alternative).pricing
    percents = {line.id: line.percent_off for line in pricing.lines}
    percents |= {each.id: each.percent for each in pricing.discounts}
    approvals = [
        PriceDecision(
            subject=APPROVED + todo.subject,
            percent=percents.get(todo.subject),
            months=pricing.term_months if todo.subject == TERM else None,
            description=one_line(by or "") or None,
        )
        for todo in pricing.todos
        if todo.kind == "approval"
    ]
    if not approvals:
        raise InputError(f"Nothing in the option “{alternative.name}” awaits approval.")
    return _amend(workspace, quote, menu, alternative, approvals)


def recommend_option(workspace: Workspace, deal: str, name: str) -> OptionList:
    """It becomes the deal's price, and what was the price becomes an option. No total changes."""
    quote, menu = _load(workspace, deal)
    chosen = _named(quote, menu, name)
    changed = [d for key, d in varied(quote, chosen).decisions.items() if quote.decisions.get(key) != d]
    back = Alternative(
        name=menu.name or _UNNAMED,
        decisions=_signed(workspace, _undoing(quote, changed)),
        months=quote.pricing.term_months if chosen.months else None,
    )
    others = [
        Alternative(
            name=each.name, decisions=(*back.decisions, *each.decisions), months=each.months or back.months
        )
        for each in menu.alternatives
        if each != chosen
    ]
    with workspace.database.write():
        for decision in _signed(workspace, changed):
            PriceDecisions(workspace.database).add(quote.state.deal.id, decision)
        if chosen.months:
            set_contract_length(workspace, deal, chosen.months)
        return _save(workspace, quote, chosen.name, back, *others)


def _undoing(quote: Quote, decisions: Iterable[PriceDecision]) -> Iterator[PriceDecision]:
    """What puts each of these subjects back as it is now."""
    sold = {each.id: each for each in quote.order.lines}
    for subject in (each.subject for each in decisions if not each.subject.startswith(SEEN)):
        line, standing = sold.get(subject), quote.decisions.get(subject)
        if line and line.own_price is None:
            yield PriceDecision(subject=subject, quantity=line.quantity, period=line.per)
        else:
            yield standing or PriceDecision(subject=subject, action="remove")


def _as_typed(
    quote: Quote, items: Sequence[str], without: Sequence[str], discount: str | None
) -> Iterator[PriceDecision]:
    sold = {line.id: line.description for line in quote.pricing.lines}
    known = sold | {key: each.value.name for key, each in quote.items.items()}
    for typed in without:
        subject = arguments.find_named(
            typed, sold, "line", quote.order.choice("See the price", Action.SHOW_PRICE)
        )
        yield PriceDecision(subject=subject, action="remove")
    for name, _, count in (each.partition("=") for each in items):
        key = arguments.find_named(name, known, "item", quote.order.choice("See the list", Action.LIST_ITEMS))
        quantity, own = arguments.parse_quantity(count) if count else None, quote.chosen.get(key)
        if own and key not in quote.items:
            yield own.model_copy(update={"quantity": quantity or own.quantity})
        else:
            yield PriceDecision(subject=key, quantity=quantity)
    if discount:
        given = arguments.parse_discount(discount)
        yield PriceDecision(
            subject=DISCOUNT, percent=given.percent, price=given.sum_off, months=given.free_months
        )


def _sums(pricing: Pricing) -> object:
    return pricing.total, pricing.term_months, {(line.id, line.quantity) for line in pricing.lines}


def _checked(name: str, taken: Iterable[str]) -> str:
    name = one_line(name)
    if not 0 < len(name) <= _LONGEST_NAME:
        raise InputError(
            f'An option needs a name of up to {_LONGEST_NAME} characters, such as "Three years".'
        )
    if name.casefold() in map(str.casefold, taken):
        raise InputError(f"Another option is called “{name}”; choose another name.")
    return name


def _named(quote: Quote, menu: Menu, name: str) -> Alternative:
    for alternative in menu.alternatives:
        if alternative.name.casefold() == one_line(name).casefold():
            return alternative
    raise InputError(
        f'There is no option "{name}" beside the deal\'s own price.',
        quote.order.choice("List the options", Action.SHOW_OPTIONS),
    )


def _load(workspace: Workspace, deal: str) -> tuple[Quote, Menu]:
    state = workspace.memory.reflect(workspace.memory.deals.get(deal))
    return Quote.load(workspace, state), menu_of(workspace, state.deal)


def _signed(workspace: Workspace, decisions: Iterable[PriceDecision]) -> tuple[PriceDecision, ...]:
    return tuple(
        each.model_copy(update={"actor": workspace.actor, "revision": REVISION}) for each in decisions
    )


def _amend(
    workspace: Workspace, quote: Quote, menu: Menu, alternative: Alternative, more: Sequence[PriceDecision]
) -> OptionList:
    amended = alternative.model_copy(
        update={"decisions": (*alternative.decisions, *_signed(workspace, more))}
    )
    return _save(
        workspace, quote, menu.name, *(amended if a == alternative else a for a in menu.alternatives)
    )


def _save(workspace: Workspace, quote: Quote, name: str | None, *alternatives: Alternative) -> OptionList:
    record_menu(workspace, quote.state.deal, Menu(name=name, alternatives=alternatives))
    return show_options(workspace, quote.state.deal.name)
