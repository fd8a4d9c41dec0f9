"""Who says each cue of WebVTT and SRT, as Zoom, Teams, Otter and others write them."""

import html
import json
import re
from collections import Counter
from itertools import pairwise

from transcripts.clock import seconds
from transcripts.dates import date_from_value
from transcripts.dialogue.header import read_header
from transcripts.dialogue.shapes import Opening, split_at_colon
from transcripts.dialogue.speakers import regulars_among
from transcripts.dialogue.words import could_name, looks_like_name
from transcripts.draft import Draft, Piece
from transcripts.encoding import clean
from transcripts.errors import UnreadableError
from transcripts.formats.cues import (
    TIMING,
    Cue,
    check_ending,
    drop_rolled_rows,
    find_cues,
    speaking_order,
    untagged,
)
from transcripts.formats.values import at, text_of
from transcripts.lines import Line, check_length
from transcripts.source import Source

_UNPADDED = re.compile(r":\d(?!\d)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,100})? ([^<>]{1,200})>")
_SPEAKER_CHANGE = re.compile(r"^(?:>>|-) ?(?=[^\d-])")
_BRACKETED_NAME = re.compile(r"\[([^\[\]]{1,80})\] (.+)")


def read(source: Source) -> Draft | None:
    is_vtt = source.text.lstrip()[:6].upper() == "WEBVTT"
    if not is_vtt and not any(map(TIMING.fullmatch, source.head[:20])):
        return None
    check_length(source.text)
    rows = [clean(row) for row in source.text.split("\n")]
    cues = find_cues(rows)
    check_ending(rows, cues)
    header = read_header(_header_lines(rows[: cues[0].line - 1 - bool(cues[0].identifier)] if cues else []))
    draft = Draft(
        "vtt" if is_vtt else "srt", title=header.title, dates=header.dates, attendees=header.attendees
    )

    _unpack_graph_metadata(cues, draft)
    drop_rolled_rows(cues)
    has_voices = any(_VOICE.search(row) for cue in cues for row in cue.rows)
    said = [_by_voice_tag(cue) for cue in cues] if has_voices else _by_name(cues, is_vtt=is_vtt)
    if (not has_voices and not is_vtt) or _named_on_first_cue_only(said):
        _carry_names_forward(said)

    unpadded = any(_UNPADDED.search(cue.stamp) for cue in cues)
    if has_voices or unpadded:
        draft.format = "teams"
    starts = [
        0.0 if "-" in cue.stamp else seconds(cue.stamp, fraction_counts_ms=unpadded) or 0.0 for cue in cues
    ]
    for index in speaking_order(cues, starts):
        draft.pieces += [Piece(it.label, it.speech, starts[index], cues[index].line) for it in said[index]]
    return draft


def _header_lines(rows: list[str]) -> list[Line]:
    texts = (re.sub(r"^(?:WEBVTT|NOTE)\b[ -]*", "", row) for row in rows)
    return [Line(number, text) for number, text in enumerate(texts, 1)]


def _unpack_graph_metadata(cues: list[Cue], draft: Draft) -> None:
    """Microsoft Graph can give each cue as a JSON object."""
    for cue in cues:
        if cue.rows and cue.rows[0].startswith("{") and "spokenText" in (payload := " ".join(cue.rows)):
            try:
                fields = json.loads(payload)
            except (ValueError, RecursionError):
                raise UnreadableError(f"is cut off or damaged at line {cue.line}; export it again") from None
            name, speech = (html.escape(text_of(at(fields, key))) for key in ("speakerName", "spokenText"))
            cue.rows = [f"<v {name}>{speech}" if name else speech]
            draft.dates += [date_from_value(at(fields, "startDateTime"))] if cue is cues[0] else []


def _by_voice_tag(cue: Cue) -> list[Opening]:
    unnamed, *voices = _VOICE.split(" ".join(cue.rows))
    pairs = [("", unnamed), *zip(voices[::2], voices[1::2], strict=True)]
    return [Opening(untagged(name), None, text) for name, speech in pairs if (text := untagged(speech))]


