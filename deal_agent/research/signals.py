"""Stage 1: gathers files, buyers' words and search results, and keeps what is on the topic."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from deal_agent.errors import InputError
from deal_agent.reader.sentences import split_sentences
from deal_agent.research.model import Document, Passage
from deal_agent.research.passages import passages_of
from deal_agent.research.subject import Subject
from deal_agent.sources import Source, content_of, expand, name_of
from deal_agent.workspace import Workspace
from memory import Call, Span
from memory.readings import quote_from
from transcripts import TranscriptError, document_text

_CARRIES_ON = {"it", "its", "it's", "they", "their", "they're", "they've", "that", "this", "but", "however"}
# With this share of its sentences naming the subject, a document is about little else.
_MOSTLY = 0.3


def read_files(sources: Sequence[Source | str]) -> tuple[list[Document], list[str]]:
    """A file that was named must be readable; one merely found in a folder is skipped with a notice."""
    named = {Path(source).expanduser() for source in sources if isinstance(source, str | Path)}
    documents, notices = [], []
    for source in expand(sources) if sources else ():
        name = name_of(source)
        try:
            text = document_text(content_of(source), name)
        except TranscriptError as error:
            if source in named or not isinstance(source, Path):
                raise InputError(str(error)) from None
            notices.append(f"Skipped: {error}")
            continue
        place = str(source).encode(errors="replace").decode() if isinstance(source, Path) else name
        documents.append(Document(place, "file", name, passages_of(text)))
    return documents, notices


def read_calls(workspace: Workspace) -> list[Document]:
    """What buyers said, one document a deal: one buyer repeating a thing is not two sources."""
    memory = workspace.memory
    return [
        Document(
            f"calls with {deal.name}",
            "calls",
            "",
            tuple(passage for call in memory.calls.of_deal(deal.id) for passage in _buyers_words(call)),
        )
        for deal in memory.deals.all()
    ]


def on_topic(documents: Sequence[Document], subject: Subject) -> list[Document]:
    """Each document cut down to the subject, fullest first. A copy is no second source."""
    cut = (replace(document, passages=tuple(_about(document, subject))) for document in documents)
    distinct: dict[frozenset[str], Document] = {}
    for document in sorted(cut, key=lambda document: -len(document.passages)):
        if document.passages:
            distinct.setdefault(frozenset(passage.text for passage in document.passages), document)
    return list(distinct.values())


def _buyers_words(call: Call) -> Iterator[Passage]:
    for index, turn in enumerate(call.turns):
        if call.side_of(index) == "buyer":
            for start, end in split_sentences(turn.text):
                evidence = quote_from(call, Span(call.id, index, start, end))
                yield Passage(evidence.quote, evidence.quote, f"{call.id} {index}", evidence)


def _about(document: Document, subject: Subject) -> Iterator[Passage]:
    written = document.kind != "calls"
    names_it = [subject.is_in(passage.text) for passage in document.passages]
    under_its_heading = [written and subject.is_in(passage.section) for passage in document.passages]
    # A comparison that gives the subject a section of its own is about others elsewhere.
    throughout = (
        written
        and not any(under_its_heading)
        and (subject.is_in(document.title) or (not subject.named and sum(names_it) > _MOSTLY * len(names_it)))
    )
    previous: Passage | None = None
    for passage, named, headed in zip(document.passages, names_it, under_its_heading, strict=True):
        opening = passage.text.split()[0].lower().strip(",").replace("’", "'")
        carries_on = previous is not None and previous.section == passage.section and opening in _CARRIES_ON
        previous = passage if named or carries_on else None
        if named or headed or throughout or carries_on:
            yield passage
