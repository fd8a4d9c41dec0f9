"""Serves a model from the hub on loopback, with llama-cpp-python in an environment of its own."""

import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import httpx

from evals.real_model.recording import Ask

_HOST = "127.0.0.1"
_CONTEXT_TOKENS = 8192
_START_SECONDS = 600


@contextmanager
def on_demand(environment: Path, repository: str, threads: int) -> Iterator[Ask]:
    """The server starts at the first question, so a run that is all replayed needs no model."""
    with ExitStack() as stack:
        url = cache(lambda: stack.enter_context(_serve(environment, repository, threads)))

        def ask(body: dict[str, Any]) -> dict[str, Any]:
            reply = httpx.post(f"{url()}/chat/completions", json=body, timeout=None, trust_env=False)
            return dict(reply.raise_for_status().json())

        yield ask


@contextmanager
def _serve(environment: Path, repository: str, threads: int) -> Iterator[str]:
    """Yields the base URL. The converted weights and the server's log are kept in the environment."""
    python = environment / "bin" / "python"
    weights = environment / f"{repository.replace('/', '--')}.gguf"
    if not weights.exists():
        subprocess.run([python, Path(__file__).with_name("convert.py"), repository, weights], check=True)
    port, log = _free_port(), environment / "server.log"
    options = {
        "model": weights,
        "host": _HOST,
        "port": port,
        "n_ctx": _CONTEXT_TOKENS,
        "n_threads": threads,
        "n_threads_batch": threads,
        "logits_all": False,
        "seed": 1,
    }
    command = [
        str(python),
        "-m",
        "llama_cpp.server",
        *(f"--{name}={value}" for name, value in options.items()),
    ]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _is_listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise TimeoutError(f"The model server did not start; see {log}.")
                time.sleep(0.5)
            yield f"http://{_HOST}:{port}/v1"
        finally:
            server.kill()


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((_HOST, 0))
        return int(probe.getsockname()[1])


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_HOST, port)) == 0
