"""Whatever a total rests on is shown before it is confirmed, and can be put right where it is shown."""

from decimal import Decimal

import pytest

from deal_agent.catalogue.store import catalogue_for
from deal_agent.catalogue.sums import currency_meant
from deal_agent.checking import carry_out
from deal_agent.errors import InputError
from deal_agent.facts.sheets import add_sheets
from deal_agent.pricing import decisions
from deal_agent.pricing.alternative_decisions import add_option
from deal_agent.proposal.figures import spans_of
from deal_agent.remedies import Action
from deal_agent.sources import Upload
from tests.catalogue.conftest import items, prices
from tests.support import add_call

FLEET = """
| Item | Price |
|-|-|
| Bus | $1,000 per month |
| Van | $500 per month |
| Card reader | $100 per month |
| Pickup | $50 per unit |

"""
SOME_LINES = "24-month contract: less 10% on vehicle rates only."


@pytest.fixture
def sell(workspace):
    """Adds a sheet, if one is given, and puts these lines in a deal with no calls."""

    def build(sheet=None, months=24, deal="North", **lines):
        if sheet:
            add_sheets(workspace, [Upload(sheet, "prices.md")])
        workspace.memory.deals.ensure(deal)
        for name, quantity in lines.items():
            decisions.add_line(workspace, deal, name.replace("_", " "), quantity=quantity)
        return decisions.set_contract_length(workspace, deal, months)

    return build


@pytest.fixture
def choose(workspace):
    """Takes the first choice of the first to-do that has these arguments, and gives the price."""

    def take(pricing, action, typed=None, **arguments):
        offered = (each for each in pricing.todos[0].choices if each.action is action)
        matching = (each for each in offered if arguments.items() <= each.arguments.items())
        carry_out(workspace, next(each for each in matching if {*each.asks} == {*(typed or ())}), typed)
        return decisions.show_price(workspace, pricing.deal)

    return take


def ids(pricing, *names):
    return tuple(line.id for line in pricing.lines if line.description in names)


def table(*rows):
    return "| Item | Price |\n|-|-|\n" + "".join(f"| {name} | {price} |\n" for name, price in rows)


def test_a_discount_on_lines_that_code_cannot_name_is_asked_once_for_every_deal(sell, choose):
    asked = sell(FLEET + SOME_LINES, Bus=1, Van=1, Card_reader=1)
    assert (asked.complete, asked.todos[0].kind) == (False, "discount")
    answered = choose(asked, Action.SET_COVERAGE, on=ids(asked, "Bus", "Van"))
    assert (answered.complete, answered.total) == (True, (1350 + 100) * 24)
    assert answered.discounts[0].lines == ids(asked, "Bus", "Van")
    second = sell(deal="South", Van=2, Card_reader=2)
    assert (second.complete, second.total) == (True, (900 + 200) * 24)


def test_it_is_not_asked_until_it_is_earned_and_again_for_each_new_line(sell, choose):
    assert sell(FLEET + SOME_LINES, months=12, Bus=1).complete
    assert choose(sell(), Action.SET_COVERAGE).complete
    assert not sell(Card_reader=1).complete


@pytest.mark.parametrize(
    "sentence", ["On a 24 month contract we reduce labour by 3%.", "Van discount for 24 months: 8%"]
)
def test_a_discount_that_may_name_its_lines_is_not_taken_for_one_on_all(sell, sentence):
    pricing = sell(FLEET + sentence, Bus=1, Van=1)
    assert not pricing.complete or pricing.discounts[0].lines == ids(pricing, "Van")


def test_a_lone_remark_that_starts_with_a_figure_is_read(sell):
    sheet = "Item | Price | Remarks\n-|-|-\nPump | $100 a year | 10% off for 20 or more\nFan | $9 |"
    assert sell(sheet, months=12, Pump=20).total == 1800


def test_an_option_that_earns_it_asks_too(workspace, sell):
    own = sell(FLEET + SOME_LINES, months=12, Bus=1, Card_reader=1)
    (asked,) = add_option(workspace, "North", "Longer", term="24").options[1].todos
    carry_out(workspace, next(e for e in asked.choices if e.arguments.get("on") == ids(own, "Bus")))
    assert sell().total == (900 + 100) * 24


def test_a_percentage_fee_on_unclear_lines_is_asked_in_the_same_way(sell, choose):
    asked = sell(FLEET + "A mandatory fuel levy of 10% is added to road transport.", Bus=1, Card_reader=1)
    assert not asked.complete
    assert choose(asked, Action.SET_COVERAGE, {"on": "bus"}).total == (1100 + 100) * 24


def test_the_lines_of_any_discount_can_be_changed_from_the_confirmation(workspace, sell, choose):
    listed = sell(FLEET + "A two-year term earns 10% off.", Bus=1, Van=1, Card_reader=1)
    assert choose(listed, Action.SET_COVERAGE, {"on": "Bus; Van"}).total == (1350 + 100) * 24
    decisions.give_discount(workspace, "North", "50%")
    own = decisions.set_coverage(workspace, "North", "discount", not_on=["Bus", "Van"])
    assert own.total == (1350 + 50) * 24
    with pytest.raises(InputError):
        decisions.set_coverage(workspace, "North", "discount", on=["Boat"])


def test_a_discount_that_a_longer_term_earns_reopens_a_confirmed_price(workspace, sell):
    sell(FLEET + "A two-year term earns 10% off.", months=12, Bus=1)
    assert decisions.confirm_price(workspace, "North").confirmed
    assert not sell().confirmed


