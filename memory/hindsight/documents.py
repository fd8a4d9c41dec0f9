"""What a deal's bank should hold: one document for each turn, word for word."""

import datetime as dt
import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from memory.model import Call, Evidence

Item = dict[str, Any]
"""One document, as the client's `retain_batch` takes it."""

_DOCUMENT_ID = re.compile(r"(?P<call>c-\w+)\.(?P<turn>\d{1,9})\.\w+")


def documents_for(
    calls: Sequence[Call], evidence: Sequence[Evidence], mask: Callable[[str], str]
) -> dict[str, Item]:
    """By document id, newest call first, so that a bank fed for a short time has what matters most."""
    rivals = defaultdict(list)
    for each in evidence:
        if each.kind == "competitor" and each.summary:
            rivals[each.call, each.turn].append(each.summary)
    items = [
        _item(call, turn, rivals[call.id, turn], mask)
        for call in reversed(calls)
        for turn in range(len(call.turns))
        if any(character.isalnum() for character in call.turns[turn].text)
    ]
    return {item["document_id"]: item for item in items}


def turn_named(document_id: str | None) -> tuple[str, int] | None:
    """The call and the turn. Only the id is sure to come back with a hit; metadata often does not."""
    found = _DOCUMENT_ID.fullmatch(document_id or "")
    return (found["call"], int(found["turn"])) if found else None


def _item(call: Call, turn: int, rivals: Sequence[str], mask: Callable[[str], str]) -> Item:
    speaker = call.speaker_of(turn)
    entities = [{"text": mask(name), "type": "ORG"} for name in rivals]
    if speaker is None:
        who, context = "", "The rep's note" if call.kind == "note" else "A sales call"
    else:
        who = f"{speaker.name} ({speaker.role}): " if speaker.role else f"{speaker.name}: "
        context = f"The {speaker.side}, on a sales call"
        entities.append({"text": mask(speaker.name), "type": "PERSON"})
    item = {
        "content": mask(who + call.turns[turn].text),
        "context": context,
        "timestamp": dt.datetime.combine(call.date, dt.time(12), dt.UTC).isoformat(),
        "entities": entities,
    }
    # The server keeps an old date if the same text is sent again, so any change makes a new document.
    # It also lets the bank's list of ids say all that there is to know about its contents.
    digest = hashlib.sha256(json.dumps(item, sort_keys=True).encode()).hexdigest()[:12]
    return item | {"document_id": f"{call.id}.{turn}.{digest}"}
