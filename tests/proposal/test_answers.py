"""A reader suggests each answer, a person accepts it, and only then is a proposal READY."""

import datetime as dt

import pytest

from deal_agent.answers.decisions import answer_concern
from deal_agent.checking import accept_suggestions, list_todos
from deal_agent.errors import InputError
from deal_agent.facts import record_fact
from deal_agent.facts.approving import retire_facts
from deal_agent.facts.sheets import add_sheets
from deal_agent.pricing.decisions import add_line
from deal_agent.proposal import get_proposal, mark_sent, propose
from deal_agent.sources import Upload
from deal_agent.terms import set_terms
from deal_agent.workspace import Workspace
from tests.proposal.deals import make_ready
from tests.support import add_call


def answer_to(proposal, objection):
    return next(answer for answer in proposal.answers if answer.objection == objection)


def row_of(proposal, concern):
    return next(block for block in proposal.document.blocks if concern in block.covers)


def todo_on(workspace, subject):
    return next((t for t in list_todos(workspace, "Acme").todos if t.id == f"answer:{subject}"), None)


def test_every_open_objection_has_an_answer_in_the_review_copy(workspace, acme):
    proposal = propose(workspace, "Acme")

    assert {answer.objection for answer in proposal.answers} == set(acme.values()) - {acme["Migration"]}
    assert all(answer.text and answer.text in proposal.markdown for answer in proposal.answers)
    assert (proposal.verdict.reasons, proposal.tier, proposal.cost_usd) == ((), "local", 0)


def test_nothing_is_shown_as_met_until_a_person_accepts_it(workspace, acme, facts):
    before = propose(workspace, "Acme")
    suggested = answer_to(before, acme["Audit logs"])
    assert (suggested.status, suggested.candidates[0].id) == ("suggested", facts["audit"].id)
    assert {block.cells[1] for block in before.document.blocks if block.covers and block.kind == "row"} == {
        "To be confirmed"
    }

    answer_concern(workspace, acme["Audit logs"], facts["audit"].id)

    after = propose(workspace, "Acme")
    assert answer_to(after, acme["Audit logs"]).status == "accepted"
    assert row_of(after, acme["Audit logs"]).cells[1:] == ("Met", facts["audit"].text)


@pytest.mark.parametrize(
    ("text", "ruling", "status", "gap"),
    [
        ("We hold Type I, and Type II is under way.", "falls short", "Partly met", "cannot"),
        ("We do not hold a Type II report.", "cannot", "Not met", "cannot"),
        (None, "cannot", "Not met", "cannot"),
        (None, "to confirm", "To be confirmed", "unknown"),
    ],
)
def test_a_gap_stays_a_gap_once_it_is_decided_and_blocks_no_longer(
    workspace, acme, text, ruling, status, gap
):
    concern = acme["Certification"]
    assert todo_on(workspace, concern).blocking

    answer_concern(workspace, concern, text, ruling)

    proposal = propose(workspace, "Acme")
    assert (row_of(proposal, concern).cells[1], answer_to(proposal, concern).gap_kind) == (status, gap)
    assert todo_on(workspace, concern) is None


def test_a_concern_that_is_left_out_is_only_in_the_review_copy(workspace, acme):
    answer_concern(workspace, acme["Initech bid"], ruling="left out")

    proposal = propose(workspace, "Acme")

    assert proposal.document.block(answer_to(proposal, acme["Initech bid"]).block).audience == "internal"
    assert proposal.verdict.approved


@pytest.mark.parametrize(("text", "ruling"), [(None, "meets"), ("Words.", "left out"), ("f-zzzzzz", "meets")])
def test_an_answer_that_cannot_stand_is_refused_and_decides_nothing(workspace, acme, text, ruling):
    with pytest.raises(InputError):
        answer_concern(workspace, acme["Offline use"], text, ruling)

    assert todo_on(workspace, acme["Offline use"])


def test_accepting_every_suggestion_decides_no_gap(workspace, acme):
    left = accept_suggestions(workspace, "Acme").todos

    assert {f"answer:{acme[name]}" for name in ("Certification", "Offline use")} <= {todo.id for todo in left}
    assert not any(todo.suggested for todo in left)
    assert propose(workspace, "Acme").status == "DRAFT"


