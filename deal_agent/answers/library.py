"""The answers that people have accepted, kept for the next buyer who asks. They are the playbook's."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from deal_agent.answers.decisions import Answered, answer_concern
from deal_agent.errors import InputError
from deal_agent.playbook.episodes import catch_up
from deal_agent.playbook.model import Rule
from deal_agent.playbook.store import Playbook
from deal_agent.playbook.teaching import edit_rule, renew_rule, retire_rule
from deal_agent.remedies import Action, Remedy
from deal_agent.workspace import Workspace
from memory import Category, Record
from memory.facts import Fact, FactStore
from memory.search.words import terms

_REVIEW_AFTER = dt.timedelta(days=180)


class LibraryAnswer(Record):
    """It holds nothing of the deals that it was given in."""

    id: str
    text: str
    verdict: Literal["meets", "falls short", "cannot"]
    category: Category | None
    facts: tuple[str, ...]
    """The ids of the facts that it rests on. It lapses with any of them."""
    is_quoted: bool
    """Its words are those of facts that hold for every deal."""
    accepted_by: str | None
    accepted_on: dt.date
    review_on: dt.date
    is_due: bool
    deals: int
    """How many it was accepted in."""


class Library(Record):
    answers: tuple[LibraryAnswer, ...]


@dataclass(frozen=True)
class Precedent:
    """An answer from the library, offered for one concern."""

    answer: LibraryAnswer
    is_sure: bool
    """Its verdict seems to hold for this concern too, and it is not due for review."""
    is_doubted: bool = False
    """It met the earlier need, and this one may ask for more."""


def list_answers(workspace: Workspace, search: str | None = None, *, due: bool = False) -> Library:
    """The most used first. `search` looks in the answers and in what the buyers asked."""
    wanted = set(terms(search or ""))
    hits = {answer: len(wanted & _terms_of(rule)) for rule, answer in whole_library(workspace)}
    found = [each for each in hits if (hits[each] or not search) and (each.is_due or not due)]
    return Library(answers=tuple(sorted(found, key=lambda each: (-hits[each], -each.deals))))


def whole_library(workspace: Workspace) -> list[tuple[Rule, LibraryAnswer]]:
    catch_up(workspace)
    return standing_answers(workspace, Playbook(workspace).in_force(None, "answer"))


def standing_answers(workspace: Workspace, rules: Sequence[Rule]) -> list[tuple[Rule, LibraryAnswer]]:
    """Each with its rule, whose episodes hold what the buyers asked."""
    answers = [rule for rule in rules if rule.kind == "answer"]
    given = {i for rule in answers for each in rule.cited("answer") for i in each.facts or (each.about,) if i}
    today, facts = workspace.today(), FactStore(workspace.database).named(given)
    standing = {fact.id: fact for fact in facts if fact.holds_on(today) and not fact.internal}
    return [(r, _answer(r, under, today)) for r in answers if (under := _facts_under(r, standing))]


def reuse_answers(workspace: Workspace, pairs: Sequence[str]) -> list[Answered]:
    """Accept all of these, or none. A pair is a concern's id and an answer's, as in "o-7k3f9q=r-2m8x4d"."""
    library, answered = {each.id: each for each in list_answers(workspace).answers}, []
    with workspace.database.write():
        for pair in pairs:
            concern, joined, answer_id = pair.partition("=")
            if not joined:
                raise InputError(f'"{pair}" is no pair; join the id of a concern and of an answer with "=".')
            answer = _named(library, answer_id)
            words = " ".join(answer.facts) if answer.is_quoted else answer.text
            answered.append(answer_concern(workspace, concern, words, answer.verdict))
    return answered


def edit_answer(workspace: Workspace, answer_id: str, text: str) -> LibraryAnswer:
    """Deals that have accepted it keep the words that they accepted."""
    edit_rule(workspace, _get(workspace, answer_id).id, text)
    return _get(workspace, answer_id)


def renew_answer(workspace: Workspace, answer_id: str) -> LibraryAnswer:
    renew_rule(workspace, _get(workspace, answer_id).id)
    return _get(workspace, answer_id)


def retire_answer(workspace: Workspace, answer_id: str) -> LibraryAnswer:
    answer = _get(workspace, answer_id)
    retire_rule(workspace, answer.id)
    return answer


def _get(workspace: Workspace, answer_id: str) -> LibraryAnswer:
    return _named({each.id: each for each in list_answers(workspace).answers}, answer_id)


def _named(library: Mapping[str, LibraryAnswer], answer_id: str) -> LibraryAnswer:
    if answer := library.get(answer_id.strip().lower()):
        return answer
    raise InputError(
        f'The library has no answer "{answer_id}"; check the id against the list.',
        Remedy("List the answers", Action.LIST_ANSWERS),
    )


def _facts_under(rule: Rule, standing: Mapping[str, Fact]) -> list[Fact]:
    """Those that it was given as, in the widest form that still holds."""
    given = (each.facts or (each.about,) for each in rule.cited("answer") if each.effect != "weakened")
    whole = [[standing[i] for i in ids if i] for ids in given if all(i in standing for i in ids)]
    return min(whole, key=lambda facts: any(fact.deal_id for fact in facts), default=[])


def _answer(rule: Rule, facts: Sequence[Fact], today: dt.date) -> LibraryAnswer:
    last = [each for each in rule.episodes if each.effect != "weakened"][-1]
    review_on = min([last.date + _REVIEW_AFTER, *(fact.valid_until for fact in facts if fact.valid_until)])
    is_for_all = not any(fact.deal_id or fact.answers for fact in facts)
    return LibraryAnswer(
        id=rule.id,
        text=rule.phrase,
        verdict="meets" if rule.meets else "falls short" if rule.in_part else "cannot",
        category=rule.category,
        facts=tuple(fact.id for fact in facts),
        is_quoted=is_for_all and rule.phrase == " ".join(fact.text for fact in facts),
        accepted_by=last.by,
        accepted_on=last.date,
        review_on=review_on,
        is_due=review_on <= today,
        deals=len(rule.taught_in - {None}),
    )


def _terms_of(rule: Rule) -> set[str]:
    asked = (said.quote for episode in rule.episodes for said in episode.evidence)
    return set(terms(" ".join([rule.phrase, rule.category or "", *asked])))
