"""Briefs on rivals and markets, and the claims that may be taken from them."""

from fastapi import APIRouter, Response

from deal_agent.errors import InputError
from deal_agent.facts.approving import list_facts
from deal_agent.research import library
from deal_agent.research.pipeline import ResearchOptions, research
from deal_agent.web.outcomes import Done
from deal_agent.web.visit import Here

router = APIRouter()


@router.get("/research")
def briefs(visit: Here) -> Response:
    return visit.page(
        "research/briefs",
        briefs=library.list_briefs(visit.workspace),
        searches=bool(visit.workspace.config.research.key),
    )


@router.post("/research")
def run(visit: Here) -> Response:
    form, workspace = visit.form, visit.workspace
    topic, options = form["topic"], ResearchOptions(deal=form.get("deal"), sources=form.uploads())

    def write() -> Done:
        brief = research(workspace, topic, options, on_stage=workspace.progress)
        if brief.id is None:
            raise InputError(f'Nothing was found on "{brief.topic}"; add files that speak of it.')
        return Done("The brief is written.", go=f"/research/{brief.id}")

    return visit.slow("Researching", write)


@router.get("/research/{brief_id}")
def one_brief(visit: Here, brief_id: str) -> Response:
    brief = library.get_brief(visit.workspace, brief_id)
    claims, topic = {claim.text for claim in brief.claims}, brief.topic.casefold()
    texts = (fact.text for fact in list_facts(visit.workspace).facts if not fact.source)
    approved = [text for text in texts if text in claims or topic in text.casefold()]
    return visit.page("research/brief", brief=brief, approved=approved)


@router.post("/research/{brief_id}/claims/{claim_id}")
def approve(visit: Here, brief_id: str, claim_id: str) -> Response:
    form = visit.form
    library.approve_claim(
        visit.workspace, brief_id, claim_id, text=form.changed("text"), all_deals="all_deals" in form
    )
    return visit.done("It is now one of your facts, and proposals may use it.")


@router.post("/research/{brief_id}/reject")
def reject(visit: Here, brief_id: str) -> Response:
    library.criticise_brief(
        visit.workspace,
        brief_id,
        visit.form.required("reason", "what is wrong"),
        claim=visit.form.get("claim"),
    )
    return visit.done("Noted. Later briefs on this topic are held to it.")
