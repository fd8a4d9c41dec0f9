"""Keeps people's words as text in a Markdown page."""

import re

_INLINE_MARKUP = re.compile(r"[\\`*\[\]<|~]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|#(?=#*$)")
_OPENS_A_BLOCK = re.compile(r"^(?:\d+(?=[.)] )|(?=[#>+=-]))")


def escape(text: str) -> str:
    """One line that shows as it was said: no links, images, HTML, emphasis or control characters."""
    line = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    return _OPENS_A_BLOCK.sub(r"\g<0>\\", _INLINE_MARKUP.sub(r"\\\g<0>", line))
