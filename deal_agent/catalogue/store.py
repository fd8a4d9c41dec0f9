"""The catalogue as it stands: each source's stored reading, with people's decisions laid over it."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from babel.numbers import get_territory_currencies

from deal_agent.catalogue import records
from deal_agent.catalogue.decisions import decided
from deal_agent.catalogue.ids import Ids
from deal_agent.catalogue.model import Catalogue, Item
from deal_agent.catalogue.reading import Surroundings, read_source
from deal_agent.catalogue.records import Choices, Reading
from deal_agent.catalogue.sources import PriceSource, sources_of
from deal_agent.catalogue.stages import GO_LIVE
from deal_agent.catalogue.todos import sheet_todo
from deal_agent.facts.tables import kept_sheets
from deal_agent.workspace import Workspace
from memory import Deal
from memory.facts import FactStore


@dataclass(frozen=True)
class SourceRead:
    source: PriceSource
    reading: Reading


def catalogue_for(workspace: Workspace, deal: Deal | None) -> Catalogue:
    """Facts that have not been read yet are read and stored first, so this may write."""
    read = read_sources(workspace, deal)
    history = records.decisions(workspace).for_deal(deal.id if deal else None)
    own = {item.id for each in read if each.source.deal_id for item in each.reading.items}
    # What was decided about a list price does not touch the deal's own price in its place.
    history = [entry for entry in history if entry.deal_id or entry.subject not in own]
    return decided(suggested_by(read, deal), history)


def suggested_by(read: Sequence[SourceRead], deal: Deal | None) -> Catalogue:
    """A deal's own item, clause or stage takes the place of the general one."""
    readings = [each.reading for each in read]
    own = [each.reading for each in read if each.source.deal_id]
    general = [each.reading for each in read if not each.source.deal_id]
    own_stages = [stage for each in own for stage in each.stages]
    own_clauses = [clause for each in own for clause in each.clauses]
    names, kinds = {each.value.name for each in own_stages}, {each.value.kind for each in own_clauses}
    stages = [s for each in general for s in each.stages if not {s.value.name, GO_LIVE} & names]
    clauses = [c for each in general for c in each.clauses if c.value.kind not in kinds]
    return Catalogue(
        items=tuple({item.id: item for each in readings for item in each.items}.values()),
        offers=tuple(offer for each in readings for offer in each.offers),
        stages=(*stages, *own_stages),
        durations=tuple(duration for each in readings for duration in each.durations),
        clauses=(*clauses, *own_clauses),
        unread=tuple(unread for each in readings for unread in each.unread),
        notes=tuple(note for each in readings for note in each.notes),
        todos=tuple(
            sheet_todo(question, each.source.name or "", deal.name if deal and each.source.deal_id else None)
            for each in read
            for question in each.reading.questions
        ),
    )


def read_sources(workspace: Workspace, deal: Deal | None) -> list[SourceRead]:
    deal_id = deal.id if deal else None
    with workspace.database.read():
        facts = FactStore(workspace.database).for_deal(deal_id)
        sheets = {key: entry.value for key, entry in kept_sheets(workspace).latest(deal_id).items()}
        stored = {key: entry.value for key, entry in records.readings(workspace).latest(deal_id).items()}
        chosen = {key: entry.value for key, entry in records.choices(workspace).latest(deal_id).items()}
        found = [entry for entry in records.findings(workspace).for_deal(deal_id) if entry.value.findings]
        books = {name: entry.value for name, entry in records.price_books(workspace).latest(None).items()}
    sources = sources_of(facts, sheets, workspace.today())
    read = [SourceRead(PriceSource(name, name, None, (), None, {}), book) for name, book in books.items()]
    known = {item.id: item.value for book in books.values() for item in book.items}
    home = _currency_of(workspace.config.seller.country)
    for source in sources:
        choices = chosen.get(source.key, Choices())
        own = {fact.id for fact in source.facts}
        findings = {entry.value.sentence: entry.value.findings for entry in found if entry.subject in own}
        digest = _digest(source, choices, known, findings)
        reading = stored.get(source.key)
        if reading is None or reading.digest != digest or reading.home_currency not in (None, home):
            around = Surroundings(
                dict(known), _ids(source, sources, stored, read), choices, findings, home or None
            )
            reading = read_source(source, around).model_copy(update={"digest": digest, "home_currency": home})
            records.readings(workspace).add(source.key, reading, deal_id=source.deal_id)
        read.append(SourceRead(source, reading))
        known |= {item.id: item.value for item in reading.items}
    return read


def _currency_of(country: str | None) -> str:
    return next(iter(get_territory_currencies(country.partition("-")[0])), "") if country else ""


def _digest(source: PriceSource, choices: Choices, known: Mapping[str, Item], findings: Iterable[str]) -> str:
    parts = [*(fact.id for fact in source.facts), source.sheet.text if source.sheet else ""]
    parts += [choices.model_dump_json(), *findings, *(f"{id_}{item.prices}" for id_, item in known.items())]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def _ids(
    source: PriceSource,
    sources: Sequence[PriceSource],
    stored: Mapping[str, Reading],
    read: Sequence[SourceRead],
) -> Ids:
    """An item keeps the id that it had here, or in a sheet that is gone. A deal's takes the listed one's."""
    others = {each.key for each in sources} - {source.key}
    gone = [reading for key, reading in stored.items() if key not in others and key != source.key]
    listed = [each.reading for each in read if source.deal_id and not each.source.deal_id]
    earlier = [*gone, stored.get(source.key, Reading()), *listed]
    taken = {id_ for each in read for id_ in each.reading.ids}
    taken -= {item.id for reading in listed for item in reading.items}
    return Ids(taken, {item.id: item.value for reading in earlier for item in reading.items})
