"""Turns the figures of an unread sentence into what a person would otherwise have to type."""

from contextlib import suppress

from deal_agent.catalogue.claims import claims_in
from deal_agent.catalogue.model import Loose, Unread
from deal_agent.catalogue.prose import Prose, basis_of, figure_in
from deal_agent.catalogue.sums import UnclearError, amount_as_typed

_MOST_FIGURES = 2


def with_figures(unread: Unread, prose: Prose) -> Unread:
    figures: dict[str, Loose] = {}
    # A doubt about a row quotes the words that it is about, and the row's own price is not loose.
    words = (
        " ".join((unread.why or "").split('"')[1::2]) if unread.items and unread.why else unread.origin.words
    )
    for claim in claims_in(words, bare=prose.bare) if unread.bears_on_all or unread.items else ():
        if claim.figure is None:
            continue
        token, said = claim.figure.token, claim.said("name")
        # A row's other cells are never printed, so that they may give no name.
        name = None if unread.items or not said else said[0].upper() + said[1:]
        if token.sum:
            with suppress(UnclearError):
                amount, currency = prose.notation.read(token.sum)
                basis, typed = basis_of(claim, said), f"{amount_as_typed(amount)} {currency}"
                figures.setdefault(typed, Loose(typed=typed, name=name, unit=basis.unit, period=basis.period))
        elif token.value:
            typed = f"{token.value:f}%"
            unit = figure_in(claim) if claim.figure.meaning.best == "of theirs" and name else None
            figures.setdefault(typed, Loose(typed=typed, name=name, unit=unit))
    return unread.model_copy(update={"figures": tuple(figures.values())[:_MOST_FIGURES]})
