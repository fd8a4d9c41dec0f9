"""A deal's proposals: drafting, reading, comparing, downloading and sending them."""

from functools import partial
from pathlib import Path

from fastapi import APIRouter, Response

from deal_agent.documents.formats import format_of
from deal_agent.documents.gate import Copy
from deal_agent.proposal import (
    ProposeOptions,
    get_proposal,
    list_proposals,
    mark_sent,
    propose,
    render,
    review,
)
from deal_agent.proposal.copies import layout_of, stationery_for
from deal_agent.proposal.versions import compare_proposals
from deal_agent.sources import Upload
from deal_agent.web import work
from deal_agent.web.outcomes import Done, Report
from deal_agent.web.visit import Here

router = APIRouter()


@router.get("/deals/{deal_id}/proposals")
def versions(visit: Here, deal_id: str) -> Response:
    found = list_proposals(visit.workspace, deal_id).proposals
    return visit.page("proposal/versions", deal=visit.deal(deal_id), versions=found)


@router.post("/deals/{deal_id}/proposals")
def draft(visit: Here, deal_id: str) -> Response:
    typed = {name: visit.form.get(name) for name in ("instruct", "discount", "term", "net")}
    return visit.slow("Drafting the proposal", partial(work.draft, visit.workspace, deal_id, **typed))


@router.post("/deals/{deal_id}/proposals/review")
def check_an_edited_file(visit: Here, deal_id: str) -> Response:
    form, edited = visit.form, Upload(*visit.form.file("the file that you edited"))

    def check() -> Done:
        kept = review(visit.workspace, deal_id, edited, sent="sent" in form, accept="accept" in form)
        return Done(f"It is kept as version {kept.version}.", go=f"/proposals/{kept.id}")

    return visit.slow("Checking the file", check)


@router.get("/deals/{deal_id}/proposals/compare")
def compare(visit: Here, deal_id: str, before: int | None = None, after: int | None = None) -> Response:
    found = compare_proposals(visit.workspace, before, after, deal_name=deal_id)
    return visit.page(
        "proposal/compare", deal=visit.deal(deal_id), found=found, lines=found.diff.splitlines()[2:]
    )


@router.get("/proposals/{proposal_id}")
def one_proposal(visit: Here, proposal_id: str, copy: Copy = "customer") -> Response:
    proposal = get_proposal(visit.workspace, proposal_id)
    return visit.page(
        "proposal/version",
        proposal=proposal,
        deal=visit.deal(proposal.deal),
        copy=copy,
        layout=layout_of(proposal, copy),
    )


@router.get("/proposals/{proposal_id}/{copy}.{suffix}")
def download(visit: Here, proposal_id: str, copy: Copy, suffix: str) -> Response:
    proposal = get_proposal(visit.workspace, proposal_id)
    format = format_of(Path(f"proposal.{suffix}"))
    content = render(proposal, format, copy, stationery=stationery_for(visit.workspace, format))
    name = f"{proposal.deal} proposal v{proposal.version}{' internal' * (copy == 'review')}.{suffix}"
    return visit.download(content, format.media_type, name)


@router.post("/proposals/{proposal_id}/sent")
def sent(visit: Here, proposal_id: str) -> Response:
    mark_sent(visit.workspace, proposal_id, day=visit.workspace.day(visit.form.get("date")))
    return visit.done("Marked as sent. Later drafts will say what they change.")


@router.post("/proposals/{proposal_id}/memory")
def with_and_without_memory(visit: Here, proposal_id: str) -> Response:
    """A post, because the other draft may cost money. It is not kept as a version."""
    proposal = get_proposal(visit.workspace, proposal_id)
    deal = visit.deal(proposal.deal)
    options = ProposeOptions(
        memory=not proposal.with_memory, save=False, policy="offline" if proposal.tier == "local" else None
    )

    def draft_the_other() -> Report:
        drafts = [proposal, propose(visit.workspace, deal.id, options)]
        return Report(
            "proposal/memory",
            {"deal": deal, "drafts": [(each, layout_of(each, "customer")) for each in drafts]},
        )

    return visit.slow("Drafting the comparison", draft_the_other)
