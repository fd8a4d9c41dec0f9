from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deal_agent import playbook
from deal_agent.admin.forget import forget_deal
from deal_agent.checking import carry_out
from deal_agent.config import Config
from deal_agent.errors import InputError
from deal_agent.playbook import RuleOptions, bounds_for
from deal_agent.playbook.store import Playbook
from deal_agent.playbook.templates import read_clause
from deal_agent.remedies import Action
from deal_agent.workspace import Workspace
from evals.loopback import LoopbackProvider
from tests.playbook.conftest import TODAY, WORKSHOP, teach

DOCUMENTED = {
    "Never offer more than 15% off": "discount at most 15 percent",
    "Never offer more than $5,000 off": "sum off at most 5,000 in the deal's currency",
    "Never offer more than 10% off unless they sign for three years": (
        "discount at most 10 percent, on terms under 36 months"
    ),
    "No discounts": "discount at most 0 percent",
    "Don't go beyond net 45": "payment at most 45 days",
    "No contracts shorter than a year": "term at least 12 months",
    "No contracts longer than three years": "term at most 36 months",
    "Never promise go-live in under 8 weeks": "lead time at least 56 days",
    "Don’t say best-in-class": "avoid “best-in-class”",
    "Say 'investment' instead of 'cost'": "avoid “cost”, and say “investment”",
    "Don't mention the roadmap": "omit “roadmap”",
    WORKSHOP: "mention “the free migration workshop” on migration",
    "Lead with security, then price": "lead with security, then price",
}


def readings(learned):
    return [playbook.enforced_as(each.rule) for each in learned.changes if each.rule.status == "active"]


def effects(workspace, text):
    return [(each.effect, each.rule.id) for each in playbook.give_feedback(workspace, text).changes]


def bounds(workspace, name):
    return [(each.kind, each.amount) for each in bounds_for(workspace, workspace.memory.deals.ensure(name))]


@pytest.mark.parametrize("text", DOCUMENTED)
def test_each_documented_sentence_is_read_as_it_was_meant(workspace, text):
    assert readings(playbook.give_feedback(workspace, text)) == [DOCUMENTED[text]]


def test_one_message_may_hold_several_rules(workspace):
    text = "Never offer more than 15% off, and don't go beyond net 45. Don't mention the roadmap."
    learned = playbook.give_feedback(workspace, text)
    assert [each.rule.kind for each in learned.changes] == ["limit", "limit", "omit"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(list(DOCUMENTED)), st.sampled_from(["not", "never", "don't", "no", "nothing"]), st.data()
)
def test_a_sentence_with_one_more_denial_in_it_is_never_read_as_before(text, denial, data):
    words = text.replace("’", "'").split()
    words.insert(data.draw(st.integers(0, len(words))), denial)
    assert DOCUMENTED[text] not in map(playbook.enforced_as, read_clause(" ".join(words), TODAY))


@pytest.mark.parametrize(
    "text",
    [
        "The rule to never offer more than 15% off is wrong",
        "Never offer more than 15% off?",
        "Never offer more than 15% off. That is what we used to say, so forget it.",
        "Stop capping discounts at 15%",
    ],
)
def test_feedback_against_a_rule_never_counts_in_its_favour(workspace, text):
    rule = teach(workspace, "Never offer more than 15% off")
    assert readings(playbook.give_feedback(workspace, text)) == ["guidance"]
    assert playbook.get_rule(workspace, rule.id).supporting == 1


@pytest.mark.parametrize(
    "text", ["Never offer more than 5% off. Renewals only.", "Never offer more than 5% off on renewals"]
)
def test_a_limit_that_may_be_narrower_than_it_reads_waits_for_approval(workspace, text):
    learned = playbook.give_feedback(workspace, text)
    approve = learned.todos[0].choices[0]
    assert (approve.action, bounds(workspace, "Acme")) == (Action.APPROVE_RULE, [])
    playbook.approve_rule(workspace, **approve.arguments)
    assert bounds(workspace, "Acme") == [("largest discount", 5)]


