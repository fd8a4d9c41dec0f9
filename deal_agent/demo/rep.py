"""The demo's rep, who decides what a person would. She has only the use cases that a user has."""

from collections.abc import Iterator
from typing import NamedTuple

from deal_agent.checking import carry_out, list_todos
from deal_agent.deals.objections import list_findings, list_objections
from deal_agent.deals.sharing import share_quote
from deal_agent.facts import approved_facts
from deal_agent.pricing.alternative_decisions import add_option, confirm_option, name_recommended
from deal_agent.pricing.decisions import show_price
from deal_agent.proposal import editing
from deal_agent.remedies import Action, Argument, Remedy
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory import Record

DEAL, REP = "Nexus Health Systems", "Dana Whitlock"
_PACKAGE = "Assisted migration package"


class Decided(Record):
    question: str
    choice: str


class _Answer(NamedTuple):
    """She knows a concern by words of the buyer's, and its answer by words of her sheet's."""

    said: tuple[str, ...]
    facts: tuple[str, ...]
    heading: str
    is_a_no: bool = False


_ANSWERS = (
    _Answer(("PostgreSQL migration",), ("live replication",), "Migration without downtime"),
    _Answer(("proprietary", "lock-in"), ("Parquet",), "Data export"),
    _Answer(("audit logs",), ("audit log",), "HIPAA audit logs"),
    _Answer(("Type II",), ("Type I report", "Type II"), "SOC 2 Type II report", is_a_no=True),
    _Answer(("Snowflake",), ("connectors",), "What the price includes"),
    _Answer(("outcomes report",), ("outcomes reports",), "Self-service reports"),
)


def decide_todos(workspace: Workspace) -> Iterator[Decided]:
    """In turn, since each decision may change the to-dos after it."""
    asked: set[str] = set()
    while waiting := [todo for todo in list_todos(workspace, DEAL).todos if todo.id not in asked]:
        for todo in waiting:
            asked.add(todo.id)
            if choice := _choice_for(workspace, todo):
                carry_out(workspace, choice)
                yield Decided(question=todo.text, choice=choice.label)
                if choice.action in (Action.ADD_LINE, Action.SET_CONTRACT_LENGTH):
                    asked.discard("line:all")  # The price has to be confirmed as it now is.
                if choice.action not in (Action.ANSWER, Action.DISMISS_OBJECTION):
                    break


def finish_document(workspace: Workspace) -> Iterator[Decided]:
    """What nothing asks for, and a good rep does anyway."""
    editing.address_to(workspace, DEAL, "Walter")
    yield Decided(question="Who is it for?", choice="Walter Reiss, who asked for it")
    for pain in list_findings(workspace, DEAL, "pain").findings:
        if "three days a week" in pain.quote:
            share_quote(workspace, pain.id)
            yield Decided(question=f"May the proposal quote this? “{pain.quote}”", choice="It may")
    if show_price(workspace, DEAL).term_months == 24:
        name_recommended(workspace, DEAL, "Two years")
        add_option(workspace, DEAL, "One year", term=12)
        add_option(workspace, DEAL, "Three years", term=36)
        confirm_option(workspace, DEAL, "Three years")  # It earns a larger discount.
        yield Decided(question="Are there other options?", choice="One year and three, beside the two years")


def _choice_for(workspace: Workspace, todo: Todo) -> Remedy | None:
    """None for a to-do that she leaves open."""
    if todo.kind == "line" and all(
        line.description != _PACKAGE for line in show_price(workspace, DEAL).lines
    ):
        return Remedy(
            f"Not yet: put in the {_PACKAGE.lower()}", Action.ADD_LINE, {"deal": DEAL, "name": _PACKAGE}
        )
    if todo.kind == "concession":  # She spoke only of the list's own discount.
        return todo.choices[-1]
    if todo.kind not in ("answer", "objection"):
        confirms = bool(todo.choices) and todo.choices[0].action in (
            Action.CONFIRM_TERMS,
            Action.CONFIRM_PRICE,
        )
        return todo.choices[0] if todo.suggested or confirms else None
    words = _concerns(workspace).get(todo.subject, "")
    if answer := _answer_to(words):
        facts = [f for f in approved_facts(workspace, DEAL) if any(each in f.text for each in answer.facts)]
        label = f"It {'is not met' if answer.is_a_no else 'is met'}: {' '.join(f.text for f in facts)}"
        ruling: dict[str, Argument] = {
            "text": " ".join(f.id for f in facts),
            "cannot": answer.is_a_no,
            "heading": answer.heading,
        }
        return Remedy(label, Action.ANSWER, {"gap": todo.subject, **ruling})
    if "budget" in words and show_price(workspace, DEAL).term_months < 24:
        label = "Offer two years, which earn the list's discount"
        return Remedy(label, Action.SET_CONTRACT_LENGTH, {"deal": DEAL, "length": "24"})
    dismiss = (each for each in todo.choices if each.action == Action.DISMISS_OBJECTION)
    leave_out = Remedy("Leave it out", Action.ANSWER, {"gap": todo.subject, "leave_out": True})
    return next(dismiss, leave_out if todo.blocking else None)


def _answer_to(words: str) -> _Answer | None:
    return next((each for each in _ANSWERS if any(said in words for said in each.said)), None)


def _concerns(workspace: Workspace) -> dict[str, str]:
    """The buyer's words, by the id of the objection or the need."""
    objections = list_objections(workspace, DEAL).objections
    needs = list_findings(workspace, DEAL, "need").findings
    said = {each.id: " ".join(mention.quote for mention in each.mentions) for each in objections}
    mentions = [mention.span for each in objections for mention in each.mentions]
    return said | {need.id: need.quote for need in needs if not any(map(need.span.overlap, mentions))}
