"""The rep decides the lines; code does the sums, keeps to the limits, and notices when an input changes."""

import pytest

from deal_agent.errors import RefusedError
from deal_agent.facts.sheets import add_sheets
from deal_agent.limits import Changes, Concession
from deal_agent.pricing import breaches, price_deal
from deal_agent.pricing.released import carried_over
from deal_agent.reader.orders.model import Guess, HeardItem, HeardOrder, OrderModel
from deal_agent.reader.orders.speech import Place
from deal_agent.sources import Upload
from memory.price_decisions import PriceDecision
from tests.pricing.build import bound, catalogue, clause
from tests.support import add_call

SHEET = """
| Plan | Price per user per month |
| --- | --- |
| Team | $100 |
| Business | $150 |

- Set-up costs $1,000 and is mandatory.
- 10% off on a two-year term.
- 5% off when the year is paid up front.
- Internal: discounts above 15% need the director's approval.
"""


@pytest.fixture
def price(deal):
    return deal(SHEET, "Priya: We want the Team plan for 10 users.")


@pytest.fixture
def state(workspace, price):
    return workspace.memory.reflect(workspace.memory.deals.get("North"))


def todo_kinds(pricing):
    return [todo["kind"] for todo in pricing["todos"]]


def confirm_the_limit(run):
    limit = next(
        each for each in run.json("price", "list")["clauses"] if each["value"]["kind"] == "largest discount"
    )
    run("price", "list", "confirm", limit["id"])
    return limit["id"]


def test_lines_are_suggested_with_their_inputs_until_the_rep_confirms_them(price, run):
    suggested = price("show")
    assert suggested["lines"][0]["inputs"]["evidence"][0]["quote"] == "We want the Team plan for 10 users."
    assert [suggested[each] for each in ("one_off", "per_year", "total")] == [
        "1000.00",
        "12000.00",
        "13000.00",
    ]
    assert (suggested["complete"], suggested["confirmed"]) == (True, False)
    assert "deal-agent price confirm --deal North" in run("price", "--deal", "North").stdout
    confirmed = price("confirm")
    assert (confirmed["confirmed"], confirmed["questions"]) == (True, [])


def test_confirming_a_price_confirms_the_items_that_it_uses(price, run):
    price("confirm")
    statuses = {each["name"]: each["status"] for each in run.json("price", "list")["items"]}
    assert statuses == {"Team": "confirmed", "Business": "suggested", "Set-up": "confirmed"}


def test_choosing_another_plan_replaces_the_first(price):
    price("confirm")
    assert [each["description"] for each in price("add", "Business")["lines"]] == ["Business", "Set-up"]
    price("add", "Business", "--quantity", "20")
    assert price("add", "Team")["total"] == "25000.00"


def test_a_confirmed_line_is_reopened_by_a_new_quantity_or_list_price(price, workspace):
    price("confirm")
    add_call(workspace, "North", "2026-03-09", "Priya: We now need 20 users.")
    changed = price("show")
    assert (changed["confirmed"], changed["lines"][0]["quantity"], todo_kinds(changed)[0]) == (
        False,
        "10",
        "quantity",
    )
    assert price("add", "team")["lines"][0]["quantity"] == "20"
    add_sheets(workspace, [Upload(SHEET.replace("$100", "$110"), "prices.md")])
    repriced = price("show")
    assert (repriced["confirmed"], repriced["per_year"], todo_kinds(repriced)[0]) == (
        False,
        "26400.00",
        "price",
    )
    assert price("confirm")["confirmed"]


def test_lines_can_be_added_changed_and_removed(price):
    price("add", "Team", "--quantity", "12")
    price("add", "Training", "--price", "800", "--quantity", "2", "--unit", "day")
    assert [line["working"] for line in price("remove", "set-up")["lines"]] == [
        "12 users × $100 a month × 12 months = $14,400",
        "2 days × $800 = $1,600",
    ]
    assert price("add", "Team plan", "--price", "$90")["total"] == "14560.00"
    assert price("add", "Team", "--quantity", "20")["total"] == "23200.00"
    assert price("add", "Team", "--quantity", "10", "--price", "100")["total"] == "13600.00"


