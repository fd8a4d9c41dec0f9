"""The first run, the playbook, research and spend."""

import pytest

from deal_agent.admin.costs import costs, team_caps
from deal_agent.facts.approving import list_facts
from deal_agent.playbook import list_rules
from deal_agent.web import words

REVIEWS = """# Initech reviews

Initech support is slow, and tickets wait for days.

Initech pricing is expensive and rises at renewal.
"""


@pytest.mark.slow
def test_the_demo_is_a_ledger_of_its_own(rep, workspace):
    rep.open("/")
    own_form = rep.filled("Save", {"Your name": "Dana"})
    rep.press("Look around")
    assert rep.page.select(".objection")
    assert (workspace.memory.deals.all(), list_facts(workspace).facts) == ([], ())
    assert rep.send(own_form).status_code == 403

    rep.press("Leave the demo")
    assert rep.page.h1.text == "Welcome"


def test_a_rule_is_added_reworded_withdrawn_and_brought_back(rep, workspace):
    def limits():
        return [rule.limit.value for rule in list_rules(workspace).rules]

    rep.open("/playbook")
    rep.press("Add the rule", {"Largest discount": "15%"})
    rep.open(f"/playbook/{list_rules(workspace).rules[0].id}")
    rep.press("Save", {"Reword it": "Never offer more than 12% off."})
    assert limits() == [12]
    rep.press("Withdraw")
    assert limits() == []
    rep.press("Undo")
    assert limits() == [12]


def test_research_is_run_and_a_claim_approved(rep, workspace):
    rep.open("/research")
    assert rep.press("Research it", {"Topic": "Initech"}).status_code == 400
    rep.open("/research")
    rep.press("Research it", {"Topic": "Initech"}, files=[("reviews.md", REVIEWS)])

    rep.press("Approve the claim", {"As a customer": "Initech answers tickets slowly."})

    assert [fact.text for fact in list_facts(workspace).facts] == ["Initech answers tickets slowly."]
    assert rep.page.select_one("#approved li").text == "Initech answers tickets slowly."


def test_caps_are_set_whole_or_not_at_all(rep, workspace):
    rep.open("/spend")
    assert rep.press("Save the caps", {"Each month": "40", "Each deal": "plenty"}).status_code == 400
    assert team_caps(workspace) == {}
    rep.open("/spend")
    rep.press("Save the caps", {"Each month": "40"})
    assert team_caps(workspace) == {"month": 40}
    rep.press("Undo")
    assert team_caps(workspace) == {}


def test_paid_work_is_listed_in_a_reps_words(rep, workspace):
    deal, ledger = workspace.memory.deals.ensure("Acme"), workspace.spend
    ledger.save_job("j-1", task="propose", deal_id=deal.id, policy="auto", budget=10**6, tier="premium")
    details = {"tier": "premium", "model": "large", "label": "draft", "escalation": "unsure"}
    caps = {"deal": 10**12, "month": 10**12}
    request = ledger.reserve("j-1", amount=500_000, headroom=0, caps=caps, lease_seconds=60, **details)
    ledger.settle(request, state="unsettled", amount=500_000)

    rep.open("/spend")

    what, by, _ = rep.page.select("tbody tr > *")
    assert (what.contents[0], by.contents[0]) == (words.JOBS["propose"], words.TIERS["premium"])
    assert float(rep.page.meter["value"]) == costs(workspace).total_usd > 0
