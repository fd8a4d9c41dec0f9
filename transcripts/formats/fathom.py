"""Fathom's copied text: "0:13 - Name (Company)" over each turn, with Fathom's own notes inside them."""

import re
from dataclasses import replace

from transcripts.dialogue import read_dialogue
from transcripts.dialogue.shapes import TIME_THEN_NAME
from transcripts.draft import Draft
from transcripts.lines import Line
from transcripts.source import Source

_TURN_HEAD = re.compile(r"@?\d{1,3}:\d\d(?::\d\d)? - \S")
_NOTE = re.compile(r"\b(?:ACTION ITEM|SCREEN SHARING|BOOKMARK|HIGHLIGHT)\b(?::| -|$)")
_NOTE_END = re.compile(r"\bWATCH\b:? ?(?:https?://\S+|$)")
_LINK = re.compile(r"^https?://\S+")


def read(source: Source) -> Draft | None:
    heads = [text for text in source.head if _TURN_HEAD.match(text) and ": " not in text]
    is_signed = any("VIEW RECORDING" in text for text in source.head) or "fathom.video" in source.text
    if not heads or not (is_signed or _NOTE.search(source.text)):
        return None
    return read_dialogue(_without_notes(source.lines), "fathom", TIME_THEN_NAME)


def _without_notes(lines: list[Line]) -> list[Line]:
    """Cut from each note's label to the end of its link. Speech resumes there, on the same line."""
    kept: list[Line] = []
    unfinished = False
    for index, line in enumerate(lines):
        text = _LINK.sub("", line.text) if unfinished else line.text
        spills_over = unfinished and not _NOTE.search(text) and not _TURN_HEAD.match(text)
        speech, *notes = _NOTE.split(text)
        if spills_over and (end := _NOTE_END.search(text)):
            speech = text[end.end() :]
        elif spills_over and _ends_below(lines, index) and not notes:
            kept.append(replace(line, text="", bullet=""))
            continue
        parts, unfinished = [speech], False
        for note in notes:
            end = _NOTE_END.search(note)
            parts.append(note[end.end() :] if end else "")
            unfinished = not end or "://" not in end[0]
        bullet = "" if spills_over and speech != text else line.bullet
        kept.append(replace(line, text=" ".join(" ".join(parts).split()), bullet=bullet))
    return kept


def _ends_below(lines: list[Line], index: int) -> bool:
    """Whether a wrapped note's link is on one of the next lines."""
    for line in lines[index + 1 : index + 3]:
        if _NOTE.search(line.text) or _TURN_HEAD.match(line.text):
            return False
        if _NOTE_END.search(line.text):
            return True
    return False
