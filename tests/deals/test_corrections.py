import csv
import io

import pytest

from memory import Observation, Reading
from tests.support import add_call

CALL = """
Priya: {price Cost|It is too dear.}
Dana: Tell me more.
Omar: {security? Audit|Our auditors would want a penetration test.}
Omar: My sister says {price Cost|nothing is cheap these days.}
Omar: The unions would never accept it.
"""


@pytest.fixture
def call(workspace):
    return add_call(workspace, "Acme", "2026-01-05", CALL)


@pytest.fixture
def listed(run, call):
    def by_summary(*options):
        return {o["summary"]: o for o in run.json("objections", "--deal", "Acme", *options)["objections"]}

    return by_summary


def reread(workspace, call, *observations):
    workspace.memory.readings.add(call, Reading("cheap", "model", observations))


def test_confirming_removes_the_doubt(run, listed):
    assert listed()["Audit"]["doubtful"]
    run("objections", "confirm", listed()["Audit"]["id"])
    assert not listed()["Audit"]["doubtful"]


def test_a_resolution_records_who_and_why_and_can_be_undone(run, listed, workspace):
    name = listed()["Cost"]["id"]

    last = run.json("objections", "resolve", name, "--note", "Agreed by email")["history"][-1]
    assert (last["step"], last["by"], last["note"]) == ("resolved", workspace.actor, "Agreed by email")
    assert list(listed()) == ["Audit", "Cost"]
    assert listed("--as-of", "2026-01-06")["Cost"]["status"] == "open"

    assert run.json("objections", "reopen", name)["status"] == "open"


def test_the_buyer_can_reopen_what_a_rep_resolved(run, listed, workspace):
    run("objections", "resolve", listed()["Cost"]["id"], "--date", "2026-01-10")
    add_call(workspace, "Acme", "2026-01-20", "Priya: {price Cost|The price is a problem again.}")

    assert listed()["Cost"]["history"][-1]["step"] == "reopened"


def test_a_mistyped_year_cannot_hide_what_the_buyer_says_later(run, listed):
    refused = run("objections", "resolve", listed()["Cost"]["id"], "--date", "2206-01-10", exit_code=2)

    assert "2206-01-10 has not come yet" in refused.stderr
    assert listed()["Cost"]["status"] == "open"


def test_a_dismissal_hides_it_but_not_what_the_buyer_says_later(run, listed, workspace):
    run("objections", "dismiss", listed()["Cost"]["id"])
    assert list(listed()) == ["Audit"]
    assert listed("--all")["Cost"]["status"] == "dismissed"

    add_call(workspace, "Acme", "2026-01-20", "Priya: {price Cost|We cannot afford it.}")
    assert [mention["quote"] for mention in listed()["Cost"]["mentions"]] == ["We cannot afford it."]


def test_corrections_survive_a_reread_that_cuts_quotes_differently_or_misses_them(
    run, listed, workspace, call
):
    before = listed()
    run("objections", "edit", before["Cost"]["id"], "--summary", "Total cost", "--category", "legal")
    run("objections", "dismiss", before["Audit"]["id"])

    reread(
        workspace, call, Observation("objection", call.locate("a penetration test"), "Pen test", "security")
    )

    [(summary, kept)] = listed().items()
    assert (summary, kept["category"], kept["id"]) == ("Total cost", "legal", before["Cost"]["id"])
    assert kept["evidence_count"] == 2


def test_an_id_that_a_reread_dropped_still_says_what_it_was(run, listed, workspace, call):
    name = listed()["Cost"]["id"]
    reread(workspace, call)
    assert '"It is too dear."' in run("why", name, exit_code=2).stderr


def test_merged_objections_answer_to_either_id(run, listed):
    first, second = (objection["id"] for objection in listed().values())
    run("objections", "merge", first, second)

    assert len(listed()) == 1
    assert {run.json("why", name)["objection"]["evidence_count"] for name in (first, second)} == {3}


def test_merging_never_closes_an_open_objection(run, listed):
    before = listed()
    run("objections", "resolve", before["Cost"]["id"])
    assert run.json("objections", "merge", before["Cost"]["id"], before["Audit"]["id"])["status"] == "open"


def test_a_mention_can_be_split_off(run, listed):
    cost = listed()["Cost"]
    stray = run.json("objections", "split", cost["mentions"][1]["id"])

    assert [mention["quote"] for mention in stray["mentions"]] == ["nothing is cheap these days."]
    assert run.json("why", cost["id"])["objection"]["evidence_count"] == 1
    assert "at least one behind" in run("objections", "split", cost["id"], exit_code=2).stderr


def test_a_missed_objection_is_added_with_the_buyers_own_words(run, call):
    add = ("objections", "add", "Unions", "--deal", "Acme", "--category", "adoption", "--quote")

    [mention] = run.json(*add, "the unions would never accept it")["mentions"]

    assert (mention["speaker"], mention["quote"]) == ("Omar", "The unions would never accept it")
    assert "already objection" in run(*add, "The unions would never accept it.", exit_code=2).stderr
    assert "No buyer says" in run(*add, "Tell me more.", exit_code=2).stderr


def test_an_objection_added_without_a_quote_is_never_shown_as_one(run, listed):
    run("objections", "add", "Legal wants a DPA", "--deal", "Acme", "--category", "legal")

    added = listed()["Legal wants a DPA"]
    assert (added["status"], added["mentions"]) == ("open", [])
    assert run.json("objections", "resolve", added["id"])["status"] == "resolved"
    run("verify")


def test_corrections_follow_a_call_to_another_deal(run, listed, call):
    run("objections", "resolve", listed()["Cost"]["id"])
    run("calls", "move", call.id, "--to", "Globex")

    moved = run.json("objections", "--deal", "Globex")["objections"]
    assert [(o["summary"], o["status"]) for o in moved] == [("Audit", "open"), ("Cost", "resolved")]
    assert listed() == {}
    run("verify")


def test_why_shows_the_turns_around_each_step(run, listed):
    shown = run("why", listed()["Audit"]["id"]).stdout
    assert "Dana: Tell me more." in shown
    assert "call 1, turn 3" in shown


def test_no_spreadsheet_cell_can_run_as_a_formula(run, workspace):
    add_call(workspace, "Acme", "2026-01-05", '@Zoë: {price +SUM(A1)|=HYPERLINK("x"), too dear;=1}')

    [row] = csv.DictReader(
        io.StringIO(run("objections", "--deal", "Acme", "--csv").stdout_bytes.decode("utf-8-sig"))
    )

    assert (row["speaker"], row["summary"], row["quote"]) == (
        "'@Zoë",
        "'+SUM(A1)",
        '\'=HYPERLINK("x"), too dear;=1',
    )
