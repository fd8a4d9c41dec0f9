"""What is stored with an objection or an acceptance so that it can be linked with no model loaded."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from deal_agent.reader.arrays import Floats, load_weights
from deal_agent.reader.embedding import DIMENSIONS, Embedder
from memory import Call, Observation, Span

LEAD_IN = 36  # words

_LINKED = ("objection", "acceptance")
# The first byte names the model and the format: two little-endian float16 embeddings, quote then lead-in.
_FORMAT = b"\x02"
_SIZE = len(_FORMAT) + 2 * DIMENSIONS * 2


def with_vectors(call: Call, observations: Sequence[Observation], embedder: Embedder) -> list[Observation]:
    filled = list(observations)
    wanting = [at for at, each in enumerate(filled) if each.kind in _LINKED and not each.vector]
    for at, vector in zip(
        wanting, vectors_of(call, [filled[at].span for at in wanting], embedder), strict=True
    ):
        filled[at] = replace(filled[at], vector=vector)
    return filled


def vectors_of(call: Call, spans: Sequence[Span], embedder: Embedder) -> list[bytes]:
    texts = [text for span in spans for text in (call.text(span), lead_in(call, span))]
    pairs = embedder.embed(texts).astype("<f2").reshape(len(spans), 2 * DIMENSIONS)
    return [_FORMAT + pair.tobytes() for pair in pairs]


def topic_logits(embeddings: Floats) -> Floats:
    """Which category each embedded text sounds like."""
    weights = load_weights("topics")
    logits: Floats = embeddings @ weights["topic"] + weights["topic.bias"]
    return logits


def lead_in(call: Call, span: Span) -> str:
    """The words just before a quote. "That works for us" says what it is about only through them."""
    previous = call.turns[span.turn - 1].text if span.turn else ""
    words = f"{previous} {call.turns[span.turn].text[: span.start]}".rsplit(maxsplit=LEAD_IN)
    return " ".join(words[-LEAD_IN:])


def unpack(vector: bytes | None) -> Floats | None:
    """The quote's and the lead-in's embeddings, as two rows; None for no vector or an unknown format."""
    if vector is None or len(vector) != _SIZE or not vector.startswith(_FORMAT):
        return None
    return np.frombuffer(vector[len(_FORMAT) :], "<f2").astype(np.float32).reshape(2, DIMENSIONS)
