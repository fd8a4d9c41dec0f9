"""Describes each pairing of a concern and a fact in numbers, for the ranker."""

import datetime as dt
import math
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from deal_agent.facts.clauses import affirmed
from deal_agent.facts.concerns import Concern
from deal_agent.facts.near_misses.standards import standards_in
from deal_agent.facts.near_misses.thresholds import compare
from deal_agent.facts.telling import named_terms, telling_terms
from deal_agent.reader.arrays import Floats
from deal_agent.reader.vectors import unpack
from deal_agent.text.phrases import any_phrase
from memory import CATEGORIES
from memory.facts import Fact
from memory.figures import find_figures
from memory.search.words import terms

Embed = Callable[[Sequence[str]], Floats]

_QUOTES_COMPARED = 4
_WORDS_READ = 40
_TOO_DEAR = any_phrase(
    r"""budget\w*, afford, ceiling, expensive, cheaper, too (?:much|high|dear|steep), discount, come down
    set aside, thousand, grand, [$£€][\d,.]+k?, above, over what, more than (?:we|I)"""
)
_DELIVERY = any_phrase(
    r"""implement\w*, deploy\w*, install\w*, roll(?:ed)?[- ]?outs?, live, lead[- ]times?, onboard\w*
    set[- ]?up, up and running, commission\w*, launch\w*, mobili[sz]\w+, operational, deliver(?:y|ies|ed)
    ships?, shipped, migrations?, takes?
    (?:from|of|after) (?:\w+ ){0,2}(?:sign\w+|contract|order|kick-?off)"""
)
_CONCESSION = any_phrase(
    r"discount\w*, \d+ ?% (?:off|below|less|lower), reduc\w+, lowers?, waive[sd], rebates?"
)


class Sheet:
    """The facts, with everything about them that no concern changes."""

    def __init__(
        self, facts: Sequence[Fact], embed: Embed | None, asked: Mapping[Fact, str] | None = None
    ) -> None:
        """A fact is also found by what it has answered before, `asked`: buyers talk more like one another
        than like a sheet. Its figures and standards are only ever its own."""
        self.facts = facts
        self._embed = embed
        texts = [fact.text for fact in facts]
        found_by = [f"{each.text} {(asked or {}).get(each, '')}".strip() for each in facts]
        self._terms = [set(terms(text)) for text in found_by]
        self._frequency = Counter(term for each in self._terms for term in each)
        # A heading such as "Support" says what a terse bullet is about.
        self.subjects = np.array(
            [subjects_of(f"{text} {fact.section or ''}") for fact, text in zip(facts, found_by, strict=True)]
        )
        self._standards = [set(standards_in(text)) for text in texts]
        self._kinds = [_kinds_of_figure(text) for text in texts]
        self.lead_times = {
            fact
            for fact, kinds in zip(facts, self._kinds, strict=True)
            if "duration" in kinds and _DELIVERY.search(f"{fact.text} {fact.section or ''}")
        }
        self._is_concession = [bool(_CONCESSION.search(text)) for text in texts]
        self.vectors = self._embed(found_by) if self._embed else None

    def features(self, concern: Concern) -> Floats:
        """A row for each fact. Those from the embedder come last, and only if there is one."""
        columns = [*self._words(concern), *self._subjects(concern), *self._figures(concern)]
        if self._embed and self.vectors is not None:
            columns += _meaning(concern, self.vectors, self._embed)
        return np.array(columns, dtype=np.float32).T

    def nearest_words(self, concern: Concern, fact: Fact) -> str:
        """A short passage of the buyer's quotes: those nearest the fact, in the order said."""
        quotes = concern.quotes[-_QUOTES_COMPARED:]
        if len(quotes) == 1 or self._embed is None:
            return quotes[-1]
        nearest = np.argsort(-self._embed(quotes) @ self._embed([fact.text])[0], kind="stable")
        lengths = np.cumsum([len(quotes[at].split()) for at in nearest])
        return " ".join(quotes[at] for at in sorted({nearest[0], *nearest[lengths <= _WORDS_READ]}))

    def nearest_facts(self, concern: Concern) -> list[Fact]:
        """By meaning alone, to the concern with its replies. None without an embedder."""
        if self._embed is None or self.vectors is None:
            return []
        closeness = self.vectors @ self._embed([" ".join([concern.text, *concern.context])])[0]
        return [self.facts[at] for at in np.argsort(-closeness, kind="stable")]

    def _words(self, concern: Concern) -> list[Sequence[float]]:
        said = telling_terms(concern.text)
        context = telling_terms(" ".join(concern.context)) - said
        named = named_terms(concern.text)
        return [
            [math.log1p(self._overlap(each, fact)) for fact in self._terms] for each in (said, context, named)
        ]

    def _overlap(self, said: set[str], fact: set[str]) -> float:
        """A word that few facts use counts for more."""
        return sum(1 / self._frequency[term] for term in said & fact)

    def _subjects(self, concern: Concern) -> list[Sequence[float]]:
        rarity = 1 / np.sqrt(np.maximum(self.subjects.sum(axis=0), 1))
        said, context = subjects_of(concern.text), subjects_of(" ".join(concern.context))
        usual = _usual_subjects()[CATEGORIES.index(concern.category)] if concern.category else said
        return [
            np.log1p(self.subjects @ (said * rarity)).tolist(),
            np.log1p(self.subjects @ (said * usual)).tolist(),
            np.log1p(self.subjects @ (context * rarity)).tolist(),
            (self.subjects * usual).max(axis=1).tolist(),
        ]

    def _figures(self, concern: Concern) -> list[Sequence[float]]:
        standards = set(standards_in(concern.text))
        about_price = concern.category == "price"
        said = _kinds_of_figure(concern.text)
        has_budget = about_price and bool(said & {"money", "count"})
        # The list price is what they object to, so it is seldom the answer.
        too_dear = about_price and (has_budget or bool(_TOO_DEAR.search(concern.text)))
        has_deadline = concern.category == "timeline" and bool(said & {"date", "duration"})
        return [
            [concern.category == "timeline" and fact in self.lead_times for fact in self.facts],
            [has_deadline and fact in self.lead_times for fact in self.facts],
            [has_deadline and "duration" in kinds for kinds in self._kinds],
            [too_dear and each for each in self._is_concession],
            [about_price and bool(kinds & {"money", "percent"}) for kinds in self._kinds],
            [has_budget and bool(kinds & {"money", "percent"}) for kinds in self._kinds],
            [bool(standards & ours) for ours in self._standards],
            [
                bool(kinds) and bool(compare(concern.text, affirmed(fact.text)))
                for fact, kinds in zip(self.facts, self._kinds, strict=True)
            ],
        ]


