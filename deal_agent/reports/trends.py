"""Which objections come up across deals, how often they are settled, and with what answer. It only counts."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from deal_agent.answers.library import LibraryAnswer, whole_library
from deal_agent.reader.headings import topic_of
from deal_agent.workspace import Workspace
from memory import Category, Objection, Record, Span


class AnswerUse(Record):
    id: str
    text: str
    given: int
    settled: int
    """Of the objections that it was accepted for, how many are now resolved. That need not be its doing."""


class Trend(Record):
    subject: str
    category: Category
    deals: int
    raised: int
    settled: int
    answers: tuple[AnswerUse, ...]
    """With none, the library has no answer to it."""


class Trends(Record):
    deals: int
    trends: tuple[Trend, ...]


def trends(workspace: Workspace) -> Trends:
    """The subject that most deals raised comes first."""
    deals, answers = workspace.memory.deals.all(), _answers_by_quote(workspace)
    groups: dict[tuple[str, Category], list[tuple[str, Objection]]] = defaultdict(list)
    for deal in deals:
        for objection in workspace.memory.reflect(deal).objections:
            if not (objection.doubtful or objection.status == "dismissed"):
                groups[_subject(objection), objection.category].append((deal.id, objection))
    found = [
        Trend(
            subject=subject,
            category=category,
            deals=len({deal for deal, _ in members}),
            raised=len(members),
            settled=sum(each.status == "resolved" for _, each in members),
            answers=_uses([each for _, each in members], answers),
        )
        for (subject, category), members in groups.items()
    ]
    return Trends(
        deals=len(deals), trends=tuple(sorted(found, key=lambda t: (-t.deals, -t.raised, t.subject)))
    )


def _subject(objection: Objection) -> str:
    words = " ".join([objection.summary, *(each.quote for each in objection.mentions)])
    return topic_of(words, objection.category) or f"Other, on {objection.category}"


def _answers_by_quote(workspace: Workspace) -> dict[Span, LibraryAnswer]:
    return {
        said.span: answer
        for rule, answer in whole_library(workspace)
        for episode in rule.cited("answer")
        if episode.effect != "weakened" and not rule.left_out
        for said in episode.evidence
    }


def _uses(objections: Sequence[Objection], answers: Mapping[Span, LibraryAnswer]) -> tuple[AnswerUse, ...]:
    given, settled = Counter[LibraryAnswer](), Counter[LibraryAnswer]()
    for objection in objections:
        used = {answers[each.span] for each in objection.mentions if each.span in answers}
        given.update(used)
        settled.update(used if objection.status == "resolved" else ())
    uses = (AnswerUse(id=a.id, text=a.text, given=count, settled=settled[a]) for a, count in given.items())
    return tuple(sorted(uses, key=lambda each: (-each.settled, -each.given, each.id)))
