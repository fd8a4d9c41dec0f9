"""Writes a proposal to a file."""

import hashlib
from itertools import count
from pathlib import Path

from deal_agent.errors import InputError
from deal_agent.proposal.rendering import Copy, format_of, render
from deal_agent.proposal.result import Proposal

_WRITTEN = "written.sha256"


def check_destination(path: Path) -> None:
    """Find out before a draft is paid for."""
    format_of(path)
    if not path.expanduser().parent.is_dir():
        raise InputError(f"There is no folder {path.parent}; create it, or write the file elsewhere.")
    if path.expanduser().is_dir():
        raise InputError(f"{path} is a folder; name a file to write.")


def write_proposal(
    proposal: Proposal,
    path: Path,
    copy: Copy = "customer",
    *,
    private: bool = False,
    home: Path | None = None,
) -> Path | None:
    """The format follows the file's name. `home` remembers what was written, so that a file which someone
    has edited is renamed and not lost; its new name is returned."""
    check_destination(path)
    content, path = render(proposal, format_of(path), copy, private=private), path.expanduser()
    try:
        kept = _set_aside(path) if home and _is_someones_work(path, content, home) else None
        path.write_bytes(content)
        if home:
            with (home / _WRITTEN).open("a", encoding="ascii") as digests:
                digests.write(f"{_digest(content)}\n")
    except OSError as error:
        again = f" with `deal-agent proposals show {proposal.id} -o FILE`" if proposal.id else ""
        raise InputError(f"Cannot write {path} ({error.strerror}); write it elsewhere{again}.") from None
    return kept


def _is_someones_work(path: Path, new: bytes, home: Path) -> bool:
    existing, ours = (each.read_bytes() if each.is_file() else b"" for each in (path, home / _WRITTEN))
    return existing not in (b"", new) and _digest(existing).encode() not in ours


def _set_aside(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem} (kept {number})") for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
