"""Offers the library's answers: first in a concern's own to-do, and together in one review."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from deal_agent.answers.library import LibraryAnswer, Precedent
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.headings import is_vague, typed_heading
from deal_agent.proposal.replies import Reply, what_was_said
from deal_agent.proposal.sections.requirements import STATUSES
from deal_agent.remedies import Action, Argument, Remedy
from deal_agent.text.format import long_day
from deal_agent.todos import Todo


@dataclass(frozen=True)
class ReviewLine:
    reply: Reply
    answer: LibraryAnswer
    heading: str | None
    """None where nothing better than a vague one is known, which is then asked about."""

    @property
    def status(self) -> str:
        return "Left out" if self.answer.verdict == "left out" else STATUSES[self.answer.verdict]

    @property
    def pair(self) -> str:
        return f"{self.reply.topic.id}={self.answer.id}" + (f":{self.heading}" if self.heading else "")


def lines_to_review(replies: Sequence[Reply], dossier: Dossier) -> list[ReviewLine]:
    """A doubtful objection is among them, since what another buyer has raised is very likely one."""
    return [
        _line(reply, precedent, dossier)
        for reply in replies
        if (precedent := _precedent(reply, dossier)) and precedent.holds and not precedent.answer.is_due
    ]


def review_todos(replies: Sequence[Reply], dossier: Dossier) -> Iterator[Todo]:
    """Skipping it leads on to the same answers one by one."""
    if len(lines := lines_to_review(replies, dossier)) < 2:
        return
    text = [f"{len(lines)} concerns were answered in earlier deals. Does each answer hold for this buyer?"]
    for number, line in enumerate(lines, 1):
        under = f", under “{line.heading}”" if line.heading else ""
        text += [f"{number}. {what_was_said(line.reply)}", f"   {line.status}{under}: “{line.answer.text}”"]
    pairs = {"pairs": tuple(line.pair for line in lines)}
    yield Todo(
        kind="library",
        subject="answers",
        text="\n".join(text),
        choices=(
            Remedy("They all hold", Action.REUSE_ANSWERS, pairs),
            Remedy("Strike some, and accept the rest", Action.REUSE_ANSWERS, pairs, asks=("strike",)),
        ),
    )


def with_precedent(todo: Todo, reply: Reply, dossier: Dossier) -> Todo:
    if (precedent := _precedent(reply, dossier)) is None:
        return todo
    answer, (first, *others) = precedent.answer, todo.choices
    review = "It is due for review." if answer.is_due else f"Review it by {long_day(answer.review_on)}."
    by = f"{answer.accepted_by or 'A person'} answered a like concern on {long_day(answer.accepted_on)}."
    label, text = f"As before ({answer.verdict}): {answer.text}", f"{todo.text} {by} {review}"
    line = _line(reply, precedent, dossier)
    switch = {} if answer.verdict == "meets" else {answer.verdict.replace(" ", "_"): True}
    same: dict[str, Argument] = {"gap": todo.subject, "text": " ".join(answer.facts), **switch}
    if answer.verdict == "left out":
        same = {"gap": todo.subject, "leave_out": True}
    use = Remedy(label, Action.REUSE_ANSWERS, {"pairs": (line.pair,)})
    if answer.is_quoted:  # As any choice of facts, so that it can be given another heading.
        use = Remedy(label, Action.ANSWER, same | ({"heading": line.heading} if line.heading else {}))
    choices = [use, first, *others]
    if not precedent.holds and first.arguments != same:
        choices, text = [first, use, *others], f"{text} This one may not ask for the same."
    return todo.model_copy(
        update={
            "text": text,
            "choices": tuple(each for each in choices if each is use or each.arguments != same),
            "suggested": todo.suggested and (choices[0] is first or first.arguments == same),
        }
    )


def _precedent(reply: Reply, dossier: Dossier) -> Precedent | None:
    return dossier.guidance.precedents.get(reply.topic.id) if reply.place in ("table", "notes") else None


def _line(reply: Reply, precedent: Precedent, dossier: Dossier) -> ReviewLine:
    topic, answer = reply.topic, precedent.answer
    heading = typed_heading(topic, dossier.edits) or precedent.heading
    if answer.verdict == "left out":
        heading = None
    elif heading is None:
        usual = dossier.heading_for(topic, precedent.facts)
        heading = None if is_vague(usual, topic, dossier.facts) else usual
    return ReviewLine(reply, answer, heading)
