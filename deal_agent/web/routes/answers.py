"""The library of answers that were accepted in earlier deals."""

from fastapi import APIRouter, Response

from deal_agent.answers import library
from deal_agent.web.paging import page_of
from deal_agent.web.visit import Here

router = APIRouter()


@router.get("/answers")
def answers(visit: Here, q: str = "", page: int = 1) -> Response:
    found = library.list_answers(visit.workspace, q.strip() or None).answers
    return visit.page("library/answers", shown=page_of(found, page), query=q)


@router.post("/answers/{answer_id}")
def edit(visit: Here, answer_id: str) -> Response:
    if (text := visit.form.changed("text")) is None:
        library.renew_answer(visit.workspace, answer_id)
        return visit.done("Noted: it still holds.")
    library.edit_answer(visit.workspace, answer_id, text)
    return visit.done("Saved.")


@router.post("/answers/{answer_id}/retire")
def retire(visit: Here, answer_id: str) -> Response:
    library.retire_answer(visit.workspace, answer_id)
    return visit.done("It will not be offered again.")
