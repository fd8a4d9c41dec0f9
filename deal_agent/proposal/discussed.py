"""The approved facts that the buyer's own words came near, whether or not a reader heard a concern there."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from memory import DealState
from memory.facts import Fact

if TYPE_CHECKING:
    from deal_agent.reader.embedding import Embedder

_NEAR = 0.44
_SHORTEST_TURN = 4  # words
_MOST_TURNS = 300


def discussed(state: DealState, facts: Sequence[Fact], embedders: Sequence["Embedder"]) -> list[Fact]:
    """The nearest first. A turn points at one fact only, so a near miss does not come with its answer."""
    spoken = (
        turn.text
        for call in state.calls
        for number, turn in enumerate(call.turns)
        if call.side_of(number) == "buyer" and len(turn.text.split()) >= _SHORTEST_TURN
    )
    turns = tuple(spoken)[-_MOST_TURNS:]
    if not (turns and facts and embedders):
        return []
    return [facts[place] for place in _nearest(turns, tuple(fact.text for fact in facts), tuple(embedders))]


@lru_cache(maxsize=4)
def _nearest(turns: Sequence[str], facts: Sequence[str], embedders: Sequence["Embedder"]) -> list[int]:
    each = [embedder.embed(turns) @ embedder.embed(facts).T for embedder in embedders]
    closeness = sum(each[1:], each[0]) / len(each)
    best = sorted(zip(closeness.max(axis=1).tolist(), closeness.argmax(axis=1).tolist(), strict=True))
    return list(dict.fromkeys(place for near, place in reversed(best) if near >= _NEAR))
