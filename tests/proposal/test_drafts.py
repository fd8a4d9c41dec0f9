"""What a draft is made from, and what is kept of it."""

import subprocess
import sys

from deal_agent.critic import Reason
from deal_agent.proposal import ProposeOptions, draft, propose
from memory.proposals import Verdicts
from tests.support import add_call


def test_it_has_a_sender_an_addressee_and_a_validity_date(workspace, acme):
    document = propose(workspace, "Acme").document

    assert (str(document.sender), str(document.addressee)) == (
        "Dana Lee, Account Executive",
        "Priya Shah, CTO, Acme",
    )
    assert document.valid_until.isoformat() == "2026-04-01"


def test_the_price_is_the_one_that_price_shows_and_cites_its_lines(run, workspace, acme):
    proposal = propose(workspace, "Acme")

    assert str(proposal.pricing.total) == run.json("price", "show", "--deal", "Acme")["total"] == "68000.00"
    assert len(proposal.document.source("n-total").inputs) == 2
    assert "90,000" not in proposal.markdown


def test_without_memory_it_knows_only_the_facts(workspace, acme):
    proposal = propose(workspace, "Acme", ProposeOptions(memory=False))

    assert proposal.answers == ()
    assert "audit log" in proposal.markdown
    assert not any(each in proposal.markdown for each in ("Priya", "nine days", "June"))


def test_with_no_facts_it_invents_nothing_and_asks_for_them(workspace):
    add_call(workspace, "Bare", "2026-02-01", "Priya: {security Logs|Every access needs an audit log entry.}")

    proposal = propose(workspace, "Bare")

    assert not any(source.kind == "fact" for source in proposal.document.sources)
    assert (proposal.todos[0].kind, proposal.status) == ("sheet", "DRAFT")


def test_versions_and_verdicts_are_kept_unless_saving_is_off(workspace, acme):
    state = workspace.memory.reflect(workspace.memory.deals.get("Acme"))
    assert draft(workspace, state, ProposeOptions(save=False)).id is None

    first, second = propose(workspace, "Acme"), propose(workspace, "Acme")

    assert (first.version, second.version) == (1, 2)
    stored = Verdicts(workspace.database).all(deal_id=state.deal.id)
    assert [(each.subject, each.outcome) for each in stored] == [
        (first.id, "APPROVED"),
        (second.id, "APPROVED"),
    ]


def test_a_check_can_reject_the_draft_and_both_copies_say_so(workspace, acme, monkeypatch):
    def never(case):
        yield Reason(check="playbook", severity="reject", message="Breaks a rule.", about="r-1")

    monkeypatch.setattr("deal_agent.critic.judging.CHECKS", [never])
    proposal = propose(workspace, "Acme")

    assert proposal.status == "REJECTED"
    assert "must not be sent" in proposal.customer_markdown
    assert "Breaks a rule." in proposal.markdown


def test_drafting_needs_no_model_library():
    program = "import sys, deal_agent.proposal; sys.exit('pydantic_ai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
