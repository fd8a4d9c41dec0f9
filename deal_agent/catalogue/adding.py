"""Adds sheets, reads the prices in them, and says what that changed in the price list."""

import datetime as dt
from collections.abc import Sequence
from typing import Literal

from deal_agent.catalogue.durations import duration_todos
from deal_agent.catalogue.hosted import read_prose
from deal_agent.catalogue.listing import SheetColumns, in_words, list_columns
from deal_agent.catalogue.model import Catalogue
from deal_agent.catalogue.store import catalogue_for
from deal_agent.catalogue.todos import unread_todo
from deal_agent.facts import approved_facts
from deal_agent.facts.sheets import FactsAdded, add_sheets
from deal_agent.sources import Source
from deal_agent.text.parse import parse_budget
from deal_agent.workspace import Workspace
from memory import Deal, Record
from routing import JobReport, Policy
from routing.blocking import run_blocking


class ItemChange(Record):
    id: str
    name: str
    change: Literal["added", "changed", "dropped"]
    before: str | None = None
    now: str | None = None
    is_corrected: bool = False
    """A person's correction still holds."""


class SheetsAdded(FactsAdded):
    columns: tuple[SheetColumns, ...] = ()
    items: tuple[ItemChange, ...] = ()
    unread: int = 0
    usage: JobReport | None = None
    """None where no hosted model was asked."""


def add_and_read(
    workspace: Workspace,
    sources: Sequence[Source | str],
    *,
    deal: str | None = None,
    product: str | None = None,
    internal: bool | None = None,
    valid_until: dt.date | None = None,
    replaces: str | None = None,
    separate: bool = False,
    not_a_call: bool = False,
    budget: str | float | None = None,
    policy: Policy | None = None,
) -> SheetsAdded:
    """`add_sheets`, and then the reading that would otherwise happen at the first use."""
    most = parse_budget(budget)
    before = catalogue_for(workspace, _deal(workspace, deal))
    added = add_sheets(
        workspace,
        sources,
        deal=deal,
        product=product,
        internal=internal,
        valid_until=valid_until,
        replaces=replaces,
        separate=separate,
        not_a_call=not_a_call,
    )
    scope, names = _deal(workspace, deal), {each.source for each in added.sheets}
    job = workspace.router.job("ingest", deal_id=scope.id if scope else None, budget=most, policy=policy)
    if job.hosted:
        workspace.progress("Asking a hosted model about the prices")
        facts = [fact for fact in approved_facts(workspace, scope) if fact.source in names]
        run_blocking(read_prose(workspace, job, facts))
    report = job.report()
    usage = job.finish() if report.requests else None
    now = catalogue_for(workspace, scope)
    unread = [each for each in now.unread if each.origin.sheet in names]
    asked = [unread_todo(each, now, deal) for each in unread if each.bears_on_all]
    own = {each.id for each in now.durations if each.origin and each.origin.sheet in names}
    asked += [todo for todo in duration_todos(now, deal) if todo.subject in own]
    return SheetsAdded(
        sheets=added.sheets,
        notices=(*added.notices, *(report.notices if job.hosted else ())),
        todos=(*added.todos, *now.todos, *asked),
        columns=tuple(each for each in list_columns(workspace, deal) if each.sheet in names),
        items=tuple(changes_between(before, now)),
        unread=len(unread),
        usage=usage,
    )


def _deal(workspace: Workspace, name: str | None) -> Deal | None:
    return workspace.memory.deals.find(name) if name else None


def changes_between(before: Catalogue, now: Catalogue) -> list[ItemChange]:
    names = {each.id: each.value.name for each in (*before.items, *now.items)}
    old = {each.id: each for each in before.items}
    changes = []
    for item in now.items:
        was, words = old.pop(item.id, None), in_words(item.value, names)
        is_corrected = item.by == "person"
        is_overruled = was and is_corrected and was.is_confirmed and not item.is_confirmed
        if was is None:
            changes.append(ItemChange(id=item.id, name=item.value.name, change="added", now=words))
        elif was.value != item.value or is_overruled:
            earlier = in_words(was.value, names)
            changes.append(
                ItemChange(
                    id=item.id,
                    name=item.value.name,
                    change="changed",
                    before=earlier,
                    now=words,
                    is_corrected=is_corrected,
                )
            )
    gone = (
        ItemChange(id=id_, name=names[id_], change="dropped", before=in_words(each.value, names))
        for id_, each in old.items()
    )
    return [*changes, *gone]
