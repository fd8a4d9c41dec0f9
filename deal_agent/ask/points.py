"""Words one objection, finding or turn as a point of an answer."""

from collections.abc import Sequence

from deal_agent.ask.answer import Citation, Point
from deal_agent.deals import descriptions
from deal_agent.promises import Promise
from deal_agent.reader.sentences import split_sentences
from deal_agent.text.format import listed, short_day
from memory import Deal, DealState, Evidence, Objection, Span
from memory.readings import quote_from
from memory.search.words import terms

_LONGEST_EXCERPT = 360  # characters


def objection_point(deal: Deal, objection: Objection) -> Point:
    story = [f"{descriptions.heading(objection)}: {_voiced(objection)}"]
    if change := descriptions.figure_change(objection):
        story.append(f"the figure changed {change}")
    story.append(descriptions.standing(objection))
    answers = [step for step in objection.history if step.step == "answered"]
    citations = [
        Citation.of(deal, step.evidence, step.step)
        for step in objection.history
        if step.evidence and (step.step != "answered" or step is answers[-1])
    ]
    return Point(text="; ".join(story) + ".", citations=tuple(citations), objection=objection.id)


def _voiced(objection: Objection) -> str:
    if not objection.mentions:
        return f"recorded by a rep on {short_day(objection.history[0].date)}"
    people = listed(map(descriptions.who, objection.mentions))
    return f"raised by {people} on {listed(short_day(each.date) for each in objection.mentions)}"


def finding_point(deal: Deal, finding: Evidence) -> Point:
    verb = {"question": "asked", "need": "stated a need"}.get(finding.kind, "described a problem")
    text = f"{descriptions.who(finding)} {verb} on {short_day(finding.date)}."
    return Point(text=text, citations=(Citation.of(deal, finding),))


def promise_point(deal: Deal, promise: Promise) -> Point:
    owner, said = promise.owner or f"The {promise.side}", promise.evidence
    typed = "" if said and said.quote == promise.text else f" “{promise.text}”"
    due = f", due {short_day(promise.due_on)}" if promise.due_on else ""
    text = f"{owner} promised{typed} on {short_day(promise.made_on)}{due}; it is {promise.status}."
    return Point(text=text, citations=(Citation.of(deal, said),) if said else ())


def competitor_point(deal: Deal, mentions: Sequence[Evidence]) -> Point:
    people = listed(map(descriptions.who, mentions))
    days = listed(short_day(each.date) for each in mentions)
    citations = tuple(Citation.of(deal, each) for each in mentions)
    return Point(text=f"{mentions[0].summary}: named by {people} on {days}.", citations=citations)


def turn_point(state: DealState, turn: Evidence, wanted: Sequence[str]) -> Point:
    """The part of the turn that bears on the question. A question comes with the reply that it got."""
    call = state.call(turn.call)
    cited = [excerpt(state, turn, wanted)]
    text = f"{descriptions.who(turn)} on {short_day(turn.date)}"
    is_question = cited[0].quote.endswith("?") and cited[0].end == turn.end
    if is_question and not turn.is_note and turn.turn + 1 < len(call.turns):
        reply = quote_from(call, call.whole_turn(turn.turn + 1))
        if reply.speaker != turn.speaker:
            cited.append(excerpt(state, reply, wanted))
            text += f", and {descriptions.who(reply)} in reply"
    return Point(text=f"{text}.", citations=tuple(Citation.of(state.deal, each) for each in cited))


def excerpt(
    state: DealState, turn: Evidence, wanted: Sequence[str], longest: int = _LONGEST_EXCERPT
) -> Evidence:
    """The run of whole sentences that holds most of the wanted terms, and starts nearest to them."""
    sentences = split_sentences(turn.quote)
    if len(turn.quote) <= longest or not sentences:
        return turn
    held = [set(terms(turn.quote[start:end])).intersection(wanted) for start, end in sentences]
    runs = []
    for first, (start, _) in enumerate(sentences):
        last = first
        while last + 1 < len(sentences) and sentences[last + 1][1] - start <= longest:
            last += 1
        merit = len(set[str]().union(*held[first : last + 1])), bool(held[first]), -first
        runs.append((merit, start, sentences[last][1]))
    _, start, end = max(runs)
    return quote_from(state.call(turn.call), Span(turn.call, turn.turn, start, end))
