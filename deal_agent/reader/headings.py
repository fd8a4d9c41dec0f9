"""Words an objection as a neutral heading: its topic, then the buyer's key phrase where there is one."""

import datetime as dt
import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from deal_agent.reader.lexicon import WORD, lexicon, names
from deal_agent.reader.ngrams import words_of
from memory import Call, Category, Span
from memory.figures import find_figures

LONGEST_SUMMARY = 90  # characters
MOST_MODIFIERS = 2

_SPOKEN_OF_OPENLY = ("security", "technical", "legal", "adoption", "trust")
_DUE = re.compile(r"\b(?:by|within|before|deadline|no later)\b(?: \w+){0,3} $", re.IGNORECASE)
_THROAT_CLEARING = re.compile(r"^(?:(?:and|so|but|well|um|uh|oh|okay|yeah|honestly|look)\b[,.]? )+", re.I)


def heading(call: Call, span: Span, category: Category) -> str:
    text = call.text(span)
    topic = topic_of(text, category)
    if topic not in _topics()[category] or topic is None:
        topic = _general(category)
    phrase = _key_phrase(call, text, category)
    if phrase is None or set(words_of(phrase)) <= set(words_of(topic)):
        return topic
    return shorten(f"{topic}: {phrase}")


def shorten(text: str) -> str:
    """The text's opening, cut at a word, to stand as its summary."""
    text = _THROAT_CLEARING.sub("", " ".join(text.split()))
    if len(text) > LONGEST_SUMMARY:
        text = text[:LONGEST_SUMMARY].rsplit(" ", 1)[0].rstrip(",;:") + "…"
    return text[:1].upper() + text[1:]


@cache
def _topics() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("topics.toml").read_text(encoding="utf-8"))


def topic_of(text: str, category: Category | None, *, answer: str = "") -> str | None:
    """The heading that the words call for, if any does. It must fit the answer to them too."""
    is_about_time = category == "timeline" or re.search(r"\b(?:be|go) live\b", text)
    figures = find_figures(text, dt.date(2000, 1, 1)) if is_about_time else []
    if any(each.kind in ("date", "duration") and _DUE.search(text[: each.start]) for each in figures):
        return "Deadline"
    own = _topics()[category] if category else {}
    others = {title: cues for each in _SPOKEN_OF_OPENLY for title, cues in _topics()[each].items()}
    support = {title: (_cues(text, cues), _cues(answer, cues)) for title, cues in (own | others).items()}
    agreed = [title for title, (said, answered) in support.items() if said and answered]
    # The category may be wrong, so another's heading is taken where there are two cues for it.
    answered = [title for title, cues in support.items() if cues[1] > (title not in own)]
    said = [title for title, cues in support.items() if cues[0] > (bool(answer) or title not in own)]
    # A stray "three years" must not head an answer about something else.
    fitting = agreed or answered or ([] if any(cues[1] for cues in support.values()) else said)
    return max(fitting, key=lambda title: (title in own, support[title]), default=None)


def _general(category: Category) -> str:
    return next(iter(_topics()[category]))


def _cues(text: str, cues: Sequence[str]) -> int:
    """A cue of several words says more than one of a single word."""
    spoken = f" {' '.join(words_of(text))} "
    return sum(min(2, len(cue.split())) for cue in cues if f" {cue}" in spoken)


def _key_phrase(call: Call, text: str, category: Category) -> str | None:
    # Never an amount or a date: those change, and the heading would go on showing the old one.
    speakers = {word for speaker in call.speakers.values() for word in words_of(speaker.person)}
    named = [text[start:end] for start, end in names(text) if speakers.isdisjoint(words_of(text[start:end]))]
    if named and category in ("competitor", "security", "technical"):
        return max(named, key=len)
    return max(_noun_phrases(text, _topics()["heads"][category]), key=len, default=None)


def _noun_phrases(text: str, heads: Sequence[str]) -> Iterator[str]:
    """Such as "onboarding fee": one of the heads, with the nouns just before it."""
    words = list(WORD.finditer(text))
    for index, head in enumerate(words):
        if head[0].removesuffix("s") not in heads:
            continue
        start = head.start()
        for word in reversed(words[max(0, index - MOST_MODIFIERS) : index]):
            if text[word.end() : start] != " " or not _modifies(word[0]):
                break
            start = word.start()
        if start < head.start():
            yield text[start : head.end()]


def _modifies(word: str) -> bool:
    known = lexicon()
    if word in known.filler or not word.replace("-", "").isalpha() or word.endswith(("s", "ly", "ed")):
        return False
    return word in known.nouns or (word.islower() and word not in known.ordinary)
