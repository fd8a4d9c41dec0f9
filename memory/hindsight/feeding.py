"""Makes a bank match the ledger, by comparing the documents that it has with those that it should have.

Any step can be repeated, so a run that is cut short needs no recovery: the next one finds what is missing.
"""

import math
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from memory.embedded import Memory
from memory.hindsight.documents import Item, documents_for, turn_named
from memory.hindsight.outbox import Bank, Outbox
from memory.hindsight.server import HindsightError, Server
from memory.hindsight.settings import HindsightSettings
from memory.ids import random_id
from memory.model import Deal
from memory.standing import StandingQuestions

if TYPE_CHECKING:
    from hindsight_client import Hindsight as Client

T = TypeVar("T")

_BATCH = 10
_PAGE = 500
_LEASE_MARGIN_SECONDS = 20
_MISSION = "Remember a B2B sales deal: what each buyer objected to, needs and was promised, and what changed."


@dataclass
class Fed:
    sent: int = 0
    removed: int = 0
    refused: int = 0
    """Turns that the server will not take. They are offered again by the next run."""
    erased: bool = False
    """The bank is known to hold no call that the deal has lost."""
    problem: str | None = None
    """Why the bank is not complete, as the start of a sentence."""


class Feeder:
    """One run over one bank. `seconds` is allowed for each request, and none starts after `deadline`."""

    def __init__(
        self,
        memory: Memory,
        server: Server,
        settings: HindsightSettings,
        bank: Bank,
        *,
        mask: Callable[[str], str],
        progress: Callable[[str], None],
        seconds: float,
        deadline: float = math.inf,
    ) -> None:
        self._memory, self._server, self._settings, self._bank = memory, server, settings, bank
        self._mask, self._progress, self._seconds, self._deadline = mask, progress, seconds, deadline
        self._outbox = Outbox(memory.database, server.url)
        self._holder = random_id("feeder")
        self._fed = Fed()

    def run(self, *, rebuild: bool = False) -> Fed:
        try:
            if rebuild:
                self._drop_bank()
            while not self._feed_once():
                self._fed.refused = 0
        except HindsightError as error:
            self._fed.problem = str(error)
        finally:
            self._outbox.release(self._bank, self._holder)
        return self._fed

    def _feed_once(self) -> bool:
        """False if the ledger changed meanwhile: what was just sent may since have been forgotten."""
        memory, deal_id = self._memory, self._bank.deal_id
        with memory.database.read():
            revision, deal = self._outbox.revision_of(deal_id), memory.deals.find(deal_id)
            calls = memory.calls.of_deal(deal_id)
            wanted = documents_for(calls, memory.readings.evidence(calls), self._mask)
        if deal is None:
            self._drop_bank()
            self._outbox.remove(self._bank)
            return True

        self._configure()
        held = self._clear_out(wanted, {call.id for call in calls})
        missing = [item for name, item in wanted.items() if name not in held]
        if missing:
            self._outbox.acknowledge(self._bank, None)
        for start in range(0, len(missing), _BATCH):
            self._progress(f"Sending {deal.name} to Hindsight ({start} of {len(missing)} turns)")
            self._retain(missing[start : start + _BATCH])
        if self._settings.mental_models and wanted:
            self._keep_mental_models(deal)
        self._outbox.acknowledge(self._bank, revision)
        return revision == self._outbox.revision_of(deal_id) and memory.deals.find(deal_id) is not None

    def _clear_out(self, wanted: dict[str, Item], call_ids: set[str]) -> set[str]:
        """Remove what the ledger no longer holds, and return the ids of what is left."""
        held = self._held()
        stale = {name: turn for name in held.keys() - wanted.keys() if (turn := turn_named(name))}
        if any(call_id not in call_ids for call_id, _ in stale.values()):
            # Deleting documents alone would leave their words in mental models.
            self._drop_bank()
            self._fed.removed += len(stale)
            self._configure()
            return set()
        self._fed.erased = True
        # A request that was cut short can leave a document with no memory in it.
        for name in {*stale, *(name for name in wanted if held.get(name) == 0)}:
            with _unless_missing():
                self._request(partial(_delete_document, self._bank.id, name))
            self._fed.removed += 1
        return {name for name, memories in held.items() if memories}

    def _held(self) -> dict[str, int]:
        """Each document's number of memories."""
        held: dict[str, int] = {}
        while True:
            before = len(held)
            held |= self._request(partial(_list_documents, self._bank.id, before))
            if len(held) - before < _PAGE:
                return held

    def _configure(self) -> None:
        """Every time: a bank that a retain creates by itself pays a model to reword what it is sent."""
        self._request(
            lambda client: client.acreate_bank(
                self._bank.id,
                retain_extraction_mode="chunks",
                enable_observations=self._settings.observations,
                reflect_mission=_MISSION,
            )
        )

    def _retain(self, items: Sequence[Item]) -> None:
        try:
            self._request(lambda client: _retain(client, self._bank.id, list(items)))
            self._fed.sent += len(items)
        except HindsightError as error:
            if error.status not in (400, 413, 422):
                raise
            # One bad turn must not hold back the rest.
            if len(items) == 1:
                self._fed.refused += 1
                return
            for item in items:
                self._retain([item])

    def _keep_mental_models(self, deal: Deal) -> None:
        """One for each standing question. The server writes them in the background."""
        standing = StandingQuestions(self._memory.database).of(deal)
        questions = {f"standing-{question.id}": self._mask(question.text) for question in standing}
        was_behind = self._fed.sent or self._outbox.is_behind(self._bank)
        self._request(lambda client: _keep_models(client, self._bank.id, questions, refresh=bool(was_behind)))

    def _drop_bank(self) -> None:
        # It succeeds for a missing bank, so a 404 here is from something that is not Hindsight.
        self._request(lambda client: client.adelete_bank(self._bank.id))
        self._outbox.acknowledge(self._bank, None)
        self._fed.erased = True

    def _request(self, send: "Callable[[Client], Awaitable[T]]") -> T:
        if time.monotonic() > self._deadline:
            raise HindsightError("Hindsight has not been sent everything yet")
        if not self._outbox.lease(self._bank, self._holder, self._seconds + _LEASE_MARGIN_SECONDS):
            raise HindsightError("Another process is sending this deal to Hindsight")
        return self._server.request(send, self._seconds)


