"""Takes a query apart: whom it names, when it means, and the subject that is left."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass

from memory.model import Call, Category, Speaker
from memory.search.people import Mention, Roster, side_named
from memory.search.periods import Period, period_in
from memory.search.topics import OBJECTION_WORDS, categories_named, categories_related
from memory.search.words import query_terms, stems
from transcripts import Side

# These frame a question about a conversation, and are not what it is about.
_FRAME = stems("say tell mention talk discuss regarding buyer seller prospect rep")
_OPENING = re.compile(
    r"^(?:what|who|when|did|has|have|tell me)\b.{0,40}?"
    r"\b(?:sa(?:y|id)|told|tell|mention(?:ed)?|talk(?:ed)?|think|know|me)\b(?: \w+)? (?:about|regarding) ",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Query:
    text: str
    subject: str
    """What is compared by meaning."""
    terms: tuple[str, ...]
    people: tuple[Mention, ...]
    """Whose words it asks for."""
    side: Side | None
    period: Period | None
    categories: frozenset[Category]
    """Those that it asks for by name."""
    related_categories: frozenset[Category]

    @property
    def speakers(self) -> frozenset[Speaker]:
        return frozenset(speaker for mention in self.people for speaker in mention.speakers)

    @property
    def about_objections(self) -> bool:
        return not OBJECTION_WORDS.isdisjoint(self.terms)


def parse_query(text: str, roster: Roster, calls: Sequence[Call], today: dt.date) -> Query:
    people = tuple(mention for mention in roster.mentions(text) if not mention.is_subject)
    period = period_in(text, calls, today)
    # People seldom say their own name: left in, it would favour the turns of whoever addresses them.
    understood = [mention.text for mention in people if mention.speakers]
    if period and period.names_calls:
        understood.append(period.text)
    subject = text
    for phrase in understood:
        subject = re.sub(rf"(?i:\bthe )?\b{re.escape(phrase)}(?:['’]s)?(?!\w)", "", subject)
    subject = " ".join(subject.split())
    wanted = tuple(term for term in dict.fromkeys(query_terms(subject)) if term not in _FRAME)
    return Query(
        text=text,
        subject=_OPENING.sub("", subject) or subject,
        terms=wanted,
        people=people,
        side=None if people else side_named(text),
        period=period,
        categories=categories_named(wanted),
        related_categories=categories_related(wanted),
    )
