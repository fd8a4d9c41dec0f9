"""Keeps a logo or a Word template in the home folder, and has proposals use it."""

import hashlib
from pathlib import Path
from typing import Literal

from deal_agent.admin.setup import change_settings
from deal_agent.documents.stationery import logo_from, template_from
from deal_agent.documents.word.templates import open_template
from deal_agent.errors import InputError

Piece = Literal["logo", "template"]
_SETTING = {"logo": "seller.logo", "template": "document.template"}


def keep_stationery(home: Path, piece: Piece, content: bytes, name: str) -> None:
    """A file that could not be used is refused. It is named for its content, so it replaces no other."""
    if piece == "logo":
        suffix = logo_from(content, name).media_type.partition("/")[2]
    else:
        open_template(template_from(content, name))
        suffix = "docx"
    path = Path("stationery", f"{piece}-{hashlib.sha256(content).hexdigest()[:8]}.{suffix}")
    try:
        (home / path).parent.mkdir(exist_ok=True)
        (home / path).write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {home / path} ({error.strerror}); check its permissions.") from None
    change_settings(home, {_SETTING[piece]: path.as_posix()})


def drop_stationery(home: Path, piece: Piece) -> None:
    change_settings(home, {_SETTING[piece]: None})
