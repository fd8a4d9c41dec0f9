"""A deal's to-dos together with what they are about, for a front end that has room to show both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from deal_agent.documents.layout import Layout, lay_out
from deal_agent.pricing import Pricing
from deal_agent.pricing.alternatives import Option
from deal_agent.proposal import ProposeOptions
from deal_agent.proposal.library_todos import ReviewLine, lines_to_review
from deal_agent.proposal.pipeline import draft_locally
from deal_agent.proposal.replies import Reply, what_was_said
from deal_agent.remedies import Action, Remedy
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory.facts import Fact


@dataclass(frozen=True)
class Desk:
    todos: Sequence[Todo]
    """In the order in which to decide them: optional answers and headings come last."""
    replies: Mapping[str, Reply]
    """By the id of the concern, which is the subject of a to-do about it."""
    review: Sequence[ReviewLine]
    """The lines of the to-do about the library's answers."""
    pricing: Pricing
    options: Sequence[Option]
    customer_copy: Layout

    def reply_to(self, todo: Todo) -> Reply | None:
        return self.replies.get(todo.subject) if todo.kind in ("answer", "objection") else None

    def question(self, todo: Todo) -> str:
        """Without the buyer's words, where those are shown beside it."""
        if todo.kind == "library":
            return todo.text.splitlines()[0]
        reply = self.reply_to(todo)
        return todo.text.removeprefix(what_was_said(reply)).strip() if reply else todo.text

    def usual_heading(self, todo: Todo) -> str | None:
        """What most of its choices would print the answer under."""
        headings = [str(each.arguments["heading"]) for each in todo.choices if "heading" in each.arguments]
        return max(headings, key=headings.count, default=None)

    def confirms_the_price(self, todo: Todo) -> bool:
        return any(choice.action is Action.CONFIRM_PRICE for choice in todo.choices)

    def other_fact(self, todo: Todo, choice: Remedy) -> Fact | None:
        """The candidate that this choice would answer with, in place of what the question is about."""
        reply = self.reply_to(todo)
        usable = [fact for fact in reply.candidates if not fact.is_price_row] if reply else []
        others = [fact for fact in usable if reply and fact not in (reply.stated or usable[:1])]
        return next((fact for fact in others if fact.id == choice.arguments.get("text")), None)


def desk_for(workspace: Workspace, deal_name: str) -> Desk:
    """It spends nothing and keeps no version."""
    state = workspace.memory.reflect(workspace.memory.deals.get(deal_name))
    drafted = draft_locally(workspace, state, ProposeOptions(save=False))
    return Desk(
        todos=sorted(drafted.todos, key=lambda t: not t.blocking and t.kind in ("answer", "heading")),
        replies={reply.topic.id: reply for reply in drafted.composition.replies},
        review=lines_to_review(drafted.composition.replies, drafted.ruled.dossier),
        pricing=drafted.ruled.dossier.pricing,
        options=drafted.ruled.dossier.options,
        customer_copy=lay_out(drafted.composition.document, "customer", kicker="Proposal"),
    )


def still_asks(workspace: Workspace, shown: Desk, todo: Todo) -> bool:
    """A question about the price reads the same whatever the lines are, so those must be the same too."""
    now = desk_for(workspace, shown.pricing.deal)
    return todo in now.todos and not (shown.confirms_the_price(todo) and now.pricing != shown.pricing)
