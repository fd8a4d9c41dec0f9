"""Lines that a recorder or an editor put among the speech."""

import re

from transcripts.dialogue.header import split_field
from transcripts.dialogue.words import (
    SUMMARY_SECTIONS,
    TASK_SECTIONS,
    field_key,
    looks_like_name,
    sounds_spoken,
)
from transcripts.lines import Line

_TRANSCRIPT_HEADING = re.compile(
    r"(?:(?:full|call|meeting|raw|complete|verbatim|begin|start of) ){0,2}"
    r"(?:transcript|transcription|conversation|dialogue)(?: begins| starts?)?"
)
_EVENT = re.compile(
    r"(.{1,160}) (?:(?:started|stopped) (?:transcription|recording|screen sharing)"
    r"|(?:has )?(?:joined|left) the (?:meeting|call|conversation))"
)
_CLOSING = re.compile(
    r"(?:meeting|transcription) ended after \d.*|transcribed by .*|this (?:editable )?transcript was .*"
    r"|end of (?:the )?(?:transcript|call|recording|meeting)"
    r"|(?:call|recording|transcript) end(?:s|ed)(?: at .*)?"
)
_NOTICE = re.compile(r"recording (?:in progress|started|stopped)|page \d+ of \d+")
_STAGE_DIRECTION = re.compile(r"\[[^\[\]]{1,300}\]|\([^()]{1,300}\)|\*[^*]{1,300}\*")


def is_transcript_heading(line: Line) -> bool:
    return bool(_TRANSCRIPT_HEADING.fullmatch(field_key(line.text))) and not line.text.endswith((".", "?"))


def is_notice(line: Line) -> bool:
    """ "Dana Whitfield started transcription", and the like."""
    event = _EVENT.fullmatch(line.text)
    return looks_like_name(event[1]) if event else bool(_NOTICE.fullmatch(field_key(line.text)))


def is_closing(line: Line) -> bool:
    return not line.text[0].islower() and bool(_CLOSING.fullmatch(field_key(line.text)))


def is_stage_direction(line: Line) -> bool:
    return bool(_STAGE_DIRECTION.fullmatch(line.text))


def section_opened_by(line: Line) -> str | None:
    """ "tasks" or "summary", if the line starts something written about the call."""
    if line.text[0].islower():
        return None
    name, value = split_field(line.text)
    key = field_key(name or value)
    if line.heading:  # "Summary and next steps", "Notes (internal)"
        key = next((part for part in re.split(r"\b(?:and|&)\b|[(&/]", line.text[:80]) if part.strip()), "")
        key = field_key(split_field(key)[0] or key)
    is_speech = sounds_spoken(value) if name else line.ends_sentence
    if key not in SUMMARY_SECTIONS or (is_speech and not line.heading and "note" not in key):
        return None
    return "tasks" if key in TASK_SECTIONS else "summary"
