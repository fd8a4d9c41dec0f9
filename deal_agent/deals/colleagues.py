"""Tells when someone who was taken for a buyer may be our own colleague. It only raises the question."""

import re
from collections.abc import Collection, Sequence

from deal_agent.reader.sides import SECOND_SELLER, leanings
from deal_agent.text.prose import sentences_of
from transcripts import Turn, is_anonymous

# Someone who talks this much like a buyer is one, whoever introduced them.
_SURELY_A_BUYER = -3.0
_FIRST_PERSON = re.compile(r"\b(?:I|me|my|we|us|our)\b", re.IGNORECASE)


def possible_colleagues(turns: Sequence[Turn], sellers: Collection[str]) -> set[str]:
    """The other speakers who talk much like sellers, or whom a seller brought in and who might be one."""
    return {
        name
        for name, odds in suspects(turns, sellers).items()
        if odds > SECOND_SELLER or (odds > _SURELY_A_BUYER and _is_introduced(name, turns, sellers))
    }


def suspects(turns: Sequence[Turn], sellers: Collection[str]) -> dict[str, float]:
    """How much like a seller each sounds. A call has a buyer, so the likeliest is above suspicion."""
    others = {name: odds for name, odds in leanings(turns).items() if name not in sellers}
    return {name: others[name] for name in sorted(others, key=others.__getitem__)[1:]}


def _is_introduced(name: str, turns: Sequence[Turn], sellers: Collection[str]) -> bool:
    """Whether they are first named by a seller, who speaks about them and not to them."""
    if is_anonymous(name):
        return False
    first = re.escape(name.split()[0])
    for turn in (turn for turn in turns if turn.speaker != name):
        for sentence in sentences_of(turn.text):
            if re.search(rf"\b{first}\b", sentence):
                addressed = re.search(rf"(?:^|, ){first}[,.?!]", sentence)
                return turn.speaker in sellers and not addressed and bool(_FIRST_PERSON.search(sentence))
    return False
