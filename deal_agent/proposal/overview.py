"""The sentence that tells a customer what the seller sells. It is chosen once, for every deal."""

from collections.abc import Sequence

from deal_agent.errors import InputError
from deal_agent.facts import record_fact
from deal_agent.facts.audience import share_facts
from deal_agent.facts.sections import overview_of
from deal_agent.remedies import Action, Argument, Remedy
from deal_agent.text.qualifiers import has_price
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory import Record
from memory.entries import Entries
from memory.facts import Fact


class Overview(Record):
    fact: str | None
    """None where a person chose to say nothing."""


def set_overview(
    workspace: Workspace, text: str | None = None, *, nothing: bool = False, product: str | None = None
) -> Fact | None:
    """`text` is the sentence, or the id of the fact that holds it."""
    if bool(text) == nothing:
        raise InputError("Give the sentence or the fact that holds it, or else choose to say nothing.")
    with workspace.database.write():
        fact = None
        if text:
            is_an_id = text.startswith("f-") and " " not in text
            [fact] = share_facts(
                workspace, [text if is_an_id else record_fact(workspace, text, product=product).id]
            )
        chosen = Overview(fact=fact.id if fact else None)
        _overviews(workspace).add(product or "", chosen, actor=workspace.actor)
    return fact


def overview_for(
    workspace: Workspace, facts: Sequence[Fact], product: str | None, company: str | None
) -> Overview | None:
    """A person's choice while its fact holds, or else what a sheet opens with. None if it has to be asked."""
    latest = _overviews(workspace).latest(None)
    chosen = latest.get(product or "") or latest.get("")
    if chosen and chosen.value.fact in (None, *(fact.id for fact in facts)):
        return chosen.value
    names = {name.split()[0] for name in (product, company) if name and name.strip()}
    opening = (fact for fact in _openings(facts) if fact.text.split()[0] in names)
    found = overview_of(facts) or next(opening, None)
    return Overview(fact=found.id) if found else None


def overview_todo(facts: Sequence[Fact], product: str | None) -> Todo:
    of: dict[str, Argument] = {"product": product} if product else {}
    openings = _openings(facts)
    return Todo(
        kind="fact",
        subject="overview",
        text="In a sentence, what do you sell, and what does it do? Every proposal will open with it.",
        blocking=bool(openings),
        choices=(
            Remedy("Type it", Action.SET_OVERVIEW, of, asks=("text",)),
            Remedy("Say nothing", Action.SET_OVERVIEW, {**of, "nothing": True}),
            *(Remedy(f"This says it: {f.text}", Action.SET_OVERVIEW, {**of, "text": f.id}) for f in openings),
        ),
    )


def _openings(facts: Sequence[Fact]) -> list[Fact]:
    """The first statement of each sheet that is not mostly prices."""
    sheets: dict[str, list[Fact]] = {}
    for fact in facts:
        if fact.source and not fact.deal_id:
            sheets.setdefault(fact.source, []).append(fact)
    described = (each for each in sheets.values() if 2 * sum(map(_is_a_price, each)) < len(each))
    return [first for first, *_ in described if not _is_a_price(first)]


def _is_a_price(fact: Fact) -> bool:
    return fact.is_price_row or has_price(fact.text)


def _overviews(workspace: Workspace) -> Entries[Overview]:
    return Entries(workspace.database, "overview", Overview)
