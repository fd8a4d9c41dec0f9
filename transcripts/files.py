"""Finding files and taking their bytes."""

import re
from pathlib import Path
from typing import BinaryIO

from transcripts import limits
from transcripts.errors import UnreadableError, naming

# Recorders save these beside a transcript. Named directly, each still gets its own error.
_NOT_TEXT = {".aac", ".gif", ".jpeg", ".jpg", ".m3u", ".m4a", ".mov", ".mp3", ".mp4", ".png", ".wav", ".webm"}
_HOUSEKEEPING = {"__macosx", "desktop.ini", "recording.conf", "thumbs.db"}


def load_bytes(source: Path | BinaryIO) -> bytes:
    """Everything in a file or stream. Reading stops as soon as the size limit is passed."""
    with naming(str(source) if isinstance(source, Path) else ""):
        try:
            if not isinstance(source, Path):
                return _take(source)
            check_size(source.stat().st_size)
            with source.open("rb") as stream:
                return _take(stream)
        except (FileNotFoundError, NotADirectoryError):
            raise UnreadableError("does not exist; check the path") from None
        except IsADirectoryError:
            raise UnreadableError("is a folder; name a file in it") from None
        except OSError as error:
            raise UnreadableError(f"cannot be read ({error.strerror}); check its permissions") from None


def check_size(size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise UnreadableError(
            f"is larger than the limit of {limits.MAX_FILE_BYTES // limits.MB} MB; "
            "give the transcript and not the recording, one call to a file"
        )


def find_transcripts(folder: Path) -> list[Path]:
    """The files under a folder that may each be a call, in natural order."""
    found = [path for path in folder.rglob("*") if _may_be_a_call(path, folder)]
    return sorted(found, key=lambda path: [natural_order(part) for part in path.relative_to(folder).parts])


def is_gong_parties_file(path: Path) -> bool:
    """Gong's second response names the speakers of a transcript and holds no speech."""
    if path.suffix.lower() != ".json":
        return False
    try:
        with path.open("rb") as stream:
            head = stream.read(64_000).replace(b"\0", b"")  # the zeros of UTF-16
    except OSError:
        return False
    return b'"metaData"' in head and b'"parties"' in head and b'"sentences"' not in head


def _take(stream: BinaryIO) -> bytes:
    chunks: list[bytes] = []
    size = 0
    while chunk := stream.read(limits.MB):
        size += len(chunk)
        check_size(size)
        chunks.append(chunk)
    return b"".join(chunks)


def _may_be_a_call(path: Path, folder: Path) -> bool:
    for part in path.relative_to(folder).parts:
        if part.startswith((".", "~$")) or part.endswith("~") or part.lower() in _HOUSEKEEPING:
            return False
    if not path.is_file() or path.suffix.lower() in _NOT_TEXT:
        return False
    if path.name.endswith(".cc.vtt"):
        return not path.with_name(path.name.removesuffix(".cc.vtt") + ".transcript.vtt").exists()
    return not is_gong_parties_file(path)


def natural_order(name: str) -> str:
    """A key that sorts "call-2" before "call-10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())
