"""What the ledger stores about calls, and what it derives from them."""

import datetime as dt
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, get_args

from pydantic import Field, computed_field

from memory.record import Record as Record
from memory.terms import Budget, Deadline, Stated
from transcripts import Side, Turn

Category = Literal[
    "price", "competitor", "security", "technical", "timeline", "authority", "legal", "adoption", "trust"
]
CATEGORIES: tuple[Category, ...] = get_args(Category)

LIKELY = 0.45
"""A mention with less confidence can repeat or reopen an objection, but does not make one."""

Kind = Literal["objection", "reply", "acceptance", "pain", "need", "question", "competitor", "commitment"]
Status = Literal["open", "answered", "resolved", "dismissed"]
SideSource = Literal["user", "file", "config", "earlier call", "speech"]
StepKind = Literal[
    "raised", "repeated", "answered", "resolved", "reopened",
    "confirmed", "edited", "dismissed", "merged", "split",
]  # fmt: skip

# One character for one, so that offsets into the plain form hold in the original.
_PLAIN_PUNCTUATION = str.maketrans("‘’“”‐‑–—", "''\"\"----")


class Deal(Record):
    id: str
    name: str


@dataclass(frozen=True, order=True)
class Span:
    """Characters `start` up to, but not including, `end` of one turn. Turns count from 0."""

    call_id: str
    turn: int
    start: int
    end: int

    def overlap(self, other: "Span") -> int:
        if (self.call_id, self.turn) != (other.call_id, other.turn):
            return 0
        return max(0, min(self.end, other.end) - max(self.start, other.start))


class Speaker(Record):
    name: str
    person: str
    """The fullest name that this speaker has in any call of the deal."""
    side: Side
    side_source: SideSource
    role: str | None = None
    company: str | None = None


@dataclass(frozen=True)
class Call:
    id: str
    deal_id: str
    date: dt.date
    turns: tuple[Turn, ...]
    speakers: Mapping[str, Speaker]
    """By `Turn.speaker`."""
    fingerprint: str = ""
    kind: Literal["call", "note"] = "call"
    """A note is the rep's own writing: it has no speakers and is never quoted as the buyer."""
    date_assumed: bool = False
    source: str = ""
    format: str = "text"
    title: str | None = None
    number: int = 0
    """Its place among the deal's calls by date, from 1; notes are counted apart. 0 until it is stored."""
    recorded_at: dt.datetime | None = None

    def speaker_of(self, turn: int) -> Speaker | None:
        return self.speakers.get(self.turns[turn].speaker or "")

    def side_of(self, turn: int) -> Side | None:
        speaker = self.speaker_of(turn)
        return speaker.side if speaker else None

    def text(self, span: Span) -> str:
        return self.turns[span.turn].text[span.start : span.end]

    def whole_turn(self, turn: int) -> Span:
        return Span(self.id, turn, 0, len(self.turns[turn].text))

    def locate(
        self, quote: str, *, side: Side | None = None, turns: Iterable[int] | None = None
    ) -> Span | None:
        """Find whole words as spoken. Only case, spacing and the style of quotes and dashes may differ."""
        words = quote.translate(_PLAIN_PUNCTUATION).split()
        if not any(character.isalnum() for character in quote):
            return None
        # The guards keep "can" from matching in "can't", and "$60" in "$60,000".
        starts_word, ends_word = r"(?<!\w)(?<!\w')(?<!\d[.,])", r"(?!(?<=\w)(?:\w|'\w|[.,]\d))"
        pattern = re.compile(starts_word + r"\s+".join(map(re.escape, words)) + ends_word, re.IGNORECASE)
        for turn in range(len(self.turns)) if turns is None else turns:
            if side and self.side_of(turn) != side:
                continue
            if found := pattern.search(self.turns[turn].text.translate(_PLAIN_PUNCTUATION)):
                return Span(self.id, turn, found.start(), found.end())
        return None


