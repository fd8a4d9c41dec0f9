"""Tells when two transcripts are the same call."""

import hashlib
import re
from collections.abc import Sequence
from itertools import pairwise

from transcripts import Turn


def fingerprint(turns: Sequence[Turn]) -> str:
    """Equal for the same words in the same order, however they are labelled, punctuated or cut into turns."""
    return hashlib.sha256(" ".join(_words(turns)).encode()).hexdigest()


def phrases(turns: Sequence[Turn]) -> set[tuple[str, ...]]:
    """Runs of three words. Two recorders' versions of a call share most of them; two calls share few."""
    return {(*first, second[1]) for first, second in pairwise(pairwise(_words(turns)))}


def _words(turns: Sequence[Turn]) -> list[str]:
    return [word for turn in turns for word in re.findall(r"\w+", turn.text.casefold())]
