"""How well a deal is qualified, and who is in it."""

from fastapi import APIRouter, Response

from deal_agent import qualification
from deal_agent.web.outcomes import Done
from deal_agent.web.visit import Here

router = APIRouter()


@router.get("/deals/{deal_id}/people")
def people(visit: Here, deal_id: str) -> Response:
    state = visit.state(deal_id)
    return visit.page(
        "deal/people",
        deal=state.deal,
        found=qualification.qualification_of(visit.workspace, state),
        is_hosted=bool(visit.workspace.config.hosted_models()),
    )


@router.post("/deals/{deal_id}/people")
def correct(visit: Here, deal_id: str) -> Response:
    form = visit.form
    changes = {name: form.changed(name) for name in ("role", "email", "cares_about")}
    if all(value is None for value in changes.values()):
        return visit.done("Nothing was changed.")
    qualification.correct_person(visit.workspace, deal_id, form["name"], **changes)
    return visit.done("Saved.")


@router.post("/deals/{deal_id}/qualification")
def decide(visit: Here, deal_id: str) -> Response:
    workspace, form = visit.workspace, visit.form
    if "confirm" in form:
        qualification.confirm_field(workspace, deal_id, form["field"])
    elif "clear" in form:
        qualification.clear_field(workspace, deal_id, form["field"])
    else:
        qualification.set_field(workspace, deal_id, form["field"], form.required("value", "what you know"))
    return visit.done("Saved.")


@router.post("/deals/{deal_id}/qualification/read")
def read_the_calls(visit: Here, deal_id: str) -> Response:
    def read() -> Done:
        return Done(
            "The calls have been read.", notices=qualification.qualify(visit.workspace, deal_id).notices
        )

    return visit.slow("Qualifying the deal", read)
