"""Keeps other people on the same machine out: the page opens only for a browser that was given its token."""

import hashlib
import secrets
from pathlib import Path

from fastapi import Request, Response

from deal_agent.errors import InputError

_FILE = "page.token"
_COOKIE, _COOKIE_SECONDS = "deal-agent", 365 * 24 * 3600


class Access:
    def __init__(self, home: Path | None) -> None:
        self.token = _stored_token(home / _FILE) if home else secrets.token_urlsafe()
        # Browsers send a cookie to every port, but only under its path, which no other server here can guess.
        self.root = f"/{hashlib.sha256(self.token.encode()).hexdigest()[:12]}"
        """Every address of the page starts with it."""

    def address(self, port: int) -> str:
        return f"http://127.0.0.1:{port}{self.root}/?token={self.token}"

    def admits(self, request: Request) -> bool:
        return self._in_address(request) or is_token(request.cookies.get(_COOKIE), self.token)

    def remember(self, request: Request, response: Response) -> None:
        if self._in_address(request):
            response.set_cookie(
                _COOKIE, self.token, _COOKIE_SECONDS, path=self.root, httponly=True, samesite="lax"
            )

    def _in_address(self, request: Request) -> bool:
        return is_token(request.query_params.get("token"), self.token)


def is_token(sent: object, token: str) -> bool:
    return isinstance(sent, str) and secrets.compare_digest(sent.encode(errors="replace"), token.encode())


def _stored_token(path: Path) -> str:
    try:
        path.touch(mode=0o600)
        if not path.read_bytes().strip():
            path.write_text(secrets.token_urlsafe(), encoding="ascii")
        return path.read_text(encoding="ascii").strip()
    except (OSError, UnicodeDecodeError):
        raise InputError(
            f"Cannot keep the page's token in {path}; delete it, and a new one is made."
        ) from None
