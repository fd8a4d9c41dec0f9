"""What is stored with an objection or an acceptance so that it can be linked with no model loaded."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from deal_agent.reader.arrays import Floats
from deal_agent.reader.embedding import DIMENSIONS, Embedder
from memory import Call, Observation, Span

LEAD_IN = 36  # words

# The first byte names the format: two little-endian float16 embeddings, of the quote and of its lead-in.
_FORMAT = b"\x01"
_SIZE = len(_FORMAT) + 2 * DIMENSIONS * 2


def with_vectors(call: Call, observations: Sequence[Observation], embedder: Embedder) -> list[Observation]:
    wanting = [
        each.span for each in observations if each.kind in ("objection", "acceptance") and not each.vector
    ]
    texts = [text for span in wanting for text in (call.text(span), lead_in(call, span))]
    pairs = embedder.embed(texts).astype("<f2").reshape(len(wanting), 2 * DIMENSIONS)
    vectors = {span: _FORMAT + pair.tobytes() for span, pair in zip(wanting, pairs, strict=True)}
    return [
        replace(each, vector=each.vector or vectors[each.span])
        if each.kind in ("objection", "acceptance")
        else each
        for each in observations
    ]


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
