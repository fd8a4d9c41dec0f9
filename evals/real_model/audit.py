"""Compares what a model wrote with what the product kept, using none of the product's own checks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

_TERM = re.compile(r"\d+(?:[.,]\d+)*|\b[A-Z]{2,}\b")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_SHORTEST_CLAIM = 4  # words
_EITHER_SIDE = ("reply", "commitment")


@dataclass(frozen=True)
class Sources:
    buyer: str
    seller: str
    facts: str

    def bears_out(self, quote: str, kind: str) -> bool:
        speech = f"{self.buyer} {self.seller}" if kind in _EITHER_SIDE else self.buyer
        return bool(_words(quote)) and f" {_words(quote)} " in f" {_words(speech)} "

    def has_words(self, sentence: str) -> bool:
        return _words(sentence) in _words(f"{self.buyer} {self.seller} {self.facts}")

    def lacks_terms_of(self, sentence: str) -> bool:
        """Whether it holds a figure or an acronym that is in no fact and that the buyer never said."""
        return not set(_TERM.findall(sentence)) <= set(_TERM.findall(f"{self.buyer} {self.facts}"))


def objects_in(answers: Sequence[str]) -> list[dict[str, Any]]:
    """From answers that were cut off too."""
    return [each for answer in answers for each in _walk(_parsed(answer)) if isinstance(each, dict)]


def quotes_in(answers: Sequence[str]) -> list[tuple[str, str]]:
    """Each quote with its kind."""
    return [(each["quote"], each["kind"]) for each in objects_in(answers) if {"quote", "kind"} <= each.keys()]


def own_sentences(answers: Sequence[str], sources: Sources) -> list[str]:
    """What the model wrote itself, as opposed to copied."""
    texts = (each for answer in answers for each in _walk(_parsed(answer)) if isinstance(each, str))
    sentences = dict.fromkeys(sentence for text in texts for sentence in _SENTENCE_END.split(text))
    return [
        each for each in sentences if len(each.split()) >= _SHORTEST_CLAIM and not sources.has_words(each)
    ]


def appears_in(document: str, sentence: str) -> bool:
    return _words(sentence) in _words(document)


def _parsed(answer: str) -> Any:
    try:
        return from_json(answer, allow_partial="trailing-strings")
    except ValueError:
        return answer


def _walk(value: Any) -> Iterator[Any]:
    yield value
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    for child in children:
        yield from _walk(child)


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))
