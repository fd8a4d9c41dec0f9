"""Deciding which lines open a turn. A name at the start of a line is not always a speaker."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from transcripts.dialogue.shapes import COLON, NAME_THEN_TIME, SHAPES, Opening, Shape
from transcripts.dialogue.words import could_name, looks_like_name, looks_like_value, sounds_spoken
from transcripts.labels import is_stand_in, parse_label
from transcripts.lines import Line
from transcripts.names import name_words


@dataclass(frozen=True)
class Layout:
    shape: Shape
    openings: dict[int, Opening]
    """By index into the file's lines, in order."""
    regulars: frozenset[str]
    """The labels of people who speak more than once."""

    @property
    def score(self) -> float:
        repeated = sum(opening.label in self.regulars for opening in self.openings.values())
        if self.shape.must_repeat and not repeated:
            return 0
        return self.shape.weight * (repeated + (len(self.openings) - repeated) / 2)


def find_layout(lines: list[Line], shape: Shape | None = None) -> Layout | None:
    """The layout that explains the most lines, or None if nobody speaks."""
    best = max((_layout(lines, each) for each in ([shape] if shape else SHAPES)), key=lambda it: it.score)
    return _with_strays(lines, best) if best.score else None


def regulars_among(labels: list[str]) -> frozenset[str]:
    """The labels whose name comes more than once, in full or as a first name."""
    named = {label: count for label, count in Counter(labels).items() if could_name(label)}
    uses: Counter[tuple[str, ...]] = Counter()
    for label, count in named.items():
        uses[name_words(label)] += count
    first_names = {words[:1] for words in uses if len(words) > 1}

    def repeats(words: tuple[str, ...]) -> bool:
        return uses[words] > 1 or words in first_names or (len(words) > 1 and words[:1] in uses)

    return frozenset(label for label in named if repeats(name_words(label)))


def _layout(lines: list[Line], shape: Shape) -> Layout:
    found = {
        index: opening for index, line in enumerate(lines) if line.text and (opening := shape.match(line))
    }
    regulars = regulars_among([opening.label for opening in found.values()])
    sure = frozenset(filter(looks_like_name, regulars)) or regulars
    context = _Context.of(lines, [index for index in found if found[index].label in sure], regulars)

    openings: dict[int, Opening] = {}
    awaiting_speech = False
    for index, line in enumerate(lines):
        opening = found.get(index)
        # Straight after a name comes speech, even if it is only "Friday 10:30" or "Dana".
        is_speech = awaiting_speech and shape.own_line and opening and opening.label not in regulars
        if opening and not is_speech and context.accepts(index, opening, shape):
            openings[index] = opening
        if line.text:
            awaiting_speech = index in openings and openings[index].label in regulars
    if shape.own_line:
        openings = _followed_by_speech(lines, openings)
    return Layout(shape, openings, regulars)


def _followed_by_speech(lines: list[Line], openings: dict[int, Opening]) -> dict[int, Opening]:
    """Reject a shape that mostly matches lines with nothing under them, such as a list of names."""
    filled = [index for index, line in enumerate(lines) if line.text]
    followed = sum(a in openings and b not in openings for a, b in pairwise(filled))
    return openings if followed * 2 >= len(openings) else {}


@dataclass(frozen=True)
class _Context:
    """How the undoubted speakers of a file are written, which is the test for the doubtful ones."""

    lines: list[Line]
    regulars: frozenset[str]
    spaced: bool
    """Turns have a blank line between them."""
    wrapped: bool
    """Turns run over several lines."""
    lower_case: bool
    headed_from: int | None
    """Where the dialogue starts, if its names are headings."""

    @classmethod
    def of(cls, lines: list[Line], sure: list[int], regulars: frozenset[str]) -> "_Context":
        after_blank = sum(not lines[index - 1].text for index in sure[1:])
        body = lines[sure[0] : sure[-1]] if sure else []
        unlabelled = sum(bool(line.text) and ":" not in line.text for line in body)
        return cls(
            lines,
            regulars,
            spaced=len(sure) > 1 and after_blank >= 0.9 * (len(sure) - 1),
            wrapped=unlabelled > len(sure) / 10,
            lower_case=all(label.islower() for label in regulars) and bool(regulars),
            headed_from=sure[0] if sure and lines[sure[0]].heading else None,
        )

    def accepts(self, index: int, opening: Opening, shape: Shape) -> bool:
        label, line = opening.label, self.lines[index]
        named = looks_like_name(label)
        if label in self.regulars:
            return named or not self._is_mid_turn(index) or self.lower_case
        if shape is NAME_THEN_TIME and line.wide:  # a recorder's own spacing
            return named or could_name(label) or not self._is_mid_turn(index)
        if not could_name(label):
            return False
        if opening.stamp and not shape.own_line:
            is_set_off = opening.stamp[0] in "[(" or not self._is_mid_turn(index)
            return is_set_off and (named or shape is COLON)
        name = parse_label(label).name
        if not named:
            is_short = len(name.split()) <= 2 and not self._is_mid_turn(index)
            return is_short and (self.lower_case or (name.islower() and sounds_spoken(opening.speech)))
        is_full_name = " " in name or name != label or (is_stand_in(name) and len(name) > 1)
        if shape.must_repeat:
            fits = not line.heading if self.headed_from is None else line.heading and index > self.headed_from
            return (
                (is_full_name or shape.own_line) and fits and (line.heading or not self._is_mid_turn(index))
            )
        if is_full_name and not (line.bullet and looks_like_value(opening.speech)):
            above = self.lines[index - 1].text if index else ""
            return not (self.spaced and len(above) > 30 and not above.endswith((".", "?", "!")))
        return not self._is_mid_turn(index) and not (self.wrapped and opening.speech[:1].islower())

    def _is_mid_sentence(self, index: int) -> bool:
        above = self.lines[index - 1]
        return index > 0 and self.wrapped and len(above.text) > 30 and not above.ends_sentence

    def _is_mid_turn(self, index: int) -> bool:
        above = self.lines[index - 1]
        if index == 0 or not above.text or above.heading or above.is_rule:
            return False
        return self.spaced or self._is_mid_sentence(index)


def _with_strays(lines: list[Line], layout: Layout) -> Layout:
    """Add the turns that an edit left in another shape, where they carry a speaker's exact label."""
    labels = {opening.label for opening in layout.openings.values()}
    openings: dict[int, Opening] = {}
    for index, line in enumerate(lines):
        if index in layout.openings:
            openings[index] = layout.openings[index]
        elif line.text:
            strays = (shape.match(line) for shape in (NAME_THEN_TIME, COLON) if shape is not layout.shape)
            if stray := next((each for each in strays if each and each.label in labels), None):
                openings[index] = stray
    return Layout(layout.shape, openings, layout.regulars)
