"""Records the answer that a person chose for a concern, and finds those that still stand."""

import re
from collections.abc import Sequence
from typing import Literal

from deal_agent.catalogue.listing import in_words
from deal_agent.catalogue.store import catalogue_for
from deal_agent.errors import InputError
from deal_agent.facts import approved_facts, record_fact
from deal_agent.facts.audience import check_shareable, share_facts, sharing_decisions
from deal_agent.playbook.answers import observe_answer
from deal_agent.remedies import Action, Remedy
from deal_agent.workspace import Workspace
from memory import Deal, Evidence, Objection, Record
from memory.entries import Entries, Entry
from memory.facts import Fact

Ruling = Literal["meets", "falls short", "cannot", "to confirm", "left out"]
"""The last two state nothing: the customer is told that an answer will follow, or is told nothing."""

_FACT_IDS = re.compile(r"f-\w+(?:[ ,]+f-\w+)*")


class Decision(Record):
    ruling: Ruling
    facts: tuple[str, ...] = ()
    heard: tuple[str, ...] = ()
    """The mentions that had been made by then. If the buyer says more, the answer is looked at again."""


class Answered(Record):
    deal: str
    gap: str
    concern: str
    ruling: Ruling
    facts: tuple[Fact, ...]
    fact: Fact | None
    """The first of them."""


def answer_concern(
    workspace: Workspace,
    concern_id: str,
    text: str | None = None,
    ruling: Ruling = "meets",
    *,
    all_deals: bool = False,
) -> Answered:
    """`text` is what the customer will read, or the ids of the approved facts that say it."""
    deal, concern = concern_named(workspace, concern_id)
    states_something = ruling not in ("to confirm", "left out")
    if text is not None and not states_something:
        raise InputError(
            f"An answer that is {ruling} states nothing; give the words or that choice, not both."
        )
    if text is None and ruling in ("meets", "falls short"):
        raise InputError("The answer is missing; give the words that the customer may read, or a fact's id.")
    with workspace.database.write():
        facts = [] if text is None else _facts_for(workspace, deal, concern.id, text, ruling, all_deals)
        mentions = concern.mentions if isinstance(concern, Objection) else (concern,)
        decision = Decision(
            ruling=ruling, facts=tuple(fact.id for fact in facts), heard=tuple(each.id for each in mentions)
        )
        _decisions(workspace).add(concern.id, decision, deal_id=deal.id, actor=workspace.actor)
        observe_answer(
            workspace,
            deal,
            concern,
            facts,
            meets=ruling == "meets",
            in_part=ruling == "falls short",
            left_out=ruling == "left out",
        )
    facts = [fact for fact in facts if not fact.is_price_row]
    return Answered(
        deal=deal.name,
        gap=concern.id,
        concern=concern.summary if isinstance(concern, Objection) else concern.quote,
        ruling=ruling,
        facts=tuple(facts),
        fact=next(iter(facts), None),
    )


def ruling_of(
    *, falls_short: bool = False, cannot: bool = False, to_confirm: bool = False, leave_out: bool = False
) -> Ruling:
    """From the switches that a command or a form has. With none, the answer meets the need."""
    switches: dict[Ruling, bool] = {
        "falls short": falls_short, "cannot": cannot, "to confirm": to_confirm, "left out": leave_out
    }  # fmt: skip
    chosen = [ruling for ruling, is_on in switches.items() if is_on]
    if len(chosen) > 1:
        raise InputError(f'An answer cannot be both "{chosen[0]}" and "{chosen[1]}"; choose one.')
    return chosen[0] if chosen else "meets"


def decisions_of(workspace: Workspace, deal: Deal) -> list[Entry[Decision]]:
    """Oldest first. An entry's subject is the id that its concern had at the time."""
    return _decisions(workspace).for_deal(deal.id)


def _facts_for(
    workspace: Workspace, deal: Deal, concern_id: str, text: str, ruling: Ruling, all_deals: bool
) -> Sequence[Fact]:
    scope, meets = None if all_deals else deal, ruling == "meets"
    if not _FACT_IDS.fullmatch(named := text.strip().lower()):
        return [record_fact(workspace, text, deal=scope, answers=concern_id, meets=meets)]
    facts = [_standing_fact(workspace, deal, each) for each in re.split("[ ,]+", named)]
    if any(fact.is_price_row for fact in facts):
        words = " ".join(_price_in(workspace, deal, f) if f.is_price_row else f.text for f in facts)
        # The rows come too, so that the answer lapses when a price changes. They are never printed.
        rows = [fact for fact in facts if fact.is_price_row]
        return [record_fact(workspace, words, deal=scope, answers=concern_id, meets=meets), *rows]
    shared = sharing_decisions(workspace, deal)
    share_facts(workspace, [fact.id for fact in facts if shared.get(fact.id) is False])
    if not all_deals:
        return facts
    # For every deal, it is kept as words that the playbook can offer again.
    last_day = min((fact.valid_until for fact in facts if fact.valid_until), default=None)
    words = " ".join(fact.text for fact in facts)
    return [record_fact(workspace, words, answers=concern_id, meets=meets, valid_until=last_day)]


def _standing_fact(workspace: Workspace, deal: Deal, fact_id: str) -> Fact:
    fact = next((each for each in approved_facts(workspace, deal) if each.id == fact_id), None)
    if fact is None:
        raise InputError(
            f'No fact "{fact_id}" holds for {deal.name}.',
            Remedy("List those that do", Action.LIST_FACTS, {"deal": deal.name}),
        )
    if fact.internal or not fact.is_price_row:
        check_shareable(fact)
    return fact


def _price_in(workspace: Workspace, deal: Deal, row: Fact) -> str:
    """The names and selling prices of a row's items. Its other cells may hold a cost."""
    items = catalogue_for(workspace, deal).items
    names = {each.id: each.value.name for each in items}
    sold = [each.value for each in items if each.origin and row.id in each.origin.facts]
    if not sold:
        check_shareable(row)
    return " ".join(f"{each.name}: {in_words(each, names)}." for each in sold)


def concern_named(workspace: Workspace, concern_id: str) -> tuple[Deal, Objection | Evidence]:
    memory, concern_id = workspace.memory, concern_id.strip().lower()
    if concern_id.startswith("o-"):
        state, objection = memory.objection(concern_id)
        return state.deal, objection
    if found := memory.readings.find(concern_id):
        state = memory.reflect(memory.deals.get(found[0]))
        if need := next((each for each in state.observed("need") if each.id == concern_id), None):
            return state.deal, need
    raise InputError(
        f'There is no objection or need "{concern_id}".',
        Remedy("List what waits for an answer", Action.CHECK, asks=("deal",)),
    )


def _decisions(workspace: Workspace) -> Entries[Decision]:
    return Entries(workspace.database, "answer", Decision)
