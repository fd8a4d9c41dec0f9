"""Each screen's corrections, their undo, and its errors."""

import pytest
from playwright.sync_api import expect

from deal_agent.answers.decisions import answer_concern
from deal_agent.pricing.decisions import add_line
from deal_agent.promises import add_promise
from deal_agent.proposal import propose
from tests.web.browser.tab import PHONE, SCRIPT
from tests.web.deals import TRANSCRIPT
from tests.web.test_shared import REVIEWS

pytestmark = pytest.mark.browser


def test_adding_calls(tab, state):
    tab.open("/")
    tab.is_refused("Check the calls", {"Deal the": "Initech"})
    tab.upload("Drop transcripts", first_txt=TRANSCRIPT, empty_txt="")
    tab.press("Check the calls", {"Or paste": "Dana Lee: Welcome back.\nPriya Shah: The price is too high."})

    expect(tab("fieldset .failed")).to_have_count(1)
    sides = tab.page.get_by_label("Side of Dana Lee")
    for side in ("buyer", "seller"):
        sides.first.select_option(side)
        expect(sides.last).to_have_value(side)
    tab.press("Store and read", {"Date": "2026-02-03"})
    tab.follow("Open Initech")
    assert [call.date_assumed for call in state("Initech").calls] == [False, True]


def test_home_search_and_asking(tab, acme, workspace):
    add_promise(workspace, "Acme", "Call Omar", due="2026-03-02")
    tab.open("/")
    tab.save("Done")
    expect(tab("#due")).to_contain_text("Nothing is due")
    tab.save("Undo")
    expect(tab("#due")).to_contain_text("Call Omar")

    tab.field("Search deals and calls").fill("tablets")
    tab.page.keyboard.press("Enter")
    tab.follow("Acme")
    tab.press("Ask", {"A question about this deal": "What did Priya say about the tablets?"})
    expect(tab("h1")).to_contain_text("tablets")
    tab.follow("call 1")
    expect(tab("#quote")).to_be_in_viewport()
    tab.page.go_back()
    expect(tab("h1")).to_contain_text("tablets")


def test_a_call(tab, acme, state):
    tab.page.set_viewport_size(PHONE)
    tab.open(f"/calls/{state().calls[0].id}")
    tab.is_refused(
        "Add the objection", {"The buyer's words": "We need a SOC 2 Type II report.", "Heading": "A"}
    )
    tab.page.get_by_text("Our nurses hate learning new tools.").select_text()
    tab.follow("Make this an objection")
    expect(tab.field("The buyer's words")).to_have_value("Our nurses hate learning new tools.")
    tab.field("Heading").fill(SCRIPT)
    with tab.redrawn():
        tab.page.get_by_role("button", name="Add the objection").dblclick()
    expect(tab("#transcript").get_by_role("link", name=SCRIPT)).to_have_count(1)

    tab.unfold("Correct the date")
    tab.save("Save the call", {"Date": "2026-01-13", "Name": "Priya Rao"})
    expect(tab("#transcript")).to_contain_text("Priya Rao")
    tab.save("Undo")
    expect(tab("#transcript")).not_to_contain_text("Priya Rao")
    tab.unfold("Move or erase")
    tab.save("Move", {"To the deal": "Globex"})
    expect(tab("h1")).to_have_text("Globex")


def test_objections(tab, acme):
    tab.open(acme)
    tab.save("Dismiss: Budget")
    tab.save("Undo")
    tab.save("Resolve: Budget")
    expect(tab("#resolved summary")).to_have_text("1 resolved")

    tab.follow("Certification")
    tab.is_refused("Save", {"Heading": " "})
    tab.save("Save", {"Heading": "SOC 2"})
    tab.save("This is a different concern")
    expect(tab("#history blockquote")).to_have_count(1)
    tab.save("Undo")
    expect(tab("#history h2")).to_contain_text("SOC 2")
    expect(tab("#history blockquote")).to_have_count(2)


def test_terms_people_and_promises(tab, acme):
    tab.open(f"{acme}/terms")
    tab.is_refused("Save the terms", {"Budget": "plenty"})
    tab.save("Save the terms", {"Budget": "$70,000"})
    expect(tab("#terms h3").first).to_contain_text("$70,000")
    tab.save("Undo")
    expect(tab("#terms h3").first).to_contain_text("$90,000")

    tab.follow("People")
    tab.unfold("Fill in")
    tab.is_refused("Save", {"What you know": " "})
    tab.save("Save", {"What you know": "Omar signs"})
    expect(tab("#qualification")).to_contain_text("Omar signs")

    tab.follow("Promises")
    tab.is_refused("Add the promise", {"What was promised": " "})
    tab.unfold("Correct")
    tab.save("Save", {"As the customer": "Send the SOC 2 report"})
    tab.save("Drop: Send the SOC 2 report")
    expect(tab("#promises h2")).to_have_text("0 still owed")


def test_the_follow_up_takes_in_what_is_decided(tab, acme, state):
    tab.open(f"{acme}/email")
    tab.field("After").select_option(state().calls[0].id)
    tab.press("Write the email")
    tab.unfold("In other words")
    tab.save("Save", {"Your words": "We will send our audit report."})
    tab.save("Update the email")
    assert "send our audit report" in tab.field("Message").input_value()


