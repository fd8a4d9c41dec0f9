"""Gathers scored sentences into the buyer's objections, acceptances, pains, needs and promises."""

from collections.abc import Iterator, Sequence

import numpy as np

from deal_agent.reader import ngrams
from deal_agent.reader.embedding import Embedder
from deal_agent.reader.headings import heading, shorten
from deal_agent.reader.labels import (
    ACCEPT,
    CATEGORIES,
    CONTINUES,
    NEED,
    NONE,
    OBJECTION,
    PAIN,
    PROMISE,
    QUESTION,
)
from deal_agent.reader.lexicon import is_courtesy
from deal_agent.reader.promises import commitment
from deal_agent.reader.protocol import SURE
from deal_agent.reader.scoring import MAY_ACCEPT, POSSIBLE, Scored
from deal_agent.reader.vectors import topic_logits, unpack, vectors_of, with_moves
from memory import Call, Category, Kind, Observation, Span
from memory.model import LIKELY

Run = Sequence[Scored]

LONGEST_QUOTE = 4  # sentences
LEAST_CONFIDENCE = 0.5
# Neighbouring sentences are two concerns when their chance of sharing a category is below this.
SAME_CATEGORY = 0.15
# Or when the second is less likely than this to continue the first. The linker may still join the two.
SAME_CONCERN = 0.5
WORDS_VOTE, MEANING_VOTE, LEAD_IN_VOTE = 0.3, 1.0, 0.5

_NOTES: dict[int, Kind] = {PAIN: "pain", NEED: "need", QUESTION: "question"}


def observe(call: Call, scored: Sequence[Scored], embedder: Embedder | None) -> Iterator[Observation]:
    runs = _without_grounds([run for run in _runs(scored) if _is_worth_keeping(call, run)])
    linked = [_span(call, run) for run in runs if run[0].kind in (OBJECTION, ACCEPT)]
    vectors = dict(zip(linked, vectors_of(call, linked, embedder), strict=True)) if embedder else {}
    for run in runs:
        kind, span, confidence = run[0].kind, _span(call, run), _confidence(run)
        text, vector = call.text(span), vectors.get(span)
        if kind == OBJECTION:
            category = _category(run, text, vector)
            summary, doubtful = heading(call, span, category), confidence < SURE
            vector = vector and with_moves(vector, run[0].moves)
            yield Observation("objection", span, summary, category, confidence, doubtful, vector=vector)
        elif kind == ACCEPT:
            category = _category(run, text, vector)
            yield Observation("acceptance", span, shorten(text), category, confidence, vector=vector)
        elif kind == PROMISE:
            yield commitment(call, span, confidence)
        else:
            yield Observation(_NOTES[kind], span, shorten(text), confidence=confidence)


def _is_worth_keeping(call: Call, run: Run) -> bool:
    if run[0].kind == OBJECTION:
        return _confidence(run) >= POSSIBLE
    if run[0].kind == ACCEPT:
        return _confidence(run) >= MAY_ACCEPT
    return _confidence(run) >= LEAST_CONFIDENCE and not is_courtesy(call.text(_span(call, run)))


def _without_grounds(runs: Sequence[Run]) -> list[Run]:
    """The reasons for an acceptance use the concern's words, and so can sound faintly like the concern."""
    accepting = {run[0].sentence.turn for run in runs if run[0].kind == ACCEPT and _confidence(run) >= LIKELY}
    return [
        run
        for run in runs
        if run[0].kind != OBJECTION or run[0].sentence.turn not in accepting or _confidence(run) >= LIKELY
    ]


def _span(call: Call, run: Run) -> Span:
    return Span(call.id, run[0].sentence.turn, run[0].sentence.start, run[-1].sentence.end)


def _confidence(run: Run) -> float:
    return round(max(each.confidence for each in run), 3)


def _category(run: Run, text: str, vector: bytes | None) -> Category:
    """Three models vote, since they go wrong in different places."""
    shares = np.average([each.categories for each in run], axis=0, weights=[each.confidence for each in run])
    votes = np.log(shares + 1e-6) + WORDS_VOTE * ngrams.predict("category", [text])[0]
    if (embeddings := unpack(vector)) is not None:
        quote, lead_in = topic_logits(embeddings)
        votes += MEANING_VOTE * quote + (LEAD_IN_VOTE * lead_in if run[0].kind == ACCEPT else 0)
    return CATEGORIES[int(votes.argmax())]


def _runs(scored: Sequence[Scored]) -> list[list[Scored]]:
    runs: list[list[Scored]] = []
    for before, each in zip([None, *scored], scored, strict=False):
        if each.kind == NONE:
            continue
        if runs and runs[-1][-1] is before and _continues(runs[-1], each):
            runs[-1].append(each)
        else:
            runs.append([each])
    return runs


def _continues(run: Run, each: Scored) -> bool:
    last = run[-1]
    if (last.sentence.turn, last.kind) != (each.sentence.turn, each.kind) or len(run) == LONGEST_QUOTE:
        return False
    if each.kind == OBJECTION and each.moves[CONTINUES] < SAME_CONCERN:
        return False
    if each.kind in (OBJECTION, ACCEPT):
        return float(last.categories @ each.categories) >= SAME_CATEGORY
    return each.kind == PAIN
