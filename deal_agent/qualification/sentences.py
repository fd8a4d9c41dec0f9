"""The sentences of a call that may say how the buyer will buy. Kept, so that a brief needs no model."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from deal_agent.reader.sentences import split_sentences
from deal_agent.reader.subjects import SHORTEST, Subject, chances
from deal_agent.workspace import Workspace
from memory import Call, DealState, Evidence, Record, Span
from memory.entries import Entries
from memory.readings import quote_from

if TYPE_CHECKING:
    from deal_agent.reader.embedding import Embedder

WORTH_ASKING = 0.2
Odds = dict[Subject, float]


class _Sentence(Record):
    place: tuple[int, int, int]
    odds: Odds


class _Found(Record):
    """Of every speaker, since sides can be corrected."""

    sentences: tuple[_Sentence, ...]


def keep_sentences(workspace: Workspace, calls: Sequence[Call]) -> None:
    """For those that the embedder has not read, if there is an embedder."""
    for call in calls:
        if call.kind == "call" and not _kept(workspace).about(call.id) and workspace.embedder:
            _kept(workspace).add(call.id, _find(call, workspace.embedder), call_id=call.id)


def buyers_sentences(workspace: Workspace, state: DealState) -> Iterator[tuple[Evidence, Odds]]:
    """A call with none kept is read by its words alone."""
    kept = _kept(workspace).latest(state.deal.id)
    for call in state.calls:
        found = kept[call.id].value if call.id in kept else _find(call, None)
        for each in found.sentences:
            if call.side_of(each.place[0]) == "buyer":
                yield quote_from(call, Span(call.id, *each.place)), each.odds


def _find(call: Call, embedder: "Embedder | None") -> _Found:
    spans = (
        Span(call.id, n, *place) for n, turn in enumerate(call.turns) for place in split_sentences(turn.text)
    )
    long_enough = [span for span in spans if len(call.text(span).split()) >= SHORTEST]
    found = []
    for span, odds in zip(long_enough, chances([*map(call.text, long_enough)], embedder), strict=True):
        if likely := {subject: round(each, 3) for subject, each in odds.items() if each >= WORTH_ASKING}:
            found.append(_Sentence(place=(span.turn, span.start, span.end), odds=likely))
    return _Found(sentences=tuple(found))


def _kept(workspace: Workspace) -> Entries[_Found]:
    return Entries(workspace.database, "qualifying sentences", _Found)
