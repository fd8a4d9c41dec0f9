"""The ways in which a line of text can open a turn."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from transcripts.clock import STAMP
from transcripts.labels import LONGEST_LABEL
from transcripts.lines import Line

_HEAD = 2 * LONGEST_LABEL
_LABEL = rf"(?P<label>[^:：]{{1,{LONGEST_LABEL}}}?)"
_TIME = rf"(?P<time>{STAMP})"
_BETWEEN = r"(?: ?[-–—|·•,:] ?| )"

_LEADING_TIME = re.compile(rf"{_TIME}(?:{_BETWEEN}|(?<=[\])]))")
_BRACKETED_TIME = re.compile(rf"(?=[\[(]\d+:){_TIME}(?<=[\])]) ?")
_ONLY_TIME = re.compile(rf"{_TIME}:?")
_NAME_TIME = re.compile(rf"{_LABEL}(?:{_BETWEEN}|(?=[\[(])){_TIME} ?:?")
_NAME_TIME_SPEECH = re.compile(rf"{_LABEL}{_BETWEEN}{_TIME}(?: [-–—])? ")
# A colon between digits belongs to a time, and one before slashes to a link.
_COLON = re.compile(r"(?<!\d):(?!//)|:(?![\d/])|：")
_TIME_ENDING_LABEL = re.compile(rf"(?:{_BETWEEN}|(?=[\[(])){_TIME}$")
_TIME_INSIDE_LABEL = re.compile(rf" ?(?=[\[(]){_TIME}(?<=[\])])")
_IN_BRACKETS = re.compile(rf"[\[<]{_LABEL}[\]>](?: |$)")
_DASH = re.compile(rf"{_LABEL}(?<![(,])(?: ?[—>]| [-–|]| --) ?(?![^()]{{0,80}}\))")
_CHAT = re.compile(r"From (.+?)(?: to .+)?", re.I)


@dataclass(frozen=True, slots=True)
class Opening:
    """The start of a turn, if its label proves to be a speaker."""

    label: str
    stamp: str | None = None
    speech: str = ""


@dataclass(frozen=True)
class Shape:
    match: Callable[[Line], Opening | None]
    weight: float = 1
    """How strongly one such line suggests that the whole file is laid out this way."""
    own_line: bool = False
    """Whether the speech always starts on the next line."""
    must_repeat: bool = False
    """Whether prose looks like this so often that some speaker must come twice."""


def only_time(line: Line) -> str | None:
    """The stamp, if the line holds nothing else."""
    match = _ONLY_TIME.fullmatch(line.text)
    return match["time"] if match and ":" in match["time"] else None


def after_time(text: str) -> tuple[str | None, str]:
    """The stamp that opens a line, if any, and the rest of it."""
    match = _LEADING_TIME.match(text)
    if match and ":" in match["time"]:
        return match["time"], text[match.end() :]
    return None, text


def split_at_colon(text: str) -> Opening | None:
    """ "Dana: hello", with a time before the name, after it, or after the colon."""
    stamp, text = after_time(text)
    colon = _COLON.search(text, 0, _HEAD)
    if not colon or not colon.start():
        return None
    label, speech = text[: colon.start()].strip(), text[colon.end() :].strip()
    if ":" in label and (time := _TIME_INSIDE_LABEL.search(label) or _TIME_ENDING_LABEL.search(label)):
        stamp, label = time["time"], label[: time.start()] + label[time.end() :]
    if stamp and (chat := _CHAT.fullmatch(label)):
        label = chat[1]
    return _opening(label, stamp, speech)


def _opening(label: str, stamp: str | None, speech: str = "") -> Opening | None:
    if not stamp and (time := _BRACKETED_TIME.match(speech)):
        stamp, speech = time["time"], speech[time.end() :]
    label = label.strip()
    if bracketed := _IN_BRACKETS.fullmatch(label):
        label = bracketed["label"].strip()
    return Opening(label, stamp, speech) if 0 < len(label) <= LONGEST_LABEL else None


def _name_then_time(line: Line) -> Opening | None:
    match = _NAME_TIME.fullmatch(line.text) if len(line.text) < _HEAD else None
    return _opening(match["label"], match["time"]) if match else None


def _time_then_name(line: Line) -> Opening | None:
    stamp, rest = after_time(line.text)
    label = rest.removesuffix(":")
    return _opening(label, stamp) if stamp and ":" not in label else None


def _name_time_speech(line: Line) -> Opening | None:
    match = _NAME_TIME_SPEECH.match(line.text, 0, _HEAD) if ":" in line.text[:_HEAD] else None
    return _opening(match["label"], match["time"], line.text[match.end() :]) if match else None


def _marked_by(pattern: re.Pattern[str]) -> Callable[[Line], Opening | None]:
    def match(line: Line) -> Opening | None:
        stamp, text = after_time(line.text)
        found = pattern.match(text, 0, _HEAD)
        return _opening(found["label"], stamp, text[found.end() :]) if found else None

    return match


def _before_gap(line: Line) -> Opening | None:
    if not line.gap:
        return None
    stamp, label = after_time(line.text[: line.gap])
    return _opening(label, stamp, line.text[line.gap :].lstrip(" -–—"))


def _name_alone(line: Line) -> Opening | None:
    is_sentence = line.text.endswith((".", ",")) and not re.search(r" \w\.$", line.text[-3:])
    return None if is_sentence or ":" in line.text else _opening(line.text, None)


NAME_THEN_TIME = Shape(_name_then_time, weight=3, own_line=True)  # Dana  0:03
TIME_THEN_NAME = Shape(_time_then_name, weight=2, own_line=True)  # 0:03 | Dana
COLON = Shape(lambda line: split_at_colon(line.text))  # Dana: hello

# On a tie the earlier shape wins.
SHAPES = (
    NAME_THEN_TIME,
    TIME_THEN_NAME,
    COLON,
    Shape(_name_time_speech, weight=0.95),  # Dana [0:03] hello
    Shape(_marked_by(_IN_BRACKETS), weight=0.9, must_repeat=True),  # [Dana] hello
    Shape(_before_gap, weight=0.9, must_repeat=True),  # **Dana** hello, or a tab
    Shape(_name_alone, weight=0.85, own_line=True, must_repeat=True),  # Dana
    Shape(_marked_by(_DASH), weight=0.8, must_repeat=True),  # Dana - hello
)
