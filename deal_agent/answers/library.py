"""The answers that people have accepted, kept for the next buyer who asks. They are the playbook's."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from deal_agent.answers.decisions import Answered, answer_concern, concern_named
from deal_agent.errors import InputError
from deal_agent.playbook.episodes import catch_up
from deal_agent.playbook.model import Rule
from deal_agent.playbook.store import Playbook
from deal_agent.playbook.teaching import edit_rule, renew_rule, retire_rule
from deal_agent.remedies import Action, Remedy
from deal_agent.workspace import Workspace
from memory import Category, Deal, Record
from memory.entries import Entries
from memory.facts import Fact, FactStore
from memory.search.words import terms

_REVIEW_AFTER = dt.timedelta(days=180)


class LibraryAnswer(Record):
    """It holds nothing of the deals that it was given in."""

    id: str
    text: str
    verdict: Literal["meets", "falls short", "cannot", "left out"]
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
    facts: Sequence[Fact]
    """As this deal would state it."""
    holds: bool
    """Its verdict seems right for this concern too, which may ask for more than the earlier one, or less."""
    heading: str | None
    """What it was accepted under, if that gives nothing away."""


class _Struck(Record):
    answer: str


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
    under = ((rule, _facts_under(rule, standing)) for rule in answers)
    return [(rule, _answer(rule, facts, today)) for rule, facts in under if facts or rule.left_out]


def reuse_answer(workspace: Workspace, concern: str, answer: LibraryAnswer) -> Answered:
    words = " ".join(answer.facts) if answer.is_quoted else answer.text
    return answer_concern(workspace, concern, None if answer.verdict == "left out" else words, answer.verdict)


def strike_answer(workspace: Workspace, concern_id: str, answer: LibraryAnswer) -> None:
    """It does not hold for this concern, and is never again put first for it."""
    deal, concern = concern_named(workspace, concern_id)
    _strikes(workspace).add(concern.id, _Struck(answer=answer.id), deal_id=deal.id, actor=workspace.actor)


def struck_answers(workspace: Workspace, deal: Deal) -> set[tuple[str, str]]:
    """The ids of each concern and of the answer that a person struck for it."""
    return {(entry.subject, entry.value.answer) for entry in _strikes(workspace).for_deal(deal.id)}


def answers_named(workspace: Workspace, ids: Sequence[str]) -> list[LibraryAnswer]:
    library = {each.id: each for each in list_answers(workspace).answers}
    if unknown := [each for each in ids if each.strip().lower() not in library]:
        raise InputError(
            f'The library has no answer "{unknown[0]}"; check the id against the list.',
            Remedy("List the answers", Action.LIST_ANSWERS),
        )
    return [library[each.strip().lower()] for each in ids]


def edit_answer(workspace: Workspace, answer_id: str, text: str) -> LibraryAnswer:
    """Deals that have accepted it keep the words that they accepted."""
    if (answer := _get(workspace, answer_id)).verdict == "left out":
        raise InputError(
            "That answer tells the customer nothing, so it has no words to change; retire it instead."
        )
    edit_rule(workspace, answer.id, text)
    return _get(workspace, answer_id)


def renew_answer(workspace: Workspace, answer_id: str) -> LibraryAnswer:
    renew_rule(workspace, _get(workspace, answer_id).id)
    return _get(workspace, answer_id)


def retire_answer(workspace: Workspace, answer_id: str) -> LibraryAnswer:
    answer = _get(workspace, answer_id)
    retire_rule(workspace, answer.id)
    return answer


def _get(workspace: Workspace, answer_id: str) -> LibraryAnswer:
    return answers_named(workspace, [answer_id])[0]


def _strikes(workspace: Workspace) -> Entries[_Struck]:
    return Entries(workspace.database, "answer struck", _Struck)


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
        verdict="meets"
        if rule.meets
        else "falls short"
        if rule.in_part
        else "left out"
        if rule.left_out
        else "cannot",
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
