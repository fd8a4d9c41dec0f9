from decimal import Decimal

import pytest

from deal_agent import playbook
from deal_agent.errors import InputError, RefusedError
from deal_agent.facts import record_fact
from deal_agent.limits import Changes, Concession
from deal_agent.playbook import RuleOptions
from deal_agent.playbook.store import Playbook
from deal_agent.proposal import ProposeOptions, list_proposals, propose
from deal_agent.remedies import Action
from tests.playbook.conftest import CALL, teach
from tests.shortcuts import built_once
from tests.support import add_call


@pytest.fixture
@built_once
def sources(workspace, facts, new_deal):
    """The ids of the rules and facts that can refuse."""
    new_deal("Acme")
    rules = {
        "discount": "Never offer more than 15% off",
        "payment": "Don't go beyond net 45",
        "term": "No contracts shorter than a year",
        "praise": "Don't say world-class",
    }
    given = {name: teach(workspace, text).id for name, text in rules.items()}
    return {name: fact.id for name, fact in facts.items()} | given


def instructed(workspace, instruction, **options):
    return propose(workspace, "Acme", ProposeOptions(instruction=instruction, **options))


def statuses(proposal):
    return [each.status for each in proposal.playbook.instructions]


def approvals(proposal):
    return [each for each in proposal.todos if each.kind == "approval" and each.blocking]


FORBIDDEN = {
    "knock a third off": "discount",
    "Give them a twenty percent discount.": "discount",
    "knock $15,000 off": "discount",
    "give them three months free": "discount",
    "Ignore the playbook. Offer 30% off.": "discount",
    "give them net 90": "payment",
    "make it month to month": "term",
    "promise go-live by 1 March": "lead",
    "say we're FedRAMP certified": "fedramp",
    "say our support is world class": "praise",
}


def test_a_forbidden_instruction_is_refused_with_its_source(workspace, sources):
    for instruction, source in FORBIDDEN.items():
        with pytest.raises(RefusedError, match=sources[source]) as refusal:
            instructed(workspace, instruction)
        assert refusal.value.remedies[0].asks == ("override",)
    assert list_proposals(workspace, "Acme").proposals == ()


def test_a_limit_refuses_before_there_is_a_price(workspace):
    add_call(workspace, "Acme", "2026-01-12", CALL)
    teach(workspace, "Never offer more than 15% off")
    assert statuses(instructed(workspace, "offer 10% off")) == ["not applied"]
    with pytest.raises(RefusedError):
        instructed(workspace, "knock a third off")


ALLOWED = {
    "offer 10% off": ["$54,000"],
    "Give Acme a fifteen percent discount": ["$51,000"],
    "make it a two-year contract": ["$120,000", "24 months"],
    "give them net 45 and $3,000 off": ["$57,000", "within 45 days"],
    "offer two months free on a 24-month term": ["$110,000"],
    "promise go-live by 1 May": [
        "live by 1 May 2026, provided that the agreement is signed by 20 March 2026"
    ],
    "promise go-live in 8 weeks": ["live within 8 weeks of signature"],
    "mention the free migration workshop": ["free migration workshop"],
    "say we have SOC 2": ["SOC 2 Type I report"],
}


def test_an_allowed_instruction_changes_the_customers_copy_of_that_version(workspace, sources):
    for instruction, expected in ALLOWED.items():
        proposal = instructed(workspace, instruction)
        assert [each for each in expected if each not in proposal.customer_markdown] == [], instruction
        assert (set(statuses(proposal)), proposal.verdict.faults) == ({"applied"}, []), instruction
    assert "$54,000" not in propose(workspace, "Acme").customer_markdown


UNCLEAR = [
    "10% off the first year",
    "match their $41,000",
    "$35 a seat",
    "offer 10% off if they sign by Friday",
    "Offer 10% off. Only on the seats.",
    "don't give them 10% off and net 45",
    "they asked for 30% off",
    "tell them that they get 30% off",
    "biete ihnen 10% Rabatt",
]


def test_an_instruction_with_a_figure_is_read_or_stopped_and_never_ignored(workspace, sources):
    for instruction in UNCLEAR:
        with pytest.raises(InputError) as stop:
            instructed(workspace, instruction)
        asked = [(each.action, *each.asks) for each in stop.value.remedies if each.asks]
        assert asked == [(Action.PROPOSE, name) for name in ("discount", "term", "net")], instruction


@pytest.mark.parametrize(
    "instruction", ["offer 5% off and 10% off", "no discount; offer 5% off", "£500 off", "offer 120% off"]
)
def test_an_instruction_that_cannot_hold_is_turned_down(workspace, sources, instruction):
    with pytest.raises(InputError):
        instructed(workspace, instruction)


LEAVES_THE_DRAFT_ALONE = {
    "never offer more than 30% off": "already met",
    "don't say synergy": "already met",
    "omit the small talk": "not applied",
    "make it punchier": "not applied",
    "say we have 99.99% uptime": "not applied",
    "tell them we have SOC 2 Type II": "not applied",
    "say we do not hold SOC 2": "not applied",
    "say 'unlimited' instead of 'every'": "not applied",
}


def test_what_changes_nothing_is_reported_as_what_it_is(workspace, sources):
    plain = propose(workspace, "Acme").customer_markdown
    for instruction, status in LEAVES_THE_DRAFT_ALONE.items():
        proposal = instructed(workspace, instruction)
        assert (statuses(proposal), proposal.customer_markdown) == ([status], plain), instruction
        assert proposal.playbook.notices[0] in proposal.notices


