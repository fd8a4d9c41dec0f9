"""Works out whom a query names: by name, by job title, by department or by side."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from memory.model import Speaker
from memory.roles import TITLE, departments_of, short_title
from memory.search.words import STOP_WORDS, words
from transcripts import Side, is_anonymous

_SPEAKS = r"(?:sa(?:y|ys|id)|thinks?|thought|wants?|asks?|asked|raised?|mention(?:ed)?|feels?|needs?|cares?)"
_TITLE = re.compile(rf"\b{TITLE}", re.IGNORECASE)
# "What did security say?" names people; "what was said about security?" does not.
_DEPARTMENT = re.compile(
    rf"\b(?:did|does|do|has|have) (?:the |their )?(?P<name>\w+)(?: team| people| person)? (?={_SPEAKS}\b)",
    re.IGNORECASE,
)
_TELLS = rf"(?:{_SPEAKS}|promised?|told|owe|quoted?|offer(?:ed)?)"
_SIDES: dict[Side, re.Pattern[str]] = {
    "buyer": re.compile(rf"\b(?:the (?:buyer|prospect)s?|they (?:still )?{_TELLS})\b", re.IGNORECASE),
    "seller": re.compile(rf"\b(?:the (?:seller|rep)s?|(?:we|I) (?:still )?{_TELLS})\b", re.IGNORECASE),
}
_WORD = re.compile(r"[^\W\d_]+")
_SPOKEN_OF = re.compile(r"\b(?:about|mention(?:s|ed)?|regarding) (?:the |their |our )?$", re.IGNORECASE)


@dataclass(frozen=True)
class Mention:
    """Words of a query that name people. `speakers` is empty for a title that nobody is known to hold."""

    text: str
    speakers: frozenset[Speaker]
    is_subject: bool = False
    """The query asks what was said about them, not by them."""


class Roster:
    def __init__(self, speakers: Iterable[Speaker], ordinary_words: set[str]) -> None:
        self._ordinary = ordinary_words
        self._by_word: dict[str, set[Speaker]] = {}
        self._by_title: dict[str, set[Speaker]] = {}
        self._by_department: dict[str, set[Speaker]] = {}
        for speaker in set(speakers):
            for word in () if is_anonymous(speaker.person) else words(f"{speaker.person} {speaker.name}"):
                self._by_word.setdefault(word, set()).add(speaker)
            if speaker.role:
                for title in (speaker.role, *_TITLE.findall(speaker.role)):
                    self._by_title.setdefault(short_title(title), set()).add(speaker)
                for department in departments_of(speaker.role):
                    self._by_department.setdefault(department, set()).add(speaker)

    def mentions(self, query: str) -> list[Mention]:
        found: list[tuple[range, set[Speaker]]] = []
        for place, speakers in (*self._titles(query), *self._names(query)):
            if not any(place.start < other.stop and other.start < place.stop for other, _ in found):
                found.append((place, speakers))
        return [
            Mention(
                text=query[place.start : place.stop],
                speakers=frozenset(speakers),
                is_subject=bool(_SPOKEN_OF.search(query, 0, place.start)),
            )
            for place, speakers in sorted(found, key=lambda each: each[0].start)
        ]

    def _titles(self, query: str) -> Iterator[tuple[range, set[Speaker]]]:
        for match in _TITLE.finditer(query):
            holders = self._by_title.get(short_title(match[0])) or self._in_department(match[0])
            yield range(*match.span()), holders
        for title, holders in self._by_title.items():
            if not title or title.split()[0] not in query.casefold():
                continue
            phrase = r"\W+(?:of |the )*".join(map(re.escape, title.split()))
            if held := re.search(rf"\b(?:the|their) ({phrase})(?:['’]s|\b)", query, re.IGNORECASE):
                yield range(*held.span(1)), holders
        for match in _DEPARTMENT.finditer(query):
            if members := self._in_department(match["name"]):
                yield range(*match.span("name")), members

    def _in_department(self, title: str) -> set[Speaker]:
        return {each for name in departments_of(title) for each in self._by_department.get(name, ())}

    def _names(self, query: str) -> Iterator[tuple[range, set[Speaker]]]:
        runs: list[tuple[range, set[Speaker]]] = []
        for match in _WORD.finditer(query):
            if not (speakers := self._called(match)):
                continue
            if runs and runs[-1][0].stop + 1 == match.start() and (both := runs[-1][1] & speakers):
                runs[-1] = (range(runs[-1][0].start, match.end()), both)
            else:
                runs.append((range(*match.span()), speakers))
        yield from runs

    def _called(self, match: re.Match[str]) -> set[Speaker]:
        """Tells Will and Bill from "will" and "bill"."""
        word = "".join(words(match[0]))
        if len(word) < 2 or (word in STOP_WORDS and (match[0].islower() or match.start() == 0)):
            return set()
        return set() if match[0].islower() and word in self._ordinary else self._by_word.get(word, set())


def side_named(query: str) -> Side | None:
    named = {side: match.start() for side, pattern in _SIDES.items() if (match := pattern.search(query))}
    return min(named, key=named.__getitem__, default=None)
