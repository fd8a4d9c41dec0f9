"""The pipeline, search, and the first run."""

from contextlib import ExitStack
from contextvars import copy_context

from fastapi import APIRouter, Response

from deal_agent.ask.recall import recall
from deal_agent.connectors.inbox import list_inbox
from deal_agent.demo import DEAL, demo_workspace, run_demo
from deal_agent.facts.approving import list_facts
from deal_agent.reports.due import promises_due
from deal_agent.reports.pipeline import pipeline, pipeline_csv
from deal_agent.reports.trends import trends
from deal_agent.web.outcomes import Done
from deal_agent.web.visit import Here
from memory.outcomes import outcomes

router = APIRouter()


@router.get("/")
def home(visit: Here) -> Response:
    workspace = visit.workspace
    deals = workspace.memory.deals.all()
    if not deals:
        return visit.page("welcome", seller=workspace.config.seller, facts=len(list_facts(workspace).facts))
    closed = outcomes(workspace.database)
    return visit.page(
        "home",
        pipeline=pipeline(workspace),
        ids={deal.name: deal.id for deal in deals},
        closed=[(deal, closed[deal.id]) for deal in deals if deal.id in closed],
        promises=promises_due(workspace),
        waiting=len(list_inbox(workspace).meetings),
    )


@router.get("/pipeline.csv")
def spreadsheet(visit: Here) -> Response:
    return visit.download(pipeline_csv(pipeline(visit.workspace)), "text/csv", "pipeline.csv")


@router.get("/search")
def search(visit: Here, q: str = "") -> Response:
    query, deals = q.strip(), visit.workspace.memory.deals.all()
    return visit.page(
        "search",
        query=query,
        ids={deal.name: deal.id for deal in deals},
        deals=[deal for deal in deals if query and query.casefold() in deal.name.casefold()],
        found=recall(visit.workspace, query, limit=20) if query and deals else None,
    )


@router.get("/trends")
def common_objections(visit: Here) -> Response:
    return visit.page("trends", found=trends(visit.workspace))


@router.post("/demo")
def open_demo(visit: Here) -> Response:
    """In a ledger of its own, so that its invented facts never reach a real proposal."""

    def build() -> Done:
        # It is closed by a later request, and must be in the context in which it was opened.
        context, resources = copy_context(), ExitStack()
        opening = demo_workspace(None, None, visit.site.tasks.note_stage)
        demo = context.run(lambda: resources.enter_context(opening))
        with ExitStack() as until_shown:
            until_shown.callback(context.run, resources.close)
            run_demo(demo)
            visit.site.show_demo(demo, until_shown.pop_all())
        return Done("This is an invented deal. Try anything.", go=f"/deals/{demo.memory.deals.get(DEAL).id}")

    return visit.slow("Opening the demo", build)


@router.post("/demo/leave")
def leave_demo(visit: Here) -> Response:
    visit.site.leave_demo()
    return visit.done("You are back in your own deals.", go="/")
