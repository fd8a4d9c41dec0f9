"""One concern is one row, and only its own acceptance settles it. These run the trained weights."""

from pathlib import Path

import pytest

from deal_agent.reader import load_reader
from deal_agent.reader.linking import LearnedLinker
from deal_agent.reader.sentences import split_parts
from tests.reader.calls import call_of, seen

FAULTS = Path(__file__).parent / "faults"
BOTH = ["basic", pytest.param("full", marks=pytest.mark.downloads)]


@pytest.fixture
def rows(run, monkeypatch):
    def ingest(fault, seller, reader):
        if reader == "full":
            monkeypatch.delenv("DEAL_AGENT_READER")
        run("ingest", FAULTS / f"{fault}.txt", "--deal", "Acme", "--seller", seller, "--date", "2026-01-05")
        return run.json("objections", "--deal", "Acme")["objections"]

    return ingest


def subjects_by_row(rows, subjects):
    """For each row that is sure to be an objection, the subjects that it quotes."""
    quoted = [" ".join(each["quote"] for each in row["mentions"]) for row in rows if not row["doubtful"]]
    return sorted([subject for subject in subjects if subject in words] for words in quoted)


@pytest.mark.downloads
def test_a_turn_that_asks_for_three_things_gives_three_rows(rows):
    subjects = ["Okta", "SOC 2", "seven years"]
    found = subjects_by_row(rows("three-concerns-one-row", "Sam", "full"), subjects)
    assert found == [[each] for each in sorted(subjects)]


@pytest.mark.parametrize("reader", BOTH)
def test_seven_requirements_are_seven_rows(rows, reader):
    subjects = ["at rest", "backups", "Salesforce", "ISO 27001", "Android", "penetration", "SAML"]
    found = subjects_by_row(rows("seven-unmet-requirements", "Dana", reader), subjects)
    assert found == [[each] for each in sorted(subjects)]


@pytest.mark.parametrize("reader", BOTH)
def test_accepting_one_thing_does_not_settle_another(rows, reader):
    found = rows("wrong-concern-settled", "Dana", reader)
    (germany,) = [row for row in found if "Germany" in row["mentions"][0]["quote"]]
    assert germany["status"] in ("open", "answered")


def settles(reader, reply, reaction):
    call = call_of(f"Omar: The price is far more than our budget allows.\nDana: {reply}\nOmar: {reaction}")
    loaded = load_reader(basic=reader == "basic")
    threads = [seen(loaded, call, "objection")]
    return any(
        guess.sure
        for remark in seen(loaded, call, "acceptance")
        for guess in LearnedLinker().guesses(remark, threads, {call.id: call}, ())
    )


@pytest.mark.downloads
def test_a_brief_yes_to_the_answer_settles_it():
    assert settles("full", "The price comes down to sixty thousand.", "That works for us.")


@pytest.mark.parametrize("reader", BOTH)
@pytest.mark.parametrize(
    ("reply", "reaction"),
    [
        ("I'll check with my director and get back to you.", "That works for us."),
        ("The price comes down to sixty thousand.", "That works for us if the board agrees."),
        ("Most customers earn it back in a year.", "Okay, that makes sense."),
        ("Most customers earn it back in a year.", "That's reassuring, thanks."),
        ("Most customers earn it back in a year.", "Fair enough."),
    ],
)
def test_politeness_a_promise_or_a_condition_settles_nothing(reader, reply, reaction):
    assert not settles(reader, reply, reaction)


@pytest.mark.downloads
@pytest.mark.parametrize(
    "items",
    [
        ["We can't sign without single sign-on,", "a SOC 2 Type II report", "and seven years of audit logs."],
        ["The price is too high for us, and I can't get it approved at that level."],
    ],
)
def test_a_sentence_is_cut_only_where_it_lists_several_concerns(items):
    found = seen(load_reader(), f"Dana: What is in the way?\nOmar: {' '.join(items)}", "objection")
    assert [each.quote for each in found] == items


def test_a_word_that_only_leads_in_is_no_part_of_its_own():
    text = "Second, we need SSO, SCIM and logs."
    assert [text[start:end] for start, end in split_parts(text)] == [
        "Second, we need SSO,",
        "SCIM",
        "and logs.",
    ]
