"""Asks about the links that the linker was not sure of, and remembers a no."""

from typing import Literal, NamedTuple

from deal_agent.errors import InputError
from deal_agent.remedies import Action, Remedy
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory import DealState, Evidence, Objection
from memory.links import Doubt, Refusal

MOST_QUESTIONS = 3
"""At a time. An objection that is listed twice, or left open, costs less than a long interview."""


class Question(NamedTuple):
    objection: Objection
    about: Evidence
    remark: Evidence
    other: Objection | None
    """The objection that the remark is in. None for an acceptance."""


def link_todos(state: DealState) -> list[Todo]:
    """None blocks, and none is a suggestion: until a person says, the objections stay apart and open."""
    return [_same(each, each.other) if each.other else _settled(each) for each in link_questions(state)]


def link_questions(state: DealState) -> list[Question]:
    """The likeliest first, and one for any objection, since its answer may change the next."""
    owners = {mention.id: each for each in state.objections for mention in each.mentions}
    questions, taken = [], set[str]()
    for doubt in sorted(state.doubts, key=lambda doubt: -doubt.chance):
        objection, other = owners.get(doubt.about.id), owners.get(doubt.remark.id)
        if objection and _is_worth_asking(doubt, objection, other, state):
            concerned = {each.id for each in (objection, other) if each}
            if taken.isdisjoint(concerned):
                taken |= concerned
                questions.append(Question(objection, doubt.about, doubt.remark, other))
    return questions[:MOST_QUESTIONS]


def unlink_remark(workspace: Workspace, objection: str, remark: str) -> Objection:
    """`remark` is the id of another objection, which is a different concern, or of an acceptance, which did
    not settle this one. No later reading links the two."""
    memory = workspace.memory
    state, kept = memory.objection(objection)
    name = remark.strip().lower()
    acceptance = next((each for each in state.observed("acceptance") if each.id == name), None)
    said = acceptance or _first_words(_another(state, kept, name))
    kind: Literal["objection", "acceptance"] = "acceptance" if acceptance else "objection"
    memory.links.refuse(Refusal(kind=kind, remark=said.span, about=_first_words(kept).span), workspace.actor)
    return memory.objection(kept.id)[1]


def _another(state: DealState, kept: Objection, name: str) -> Objection:
    listed = next((each for each in state.objections if name in (each.id, *each.aliases)), None)
    if listed is None:
        raise InputError(
            f'{state.deal.name} has no objection or acceptance "{name}"; check its id.',
            Remedy("List its objections", Action.LIST_OBJECTIONS, {"deal": state.deal.name}),
        )
    if listed.id == kept.id:
        raise InputError(
            f"{name} is part of {kept.id} already; split it off instead.",
            Remedy("Split it off", Action.SPLIT_OBJECTION, {"ids": (name,)}),
        )
    return listed


def _first_words(objection: Objection) -> Evidence:
    return next(step.evidence for step in objection.history if step.evidence)


def _is_worth_asking(doubt: Doubt, objection: Objection, other: Objection | None, state: DealState) -> bool:
    if doubt.remark.kind == "acceptance":
        return (
            objection.is_open and not objection.doubtful and _is_the_last_word(doubt.remark, objection, state)
        )
    if other is None or other.id == objection.id:
        return False
    pair = (objection, other)
    was_split = any(step.step == "split" for each in pair for step in each.history)
    is_listed = not any(each.doubtful or each.status == "dismissed" for each in pair)
    return is_listed and not was_split and any(each.is_open for each in pair)


def _is_the_last_word(acceptance: Evidence, objection: Objection, state: DealState) -> bool:
    """Neither the buyer nor a person has since said that the concern stands."""
    place = {call.id: index for index, call in enumerate(state.calls)}
    last = objection.mentions[-1]
    is_reopened = any(
        step.step == "reopened" and not step.evidence and step.date >= acceptance.date
        for step in objection.history
    )
    return not is_reopened and (place[last.call], last.turn) < (place[acceptance.call], acceptance.turn)


def _same(question: Question, other: Objection) -> Todo:
    first = question.objection
    return Todo(
        kind="link",
        subject=f"{first.id}:{other.id}",
        text=f"Is {_quoted(question.remark)} the same concern as {_quoted(question.about)}?",
        choices=(
            Remedy("It is the same", Action.MERGE_OBJECTIONS, {"ids": (first.id, other.id)}),
            Remedy("It is another", Action.UNLINK_REMARK, {"objection": first.id, "remark": other.id}),
        ),
    )


def _settled(question: Question) -> Todo:
    objection, remark = {"objection": question.objection.id}, question.remark
    return Todo(
        kind="link",
        subject=f"{question.objection.id}:{remark.id}",
        text=f"Did {_quoted(remark)} settle {_quoted(question.about)}?",
        choices=(
            Remedy("It is settled", Action.RESOLVE_OBJECTION, {**objection, "date": remark.date.isoformat()}),
            Remedy("It is still open", Action.UNLINK_REMARK, {**objection, "remark": remark.id}),
        ),
    )


def _quoted(said: Evidence) -> str:
    return f"“{said.quote}” ({said.person or said.speaker}, {said.citation})"