@contextmanager
def _unless_missing() -> Iterator[None]:
    try:
        yield
    except HindsightError as error:
        if error.status != 404:
            raise


async def _list_documents(bank_id: str, offset: int, client: "Client") -> dict[str, int]:
    page = await client.documents.list_documents(bank_id, limit=_PAGE, offset=offset)
    return {document.id: document.memory_unit_count or 0 for document in page.items}


async def _delete_document(bank_id: str, document_id: str, client: "Client") -> None:
    await client.documents.delete_document(bank_id, document_id)


async def _retain(client: "Client", bank_id: str, items: list[Item]) -> None:
    # Not in the background, where a retain could overtake a later delete.
    if not (await client.aretain_batch(bank_id, items, retain_async=False)).success:
        raise HindsightError("Hindsight did not store what it was sent")


async def _keep_models(client: "Client", bank_id: str, questions: dict[str, str], *, refresh: bool) -> None:
    listed = await client.alist_mental_models(bank_id, detail="metadata", limit=_PAGE)
    ours = {model.id for model in listed.items if model.id.startswith("standing-")}
    for name in ours - questions.keys():
        await client.adelete_mental_model(bank_id, name)
    for name, question in questions.items():
        if name not in ours:
            await client.acreate_mental_model(bank_id, name=question, source_query=question, id=name)
        elif refresh:
            await client.arefresh_mental_model(bank_id, name)
