"""Puts the reader together, falling back to the basic model when the encoder cannot be had."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from deal_agent.reader.embedding import Embedder, load_matcher
from deal_agent.reader.encoder import Encoder, assemble_encoder
from deal_agent.reader.hub import ModelUnavailableError, Progress
from deal_agent.reader.observations import observe
from deal_agent.reader.promises import sellers_commitments
from deal_agent.reader.protocol import LocalReading
from deal_agent.reader.replies import is_answered, replies
from deal_agent.reader.rivals import rivals
from deal_agent.reader.scoring import BasicModel, Model, score
from deal_agent.reader.terms.hearing import hear_terms
from deal_agent.reader.vectors import with_vectors
from deal_agent.reader.windows import Speech
from memory import Call, Observation
from memory.terms import Stated

VERSION = 2

_REMEDY = "Read the call again once the Hugging Face hub can be reached or the models folder is complete."


@dataclass(frozen=True)
class LocalReader:
    model: Model
    embedder: Embedder | None = None
    notice: str | None = None

    @property
    def name(self) -> str:
        return f"{self.model.name}-{VERSION}"

    def read(self, call: Call) -> LocalReading:
        scores = [0.0] * len(call.turns)
        if call.kind == "note":
            return LocalReading([], scores)
        turns = [Speech(call.side_of(index) == "seller", turn.text) for index, turn in enumerate(call.turns)]
        scored = score(self.model, turns)
        for each in scored:
            scores[each.sentence.turn] = max(scores[each.sentence.turn], each.objection)

        seen = [
            each
            for each in observe(call, scored, self.embedder)
            if each.kind != "question" or not is_answered(call, each.span)
        ]
        seen += [*replies(call, seen), *rivals(call, scored)]
        seen += sellers_commitments(call, [index for index, turn in enumerate(turns) if turn.seller])
        objections = [each for each in seen if each.kind == "objection"]
        return LocalReading(sorted(seen, key=lambda each: each.span), scores, self.terms_in(call, objections))

    def terms_in(self, call: Call, objections: Sequence[Observation] = ()) -> list[Stated]:
        return hear_terms(call, self.model.states if isinstance(self.model, Encoder) else None, objections)

    def with_vectors(self, call: Call, observations: Sequence[Observation]) -> list[Observation]:
        return with_vectors(call, observations, self.embedder) if self.embedder else list(observations)


_LOADED: dict[Path | None, LocalReader] = {}


def load(models: Path | None, basic: bool, progress: Progress | None) -> LocalReader:
    if basic:
        return LocalReader(BasicModel())
    if models not in _LOADED:
        _LOADED[models] = _best(models, progress)
    return _LOADED[models]


def _best(models: Path | None, progress: Progress | None) -> LocalReader:
    try:
        folder = assemble_encoder(models=models, progress=progress)
        with ThreadPoolExecutor(1) as pool:
            opening = pool.submit(Encoder, folder)
            embedder = load_matcher(models=models, progress=progress)
        encoder = opening.result()
    except ModelUnavailableError as error:
        notice = f"The basic reader was used, which makes more mistakes than the full one: {error}. {_REMEDY}"
        return LocalReader(BasicModel(), notice=notice)
    if embedder:
        return LocalReader(encoder, embedder)
    notice = f"Objections were linked by their words alone: the embedding model could not be had. {_REMEDY}"
    return LocalReader(encoder, notice=notice)
