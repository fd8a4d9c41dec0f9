"""Folders of calls with the right answers beside them. The product is given the calls, never the key."""

import datetime as dt
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from deal_agent.errors import InputError
from memory import Category, Evidence
from transcripts import Transcript, Turn, decode_text, document_text, load_bytes, match_person, read_file

BUNDLED = Path(__file__).parent / "deals"

Place = tuple[int, int]
"""A call's number, and the line of its file on which a turn starts. Both count from 1."""
Parsed = TypeVar("Parsed")


class KeyedObjection(BaseModel):
    concern: str = ""
    categories: list[Category] = []
    status: Literal["open", "resolved"] | None = "open"
    """After the last call; None where the calls leave it unclear."""
    mentions: list[Place] = Field(min_length=1)
    cues: list[str] = []
    """Words by which a paraphrase would name this concern and no other."""
    answer: str | None = None
    """A few words of the fact that answers it; None where the product sheet has no answer."""
    near_miss: str | None = None
    """A few words of a fact that looks like the answer and falls short."""


class Superseded(BaseModel):
    old: str
    new: str


class Trap(BaseModel):
    """A line that looks like an objection and is not."""

    at: Place


class KeyedLine(BaseModel):
    item: str
    """Its name in the price list."""
    quantity: Decimal = Field(gt=0)


class OrderKey(BaseModel):
    lines: list[KeyedLine] = []
    months: int | None = None
    currency: str | None = None
    total: Decimal | None = None
    """Over the whole term, before tax."""
    working: str = ""
    """The arithmetic behind `total`."""


class Key(OrderKey):
    sellers: list[str] = Field(min_length=1)
    dates: list[dt.date] = Field(min_length=1)
    objections: list[KeyedObjection]
    superseded: list[Superseded] = []
    traps: list[Trap] = []
    borderline: list[Place] = []
    """Lines that count neither for nor against a reader."""
    private: list[str] = []
    """Words that no customer may read."""
    months: int = 12


@dataclass(frozen=True)
class KeyedCall:
    file: Path
    date: dt.date
    transcript: Transcript


@dataclass(frozen=True)
class KeyedDeal:
    name: str
    key: Key
    calls: tuple[KeyedCall, ...]
    sheets: tuple[Path, ...]
    """The product sheet, and the price list if that is a file of its own."""

    @property
    def today(self) -> dt.date:
        """The day of the proposal. It is fixed, so that a deadline never passes and scores never drift."""
        return max(self.key.dates) + dt.timedelta(days=1)

    def sheet_text(self) -> str:
        return "\n".join(document_text(load_bytes(each), each.name) for each in self.sheets)

    def turn_at(self, place: Place) -> Turn | None:
        call, line = place
        turns = self.calls[call - 1].transcript.turns if 1 <= call <= len(self.calls) else ()
        return next((turn for turn in turns if turn.line == line), None)

    def objections_in(self, said: Iterable[Evidence]) -> list[KeyedObjection]:
        """Those that the key places in the same turns as these quotes."""
        by_date = sorted(range(1, len(self.calls) + 1), key=lambda number: self.calls[number - 1].date)
        turns = [(by_date[each.call_number - 1], each.turn) for each in said]
        places = {(call, self.calls[call - 1].transcript.turns[turn].line) for call, turn in turns}
        return [each for each in self.key.objections if places.intersection(each.mentions)]

    def is_buyer(self, turn: Turn) -> bool:
        speaker = [turn.speaker or ""]
        return not any(match_person(seller, speaker) for seller in self.key.sellers)


class _LabelledObjection(BaseModel):
    lines: list[int] = Field(min_length=1)
    categories: list[Category] = []
    summary: str = ""
    status: Literal["open", "resolved"] | None = None


class _Labels(BaseModel):
    sellers: list[str] = Field(min_length=1)
    objections: list[_LabelledObjection]
    borderline: list[int] = []


def load_folder(folder: Path) -> list[KeyedDeal]:
    """One deal, a folder of deals, or single calls beside a labels.json."""
    folder = folder.expanduser()
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}; name one that holds deals with a key.json each.")
    if (folder / "labels.json").is_file():
        labels = parsed(folder / "labels.json", TypeAdapter(dict[str, _Labels]))
        deals = list(_single_calls(folder, labels))
    else:
        keys = [*folder.glob("key.json")] or sorted(folder.glob("*/key.json"))
        deals = [_deal(key.parent) for key in keys]
    if not deals:
        raise InputError(
            f"{folder} holds no key.json or labels.json with anything to judge by; write one, "
            "or evaluate a stored deal with --deal NAME."
        )
    for deal in deals:
        _check(deal)
    return deals


def _deal(folder: Path) -> KeyedDeal:
    key = parsed(folder / "key.json", TypeAdapter(Key))
    calls = tuple(_call(folder, f"call-{number}", date) for number, date in enumerate(key.dates, 1))
    sheets = tuple(filter(None, (file_named(folder, stem) for stem in ("facts", "prices"))))
    return KeyedDeal(folder.resolve().name, key, calls, sheets)


def _single_calls(folder: Path, labels: Mapping[str, _Labels]) -> list[KeyedDeal]:
    any_day = dt.date(2026, 1, 15)
    deals = []
    for name, each in labels.items():
        objections = [
            KeyedObjection(
                concern=objection.summary,
                categories=objection.categories,
                status=objection.status,
                mentions=[(1, line) for line in objection.lines],
            )
            for objection in each.objections
        ]
        borderline = [(1, line) for line in each.borderline]
        key = Key(sellers=each.sellers, dates=[any_day], objections=objections, borderline=borderline)
        deals.append(KeyedDeal(name, key, (_call(folder, name, any_day),), ()))
    return deals


def _call(folder: Path, stem: str, date: dt.date) -> KeyedCall:
    file = file_named(folder, stem)
    if file is None:
        raise InputError(f"The key in {folder} expects a call named {stem}.txt; add it, or correct the key.")
    return KeyedCall(file, date, read_file(file))


def file_named(folder: Path, stem: str) -> Path | None:
    return next((file for file in sorted(folder.iterdir()) if file.stem == stem and file.is_file()), None)


def parsed(file: Path, adapter: TypeAdapter[Parsed]) -> Parsed:
    try:
        return adapter.validate_json(decode_text(load_bytes(file), str(file)))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the file"
        raise InputError(f"{file}: {where} is wrong ({first['msg']}); correct it.") from None


def _check(deal: KeyedDeal) -> None:
    """A mistake in a key would otherwise be scored as the product's."""
    sheet = " ".join(deal.sheet_text().casefold().split())
    for objection in deal.key.objections:
        for call, line in objection.mentions:
            if deal.turn_at((call, line)) is None:
                raise InputError(
                    f"The key of {deal.name} names line {line} of call {call}, where no turn starts; "
                    "give the line that has the speaker's name."
                )
        for words in filter(None, [objection.answer, objection.near_miss]):
            if " ".join(words.casefold().split()) not in sheet:
                raise InputError(
                    f'The key of {deal.name} quotes "{words}", which is not in its facts file; copy a few '
                    "words of the fact exactly."
                )
