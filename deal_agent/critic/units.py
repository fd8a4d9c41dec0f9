"""What a number counts, so that "ten stores" cannot rest on "ten sensors"."""

import re
from itertools import takewhile

from memory.search.words import STOP_WORDS, stem, stems

_NOT_A_THING = stems(
    "per more less plus percent time point odd million thousand hundred second band tier thing"
)
_FOLLOWING = re.compile(
    r"\+?(?:[ -](?:odd|or so|or more|or fewer|and (?:up|above|over)))?"
    r"(?: of (?:our|my|the))?((?:[ -][^\W\d][\w-]*){1,3})"
)


def nouns_after(text: str, position: int) -> tuple[str, ...]:
    following = _FOLLOWING.match(text, position)
    spoken = following[1].lower().lstrip("-").split() if following else []
    nouns = list(takewhile(lambda word: word not in STOP_WORDS and stem(word) not in _NOT_A_THING, spoken))
    # In "40 store managers" the managers are counted; in "40 stores open late", the stores.
    plural = next((n for n, word in enumerate(nouns) if word.endswith("s") and word != "sales"), None)
    return tuple(nouns if plural is None else nouns[plural : plural + 1])
