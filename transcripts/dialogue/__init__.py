"""Reading speech laid out as lines of text, whichever way it marks speaker and time.

`shapes` finds the lines that could open a turn, `speakers` decides which do, `body` walks them,
and `header` reads what stands above.
"""

from transcripts.dialogue.body import Walk, first_turn
from transcripts.dialogue.header import read_header
from transcripts.dialogue.shapes import Shape
from transcripts.dialogue.speakers import Layout, find_layout
from transcripts.dialogue.words import looks_like_value, sounds_spoken
from transcripts.draft import Draft
from transcripts.lines import Line


def read_dialogue(
    lines: list[Line], format_name: str, shape: Shape | None = None, *, time_of_day: bool = False
) -> Draft | None:
    """The turns in these lines, or None if they are not a dialogue."""
    layout = find_layout(lines, shape)
    first = first_turn(lines, layout) if layout else None
    if layout is None or first is None or (shape is None and _is_prose(lines, layout, first)):
        return None
    walk = Walk(lines, layout, first)
    pieces = walk.pieces(time_of_day=time_of_day)
    if not any(piece.text for piece in pieces):
        return None
    header = read_header(lines[:first])
    draft = Draft(format_name, pieces, True, header.attendees, title=header.title, dates=header.dates)
    if walk.passed_over:
        draft.warnings.append(
            f"Labelled lines from line {walk.passed_over[0]} were taken for notes or action items; "
            "if they were spoken, remove the heading above them."
        )
    return draft


def _is_prose(lines: list[Line], layout: Layout, first: int) -> bool:
    """Whether these are somebody's notes, in which a line or two happens to start with a name."""
    openings = [opening for index, opening in layout.openings.items() if index >= first]
    if any(opening.stamp for opening in openings):
        return False
    if any(opening.label in layout.regulars for opening in openings):
        return len(openings) * 20 < sum(bool(line.text) for line in lines[:first])
    sentences_above = sum(line.text.endswith(".") and ":" not in line.text for line in lines[:first])
    said = [opening for opening in openings if _is_sentence(opening.speech)]
    values = [opening for opening in openings if looks_like_value(opening.speech)]
    has_speech = len(said) > len(values) or all(not opening.speech for opening in openings)
    return not has_speech or sentences_above >= len(openings)


def _is_sentence(text: str) -> bool:
    return sounds_spoken(text) or text.endswith((".", "!", "。", "？")) or text.count(" ") > 8
