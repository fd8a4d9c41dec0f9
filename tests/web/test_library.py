"""Facts, prices and answers."""

import pytest

from deal_agent.answers.decisions import answer_concern
from deal_agent.answers.library import list_answers
from deal_agent.catalogue.editing import add_item
from deal_agent.catalogue.listing import list_prices
from deal_agent.facts.approving import list_facts
from tests.support import add_call
from tests.web.deals import PRICES, SHEET


def audiences(workspace):
    listed = list_facts(workspace)
    return {fact.text: listed.audiences[fact.id] for fact in listed.facts}


def prices(workspace):
    return {item.name: (item.prices[0], item.status) for item in list_prices(workspace).items}


def test_a_sheet_that_may_be_a_revision_waits_for_a_choice(rep, workspace):
    rep.open("/facts")
    rep.press("Add the sheets", files=[("sheet.md", SHEET)])
    rep.open("/facts")
    rep.press("Add the sheets", files=[("sheet-v2.md", SHEET.replace("6 weeks", "8 weeks"))])
    assert not any("8 weeks" in text for text in audiences(workspace))

    rep.press("It revises")

    assert [text[21:28] for text in audiences(workspace) if "weeks" in text] == ["8 weeks"]


def test_a_fact_is_reworded_held_back_made_internal_and_retired(rep, workspace):
    rep.open("/facts")
    rep.press("Approve it", {"Statement": "We host in the EU."})
    rep.press("Save", {"Who may read it": "held"})
    rep.press("Save", {"Fact": "We host in Ireland."})
    assert audiences(workspace) == {"We host in Ireland.": "held"}
    rep.press("Save", {"Who may read it": "internal"})
    assert audiences(workspace) == {"We host in Ireland.": "internal"}
    rep.press("Undo")
    assert audiences(workspace) == {"We host in Ireland.": "held"}
    rep.press("Retire")
    assert audiences(workspace) == {}


def test_prices_are_confirmed_edited_added_and_retired(rep, workspace):
    rep.open("/facts")
    rep.press("Add the sheets", files=[("prices.csv", PRICES)])
    rep.follow("Check the prices")
    rep.press("Confirm the suggested")
    assert prices(workspace) == {"Team plan": (50, "confirmed")}

    rep.press("Save: Team plan", {"Price": "55"})
    assert prices(workspace)["Team plan"][0] == 55
    rep.press("Undo")
    rep.press("Add the item", {"New item": "Training", "Its price": "$900"})
    assert prices(workspace) == {"Team plan": (50, "confirmed"), "Training": (900, "confirmed")}
    rep.press("Retire: Training")
    assert list(prices(workspace)) == ["Team plan"]
    assert rep.press("Save: Team plan", {"Price": "cheap"}).status_code == 400


def test_the_bands_of_a_price_are_edited_one_by_one(rep, workspace):
    add_item(workspace, "Seat", price="24: 39; more: 29", currency="USD", unit="seat", period="month")
    rep.open("/prices")
    method, action, values, address = rep.filled("Save: Seat", {"Costs": "40"})

    rep.send((method, action, values | {"up-to-3": ["100"], "costs-3": ["35"]}, address))

    [price] = list_prices(workspace).items[0].value.prices
    assert [(each.up_to, each.amount) for each in price.tiers] == [(24, 40), (100, 35), (None, 29)]


def test_another_column_becomes_the_selling_price(rep, workspace):
    rep.open("/facts")
    rep.press(
        "Add the sheets", files=[("prices.csv", "Item,Price,Partner\nScanner,$500,$400\nDock,$90,$70\n")]
    )
    rep.open("/prices")

    rep.press("Read it this way", {"Price": "internal", "Partner": "price"})

    assert prices(workspace)["Scanner"][0] == 400


@pytest.mark.slow
def test_an_accepted_answer_is_reworded_and_retired(rep, acme, workspace):
    rep.open(f"{acme}/sending")
    rep.press(
        "Type an answer that meets it",
        {"Your words": "Tablets work offline."},
        within=".decision:-soup-contains('basement')",
    )
    rep.open("/answers")
    rep.press("Save", {"Answer": "Tablets work offline for a week."})
    assert [each.text for each in list_answers(workspace).answers] == ["Tablets work offline for a week."]
    rep.press("Retire")
    assert list_answers(workspace).answers == ()


def answered_before(workspace):
    """The path of a second deal, which raises what Acme was answered on."""
    certification, offline, _ = workspace.memory.reflect(workspace.memory.deals.get("Acme")).objections
    answer_concern(workspace, certification.id, "Our SOC 2 Type II report is dated March.")
    answer_concern(workspace, offline.id, "The tablets work offline.")
    script = """
        Omar Reyes: {security Audit|We need the SOC 2 Type II report.}
        Omar Reyes: {technical Signal|Do the tablets work offline?}
    """
    add_call(workspace, "Birch", "2026-02-16", script)
    return f"/deals/{workspace.memory.deals.get('Birch').id}"


@pytest.mark.slow
def test_earlier_answers_are_reviewed_together_and_a_ticked_one_is_struck(rep, acme, workspace):
    rep.open(f"{answered_before(workspace)}/sending")
    rep.press("Accept those that hold", {"1 It does not hold": True})
    assert [each.deals for each in list_answers(workspace).answers] == [2, 1]
    assert not rep.page.select(".reviewed")