def test_a_price_needs_no_price_list(run, workspace):
    add_call(workspace, "North", "2026-03-02", "Priya: Hello.")
    pricing = run.json("price", "add", "Survey", "--price", "2,500 SEK", "--deal", "North")
    assert (pricing["currency"], pricing["total"], pricing["confirmed"]) == ("SEK", "2500.00", True)


def test_an_offer_brings_its_term_and_the_term_is_the_deals_own(price, run):
    two_years, up_front = price("show")["offers"]
    pricing = price("discount", two_years["id"])
    assert (pricing["term_months"], pricing["total"]) == (24, "22600.00")
    assert run.json("terms", "--deal", "North")["months"] == 24
    assert price("discount", up_front["id"])["total"] == "21520.00"
    assert price("term", "1 year")["total"] == "12400.00"


def test_an_approval_holds_up_to_the_size_that_was_approved(price):
    price("confirm")
    assert todo_kinds(price("discount", "12")) == ["approval"]
    assert price("approve", "--by", "Mona")["confirmed"]
    assert price("discount", "11")["confirmed"]
    assert not price("discount", "13")["confirmed"]
    assert price("remove", "discount")["confirmed"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["discount", "16"],
        ["discount", "$2,000"],
        ["discount", "2 months free"],
        ["add", "Team", "--price", "84"],
    ],
)
def test_a_confirmed_limit_allows_what_is_within_it_and_refuses_the_rest(price, run, arguments):
    limit = confirm_the_limit(run)
    before = price("confirm")
    assert limit in run("price", *arguments, "--deal", "North", exit_code=3).stderr
    assert price("show") == before
    assert price("discount", "15")["confirmed"]


def test_a_rule_brings_a_standing_discount_within_it_for_show_and_propose_alike(price, run):
    price("discount", "14")
    run("feedback", "Never offer more than 8% off.")
    shown = price("show")
    assert (shown["total"], len(shown["enforced"])) == ("12040.00", 1)
    assert "$12,040" in run.json("propose", "--deal", "North")["customer_markdown"]
    run("price", "discount", "9", "--deal", "North", exit_code=3)


def test_changes_beyond_a_bound_are_refused_until_every_one_is_lifted(workspace, state):
    bounds = [
        bound("largest discount", 5),
        bound("largest discount", 8),
        bound("shortest term", 12),
        bound("longest payment", 60),
    ]
    changes = Changes(discount=Concession(percent=10), months=6, payment_days=60)
    broken = breaches(workspace, state, changes, bounds=bounds)
    assert set(broken) == set(bounds[:3])
    with pytest.raises(RefusedError):
        price_deal(workspace, state, bounds=bounds, changes=changes, lifted=[bounds[0].source])
    pricing = price_deal(
        workspace, state, bounds=bounds, changes=changes, lifted=[each.source for each in broken]
    )
    assert (pricing.total, pricing.payment_days) == (6_400, 60)
    assert price_deal(workspace, state, bounds=bounds).total == 13_000


@pytest.mark.parametrize(
    "arguments", [["tax", "20"], ["add", "Tax", "--price", "2600"], ["add", "VAT at 20%", "--price", "1"]]
)
def test_tax_follows_the_price_however_it_was_given(price, arguments):
    assert price(*arguments)["total_with_tax"] == "15600.00"
    doubled = price("add", "Team", "--quantity", "20")
    assert (doubled["total"], doubled["tax"], len(doubled["lines"])) == ("25000.00", "5000.00", 2)
    assert price("remove", "tax")["tax"] is None


@pytest.mark.parametrize(("clauses", "percent"), [([clause("tax rate", 20)], 20), ([], None)])
def test_a_released_tax_line_becomes_the_sheets_rate_or_an_unknown_one(clauses, percent):
    typed = PriceDecision(subject="l-1", description="VAT", price=2000)
    assert carried_over({"l-1": typed}, catalogue(*clauses)) == {
        "tax": PriceDecision(subject="tax", description="VAT", percent=percent)
    }


