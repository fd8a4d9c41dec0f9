"""A simulated rep, who knows a deal's key and decides only what stands in the way of READY."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from deal_agent.checking import carry_out
from deal_agent.checking.actions import can_carry_out
from deal_agent.errors import DealAgentError
from deal_agent.proposal import ProposeOptions
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.pipeline import draft_locally
from deal_agent.remedies import Action, Remedy
from deal_agent.todos import Todo, TodoKind
from deal_agent.workspace import Workspace
from evals.bench import Bench
from evals.judge.text import says
from evals.keys import KeyedDeal
from evals.scorecard.order import KeyedOrder
from memory import Record

_MOST_ROUNDS = 50


class Decided(Record):
    todo: TodoKind
    choice: str
    refusal: str | None = None
    """Why the product would not do it. It is a decision all the same."""


class Rep:
    def __init__(self, bench: Bench, workspace: Workspace, deal: KeyedDeal) -> None:
        self._workspace, self._deal = workspace, deal
        self._order = KeyedOrder(bench, workspace, deal.name, deal.key)
        self._tried: set[str] = set()

    def decide(self) -> Iterator[Decided]:
        """Until nothing blocks, or every choice that the key points to has been tried."""
        for _ in range(_MOST_ROUNDS):
            if not (chosen := self._round()):
                return
            for kind, choice in chosen:
                try:
                    carry_out(self._workspace, choice)
                except DealAgentError as error:
                    yield Decided(todo=kind, choice=choice.label, refusal=str(error))
                else:
                    yield Decided(todo=kind, choice=choice.label)

    def _round(self) -> list[tuple[TodoKind, Remedy]]:
        """One decision, which may change the to-dos after it, or else all the answers, which stand apart."""
        memory = self._workspace.memory
        state = memory.reflect(memory.deals.get(self._deal.name))
        drafted = draft_locally(self._workspace, state, ProposeOptions(save=False))
        dossier = drafted.ruled.dossier
        blocking = [each for each in drafted.todos if each.blocking]
        # Lines cannot be put right until the list can be read.
        about_the_list = [each for each in blocking if each.kind == "column"]
        if not about_the_list and (correction := self._order.next_correction(dossier.pricing)):
            return [("line", correction)]
        chosen: list[tuple[TodoKind, Remedy]] = []
        for todo in about_the_list or blocking:
            if chosen and not chosen[0][0] == todo.kind == "answer":
                break
            if choice := self._untried(todo, dossier):
                chosen.append((todo.kind, choice))
        return chosen

    def _untried(self, todo: Todo, dossier: Dossier) -> Remedy | None:
        for choice in filter(can_carry_out, self._choices(todo, dossier)):
            # The same choice may be needed again once the price has changed.
            attempt = repr((todo.id, choice.action, choice.arguments, dossier.pricing.total))
            if not choice.asks and attempt not in self._tried:
                self._tried.add(attempt)
                return choice
        return None

    def _choices(self, todo: Todo, dossier: Dossier) -> Iterator[Remedy]:
        """The best first."""
        if todo in dossier.pricing.todos:
            yield from self._order.choices(todo)
        elif todo.kind == "answer":
            yield from self._answers(todo, dossier)
        else:
            yield from todo.choices

    def _answers(self, todo: Todo, dossier: Dossier) -> Iterator[Remedy]:
        said = [each for topic in dossier.topics if topic.id == todo.subject for each in topic.said]
        # Where the product has run two concerns together, the latest is the one that it shows.
        keyed = [each for quote in reversed(said) for each in self._deal.objections_in([quote])]
        offered = [each for each in todo.choices if each.action == Action.ANSWER]
        for objection in keyed[:1]:
            words = objection.answer or objection.near_miss
            # A price row is never printed, so a concern that it answers is left to the price table.
            facts = (each for each in dossier.facts if words and says(each.text, words))
            if fact := next((each for each in facts if not each.is_price_row), None):
                yield from _stating(offered, fact.id, falls_short=not objection.answer)
            if not objection.answer:
                yield from (each for each in offered if each.arguments.get("to_confirm"))
        yield from (each for each in offered if each.arguments.get("leave_out"))


def _stating(offered: Sequence[Remedy], fact: str, *, falls_short: bool) -> Iterator[Remedy]:
    """The choice that offers the fact, or else the one in which its id can be typed."""
    alike = [
        each
        for each in offered
        if bool(each.arguments.get("falls_short")) == falls_short and not each.arguments.get("cannot")
    ]
    yield from (each for each in alike if each.arguments.get("text") == fact)
    yield from (
        replace(each, arguments={**each.arguments, "text": fact}, asks=()) for each in alike if each.asks
    )
