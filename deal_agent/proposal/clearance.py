"""Sets up the gate for a deal, from what people have shared, accepted and confirmed."""

from collections.abc import Iterable, Sequence

from deal_agent.answers.decisions import decisions_of
from deal_agent.critic import Source
from deal_agent.deals.sharing import shared_quotes
from deal_agent.documents.gate import Gate
from deal_agent.facts.audience import audiences, sharing_decisions
from deal_agent.pricing import Schedule
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.figures import SCHEDULE
from deal_agent.text.sums import holds_a_sum
from deal_agent.workspace import Workspace
from memory import DealState
from memory.facts import Fact


def gate_of(workspace: Workspace, dossier: Dossier) -> Gate:
    return gate_for(workspace, dossier.state, dossier.facts, dossier.schedule, dossier.guidance.sources)


def gate_for(
    workspace: Workspace, state: DealState, facts: Sequence[Fact], schedule: Schedule, typed: Iterable[Source]
) -> Gate:
    """`typed` are statements that are in no sheet: a person gave them in a rule or an instruction."""
    latest = {entry.subject: entry.value for entry in decisions_of(workspace, state.deal)}
    withdrawn = {
        fact for fact, is_shared in sharing_decisions(workspace, state.deal).items() if not is_shared
    }
    accepted = {each for decision in latest.values() for each in decision.facts} - withdrawn
    allowed = {
        fact_id
        for fact_id, audience in audiences(workspace, facts).items()
        if audience == "customer" or (audience == "held" and fact_id in accepted)
    }
    allowed |= {source.id for source in typed if source.kind == "fact" and not holds_a_sum(source.text)}
    confirmed = (SCHEDULE,) if schedule.deadline_confirmed else ()
    return Gate(allowed, shared_quotes(workspace, state), confirmed)
