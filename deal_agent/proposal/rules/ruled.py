"""Gathers a draft's dossier under the playbook and what the rep asked for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from deal_agent.critic import Source, Verdict
from deal_agent.playbook.commercial import terms_within
from deal_agent.playbook.episodes import catch_up
from deal_agent.playbook.limits import rules_for
from deal_agent.playbook.model import Form, Recalled, Rule
from deal_agent.playbook.recall import everywhere, tactics_for
from deal_agent.playbook.todos import undecided_limits
from deal_agent.pricing.model import Schedule
from deal_agent.proposal.dossier import Dossier, facts_for, gather
from deal_agent.proposal.options import Addition, Advice, Guidance, ProposeOptions
from deal_agent.proposal.rules.additions import additions_for
from deal_agent.proposal.rules.bans import Bans
from deal_agent.proposal.rules.earlier_answers import Earlier, earlier_answers, with_answers
from deal_agent.proposal.rules.offer import Offer, make_offer
from deal_agent.workspace import Workspace
from memory import Category, DealState
from memory.facts import Fact
from memory.proposals import Verdicts

_MOST_GUIDANCE, _MOST_VERDICTS = 8, 3


@dataclass(frozen=True)
class Ruled:
    """A dossier, and how the rules and the requests shaped it."""

    dossier: Dossier
    offer: Offer
    recalled: Sequence[Recalled]
    earlier: Sequence[Earlier]
    added: Mapping[str, Addition]
    """By the id of the rule or the request that called for it."""
    withheld: Mapping[str, Sequence[str]]
    """For each fact that is left out, the ids of the rules and requests that it would break."""


def apply_rules(workspace: Workspace, state: DealState, options: ProposeOptions) -> Ruled:
    """Raises `RefusedError` for a request that is forbidden, and `InputError` for one that is unclear."""
    is_on = options.remembering
    if is_on and not options.dry_run:
        catch_up(workspace)
    offer = make_offer(workspace, state, options, rules_for(workspace, state.deal) if is_on else [])
    rules = [rule for rule in offer.rules if not rule.awaits_approval]
    bans = _bans(offer, rules, workspace)
    withheld = _withheld(facts_for(workspace, state, options), offer, bans)
    dossier = gather(workspace, state, options, offer.pricing, withheld=withheld)
    if _against_the_schedule(offer, bans):
        dossier = replace(dossier, schedule=Schedule())
    found = earlier_answers(workspace, dossier, offer.rules)
    earlier = [each for each in found if not any(map(bans.against, each.facts))]
    dossier = with_answers(dossier, earlier)
    added = additions_for(rules, offer, dossier)

    recalled = [*_standing_rules(rules), *added.recalled, *_tactics(rules, dossier)]
    # No model is shown an answer that is only suggested, or told to mention what no fact backs.
    unbacked = {todo.subject for todo in added.todos}
    shown = [each for each in recalled if each.rule not in unbacked] + [e.recall for e in earlier if e.facts]
    label = f"Instruction from {workspace.actor}"
    asked = [Source(id=each.id, kind="rule", text=each.words, label=label) for each in offer.requests]
    guidance = Guidance(
        rules=[*dict.fromkeys(Advice(each.rule, each.text) for each in shown)],
        verdicts=_past_verdicts(workspace, state) if is_on else (),
        checks=[bans.check, *added.checks],
        sources=[*asked, *added.sources],
        additions=list(added.sentences.values()),
        finish=partial(bans.finish, causes=_causes(offer, added.sentences, earlier)),
        todos=[*offer.todos, *added.todos, *undecided_limits(workspace, offer.rules)],
        precedents={each.topic.id: each.precedent for each in earlier},
        topic_order=_topic_order(offer, rules),
    )
    for_a_drafter = "; ".join(each.words for each in offer.requests if not (each.terms or each.claim))
    dossier = replace(dossier, guidance=guidance, instruction=for_a_drafter or None)
    return Ruled(dossier, offer, recalled + [e.recall for e in earlier], earlier, added.sentences, withheld)


def _bans(offer: Offer, rules: Sequence[Rule], workspace: Workspace) -> Bans:
    forms: list[tuple[str, Form]] = [(rule.id, rule) for rule in rules]
    forms += [(each.id, form) for each in offer.requests for form in each.forms]
    enforced = [(key, form) for key, form in forms if form.kind in ("limit", "avoid", "omit")]
    inferred = frozenset(rule.id for rule in rules if rule.status == "proposed")
    return Bans(enforced, inferred, offer.pricing, workspace.today())


def _withheld(facts: Sequence[Fact], offer: Offer, bans: Bans) -> dict[str, list[str]]:
    """Those that break a ban, or would contradict the days to pay or the go-live that is offered."""
    paying = [each.id for each in offer.requests if each.term("payment")]
    timing, found = _against_the_schedule(offer, bans), {}
    for fact in (each for each in facts if not each.internal):
        days = {term.value for term in terms_within(fact.text, bans.today) if term.kind == "payment"}
        keys = bans.against(fact) + (paying if days - {offer.pricing.payment_days} else [])
        if keys := keys + (timing if fact.id in offer.schedule.inputs.facts else []):
            found[fact.id] = keys
    return found


def _against_the_schedule(offer: Offer, bans: Bans) -> list[str]:
    """The limits that forbid promising the usual lead time, and any override that promises a shorter one."""
    if (days := offer.schedule.lead_days) is None:
        return []
    limits = ((key, form.limit) for key, form in bans.forms if form.limit)
    forbidding = [key for key, limit in limits if limit.subject == "lead time" and not limit.allows(days)]
    return forbidding + [
        each.id for each in offer.requests if (t := each.term("lead time")) and t.value < days
    ]


def _topic_order(offer: Offer, rules: Sequence[Rule]) -> list[Category]:
    """The instruction outranks a rule for this deal, and that a rule for all; a newer rule, an older."""
    ranked = sorted(rules, key=lambda rule: rule.deal_id is not None)[::-1]
    forms = [*(form for each in offer.requests for form in each.forms), *ranked]
    return list(dict.fromkeys(topic for form in forms for topic in form.topics))


def _standing_rules(rules: Sequence[Rule]) -> list[Recalled]:
    """Those that bear on every draft. Only the best supported guidance is worth a drafter's attention."""
    guidance = [rule for rule in rules if rule.kind == "guidance"]
    guidance.sort(key=lambda rule: (rule.status != "active", -rule.strength))
    enforced = [rule for rule in rules if rule.kind in ("limit", "avoid", "omit", "order")]
    return [everywhere(rule) for rule in (*enforced, *guidance[:_MOST_GUIDANCE])]


