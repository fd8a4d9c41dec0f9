"""Finds the rules that bear on a concern, says why, and grades how far each can be trusted."""

from collections.abc import Sequence

from deal_agent.facts.concerns import Concern
from deal_agent.facts.telling import telling_terms
from deal_agent.playbook.episodes import catch_up
from deal_agent.playbook.model import Recalled, Rule
from deal_agent.playbook.phrases import telling
from deal_agent.playbook.store import Playbook
from deal_agent.playbook.tactics import is_a_move
from deal_agent.text.format import counted
from deal_agent.workspace import Workspace
from memory import DealState
from memory.search.topics import CATEGORY_NAMES, categories_named

_FOR_EACH_OBJECTION, _WORDS_IN_COMMON = 2, 2


def recalled(rule: Rule, match: str, *, concern: str | None = None, doubt: str | None = None) -> Recalled:
    """ACT takes a sure match, and a rule that a person stands behind and nothing has gone against."""
    doubts = [doubt] if doubt else []
    if rule.status == "proposed":
        doubts.append(
            f"It was learned from {counted(len(rule.taught_in), 'deal')}, and nobody has approved it."
        )
    if rule.opposing and not rule.approved:
        doubts.append(f"It is taken to stand, with {counted(rule.opposing, 'episode')} against it.")
    if rule.condition:
        doubts.append(f"“{rule.condition}” could not be checked, so it is taken to apply.")
    return Recalled(
        rule=rule.id,
        text=rule.text,
        grade="ACT_AND_FLAG" if doubts else "ACT",
        match=match,
        assumption=" ".join(doubts) or None,
        concern=concern,
    )


def everywhere(rule: Rule) -> Recalled:
    return recalled(rule, "It holds for this deal." if rule.deal_id else "It holds for every proposal.")


def triggered(rule: Rule, concern: Concern, *, answered_by: str = "") -> Recalled | None:
    """`answered_by` is the text of the facts that match the concern, which may name it in other words."""
    said = set(telling(f"{concern.text} {concern.summary}"))
    partly = None
    for trigger in rule.triggers:
        wanted = set(telling(trigger))
        if wanted <= said:
            return recalled(rule, f"They raised “{trigger}”.", concern=concern.id)
        if concern.category in categories_named(wanted) and wanted - said <= CATEGORY_NAMES:
            return recalled(rule, f"Their objection is filed under {concern.category}.", concern=concern.id)
        is_implied = wanted <= said | set(telling(answered_by))
        if (
            is_implied
            or concern.category in categories_named(wanted)
            or 2 * len(wanted & said) >= len(wanted)
        ):
            match = f"Their concern is near to “{trigger}”."
            partly = recalled(rule, match, concern=concern.id, doubt=f"It is taken to be about {trigger}.")
    return partly


def tactics_for(concern: Concern, rules: Sequence[Rule], deal_id: str) -> list[Recalled]:
    """What settled a similar concern in another deal: the closest first, then the best supported."""
    found, said = [], telling_terms(concern.text)
    for rule in rules:
        if rule.kind != "tactic" or rule.taught_in == {deal_id}:
            continue
        earlier = (e.quote for each in rule.cited("resolved") for e in each.evidence if e.kind == "objection")
        is_like = len(said & telling_terms(" ".join([rule.phrase, *earlier]))) >= _WORDS_IN_COMMON
        if is_like or (rule.category == concern.category and is_a_move(rule)):
            match = (
                "An earlier concern was put in like words."
                if is_like
                else f"Both concerns are about {rule.category}."
            )
            found.append((not is_like, -rule.strength, recalled(rule, match, concern=concern.id)))
    return [each for *_, each in sorted(found, key=lambda each: each[:2])][:_FOR_EACH_OBJECTION]


def precedents(workspace: Workspace, state: DealState) -> tuple[Recalled, ...]:
    """For each open objection, what settled its like elsewhere."""
    catch_up(workspace)
    rules = Playbook(workspace).in_force(state.deal.id, "tactic")
    concerns = [Concern.of(each) for each in state.open_objections if not each.doubtful]
    return tuple(each for concern in concerns for each in tactics_for(concern, rules, state.deal.id))
