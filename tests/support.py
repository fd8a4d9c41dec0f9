"""Builds deals with exactly known readings, so that tests of memory depend on no model."""

import datetime as dt
import re

from memory import CATEGORIES, Call, Observation, Reading, Span, Speaker
from memory.likeness import fingerprint
from transcripts import Turn

SELLER = "Dana"
_LINE = re.compile(r"(?P<name>[^:(]+?)(?: \((?P<role>[^)]+)\))?: (?P<speech>.*)")
_MARK = re.compile(r"\{(?P<label>\w+\??)(?: (?P<topic>[^|]+))?\|(?P<words>[^}]*)\}")


def add_call(workspace, deal, date, script):
    """Store a call from marked-up lines, and return it. Dana sells and everyone else buys.

        Priya (CFO): {price Budget|We have $60,000 and no more.} {pain|Closing takes us nine days.}
        Dana: {reply Budget|A two-year term is $58,000.} {commitment by Friday|I'll send it by Friday.}
        Priya (CFO): {acceptance Budget|That works.} {competitor? Rival|Someone mentioned Initech.}

    A category marks an objection (`?` for doubtful), and its topic is the summary. Later marks with the same
    topic are linked to it. `rival NAME` marks a named competitor, and a commitment's topic is when it is due.
    """
    memory = workspace.memory
    deal = memory.deals.ensure(deal)
    call_id = memory.calls.new_id()
    state = memory.reflect(deal)
    topics = {each.summary: each.span for each in reversed(state.observed("objection"))}
    turns, speakers, seen = [], {}, []
    for line in filter(None, map(str.strip, script.splitlines())):
        name, role, speech = _LINE.fullmatch(line).groups()
        side = "seller" if name.startswith(SELLER) else "buyer"
        if role or name not in speakers:
            speakers[name] = Speaker(name=name, person=name, role=role, side=side, side_source="user")
        while mark := _MARK.search(speech):
            speech = speech[: mark.start()] + mark["words"] + speech[mark.end() :]
            span = Span(call_id, len(turns), mark.start(), mark.start() + len(mark["words"]))
            seen.append(_observation(mark["label"], mark["topic"], mark["words"], span, topics))
        turns.append(Turn(name, speech))
    day = dt.date.fromisoformat(date)
    call = Call(call_id, deal.id, day, tuple(turns), speakers, fingerprint(turns), source=f"{date}.txt")
    assert memory.retain(call, script.encode(), Reading("local", "script", tuple(seen)))
    return memory.calls.get(call_id)


def _observation(label, topic, words, span, topics):
    about = topics.get(topic)
    if (category := label.rstrip("?")) in CATEGORIES:
        doubtful = label.endswith("?")
        topics.setdefault(topic or words, span)
        return Observation(
            "objection", span, topic or words, category, 0.55 if doubtful else 0.9, doubtful, about
        )
    if label == "rival":
        return Observation("competitor", span, topic)
    if label == "commitment":
        return Observation("commitment", span, words, due=topic)
    return Observation(label, span, words, about=about)
