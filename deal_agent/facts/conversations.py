"""Notices a transcript that was given as a sheet."""

from collections import Counter

from deal_agent.reader.lexicon import is_ordinary
from deal_agent.sources import Source, is_a_conversation, transcript_of
from transcripts import TranscriptError

_LEAST_SHARE_SPOKEN, _LEAST_SHARE_NAMED = 0.8, 0.2
_LONGEST_LETTER_LABEL = 2  # as in "Q:" and "A1:"


def may_be_a_call(source: Source) -> bool:
    """Nearly every line has a speaker, somebody is named, and they take turns or one asks another."""
    try:
        turns = transcript_of(source).turns
    except TranscriptError:
        return False
    spoken = Counter(turn.speaker for turn in turns if turn.speaker)
    if len(spoken) < 2:
        return False
    # A title such as "Corbel: questions clients ask" is a name too, but it speaks only once.
    named = sum(times for speaker, times in spoken.items() if _is_a_name(speaker))
    is_named = named >= _LEAST_SHARE_NAMED * spoken.total()
    converses = any("?" in turn.text for turn in turns) or spoken.total() >= 3 * len(spoken)
    converses &= 2 * sum(turn.text.endswith((".", "?", "!")) for turn in turns) >= len(turns)
    is_all_speech = spoken.total() >= _LEAST_SHARE_SPOKEN * len(turns)
    return (is_named and converses and is_all_speech) or is_a_conversation(source)


def _is_a_name(speaker: str) -> bool:
    return any(len(word) > _LONGEST_LETTER_LABEL and not is_ordinary(word) for word in speaker.split())
