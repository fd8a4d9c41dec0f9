"""Wires the ledger, the router and the local models together. Every use case takes a `Workspace`."""

import datetime as dt
import getpass
import os
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

import memory
import transcripts
from deal_agent.config import Config, SellerSettings, default_home, load_config
from deal_agent.errors import InputError
from deal_agent.reader.first_linker import FirstLinker
from deal_agent.reader.hub import downloads
from deal_agent.reader.linking import LearnedLinker
from deal_agent.text.parse import parse_day
from memory import Database, Deal, Memory
from memory.digests import digest_of
from memory.hindsight import Hindsight, Server
from memory.model_outputs import ModelOutputs
from memory.projections import Projection, Value
from memory.spend import SpendLedger
from routing import Router
from routing.redaction import Redactor

if TYPE_CHECKING:
    from deal_agent.reader import Reader
    from deal_agent.reader.embedding import Embedder, EmbeddingModel
    from deal_agent.reader.entailment import EntailmentModel
    from deal_agent.reader.inference import InferenceModel, Judge
    from deal_agent.reader.orders.model import OrderReader

Progress = Callable[[str], None]
_Model = TypeVar("_Model")


def _quiet(_message: str) -> None:
    pass


class Workspace:
    def __init__(
        self,
        database: Database,
        config: Config,
        *,
        home: Path | None = None,
        progress: Progress | None = None,
        spend: SpendLedger | None = None,
    ) -> None:
        """`spend` is another ledger's, so that real money spent on scratch deals counts against its caps."""
        self.database = database
        self.config = config
        self.home = home
        self._lender: Workspace | None = None
        self._today: dt.date | None = None
        self.progress = progress or _quiet
        """Told what is happening, in a few words, during slow work."""
        self.memory = Memory(
            database,
            LearnedLinker(lambda: self._plain_inference),
            lambda: self._plain_embedder,
            lambda call: self.reader.terms_in(call),
            FirstLinker(),
        )
        self.spend = spend or SpendLedger(database)
        self.router = Router(config, self.spend)
        # A ledger with no home is thrown away, and its banks could then never be erased.
        self._hindsight = self._connect_hindsight() if home else None

    @classmethod
    def open(
        cls, home: Path | None = None, *, config: Config | None = None, progress: Progress | None = None
    ) -> Self:
        home = (home or default_home()).expanduser()
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot use {home} as the home folder ({error.strerror}); set DEAL_AGENT_HOME to another."
            ) from None
        config = config or load_config(home)
        url = os.environ.get("DEAL_AGENT_DATABASE_URL") or config.memory.database_url
        database = Database.from_url(url) if url else Database.at(home / "ledger.db")
        return cls(database, config, home=home, progress=progress)

    @classmethod
    def in_memory(cls, config: Config | None = None) -> Self:
        return cls(Database.in_memory(), config or Config())

    def scratch(self, *, today: dt.date | None = None, metered: bool = True) -> "Workspace":
        """An empty ledger in memory, with this workspace's models and none of its deals, facts or people.

        What it spends counts here, against the same caps. Pass `metered=False` only for work that is all
        local, to keep its free runs unrecorded. With `today`, its clock stands still on that day.
        """
        config = self.config.model_copy(update={"seller": SellerSettings()})
        spend = self.spend if metered else None
        scratch = Workspace(Database.in_memory(), config, progress=self.progress, spend=spend)
        scratch._lender, scratch._today = self, today
        if metered:
            scratch.router = self.router  # It paces requests, and a provider's rate limit is shared.
        return scratch

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        if self._hindsight:
            self._hindsight.server.close()
        self.database.close()

    @property
    def offline(self) -> bool:
        """Whether the policy in force forbids every request, a download included."""
        return self.router.policy == "offline"

    @property
    def hindsight(self) -> Hindsight | None:
        return None if self.offline else self._hindsight

    def _connect_hindsight(self) -> Hindsight | None:
        settings = self.config.hindsight
        if settings.url is None:
            return None
        server = Server(settings.url, os.environ.get("HINDSIGHT_API_KEY", "").strip() or None)
        redact = self.config.routing.redact
        hindsight = Hindsight(
            self.memory, server, settings, lambda text: Redactor().mask(text) if redact else text
        )
        self.memory.search.rankers.append(lambda *asked: None if self.offline else hindsight.rank(*asked))
        return hindsight

    @cached_property
    def reader(self) -> "Reader":
        from deal_agent.reader import load_reader

        if self._lender:
            return self._lender.reader
        return self._load(partial(load_reader, basic=self.is_basic))

    @cached_property
    def embedder(self) -> "Embedder | None":
        """None where it cannot be downloaded, or the user chose to download nothing."""
        from deal_agent.reader.remembered import RememberedEmbedder

        model = self._plain_embedder
        return model and RememberedEmbedder(model, ModelOutputs(self.database))

    @cached_property
    def matcher(self) -> "Embedder | None":
        """The embedder that is tuned to concerns and facts. None where the general one would be."""
        from deal_agent.reader.embedding import load_matcher
        from deal_agent.reader.remembered import RememberedEmbedder

        model = self._load_optional(load_matcher)
        return model and RememberedEmbedder(model, ModelOutputs(self.database))

    @cached_property
    def inference(self) -> "Judge | None":
        """The model that doubts whether a fact meets a need. None where the embedder would be."""
        from deal_agent.reader.remembered import RememberedJudge

        model = self._plain_inference
        return model and RememberedJudge(model, ModelOutputs(self.database))

    @cached_property
    def entailment(self) -> "EntailmentModel | None":
        """The same model with its own pretrained head, which says whether a sentence follows from a text."""
        from deal_agent.reader.entailment import load_entailment

        return self._load_optional(load_entailment)

    @cached_property
    def order_reader(self) -> "OrderReader":
        from deal_agent.reader.orders.model import OrderModel
        from deal_agent.reader.remembered import RememberedOrders

        embedder = self._plain_embedder
        model = OrderModel(embedder.of_words if embedder else None)
        return RememberedOrders(model, self.entailment, ModelOutputs(self.database))

    @cached_property
    def _plain_embedder(self) -> "EmbeddingModel | None":
        """For the search, which keeps each call's vectors itself and should keep nothing of a query."""
        from deal_agent.reader.embedding import load_embedder

        return self._load_optional(load_embedder)

    @cached_property
    def _plain_inference(self) -> "InferenceModel | None":
        """For the linker, whose findings are stored as links."""
        from deal_agent.reader.inference import load_inference

        return self._load_optional(load_inference)

    @property
    def actor(self) -> str:
        """Whose name goes on a correction or an approval."""
        try:
            return self.config.seller.name or getpass.getuser()
        except (KeyError, OSError):  # a container's user may have no name
            return "unknown"

    def today(self) -> dt.date:
        return self._today or dt.datetime.now().astimezone().date()

    def day(self, typed: str | dt.date | None) -> dt.date | None:
        """A day as a user gave it, if they gave one. "Yesterday" is by this workspace's clock."""
        return None if typed is None else parse_day(typed, self.today())

    def projection(
        self, name: str, model: type[Value], make: Callable[[Deal], Value], given: object = None
    ) -> Projection[Value]:
        """`given` is whatever `make` reads outside its deal. Its `repr` must show any change."""
        code = [digest_of(Path(each).parent) for each in (__file__, memory.__file__, transcripts.__file__)]
        return Projection(self.database, name, model, make, ascii([code, given]))

    def _load(self, load: Callable[..., _Model]) -> _Model:
        folder = self.config.local.models
        with downloads(allowed=not self.offline):
            return load(models=folder and folder.expanduser(), progress=self.progress)

    def _load_optional(self, load: Callable[..., _Model | None]) -> _Model | None:
        if self._lender:
            return self._lender._load_optional(load)
        return None if self.is_basic else self._load(load)

    @property
    def is_basic(self) -> bool:
        return (os.environ.get("DEAL_AGENT_READER") or self.config.local.reader) == "basic"
