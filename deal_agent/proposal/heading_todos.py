"""Puts each requirement's heading before the rep: with its answer, or else on its own if it says little."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.headings import is_vague, typed_heading
from deal_agent.proposal.replies import Reply
from deal_agent.proposal.sections.requirements import Row
from deal_agent.remedies import Action, Remedy
from deal_agent.todos import Todo


def with_headings(todos: Iterable[Todo], replies: Sequence[Reply], dossier: Dossier) -> Iterator[Todo]:
    """Each way to answer carries the heading that it would be printed under, so one decision settles both."""
    printable = {reply.topic.id: reply for reply in replies if reply.place in ("table", "notes")}
    for todo in todos:
        reply = printable.get(todo.subject) if todo.kind == "answer" else None
        yield _headed(todo, reply, dossier) if reply else todo


def heading_todos(dossier: Dossier, rows: Sequence[Row]) -> Iterator[Todo]:
    """For an accepted answer whose heading repeats another, or says little and was shown to nobody."""
    headings = [row.heading for row in rows]
    for place, row in enumerate(rows):
        topic = row.replies[0].topic
        is_unseen = not any(typed_heading(each.topic, dossier.edits) for each in row.replies)
        is_unclear = (is_unseen and is_vague(row.heading, topic, dossier.facts)) or row.heading in headings[
            :place
        ]
        if is_unclear and row.replies[0].accepted:
            which = {"key": topic.id, "deal": dossier.state.deal.name}
            keep = [Remedy("Keep it", Action.NAME_REQUIREMENT, {**which, "text": row.heading})] * is_unseen
            yield Todo(
                kind="heading",
                subject=topic.id,
                text=f"The customer reads “{row.heading}” for “{topic.words}” What should it be called?",
                blocking=is_unseen,
                choices=(Remedy("Name it", Action.NAME_REQUIREMENT, which, asks=("text",)), *keep),
            )


def _headed(todo: Todo, reply: Reply, dossier: Dossier) -> Todo:
    headings = [_heading_of(choice, reply, dossier) for choice in todo.choices]
    if (first := next(filter(None, headings), None)) is None:
        return todo
    usual = max([first, *filter(None, headings)], key=headings.count)
    choices = (
        replace(
            choice,
            label=choice.label if heading == usual else f"{choice.label} (under “{heading}”)",
            arguments={**choice.arguments, "heading": heading},
        )
        if heading
        else choice
        for choice, heading in zip(todo.choices, headings, strict=True)
    )
    advice = ", which says little: give a better one" if is_vague(usual, reply.topic, dossier.facts) else ""
    text = f"{todo.text} Its heading would be “{usual}”{advice}."
    return todo.model_copy(update={"text": text, "choices": tuple(choices)})


def _heading_of(choice: Remedy, reply: Reply, dossier: Dossier) -> str | None:
    """None where nothing is printed, or where words that are still to be typed may suggest a better one."""
    if choice.action is not Action.ANSWER or choice.arguments.get("leave_out"):
        return None
    if "heading" in choice.arguments:
        return str(choice.arguments["heading"])
    known = dossier.facts_by_id
    named = [known[each] for each in str(choice.arguments.get("text", "")).split() if each in known]
    heading = dossier.heading_for(reply.topic, named or reply.stated)
    return None if choice.asks and is_vague(heading, reply.topic, dossier.facts) else heading
