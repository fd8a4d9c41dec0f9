"""Finds what the seller said back: answers to objections, what won an acceptance, questions left hanging."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from deal_agent.reader import ngrams
from deal_agent.reader.arrays import softmax
from deal_agent.reader.headings import shorten
from deal_agent.reader.labels import CATEGORIES
from deal_agent.reader.lexicon import is_courtesy, stems
from deal_agent.reader.sentences import split_sentences
from memory import Call, Observation, Span

REACH = 3  # turns between a remark and its reply
LONGEST_REPLY = 3  # sentences
SHORTEST_REPLY = 6  # words
RELATED = 0.25
PROMPT_START = 40  # characters into a turn, within which a remark reacts to the turn before

_DEFERRAL = re.compile(
    r"\b(?:get back to you|come back to (?:you|that)|circle back|find out|take that (?:away|back|offline)"
    r"|(?:let me|i['’]ll|i['’]d have to|i need to|i will) (?:double[- ])?(?:check|ask|confirm|look into)"
    r"|i(?: don['’]t know|['’]m not (?:sure|certain)))\b",
    re.IGNORECASE,
)


def replies(call: Call, observations: Sequence[Observation]) -> Iterator[Observation]:
    objections = [each for each in observations if each.kind == "objection"]
    for turn, group in groupby(objections, key=lambda each: _seller_turn(call, each.span.turn, +1)):
        if answer := _answer(call, turn):
            # The last point made is the one in the air; an earlier one is answered only if it is named.
            raised = list(group)
            named = [each for each in raised if _relatedness(call, answer, each) >= RELATED]
            yield from (_reply(call, answer, each) for each in named or raised[-1:])
    for each in observations:
        if each.kind == "acceptance" and (answer := _answer(call, _seller_turn(call, each.span.turn, -1))):
            prompt = each.span.start <= PROMPT_START and answer.turn == each.span.turn - 1
            if prompt or _relatedness(call, answer, each) >= RELATED:
                yield _reply(call, answer, each)


def is_answered(call: Call, question: Span) -> bool:
    turn = _seller_turn(call, question.turn, +1)
    if turn is None:
        return False
    said = [call.text(span) for span in _sentences(call, turn)]
    opening = [text for text in said if not is_courtesy(text) and not text.endswith("?")][:1]
    return any(not _DEFERRAL.search(text) for text in opening) or _is_assent(said)


def follows_a_promise(call: Call, remark: Span) -> bool:
    """The seller has just put something off, or said what they will do."""
    turn = _seller_turn(call, remark.turn, -1)
    said = [] if turn is None else [call.text(span) for span in _sentences(call, turn)]
    return any(map(_puts_off, said))


def _puts_off(text: str) -> bool:
    return bool(_DEFERRAL.search(text) or ngrams.predict("promise", [text])[0, 0] > 0)


def _is_assent(said: Sequence[str]) -> bool:
    return len(said) == 1 and said[0].lower().startswith(("sure", "absolutely"))


def _reply(call: Call, answer: Span, to: Observation) -> Observation:
    return Observation("reply", answer, shorten(call.text(answer)), to.category, about=to.span)


def _seller_turn(call: Call, turn: int, step: int) -> int | None:
    nearby = (turn + step * distance for distance in range(1, REACH + 1))
    return next((at for at in nearby if 0 <= at < len(call.turns) and call.side_of(at) == "seller"), None)


def _answer(call: Call, turn: int | None) -> Span | None:
    """The turn's first run of statements that is long enough to say something."""
    if turn is None:
        return None
    for states, group in groupby(_sentences(call, turn), key=lambda span: _states(call.text(span))):
        run = list(group)[:LONGEST_REPLY]
        span = Span(call.id, turn, run[0].start, run[-1].end)
        if states and len(call.text(span).split()) >= SHORTEST_REPLY:
            return span
    return None


def _sentences(call: Call, turn: int) -> list[Span]:
    return [Span(call.id, turn, start, end) for start, end in split_sentences(call.turns[turn].text)]


def _states(text: str) -> bool:
    # A promise to answer later leaves the objection open.
    return not (text.endswith("?") or is_courtesy(text) or _puts_off(text))


def _relatedness(call: Call, answer: Span, remark: Observation) -> float:
    text = call.text(answer)
    if stems(text) & stems(call.text(remark.span)):
        return 1.0
    categories = softmax(ngrams.predict("category", [text]))[0]
    return float(categories[CATEGORIES.index(remark.category)]) if remark.category else 0.0
