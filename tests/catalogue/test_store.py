"""The catalogue follows the facts, however they arrived, and is read once."""

import datetime as dt

import pytest

from deal_agent.catalogue import records
from deal_agent.catalogue.ids import Ids, short_id
from deal_agent.catalogue.model import Item
from deal_agent.catalogue.store import catalogue_for
from deal_agent.facts import approved_facts, record_fact
from deal_agent.facts.approving import replace_fact, retire_facts
from deal_agent.facts.statements import cut_sheet
from deal_agent.facts.tables import kept_sheets
from deal_agent.workspace import Workspace
from memory.facts import FactStore, NewFact
from tests.catalogue.conftest import ids, prices
from tests.team.priced_fixture import SHEET as RELEASED_SHEET

SHEET = """\
Item,Users,Price,Unit
Team,1-49,$30,per user per month
,50+,$25,per user per month
Freight,,$600,one-time
Onboarding,,$900,one-time
"""


def fact_with(workspace, words):
    return next(fact for fact in approved_facts(workspace, None) if words in fact.text)


def for_deal(workspace, name):
    return catalogue_for(workspace, workspace.memory.deals.ensure(name))


def test_the_sheet_is_kept_and_is_not_read_again(read, workspace, monkeypatch):
    first = read(SHEET)
    monkeypatch.setattr("deal_agent.catalogue.store.read_source", lambda *_: pytest.fail("it was read again"))
    assert read(SHEET) == first
    ((sheet,), stored) = kept_sheets(workspace).all(), records.readings(workspace).all()
    assert (sheet.value.tables[0].rows[2].cells, len(stored)) == (("Freight", "", "$600", "one-time"), 1)


def test_typed_retired_and_lapsed_facts_reach_it(read, workspace, monkeypatch):
    read(SHEET)
    record_fact(workspace, "Training costs $500.", valid_until=workspace.today())
    retire_facts(workspace, [fact_with(workspace, "Freight").id])
    assert [*prices(catalogue_for(workspace, None))] == ["Team", "Onboarding", "Training"]
    tomorrow = workspace.today() + dt.timedelta(days=1)
    monkeypatch.setattr(Workspace, "today", lambda _: tomorrow)
    assert [*prices(catalogue_for(workspace, None))] == ["Team", "Onboarding"]


def test_a_replaced_row_changes_its_tier_and_keeps_the_id(read, workspace):
    before = read(SHEET)
    row = fact_with(workspace, "$25")
    replace_fact(workspace, row.id, row.text.replace("$25", "$27"))
    replace_fact(workspace, fact_with(workspace, "Freight").id, "Freight costs $650.")
    now = catalogue_for(workspace, None)
    assert prices(now) == {"Team": "USD 30≤49 27 /user /month", "Freight": "USD 650", "Onboarding": "USD 900"}
    assert ids(now) == ids(before)


def test_a_tier_keeps_its_item_when_the_row_that_named_it_is_retired(read, workspace):
    read(SHEET.replace("Team,", "Solo,,$9,per month\nTeam,"))
    retire_facts(workspace, [fact_with(workspace, "$30").id])
    now = prices(catalogue_for(workspace, None))
    assert (now["Solo"], now["Team"]) == ("USD 9 /month", "USD 25 /user /month")


def test_a_second_price_for_an_item_is_a_question(read, workspace):
    freight = ids(read(SHEET))["Freight"]
    record_fact(workspace, "Freight is $700.")
    now = catalogue_for(workspace, None)
    assert (prices(now)["Freight"], [each.items for each in now.unread]) == ("USD 600", [(freight,)])


def test_a_deals_own_price_takes_the_listed_ones_place_for_that_deal_alone(read, workspace):
    listed = read(SHEET)
    record_fact(workspace, "Freight for this order is $400.", deal="North", answers="o-1")
    record_fact(workspace, "Onboarding is free for you.", deal="North")
    north = for_deal(workspace, "North")
    assert (prices(north)["Freight"], ids(north), north.unread) == ("USD 400", ids(listed), ())
    assert [(e.value.percent, e.value.items) for e in north.offers] == [(100, (ids(listed)["Onboarding"],))]
    assert for_deal(workspace, "South") == listed


def test_a_deals_own_sheet_reprices_the_items_that_it_names(read):
    listed = read(SHEET)
    own = read("Item,Price,Unit\nTeam,$22,per user per month", "north.csv", deal="North")
    assert (prices(own)["Team"], ids(own)) == ("USD 22 /user /month", ids(listed))


def test_a_deals_waiver_on_a_condition_waits_for_a_person(read, workspace):
    freight = ids(read(SHEET))["Freight"]
    record_fact(workspace, "Freight is free if you sign by Friday.", deal="North")
    (offer,) = (each.value for each in for_deal(workspace, "North").offers)
    assert (offer.percent, offer.items, bool(offer.condition)) == (100, (freight,), True)


@pytest.mark.parametrize("text", ["Freight to Denmark is $400.", "Freight is included."])
def test_a_deals_fact_that_says_more_is_a_question_about_that_item(read, workspace, text):
    listed = read(SHEET)
    record_fact(workspace, text, deal="North")
    north = for_deal(workspace, "North")
    assert (prices(north), north.offers) == (prices(listed), ())
    assert [each.items for each in north.unread] == [(ids(listed)["Freight"],)]


def test_flattened_facts_are_read_under_the_ids_that_released_decisions_use(workspace):
    flattened = cut_sheet(RELEASED_SHEET).statements
    FactStore(workspace.database).add(
        [
            NewFact(text=each.text, section=each.section, internal=each.internal, source="q.md")
            for each in flattened
        ]
    )
    catalogue = catalogue_for(workspace, None)
    assert set(ids(catalogue).values()) == {"l-ff70b", "l-8196a", "l-86beb", "l-e9a50", "l-245c0"}
    assert [each.id for each in catalogue.offers] == ["x-3050e", "x-71c3e"]
    assert prices(catalogue)["Subscription"] == "USD 40≤49 34≤199 29 /user /month"
    assert catalogue_for(workspace, None) == catalogue


def test_two_items_whose_hashes_collide_have_two_ids():
    many = [Item(name=f"Bolt {n}", role="optional") for n in range(5000)]
    assert len({short_id("l", each.name.casefold()) for each in many}) < len(many)
    assert len(set(Ids((), {}).for_items(many))) == len(many)
