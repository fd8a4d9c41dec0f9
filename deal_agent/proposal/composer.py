"""Assembles a document from a dossier, section by section."""

from collections.abc import Sequence
from dataclasses import dataclass

from deal_agent.critic import Source
from deal_agent.documents.builder import Builder
from deal_agent.documents.gate import Gate
from deal_agent.documents.model import Block, BlockKind, Document, Gap
from deal_agent.proposal import figures
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.editor import Editor
from deal_agent.proposal.heading_todos import heading_todos
from deal_agent.proposal.options import Addition
from deal_agent.proposal.replies import Reply, replies_to
from deal_agent.proposal.sections.acceptance import acceptance
from deal_agent.proposal.sections.changes import changes
from deal_agent.proposal.sections.options import options
from deal_agent.proposal.sections.price import payment_todos, price, tax_todos
from deal_agent.proposal.sections.requirements import notes, requirements, rows_for
from deal_agent.proposal.sections.solution import confirmations, situation, solution
from deal_agent.proposal.sections.summary import summary
from deal_agent.proposal.sections.timeline import timeline
from deal_agent.proposal.spellings import localised
from deal_agent.todos import Todo


@dataclass(frozen=True)
class Composition:
    document: Document
    sources: dict[str, Source]
    """Cited or not."""
    replies: Sequence[Reply]
    answers: dict[str, Block]
    """The block that answers each concern."""
    checksums: dict[str, str]
    """Of what it would say under each key, with no edit."""
    todos: tuple[Todo, ...]


def compose(dossier: Dossier, gate: Gate) -> Composition:
    editor = Editor(dossier, gate, figures.derived_figures(dossier) | dossier.sources())
    page, replies = editor.page, replies_to(dossier)
    rows = rows_for(page, dossier, replies)
    in_the_table = {fact.id for row in rows for fact in row.facts}
    said_later = {*in_the_table, *dossier.schedule.inputs.facts}

    summary(page, dossier, rows, said_later)
    situation(page, dossier)
    solution(page, dossier, said_later)
    places = {"price", "timeline", *(reply.topic.id for row in rows for reply in row.replies)}
    mentions = [each for each in dossier.guidance.additions if not in_the_table.issuperset(each.sources)]
    _mention(page, [each for each in mentions if each.place not in places], kind="bullet")
    answers = requirements(page, dossier, rows)
    confirmations(page, dossier, replies)
    answers |= price(page, dossier, replies)
    _mention(page, [each for each in mentions if each.place == "price"])
    options(page, dossier)
    answers |= timeline(page, dossier, replies)
    _mention(page, [each for each in mentions if each.place == "timeline"])
    changes(page, dossier)
    acceptance(page, dossier, has_open_points=any(row.status == "To be confirmed" for row in rows))
    answers |= notes(page, replies)
    editor.add_paragraphs()

    sources, buyer = page.cited(), dossier.addressee.company
    document = Document(
        title=f"{dossier.product} for {buyer}" if dossier.product else f"Proposal for {buyer}",
        number=dossier.number,
        letterhead=dossier.config.seller.letterhead,
        sender=dossier.sender,
        addressee=dossier.addressee,
        date=dossier.today,
        valid_until=dossier.valid_until(source.id for source in sources),
        sections=editor.sections(),
        sources=sources,
        gaps=tuple(_gap(reply, dossier) for reply in replies if reply.gap and reply.place != "notes"),
    )
    todos = (
        *(t for each in dossier.options for t in each.todos),
        *payment_todos(dossier),
        *tax_todos(dossier),
        *editor.todos(),
        *heading_todos(dossier, rows),
    )
    return Composition(localised(document, dossier), page.sources, replies, answers, editor.checksums, todos)


def _mention(page: Builder, additions: Sequence[Addition], kind: BlockKind = "paragraph") -> None:
    """What a rule or an instruction calls for, unless it has been said."""
    for addition in additions:
        if not page.stated().issuperset(addition.sources):
            page.add(addition.text, "offer", addition.sources, kind=kind, key=addition.sources[0])


def _gap(reply: Reply, dossier: Dossier) -> Gap:
    is_promised = reply.is_pending and reply.place == "table"
    return Gap(
        id=reply.topic.id,
        kind=reply.gap or "unknown",
        concern=reply.topic.words,
        reason=reply.reason,
        owner=dossier.sender.name if is_promised else None,
        due=dossier.reply_by if is_promised else None,
        decided=reply.accepted,
    )
