"""From bytes to a transcript."""

import re
from pathlib import Path

from transcripts.dates import find_date
from transcripts.draft import Draft, Piece, finish
from transcripts.encoding import decode
from transcripts.errors import naming
from transcripts.files import load_bytes
from transcripts.model import Transcript


def read_file(path: Path) -> Transcript:
    return read_bytes(load_bytes(path), path.name)


def read_bytes(data: bytes, name: str = "") -> Transcript:
    with naming(name):
        text, warnings = decode(data)
        cues = text.startswith("WEBVTT")
        draft = Draft("vtt" if cues else "text", whole_turns=not cues, warnings=warnings)
        for number, line in enumerate(text.replace("**", "").replace("</v>", "").split("\n"), 1):
            said = re.match(r"<v ([^>]+)>(.*)", line) or re.match(r"([^\W\d][^:]{0,80}): (.*)", line)
            if said and said[1] == "Date":
                draft.dates.append(find_date(said[2]))
            elif said and said[1] not in ("Call", "Title", "Attendees", "Participants"):
                draft.pieces.append(Piece(said[1], said[2], None, number))
            elif draft.pieces and "-->" not in line and not line.isdigit():
                draft.pieces[-1].text += " " + line
        draft.dates.append(find_date(name))
        return finish(draft)