@dataclass(frozen=True)
class Observation:
    """One thing that a reader saw in a call. Replies are the seller's; commitments are either side's;
    every other kind is the buyer's."""

    kind: Kind
    span: Span
    summary: str = ""
    """A short heading; for a competitor, its name."""
    category: Category | None = None
    confidence: float = 1.0
    doubtful: bool = False
    about: Span | None = None
    """The mention that this repeats, answers or accepts, or the acceptance that this reply led to."""
    due: str | None = None
    """A commitment's own words for when."""
    vector: bytes | None = None
    """What the linker needs to compare it with others."""


@dataclass(frozen=True)
class Reading:
    """Everything that one pass over a call saw. A call's newest reading is the one that counts."""

    tier: str
    reader: str
    observations: tuple[Observation, ...]
    terms: tuple[Stated, ...] | None = None
    """None leaves them to be read when they are first needed."""


class Evidence(Record):
    """Words from a call, with who said them and where."""

    id: str
    kind: Kind | Literal["turn"]
    date: dt.date
    speaker: str | None
    quote: str
    person: str | None = None
    role: str | None = None
    side: Side | None = None
    call: str
    call_number: int
    turn: int
    start: int
    end: int
    seconds: float | None = None
    is_note: bool = False
    summary: str = ""
    category: Category | None = None
    confidence: float = 1.0
    doubtful: bool = False
    due: str | None = None
    figure: str | None = None
    """The budget or deadline that it states, in its own words."""
    superseded: bool = False
    """The buyer, or a person for them, later changed that figure."""
    superseded_by: str | None = None
    limit: Budget | Deadline | None = Field(default=None, exclude=True, repr=False)
    """The value of `figure`."""
    about: Span | None = Field(default=None, exclude=True, repr=False)
    vector: bytes | None = Field(default=None, exclude=True, repr=False)

    @property
    def span(self) -> Span:
        return Span(self.call, self.turn, self.start, self.end)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def citation(self) -> str:
        """As in "call 3, 14:07", or "call 3, turn 12" where the file has no times."""
        if self.is_note:
            return f"note {self.call_number}"
        if self.seconds is None:
            return f"call {self.call_number}, turn {self.turn + 1}"
        minutes, seconds = divmod(int(max(self.seconds, 0)), 60)
        hours, minutes = divmod(minutes, 60)
        clock = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
        return f"call {self.call_number}, {clock}"


class Step(Record):
    """One moment in an objection's life: words from a call, or a person's correction."""

    step: StepKind
    date: dt.date
    evidence: Evidence | None = None
    by: str | None = None
    note: str | None = None


class Objection(Record):
    id: str
    category: Category
    summary: str
    status: Status
    doubtful: bool
    confidence: float
    mentions: tuple[Evidence, ...]
    """Where the buyer voiced it, oldest first. Empty when a rep added it without a quote."""
    history: tuple[Step, ...]
    aliases: tuple[str, ...] = ()
    """Other ids that name this objection."""

    @property
    def is_open(self) -> bool:
        return self.status in ("open", "answered")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def evidence_count(self) -> int:
        return len(self.mentions)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def figure(self) -> str | None:
        """The budget or deadline as it stands now."""
        last = next((mention for mention in reversed(self.mentions) if mention.figure), None)
        return (last.superseded_by if last.superseded else last.figure) if last else None

    @property
    def resolution(self) -> tuple[Step, ...]:
        """What settled it: the seller's last answer, if any, then the acceptance. Empty unless resolved."""
        if self.status != "resolved":
            return ()
        end = max(index for index, step in enumerate(self.history) if step.step == "resolved")
        answers = [step for step in self.history[:end] if step.step == "answered"]
        return (*answers[-1:], self.history[end])


class Guess(NamedTuple):
    """That a remark returns to a thread, or settles it. An unsure one changes nothing, and is asked."""

    thread: int
    chance: float
    sure: bool


class Linker(Protocol):
    """Judges what belongs together. A thread is one concern's mentions so far, oldest first."""

    def guesses(
        self,
        remark: Evidence,
        threads: Sequence[Sequence[Evidence]],
        calls: Mapping[str, Call],
        settled: Container[int],
        /,
    ) -> Sequence[Guess]:
        """For an objection or an acceptance, and at least one thread. `calls` are by id, and `settled` holds
        the index of each thread that the buyer has accepted since its last mention.

        The answer must depend on the arguments alone, so that the order of ingest changes nothing.
        """
