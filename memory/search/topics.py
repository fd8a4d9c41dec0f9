"""The everyday words for each category, so that "pricing" finds "the envelope is now ninety-five"."""

from collections.abc import Iterable, Mapping

from memory.model import Category
from memory.search.words import stems

# A name asks for the whole category. A related word asks for one thing that tends to be filed under it.
_NAMES: Mapping[Category, frozenset[str]] = {
    "price": stems("price cost budget money commercials expensive afford"),
    "competitor": stems("competitor competition compete rival alternative incumbent"),
    "security": stems("security privacy compliance infosec"),
    "technical": stems("technical tech"),
    "timeline": stems("timeline deadline timing timeframe timescale"),
    "authority": stems("authority approval approve signoff decide decision"),
    "legal": stems("legal contract contractual"),
    "adoption": stems("adoption rollout"),
    "trust": stems("trust credibility"),
}
_RELATED: Mapping[Category, frozenset[str]] = {
    "price": stems("discount payment roi fee invoice cheaper spend quote"),
    "competitor": stems("vendor supplier evaluating"),
    "security": stems("certification gdpr soc hipaa encryption residency breach"),
    "technical": stems("integration feature performance migration api"),
    "timeline": stems("live launch delay schedule"),
    "authority": stems("sign signature procurement board"),
    "legal": stems("liability sla clause indemnity termination"),
    "adoption": stems("training onboarding resistance staffing"),
    "trust": stems("reference proof reputation"),
}

CATEGORY_NAMES = frozenset[str]().union(*_NAMES.values())
OBJECTION_WORDS = stems("objection concern worry pushback blocker obstacle hesitation doubt problem issue")


def categories_named(terms: Iterable[str]) -> frozenset[Category]:
    return _among(_NAMES, set(terms))


def categories_related(terms: Iterable[str]) -> frozenset[Category]:
    return _among(_RELATED, set(terms))


def _among(vocabulary: Mapping[Category, frozenset[str]], terms: set[str]) -> frozenset[Category]:
    return frozenset(category for category, known in vocabulary.items() if known & terms)
