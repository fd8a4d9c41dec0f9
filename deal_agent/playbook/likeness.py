"""Tells whether a buyer is asking what another once asked."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from deal_agent.facts.near_misses.standards import standards_in
from deal_agent.facts.telling import named_terms, telling_terms
from deal_agent.playbook.model import Rule
from memory.search.words import stem, terms, words

_FEWEST_SHARED = 2
_LATEST_QUESTIONS = 10
_RELATED, _CLOSE = 0.25, 0.5
"""The share of the shorter question's telling words that the two have in common."""

# Each of a deal's concerns is compared with each question in the library.
_remembered = lru_cache(maxsize=16384)
_telling = _remembered(telling_terms)


@dataclass(frozen=True)
class Likeness:
    shared: tuple[str, ...]
    """In the new buyer's own words, so that showing them gives nothing away."""
    is_related: bool
    is_close: bool
    earlier: str
    """What the other buyer asked. It is for a local model to read, and is never shown."""

    def __str__(self) -> str:
        if len(self.shared) < _FEWEST_SHARED:
            return "It is on the same subject as an earlier concern."
        return f"Shares {', '.join(f'“{word}”' for word in self.shared)} with an earlier concern."


def same_question(question: str, rule: Rule, *, on_the_subject: bool = False) -> Likeness:
    """Against the closest of the concerns that the rule was learned from. `on_the_subject` says that the
    rule's answer bears on the question, whatever its words."""
    latest = islice(
        (each for each in reversed(rule.episodes) if each.effect != "weakened"), _LATEST_QUESTIONS
    )
    asked = [
        " ".join(said.quote for said in episode.evidence if said.kind in ("objection", "need"))
        for episode in latest
    ]
    found = [_compare(question, each, rule.phrase, on_the_subject) for each in reversed(asked)]
    return max(found, key=lambda each: (each.is_close, each.is_related, len(each.shared)))


def _compare(question: str, earlier: str, answer: str, on_the_subject: bool) -> Likeness:
    new, old = _telling(question), _telling(earlier)
    known = f"{earlier} {answer}"
    shared = new & _telling(known)
    if not (shared or on_the_subject):
        return Likeness((), is_related=False, is_close=False, earlier=earlier)
    share = len(shared) / max(1, min(len(new), len(old) or len(new)))
    particulars = _particulars(question)
    # "Does it work with SAP?" and "Does it work with Oracle?" differ in the one word that matters.
    same_things = particulars <= _terms_and_particulars(known)
    other_things = bool(particulars) and particulars.isdisjoint(_terms_and_particulars(known))
    names_the_same = bool(particulars) and same_things
    is_related = names_the_same or (len(shared) >= _FEWEST_SHARED and share >= _RELATED)
    is_related = (on_the_subject or (is_related and bool(shared))) and not (
        other_things and _particulars(answer)
    )
    is_close = is_related and same_things and len(shared) >= _FEWEST_SHARED and share >= _CLOSE
    spelled = dict.fromkeys(word for word in words(question) if stem(word) in shared)
    return Likeness(tuple(spelled), is_related, is_close, earlier)


@_remembered
def _terms_and_particulars(text: str) -> set[str]:
    return set(terms(text)) | _particulars(text)


@_remembered
def _particulars(text: str) -> set[str]:
    numbers = {term for term in terms(text) if any(map(str.isdigit, term))}
    return named_terms(text) | numbers | {each.name for each in standards_in(text).values()}
