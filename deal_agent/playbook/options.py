"""Rules given by their kind and their value, which leaves nothing to be misread."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from deal_agent.catalogue.store import catalogue_for
from deal_agent.errors import InputError
from deal_agent.playbook import phrases
from deal_agent.playbook.commercial import AMOUNT, shape_of
from deal_agent.playbook.model import Form, Limit
from deal_agent.playbook.templates import topics_named
from deal_agent.remedies import Action, Remedy
from deal_agent.text.format import counted, format_number, listed, one_line
from deal_agent.text.money import format_money
from deal_agent.text.typed import typed
from deal_agent.workspace import Workspace
from memory import CATEGORIES, Category

LONGEST_PAYMENT, LONGEST_TERM = 365, 240  # days, months


@dataclass(frozen=True)
class RuleOptions:
    max_discount: str | None = None
    """A percentage or a sum, as in "15%" or "$5,000". A bare number is a percentage."""
    items: Sequence[str] = ()
    """The items of the price list that `max_discount` is for; with none, all."""
    max_net: int | None = None
    """Days."""
    min_term: int | None = None
    max_term: int | None = None
    """Months."""
    min_lead_time: int | None = None
    """The fewest days to go-live that may be promised."""
    unless_term: int | None = None
    """Contracts of this many months or more are free of `max_discount` and `max_net`."""
    mention: str | None = None
    when: Sequence[str] = ()
    """The concerns that `mention` is for; with none, every proposal."""
    never_mention: str | None = None
    never_say: str | None = None
    lead_with: Sequence[str] = ()
    """Kinds of concern, in order."""


def forms_from(workspace: Workspace, options: RuleOptions, deal: str | None = None) -> list[Form]:
    if options.items and options.max_discount is None:
        raise InputError("Only a limit on discounts can be for some items; give the largest discount too.")
    if options.unless_term is not None and options.max_discount is None and options.max_net is None:
        raise InputError(
            "A long contract is an exception to a limit; give the largest discount or time to pay."
        )
    if options.when and options.mention is None:
        raise InputError("A concern is the occasion for a mention; say what to mention too.")
    return [*_limits(workspace, options, deal), *_wordings(options)]


def _limits(workspace: Workspace, options: RuleOptions, deal: str | None) -> Iterator[Form]:
    months = options.unless_term
    unless = "" if months is None else f" unless they sign for {_months(months)}"
    if options.max_discount is not None:
        limit, amount = _largest_discount(workspace, options.max_discount)
        items = _item_names(workspace, options.items, deal)
        text = f"Never offer more than {amount} off{f' {listed(items)}' if items else ''}{unless}."
        yield Form(
            kind="limit", text=text, limit=limit.model_copy(update={"items": items, "under_months": months})
        )
    if (days := options.max_net) is not None:
        limit = Limit(subject="payment", comparison="at most", value=_days(days), under_months=months)
        yield Form(kind="limit", text=f"Never go beyond net {days}{unless}.", limit=limit)
    if (days := options.min_lead_time) is not None:
        limit = Limit(subject="lead time", comparison="at least", value=_days(days))
        yield Form(kind="limit", text=f"Never promise go-live in under {counted(days, 'day')}.", limit=limit)
    if options.min_term is not None:
        limit = Limit(subject="term", comparison="at least", value=Decimal(options.min_term))
        yield Form(kind="limit", text=f"No contracts shorter than {_months(options.min_term)}.", limit=limit)
    if options.max_term is not None:
        limit = Limit(subject="term", comparison="at most", value=Decimal(options.max_term))
        yield Form(kind="limit", text=f"No contracts longer than {_months(options.max_term)}.", limit=limit)


def _wordings(options: RuleOptions) -> Iterator[Form]:
    if options.mention is not None:
        phrase, triggers = _words(options.mention), tuple(_words(each).lower() for each in options.when)
        occasion = f" when they raise {' or '.join(triggers)}" if triggers else ""
        yield Form(
            kind="mention", text=f"Always mention {phrase}{occasion}.", phrase=phrase, triggers=triggers
        )
    if options.never_mention is not None:
        phrase = _words(options.never_mention)
        yield Form(kind="omit", text=f"Never mention {phrase}.", phrase=phrase)
    if options.never_say is not None:
        phrase = _words(options.never_say)
        yield Form(kind="avoid", text=f'Never say "{phrase}".', phrase=phrase)
    if options.lead_with:
        topics = tuple(dict.fromkeys(map(_topic, options.lead_with)))
        yield Form(kind="order", text=f"Lead with {', then '.join(topics)}.", topics=topics)


def _largest_discount(workspace: Workspace, amount: str) -> tuple[Limit, str]:
    """With the amount in writing."""
    words = amount.strip()
    shape = shape_of(f"{words}%" if re.fullmatch(r"[\d.]+", words) else words, workspace.today())
    term = shape.term("discount") if re.fullmatch(AMOUNT, shape.text) else None
    if term is None or (term.kind == "discount" and term.value > 100):
        raise InputError(f'"{amount}" is not a discount; give up to 100%, or a sum such as $5,000.')
    if term.kind == "discount":
        return Limit(
            subject="discount", comparison="at most", value=term.value
        ), f"{format_number(term.value)}%"
    return Limit(subject="sum off", comparison="at most", value=term.value), format_money(
        term.value, term.currency
    )


def _item_names(workspace: Workspace, names: Sequence[str], deal: str | None) -> tuple[str, ...]:
    """A limit on a misspelt item would bind nothing, so each has to be on the price list."""
    if not names:
        return ()
    items = catalogue_for(workspace, workspace.memory.deals.get(deal) if deal else None).items
    found = []
    for name in names:
        wanted = set(phrases.telling(name))
        named = [
            each
            for each in items
            if each.id == name or set() < wanted <= set(phrases.telling(each.value.name))
        ]
        exact = [each for each in named if each.value.name.casefold() == name.casefold()]
        if not named:
            remedy = Remedy("See the price list", Action.LIST_ITEMS)
            raise InputError(f'The price list has no item "{name}"; give one by its name or its id.', remedy)
        found += [each.value.name for each in exact or named]
    return tuple(dict.fromkeys(found))


def _days(count: int) -> Decimal:
    if not 0 <= count <= LONGEST_PAYMENT:
        raise InputError(f"{count} days cannot be a limit; give days from 0 to {LONGEST_PAYMENT}.")
    return Decimal(count)


def _months(count: int) -> str:
    if not 1 <= count <= LONGEST_TERM:
        raise InputError(f"{count} is not the length of a contract; give months from 1 to {LONGEST_TERM}.")
    return counted(count, "month")


def _words(text: str) -> str:
    return one_line(typed(text, "The subject of a rule")).rstrip(".")


def _topic(name: str) -> Category:
    if len(named := topics_named(name.strip())) != 1:
        raise InputError(f'"{name}" is not a kind of concern; choose from {listed(CATEGORIES)}.')
    return min(named)
