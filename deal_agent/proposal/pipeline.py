"""A proposal's path, from a deal to a kept version. Each step is a function of those before it."""

from dataclasses import dataclass

from deal_agent.documents.gate import Gate
from deal_agent.facts.matching import WITHOUT_EMBEDDER
from deal_agent.proposal.clearance import gate_of
from deal_agent.proposal.composer import Composition
from deal_agent.proposal.copies import with_copies
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.hosted.choosing import choose_answers
from deal_agent.proposal.hosted.plan import plan_for
from deal_agent.proposal.hosted.revision import Revision
from deal_agent.proposal.hosted.todos import with_disputes, wording_todos
from deal_agent.proposal.open_decisions import todos_for
from deal_agent.proposal.options import ProposeOptions
from deal_agent.proposal.result import Answer, CitedFact, Proposal
from deal_agent.proposal.rules import Ruled, account_for, apply_rules
from deal_agent.proposal.versions import save_version
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory import Deal, DealState
from routing import Job, under_policy
from routing.blocking import run_blocking


@dataclass(frozen=True)
class Drafted:
    ruled: Ruled
    composition: Composition
    todos: tuple[Todo, ...]


def propose(workspace: Workspace, deal_name: str, options: ProposeOptions | None = None) -> Proposal:
    options = options or ProposeOptions()
    with under_policy(options.policy):
        return draft(workspace, workspace.memory.reflect(workspace.memory.deals.get(deal_name)), options)


def draft(workspace: Workspace, state: DealState, options: ProposeOptions | None = None) -> Proposal:
    """Draft from any state of a deal, such as one cut to its last call."""
    options = options or ProposeOptions()
    job = open_job(workspace, state.deal, options)
    ruled = _gather(workspace, state, options)
    plan = plan_for(workspace, job, ruled, options) if job.hosted and options.dry_run else None
    is_hosted = job.hosted and not options.dry_run
    if is_hosted:
        ruled = run_blocking(choose_answers(workspace, job, ruled, options))
    gate, dossier = gate_of(workspace, ruled.dossier), ruled.dossier
    revision = Revision(workspace, ruled, gate, options)
    *earlier_verdicts, verdict = run_blocking(revision.run(job)) if is_hosted else revision.judge_accepted()
    composition, todos = revision.composition, _todos(workspace, gate, revision)

    usage = job.report() if options.dry_run else job.finish()
    playbook = account_for(
        ruled, composition.document, verdict, is_hosted=is_hosted and revision.tier != "local"
    )
    undecided = {"questions": tuple(t.text for t in todos), "provisional": any(t.blocking for t in todos)}
    proposal = Proposal(
        deal=state.deal.name,
        with_memory=options.remembering,
        document=composition.document.model_copy(update=undecided),
        answers=_answers(composition),
        pricing=dossier.pricing,
        todos=todos,
        verdict=verdict,
        earlier_verdicts=tuple(earlier_verdicts),
        tier=revision.tier,
        plan=plan,
        usage=usage,
        notices=(*usage.notices, *playbook.notices, *_notices(workspace, dossier)),
        playbook=playbook,
    )
    if options.save and not options.dry_run:
        proposal = save_version(workspace, state, proposal)
    return with_copies(proposal)


def draft_locally(workspace: Workspace, state: DealState, options: ProposeOptions) -> Drafted:
    """Everything up to the critic, with what models chose and wrote earlier. It spends nothing."""
    ruled = _gather(workspace, state, options)
    gate = gate_of(workspace, ruled.dossier)
    revision = Revision(workspace, ruled, gate, options)
    return Drafted(ruled, revision.composition, _todos(workspace, gate, revision))


def open_job(workspace: Workspace, deal: Deal, options: ProposeOptions) -> Job:
    return workspace.router.job(
        "propose",
        deal_id=deal.id,
        budget=options.budget,
        policy=options.policy,
        strict=options.strict,
        parent=options.parent,
    )


def _gather(workspace: Workspace, state: DealState, options: ProposeOptions) -> Ruled:
    workspace.progress("Matching concerns to approved facts")
    return apply_rules(workspace, state, options)  # facts, answers, the price and the schedule


def _todos(workspace: Workspace, gate: Gate, revision: Revision) -> tuple[Todo, ...]:
    dossier = revision.dossier
    todos = todos_for(workspace, dossier, gate, revision.composition)
    return (*with_disputes(todos, dossier.topics), *wording_todos(dossier.state.deal, revision.worded))


def _answers(composition: Composition) -> tuple[Answer, ...]:
    return tuple(
        Answer(
            objection=reply.topic.id,
            text=block.cells[-1] if block.cells else block.text,
            gap=reply.gap is not None,
            gap_kind=reply.gap,
            verdict=reply.verdict,
            status="accepted" if reply.accepted else "suggested",
            facts=tuple(CitedFact(id=fact.id, text=fact.text) for fact in reply.facts),
            candidates=tuple(CitedFact(id=fact.id, text=fact.text) for fact in reply.candidates),
            doubtful=reply.topic.doubtful,
            block=block.id,
        )
        for reply in composition.replies
        if reply.topic.kind == "open" and (block := composition.answers.get(reply.topic.id))
    )


def _notices(workspace: Workspace, dossier: Dossier) -> list[str]:
    return [WITHOUT_EMBEDDER] if dossier.topics and dossier.facts and workspace.matcher is None else []
