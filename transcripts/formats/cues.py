"""The timed cues of a caption file: where each starts, what it shows, and the order of speaking."""

import html
import re
from dataclasses import dataclass, field
from itertools import pairwise

from transcripts.errors import UnreadableError

_TIME = r"-?\d{1,3}:-?\d\d?(?::-?\d\d?)?(?:[.,]-?\d{1,7})?"
TIMING = re.compile(rf"({_TIME}) ?(?:--?>|[–—]>|→) ?{_TIME}(?: \w+:\S+){{0,8}}")
_HALF_A_TIMING = re.compile(r"\d\d?:[\d:.,]{0,12}(?: -{0,2}>? ?[\d:.,]{0,12})?")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?: |$)")
_TAG = re.compile(r"</?(?:[bciuv]|font|lang|ruby|rt|span)(?:[. ][^<>]{0,200})?>|<[\d:.]{5,14}>|\{\\an\d\}")
_ENTITY = re.compile(r"&(?:\w{2,10}|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_TEAMS_ID = re.compile(r"([\w-]{36}/\d+)-\d+")


@dataclass(slots=True)
class Cue:
    identifier: str
    stamp: str
    line: int
    rows: list[str] = field(default_factory=list)


def find_cues(rows: list[str]) -> list[Cue]:
    cues: list[Cue] = []
    in_note = False
    for index, row in enumerate(rows):
        starts_block = index == 0 or not rows[index - 1]
        if timing := TIMING.fullmatch(row):
            cues.append(Cue(_take_identifier(rows, index, cues), timing[1], index + 1))
            in_note = False
        elif starts_block and row:
            in_note = bool(_NOT_A_CUE.match(row))
        if row and cues and not timing and not in_note:
            cues[-1].rows.append(row)
    return cues


def _take_identifier(rows: list[str], index: int, cues: list[Cue]) -> str:
    """The line over a timing line is the cue's id, unless it is the speech of the cue before."""
    near = [row for row in rows[max(0, index - 2) : index] if row]
    if not near or TIMING.fullmatch(near[-1]):
        return ""
    if not cues:
        return near[-1] if rows[index - 1] and not _NOT_A_CUE.match(near[-1]) else ""
    above = cues[-1].rows
    heads_block = bool(rows[index - 1]) and not rows[index - 2]
    is_counter = (near[-1].isdigit() and cues[-1].identifier.isdigit()) or _TEAMS_ID.fullmatch(near[-1])
    if above and above[-1] == near[-1] and (heads_block or is_counter):
        return above.pop()
    return near[-1] if heads_block else ""


def check_ending(rows: list[str], cues: list[Cue]) -> None:
    filled = [index for index, row in enumerate(rows) if row]
    last = rows[filled[-1]]
    above = rows[filled[-1] - 1]
    follows_cue = bool(cues and len(cues[-1].rows) > 1) and (not above or above.isdigit() or "/" in above)
    is_next_id = follows_cue and not above and cues[-1].identifier != "" and re.fullmatch(r"[\da-f/-]+", last)
    closed = ["</v>" in cue.rows[-1] for cue in cues if cue.rows and "<v" in cue.rows[0]]
    left_open = len(closed) > 2 and all(closed[:-1]) and not closed[-1]
    stops_in_timing = TIMING.fullmatch(rows[-1]) or (follows_cue and _HALF_A_TIMING.fullmatch(last))
    if stops_in_timing or is_next_id or left_open:
        raise UnreadableError(f"is cut off in the middle of a cue, at line {filled[-1] + 1}; export it again")


def drop_rolled_rows(cues: list[Cue]) -> None:
    """Rolling captions open each cue with the last line of the one before."""
    shown = [[untagged(row) for row in cue.rows] for cue in cues]
    rolled = [bool(above and below and above[-1] == below[0]) for above, below in pairwise(shown)]
    if sum(rolled) * 2 > len(rolled) and any(len(rows) > 1 for rows in shown):
        for cue, repeats in zip(cues[1:], rolled, strict=True):
            cue.rows = cue.rows[repeats:]


def untagged(text: str) -> str:
    """Tags go first, so that an escaped "&lt;b&gt;" survives. A bare "R&D" is not an entity."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _TAG.sub("", text)).strip()


def speaking_order(cues: list[Cue], starts: list[float]) -> list[int]:
    """By time, but with the pieces of one Teams utterance together though another voice cut in."""
    began: dict[str, tuple[float, int]] = {}
    keys = []
    for index in sorted(range(len(cues)), key=starts.__getitem__):
        utterance = _TEAMS_ID.fullmatch(cues[index].identifier)
        own = (starts[index], index)
        keys.append((began.setdefault(utterance[1], own) if utterance else own, own))
    return [index for _, (_, index) in sorted(keys)]
