"""Writes a proposal to a file."""

from pathlib import Path

from deal_agent.errors import InputError
from deal_agent.proposal.rendering import Copy, format_of, render
from deal_agent.proposal.result import Proposal


def check_destination(path: Path) -> None:
    """Find out before a draft is paid for."""
    format_of(path)
    if not path.expanduser().parent.is_dir():
        raise InputError(f"There is no folder {path.parent}; create it, or write the file elsewhere.")
    if path.expanduser().is_dir():
        raise InputError(f"{path} is a folder; name a file to write.")


def write_proposal(proposal: Proposal, path: Path, copy: Copy = "customer", *, private: bool = False) -> None:
    """The format follows the file's name."""
    check_destination(path)
    content = render(proposal, format_of(path), copy, private=private)
    try:
        path.expanduser().write_bytes(content)
    except OSError as error:
        again = f" with `deal-agent proposals show {proposal.id} -o FILE`" if proposal.id else ""
        raise InputError(f"Cannot write {path} ({error.strerror}); write it elsewhere{again}.") from None
