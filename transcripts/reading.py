"""From a file's bytes to its transcript."""

from pathlib import Path, PurePath

from transcripts.dates import find_date
from transcripts.documents import open_source
from transcripts.draft import finish
from transcripts.errors import naming
from transcripts.files import load_bytes
from transcripts.formats import READERS
from transcripts.model import Transcript


def read_bytes(data: bytes, name: str = "") -> Transcript:
    """Read a transcript in any known format. The name is for messages, and may give the date."""
    return _read(data, name, None)


def read_file(path: Path) -> Transcript:
    """Read a file, with the help of Gong's parties file beside it or the name of Zoom's folder."""
    return _read(load_bytes(path), path.name, path)


def _read(data: bytes, name: str, path: Path | None) -> Transcript:
    with naming(name):
        source = open_source(data, PurePath(name).name)
        source.path = path
        # The last reader takes any text.
        draft = next(draft for read in READERS if (draft := read(source)))
        draft.dates.append(find_date(source.name))
        draft.warnings += source.warnings
        return finish(draft)
