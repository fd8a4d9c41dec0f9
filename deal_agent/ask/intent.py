"""Reads from a question's wording what kind of answer it wants, and about which deals."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from memory import Deal
from memory.search.people import side_named
from transcripts import Side

Wanted = Literal[
    "outcome", "commitment", "competitor", "objection", "pain", "need", "question", "people", "overview"
]
Standing = Literal["won", "lost", "open"]
Key = TypeVar("Key")


def _any(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b", re.IGNORECASE)


_DEALS = r"(?:deals?|accounts?|opportunit(?:y|ies)|ones)"
_WE = r"(?:that )?(?:(?:we|I)(?:['’]ve| have)?|were|was|are) "
_STANDINGS: Mapping[Standing, re.Pattern[str]] = {
    "lost": _any(rf"{_DEALS} (?:{_WE})?(?:lost|lose)", rf"(?:closed[- ])?lost {_DEALS}", "our losses"),
    "won": _any(rf"{_DEALS} (?:{_WE})?(?:won|win)", rf"(?:closed[- ])?won {_DEALS}", "our wins"),
    "open": _any(rf"(?:open|active|live) {_DEALS}", rf"{_DEALS} (?:that are |are )?still open"),
}
_OUTCOME = _any(
    r"(?:did|do|have) (?:we|I) (?:(?P<lost>lose|lost)|(?P<won>win|won))(?: (?:the |this )?deals?)?"
)
# The first that matches decides, so the narrower kinds come first.
_KINDS: Mapping[Wanted, re.Pattern[str]] = {
    "commitment": _any(
        r"promis\w+",
        r"commitments?",
        r"commit(?:ted)? to",
        "owe",
        "next steps?",
        "action items?",
        "follow[- ]ups",
    ),
    "competitor": _any(
        "competitors?", "competition", "rivals?", "up against", "other vendors", r"compet\w+ with"
    ),
    "objection": _any(
        r"object(?:ions?|ed)?",
        r"concern(?:s|ed)?",
        r"worr(?:y|ies|ied)",
        r"push(?:ed)? ?backs?",
        r"block(?:ers?|ing)",
        r"obstacles?|reservations|sticking points?|(?:deal )?risks",
        r"(?:stands?|standing) in the way|holding (?:\w+ ){0,2}up|cares? (?:most )?about",
    ),
    "pain": _any("pains?(?: points?)?", "problems", "challenges", "struggling with"),
    "need": _any("requirements", "goals", "their needs", r"(?:needs?|wants?)(?=\W*$)", "looking for"),
    "question": _any("questions", r"ask(?:ed)?(?=\W*$)"),
    "people": _any("stakeholders", "attendees", r"who(?:['’]s| is| are| was) (?:involved|who|on the calls?)"),
    "overview": _any(
        r"summar(?:y|i[sz]e)|overview|recap|catch me up",
        r"where (?:do|does|are) (?:we|things|it|\w+ deal)(?: stand)?(?=\W*$)",
        r"status|how is (?:it|\w+ deal) going|should I (?:know|prepare|ask|do)(?: before the next call)?",
    ),
}
_STATUSES: Mapping[Literal["open", "resolved"], re.Pattern[str]] = {
    "open": _any(
        r"(?:still|is|are|remains?|what['’]s) open|open(?= (?:\w+ )?(?:objection|concern|issue|item|point))",
        r"unresolved|outstanding|unanswered|remaining|not (?:yet )?(?:been )?(?:resolved|settled|addressed)",
    ),
    "resolved": _any("resolved?", "settled?", "overc[oa]me", "put to rest"),
}
_CHANGE = _any(
    r"(?:has|have|did) (?:it|that|this|they|(?:his|her|their) \w+) (?:changed?|moved?|shift(?:ed)?)",
    r"changed|changed? (?:over time|since|between)|evolved?|what['’]s new|what is new",
)
_SPEECH = _any(
    r"sa(?:y|ys|id)|tell|told|mention(?:ed)?|thinks?|thought|feels?|ask(?:ed)?|raised?|wants?|view|position"
)
# What is left of "which issues came up most often across our deals?" once its kind is known.
_FILLER = _any(
    r"(?:came?|comes?|brought|bring) up|raised?|heard?|made|named",
    r"main|biggest|top|key|most|often|common(?:ly)?|recur\w*",
    rf"across|{_DEALS}|calls|list|show|give|please|so far|still|currently|right now|now|ever",
    r"due|every|people|issues|items|points|things|customers?|clients?|over time",
)


@dataclass(frozen=True)
class Intent:
    search: str
    """The question without the words that only say what kind of answer it wants."""
    wanted: Wanted | None
    status: Literal["open", "resolved"] | None
    standing: Standing | None
    deals: tuple[Deal, ...]
    """Those that it names."""
    side: Side | None
    asks_change: bool
    asks_speech: bool
    """A person whom it names is the speaker, whereas "Is Priya on board?" may be answered by anybody."""


def read_intent(question: str, deals: Sequence[Deal]) -> Intent:
    named, rest = _named_deals(question, deals)
    standing, rest = _first(_STANDINGS, rest)
    closed = _OUTCOME.search(rest)
    if closed:
        standing = standing or ("lost" if closed["lost"] else "won")
        rest = _OUTCOME.sub(" ", rest)
    wanted, rest = _first(_KINDS, rest)
    if closed and not wanted:
        wanted = "outcome"
    status, rest = _first(_STATUSES, rest)
    rest, changes = _CHANGE.subn(" ", rest)
    if wanted or status or changes or standing:
        rest = _FILLER.sub(" ", rest)
    return Intent(
        search=" ".join(rest.split()),
        wanted=wanted or ("objection" if status else None),
        status=status,
        standing=standing,
        deals=named,
        side=side_named(question),
        asks_change=bool(changes),
        asks_speech=bool(wanted or _SPEECH.search(question)),
    )


def _first(patterns: Mapping[Key, re.Pattern[str]], text: str) -> tuple[Key | None, str]:
    """The first key whose pattern is in the text, and the text without it."""
    for key, pattern in patterns.items():
        if pattern.search(text):
            return key, pattern.sub(" ", text)
    return None, text


def _named_deals(question: str, deals: Sequence[Deal]) -> tuple[tuple[Deal, ...], str]:
    named = []
    for deal in sorted(deals, key=lambda deal: -len(deal.name)):
        if deal.name.casefold() not in question.casefold():
            continue
        name = re.escape(deal.name)
        # A deal may be called "renewal", so its name counts only where it is used as a name.
        capitalised, after_a_verb = rf"(?=[^a-z])(?i:{name})", rf"(?:(?<=did |win )|(?<=lose ))(?i:{name})"
        as_a_name = rf"(?<!\w)(?:{capitalised}|{after_a_verb}|(?i:{name})(?= deal\b))"
        question, uses = re.subn(rf"{as_a_name}(?:['’]s| deal)?(?!\w)", " ", question)
        if uses:
            named.append(deal)
    return tuple(named), question
