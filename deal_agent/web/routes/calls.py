"""A call: its transcript, and every correction to it."""

from fastapi import APIRouter, Response

from deal_agent.admin.forget import forget_call
from deal_agent.deals.calls import find_call, turns_of
from deal_agent.ingest.editing import edit_call
from deal_agent.web import work
from deal_agent.web.highlights import stretches
from deal_agent.web.outcomes import Done
from deal_agent.web.visit import Here
from memory.model import LIKELY

router = APIRouter()


@router.get("/calls/{call_id}")
def one_call(visit: Here, call_id: str, turn: int = -1, start: int = 0, end: int = 0) -> Response:
    call = find_call(visit.workspace, call_id)
    state = visit.state(call.deal_id)
    dismissed = {said.id for each in state.objections if each.status == "dismissed" for said in each.mentions}
    likely = (said for said in state.evidence if said.confidence >= LIKELY)
    heard = [*likely, *(said for each in state.objections for said in each.mentions)]
    found = [each for each in heard if each.call == call.id and each.id not in dismissed]
    turns = []
    for each in turns_of(call):
        here = [finding for finding in found if finding.turn == each.turn]
        cited = range(start, end) if each.turn == turn else range(0)
        raised = [
            objection for objection in state.objections if any(said in here for said in objection.mentions)
        ]
        turns.append((each, stretches(each.quote, here, cited), here, raised))
    return visit.page("calls/call", deal=state.deal, call=call, turns=turns, calls=state.calls)


@router.post("/calls/{call_id}")
def correct(visit: Here, call_id: str) -> Response:
    """Slow work, since a change of side reads the call again."""
    form, call = visit.form, find_call(visit.workspace, call_id)
    date = visit.workspace.day(
        form.get("date") if call.date_assumed and "sure" in form else form.changed("date") or None
    )
    speakers = [(place, form[f"was-name-{place}"]) for place in range(len(call.speakers))]
    names = {name: new for place, name in speakers if (new := form.changed(f"name-{place}"))}
    sides = {names.get(name, name): form.changed(f"side-{place}") for place, name in speakers}
    if not (date or names or any(sides.values()) or "reread" in form):
        return visit.done("Nothing was changed.")

    def save() -> Done:
        corrected = edit_call(
            visit.workspace,
            call,
            date=date,
            sellers=[name for name, side in sides.items() if side == "seller"],
            buyers=[name for name, side in sides.items() if side == "buyer"],
            names=names,
            reread="reread" in form,
        )
        # A guessed date cannot become a guess again, nor a reading be taken back.
        undo = None if "reread" in form or (date and call.date_assumed) else put_back
        return Done("The call is corrected.", undo=undo, notices=corrected.notices, todos=corrected.todos)

    def put_back() -> None:
        were = {name: form[f"was-side-{place}"] for place, name in speakers if form.changed(f"side-{place}")}
        edit_call(
            visit.workspace,
            find_call(visit.workspace, call_id),
            date=call.date if date else None,
            sellers=[name for name, side in were.items() if side == "seller"],
            buyers=[name for name, side in were.items() if side == "buyer"],
            names={new: name for name, new in names.items()},
        )

    return visit.slow("Correcting the call", save)


@router.post("/calls/{call_id}/move")
def move(visit: Here, call_id: str) -> Response:
    return visit.respond(work.move(visit.workspace, call_id, visit.form.required("to", "a deal")))


@router.get("/calls/{call_id}/erase")
def ask_before_erasing(visit: Here, call_id: str) -> Response:
    call = find_call(visit.workspace, call_id)
    return visit.page(
        "erase",
        what=f"{call.kind} {call.number} of {visit.deal(call.deal_id).name}",
        path=f"/calls/{call.id}",
        loss=forget_call(visit.workspace, call.id, dry_run=True),
    )


@router.post("/calls/{call_id}/erase")
def erase(visit: Here, call_id: str) -> Response:
    call = find_call(visit.workspace, call_id)
    erased = forget_call(visit.workspace, call.id)
    visit.site.forget_what_was_shown()
    return visit.done(
        "The call is erased.", go=f"/deals/{call.deal_id}", notices=erased.notices, todos=erased.todos
    )
