"""Keeps what a sheet says beside its prices, whether or not a reader found a rule in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from deal_agent.catalogue.basis import basis_in, tidied
from deal_agent.catalogue.claims import Claim
from deal_agent.catalogue.collecting import Collected
from deal_agent.catalogue.ids import short_id
from deal_agent.catalogue.meanings import remark_in
from deal_agent.catalogue.model import Note
from deal_agent.catalogue.rows import Row
from deal_agent.catalogue.stages import stages_in
from deal_agent.catalogue.vocabulary import PRICE, TAX, naming_words
from deal_agent.suggestions import Origin

_MAY_BE_DUE = 0.2
"""From this chance that some deals must pay it, a note is shown to those that do not buy its item too."""
_MAY_BE_A_RULE = 0.15
"""For a sentence that stands far from any price."""

_Said = tuple[str, tuple[str, ...]]


def notes_of(
    collected: Collected, said: Sequence[tuple[Claim, Origin]], rows: Sequence[Row]
) -> tuple[Note, ...]:
    made: defaultdict[str, list[str]] = defaultdict(list)
    for id_, item in collected.items.items():
        for fact in item.fact_ids if item.value.prices else ():
            made[fact].append(id_)

    def made_from(origin: Origin) -> tuple[str, ...]:
        return tuple(dict.fromkeys(id_ for fact in origin.facts for id_ in made[fact]))

    found = [each for row in rows for each in _of_a_row(row, made_from(row.origin))]
    found += [
        each for claim, origin in said for each in _of_a_claim(claim, origin, made_from(origin), collected)
    ]
    notes = {}
    for words, items in found:
        remark = remark_in(words)
        notes[words] = Note(
            id=short_id("n", words),
            words=words,
            items=() if remark.chance("required", "sometimes") > _MAY_BE_DUE else items,
            chance=1.0 if "%" in words else round(1 - remark.chance("nothing"), 3),
        )
    return tuple(notes.values())


def _of_a_row(row: Row, items: tuple[str, ...]) -> Iterator[_Said]:
    cells = ((each.cells[row.index], each.sums[row.index]) for each in row.table.having("price"))
    wordy = [cell for cell, found in cells if found and _says_more(cell[found.end :])]
    notes = [each for each in row.notes if each.split()[1:] or not _is_a_label(each)]
    if items and (notes := [*wordy, *notes]):
        yield f"{row.name}: {'; '.join(notes)}".removeprefix(": "), items


def _of_a_claim(
    claim: Claim, origin: Origin, items: tuple[str, ...], collected: Collected
) -> Iterator[_Said]:
    words = tidied(claim.text)
    is_a_cut = claim.chance("discount", "conditional", "uplift") > 0.5
    if (
        items and not is_a_cut
    ):  # a row's are kept whole, and a sentence that only gives a price says no more than its line
        is_a_row = ", row " in (origin.place or "")
        yield from [(words, items)] * (not is_a_row and _says_more(claim.after if claim.figure else words))
        return
    # Tax, payment days and lead times are shown elsewhere, and change no total.
    is_read = TAX.search(words) or claim.first("payment") or stages_in(words)
    is_among_prices = collected.is_among_prices(origin) and collected.items and origin.sheet
    named = collected.names.named_in(words)
    may_be_a_rule = (named or PRICE.search(words)) and remark_in(words).chance(
        "rule", "exception"
    ) > _MAY_BE_A_RULE
    if may_be_a_rule or is_a_cut or (is_among_prices and (claim.figure or not is_read)):
        yield words, () if claim.figure else named


def _is_a_label(word: str) -> bool:
    """Such as "optional" or "one-off", which its line shows."""
    return bool(basis_in(word)) or remark_in(word).is_("required", "optional")


def _says_more(words: str) -> bool:
    """Than what a price is for, and whether it holds tax."""
    return len(naming_words(basis_in(TAX.sub("", words)).rest)) > 1