def _by_name(cues: list[Cue], *, is_vtt: bool) -> list[list[Opening]]:
    """The name may be the cue's id, its first line, or the start of its first line."""
    texts = [[text for row in cue.rows if (text := untagged(row))] for cue in cues]
    filled = [rows for rows in texts if rows]
    prefixes = [opening.label for rows in filled if (opening := _prefixed(rows[0]))]
    regulars = regulars_among(prefixes)
    mostly_named = sum(label in regulars for label in prefixes) > 0.8 * len(filled)
    if mostly_named or (len(prefixes) == len(filled) and regulars):  # Zoom shows whatever a guest typed
        regulars |= {label for label, count in Counter(prefixes).items() if count > 1}
    if len(prefixes) <= len(filled) / 2:
        if _are_names([rows[0] if len(rows) > 1 else "" for rows in filled]):
            return [_named_by_first_row(rows) for rows in texts]
        if _are_names([cue.identifier for cue in cues], repeating=True):
            return [
                [Opening(cue.identifier, None, " ".join(rows))] for cue, rows in zip(cues, texts, strict=True)
            ]

    said: list[list[Opening]] = []
    heard: set[str] = set()
    sentence_ended = True
    for rows in texts:
        parts: list[tuple[str, list[str]]] = [("", [])]
        for place, row in enumerate(rows):
            opening = _prefixed(row)
            may_be_new = place == 0 and (sentence_ended or (mostly_named and is_vtt))
            if opening and (
                opening.label in heard
                or _is_speaker(opening, regulars, may_be_new=may_be_new, lenient=mostly_named)
            ):
                heard.add(opening.label)
                parts.append((opening.label, [opening.speech]))
            else:
                parts[-1][1].append(row)
            sentence_ended = row.rstrip("\"”’')").endswith(tuple(".?!…—]。？！"))
        said.append([Opening(label, None, " ".join(speech)) for label, speech in parts if speech])
    return said


def _prefixed(row: str) -> Opening | None:
    row = _SPEAKER_CHANGE.sub("", row)
    if (bracketed := _BRACKETED_NAME.fullmatch(row)) and looks_like_name(bracketed[1]):
        return Opening(bracketed[1], None, bracketed[2])
    opening = split_at_colon(row)
    return opening if opening and not opening.stamp else None


def _is_speaker(opening: Opening, regulars: frozenset[str], *, may_be_new: bool, lenient: bool) -> bool:
    label = opening.label
    if label in regulars:
        return may_be_new or looks_like_name(label)
    if looks_like_name(label):
        return " " in label or (may_be_new and (lenient or not opening.speech[:1].islower()))
    return may_be_new and lenient and could_name(label)


def _are_names(labels: list[str], *, repeating: bool = False) -> bool:
    names = [label for label in labels if _is_bare_name(label)]
    if repeating and len(set(names)) == len(names) and not all(" " in name for name in names):
        return False
    return len(names) > len(labels) / 2


def _is_bare_name(label: str) -> bool:
    return (
        len(label) > 1 and not label.isdigit() and not label.endswith((".", ",")) and looks_like_name(label)
    )


def _named_by_first_row(rows: list[str]) -> list[Opening]:
    if len(rows) > 1 and could_name(rows[0]):
        return [Opening(rows[0], None, " ".join(rows[1:]))]
    return [Opening("", None, " ".join(rows))]


def _named_on_first_cue_only(said: list[list[Opening]]) -> bool:
    """Zoom and Teams name every cue that they can, so there a cue with no name is an unknown voice."""
    labels = [opening.label for openings in said for opening in openings]
    repeats = any(above and above == below for above, below in pairwise(labels))
    return not repeats and labels.count("") * 2 >= len(labels) > 2


def _carry_names_forward(said: list[list[Opening]]) -> None:
    label = ""
    for openings in said:
        for place, opening in enumerate(openings):
            label = opening.label or label
            openings[place] = Opening(label, None, opening.speech)
