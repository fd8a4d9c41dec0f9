"""Every format, in the order to try. A reader returns None for a file that is not its own.

To add one, write a module with a `read(source)` and list it here.
"""

from collections.abc import Callable

from transcripts.draft import Draft
from transcripts.formats import (
    any_json,
    captions,
    fathom,
    gong,
    google_meet,
    mail,
    speech_to_text,
    table,
    text,
    zoom,
)
from transcripts.source import Source

READERS: tuple[Callable[[Source], Draft | None], ...] = (
    gong.read_api,
    speech_to_text.read_deepgram,
    speech_to_text.read_aws,
    speech_to_text.read_assemblyai,
    speech_to_text.read_whisper,
    any_json.read,
    mail.read,
    captions.read,
    zoom.read_saved_captions,
    gong.read_download,
    fathom.read,
    google_meet.read,
    table.read,
    text.read_dialogue,
    text.read_notes,
)
