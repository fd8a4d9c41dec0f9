"""Whether two names are one person."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from transcripts.labels import is_stand_in, parse_label

_HONORIFICS = frozenset(["dr", "miss", "mr", "mrs", "ms", "mx", "prof"])


def is_anonymous(name: str) -> bool:
    """Whether a label such as "Speaker 1" or "Them" says nothing of who spoke, outside its own call."""
    return is_stand_in(parse_label(name).name)


def match_person(name: str, known: Iterable[str]) -> str | None:
    """The one known name that is the same person, or None if there is none or several could be.

    An anonymous label matches only itself.
    """
    candidates = list(dict.fromkeys(known))
    if name in candidates:
        return name
    words = name_words(name)
    matches = [other for other in candidates if name_words(other) == words]
    if not matches and not is_anonymous(name):
        matches = [other for other in candidates if could_be(words, name_words(other))]
        matches = [other for other in matches if not is_anonymous(other)]
    return matches[0] if len(matches) == 1 else None


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """The bare name without case, accents or honorifics. A mail address gives the part before the @."""
    bare = parse_label(name).name
    if "@" in bare and " " not in bare:
        bare = bare.partition("@")[0]
    # Only Latin accents go: in other scripts the marks are the vowels.
    plain = re.sub(r"[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", bare.casefold()))
    words = re.findall(r"[^\s._,-]+", plain)
    return tuple(word for word in words if word not in _HONORIFICS) or (plain,)


def could_be(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether one name is a shorter way to write the other."""
    short, full = sorted((one, other), key=len)
    if len(short) == 1:
        return len(short[0]) > 1 and short[0] in (full[0], full[-1])
    if sorted(short) == sorted(full):
        return True
    if not any(word in full for word in short if len(word) > 1):
        return False
    ends_agree = _same_word(short[0], full[0]) and _same_word(short[-1], full[-1])
    return ends_agree and all(any(_same_word(word, each) for each in full) for word in short[1:-1])


def _same_word(one: str, other: str) -> bool:
    return one in (other, other[:1]) or other == one[:1]
