"""Runs `hindsight-client` for callers on any thread, with a deadline on every request."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from importlib.metadata import version
from typing import TYPE_CHECKING, TypeVar

from memory.errors import LedgerError

if TYPE_CHECKING:
    from hindsight_client import Hindsight as Client

T = TypeVar("T")

_REST_SECONDS = 30
_NO_DEADLINE = 24 * 3600


class HindsightError(LedgerError):
    """The message is the start of a sentence: the caller adds what follows from it."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Server:
    """The client is tied to the first event loop that uses it, so one thread owns both. Neither exists, and
    the client's slow import is not paid for, until the first request."""

    def __init__(self, url: str, key: str | None) -> None:
        self.url = url
        self._key = key
        self._lock = threading.Lock()
        self._running: tuple[asyncio.AbstractEventLoop, threading.Thread, Client] | None = None
        self._outage: tuple[float, str] | None = None

    def request(self, send: "Callable[[Client], Awaitable[T]]", seconds: float) -> T:
        """After an outage, requests fail at once for a while: a batch of work should wait only once."""
        if (outage := self._outage) and time.monotonic() < outage[0]:
            raise HindsightError(outage[1])
        loop, _, client = self._start()
        pending = asyncio.run_coroutine_threadsafe(self._send(send, client, seconds), loop)
        try:
            return pending.result()
        finally:
            pending.cancel()

    def try_again(self) -> None:
        self._outage = None

    def close(self) -> None:
        with self._lock:
            running, self._running = self._running, None
        if running:
            loop, thread, client = running
            asyncio.run_coroutine_threadsafe(_closed(client), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()

    def _start(self) -> "tuple[asyncio.AbstractEventLoop, threading.Thread, Client]":
        with self._lock:
            if self._running is None:
                if self._key and not (self._key.isascii() and self._key.isprintable()):
                    raise HindsightError("HINDSIGHT_API_KEY holds characters that no key has")
                from hindsight_client import Hindsight as Client

                agent = f"deal-agent/{version('deal-agent')}"
                client = Client(self.url, self._key, _NO_DEADLINE, user_agent=agent, max_attempts=1)
                loop = asyncio.new_event_loop()
                thread = threading.Thread(target=loop.run_forever, name="hindsight", daemon=True)
                thread.start()
                self._running = loop, thread, client
            return self._running

    async def _send(self, send: "Callable[[Client], Awaitable[T]]", client: "Client", seconds: float) -> T:
        from aiohttp import ClientError, ClientResponseError
        from hindsight_client_api.exceptions import ApiException

        # No error is chained or quoted: a response may repeat the key, or the words that were sent.
        try:
            async with asyncio.timeout(seconds):
                return await send(client)
        except (ApiException, ClientResponseError) as error:
            raise self._refusal(error.status) from None
        except TimeoutError:
            raise self._down(f"did not answer within {seconds:g} s") from None
        except (ClientError, OSError):
            raise self._down("cannot be reached") from None
        except (ValueError, TypeError, AttributeError, LookupError):
            raise self._refusal(HTTPStatus.OK) from None

    def _refusal(self, status: int | None) -> HindsightError:
        if status in (401, 403):
            return self._down("refused the key" if self._key else "needs a key in HINDSIGHT_API_KEY")
        if status == HTTPStatus.OK:
            return HindsightError(f"The server at {self.url} sent a reply that is not Hindsight's")
        return HindsightError(f"Hindsight at {self.url} answered with error {status}", status)

    def _down(self, cause: str) -> HindsightError:
        message = f"Hindsight at {self.url} {cause}"
        self._outage = time.monotonic() + _REST_SECONDS, message
        return HindsightError(message)


async def _closed(client: "Client") -> None:
    await client.aclose()  # type: ignore[no-untyped-call]
