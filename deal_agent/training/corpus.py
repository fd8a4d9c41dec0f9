"""Parses the labelled calls in `data/`. Its README describes the formats."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from deal_agent.reader.labels import CATEGORIES

DATA = Path(__file__).parent / "data"
LABELS = {*CATEGORIES, "maybe", "accept", "pain", "need", "question", "promise"}

_TURN = re.compile(r"(?P<side>[SB]) (?P<speaker>[^:{]+): *(?P<speech>.+)")
_MARK = re.compile(r"\{(?P<label>[a-z]+) *(?P<concerns>[a-z0-9, ]*)\|(?P<text>[^{}]*)\}")
_FACT = re.compile(r"(?P<relation>meets|misses|other) *(?P<concerns>[a-z0-9, ]*)\| *(?P<text>.+)")


@dataclass(frozen=True)
class Mark:
    """A labelled stretch of a turn; `end` is exclusive."""

    label: str
    concerns: tuple[str, ...]
    start: int
    end: int


@dataclass(frozen=True)
class Turn:
    speaker: str
    seller: bool
    text: str
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True)
class Fact:
    relation: str  # meets, misses or other
    concerns: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Concern:
    letter: str
    category: str
    quotes: tuple[str, ...]


@dataclass
class Deal:
    title: str
    calls: list[list[Turn]] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    # A coarse label says that its turn holds such a sentence, without saying which.
    coarse: bool = False

    @property
    def concerns(self) -> dict[str, Concern]:
        """Each objection by its letter, with every quote in the order spoken."""
        found: dict[str, Concern] = {}
        for turn in (turn for call in self.calls for turn in call):
            for mark in turn.marks:
                if mark.label in CATEGORIES and mark.concerns:
                    letter = mark.concerns[0]
                    known = found.get(letter, Concern(letter, mark.label, ()))
                    quotes = (*known.quotes, turn.text[mark.start : mark.end])
                    found[letter] = Concern(letter, known.category, quotes)
        return found


def load_deals(folder: Literal["deals", "drills", "brisk", "untidy", "unseen", "validation"]) -> list[Deal]:
    """Deals that are labelled sentence by sentence."""
    return [deal for file in sorted((DATA / folder).glob("*.txt")) for deal in parse_deals(file)]


def parse_deals(file: Path) -> list[Deal]:
    deals: list[Deal] = []
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("# Deal:"):
            deals.append(Deal(line.partition(":")[2].strip()))
        elif line.startswith("## Call"):
            deals[-1].calls.append([])
        elif fact := _FACT.fullmatch(line):
            deals[-1].facts.append(Fact(fact["relation"], _letters(fact["concerns"]), fact["text"].strip()))
        elif (turn := _TURN.fullmatch(line)) and _well_marked(turn["speech"]):
            deals[-1].calls[-1].append(_parse_turn(turn["speaker"], turn["side"] == "S", turn["speech"]))
        elif line.strip() not in ("", "## Facts"):
            raise ValueError(f"{file.name}, line {number}, is not in the format that data/README.md gives.")
    return deals


def load_coarse() -> list[Deal]:
    """The short calls with one label a turn, and the single sentences, each as a deal of its own."""
    deals: list[Deal] = []
    for line in (DATA / "turns.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            deals.append(Deal(line.lstrip("# "), [[]], coarse=True))
        elif line.strip():
            side, label, text = line.split("\t")
            deals[-1].calls[0].append(_coarse_turn(side == "S", label, text))
    for line in (DATA / "sentences.tsv").read_text(encoding="utf-8").splitlines():
        label, text = line.split("\t")
        # This file tells objections from everything else, and no more.
        turn = _coarse_turn(False, "harmless" if label == "none" else label, text)
        deals.append(Deal(text, [[turn]], coarse=True))
    return deals


def _coarse_turn(seller: bool, label: str, text: str) -> Turn:
    marks = () if label in ("-", "none") else (Mark(label, (), 0, len(text)),)
    return Turn("Seller" if seller else "Buyer", seller, text, marks)


def _well_marked(speech: str) -> bool:
    unmarked = _MARK.sub("", speech)
    known = all(mark["label"] in LABELS for mark in _MARK.finditer(speech))
    return known and "{" not in unmarked and "}" not in unmarked


def _parse_turn(speaker: str, seller: bool, speech: str) -> Turn:
    text, marks, done = "", [], 0
    for mark in _MARK.finditer(speech):
        text += speech[done : mark.start()]
        marks.append(Mark(mark["label"], _letters(mark["concerns"]), len(text), len(text + mark["text"])))
        text += mark["text"]
        done = mark.end()
    return Turn(speaker.strip(), seller, text + speech[done:], tuple(marks))


def _letters(listed: str) -> tuple[str, ...]:
    return tuple(listed.replace(",", " ").split())