def test_renaming_closing_and_erasing(tab, acme, workspace):
    workspace.memory.deals.ensure("Globex")
    tab.open(f"{acme}/manage")
    tab.is_refused("Rename", {"Name": "Globex"})
    tab.save("Rename", {"Name": "Acme EU"})
    tab.save("Close it")
    tab.save("Undo")
    expect(tab("#outcome h2")).to_have_text("Close the deal")
    tab.follow("Erase this deal")
    tab.save("Erase it for good")
    expect(tab("tbody a")).to_have_text(["Globex"])


def test_before_sending(tab, acme):
    tab.open(f"{acme}/sending")
    gap = tab(".decision", has_text="basement").first
    while gap.get_attribute("open") is None:
        tab.page.keyboard.press("j")
    tab.type("a")
    expect(tab("#answered")).to_contain_text("1 answer saved")
    tab.type("u")
    tab.page.keyboard.press("h")
    tab.page.keyboard.type("Working underground\n")
    tab.page.keyboard.press(gap.get_by_text("Type an answer that meets it").get_attribute("data-key"))
    expect(gap.get_by_role("textbox", name="Your words")).to_be_focused()
    tab.page.keyboard.type("Tablets work offline.")
    tab.type("Control+Enter")
    expect(tab("#preview tr", has_text="Working underground")).to_contain_text("Tablets work offline.")

    quantity = tab(".line [name=quantity]")
    quantity.fill("lots")
    tab.is_refused("Update: Team plan")
    quantity.fill("80")
    tab.type("Enter")
    expect(tab("#preview")).to_contain_text("$48,000")
    tab.save("Undo")
    expect(tab("#preview")).to_contain_text("$60,000")


def test_a_proposal(tab, acme, workspace):
    add_line(workspace, "Acme", "Team plan", quantity=100)
    propose(workspace, "Acme")
    tab.open(f"{acme}/proposals")
    tab.unfold("With changes")
    tab.is_refused("Draft it", {"Days to pay": "soon"})

    tab.follow("Edit the wording")
    tab(".paragraph textarea").first.fill("Thank you for your time.")
    tab.type("Control+Enter")
    tab.save("Create a version")
    tab.save("Mark as sent")
    expect(tab("#status")).to_contain_text("Sent on")
    tab.save("Undo")
    expect(tab("#status")).not_to_contain_text("Sent on")
    tab.follow("With version 1")
    expect(tab("ins", has_text="Thank you for your time.")).to_be_visible()


def test_facts_prices_and_answers(tab, acme, workspace, state):
    answer_concern(workspace, state().objections[0].id, "Our report is on its way.")
    tab.open("/facts")
    tab.upload("Drop product sheets", empty_md="")
    tab.is_refused("Add the sheets")
    tab("#facts textarea").first.fill("We hold ISO 27001.")
    tab.save("Save")
    tab.save("Retire: We hold ISO 27001.")
    tab.save("Undo")
    expect(tab("#facts")).to_contain_text("We hold ISO 27001.")

    tab.follow("Prices")
    tab.unfold("Team plan")
    tab.is_refused("Save: Team plan", {"Price": "cheap"})
    tab.save("Save: Team plan", {"Price": "55"})
    expect(tab(".item summary")).to_contain_text("$55")

    tab.follow("Answers")
    tab.save("Retire")
    tab.save("Undo")
    expect(tab("#answers textarea")).to_have_value("Our report is on its way.")


def test_the_playbook_research_spend_and_settings(tab, monkeypatch):
    monkeypatch.delenv("FATHOM_API_KEY", raising=False)
    tab.open("/playbook")
    tab.is_refused("Add the rule", {"Most days to pay": "soon"})
    tab.save("Add the rule", {"Most days to pay": "30"})
    tab.save("Withdraw")
    expect(tab("#rules h2")).to_have_text(["Withdrawn"])

    tab.follow("Research")
    tab.is_refused("Research it", {"Topic": "Initech"})  # This one fails in its task.
    tab.upload("Drop reviews", reviews_md=REVIEWS)
    tab.save("Research it")
    tab.unfold("Approve it")
    tab.save("Approve the claim")
    expect(tab("#approved li")).to_have_count(1)

    tab.follow("Spend")
    tab.is_refused("Save the caps", {"Each month": "lots"})
    tab.save("Save the caps", {"Each month": "4"})
    expect(tab("main h2").first).to_contain_text("$4.00")

    tab.open("/settings/proposals")
    tab.is_refused("Save", {"Money and dates": "Narnian"})
    tab.upload("Drop a PNG", logo_png="Words")
    tab.is_refused("Use this logo")
    tab.save("Save", {"Money and dates": "de-DE"})
    tab.save("Undo")
    expect(tab.field("Money and dates")).to_have_value("")

    tab.follow("Connections")
    tab.unfold("Fathom")
    tab.save("Connect Fathom")
    expect(tab("#fathom .badge")).to_have_text("needs a key")
    tab.follow("Inbox")
    tab.is_refused("Fetch from Fathom")
