"""`review` lists what a person changed, traces its figures, and vouches for nothing."""

import datetime as dt
from pathlib import Path

import pytest

from deal_agent.pricing.decisions import add_line
from deal_agent.proposal import ProposeOptions, propose, review
from deal_agent.sources import Upload
from deal_agent.workspace import Workspace
from tests.proposal.deals import make_ready
from tests.shortcuts import built_once

FAULT = Path(__file__).parent / "faults" / "review-passes-falsehoods"


@pytest.fixture
@built_once
def export(workspace, acme):
    make_ready(workspace, "Acme")
    return propose(workspace, "Acme").customer_markdown


def reviewed(workspace, text, **choices):
    return review(workspace, "Acme", Upload(text, "edited.md"), ProposeOptions(save=False), **choices)


@pytest.mark.parametrize("name", ["offer.md", "offer.html", "offer.docx", "offer.pdf"])
def test_our_own_export_is_ready_and_unchanged(run, export, tmp_path, name):
    run("proposals", "show", "--deal", "Acme", "-o", tmp_path / name)

    result = run.json("review", tmp_path / name, "--deal", "Acme")

    assert (result["status"], result["added"], result["removed"]) == ("READY", [], [])


def test_an_export_of_a_draft_is_still_a_draft(workspace, acme):
    assert reviewed(workspace, propose(workspace, "Acme").customer_markdown).status == "DRAFT"


@pytest.mark.parametrize("added", ["Thank you for your time.", "Nurses can also log in with a fingerprint."])
def test_whatever_is_added_waits_for_a_person(workspace, export, added):
    result = reviewed(workspace, f"{export}\n{added}")

    assert (result.status, result.added, [todo.kind for todo in result.todos]) == (
        "DRAFT",
        (added,),
        ["edit"],
    )
    assert reviewed(workspace, f"{export}\n{added}", accept=True).status == "READY"


def test_a_deleted_price_row_is_a_change(workspace, export):
    lines = [line for line in export.splitlines() if not line.startswith("| Assisted migration package")]

    result = reviewed(workspace, "\n".join(lines))

    assert (result.status, result.added) == ("DRAFT", ())
    assert ["$8,000" in each for each in result.removed] == [True]


@pytest.mark.parametrize(
    ("added", "check"),
    [
        ("We hold a SOC 2 Type II report.", "certification"),
        ("The total price is $61,000.", "figure"),
        ("We include free onboarding.", "concession"),
        ("You told us that your budget is $70,000.", "discretion"),
        ("We are cheaper than Initech.", "discretion"),
    ],
)
def test_an_unsourced_claim_fails_even_when_it_is_accepted(workspace, export, added, check):
    verdict = reviewed(workspace, f"{export}\n{added}", accept=True).verdict

    assert check in {reason.check for reason in verdict.faults}


@pytest.mark.parametrize("name", ["said.md", "reverse.md", "row.md"])
def test_an_invented_refund_a_reversed_fact_and_a_lost_row_are_not_ready(run, workspace, name):
    run("facts", "add", FAULT / "sheet.md")
    run("ingest", FAULT / "2026-12-01-call.txt", "--deal", "Acme", "--seller", "Dana")
    make_ready(workspace, "Acme")
    assert propose(workspace, "Acme").status == "READY"

    assert run.json("review", FAULT / name, "--deal", "Acme")["status"] != "READY"


def test_a_letter_from_scratch_is_checked_for_the_objections_that_it_leaves_out(workspace, acme):
    letter = """Dear Priya,

Every access to patient records goes to an audit log, which we keep for seven years.
We do not hold a SOC 2 Type II report. The total is $68,000, and implementation takes six weeks."""

    verdict = reviewed(workspace, letter).verdict

    left_out = {acme[name] for name in ("Offline use", "Initech bid", "Omar distrusts IT")}
    assert {reason.about for reason in verdict.faults} == left_out


def test_an_export_stays_ready_for_days_but_not_once_the_price_has_changed(workspace, export, monkeypatch):
    monkeypatch.setattr(Workspace, "today", lambda self: dt.date(2026, 3, 5))
    assert reviewed(workspace, export).status == "READY"

    add_line(workspace, "Acme", "Team plan", quantity=90)

    result = reviewed(workspace, export)
    assert (result.status, len(result.outdated_by)) == ("DRAFT", 1)
