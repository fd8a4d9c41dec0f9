"""Finds, for each concern, the answer that a person accepted for its like in another deal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from deal_agent.answers.library import LibraryAnswer, Precedent, standing_answers
from deal_agent.facts.matching import Match, margins, match_facts, near_miss
from deal_agent.playbook.likeness import Likeness, same_question
from deal_agent.playbook.model import Recalled, Rule
from deal_agent.playbook.recall import recalled
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.topics import Topic
from deal_agent.workspace import Workspace
from memory.facts import Fact

_AS_HARD, _HARDER = 0.3, 1.0
"""How far a need's score may lie below that of the need which the answer was accepted for: where the
inference model doubts that it is met, and where it does not."""
_CLEAR = 0.5
"""The score from which the old need's does not matter."""
_EVEN_ODDS = 0.5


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

    @property
    def may_travel(self) -> bool:
        return not self.rule.awaits_approval


def earlier_answers(workspace: Workspace, dossier: Dossier, rules: Sequence[Rule]) -> list[Earlier]:
    """At most one for each concern that waits for an answer."""
    elsewhere = [rule for rule in rules if rule.taught_in - {None} != {dossier.state.deal.id}]
    found = (_known(rule, answer, dossier) for rule, answer in standing_answers(workspace, elsewhere))
    known = [each for each in found if each.facts]
    waiting = [topic for topic in dossier.topics if not (topic.doubtful or topic.match.decided)]
    if not (known and waiting):
        return []
    matches = _matches(workspace, dossier, waiting, known)
    return list(filter(None, (_earlier(workspace, topic, known, matches[topic.id]) for topic in waiting)))


def with_answers(dossier: Dossier, found: Sequence[Earlier]) -> Dossier:
    topics = {each.topic.id: each.topic for each in found}
    facts = {fact.id: fact for each in found for fact in each.facts} | dict(dossier.facts_by_id)
    return replace(dossier, topics=[topics.get(t.id, t) for t in dossier.topics], facts=list(facts.values()))


def _known(rule: Rule, answer: LibraryAnswer, dossier: Dossier) -> _Known:
    if not answer.is_quoted:
        words = Fact(id=f"{rule.id}-words", text=answer.text, approver=answer.accepted_by)
        return _Known(rule, answer, [words])
    facts = [fact for each in answer.facts if (fact := dossier.facts_by_id.get(each)) and not fact.internal]
    return _Known(rule, answer, facts if len(facts) == len(answer.facts) else ())


def _matches(
    workspace: Workspace, dossier: Dossier, topics: Sequence[Topic], known: Sequence[_Known]
) -> dict[str, dict[Fact, Match]]:
    """For each concern, its best fact with the match. For a gap, the typed answers also compete."""
    found = [topic.match for topic in topics]
    typed = [each.facts[0] for each in known if not each.answer.is_quoted]
    if typed and (gaps := [each.concern for each in found if each.gap]):
        found = [*match_facts(workspace, gaps, [*dossier.facts, *typed]), *found]
    return {t.id: {f: m for m in found if m.concern.id == t.id and (f := _first_fact(m))} for t in topics}


def _first_fact(match: Match) -> Fact | None:
    """A fact that has answered one buyer needs less evidence that it is on the next one's subject."""
    return next(iter(match.facts or (match.candidates if match.confidence < _EVEN_ODDS else ())), None)


def _earlier(
    workspace: Workspace, topic: Topic, known: Sequence[_Known], best: Mapping[Fact, Match]
) -> Earlier | None:
    """A typed answer is for its own deal until a person says otherwise. Until then it is only suggested, as
    is one that was asked for in other words."""
    concern = topic.match.concern
    question = concern.text or topic.words
    alike = [(same_question(question, k.rule, on_the_subject=k.facts[0] in best), k) for k in reversed(known)]
    related = [
        (likeness, each)
        for likeness, each in alike
        if likeness.is_related or (each.answer.is_quoted and each.facts[0] in best)
        if not (each.rule.meets and near_miss(concern, each.facts))
    ]
    if not related:
        return None
    likeness, found = max(related, key=lambda each: _standing(each[0], each[1], best))
    holds = (likeness.is_close or found.facts[0] in best) and _holds(workspace, topic, found, likeness, best)
    is_doubted = found.rule.meets and not holds and workspace.matcher is not None
    precedent = Precedent(found.answer, holds and not found.answer.is_due, is_doubted)
    if not (found.may_travel and holds and likeness.is_close):
        return _suggested(topic, found, likeness, precedent)
    rule, old = found.rule, topic.match
    # A person who typed it for every deal, or approved it, has accepted it for this one.
    stands = rule if rule.only_points_to_facts else rule.model_copy(update={"status": "active"})
    recall = recalled(stands, str(likeness), concern=topic.id)
    facts = [
        fact if found.answer.is_quoted else fact.model_copy(update={"answers": topic.id, "meets": rule.meets})
        for fact in found.facts
    ]
    match = Match(
        old.concern,
        tuple(facts),
        found.answer.verdict,
        f"A person accepted this in another deal ({rule.id}).",
        decided=recall.grade == "ACT" and precedent.is_sure,
        candidates=tuple(dict.fromkeys([*old.facts, *old.candidates])),
    )
    recall = recall.model_copy(update={"effect": "Reused the answer."})
    return Earlier(rule, recall, replace(topic, match=match, chosen_by=None), precedent, facts)


def _standing(likeness: Likeness, known: _Known, best: Mapping[Fact, Match]) -> tuple[float, ...]:
    match, rule = best.get(known.facts[0]), known.rule
    return likeness.is_close, match is not None, _agrees(known, match), rule.approved, rule.strength


def _agrees(known: _Known, match: Match | None) -> bool:
    return match is not None and (match.verdict == "meets") == known.rule.meets


def _holds(
    workspace: Workspace, topic: Topic, known: _Known, likeness: Likeness, best: Mapping[Fact, Match]
) -> bool:
    """Whether the old verdict is right for this need, which may ask for more than the old one, or less.

    The inference model orders two needs far better than it decides either, and a person decided the old one.
    """
    match = topic.match
    if not known.rule.meets and match.verdict == "meets" and match.facts[0] not in known.facts:
        return False
    scores = margins(workspace, known.answer.text, [match.concern.text or topic.words, likeness.earlier])
    if scores is None:
        return likeness.is_close or _agrees(known, best.get(known.facts[0]))
    now, before = scores if known.rule.meets else (-each for each in scores)
    return now >= _CLEAR or before - now <= (_HARDER if now >= 0 else _AS_HARD if likeness.is_close else 0)


def _suggested(topic: Topic, known: _Known, likeness: Likeness, precedent: Precedent) -> Earlier:
    rule = known.rule
    doubt = (
        "The question may not be quite the same." if known.may_travel else "It was given for another deal."
    )
    recall = Recalled(
        rule=rule.id,
        text=rule.text,
        grade="ACT_AND_FLAG",
        match=str(likeness),
        assumption=doubt,
        concern=topic.id,
        effect="Suggested the answer"
        + ("." if known.answer.is_quoted else ", which the customer's copy leaves out."),
    )
    if topic.match.gap:
        reason = f"Answered before: “{rule.phrase}” ({rule.id}). {doubt}"
        topic = replace(topic, match=replace(topic.match, reason=reason))
    return Earlier(rule, recall, topic, precedent)
