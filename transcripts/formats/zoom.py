"""Zoom's saved captions: "[Name] 14:05:09" over each caption. Its cloud transcript is WebVTT."""

import re

from transcripts.clock import from_call_start, seconds
from transcripts.dates import find_date
from transcripts.draft import Draft, Piece
from transcripts.source import Source

_CAPTION_HEAD = re.compile(r"\[(.{1,160})\] (\d\d?:\d\d:\d\d(?: [AP]M)?)")


def read_saved_captions(source: Source) -> Draft | None:
    if not source.head or not _CAPTION_HEAD.fullmatch(source.head[0]):
        return None
    pieces: list[Piece] = []
    for line in source.lines:
        if head := _CAPTION_HEAD.fullmatch(line.text):
            pieces.append(Piece(head[1], "", seconds(head[2]), line.number))
        elif line.text and pieces:
            above = pieces[-1]
            pieces.append(Piece(above.label, line.bullet + line.text, above.start, above.line))
    starts = from_call_start([piece.start for piece in pieces], time_of_day=True)
    for piece, start in zip(pieces, starts, strict=True):
        piece.start = start
    # Zoom names the folder "2026-02-10 11.00.00 Title"; the file itself has no date.
    folder = source.path.absolute().parent.name if source.path else ""
    return Draft("zoom-captions", pieces, dates=[find_date(source.name), find_date(folder[:10])])
