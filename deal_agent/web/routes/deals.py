"""A deal's overview and brief; asking about it; renaming, closing and erasing it."""

from functools import partial
from typing import get_args

from fastapi import APIRouter, Response

from deal_agent.admin.forget import forget_deal
from deal_agent.ask import ask
from deal_agent.brief.build import brief_of
from deal_agent.brief.markdown import render_brief
from deal_agent.brief.standing import add_question, refresh_answers, remove_question
from deal_agent.connectors.linking import link_of
from deal_agent.connectors.opening import CRMS, configured
from deal_agent.deals.speakers import side_todos
from deal_agent.deals.summaries import rename_deal
from deal_agent.playbook import close
from deal_agent.promises import promises_of, recent_first
from deal_agent.reports.handover import handover
from deal_agent.terms import terms_of
from deal_agent.web.outcomes import Done, Report
from deal_agent.web.rendering import markdown_link
from deal_agent.web.visit import Here
from memory.outcomes import Result, outcomes

router = APIRouter()


@router.get("/deals/{deal_id}")
def overview(visit: Here, deal_id: str) -> Response:
    workspace, state = visit.workspace, visit.state(deal_id)
    return visit.page(
        "deal/overview",
        deal=state.deal,
        state=state,
        todos=side_todos(workspace, state),
        terms=terms_of(workspace, state),
        promises=recent_first(promises_of(workspace, state), state),
        outcome=outcomes(workspace.database, state.deal).get(state.deal.id),
    )


@router.get("/deals/{deal_id}/brief")
def brief(visit: Here, deal_id: str) -> Response:
    state = visit.state(deal_id)
    found = brief_of(visit.workspace, state)
    return visit.page("deal/brief", deal=state.deal, brief=found, page=render_brief(found, markdown_link))


@router.post("/deals/{deal_id}/questions")
def add_standing_question(visit: Here, deal_id: str) -> Response:
    question = add_question(visit.workspace, visit.form.required("question", "a question"), deal_id)
    return visit.done(
        "The brief will keep answering it.", undo=partial(remove_question, visit.workspace, question.id)
    )


@router.post("/deals/{deal_id}/questions/refresh")
def answer_again(visit: Here, deal_id: str) -> Response:
    def refresh() -> Done:
        return Done("The answers are up to date.", notices=refresh_answers(visit.workspace, deal_id).notices)

    return visit.slow("Answering the questions", refresh)


@router.post("/questions/{question_id}/remove")
def remove_standing_question(visit: Here, question_id: str) -> Response:
    gone = remove_question(visit.workspace, question_id)
    return visit.done("Removed.", undo=partial(add_question, visit.workspace, gone.text, gone.deal))


@router.post("/ask")
def answer_question(visit: Here) -> Response:
    question = visit.form.required("question", "a question")
    deal = visit.deal(visit.form["deal"]) if visit.form["deal"] else None

    def answer() -> Report:
        return Report(
            "answer", {"deal": deal, "answer": ask(visit.workspace, question, deal.id if deal else None)}
        )

    return visit.slow("Looking through the calls", answer)


@router.get("/deals/{deal_id}/handover.md")
def download_handover(visit: Here, deal_id: str) -> Response:
    found = handover(visit.workspace, deal_id)
    return visit.download(found.markdown.encode(), "text/markdown", f"{found.deal} handover.md")


@router.get("/deals/{deal_id}/manage")
def manage(visit: Here, deal_id: str) -> Response:
    workspace, deal = visit.workspace, visit.deal(deal_id)
    return visit.page(
        "deal/manage",
        deal=deal,
        outcome=outcomes(workspace.database, deal).get(deal.id),
        crms=configured(workspace, CRMS),
        link=link_of(workspace, deal),
    )


@router.post("/deals/{deal_id}/rename")
def rename(visit: Here, deal_id: str) -> Response:
    deal = visit.deal(deal_id)
    if visit.form.changed("name") is None:
        return visit.done("Nothing was changed.")
    rename_deal(visit.workspace, deal.id, visit.form["name"])
    return visit.done("Renamed.", undo=partial(rename_deal, visit.workspace, deal.id, deal.name))


@router.post("/deals/{deal_id}/close")
def close_or_reopen(visit: Here, deal_id: str) -> Response:
    workspace, form, deal = visit.workspace, visit.form, visit.deal(deal_id)
    result = None if form["result"] == "open" else form.one_of("result", get_args(Result))
    learned = close(
        workspace, deal.id, result, reason=form.get("reason"), day=workspace.day(form.get("date"))
    )
    return visit.done(f"Marked as {result or 'open'}.", notices=learned.notices, todos=learned.todos)


@router.get("/deals/{deal_id}/erase")
def ask_before_erasing(visit: Here, deal_id: str) -> Response:
    deal = visit.deal(deal_id)
    loss = forget_deal(visit.workspace, deal.id, dry_run=True)
    return visit.page("erase", what=f"{deal.name}, with all its calls", path=f"/deals/{deal.id}", loss=loss)


@router.post("/deals/{deal_id}/erase")
def erase(visit: Here, deal_id: str) -> Response:
    erased = forget_deal(visit.workspace, deal_id)
    visit.site.forget_what_was_shown()
    return visit.done("The deal is erased.", go="/", notices=erased.notices, todos=erased.todos)