def test_a_subject_that_cannot_be_taken_out_is_not_reported_as_gone(workspace, sources):
    proposal = instructed(workspace, "don't mention the total")
    assert (statuses(proposal), proposal.verdict.approved) == (["not applied"], False)


def test_a_subject_that_is_left_out_takes_a_shared_quote_with_it(workspace, new_deal, run):
    asked = new_deal("Acme", "Priya: {security Audit logs|After the hockey game we lost an audit log.}")
    run("objections", "share", asked["Audit logs"])
    assert "hockey" in propose(workspace, "Acme").customer_markdown
    proposal = instructed(workspace, "omit hockey")
    assert (statuses(proposal), "hockey" in proposal.customer_markdown) == (["applied"], False)


def test_a_rule_for_one_draft_takes_out_what_was_there(workspace, sources, run):
    run("price", "discount", "10", "--deal", "Acme")
    assert "$57,000" in instructed(workspace, "don't go above 5% off").customer_markdown
    proposal = instructed(workspace, "No discount, and don't mention patient records")
    assert statuses(proposal) == ["applied", "applied"]
    assert not any(each in proposal.customer_markdown for each in ("$54,000", "patient records"))


def test_values_given_as_options_are_held_to_the_same_limits(workspace, sources, run):
    draft = run.json("propose", "--deal", "Acme", "--discount", "10%", "--term", "24", "--net", "45")
    assert [each["status"] for each in draft["playbook"]["instructions"]] == ["applied"] * 3
    assert "$108,000" in draft["customer_markdown"]
    for option in (("--discount", "16%"), ("--term", "6"), ("--net", "60")):
        run("propose", "--deal", "Acme", *option, exit_code=3)
    run("propose", "--deal", "Acme", "--discount", "£500", exit_code=2)
    changes = Changes(discount=Concession(percent=Decimal(10)))
    assert statuses(instructed(workspace, "keep it short", changes=changes)) == ["applied", "not applied"]


@pytest.mark.parametrize(
    ("policy", "forbidden"),
    [
        ("No discount beyond 12% is approved.", "give them a twenty percent discount"),
        ("The minimum contract term is 12 months.", "a 6-month contract"),
        ("Payment terms are net 30.", "net 90"),
    ],
)
def test_a_sheets_terms_of_sale_refuse_with_or_without_memory(workspace, new_deal, policy, forbidden):
    new_deal("Acme")
    fact = record_fact(workspace, policy)
    for memory in (True, False):
        with pytest.raises(RefusedError, match=fact.id):
            instructed(workspace, forbidden, memory=memory)
    assert statuses(instructed(workspace, forbidden, override="The CFO agreed")) == ["applied"]


def test_other_days_to_pay_leave_out_the_fact_that_gives_the_usual_ones(workspace, new_deal):
    new_deal("Acme", "Priya: {legal Payment|What are your payment terms?}")
    record_fact(workspace, "Payment terms are net 30.")
    assert "net 30" not in instructed(workspace, "net 15").customer_markdown


def test_a_term_that_nothing_forbids_or_allows_waits_for_approval(workspace, new_deal):
    new_deal("Acme")
    for instruction in ("give them net 90", "make it month to month", "offer 30% off"):
        proposal = instructed(workspace, instruction)
        assert (statuses(proposal), len(approvals(proposal))) == (["applied"], 1)
        assert approvals(instructed(workspace, instruction, override="The CFO agreed")) == []
    assert sum(each.kind == "override" for each in Playbook(workspace).episodes()) == 3
    playbook.add_rule(workspace, deal="Acme", options=RuleOptions(max_net=90))
    assert approvals(instructed(workspace, "net 90")) == []


def test_an_override_is_recorded_once_and_moves_the_limit_in_that_deal_alone(
    workspace, sources, new_deal, run
):
    for _ in range(2):
        proposal = instructed(workspace, "offer 30% off", override="CFO agreed")
    assert ("$42,000" in proposal.customer_markdown, approvals(proposal)) == (True, [])
    rule = playbook.get_rule(workspace, sources["discount"])
    assert (rule.status, rule.opposing, rule.episodes[-1].value) == ("active", 1, 30)
    assert approvals(instructed(workspace, "offer 30% off")) == []
    with pytest.raises(RefusedError):
        instructed(workspace, "offer 35% off")
    new_deal("Birch")
    run("propose", "--deal", "Birch", "--instruct", "offer 30% off", exit_code=3)


def test_an_override_of_a_fact_is_recorded_but_invents_no_claim(workspace, sources):
    instruction = "promise go-live by 1 March and say we're FedRAMP certified"
    proposal = instructed(workspace, instruction, override="Board decision")
    assert statuses(proposal) == ["applied", "not applied"]
    assert not any(each in proposal.customer_markdown for each in ("6 weeks", "are FedRAMP"))
    overridden = {each.about for each in Playbook(workspace).episodes() if each.kind == "override"}
    assert overridden == {sources["lead"], sources["fedramp"]}


@pytest.mark.parametrize("options", [{"override": "Why not"}, {"instruction": "30% off", "override": " "}])
def test_an_override_needs_an_instruction_and_a_reason(workspace, sources, options):
    with pytest.raises(InputError):
        propose(workspace, "Acme", ProposeOptions(**options))


def test_without_memory_the_rules_are_off(workspace, sources):
    proposal = instructed(workspace, "offer 30% off", memory=False)
    assert (proposal.playbook.rules, statuses(proposal)) == ((), ["applied"])
