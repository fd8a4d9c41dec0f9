"""What a finance director looks for: a number, the terms of payment, and years that add up."""

import datetime as dt

import pytest

from deal_agent.admin.forget import forget_call
from deal_agent.answers.decisions import answer_concern
from deal_agent.checking import carry_out, list_todos
from deal_agent.config import Config
from deal_agent.facts import record_fact
from deal_agent.facts.sheets import add_sheets
from deal_agent.pricing.decisions import add_line, give_discount, set_contract_length, show_price
from deal_agent.proposal import get_proposal, mark_sent, propose
from deal_agent.proposal.figures import spans_of
from deal_agent.sources import Upload
from deal_agent.terms import set_terms
from deal_agent.workspace import Workspace
from tests.proposal.deals import make_ready
from tests.support import add_call


def test_the_number_is_the_same_in_every_draft_until_one_is_sent(workspace, acme):
    first, second = propose(workspace, "Acme"), propose(workspace, "Acme")
    mark_sent(workspace, second.id)

    stem = first.document.number.removesuffix("-1")
    assert [each.document.number for each in (second, propose(workspace, "Acme"))] == [
        f"{stem}-1",
        f"{stem}-2",
    ]


@pytest.mark.parametrize(
    ("months", "rising", "names"),
    [
        (12, False, []),
        (18, False, ["Year 1", "Months 13 to 18"]),
        (36, False, ["Year 1", "Year 2", "Year 3"]),
        (36, True, ["Year 1", "Months 13 to 36"]),
    ],
)
def test_the_years_add_up_and_are_never_averaged(workspace, acme, months, rising, names):
    if rising:
        record_fact(workspace, "Prices rise by 5% each year.")
    set_contract_length(workspace, "Acme", months)
    give_discount(workspace, "Acme", "2 months free")

    pricing = show_price(workspace, "Acme")

    spans = spans_of(pricing)
    assert [span.name for span in spans] == names
    assert not spans or (spans[0].total, sum(s.total for s in spans)) == (pricing.first_year, pricing.total)


def test_payment_terms_are_asked_for_and_then_printed(workspace, acme):
    [todo] = [each for each in list_todos(workspace, "Acme").todos if each.id == "fact:payment"]
    assert not todo.blocking

    carry_out(workspace, todo.choices[0], {"text": "Invoices are payable within 30 days."})

    assert "**Payment.** Invoices are payable within 30 days." in propose(workspace, "Acme").customer_markdown


def test_whatever_a_sheet_files_under_payment_terms_is_printed(workspace, acme):
    terms = "Hardware is invoiced half on order and half on delivery."
    add_sheets(workspace, [Upload(f"# FAQ\n### What are the payment terms?\n{terms}\n", "faq.md")])

    assert f"**Payment.** {terms}" in propose(workspace, "Acme").customer_markdown


def test_nobody_is_asked_to_sign_without_a_price(workspace):
    add_call(workspace, "Bare", "2026-02-01", "Priya: {security Logs|Every access needs an audit log entry.}")

    assert not any(block.kind == "form columns" for block in propose(workspace, "Bare").document.blocks)


def test_a_sent_quote_reads_the_same_after_a_call_is_erased_and_keeps_no_budget(workspace, acme):
    settings = {"seller": {"letterhead": ["4 Mill Lane"]}, "document": {"locale": "es-MX"}}
    workspace.config = Config.model_validate(settings)
    add_line(workspace, "Acme", "Team plan", quantity=90)
    sent = mark_sent(workspace, propose(workspace, "Acme").id)
    assert "$70,000" in sent.document.spellings

    forget_call(workspace, workspace.memory.calls.of_deal(workspace.memory.deals.get("Acme").id)[1].id)

    kept = get_proposal(workspace, sent.id)
    assert (kept.customer_markdown, kept.document.paper) == (sent.customer_markdown, "us-letter")
    assert "70,000" not in kept.model_dump_json()


@pytest.mark.parametrize(
    ("ruling", "deadline", "last_day"),
    [("to confirm", "2026-06-15", dt.date(2026, 3, 9)), ("left out", "2026-04-24", dt.date(2026, 3, 13))],
    ids=["an answer was promised", "they had to sign"],
)
def test_an_unsent_version_is_a_draft_once_a_day_that_it_gives_has_passed(
    workspace, acme, monkeypatch, ruling, deadline, last_day
):
    for concern in ("Offline use", "Initech bid", "Omar distrusts IT"):
        answer_concern(workspace, acme[concern], ruling=ruling)
    set_terms(workspace, "Acme", deadline=deadline)
    make_ready(workspace, "Acme")
    version = propose(workspace, "Acme").id

    def status_on(day):
        monkeypatch.setattr(Workspace, "today", lambda self: day)
        return get_proposal(workspace, version).status

    assert [status_on(last_day), status_on(last_day + dt.timedelta(1))] == ["READY", "DRAFT"]
