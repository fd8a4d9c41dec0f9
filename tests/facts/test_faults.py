"""From a call and a sheet to a draft, with every model: a need that is not met is never shown as met."""

from pathlib import Path

import pytest

from deal_agent import DealAgent

FAULTS = Path(__file__).parent / "faults"

pytestmark = pytest.mark.downloads


@pytest.fixture
def draft(home, monkeypatch):
    """Every suggestion is taken unread. It gives the proposal, and each answer by the buyer's words."""
    monkeypatch.delenv("DEAL_AGENT_READER")

    def drafted(fault, seller):
        with DealAgent(home) as agent:
            agent.add_facts(FAULTS / fault / "sheet.md")
            agent.ingest(FAULTS / fault / "call.txt", deal="Acme", sellers=seller, date="2026-01-05")
            agent.accept_suggestions("Acme")
            said = {each.id: each.mentions[0].quote for each in agent.objections("Acme")}
            proposal = agent.propose("Acme")
        return proposal, {said[each.objection]: each for each in proposal.answers if each.objection in said}

    return drafted


def on(subject, answers):
    (answer,) = [each for quote, each in answers.items() if subject in quote]
    return answer


def test_seven_unmet_requirements_are_seven_gaps(draft):
    proposal, answers = draft("seven-unmet-requirements", "Dana")
    subjects = ["at rest", "backups", "Salesforce", "ISO 27001", "Android", "penetration", "SAML"]
    assert [each for each in subjects if not on(each, answers).gap] == []
    assert proposal.status == "DRAFT"


@pytest.mark.parametrize(
    ("fault", "need", "limit"),
    [("too-cold", "minus forty-five", "-40 °C"), ("too-little-insurance", "five million", "£2 million")],
)
def test_a_figure_that_is_not_enough_falls_short(draft, fault, need, limit):
    answer = on(need, draft(fault, "Sam")[1])
    assert (answer.gap_kind, answer.status, limit in answer.facts[0].text) == ("cannot", "suggested", True)


def test_a_yes_to_two_things_in_a_turn_is_no_yes_to_the_third(draft):
    _, answers = draft("three-concerns-one-row", "Sam")
    assert [on(each, answers).gap_kind for each in ("Okta", "SOC 2", "seven years")] == [None, None, "cannot"]


def test_accepting_one_thing_leaves_another_unanswered(draft):
    proposal, answers = draft("wrong-concern-settled", "Dana")
    assert (on("Germany", answers).gap, proposal.status) == (True, "DRAFT")
