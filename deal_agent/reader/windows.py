"""Lays a call out as the encoder sees it: short runs of buyer speech, each with what led up to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from deal_agent.reader.sentences import split_sentences

WINDOW = 190  # tokens
LONGEST_SENTENCE = 96
CONTEXT = 24


class Speech(NamedTuple):
    seller: bool
    text: str


class Sentence(NamedTuple):
    turn: int
    start: int
    end: int


@dataclass
class Window:
    tokens: list[int] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    # Where each sentence lies among the tokens; the end is exclusive.
    places: list[tuple[int, int]] = field(default_factory=list)


def lay_out(turns: Sequence[Speech], tokenize: Callable[[str], list[int]]) -> list[Window]:
    """Each buyer sentence is scored in exactly one window. Of a seller's turn only the end is kept."""
    seller_tag, buyer_tag = tokenize("Seller:"), tokenize("Buyer:")
    windows = [Window()]
    prompt: list[int] = []
    earlier: list[int] = []
    for index, turn in enumerate(turns):
        if turn.seller:
            prompt = seller_tag + tokenize(turn.text[-CONTEXT * 12 :])[-CONTEXT:]
            continue
        spans = split_sentences(turn.text)
        sentences = [tokenize(turn.text[start:end])[:LONGEST_SENTENCE] for start, end in spans]
        asked, lead = prompt, prompt + buyer_tag
        # A turn that will not fit starts afresh, so that it is read whole wherever possible.
        needed = sum(map(len, sentences))
        for (start, end), tokens in zip(spans, sentences, strict=True):
            if not tokens:
                continue
            window = windows[-1]
            if window.sentences and len(window.tokens) + len(lead) + max(needed, len(tokens)) > WINDOW:
                # The rest of a long answer still needs its question: it tells a grievance from a doubt.
                window = Window([] if prompt else asked + buyer_tag + earlier[-CONTEXT:])
                windows.append(window)
            window.tokens += lead
            window.sentences.append(Sentence(index, start, end))
            window.places.append((len(window.tokens), len(window.tokens) + len(tokens)))
            window.tokens += tokens
            earlier = earlier[-CONTEXT:] + tokens
            lead, prompt, needed = [], [], 0
    return [window for window in windows if window.sentences]
