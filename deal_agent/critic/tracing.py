"""Traces every figure, date, certification, name and promise to a source that is allowed to support it."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from deal_agent.critic.model import Case, Claim, Reason, Severity, Source, Voice
from deal_agent.critic.units import nouns_after
from deal_agent.text import assertions
from deal_agent.text.prose import (
    clauses_in,
    content_stems,
    names_in,
    plain_words,
    sentences_of,
    subject_stems,
)
from deal_agent.text.qualifiers import has_price
from memory.figures import Figure, find_figures
from memory.units import same_unit

# Twelve months are 360 days to the parser, and a year is 365.
_SAME_DURATION = Decimal("0.015")
_LEAST_SUPPORT = 0.25
_SHOWN = 70  # characters


def traced(case: Case) -> Iterator[Reason]:
    for claim in case.claims:
        if claim.voice in ("label", "quote"):
            continue
        cited = case.cited_by(claim)
        approved = (source for source in cited if source.kind in ("fact", "figure"))
        word_for_word = {plain_words(each) for source in approved for each in sentences_of(source.text)}
        for sentence in sentences_of(claim.text):
            if plain_words(sentence) not in word_for_word:
                for clause in clauses_in(sentence):
                    yield from _Clause(case, claim, clause, voice_of(claim, clause), cited).faults()


@lru_cache(maxsize=4096)
def figures_in(text: str, day: dt.date) -> Sequence[Figure]:
    """Less the "2" of "SOC 2", and the "one" of ordinary speech."""
    found = find_figures(assertions.without_standards(text), day)
    return [figure for figure in found if figure.text.lower() != "one"]


def same_figure(stated: Figure, given: Figure) -> bool:
    if stated.kind == given.kind == "date":
        same_year = stated.day.year == given.day.year or not re.search(r"20\d\d", stated.text)
        same_day = (stated.day.day == given.day.day and given.unit == "day") or stated.unit != "day"
        return same_year and stated.day.month == given.day.month and same_day
    if stated.kind == given.kind == "duration":
        return abs(stated.value - given.value) <= given.value * _SAME_DURATION
    if stated.kind == given.kind == "money" and stated.unit and given.unit and stated.unit != given.unit:
        return False
    return stated.value == given.value and (stated.kind == given.kind or stated.kind == "count")


def _counts_another_thing(stated: Figure, claim: str, given: Figure, source: str) -> bool:
    """ "Ten stores" does not rest on "ten sensors", or on "10%"."""
    ours, theirs = (
        [noun for noun in nouns_after(text, figure.end) if noun.endswith("s")]
        for text, figure in ((claim, stated), (source, given))
    )
    if stated.kind != "count" or not ours:
        return False
    if given.kind in ("money", "percent"):
        return True
    return given.kind == "count" and bool(theirs) and not same_unit(ours[0], theirs[0])


def voice_of(claim: Claim, clause: str) -> Voice:
    """The words outrank the claim's own label, or a promise could be filed as the buyer's need."""
    if claim.voice == "report":
        return "report"
    if assertions.attributes(clause) or assertions.only_admits(clause):
        return "need"
    return "offer" if assertions.speaks_for_seller(clause) else claim.voice


def _can_support(source: Source, voice: Voice) -> bool:
    if voice == "report":
        return True
    if source.superseded or source.internal:
        return False
    if source.side == "buyer":
        return voice == "need"
    return source.kind in ("fact", "figure")


@dataclass
class _Clause:
    case: Case
    claim: Claim
    text: str
    voice: Voice
    cited: Sequence[Source]

    def __post_init__(self) -> None:
        self.allowed = [source for source in self.cited if _can_support(source, self.voice)]
        # "Type II is on the roadmap" names Type II, and is no ground for offering it.
        parts = (part for source in self.allowed for part in clauses_in(source.text))
        affirms = self.voice == "offer" and not assertions.limits(self.text)
        self.grounds = "\n".join(part for part in parts if not (affirms and assertions.limits(part)))

    def faults(self) -> Iterator[Reason]:
        found = [*self._figures(), *self._certifications(), *self._names(), *self._concessions()]
        yield from found
        if all(reason.severity == "note" for reason in found):
            yield from self._promise()

    def _figures(self) -> Iterator[Reason]:
        for figure in figures_in(self.text, self.case.today):
            if not any(self._gives(source, figure) for source in self.allowed):
                elsewhere = [each for each in self.case.sources.values() if self._gives(each, figure)]
                minor = figure.kind == "count" and self.voice != "offer"
                severity: Severity = "revise" if minor else "reject"
                yield self._untraced(
                    "figure", figure.text, elsewhere, severity, can_change=figure.kind != "count"
                )

    def _gives(self, source: Source, stated: Figure) -> bool:
        # As in "868 MHz" or "CL-4 gateway", where the number is part of a name and counts nothing.
        with_next = plain_words(self.text[stated.start :]).split()[: len(stated.text.split()) + 1]
        is_named = stated.kind == "count" and with_next[-1:] != plain_words(stated.text).split()[-1:]
        if is_named and f" {' '.join(with_next)} " in f" {plain_words(source.text)} ":
            return True
        for given in figures_in(source.text, source.date or self.case.today):
            # People say "sixty thousand" and leave out the currency.
            spoken = source.kind == "evidence" and (stated.kind, given.kind) == ("money", "count")
            if spoken and stated.value in (given.value, given.value * 1000):
                return True
            if same_figure(stated, given) and not _counts_another_thing(
                stated, self.text, given, source.text
            ):
                return True
        return False

    def _certifications(self) -> Iterator[Reason]:
        held = assertions.standards(self.grounds)
        for key, written in assertions.standards(self.text).items():
            if not any(each.startswith(key) for each in held):
                elsewhere = [s for s in self.case.sources.values() if key in assertions.standards(s.text)]
                yield self._untraced("certification", written, elsewhere, "reject")

    def _names(self) -> Iterator[Reason]:
        known = set(plain_words(" ".join([self.grounds, *self.case.names])).split())
        for name in dict.fromkeys(names_in(assertions.without_standards(self.text))):
            word = name.casefold()
            if known.isdisjoint({word, word.removesuffix("s"), f"{word}s"}):
                elsewhere = [s for s in self.case.sources.values() if word in plain_words(s.text).split()]
                yield self._untraced("name", name, elsewhere, "reject" if self.voice == "offer" else "note")

    def _concessions(self) -> Iterator[Reason]:
        for concession in sorted(assertions.concessions(self.text) if self.voice == "offer" else ()):
            giving = [
                part for part in self.grounds.splitlines() if concession in assertions.concessions(part)
            ]
            if not giving or (concession == assertions.FREE and self._frees_something_else(giving)):
                yield self._reason("concession", "reject", f"offers {concession} that no approved fact gives")

    def _frees_something_else(self, giving: Sequence[str]) -> bool:
        """Free replacements are no ground for free installation."""
        about = subject_stems(self.text) - content_stems(" ".join(["free charge", *self.case.names]))
        granted = subject_stems(" ".join(giving))
        facts = (source.text for source in self.case.sources.values() if source.kind == "fact")
        charged = {
            word for text in facts if has_price(text) for word in subject_stems(text.partition(" — ")[0])
        }
        return bool(about) and (about.isdisjoint(granted) or bool((about - granted) & charged))

    def _promise(self) -> Iterator[Reason]:
        if self.voice != "offer" or any(self.text in sentence for sentence in self.case.faithful):
            return
        about = content_stems(self.text) - content_stems(" ".join(self.case.names))
        supported = about & content_stems(self.grounds)
        for side, whose in (("buyer", "the buyer's wish"), ("seller", "a remark on a call")):
            spoken = (each for each in self.case.sources.values() if each.side == side)
            if any(self._borrows(about - supported, each, len(supported)) for each in spoken):
                yield self._reason("promise", "reject", f"turns {whose} into a promise that no fact supports")
                return
        commits = assertions.commits(self.text) and not self.text.endswith("?")
        if commits and about and len(supported) < _LEAST_SUPPORT * len(about):
            yield self._reason("promise", "revise", "is not supported by an approved fact")

    def _borrows(self, words: frozenset[str], spoken: Source, supported: int) -> bool:
        """One word in common with an uncited remark is chance."""
        borrowed = len(words & content_stems(spoken.text))
        return borrowed > supported and (borrowed > 1 or spoken in self.cited)

    def _untraced(
        self,
        check: str,
        item: str,
        elsewhere: Sequence[Source],
        severity: Severity,
        *,
        can_change: bool = False,
    ) -> Reason:
        """Only an amount, a period or a date is superseded, and not every word of the remark that gave it."""
        spoken = [source for source in elsewhere if not _can_support(source, self.voice)]
        if not elsewhere:
            why = "which is in no source"
        elif len(spoken) < len(elsewhere):
            why = "which the sources for this statement do not give"
        elif can_change and any(source.superseded for source in spoken):
            why = "which the buyer has since changed"
        elif all(source.internal for source in spoken):
            why = "which is internal"
        elif any(source.side == "buyer" for source in spoken):
            why = "which the buyer said, and no approved fact offers"
        else:
            why = "which was said to the buyer, but is not an approved fact"
        return self._reason(check, severity, f"states {item}, {why}")

    def _reason(self, check: str, severity: Severity, fault: str) -> Reason:
        return Reason(
            check=check, severity=severity, message=f"{excerpt(self.text)} {fault}.", claim=self.claim.id
        )


def excerpt(text: str, most: int = _SHOWN) -> str:
    """Enough of a passage, in quotation marks, to find it by."""
    text = " ".join(text.split()).rstrip(".")
    return f"“{text if len(text) <= most else text[:most].rsplit(' ', 1)[0] + '…'}”"
