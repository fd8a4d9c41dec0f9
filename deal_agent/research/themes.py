"""What a sentence is about, and whether it speaks for or against, as the local tier judges it."""

import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files

from deal_agent.research.model import Tone
from memory.search.words import stem, stems, words

OTHER = "other"
_NEGATIONS = frozenset(
    words("no not never without cannot can't don't doesn't didn't isn't wasn't won't aren't")
)
_REACH_OF_A_NEGATION = 3  # words
# Capitalised within a sentence: a rival called "Quick-Sync" says nothing about integrations.
_NAME = re.compile(r"(?<=[\w,][ -])[A-Z][a-z]\w*")


@dataclass(frozen=True)
class Theme:
    title: str
    terms: frozenset[str]
    advice: str


_LISTS = tomllib.loads((files(__package__) / "themes.toml").read_text(encoding="utf-8"))
THEMES = {
    key: Theme(theme["title"], stems(theme["words"]), theme["advice"])
    for key, theme in _LISTS["themes"].items()
} | {OTHER: Theme("Also noted", frozenset(), "Ask the buyer how much it weighs in their decision.")}
_LEANING = dict.fromkeys(stems(_LISTS["strength"]), 1) | dict.fromkeys(stems(_LISTS["weakness"]), -1)


def theme_of(text: str, section: str = "") -> str:
    """The sentence's own words decide; its heading breaks a tie."""
    own, heading = (
        [stem(word) for word in words(_NAME.sub("", text))],
        {stem(word) for word in words(section)},
    )
    scores = {
        key: sum(term in theme.terms for term in own) + 0.5 * bool(heading & theme.terms)
        for key, theme in THEMES.items()
    }
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else OTHER


def tone_of(text: str) -> Tone:
    spoken = words(text)
    denials = [index for index, word in enumerate(spoken) if word in _NEGATIONS]
    balance = 0
    for index, word in enumerate(spoken):
        denied = any(0 < index - denial <= _REACH_OF_A_NEGATION for denial in denials)
        balance += _LEANING.get(stem(word), 0) * (-1 if denied else 1)
    if balance:
        return "strength" if balance > 0 else "weakness"
    # "There is no connector" names a lack without any word of complaint.
    has_leaning = any(stem(word) in _LEANING for word in spoken)
    return "weakness" if denials and not has_leaning else "neutral"
