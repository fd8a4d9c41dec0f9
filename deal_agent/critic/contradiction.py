"""Finds the approved statement that a sentence reverses, or whose figure it gets wrong."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Sequence

from deal_agent.critic.model import Case, Claim, Reason, Source
from deal_agent.critic.propositions import PRICE_WORDS, Proposition, Stems, pieces, read, surroundings, terms
from deal_agent.critic.tracing import excerpt, same_figure, voice_of
from deal_agent.text import assertions
from deal_agent.text.phrases import any_phrase
from deal_agent.text.prose import clauses_in, plain_words, sentences_of
from memory.figures import Figure

_MOST = 0.6
_SHOWN = 200  # characters of the right version
_INCLUDED = re.compile(
    r"""(?P<before>.+?)\ (?:is|are|comes?)\ (?:\w+\ )?(?:included|as\ standard|bundled|thrown\ in|part\ of)\b
    |.*?\b(?:includ(?:es?|ing)|comes?\ with|throw\ in)\ (?P<after>.+)""",
    re.IGNORECASE | re.VERBOSE,
)
_IN_THE_TOTAL = any_phrase(r"total, (?:the|this|that|our) (?:price|quote|figure|proposal)")
# As before the numbers of "FS-200" and "EN 12830", which name a thing and measure nothing.
_ENDS_IN_A_CODE = re.compile(r"\b[A-Z]{2,}[ -]$")
_BASIS = re.compile(
    r"""\ (?:(?:per|a|each)\ \w+\ )?(?:(?:per|a|each|every)\ (?P<period>day|week|month|year)\b
    |(?P<term>over\ [\w-]+\ (?:month|year)s)|(?P<once>paid\ once|one-(?:off|time)))""",
    re.IGNORECASE | re.VERBOSE,
)


def consistent(case: Case) -> Iterator[Reason]:
    """An offer is held to every approved fact, whether it cites it or not."""
    if offers := list(reworded_offers(case)):
        approved = approved_statements(case.sources.values(), case.today)
        for claim, sentence in offers:
            if right := contradicted(read(sentence, case.today), approved, case.today):
                yield contradiction(claim, sentence, right.text)


def reworded_offers(case: Case) -> Iterator[tuple[Claim, str]]:
    """The sentences that offer something in other words than a source's. Code fills a table's rows."""
    for claim in case.claims:
        if claim.voice in ("offer", "need") and " | " not in claim.text:
            cited = " ".join(plain_words(each.text) for each in case.cited_by(claim) if _is_approved(each))
            for sentence in sentences_of(claim.text):
                offers = all(voice_of(claim, each) == "offer" for each in clauses_in(sentence))
                if offers and plain_words(sentence) not in cited and sentence not in case.faithful:
                    yield claim, sentence


def approved_statements(sources: Iterable[Source], day: dt.date) -> list[Proposition]:
    texts = (each for source in sources if _is_approved(source) for each in sentences_of(source.text))
    return [read(text, day) for text in dict.fromkeys(texts)]


def contradiction(claim: Claim, sentence: str, right: str) -> Reason:
    message = f"{excerpt(sentence, _SHOWN)} differs from what is approved: {excerpt(right, _SHOWN)}."
    return Reason(check="contradiction", severity="reject", message=message, claim=claim.id)


def contradicted(said: Proposition, approved: Sequence[Proposition], day: dt.date) -> Proposition | None:
    related = sorted(
        (each for each in approved if each.terms & said.terms or any(map(each.gives, said.figures))),
        key=lambda each: -likeness(said, each),
    )
    checks = (_affirms_a_limit, _denies_a_fact, _includes_an_extra, _misplaces_a_figure)
    return next((right for check in checks for right in check(said, related, day)), None)


def likeness(first: Proposition, second: Proposition) -> float:
    """From 0 to 1, by their words. Figures only break ties."""
    shared = len(first.terms & second.terms) + sum(map(second.gives, first.figures)) / 100
    return shared / max(1, len(first.terms | second.terms))


def _is_approved(source: Source) -> bool:
    return source.kind in ("fact", "figure") and not source.internal and source.side is None


def _most_of(some: Stems, within: Stems) -> bool:
    return bool(some) and len(some & within) >= _MOST * len(some)


def _affirms_a_limit(
    said: Proposition, related: Sequence[Proposition], day: dt.date
) -> Iterator[Proposition]:
    denied_too = {term for denial in said.denials for term in denial.denied}
    for fact in related:
        for denial in fact.denials:
            named = denial.denied & assertions.standards(fact.text).keys()
            is_affirmed = named <= said.affirmed if named else _most_of(denial.denied, said.affirmed)
            # One word in common is chance, unless it is said of the same thing.
            same_subject = (
                not denial.subject or _most_of(denial.subject, said.terms) or said.terms <= fact.terms
            )
            if not is_affirmed or denied_too & denial.denied or not (len(denial.denied) > 1 or same_subject):
                continue
            at_issue = said.affirmed & (denial.denied | denial.subject)
            if not any(
                at_issue <= each.affirmed and _most_of(said.affirmed, each.affirmed) for each in related
            ):
                yield fact


def _denies_a_fact(said: Proposition, related: Sequence[Proposition], day: dt.date) -> Iterator[Proposition]:
    for denial in said.denials:
        if any(denial.denied & other.denied for each in related for other in each.denials):
            continue
        for fact in related:
            is_the_same = said.terms <= fact.terms and all(map(fact.gives, said.figures))
            if is_the_same and denial.denied <= fact.affirmed and _most_of(fact.terms, said.terms):
                yield fact


def _includes_an_extra(
    said: Proposition, related: Sequence[Proposition], day: dt.date
) -> Iterator[Proposition]:
    """What has a price of its own is not included, unless it is in the total or a fact says so."""
    for found in filter(None, map(_INCLUDED.match, pieces(said.text))):
        thing = terms(found["before"] or found["after"], day) - PRICE_WORDS
        if not thing or not thing <= said.affirmed or any(each.kind == "money" for each in said.figures):
            continue
        if any(thing <= _included_by(each, day) for each in related) or _IN_THE_TOTAL.search(said.text):
            continue
        for fact in related:
            priced = (before for figure, before, _ in surroundings(fact) if figure.kind == "money")
            if any(thing <= terms(each, day) for each in priced):
                yield fact


def _included_by(fact: Proposition, day: dt.date) -> Stems:
    if assertions.FREE in assertions.concessions(fact.text):
        return fact.affirmed
    found = filter(None, map(_INCLUDED.match, pieces(fact.text)))
    return fact.affirmed & terms(" ".join(each["before"] or each["after"] for each in found), day)


def _misplaces_a_figure(
    said: Proposition, related: Sequence[Proposition], day: dt.date
) -> Iterator[Proposition]:
    """The figure is approved, but on another basis, or for another part of the same sentence."""
    for figure, before, after in surroundings(said):
        if figure.kind == "count" and _ENDS_IN_A_CODE.search(before):
            continue
        places = [
            (fact, following)
            for fact in related
            for given, _, following in surroundings(fact)
            if given.kind == figure.kind and same_figure(figure, given)
        ]
        if figure.kind == "money" and (basis := _basis(after)):
            bases = {_basis(following) for _, following in places}
            if bases - {None} and basis not in bases:
                yield next(fact for fact, following in places if _basis(following))
        words = _beside(before, after, day)
        if places and all(_belongs_to_another(figure, words, fact, day) for fact, _ in places):
            yield places[0][0]


def _basis(after: str) -> str | None:
    found = _BASIS.match(after)
    return found and (found["period"] or found.lastgroup or "").lower()


def _beside(before: str, after: str, day: dt.date) -> Stems:
    ends = r"[,;:|(]| and | or | to "
    return terms(f"{re.split(ends, before)[-1]} {re.split(ends, after)[0]}", day)


def _belongs_to_another(figure: Figure, words: Stems, fact: Proposition, day: dt.date) -> bool:
    fits = [
        (len(words & _beside(before, after, day)), same_figure(figure, given))
        for given, before, after in surroundings(fact)
        if given.kind == figure.kind
    ]
    return not max(fits)[1] and not any(fit for fit, is_same in fits if is_same)
