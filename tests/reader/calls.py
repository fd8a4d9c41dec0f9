"""Builds calls from plain lines. Dana sells and everyone else buys."""

import datetime as dt

from memory import Call, Speaker
from memory.readings import evidence_for
from transcripts import Turn


def call_of(script, number=1):
    turns = tuple(Turn(*line.strip().split(": ", 1)) for line in script.strip().splitlines())
    speakers = {
        name: Speaker(
            name=name, person=name, side="seller" if name == "Dana" else "buyer", side_source="user"
        )
        for name in {turn.speaker for turn in turns}
    }
    return Call(f"call-{number}", "deal", dt.date(2026, 3, number), turns, speakers, number=number)


def seen(reader, script, kind):
    """Each observation of one kind, as evidence with its quote."""
    call = call_of(script) if isinstance(script, str) else script
    return [evidence_for(call, "", each) for each in reader.read(call).observations if each.kind == kind]
