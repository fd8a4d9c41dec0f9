"""The table of what the buyer needs: each requirement, whether we meet it, and how."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from deal_agent.documents.builder import Builder
from deal_agent.documents.model import Block
from deal_agent.facts.matching import Verdict
from deal_agent.proposal import figures, prose
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.headings import AREAS, is_stock, typed_heading
from deal_agent.proposal.replies import Reply
from deal_agent.proposal.topics import Topic
from deal_agent.text.assertions import limits
from memory import Evidence
from memory.facts import Fact

Status = Literal["Met", "Partly met", "Not met", "To be confirmed"]

STATUSES: dict[Verdict, Status] = {"meets": "Met", "falls short": "Partly met", "cannot": "Not met"}
SHORTFALLS = ("Partly met", "Not met")
_REQUIREMENT, _HOW = 0, 2


@dataclass(frozen=True)
class Row:
    replies: Sequence[Reply]
    """Several, where one answer serves them all."""
    heading: str
    status: Status
    """Only a person's decision is given as settled."""
    facts: Sequence[Fact]
    """Those that the customer reads here."""


def rows_for(page: Builder, dossier: Dossier, replies: Sequence[Reply]) -> list[Row]:
    """What we can say comes first. Points that would read alike share a row."""
    groups: dict[object, list[Reply]] = {}
    for reply in sorted(
        (each for each in replies if each.place == "table"), key=lambda each: each.is_pending
    ):
        subject = tuple(reply.stated) or dossier.heading_for(reply.topic, ())
        groups.setdefault((subject, reply.verdict, reply.accepted), []).append(reply)
    rows: dict[object, Row] = {}
    for group in (part for each in groups.values() for part in _as_named(each, dossier)):
        row = _row_of(page, dossier, group)
        is_alike = row.facts and row.status != "To be confirmed" and row.heading not in AREAS.values()
        key = (row.heading, row.status) if is_alike else len(rows)
        if twin := rows.get(key):
            facts = dict.fromkeys([*twin.facts, *row.facts])
            row = replace(row, replies=[*twin.replies, *row.replies], facts=[*facts])
        rows[key] = row
    return list(rows.values())


def _as_named(group: Sequence[Reply], dossier: Dossier) -> list[Sequence[Reply]]:
    """Points that the rep told apart by name are separate requirements, though one fact answers them."""
    named: dict[str | None, list[Reply]] = {}
    for reply in group:
        heading = typed_heading(reply.topic, dossier.edits)
        named.setdefault(None if heading in AREAS.values() else heading, []).append(reply)
    unnamed = named.pop(None, [])
    if all(is_stock(heading) for heading in named if heading):
        return [group]
    first, *others = named.values()
    return [[*first, *unnamed], *others]


def _row_of(page: Builder, dossier: Dossier, group: Sequence[Reply]) -> Row:
    first = group[0]
    facts = first.stated if all(page.may_state(fact.id) for fact in first.stated) else []
    status = STATUSES.get(first.verdict) if first.accepted and len(facts) == len(first.stated) else None
    typed = (typed_heading(reply.topic, dossier.edits) for reply in group)
    telling = next((each for each in typed if each and each not in AREAS.values()), None)
    heading = telling or dossier.heading_for(first.topic, facts)
    return Row(group, heading, status or "To be confirmed", facts)


def requirements(page: Builder, dossier: Dossier, rows: Sequence[Row]) -> dict[str, Block]:
    """Returns the block that answers each concern."""
    page.section("requirements", "Your requirements")
    if not rows:
        return {}
    page.labels("Requirement", "Status", "Our answer", kind="text columns")
    answers: dict[str, Block] = {}
    given_under: dict[Fact, str] = {}
    for row in rows:
        block = _row(page, dossier, row, given_under)
        answers |= {reply.topic.id: block for reply in row.replies}
        given_under |= {fact: row.heading for fact in row.facts if fact not in given_under}
    if any(row.status == "To be confirmed" for row in rows):
        page.state(figures.REPLY, key="reply")
    return answers


def notes(page: Builder, replies: Sequence[Reply]) -> dict[str, Block]:
    """The concerns that the customer's copy leaves out, and why."""
    page.section("notes", "Left out of the customer's copy")
    unprinted, answers = [reply for reply in replies if reply.place == "notes"], {}
    if unprinted:
        page.note(
            "Concern | Why | Nearest answer", kind="text columns", cells=("Concern", "Why", "Nearest answer")
        )
    for reply in unprinted:
        topic = reply.topic
        why = "Doubtful" if topic.doubtful else "Your choice" if topic.left_out else topic.kind.capitalize()
        text = prose.statements(reply.stated) or "No approved fact answers this."
        cited = [*(fact.id for fact in reply.stated), *(each.id for each in topic.said[-1:])]
        answers[topic.id] = page.note(text, cited, kind="row", cells=(topic.id, why, text))
        for said in topic.said[-1:]:
            page.quote(said, for_rep=True, column=_REQUIREMENT)
    return answers


def quote_of(page: Builder, topic: Topic) -> Evidence | None:
    """The words that were shared, or else the latest that give a figure, or else the latest."""
    latest_first = reversed(topic.said)
    return max(latest_first, key=lambda each: (page.is_shared(each), bool(each.figure)), default=None)


def _row(page: Builder, dossier: Dossier, row: Row, given_under: dict[Fact, str]) -> Block:
    reply, topics = row.replies[0], [each.topic for each in row.replies]
    fresh = [fact for fact in row.facts if fact not in given_under]
    earlier = next((given_under[fact] for fact in row.facts if fact in given_under), None)
    parts = [prose.statements(fresh), f"See “{earlier}” above." if earlier else ""]
    text = " ".join(filter(None, [*parts, _verdict_in_words(row)]))
    spoken = [topic.said[-1].id for topic in topics if topic.said]
    block = page.add(
        text,
        "offer" if fresh else "label",
        [*(fact.id for fact in row.facts), *spoken],
        kind="row",
        cells=(row.heading, row.status, text),
        covers=tuple(topic.id for topic in topics),
        key=topics[0].id,
    )
    for said in filter(None, (quote_of(page, topic) for topic in topics)):
        page.quote(said, column=_REQUIREMENT)
    for addition in dossier.guidance.additions:
        if addition.place in block.covers and not page.stated().issuperset(addition.sources):
            page.add(addition.text, "offer", addition.sources, column=_HOW)
    held = [] if row.facts else reply.stated or reply.facts[:1]
    if not held:
        return block
    lead = "Waiting for you" if reply.stated else "Nearest fact"
    note = page.note(prose.statements(held), [fact.id for fact in held], lead=lead, column=_HOW)
    return note if reply.stated else block


def _verdict_in_words(row: Row) -> str:
    """Where neither the status beside it nor a fact says so."""
    reply = row.replies[0]
    if row.facts:
        is_plain = reply.verdict == "meets" or reply.accepted or limits(prose.statement(row.facts[-1]))
        return "" if is_plain else "This may fall short of what you asked for."
    if row.status == "Not met":
        return "We do not offer this today."
    return (
        "This needs approval on our side." if reply.verdict == "needs approval" else "Our answer will follow."
    )
