"""Which earlier mention each remark belongs with. A call's links are worked out once, and then stored."""

import hashlib
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from memory.model import Call, Evidence, Linker, Span
from memory.record import Record


class Link(Record):
    """From an objection or an acceptance to the latest mention of a concern, by their ids."""

    remark: str
    about: str
    chance: float
    sure: bool


class CallLinks(Record):
    basis: str = ""
    """A digest of the deal's remarks up to the end of this call. The links hold for as long as it does."""
    links: tuple[Link, ...] = ()


class Refusal(Record):
    """A person said that these words are not about that concern. It points at words, to outlive a re-read."""

    kind: Literal["objection", "acceptance"]
    remark: Span
    about: Span


class Doubt(NamedTuple):
    """The remark may repeat, or may settle, the concern of this mention."""

    remark: Evidence
    about: Evidence
    chance: float


@dataclass
class Links:
    """One fold's links: the stored ones where they still hold, and the linker's for the rest."""

    calls: Sequence[Call]
    linker: Linker
    first_linker: Linker
    stored: Mapping[str, CallLinks]
    """By call id. Only a call that the first release read has no entry."""
    refusals: Sequence[Refusal] = ()
    fresh: dict[str, CallLinks] = field(default_factory=dict)
    """Those that this fold had to work out."""

    def in_turn(self, spoken: Sequence[Evidence]) -> Iterator[tuple[Evidence, Sequence[Link] | None]]:
        """Each remark with its stored links, or with None if they have yet to be found."""
        digest = hashlib.sha256()
        for call_id, group in groupby(spoken, key=lambda each: each.call):
            remarks = list(group)
            digest.update("".join(map(_identity, remarks)).encode())
            basis, stored = digest.hexdigest()[:16], self.stored.get(call_id)
            if stored and stored.basis == basis:
                yield from (
                    (each, [link for link in stored.links if link.remark == each.id]) for each in remarks
                )
                continue
            if stored:
                self.fresh[call_id] = CallLinks(basis=basis)
            yield from ((each, None) for each in remarks)

    def find(
        self, remark: Evidence, threads: Sequence[Sequence[Evidence]], settled: Container[int]
    ) -> list[Link]:
        linker = self.linker if remark.call in self.stored else self.first_linker
        found = [
            Link(remark=remark.id, about=threads[thread][-1].id, chance=round(chance, 3), sure=sure)
            for thread, chance, sure in linker.guesses(
                remark, threads, {call.id: call for call in self.calls}, settled
            )
        ]
        if so_far := self.fresh.get(remark.call):
            self.fresh[remark.call] = CallLinks(basis=so_far.basis, links=(*so_far.links, *found))
        return found


def _identity(remark: Evidence) -> str:
    hint = remark.about and (remark.about.call_id, remark.about.turn, remark.about.start)
    return f"{remark.id} {remark.turn} {remark.start} {remark.end} {remark.category} {hint};"