@pytest.mark.parametrize(
    ("text", "argument", "limit"),
    [
        ("Fifteen percent is as low as we go", "max_discount", "discount at most 15 percent"),
        ("$2,000 is all we can lose", "max_discount", "sum off at most 2,000 in the deal's currency"),
        ("net 45 is as far as we stretch", "max_net", "payment at most 45 days"),
        ("A year or nothing", "min_term", "term at least 12 months"),
        ("Three years is plenty", "max_term", "term at most 36 months"),
        ("Delivery needs six weeks, whatever they say", "min_lead_time", "lead time at least 42 days"),
    ],
)
def test_guidance_that_holds_a_figure_is_one_choice_from_a_limit(workspace, text, argument, limit):
    (todo,) = playbook.give_feedback(workspace, text).todos
    carry_out(workspace, next(each for each in todo.choices if argument in each.arguments))
    assert [playbook.enforced_as(r) for r in playbook.list_rules(workspace).rules if r.limit] == [limit]


def test_new_evidence_strengthens_extends_or_weakens_and_never_overwrites(workspace):
    limit, workshop = teach(workspace, "Never offer more than 15% off"), teach(workspace, WORKSHOP)
    assert effects(workspace, "Don't go over fifteen percent off") == [("strengthened", limit.id)]
    wider = "Always mention the free migration workshop when they raise training"
    assert effects(workspace, wider) == [("extended", workshop.id)]
    assert playbook.get_rule(workspace, workshop.id).triggers == ("migration", "training")
    assert effects(workspace, "20% off is fine") == [("weakened", limit.id)]
    assert playbook.get_rule(workspace, limit.id).status == "active"
    assert effects(workspace, "Never offer more than 25% off")[1] == ("weakened", limit.id)
    fallen = playbook.get_rule(workspace, limit.id)
    assert (fallen.status, fallen.text, len(fallen.episodes)) == ("weakened", limit.text, 4)
    assert effects(workspace, "Don't mention the migration workshop")[1] == ("weakened", workshop.id)


@pytest.mark.parametrize(
    ("text", "came_up_in", "only_for"),
    [
        ("Never offer more than 8% off", None, None),
        ("Never offer more than 8% off", "Offer", None),
        ("Offer a pilot early", None, None),
        ("Never mention Acme", None, None),
        ("Never go beyond net 45 because Acme paid us late", "Acme", None),
        ("Never offer acme more than 8% off", None, "Acme"),
        ("For Acme, never offer more than 8% off", None, "Acme"),
        ("Don't mention the roadmap to Acme", None, "Acme"),
        ("Never offer this customer more than 8% off", "Acme", "Acme"),
        ("Be formal with Acme", None, "Acme"),
    ],
)
def test_a_rule_is_for_one_deal_only_when_it_plainly_says_so(workspace, text, came_up_in, only_for):
    ids = {name: workspace.memory.deals.ensure(name).id for name in ("Offer", "Acme", "More")}
    rule = teach(workspace, text, came_up_in)
    assert (rule.deal_id, rule.status) == (ids.get(only_for), "active")
    assert (rule.id in playbook.export_playbook(workspace)) == (only_for is None)


def test_this_customer_needs_a_deal(workspace):
    with pytest.raises(InputError) as refusal:
        playbook.give_feedback(workspace, "Never offer this customer more than 5% off")
    assert refusal.value.remedies[0].asks == ("deal",)


def test_a_rule_goes_with_the_last_episode_that_taught_it(workspace):
    for name in ("Acme", "Birch"):
        workspace.memory.deals.ensure(name)
    rule = teach(workspace, "Never offer more than 15% off", "Acme")
    teach(workspace, "Never give over 15% off", "Birch")
    playbook.approve_rule(workspace, rule.id)
    forget_deal(workspace, "Acme")
    assert playbook.get_rule(workspace, rule.id).text == "Never give over 15% off."
    forget_deal(workspace, "Birch")
    assert playbook.list_rules(workspace, everything=True).rules == ()


