"""Tells English from other languages by its commonest words."""

import re

# Words that other languages written in Latin letters also use often ("a", "in", "is", "we") are left out.
_COMMON = frozenset(
    """
    the and to that it you for with this have not our your they are be but what can would about there
    from if or at how just it's that's we're don't i'm i'll yes yeah need does been which when too
    """.split()
)
ENOUGH_LETTERS = 80
LEAST_SHARE = 0.09  # English conversation has about 0.3


def looks_english(text: str) -> bool:
    """True also for text too short to judge."""
    words = re.findall(r"[^\W\d_]+(?:'[a-z]+)?", text.casefold().replace("’", "'"))
    letters = sum(map(len, words))
    if letters < ENOUGH_LETTERS:
        return True
    latin = sum(len(word) for word in words if word.isascii())
    return latin > letters / 2 and sum(word in _COMMON for word in words) >= LEAST_SHARE * len(words)
