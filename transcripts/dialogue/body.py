"""Finding where the speech starts, and walking it."""

from dataclasses import dataclass, field

from transcripts.clock import from_call_start, seconds
from transcripts.dialogue import asides
from transcripts.dialogue.header import split_field
from transcripts.dialogue.shapes import NAME_THEN_TIME, Opening, after_time, only_time
from transcripts.dialogue.speakers import Layout
from transcripts.dialogue.words import ATTENDEE_FIELDS, could_name, field_key, looks_like_value, sounds_spoken
from transcripts.draft import Piece
from transcripts.labels import is_role
from transcripts.lines import Line


def first_turn(lines: list[Line], layout: Layout) -> int | None:
    """The index of the line that opens the first turn. Everything above it is header."""
    indexes = list(layout.openings)
    begins = _transcript_heading(lines, layout)
    spoken = [i for i in indexes if i > begins and not _is_header_field(lines, i, layout)]
    if not spoken:
        return None
    regular = next((i for i in spoken if layout.openings[i].label in layout.regulars), None)
    if regular is None:
        return spoken[0]
    # Someone who speaks only once may open the call, unless a heading, a rule or a field comes between.
    first = regular
    for index in range(regular - 1, begins, -1):
        line = lines[index]
        if index in layout.openings and _is_header_field(lines, index, layout):
            break
        if index in layout.openings and not _in_block_of_fields(lines, index, regular):
            first = index
        elif line.is_rule or (line.heading and not only_time(line)):
            break
    return first


def _transcript_heading(lines: list[Line], layout: Layout) -> int:
    """The last "Transcript" heading above which nobody has spoken, summaries apart; or -1."""
    found, in_summary, turns = -1, False, 0
    last = max(layout.openings)
    for index, line in enumerate(lines[:last]):
        if index in layout.openings:
            turns += not in_summary and layout.openings[index].label in layout.regulars
        elif line.text and asides.is_transcript_heading(line):
            found = index if turns <= len(layout.openings) / 4 or (found < 0 and turns < 6) else found
        elif line.text and not turns and asides.section_opened_by(line):
            in_summary = True
    return found


def _is_header_field(lines: list[Line], index: int, layout: Layout) -> bool:
    """ "Customer: Halden Freight" and "Dana: Account Executive" look like turns."""
    opening = layout.openings[index]
    if opening.stamp:
        return False
    if not opening.speech:
        below = next((line for line in lines[index + 1 : index + 4] if line.text), lines[index])
        lists_people = bool(below.bullet) or (looks_like_value(below.text) and not only_time(below))
        return lists_people and (opening.label not in layout.regulars or is_role(below.text))
    if not looks_like_value(opening.speech):
        return False
    return opening.label not in layout.regulars or is_role(opening.label) or is_role(opening.speech)


def _in_block_of_fields(lines: list[Line], index: int, first_regular: int) -> bool:
    """Whether a line shares a paragraph with "Date:" or the like, and not with the dialogue."""
    below = lines[index : min(first_regular, index + 50)]
    if sounds_spoken(lines[index].text) or all(line.text for line in below):
        return False
    for line in reversed(lines[max(0, index - 20) : index]):
        if not line.text:
            return False
        name = split_field(line.text)[0]
        if name and not could_name(name):
            return True
    return False


@dataclass
class _Said:
    label: str | None
    stamp: str | None
    line: int
    parts: list[str] = field(default_factory=list)


class Walk:
    """Collects the turns, and passes over whatever was written rather than said."""

    def __init__(self, lines: list[Line], layout: Layout, first: int) -> None:
        self.passed_over: list[int] = []
        """Lines that have a speaker's label, but stand in a summary or a list of tasks."""
        self._layout = layout
        self._said: list[_Said] = []
        self._current: _Said | None = None
        self._marker: str | None = None
        self._section: str | None = None
        self._bulleted = sum(bool(lines[i].bullet) for i in layout.openings) > 0.8 * len(layout.openings)
        for line in lines[:first]:
            self._before_speech(line)
        for index in range(first, len(lines)):
            if opening := layout.openings.get(index):
                self._open(lines[index], opening)
            elif lines[index].text:
                self._continue(lines[index])

    def pieces(self, *, time_of_day: bool) -> list[Piece]:
        stamps = [said.stamp for said in self._said]
        time_of_day = time_of_day or any(
            stamp and "M" in stamp.upper()[-3:] and ":" in stamp for stamp in stamps
        )
        times = from_call_start(
            [seconds(stamp) if stamp else None for stamp in stamps], time_of_day=time_of_day
        )
        return [
            Piece(said.label, " ".join(said.parts), time, said.line)
            for said, time in zip(self._said, times, strict=True)
        ]

    def _before_speech(self, line: Line) -> None:
        if not line.text:
            return
        self._marker = only_time(line)
        if line.is_rule or asides.is_transcript_heading(line) or field_key(line.text) in ATTENDEE_FIELDS:
            self._section = None
        elif not split_field(line.text)[1] or not split_field(line.text)[0]:  # a heading, not a field
            self._section = asides.section_opened_by(line) or (None if line.heading else self._section)

    def _open(self, line: Line, opening: Opening) -> None:
        if self._section and not self._resumes(line, opening):
            self.passed_over += [] if line.bullet else [line.number]
            return
        self._section = None
        self._start(opening.label, opening.stamp or self._marker, line)
        if opening.speech and self._current:
            self._current.parts.append(opening.speech)

    def _resumes(self, line: Line, opening: Opening) -> bool:
        """Whether the dialogue has started again under a heading such as "Next steps"."""
        if line.bullet and not self._bulleted:
            return False
        if opening.stamp or self._layout.shape.own_line:
            return bool(opening.stamp) or opening.label in self._layout.regulars
        is_regular = opening.label in self._layout.regulars
        if self._section == "tasks":
            return sounds_spoken(opening.speech) or (is_regular and not opening.speech)
        return is_regular or sounds_spoken(opening.speech)

    def _start(self, label: str | None, stamp: str | None, line: Line) -> None:
        self._current = _Said(label, stamp, line.number)
        self._said.append(self._current)

    def _continue(self, line: Line) -> None:
        current = self._current
        if stamp := only_time(line):
            self._mark(stamp, line)
        elif asides.is_notice(line):
            return
        elif current and not current.parts and not (line.heading or line.is_rule or asides.is_closing(line)):
            current.parts.append(line.bullet + line.text)
        elif section := asides.section_opened_by(line):
            self._current, self._section = None, section
        elif line.is_rule or asides.is_closing(line):
            self._current = None
        elif line.heading or asides.is_transcript_heading(line):
            self._current = None
            self._section = None if self._section == "tasks" or not line.heading else self._section
        elif current and not (asides.is_stage_direction(line) and current.parts[-1][-1] in '.?!…"”'):
            stamp, rest = after_time(line.text)
            current.parts.append(rest if stamp and stamp[0] in "[(" else line.bullet + line.text)

    def _mark(self, stamp: str, line: Line) -> None:
        current = self._current
        if current and not current.parts:
            current.stamp = stamp
        elif self._layout.shape is NAME_THEN_TIME and stamp[0].isdigit() and not self._section:
            self._start(None, stamp, line)  # Otter heads an unknown voice with the time alone
        else:
            self._marker = stamp
