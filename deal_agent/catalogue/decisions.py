"""Lays people's decisions over what was suggested. A correction outlives a revised sheet."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from deal_agent.catalogue.ids import short_id
from deal_agent.catalogue.model import Catalogue, Clause, Item, Offer, Stage, Unread
from deal_agent.catalogue.records import Decision
from deal_agent.suggestions import Suggested
from memory import Record
from memory.entries import Entry

Value = TypeVar("Value", Item, Offer, Stage, Clause)


def decided(catalogue: Catalogue, history: Sequence[Entry[Decision]]) -> Catalogue:
    # A decision for one deal outranks a general one, however new that is.
    latest = {entry.subject: entry for entry in sorted(history, key=lambda each: each.deal_id is not None)}
    conflicts: list[Unread] = []

    items = _standing(catalogue.items, Item, latest, conflicts)
    offers = _standing(catalogue.offers, Offer, latest, conflicts)
    settled = [each for each in catalogue.durations if each.id in latest]
    stages = _standing([*catalogue.stages, *settled], Stage, latest, conflicts)
    clauses = _standing(catalogue.clauses, Clause, latest, conflicts)
    on_sale = {each.id for each in items}
    unread = [each for each in (*catalogue.unread, *conflicts) if each.id not in latest]
    return Catalogue(
        items=items,
        offers=offers,
        stages=stages,
        durations=tuple(each for each in catalogue.durations if each.id not in latest),
        clauses=clauses,
        unread=tuple(each for each in unread if not each.items or on_sale.intersection(each.items)),
        notes=catalogue.notes,
        todos=catalogue.todos,
    )


def _standing(
    values: Sequence[Suggested[Value]],
    kind: type[Value],
    latest: Mapping[str, Entry[Decision]],
    conflicts: list[Unread],
) -> tuple[Suggested[Value], ...]:
    standing = [laid for each in values if (laid := _laid_over(each, latest.get(each.id), conflicts))]
    suggested = {each.id for each in values}
    for id_, entry in latest.items():
        own = entry.value.value
        if isinstance(own, kind) and entry.value.read is None and id_ not in suggested:
            standing.append(
                Suggested(id=id_, value=own, by="person", status="confirmed", decided_by=entry.actor)
            )
    return tuple(standing)


def _laid_over(
    suggested: Suggested[Value], entry: Entry[Decision] | None, conflicts: list[Unread]
) -> Suggested[Value] | None:
    if entry is None:
        return suggested
    theirs, read = entry.value.value, entry.value.read
    if theirs is None:
        return None
    is_corrected = theirs != read
    changes: dict[str, object] = {"by": "person", "decided_by": entry.actor} if is_corrected else {}
    if read is None or read == suggested.value:
        changes |= {"value": theirs, "status": "confirmed", "decided_by": entry.actor}
    elif is_corrected:
        clashes: list[str] = []
        changes["value"] = _merged(read, theirs, suggested.value, clashes)
        if clashes and suggested.origin:
            why = "This changed after it was corrected, and the correction was kept."
            id_ = short_id("u", suggested.id, suggested.origin.words)
            is_a_deals = entry.deal_id is not None
            conflicts.append(
                Unread(id=id_, origin=suggested.origin, items=(suggested.id,), why=why, is_a_deals=is_a_deals)
            )
    return suggested.model_copy(update=changes)


def _merged(before: Any, corrected: Any, now: Any, clashes: list[str]) -> Any:
    """The sheet's new value, with each field that a person changed as they left it."""
    if corrected == before:
        return now
    if now in (before, corrected):
        return corrected
    if isinstance(now, Record) and type(before) is type(corrected) is type(now):
        fields = type(now).model_fields
        return now.model_copy(
            update={
                name: _merged(getattr(before, name), getattr(corrected, name), getattr(now, name), clashes)
                for name in fields
            }
        )
    if isinstance(now, tuple) and len(before) == len(corrected) == len(now):
        return tuple(_merged(*each, clashes) for each in zip(before, corrected, now, strict=True))
    clashes.append(str(now))
    return corrected
