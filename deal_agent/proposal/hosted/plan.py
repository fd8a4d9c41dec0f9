"""What a hosted draft would request, worked out without sending anything."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from deal_agent.critic.prompt import in_parts
from deal_agent.proposal.clearance import gate_of
from deal_agent.proposal.hosted.assignment import Draft
from deal_agent.proposal.hosted.batches import Batch, first_tier
from deal_agent.proposal.hosted.choosing import questions_for
from deal_agent.proposal.hosted.questions import FoundSelections, Questions, Selections, Transcripts
from deal_agent.proposal.hosted.revision import Revision
from deal_agent.proposal.options import ProposeOptions
from deal_agent.proposal.result import Plan
from deal_agent.proposal.rules import Ruled
from deal_agent.proposal.topics import Topic
from deal_agent.workspace import Workspace
from routing import Job


@dataclass(frozen=True)
class Request:
    batch: Batch[Any]
    output: type[BaseModel]


def plan_for(workspace: Workspace, job: Job, ruled: Ruled, options: ProposeOptions) -> Plan:
    choosing, revision = _foreseen(workspace, ruled, options)
    assignment, tier = revision.first_assignment(job), first_tier(job)
    requests = [*choosing, *(Request(batch, Draft) for batch in assignment.cut_to_size())]
    costs = (
        job.worst_case(
            r.batch.instructions(),
            r.batch.prompt,
            output=r.output,
            tier=tier,
            max_tokens=r.batch.reply_tokens,
        )
        for r in requests
    )
    return Plan(
        model=job.models[job.tier_for(tier)].model,
        requests=len(requests) + len(in_parts(revision.critics_case(assignment.items))),
        worst_case_usd=float(sum(costs, revision.critics_share(job, assignment.items))),
    )


def first_prompts(workspace: Workspace, job: Job, ruled: Ruled, options: ProposeOptions) -> list[str]:
    """The chooser's and the drafter's, before any revision."""
    choosing, revision = _foreseen(workspace, ruled, options)
    batches = [*(each.batch for each in choosing), *revision.first_assignment(job).cut_to_size()]
    return [f"{batch.instructions()}\n{batch.prompt}" for batch in batches]


def _foreseen(
    workspace: Workspace, ruled: Ruled, options: ProposeOptions
) -> tuple[Sequence[Request], Revision]:
    """As if the chooser found an answer to everything, which leaves the drafter the most to do."""
    dossier, questions = ruled.dossier, questions_for(workspace, ruled.dossier)
    requests = [Request(batch, Selections) for batch in questions.cut_to_size()]
    if options.transcripts:
        requests = [Request(Transcripts([options.transcripts], dossier), FoundSelections)]
    dossier = replace(dossier, topics=[_answered(topic, questions) for topic in dossier.topics])
    gate = gate_of(workspace, dossier)
    return requests, Revision(workspace, replace(ruled, dossier=dossier), gate, options)


def _answered(topic: Topic, questions: Questions) -> Topic:
    likely = tuple(questions.shortlists.get(topic.id, ())[:1])
    return replace(topic, match=replace(topic.match, facts=likely, verdict="meets")) if likely else topic