def _tactics(rules: Sequence[Rule], dossier: Dossier) -> list[Recalled]:
    concerns = (each.match.concern for each in dossier.topics if each.kind == "open" and not each.doubtful)
    return [each for concern in concerns for each in tactics_for(concern, rules, dossier.state.deal.id)]


def _causes(offer: Offer, added: Mapping[str, Addition], earlier: Sequence[Earlier]) -> dict[str, list[str]]:
    """The rules and requests that a block has to cite, by its source; "total" is for the price."""
    causes: dict[str, list[str]] = defaultdict(list)
    causes["total"] += [each.source for each in offer.pricing.enforced]
    causes["total"] += [each.id for each in offer.requests if each.terms and not each.term("lead time")]
    for key, addition in added.items():
        causes[addition.sources[0]].append(key)
    for each in earlier:
        for fact in each.facts:
            causes[fact.id].append(each.rule.id)
    return causes


def _past_verdicts(workspace: Workspace, state: DealState) -> list[Verdict]:
    """This deal's alone: they quote it. Other deals' reach the drafter as rules."""
    stored = Verdicts(workspace.database).all(deal_id=state.deal.id)
    faulted = [each for each in stored if each.topic is None and each.outcome != "APPROVED"]
    return [Verdict.model_validate(each, from_attributes=True) for each in faulted[-_MOST_VERDICTS:]]