@pytest.mark.parametrize("text", ["", " \x1b ", "?!", "never " * 500])
def test_empty_or_endless_feedback_is_turned_down(workspace, text):
    with pytest.raises(InputError):
        playbook.give_feedback(workspace, text)
    assert Playbook(workspace).episodes() == []


def test_options_give_limits_for_every_deal_or_for_one(workspace):
    workspace.memory.deals.ensure("Acme")
    playbook.add_rule(workspace, options=RuleOptions(max_discount="12.5", max_net=45))
    playbook.add_rule(workspace, deal="Acme", options=RuleOptions(max_discount="£5k", min_term=24))
    general = [("largest discount", Decimal("12.5")), ("longest payment", 45)]
    assert bounds(workspace, "Birch") == general
    assert bounds(workspace, "Acme") == [*general, ("largest sum off", 5000), ("shortest term", 24)]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"max_discount": "5000"},
        {"max_discount": "-5%"},
        {"max_discount": "€5.000"},
        {"max_discount": "5%", "items": ["Moon rocket"]},
        {"max_net": -1},
        {"min_term": 0},
        {"min_lead_time": -1},
        {"items": ["Team plan"], "max_net": 30},
        {"when": ["security"]},
        {"mention": " "},
        {"lead_with": ["cats"]},
    ],
)
def test_options_that_make_no_rule_store_nothing(workspace, options):
    with pytest.raises(InputError):
        playbook.add_rule(workspace, options=RuleOptions(**options))
    assert Playbook(workspace).episodes() == []


def test_a_looser_limit_says_that_an_approved_one_still_holds(workspace):
    old = playbook.add_rule(workspace, options=RuleOptions(max_discount="10%")).changes[0].rule
    (todo,) = playbook.add_rule(workspace, options=RuleOptions(max_discount="20%")).todos
    assert (todo.subject, todo.choices[0].action) == (old.id, Action.RETIRE_RULE)


def test_one_deals_looser_limit_never_offers_to_end_the_teams(workspace):
    workspace.memory.deals.ensure("Acme")
    general = teach(workspace, "Never offer more than 10% off")
    learned = playbook.add_rule(workspace, deal="Acme", options=RuleOptions(max_discount="20%"))
    assert (learned.todos, general.id in learned.notices[-1]) == ((), True)


def test_an_edit_cannot_turn_a_limit_into_guidance(workspace):
    rule = teach(workspace, "Never offer more than 15% off")
    with pytest.raises(InputError):
        playbook.edit_rule(workspace, rule.id, "Ten is plenty")
    assert bounds(workspace, "Acme") == [("largest discount", 15)]


def test_a_models_reading_needs_the_reps_own_figure_and_then_their_approval(workspace):
    read = [("max_discount", "15%"), ("max_discount", "5%"), ("max_net", "60"), ("min_term", "45 days")]
    reply = {"rules": [{"kind": kind, "value": value} for kind, value in read], "requires_escalation": False}
    with LoopbackProvider(lambda request: reply) as provider:
        hosted = Workspace(workspace.database, Config.model_validate({"models": provider.models()}))
        learned = playbook.give_feedback(hosted, "15% is as low as we go, even if they pay in 45 days")
        playbook.give_feedback(hosted, "Don't mention the roadmap")
        playbook.give_feedback(hosted, "Be brief", policy="offline")
    suggested, kept = (each.rule for each in learned.changes)
    assert (suggested.limit.value, kept.kind, len(provider.requests)) == (15, "guidance", 1)
    assert (learned.usage.tier, bounds(workspace, "Acme")) == ("cheap", [])
    playbook.approve_rule(workspace, suggested.id)
    assert bounds(workspace, "Acme") == [("largest discount", 15)]
