"""Words an objection as a neutral heading: its topic, then the buyer's key phrase where there is one."""

import re
import tomllib
from functools import cache
from pathlib import Path

from deal_agent.reader.lexicon import DETERMINERS, WORD, lexicon, names
from deal_agent.reader.ngrams import words_of
from memory import Call, Category, Span
from memory.figures import find_figures

LONGEST_SUMMARY = 90  # characters
LONGEST_PHRASE = 3  # words

_THROAT_CLEARING = re.compile(r"^(?:(?:and|so|but|well|um|uh|oh|okay|yeah|honestly|look)\b[,.]? )+", re.I)
_VAGUE = frozenset(
    """
    anything bit case concern couple day end fact guy guys idea issue kind lot matter minute moment one
    other others part people point problem question reason rest same side sort stuff thing things time
    trouble way week whole word worry year
    """.split()
)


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
    # No amounts or dates: they change, and a heading would go on showing the old one.
    speakers = {word for speaker in call.speakers.values() for word in words_of(speaker.person)}
    named = [text[start:end] for start, end in names(text) if speakers.isdisjoint(words_of(text[start:end]))]
    if named and category in ("competitor", "security", "technical", "authority"):
        return max(named, key=len)
    figures = find_figures(text, call.date)
    for figure in figures:
        text = f"{text[: figure.start]}{',' * len(figure.text)}{text[figure.end :]}"
    return max(_noun_phrases(text), key=_weight, default=None)


def _noun_phrases(text: str) -> list[str]:
    """Runs of telling words that follow a determiner and end in a noun."""
    phrases = []
    words = list(WORD.finditer(text))
    for index, opener in enumerate(words):
        if opener[0].lower() not in DETERMINERS:
            continue
        run: list[str] = []
        for before, word in zip(words[index:], words[index + 1 : index + 1 + LONGEST_PHRASE], strict=False):
            plain = word[0].lower()
            if text[before.end() : word.start()] != " " or not _is_telling(plain):
                break
            run.append(word[0])
            if plain in lexicon().nouns and len(run) > 1:
                phrases.append(" ".join(run))
    return phrases


def _is_telling(word: str) -> bool:
    plain = word not in _VAGUE and "'" not in word and "’" not in word
    return plain and (word in lexicon().nouns or word not in lexicon().filler)


def _weight(phrase: str) -> tuple[int, int]:
    return sum(word in lexicon().nouns for word in words_of(phrase)), len(phrase)
