"""Finds, for each concern, the answer that a person accepted for its like in another deal.

The matcher ranks the sheet and the library's answers together, each with the questions that it has answered.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from deal_agent.answers.library import LibraryAnswer, Precedent, standing_answers, struck_answers
from deal_agent.facts.matching import Match, match_facts, near_miss
from deal_agent.facts.ranking import Candidate
from deal_agent.facts.satisfying import bears_on_it, satisfies
from deal_agent.facts.telling import named_terms
from deal_agent.playbook.answers import THEIR_OWN
from deal_agent.playbook.model import Citation, Recalled, Rule
from deal_agent.playbook.recall import recalled
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.edits import edits_of, heading_key
from deal_agent.proposal.headings import is_stock, stock_terms
from deal_agent.proposal.topics import Topic
from deal_agent.workspace import Workspace
from memory.facts import Fact, FactStore
from memory.search.words import terms

_LATEST_QUESTIONS = 3
_WHY = "It is on the same subject as an earlier concern."


@dataclass(frozen=True)
class Earlier:
    rule: Rule
    recall: Recalled
    topic: Topic
    """With the answer in it, or the suggestion."""
    precedent: Precedent
    facts: Sequence[Fact] = ()
    """The answer, if it is in the draft."""


@dataclass(frozen=True)
class _Known:
    rule: Rule
    answer: LibraryAnswer
    facts: Sequence[Fact]
    """As this deal would state it."""
    given: Sequence[Citation]
    """The last few times, in other deals. Their words are for a local model to read, and are never shown."""

    @property
    def asked(self) -> str:
        return " ".join(said.quote for each in self.given for said in each.evidence)


def earlier_answers(workspace: Workspace, dossier: Dossier, rules: Sequence[Rule]) -> list[Earlier]:
    """At most one for each concern that waits for an answer."""
    known, waiting = _known(workspace, dossier, rules), [t for t in dossier.topics if not t.match.decided]
    if not (known and waiting):
        return []
    leading: dict[Fact, list[_Known]] = defaultdict(list)
    for each in (each for each in known if each.facts):
        leading[each.facts[0]].append(each)
    silence = next((each for each in known if each.rule.left_out), None)
    sheet = (f"{fact.text} {fact.section or ''}" for fact in dossier.on_offer if not fact.answers)
    ours, struck = set(terms(" ".join(sheet))), struck_answers(workspace, dossier.state.deal)
    offers = []
    for topic, likely in zip(waiting, _likely(workspace, dossier, waiting, leading), strict=True):
        concern = topic.match.concern
        theirs = set(terms(concern.in_full().text))
        found, holds = _best(topic, likely, leading, ours | theirs)
        if found is None and _is_their_own(topic):
            found, holds = silence, True
        if found is None:
            continue
        is_struck = any((each, found.answer.id) in struck for each in (concern.id, *concern.aliases))
        heading = _heading(workspace, found, ours, theirs)
        precedent = Precedent(found.answer, found.facts, holds and not is_struck, heading)
        offers.append(_offer(_without(topic, found) if is_struck else topic, found.rule, precedent))
    return offers


def with_answers(dossier: Dossier, found: Sequence[Earlier]) -> Dossier:
    topics = {each.topic.id: each.topic for each in found}
    facts = {fact.id: fact for each in found for fact in each.facts} | dict(dossier.facts_by_id)
    return replace(dossier, topics=[topics.get(t.id, t) for t in dossier.topics], facts=list(facts.values()))


def _known(workspace: Workspace, dossier: Dossier, rules: Sequence[Rule]) -> list[_Known]:
    """The latest first."""
    found, here = [], dossier.state.deal.id
    shareable = {fact.id: fact for fact in dossier.facts if not fact.internal}
    for rule, answer in standing_answers(workspace, rules)[::-1]:
        given = [each for each in rule.cited("answer") if each.effect != "weakened" and each.deal_id != here]
        if not given or (answer.is_quoted and not shareable.keys() >= set(answer.facts)):
            continue
        typed = (
            []
            if rule.left_out
            else [Fact(id=f"{rule.id}-words", text=answer.text, approver=answer.accepted_by)]
        )
        facts = [shareable[each] for each in answer.facts] if answer.is_quoted else typed
        found.append(_Known(rule, answer, facts, given[-_LATEST_QUESTIONS:]))
    return sorted(found, key=lambda each: each.answer.accepted_on, reverse=True)


def _likely(
    workspace: Workspace, dossier: Dossier, topics: Sequence[Topic], leading: Mapping[Fact, Sequence[_Known]]
) -> list[list[Candidate]]:
    """For each concern, the facts on its subject that an answer leads with."""
    asked = {fact: " ".join(each.asked for each in answers) for fact, answers in leading.items()}
    # An answer that was typed for every deal is also one of the facts.
    words = {fact.text for fact in leading}
    facts = [*leading, *(fact for fact in dossier.facts if fact.text not in words)]
    matches = match_facts(workspace, [topic.match.concern for topic in topics], facts, asked)
    found = []
    for topic, match in zip(topics, matches, strict=True):
        # Among the sheet's facts, the one that fits with no help from other buyers' words stays first.
        own = topic.match.likely[:1] if match.likely and match.likely[0].fact in dossier.facts else ()
        found.append([each for each in (*own, *match.likely) if each.fact in leading])
    return found


def _best(
    topic: Topic, likely: Sequence[Candidate], leading: Mapping[Fact, Sequence[_Known]], sayable: set[str]
) -> tuple[_Known | None, bool]:
    """The answer to offer, and whether it holds. One fact may have met one need and missed another."""
    usable = [
        each
        for each in (leading[likely[0].fact] if likely else ())
        if not (each.rule.meets and near_miss(topic.match.concern, each.facts))
        # A typed answer may name the earlier buyer's town or system, which is not for this one to read.
        if named_terms(each.answer.text) & set(terms(each.asked)) <= sayable
    ]
    if best := next((each for each in usable if _holds(each, likely[0], topic)), None):
        # Where people have typed both a yes and a no, one of them may be out of date.
        typed = {
            each.rule.meets for near in likely for each in leading[near.fact] if not each.answer.is_quoted
        }
        return best, best.answer.is_quoted or len(typed) == 1
    return next(iter(usable), None), False


def _is_their_own(topic: Topic) -> bool:
    return topic.category in THEIR_OWN and topic.kind == "open" and not (topic.doubtful or topic.match.facts)


def _holds(known: _Known, candidate: Candidate, topic: Topic) -> bool:
    own = topic.match
    if known.rule.meets:
        return satisfies(candidate, own.concern, met_before=known.asked)
    if own.verdict == "meets" and own.facts[0].text != candidate.fact.text:
        return False
    # Any fact fails to meet a need that it has nothing to do with.
    is_unmet = bool(near_miss(own.concern, known.facts)) or not satisfies(candidate, own.concern)
    return is_unmet and bears_on_it(candidate)


def _without(topic: Topic, struck: _Known) -> Topic:
    """The matcher must not suggest what a person has just turned down."""
    if topic.match.verdict != struck.answer.verdict or topic.match.facts[:1] != tuple(struck.facts[:1]):
        return topic
    return replace(topic, match=replace(topic.match, verdict="unknown"), chosen_by=None)


def _heading(workspace: Workspace, known: _Known, ours: set[str], theirs: set[str]) -> str | None:
    """The one that it was last accepted under, if it has only the usual words, the sheet's (`ours`), the
    answer's and this concern's (`theirs`). Any other may tell of the earlier buyer."""
    last = known.given[-1]
    if not (known.facts and last.deal_id and last.about):
        return None
    concern = last.about if last.facts else FactStore(workspace.database).get(last.about).answers
    edit = edits_of(workspace, workspace.memory.deals.get(last.deal_id)).get(heading_key(concern or ""))
    if edit is None or is_stock(edit.text):
        return edit.text if edit else None
    used = set(terms(edit.text))
    # "Export to Sage" is no heading for a buyer who has Xero, though the sheet names both.
    particulars = named_terms(edit.text) | {term for term in used if not term.isalpha()}
    is_neutral = particulars <= theirs and used <= {*stock_terms(), *ours, *theirs, *terms(known.answer.text)}
    return edit.text if is_neutral else None


def _offer(topic: Topic, rule: Rule, precedent: Precedent) -> Earlier:
    """A typed answer is for its own deal until a person says otherwise. Until then it is only suggested."""
    answer, old = precedent.answer, topic.match
    if precedent.holds and answer.verdict != "left out" and not (rule.awaits_approval or topic.doubtful):
        own = {} if answer.is_quoted else {"answers": topic.id, "meets": rule.meets}
        facts = tuple(fact.model_copy(update=own) for fact in precedent.facts)
        reason = f"A person accepted this in another deal ({rule.id})."
        candidates = tuple(dict.fromkeys([*old.facts, *old.candidates]))
        match = Match(old.concern, facts, answer.verdict, reason, candidates=candidates)
        # A person who typed it for every deal has approved it.
        stands = rule if rule.was_only_chosen else rule.model_copy(update={"status": "active"})
        recall = recalled(stands, _WHY, concern=topic.id).model_copy(update={"effect": "Reused the answer."})
        return Earlier(rule, recall, replace(topic, match=match, chosen_by=None), precedent, facts)
    doubt = "It was given for another deal." if precedent.holds else "The question may not be quite the same."
    kept_back = "" if answer.is_quoted else ", which the customer's copy leaves out"
    recall = Recalled(
        rule=rule.id,
        text=rule.text,
        grade="ACT_AND_FLAG",
        match=_WHY,
        assumption=doubt,
        concern=topic.id,
        effect=f"Suggested the answer{kept_back}.",
    )
    if old.gap:
        reason = f"Answered before: “{rule.phrase}” ({rule.id}). {doubt}"
        topic = replace(topic, match=replace(old, reason=reason))
    return Earlier(rule, recall, topic, precedent)