def test_what_was_set_aside_is_asked_again_only_after_another_call(deal, workspace, monkeypatch):
    def hear(_, turns, items):
        last = Place(turns[-1].call, turns[-1].number, 0, 4)
        chances = {"Team": 1, "Call recording": 0.4}
        heard = (
            HeardItem(sold=chances.get(e.name, 0), place=last, quantities=[Guess(value=1)]) for e in items
        )
        return HeardOrder(items=tuple(heard))

    monkeypatch.setattr(OrderModel, "hear", hear)
    price = deal(
        SHEET + "- Call recording is $5 per user per month, optional.",
        "Priya: We want Team for 10 users. We might add call recording.",
    )
    assert not price("show")["complete"]
    assert price("confirm")["confirmed"]
    add_call(workspace, "North", "2026-03-09", "Priya: What about call recording?")
    assert todo_kinds(price("show")) == ["line"]


def test_bad_input_changes_nothing(price, run):
    before = price("confirm")
    for arguments in (
        ["add", "Teem"],
        ["add", "Team", "--quantity", "0"],
        ["add", "Team", "--quantity", "NaN"],
        ["add", "Team", "--period", "year"],
        ["add", "Extra", "--price", "-5"],
        ["add", "Extra", "--price", "€5"],
        ["add", " ", "--price", "5"],
        ["add", "Tax", "--price", "99999"],
        ["remove", "nothing"],
        ["discount", "101"],
        ["discount", "$90,000"],
        ["discount", "12 months free"],
        ["discount", "€500"],
        ["term", "0"],
        ["term", "1.5"],
        ["tax", "120"],
        ["approve"],
    ):
        run("price", *arguments, "--deal", "North", exit_code=2)
    assert price("show") == before


PLANS = "| Plan | Price per user per month |\n| --- | --- |\n| Starter | $10 |\n| Team | $30 |\n\n"
ORDER = "Priya: We want Team for 40 users."


def test_a_list_in_two_currencies_takes_the_one_that_they_name_or_asks(deal):
    sheet = (
        "| Plan | USD per user per month | EUR per user per month |\n| --- | --- | --- |\n| Team | 30 | 27 |"
    )
    price = deal(sheet, ORDER)
    (in_dollars, in_euros) = (each["arguments"] for each in price("show")["todos"][0]["choices"])
    assert (in_dollars["currency"], in_euros["currency"]) == ("USD", "EUR")
    pricing = price("add", "Team", "--currency", "EUR")
    assert (pricing["complete"], pricing["currency"], pricing["total"]) == (True, "EUR", "12960.00")


def test_a_yearly_price_is_in_doubt_for_a_buyer_who_pays_monthly(deal):
    header = "| Plan | Billed monthly (per user per month) | Billed annually (per user per month) |"
    price = deal(f"{header}\n| --- | --- | --- |\n| Team | $36 | $30 |", f"{ORDER} We have to pay monthly.")
    pricing = price("show")
    assert (pricing["complete"], pricing["todos"][0]["choices"][1]["arguments"]["amount"]) == (False, "36")
    pricing = price("add", "Team", "--price", "36")
    assert (pricing["complete"], pricing["total"]) == (True, "17280.00")


def test_a_person_says_whether_an_offer_for_size_adds_to_one_for_the_term(deal):
    price = deal(f"{PLANS}Two-year contracts get 10% off. Orders of 25 or more users get 5% off.", ORDER)
    pricing = price("term", "24")
    assert (pricing["complete"], pricing["total"]) == (False, "25920.00")
    pricing = price("discount", pricing["todos"][0]["subject"])
    assert (pricing["complete"], pricing["total"]) == (True, "24624.00")


def test_an_offer_for_so_many_users_is_not_earned_by_as_many_of_something_else(deal):
    sheet = f"{PLANS}Storage: $1 per GB per month.\n\n50 or more users get 10% off."
    pricing = deal(sheet, f"{ORDER} We also need 500 GB of storage.")("show")
    assert (len(pricing["lines"]), pricing["discounts"]) == (2, [])


def test_the_price_of_a_length_of_time_is_not_called_yearly(price):
    typed = ("--price", "5.50", "--quantity", "100", "--unit", "employee-month", "--period", "year")
    lines = price("add", "Seasonal staff", *typed)["lines"]
    assert "100 employee-months a year × $5.50 × 1 year = $550" in [each["working"] for each in lines]