def test_an_answer_is_asked_again_when_the_buyer_says_more_or_its_fact_goes(workspace, acme, facts):
    concern = acme["Audit logs"]
    answer_concern(workspace, concern, facts["audit"].id)
    add_call(
        workspace, "Acme", "2026-02-20", "Priya Shah: {security Audit logs|Make that ten years of logs.}"
    )
    assert todo_on(workspace, concern).blocking

    answer_concern(workspace, concern, facts["audit"].id, "falls short")
    assert todo_on(workspace, concern) is None

    retire_facts(workspace, [facts["audit"].id])
    assert todo_on(workspace, concern).blocking


def test_a_price_over_budget_waits_for_a_decision_and_never_says_so_to_the_customer(workspace, acme):
    add_line(workspace, "Acme", "Team plan", quantity=200)

    proposal = propose(workspace, "Acme")

    assert answer_to(proposal, acme["Budget"]).gap_kind == "needs approval"
    assert todo_on(workspace, acme["Budget"]).blocking
    assert "budget" not in proposal.customer_markdown


def test_a_deadline_that_cannot_be_met_is_in_the_summary_once_it_is_confirmed(workspace, acme):
    set_terms(workspace, "Acme", deadline="2026-03-20")

    proposal = propose(workspace, "Acme")

    assert answer_to(proposal, acme["Deadline"]).gap_kind == "cannot"
    assert any(
        "cannot meet your deadline of 20 March" in b.text for b in proposal.document.sections[0].blocks
    )


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda workspace, facts: retire_facts(workspace, [facts["audit"].id]), "The fact f-"),
        (lambda workspace, _: add_line(workspace, "Acme", "Team plan", quantity=90), "The price"),
        (lambda workspace, _: set_terms(workspace, "Acme", deadline="2026-07-01"), "Their deadline"),
        (
            lambda workspace, _: add_call(workspace, "Acme", "2026-03-01", "Zed: {legal Law|No.}"),
            "Objection o-",
        ),
    ],
)
def test_a_version_stops_being_ready_when_something_under_it_changes(workspace, acme, facts, change, named):
    make_ready(workspace, "Acme")
    sent, unsent = mark_sent(workspace, propose(workspace, "Acme").id), propose(workspace, "Acme")
    assert (get_proposal(workspace, unsent.id).status, unsent.outdated_by) == ("READY", ())
    assert "DRAFT" not in unsent.customer_markdown

    change(workspace, facts)

    outdated = get_proposal(workspace, unsent.id)
    assert outdated.status == "DRAFT"
    assert any(each.startswith(named) for each in outdated.outdated_by)
    assert get_proposal(workspace, sent.id) == sent


def test_a_version_stops_being_ready_when_its_offer_has_lapsed(workspace, acme, monkeypatch):
    make_ready(workspace, "Acme")
    ready = propose(workspace, "Acme")
    monkeypatch.setattr(Workspace, "today", lambda self: ready.document.valid_until + dt.timedelta(days=1))

    assert (ready.status, get_proposal(workspace, ready.id).status) == ("READY", "DRAFT")


def test_nothing_internal_or_from_another_deal_is_offered(workspace, acme):
    add_call(workspace, "Other", "2026-02-01", "Zed: {technical Offline|The vans have to work offline.}")
    others = [
        record_fact(workspace, "The tablets work offline for the whole shift.", deal="Other"),
        record_fact(workspace, "Tablets work offline only in the unreleased build.", internal=True),
    ]

    proposal = propose(workspace, "Acme")

    assert not {fact.id for fact in others} & {f.id for answer in proposal.answers for f in answer.candidates}
    assert not any(each in proposal.customer_markdown for each in ("vans", "whole shift", "unreleased"))


def test_several_facts_are_named_one_after_another(run, acme, facts):
    ids = [facts["audit"].id, facts["soc"].id]

    assert [each["id"] for each in run.json("answer", acme["Audit logs"], *ids)["facts"]] == ids


def test_a_price_row_answers_with_its_selling_price_alone_and_lapses_with_it(workspace):
    add_sheets(workspace, [Upload("Item,Price per month,Cost\nXero connector,$40,$9.50\n", "prices.csv")])
    add_call(workspace, "Acme", "2026-01-12", "Priya: {price Dear|The Xero connector is too expensive.}")
    (offered,) = propose(workspace, "Acme").answers

    answer_concern(workspace, offered.objection, offered.candidates[0].id)

    text = propose(workspace, "Acme").customer_markdown
    assert ("Xero connector: $40" in text, "9.50" in text) == (True, False)
    retire_facts(workspace, [offered.candidates[0].id])
    assert propose(workspace, "Acme").answers[0].status == "suggested"
