"""From the to-dos to a proposal that has been sent."""

from decimal import Decimal

import pytest

from deal_agent.pricing.alternative_decisions import show_options
from deal_agent.pricing.decisions import add_line, confirm_price, show_price
from deal_agent.proposal import get_proposal

OFFLINE = ".decision:-soup-contains('tablets have to work offline')"


@pytest.fixture
def priced(workspace, acme):
    add_line(workspace, "Acme", "Team plan", quantity=100)
    confirm_price(workspace, "Acme")
    return acme


def test_an_answered_gap_leaves_the_list_shows_as_saved_and_can_be_changed(rep, acme):
    rep.open(f"{acme}/sending")
    rep.press("Type an answer that meets it", {"Your words": "Tablets work offline."}, within=OFFLINE)

    assert not rep.page.select(OFFLINE)
    assert "Tablets work offline." in rep.page.select_one("#answered").text
    rep.press(
        "Change the answer",
        {"What the customer": "Tablets sync every hour.", "Does it": "falls short", "A new": "Syncing"},
    )
    preview = rep.page.select_one("#preview").text
    assert ("Tablets sync every hour." in preview, "Tablets work offline." in preview) == (True, False)
    assert "Syncing" in preview


def test_the_preview_holds_nothing_private(rep, priced):
    rep.open(f"{priced}/sending")
    preview = rep.page.select_one("#preview").text
    assert [secret for secret in ("90,000", "$21", "basement", "nine days") if secret in preview] == []
    assert "$60,000" in preview


@pytest.mark.slow
def test_price_lines_are_edited_and_the_edits_undone(rep, priced, workspace):
    def total():
        return show_price(workspace, "Acme").total

    rep.open(f"{priced}/sending")
    rep.press("Update: Team plan", {"Quantity": "80"})
    assert total() == 48_000
    rep.press("Update: Team plan", {"Price each": "45"})
    assert total() == 43_200
    rep.press("Undo")
    assert total() == 48_000
    rep.press("Add the line", {"Item": "Training", "Your own price": "2000"})
    rep.press("Update: Training", {"Quantity": "2"})
    assert total() == 52_000
    rep.press("Remove: Training")
    rep.press("Undo")
    assert total() == 52_000
    rep.press("Give the discount", {"Discount": "10%"})
    rep.press("Set the tax", {"Tax": "20"})
    assert show_price(workspace, "Acme").total_with_tax == (43_200 + 4_000) * Decimal("1.2")
    assert rep.press("Update: Team plan", {"Quantity": "lots"}).status_code == 400


@pytest.mark.slow
def test_an_alternative_is_offered_and_removed(rep, priced, workspace):
    rep.open(f"{priced}/sending")
    rep.press("Add the alternative", {"Its name": "Two years", "For how many months": "24"})
    assert [each.pricing.total for each in show_options(workspace, "Acme").options] == [60_000, 120_000]
    rep.press("Rename", {"The recommended": "One year"})
    assert show_options(workspace, "Acme").options[0].name == "One year"
    rep.press("Remove: Two years")
    assert len(show_options(workspace, "Acme").options) <= 1


@pytest.mark.slow
def test_an_edited_paragraph_is_in_the_next_version_and_in_the_comparison(rep, priced, workspace):
    rep.open(f"{priced}/proposals")
    rep.press("Draft it")
    rep.follow("Edit the wording")
    label = rep.page.select_one(".paragraph .caption").text.strip()
    rep.press("Save", {label: "Thank you for your time."}, within=".paragraph")
    rep.press("Move up")
    rep.press("Undo")
    rep.press("Save the cover", {"Name": "Priya", "Quote number": "Q-77"})
    rep.press("Create a version")

    assert "Q-77" in rep.page.article.text
    rep.follow("With version 1")
    assert any("Thank you for your time." in each.text for each in rep.page.select("ins"))


@pytest.mark.slow
def test_a_version_downloads_in_every_format_and_is_marked_as_sent(rep, priced, workspace):
    rep.open(f"{priced}/proposals")
    version = rep.press("Draft it").url
    for label, start in [("PDF", b"%PDF"), ("Word", b"PK"), ("Web page", b"<!doctype"), ("Markdown", b"")]:
        rep.open(version)
        file = rep.follow(label)
        assert (file.status_code, file.content.startswith(start)) == (200, True)
    assert b"90,000" not in file.content

    rep.open(version)
    rep.press("Mark as sent")
    assert get_proposal(workspace, deal_name="Acme").sent_on == workspace.today()

    rep.open(f"{priced}/proposals")
    rep.press("Check it", files=[("edited.md", file.content)])
    assert get_proposal(workspace, deal_name="Acme").origin == "edited.md"


def test_a_draft_beyond_a_limit_is_refused_until_a_reason_is_given(rep, priced, workspace):
    rep.open("/playbook")
    rep.press("Add the rule", {"Largest discount": "10%"})
    rep.open(f"{priced}/proposals")
    assert rep.press("Draft it", {"Discount": "25%"}).status_code == 400

    rep.press("Override it", {"Your reason": "The CEO agreed"})

    assert get_proposal(workspace, deal_name="Acme").pricing.total == 45_000


@pytest.mark.slow
def test_a_version_is_compared_with_a_draft_that_ignores_the_calls(rep, priced):
    rep.open(f"{priced}/proposals")
    rep.press("Draft it")
    rep.press("With a draft that ignores the calls")
    with_calls, without = rep.page.select("article")
    assert ("Priya" in with_calls.text, "Priya" in without.text) == (True, False)
