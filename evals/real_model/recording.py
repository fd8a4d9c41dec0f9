"""Keeps each raw answer on disk, so that a request is put to the model only once."""

import hashlib
import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from evals.loopback import Request
from evals.loopback.server import Reply

Ask = Callable[[dict[str, Any]], dict[str, Any]]
"""Takes the body of a chat request, and gives that of the reply."""

# As in "o-7k3f9q", or the digest that names a passage.
_ID = re.compile(r"\b(?:[a-z]-[2-9a-z]{6}(?:[2-9a-z]{4})?|[0-9a-f]{8})\b")


class Recording:
    """A script for the loopback provider."""

    def __init__(self, folder: Path, ask: Ask) -> None:
        self._folder, self._ask = folder, ask
        self._answers: list[str] = []

    def __call__(self, request: Request) -> Reply:
        # Each run draws new ids, so a request is known by all else, and an answer is given this run's.
        sent = json.dumps(request.body)
        ids = list(dict.fromkeys(_ID.findall(sent)))
        key = hashlib.sha256(_ID.sub(lambda found: str(ids.index(found[0])), sent).encode()).hexdigest()
        file = self._folder / f"{key[:16]}.json"
        if not file.exists():
            started, reply = time.monotonic(), self._ask(request.body)
            seconds = round(time.monotonic() - started)
            self._folder.mkdir(exist_ok=True)
            file.write_text(
                json.dumps({"ids": ids, "request": request.body, "reply": reply, "seconds": seconds})
            )
        kept = json.loads(file.read_bytes())
        now = dict(zip(kept["ids"], ids, strict=True))
        reply = json.loads(_ID.sub(lambda found: now.get(found[0], found[0]), json.dumps(kept["reply"])))
        self._answers.append(reply["choices"][0]["message"]["content"] or "")
        print(f"{file.name}, {kept['seconds']} s: {self._answers[-1][:200]!r}", file=sys.stderr)
        return Reply(reply)

    def take(self) -> list[str]:
        """The answers since the last time, before any check."""
        answers, self._answers = self._answers, []
        return answers
