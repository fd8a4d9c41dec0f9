"""Job titles: which ones mean the same, and who was introduced by which."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from memory.model import Call, Evidence, Objection, Speaker
from memory.state import DealState
from transcripts import is_anonymous

Titled = TypeVar("Titled", Speaker, Evidence)

# Each department's chief, and the words that put a title in that department.
_DEPARTMENTS = {
    "cfo": "finance|financial|controller|treasurer",
    "cto": "technology|technical|engineering",
    "cio": "information officer|(?-i:IT)",
    "ciso": "security|infosec",
    "coo": "operations|operating|ops",
    "ceo": "chief executive|managing director|owner|founder",
    "cmo": "marketing",
    "cro": "revenue|sales",
    "chro": "hr|human resources",
    "counsel": "legal|lawyer|attorney|solicitor",
    "purchasing": "procurement|sourcing",
}
_AREA = r"(?:finance|security|engineering|technology|operations|marketing|sales|legal|procurement|IT|HR)"
TITLE = (
    r"(?:C[EFTIOMR]O|CISO|CHRO|chief(?: \w+){1,2} officer|chief executive|managing director|general counsel"
    rf"|(?:[SE]?VP|vice president|head|director)(?: of|,)? {_AREA}|{_AREA} (?:director|manager|lead|chief)"
    r"|(?:financial )?controller|treasurer|lawyer)\b"
)
_SAID_OF_ONESELF = re.compile(
    rf"(?:\bI(?:['’]m| am)(?: (?-i:[A-Z])\w+,)?(?: the| our)?|(?:^|[.,] )as(?: the)?(?= {TITLE},? I\b)) "
    rf"(?P<title>{TITLE})(?!['’]s)",
    re.IGNORECASE,
)
_NAME = r"(?P<name>(?-i:[A-Z])\w+)(?: (?P<surname>(?-i:[A-Z])\w+))?"
_SAID_OF_ANOTHER = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b{_NAME}(?:,| is|, who is|, who['’]s|['’]s) our (?P<title>{TITLE})(?=[.,;]|$| and| here)",
        rf"\bour (?P<title>{TITLE}),? {_NAME}",
    )
]
_ANY_TITLE = re.compile(rf"\b{TITLE}", re.IGNORECASE)


def departments_of(title: str) -> set[str]:
    """The same for "CFO", "VP Finance" and "finance"."""
    return {
        chief
        for chief, others in _DEPARTMENTS.items()
        if re.search(rf"\b(?:{chief}|{others})\b", title, re.IGNORECASE)
    }


def short_title(title: str) -> str:
    """A chief officer's initials, and any other title in plain lower case."""
    spoken = [word for word in re.findall(r"\w+", title.casefold()) if word not in ("of", "the")]
    is_chief = len(spoken) > 2 and (spoken[0], spoken[-1]) == ("chief", "officer")
    return "".join(word[0] for word in spoken) if is_chief else " ".join(spoken)


def with_spoken_roles(state: DealState) -> DealState:
    """The same deal, where people whom no file gave a role have the one that they were introduced by."""
    people = {speaker.person: speaker for speaker in state.people}
    heard: dict[str | None, str] = {
        person: role
        for call in state.calls
        for person, role in _introductions(call, people)
        if not (people[person].role or is_anonymous(person))
    }
    if not heard:
        return state

    def titled(each: Titled) -> Titled:
        return each.model_copy(update={"role": each.role or heard.get(each.person)})

    def retold(objection: Objection) -> Objection:
        history = [
            s.model_copy(update={"evidence": s.evidence and titled(s.evidence)}) for s in objection.history
        ]
        return objection.model_copy(
            update={"mentions": tuple(map(titled, objection.mentions)), "history": tuple(history)}
        )

    return replace(
        state,
        calls=tuple(
            replace(call, speakers={name: titled(speaker) for name, speaker in call.speakers.items()})
            for call in state.calls
        ),
        objections=tuple(map(retold, state.objections)),
        evidence=tuple(map(titled, state.evidence)),
    )


def _introductions(call: Call, people: Mapping[str, Speaker]) -> Iterator[tuple[str, str]]:
    for position, turn in enumerate(call.turns):
        speaker = call.speaker_of(position)
        if speaker is None or not _ANY_TITLE.search(turn.text):
            continue
        if own := _SAID_OF_ONESELF.search(turn.text):
            yield speaker.person, own["title"]
        for match in (match for pattern in _SAID_OF_ANOTHER for match in pattern.finditer(turn.text)):
            colleagues = [
                person
                for person, known in people.items()
                if known.side == speaker.side and {match["name"], match["surname"]} & set(person.split())
            ]
            if len(colleagues) == 1:
                yield colleagues[0], match["title"]