def _kinds_of_figure(text: str) -> set[str]:
    return {each.kind for each in find_figures(text, dt.date(2000, 1, 1))}


def _meaning(concern: Concern, facts: Floats, embed: Embed) -> list[Sequence[float]]:
    whole = embed([concern.text])[0]
    quotes = embed(concern.quotes[-_QUOTES_COMPARED:])
    context = embed([" ".join(concern.context)])[0] if concern.context else np.zeros_like(whole)
    lead_ins = [rows[1] for rows in map(unpack, concern.vectors) if rows is not None]
    topic = embed([_TOPICS[concern.category]])[0] if concern.category else whole
    # These only tell one fact from another, so that a concern is no likelier answered for having a reply.
    distinctive = facts - facts.mean(axis=0)
    similarities = (
        facts @ whole,
        (facts @ quotes.T).max(axis=1),
        (facts @ quotes.T).mean(axis=1),
        distinctive @ context,
        distinctive @ (np.mean(lead_ins, axis=0) if lead_ins else np.zeros_like(whole)),
        facts @ topic,
        # A fact that resembles everything on the sheet resembles every concern too.
        (facts @ facts.sum(axis=0) - 1) / max(len(facts) - 1, 1),
    )
    return [(5 * each).tolist() for each in similarities]


_TOPICS = {
    "price": "Price, discount, fees and payment terms.",
    "competitor": "Compared with competitors and alternatives.",
    "security": "Security, privacy and compliance certification.",
    "technical": "Integration, migration, features and performance.",
    "timeline": "Implementation and delivery take weeks from order to go-live.",
    "authority": "Procurement and approval process.",
    "legal": "Contract terms, termination, liability and service level agreement.",
    "adoption": "Training and onboarding help for staff.",
    "trust": "Customer references, track record and support.",
}


@lru_cache(maxsize=8192)
def subjects_of(text: str) -> Floats:
    return np.array([bool(cues.search(text)) for _, cues in _subjects()], dtype=np.float32)


@cache
def _subjects() -> list[tuple[str, re.Pattern[str]]]:
    """Each subject's cues, with the category that it belongs to."""
    listed = tomllib.loads(Path(__file__).with_name("subjects.toml").read_text(encoding="utf-8"))
    return [
        (category, re.compile(r"(?<!\w)(?:" + "|".join(re.split(r",\s+|\n\s*", cues)) + ")", re.IGNORECASE))
        for category, subjects in listed.items()
        for cues in subjects.values()
    ]


@cache
def _usual_subjects() -> Floats:
    return np.array([[owner == each for owner, _ in _subjects()] for each in CATEGORIES], dtype=np.float32)
