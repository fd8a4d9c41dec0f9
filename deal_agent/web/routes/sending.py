"""Before sending: every to-do, beside the customer's copy as it stands."""

from typing import get_args

from fastapi import APIRouter, Response

from deal_agent.answers.decisions import Ruling
from deal_agent.catalogue.listing import list_prices
from deal_agent.checking import accept_suggestions
from deal_agent.checking.desk import desk_for
from deal_agent.proposal.editing import answer_under
from deal_agent.text.format import counted
from deal_agent.web.outcomes import Done
from deal_agent.web.visit import Here

router = APIRouter()


@router.get("/deals/{deal_id}/sending")
def sending(visit: Here, deal_id: str) -> Response:
    return visit.page(
        "sending/desk",
        deal=visit.deal(deal_id),
        desk=desk_for(visit.workspace, deal_id),
        items=list_prices(visit.workspace, deal_id).items,
    )


@router.post("/deals/{deal_id}/sending/accept")
def accept(visit: Here, deal_id: str) -> Response:
    def take_them() -> Done:
        return Done(
            f"Accepted {counted(len(accept_suggestions(visit.workspace, deal_id).accepted), 'suggestion')}."
        )

    return visit.slow("Accepting the suggestions", take_them)


@router.post("/concerns/{concern_id}/answer")
def change_answer(visit: Here, concern_id: str) -> Response:
    form = visit.form
    ruling = form.one_of("ruling", get_args(Ruling))
    text = None if ruling in ("to confirm", "left out") else form.changed("text") or form.get("facts")
    answer_under(visit.workspace, concern_id, text, ruling, form.get("heading"))
    return visit.done("The answer is changed.")
