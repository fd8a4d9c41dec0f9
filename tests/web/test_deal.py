"""A deal's screens, and the corrections on each."""

import datetime as dt
import email
import email.policy

import pytest

from deal_agent.deals.summaries import list_deals
from deal_agent.promises import list_promises
from deal_agent.qualification import qualification_of
from deal_agent.terms import show_terms


def objections(state):
    return {each.summary: each for each in state().objections}


def test_an_objection_is_edited_quoted_split_and_merged(rep, acme, state):
    rep.open(acme)
    rep.follow("Certification")
    rep.press("Save", {"Heading": "SOC 2", "Kind": "legal"})
    assert objections(state)["SOC 2"].category == "legal"

    rep.press("Quote it in the proposal")
    rep.press("Stop quoting it")
    rep.press("This is a different concern")
    assert len(state().objections) == 4
    rep.press("Undo")
    assert len(state().objections) == 3
    rep.press("Merge them")
    assert len(state().objections) == 2
    rep.press("Undo")
    assert len(state().objections) == 3


def test_terms_are_confirmed_set_and_cleared(rep, acme, workspace):
    rep.open(f"{acme}/terms")
    rep.press("Confirm: $90,000")
    assert show_terms(workspace, "Acme").budget.is_confirmed
    rep.press("Save the terms", {"Deadline": "2027-05-01", "Contract length": "2 years"})
    rep.press("Clear: $90,000")

    terms = show_terms(workspace, "Acme")
    assert (terms.budget, terms.deadline.value.day, terms.months) == (None, dt.date(2027, 5, 1), 24)


def test_qualification_and_people_are_corrected(rep, acme, workspace, state):
    rep.open(f"{acme}/people")
    rep.press("Fill in", {"What you know": "Omar signs"})
    rep.press("Correct: Priya Shah", {"Email": "priya@acme.example"})
    rep.press("Correct: Priya Shah", {"Role": "CIO"})
    rep.press("Undo")

    found = qualification_of(workspace, state())
    assert "Omar signs" in [field.value for field in found.fields]
    assert (found.people[0].email, found.people[0].role) == ("priya@acme.example", "CTO")


@pytest.mark.slow
def test_home_folds_no_deal_that_has_not_changed(rep, acme, workspace, monkeypatch):
    rep.open("/")  # It stores the calls' links, which is a change.
    first = rep.open("/").status_code, rep.text
    monkeypatch.setattr(workspace.memory, "reflect", None)
    assert (rep.open("/").status_code, rep.text) == first


def test_a_promise_is_reworded_and_ticked_off_from_home(rep, acme, workspace):
    rep.open(f"{acme}/promises")
    rep.press("Correct", {"As the customer": "Send the SOC 2 report"})
    rep.open("/")
    rep.press("Done: Send the SOC 2 report")
    assert list_promises(workspace).promises == ()
    rep.press("Undo")
    assert len(list_promises(workspace).promises) == 1


def test_the_follow_up_downloads_as_the_rep_left_it(rep, acme):
    rep.open(f"{acme}/email")
    rep.press("Write the email")

    sent = rep.press("Download", {"Subject": "Next\nsteps", "Message": "Thanks, Priya."})

    message = email.message_from_bytes(sent.content, policy=email.policy.default)
    assert (message["Subject"], message.get_content().strip()) == ("Next steps", "Thanks, Priya.")


def test_a_standing_question_is_added_and_removed(rep, acme):
    rep.open(f"{acme}/brief")
    rep.press("Add", {"Question": "Who signs?"})
    assert "Who signs?" in rep.page.article.text
    assert rep.press("Answer again").status_code == 200
    rep.press("Remove")
    assert "Who signs?" not in rep.page.article.text


def test_a_deal_is_renamed_closed_reopened_and_erased(rep, acme, workspace):
    rep.open(f"{acme}/manage")
    rep.press("Rename", {"Name": "Acme / EU"})
    rep.press("Close it", {"Result": "lost", "Why": "Price"})
    [deal] = list_deals(workspace)
    assert (deal.name, deal.outcome.result) == ("Acme / EU", "lost")
    rep.press("Undo")
    assert list_deals(workspace)[0].outcome is None

    rep.follow("Erase this deal")
    rep.press("Erase it for good")
    assert list_deals(workspace) == []


def test_search_finds_a_deal_by_name_and_a_call_by_its_words(rep, acme):
    rep.open("/search?q=acm")
    rep.follow("Acme")
    assert rep.path == acme
    rep.open("/search?q=tablets offline")
    rep.follow("call 1")
    assert "tablets" in "".join(mark.text for mark in rep.page.select("mark.cited"))
