"""Google Meet's transcript, and Notes by Gemini, whose download puts a summary above the transcript."""

import re

from transcripts.dialogue import read_dialogue
from transcripts.dialogue.asides import is_transcript_heading
from transcripts.dialogue.header import read_header
from transcripts.dialogue.shapes import COLON
from transcripts.draft import Draft
from transcripts.formats.text import refuse_summary
from transcripts.source import Source

_TITLE = re.compile(r".+ [-–] Transcript")
_TRAILER = re.compile(r"(?:Meeting|Transcription) ended after \d")
_GEMINI = re.compile(r"Notes by Gemini|Gemini['’]s notes|📝 Notes")


def read(source: Source) -> Draft | None:
    lines = source.lines
    if not _GEMINI.search(f"{source.name}\n{source.text[:50_000]}") or not _opens_with_notes(source):
        is_meet = any(map(_TITLE.fullmatch, source.head[:3])) or _TRAILER.search(source.text[-1000:])
        return read_dialogue(lines, "google-meet") if is_meet else None

    # "Transcript" is also the caption of a link in the notes, so the last such heading is the tab.
    tabs = [i for i, line in enumerate(lines) if is_transcript_heading(line) or _TITLE.fullmatch(line.text)]
    summary = next((i for i, line in enumerate(lines) if line.text == "Summary"), -1)
    draft = read_dialogue(lines[tabs[-1] :], "gemini", COLON) if tabs and tabs[-1] > summary else None
    if draft is None:
        refuse_summary(source)
        return None
    header = read_header(lines[: tabs[-1]])
    draft.title = draft.title or header.title
    draft.dates += header.dates
    return draft


def _opens_with_notes(source: Source) -> bool:
    return any(text in ("📝 Notes", "Notes", "Summary") for text in source.head[:12])
