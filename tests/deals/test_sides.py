"""A mistake about who is selling stays small, and a doubt about it is a question."""

from pathlib import Path

import pytest

from deal_agent.deals.colleagues import possible_colleagues
from deal_agent.deals.speakers import side_todos
from deal_agent.ingest.editing import correct_call
from tests.deals.calls import choices
from transcripts import Turn

SAMPLES = Path(__file__).parent / "samples"
QUOTE, CONTRACT = SAMPLES / "2026-11-03 c1.txt", SAMPLES / "2026-12-15 c3.txt"
WITH_LENA = SAMPLES / "GMT20261105-150012_Recording.transcript.vtt"
SAM = ("--seller", "Sam Ortega")
BUYERS = ("--buyer", "Tom", "--buyer", "Rachel")


def sides(run, deal="Acme"):
    return {each["name"]: each["side"] for each in run.json("calls", "-d", deal)["calls"][-1]["speakers"]}


def objectors(run, deal="Acme", *, sure=True):
    objections = run.json("objections", "--deal", deal)["objections"]
    return {m["speaker"] for each in objections for m in each["mentions"] if not (sure and m["doubtful"])}


def open_questions(workspace):
    return side_todos(workspace, workspace.memory.reflect(workspace.memory.deals.get("Acme")))


@pytest.mark.parametrize(("deal", "options"), [("Globex", SAM), ("Globex", ()), ("Acme", SAM)])
def test_one_wrong_seller_does_not_spread(run, ingest, deal, options):
    ingest(QUOTE, "--seller", "Omar Haddad")
    ingest(CONTRACT, *options, deal=deal)

    assert sides(run, deal) == {"Sam Ortega": "seller", "Omar Haddad": "buyer", "Nadia Rahimi": "buyer"}
    assert "Omar Haddad" in objectors(run, deal)


def test_a_rep_who_sold_in_another_deal_and_talks_like_it_is_not_asked_about(ingest):
    ingest(QUOTE, *SAM, deal="Globex")
    [todo] = ingest(CONTRACT)["todos"]
    assert "sellers" not in todo["choices"][0]["arguments"]


@pytest.mark.parametrize("options", [SAM, ()])
def test_an_introduced_colleague_is_asked_about_and_makes_no_sure_objection(run, ingest, workspace, options):
    result = ingest(WITH_LENA, *options)

    asked = [todo for todo in open_questions(workspace) if not todo.suggested]
    assert [todo.id for todo in asked] == [f"side:{result['call']}:Lena Fischer"]
    assert asked[0].id in [todo["id"] for todo in result["todos"]]
    assert "Tom Becker" in objectors(run)
    assert "Lena Fischer" not in objectors(run)


def test_saying_that_she_is_ours_removes_her_objections(run, ingest, workspace, follow):
    follow(ingest(WITH_LENA, *SAM, *BUYERS))

    assert sides(run)["Lena Fischer"] == "seller"
    assert "Lena Fischer" not in objectors(run, sure=False)
    assert open_questions(workspace) == []


def test_saying_that_she_is_theirs_reads_her_as_any_buyer(run, ingest, workspace):
    ingest(WITH_LENA, *SAM, "--buyer", "Lena", deal="Known")
    ingest(WITH_LENA, *SAM, *BUYERS)
    [todo] = open_questions(workspace)

    assert correct_call(workspace, **todo.choices[1].arguments).usage

    assert objectors(run) == objectors(run, "Known")
    assert open_questions(workspace) == []


def test_the_doubt_follows_her_into_the_next_call(run, ingest, write):
    ingest(WITH_LENA, *SAM)
    later = "Sam Ortega: Hello.\nLena Fischer: The price is too high for us.\nTom Becker: Yes.\n"

    result = ingest(write(later), *SAM, "--date", "2026-11-20")

    assert [todo["subject"] for todo in result["todos"]] == [f"{result['call']}:Lena Fischer"]
    assert "Lena Fischer" not in objectors(run)


@pytest.mark.parametrize(("side", "objects"), [("buyers", True), ("sellers", False)])
def test_her_side_in_one_call_is_offered_for_the_others(run, ingest, write, workspace, side, objects):
    first = ingest(WITH_LENA, *SAM, *BUYERS)["call"]
    later = "Sam Ortega: Hello.\nLena Fischer: The price is too high for us.\nTom Becker: Yes.\n"
    second = ingest(write(later), *SAM, "--date", "2026-11-20")["call"]
    correct_call(workspace, first, **{side: ["Lena"]})

    [todo] = open_questions(workspace)
    correct_call(workspace, **todo.choices[0].arguments)

    mentions = [m for each in run.json("objections", "-d", "Acme")["objections"] for m in each["mentions"]]
    assert [m["doubtful"] for m in mentions if m["call"] == second] == [False] * objects
    assert open_questions(workspace) == []


@pytest.mark.parametrize(
    ("opening", "asked"),
    [
        ("Joining me is Noor, who leads delivery.", {"Noor"}),
        ("Noor and I will take this one together.", {"Noor"}),
        ("Noor, I am glad that this time worked.", set()),
        ("Hello Noor.", set()),
    ],
)
def test_only_someone_spoken_about_is_taken_to_be_introduced(opening, asked):
    turns = [
        Turn("Sam", opening),
        Turn("Noor", "Okay."),
        Turn("Tom", "Our budget is tight, and my boss says no."),
    ]
    assert possible_colleagues(turns, ["Sam"]) == asked


def test_someone_introduced_who_talks_like_a_buyer_is_asked_about_but_believed(run, ingest, write):
    call = """Sam Ortega: We also have Noor with us today.
Noor: The price is too high for us. It's way over our budget and we can't afford it.
Noor: Our budget is tight, and my boss says no.
Tom: Our budget is tight, and my boss says no.
Tom: That is over our budget, and my boss says no.
Tom: I'm worried that our people won't use it.
"""
    result = ingest(write(call), *SAM, "--date", "2026-01-05")

    assert choices(result) == [("edit_call", {"call": result["call"], "buyers": ["Noor"]})]
    assert objectors(run) == {"Noor", "Tom"}


def test_a_colleague_whom_nothing_gives_away_is_asked_about_once(ingest, write, workspace):
    call = """Sam Ortega: Where do things stand in {}?
Tom: Our budget is tight, and my boss says no. That is over our budget, and we can't afford it.
Noor: I'm worried that it is too late for that.
"""
    for month, day in (("January", "2026-01-05"), ("February", "2026-02-05")):
        ingest(write(call.format(month)), *SAM, "--date", day, "--allow-duplicate")

    [todo] = open_questions(workspace)
    assert todo.choices[0].arguments["buyers"] == ("Noor",)
    correct_call(workspace, **todo.choices[0].arguments)
    assert open_questions(workspace) == []
