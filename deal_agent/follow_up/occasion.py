"""Everything of one call that an email may draw on, and what a person could still decide about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from deal_agent.deals.calls import find_call
from deal_agent.documents.gate import Gate
from deal_agent.errors import InputError
from deal_agent.promises import Promise, promises_of
from deal_agent.proposal import ProposeOptions
from deal_agent.proposal.clearance import gate_for
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.pipeline import draft_locally
from deal_agent.proposal.replies import Reply
from deal_agent.remedies import Action, Argument, Remedy
from deal_agent.terms.phrasing import in_words
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory import Call, DealState

_NOT_FOR_AN_EMAIL = ("competitor", "authority")


@dataclass(frozen=True)
class Occasion:
    call: Call
    dossier: Dossier
    gate: Gate
    replies: Sequence[Reply]
    promises: Sequence[Promise]
    todos: tuple[Todo, ...]


def occasion_of(workspace: Workspace, deal_name: str, call_name: str | None) -> Occasion:
    state = workspace.memory.reflect(workspace.memory.deals.get(deal_name))
    call = _latest_call(state) if call_name is None else find_call(workspace, call_name, deal_name)
    if call.kind != "call":
        listing = Remedy("List its calls", Action.LIST_CALLS, {"deal": state.deal.name})
        raise InputError(f"{call.id} is a note, which has nobody to write to; choose a call.", listing)
    drafted = draft_locally(workspace, state, ProposeOptions(save=False))
    dossier, replies = drafted.ruled.dossier, _spoken_of(drafted.composition.replies, call)
    promises = _owed_after(call, state, promises_of(workspace, state))
    gate = gate_for(workspace, state, dossier.facts, dossier.schedule, ())
    gate = replace(gate, facts={*gate.facts, *(each.id for each in promises if each.confirmed)})
    asked = {reply.topic.id for reply in replies}
    answers = (todo for todo in drafted.todos if todo.kind == "answer" and todo.subject in asked)
    todos = (
        *_term_todos(dossier, call),
        *(todo.model_copy(update={"blocking": False}) for todo in answers),
        *(_promise_todo(each) for each in promises if not each.confirmed),
    )
    return Occasion(call, dossier, gate, replies, promises, todos)


def follow_up_todos(workspace: Workspace, deal_name: str, call: str | None = None) -> tuple[Todo, ...]:
    """Those that its email would have. It spends nothing."""
    return occasion_of(workspace, deal_name, call).todos


def _latest_call(state: DealState) -> Call:
    calls = [each for each in state.calls if each.kind == "call"]
    if not calls:
        add = Remedy("Add one", Action.INGEST, {"deal": state.deal.name}, asks=("files",))
        raise InputError(f"{state.deal.name} has no call to follow up.", add)
    return calls[-1]


def _owed_after(call: Call, state: DealState, promises: Sequence[Promise]) -> list[Promise]:
    """Those made on it across the table, and any other that a person stands behind."""
    buyers = {each.person for each in state.people if each.side == "buyer"}
    return [
        each
        for each in promises
        if each.is_owed
        and (each.confirmed or (each.evidence and each.evidence.call == call.id))
        and (each.confirmed or not {each.owner, each.owed_to} <= buyers)
    ]


def _spoken_of(replies: Sequence[Reply], call: Call) -> list[Reply]:
    """The concerns that were raised or settled on this call, and that an email may name."""

    def is_of_this_call(reply: Reply) -> bool:
        objection = reply.topic.objection
        said = [step.evidence for step in objection.resolution[-1:]] if objection else []
        return any(each and each.call == call.id for each in (said or reply.topic.said))

    return [
        reply
        for reply in replies
        if reply.place == "table" and reply.topic.category not in _NOT_FOR_AN_EMAIL and is_of_this_call(reply)
    ]


def _term_todos(dossier: Dossier, call: Call) -> Iterator[Todo]:
    terms, deal = dossier.terms, dossier.state.deal.name
    for term in (terms.deadline, terms.length):
        said = term.origin.evidence if term and term.origin else None
        if term and said and said.call == call.id and not term.is_confirmed:
            this: dict[str, Argument] = {"deal": deal, "which": (term.id,)}
            yield Todo(
                kind="deadline" if term is terms.deadline else "contract length",
                subject=term.id,
                text=f"“{said.quote}” May the email give {in_words(term.value)}?",
                choices=(Remedy("It may", Action.CONFIRM_TERMS, this),),
            )


def _promise_todo(promise: Promise) -> Todo:
    this: dict[str, Argument] = {"promise": promise.id}
    return Todo(
        kind="promise",
        subject=promise.id,
        text=f"{promise.owner or 'Someone'} said “{promise.text}” Should the email repeat this promise?",
        choices=(
            Remedy("In those words", Action.EDIT_PROMISE, {**this, "confirm": True}),
            Remedy("In other words", Action.EDIT_PROMISE, this, asks=("text",)),
            Remedy("It is done", Action.FINISH_PROMISE, this),
            Remedy("It is no promise", Action.DROP_PROMISE, this),
        ),
    )