def test_every_deal_is_shown_what_the_sheet_says_beside_its_lines(workspace, sell):
    sheet = "| Item | Price | Notes |\n|-|-|-|\n| Salt | $9 a month | Zorbled in Yule |\n| Grit | $5 | Grey |"
    for deal in ("North", "South"):
        shown = sell(sheet + "\n\nQuaffles count for two.", deal=deal, Salt=10)
        assert {each.words for each in shown.notes} == {"Salt: Zorbled in Yule", "Quaffles count for two"}
        assert all(each.words in shown.todos[-1].text for each in shown.notes)
        assert not decisions.confirm_price(workspace, deal, ["Salt"]).confirmed
        assert decisions.confirm_price(workspace, deal).notes == ()


@pytest.mark.parametrize(
    ("first", "second", "mode"),
    [
        ("Probe, 1 to 19", "Probe, 20 or more (price applies to all)", "volume"),
        ("Probe (fewer than 20)", "Probe (20 plus)", "volume"),
        ("Probe", "Probe, from 20", "volume"),
        ("Probe (1st to 19th)", "Probe (20th and further)", "graduated"),
        ("Probe - first 19", "Probe - thereafter", "graduated"),
    ],
)
def test_rows_that_differ_only_in_their_quantities_are_one_item(workspace, first, second, mode):
    rows = [(first, "$50 per probe"), (second, "$40 per probe"), ("Hub", "$9"), ("Mast", "$7"), ("Pin", "$1")]
    add_sheets(workspace, [Upload(table(*rows), "prices.md")])
    catalogue = catalogue_for(workspace, None)
    assert prices(catalogue)["Probe"] == "USD 50≤19 40 /probe"
    assert items(catalogue)["Probe"].prices[0].mode == mode


@pytest.mark.parametrize(
    "rows",
    [
        [("Tent (2-3 people)", "$90 each"), ("Tent (4-6 people)", "$140 each")],
        [("Link, 100", "$200 per month"), ("Link, 500", "$150 per month")],
        [("Seat (up to 10)", "$30 per seat"), ("Seat (read-only)", "$5 per seat")],
        [("Picking, first item", "$2.50 per item"), ("Picking, second item", "$0.50 per item")],
    ],
)
def test_sizes_and_kinds_stay_apart(workspace, rows):
    add_sheets(workspace, [Upload(table(*rows), "prices.md")])
    assert len(catalogue_for(workspace, None).items) == 2


def test_a_quantity_outside_a_rows_own_range_is_asked(sell):
    sheet = table(("Seat (up to 10)", "$30/seat/month"), ("Seat (read-only)", "$5/seat/month"))
    assert sell(sheet, up_to=10).complete
    assert not sell(up_to=11).complete


def test_the_way_that_tiers_apply_can_be_changed_from_the_confirmation(sell, choose):
    volume = sell(table(("Probe (1-10)", "$50/probe/year"), ("Probe (11+)", "$40/probe/year")), 12, Probe=12)
    assert (volume.total, choose(volume, Action.EDIT_ITEM, mode="graduated").total) == (480, 580)


def test_a_charge_at_the_end_of_the_term_falls_in_its_last_year(sell, choose):
    pricing = sell(FLEET, Van=1, Pickup=2)
    assert (pricing.first_year, pricing.one_off, pricing.total) == (6000, 100, 12_100)
    assert [(each.one_off, each.recurring) for each in spans_of(pricing)] == [(0, 6000), (100, 6000)]
    assert choose(pricing, Action.EDIT_ITEM, due="start").first_year == 6100


def test_a_bare_dollar_can_be_made_another_from_the_confirmation(workspace, sell, choose):
    pricing = choose(sell(FLEET, Van=1), Action.MAP_COLUMNS, {"currency": "NZD"})
    assert (pricing.currency, pricing.total) == ("NZD", 12_000)
    assert decisions.give_discount(workspace, "North", "$500").total == Decimal(11_500)


@pytest.mark.parametrize(
    ("words", "ours", "meant"),
    [
        ("We have $30,000 for it.", "NZD", "NZD"),
        ("Thirty thousand dollars.", "CAD", "CAD"),
        ("We have US$30,000 for it.", "NZD", "USD"),
        ("Thirty thousand US dollars.", "NZD", "USD"),
        ("We have $30,000 for it.", "EUR", "USD"),
    ],
)
def test_a_bare_dollar_is_the_deals_own(words, ours, meant):
    assert currency_meant("USD", words, ours) == meant


def test_a_row_that_gives_a_minimum_is_never_an_item_that_nobody_buys(sell):
    sheet = "| Item | Price | Per |\n|-|-|-|\n| Console | €19 | console per month |\n"
    assert (
        sell(sheet + "| Minimum charge for regular service | €95 | month |", 12, Console=3).total == 95 * 12
    )


def test_confirming_the_extras_does_not_pass_a_price_without_its_main_item(workspace):
    rows = [("R5 rental", "$590 per robot per month"), ("Consumables", "$48 per robot per month")]
    add_sheets(workspace, [Upload(table(*rows), "prices.md")])
    add_call(workspace, "North", "2026-03-01", "Priya: We want consumables for seven robots.")
    decisions.add_line(workspace, "North", "Consumables", quantity=7)
    assert not decisions.confirm_price(workspace, "North").complete
    decisions.add_line(workspace, "North", "R5 rental", quantity=7)
    assert decisions.confirm_price(workspace, "North").confirmed
