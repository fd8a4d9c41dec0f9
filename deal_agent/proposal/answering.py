"""Settles a gap by recording what a person has approved."""

from deal_agent.errors import InputError
from deal_agent.facts import record_fact
from deal_agent.workspace import Workspace
from memory import Deal, Record
from memory.facts import Fact


class Settled(Record):
    deal: str
    gap: str
    concern: str
    fact: Fact


def answer_gap(
    workspace: Workspace, gap_id: str, text: str, *, meets: bool = True, all_deals: bool = False
) -> Settled:
    """`text` is what the customer will read. Without `meets` it is an honest no, which stays a gap but no
    longer keeps the proposal a draft."""
    deal, gap_id, concern = _find(workspace, gap_id.strip().lower())
    fact = record_fact(workspace, text, deal=None if all_deals else deal, answers=gap_id, meets=meets)
    return Settled(deal=deal.name, gap=gap_id, concern=concern, fact=fact)


def _find(workspace: Workspace, gap_id: str) -> tuple[Deal, str, str]:
    memory = workspace.memory
    if gap_id.startswith("o-"):
        state, objection = memory.objection(gap_id)
        return state.deal, objection.id, objection.summary
    if found := memory.readings.find(gap_id):
        state = memory.reflect(memory.deals.get(found[0]))
        for need in state.observed("need"):
            if need.id == gap_id:
                return state.deal, need.id, need.quote
    raise InputError(f'There is no gap "{gap_id}"; the review copy from `deal-agent propose` lists them.')
