"""Words an objection as a neutral heading: its topic, then the buyer's key phrase where there is one."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from deal_agent.reader.lexicon import WORD, lexicon, names
from deal_agent.reader.ngrams import words_of
from memory import Call, Category, Span

LONGEST_SUMMARY = 90  # characters
MOST_MODIFIERS = 2

_THROAT_CLEARING = re.compile(r"^(?:(?:and|so|but|well|um|uh|oh|okay|yeah|honestly|look)\b[,.]? )+", re.I)


def heading(call: Call, span: Span, category: Category) -> str:
    text = call.text(span)
    topic = _topic(text, category)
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


def _topic(text: str, category: Category) -> str:
    spoken = f" {' '.join(words_of(text))} "
    topics = _topics()[category]
    # The first of equals wins, and each category's first topic is its general one.
    return max(topics, key=lambda topic: sum(f" {cue}" in spoken for cue in topics[topic]))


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
