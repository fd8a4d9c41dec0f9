"""Runs the critic on a proposal that a person wrote or edited."""

from dataclasses import replace
from pathlib import Path

from deal_agent.blocking import run_blocking
from deal_agent.critic import criticise
from deal_agent.errors import InputError
from deal_agent.playbook.drafts.steering import Steering
from deal_agent.proposal.checks import case_for, checks_for
from deal_agent.proposal.document import Document, Section
from deal_agent.proposal.drafting import open_job
from deal_agent.proposal.options import ProposeOptions
from deal_agent.proposal.result import Proposal
from deal_agent.proposal.sourcing import Sourcing
from deal_agent.proposal.versions import keep
from deal_agent.proposal.written import read_written
from deal_agent.sources import Source, content_of, name_of
from deal_agent.workspace import Workspace
from transcripts import document_text


def review(
    workspace: Workspace,
    deal_name: str,
    source: Source | str,
    options: ProposeOptions | None = None,
    *,
    sent: bool = False,
) -> Proposal:
    """Keeps the file as a version. With `sent` it is the offer that the buyer holds, whatever its verdict."""
    options, source = (
        options or ProposeOptions(),
        Path(source).expanduser() if isinstance(source, str) else source,
    )
    deal, name = workspace.memory.deals.get(deal_name), name_of(source)
    blocks = read_written(document_text(content_of(source), name))
    if not blocks:
        raise InputError(f"{name} holds no text; check that it was saved in full.")
    if any("review copy · " in block.text.casefold() for block in blocks[:3]):
        raise InputError(f"{name} is a review copy, with internal notes; review the customer's copy instead.")
    dossier = Steering(workspace, workspace.memory.reflect(deal), options).dossier
    sourcing = Sourcing(dossier)
    blocks = [sourcing.cite(block) for block in blocks]
    cited = dict.fromkeys(each for block in blocks for each in block.sources)
    document = Document(
        title=name,
        sender=dossier.sender,
        addressee=dossier.addressee,
        date=dossier.today,
        valid_until=None,
        sections=(Section(key="written", title="", blocks=tuple(blocks)),),
        sources=tuple(sourcing.sources[each] for each in cited),
    )
    case = case_for(document, sourcing.sources, dossier)
    case = replace(case, claims=[sourcing.for_the_critic(block) for block in blocks])
    job = open_job(workspace, deal, options)
    workspace.progress(f"Checking {name}")
    verdict = run_blocking(criticise(job, case, checks_for(dossier)))
    usage = job.finish()
    proposal = Proposal(
        deal=deal.name,
        origin=name,
        with_memory=options.memory,
        document=document,
        answers=(),
        verdict=verdict,
        tier=verdict.tier,
        usage=usage,
        notices=usage.notices,
        sent_on=dossier.today if sent else None,
    )
    if not (options.save or sent):
        return proposal
    return keep(workspace, deal, proposal, {call.id for call in dossier.state.calls})
