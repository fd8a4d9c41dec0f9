"""`price` on typed values: each form of price, discount, tax and limit gives its known total."""

from decimal import Decimal

import pytest

from deal_agent.catalogue.model import Unread
from deal_agent.limits import Concession
from deal_agent.pricing import price
from deal_agent.pricing.order import OwnPrice, Tax
from deal_agent.remedies import Action
from deal_agent.suggestions import Origin
from deal_agent.terms.model import Budget
from tests.pricing.build import (
    bound,
    catalogue,
    clause,
    item,
    kinds,
    line,
    offer,
    order,
    rate,
    share,
    suggested,
)

TIERS = [(10, 30), (50, 20), (None, 10)]
SEATS = item("Seats", rate(100, "user", "month"), role="plan")
SET_UP = item("Set-up", rate(1000), role="required")
TWO_YEARS = offer("x-term", 10, min_term_months=24)
UP_FRONT = offer("x-prepaid", 5, condition="when paid up front, margin permitting")
LIST = (SEATS, SET_UP, TWO_YEARS, UP_FRONT)
TEN = (line("Seats", 10), line("Set-up"))


def own(name, amount, quantity=10):
    return line(name, quantity, own_price=OwnPrice(name, Decimal(amount), "user", "month", Decimal(quantity)))


@pytest.mark.parametrize(
    ("listed", "quantity", "working"),
    [
        (rate(30, "user", "month"), 40, "40 users × $30 a month × 12 months = $14,400"),
        (rate(900), None, "$900 once"),
        (rate(300, period="quarter"), None, "$300 a quarter × 4 quarters = $1,200"),
        (rate(TIERS, "box"), 10, "10 boxes × $30 = $300"),
        (rate(TIERS, "box"), 11, "11 boxes × $20 = $220"),
        (rate(TIERS, "TB", mode="graduated"), 60, "10 TB × $30 + 40 TB × $20 + 10 TB × $10 = $1,200"),
        (rate([(50, 2500), (None, 6500)], "agent", mode="flat"), 51, "$6,500 once (for 51 agents)"),
        (rate(12, "label", pack=100), 250, "3 × 100 labels at $12 = $36"),
        (rate("0.0045", "label"), 200_000, "200,000 labels × $0.0045 = $900"),
        (rate(5, "user", min_quantity=15), 12, "15 users × $5 = $75 (the minimum is 15 users)"),
        (rate(3, "user", min_charge=150), 10, "$150 once (the minimum charge, for 10 users)"),
        (
            rate(16, "user", "year", base=200, included=10),
            15,
            "($200 + 5 users × $16) a year × 1 year = $280 (10 users included)",
        ),
    ],
)
def test_a_line_shows_its_working(listed, quantity, working):
    pricing = price(catalogue(item("Thing", listed)), order(line("Thing", quantity)))
    assert [each.working for each in pricing.lines] == [working]
    assert pricing.confirmed


def test_a_volume_recurs_as_often_as_they_use_it():
    pricing = price(
        catalogue(item("Packing", rate("2.65", "order"))), order(line("Packing", 2400, per="month"))
    )
    assert (pricing.lines[0].by_use, pricing.total) == (True, 76_320)


def test_a_hire_follows_its_weeks_and_may_be_tiered_by_them():
    truck = item("Truck", rate([(4, 200), (None, 150)], "truck", "week", tier_unit="week"))
    assert price(catalogue(truck), order(line("Truck", 2), months=4, weeks=16)).total == 2 * 150 * 16


@pytest.mark.parametrize(("months", "total"), [(12, 600), (24, 960), (30, 1200)])
def test_the_price_is_that_of_the_longest_commitment_made(months, total):
    prices = rate(50, period="month"), rate(40, period="month", min_term_months=24)
    assert price(catalogue(item("Line", *prices)), order(line("Line"), months=months)).total == total


def test_an_uplift_compounds_on_recurring_lines_alone():
    pricing = price(catalogue(SEATS, SET_UP, clause("yearly uplift", 5)), order(*TEN, months=36))
    assert (pricing.first_year, pricing.per_year, pricing.total) == (13_000, 12_000, 38_830)


@pytest.mark.parametrize(
    ("fee", "total"),
    [
        (share("Care", 20, "Seats"), 4_800),
        (share("Care", 10), 2_500),
        (share("Care", 18, "Set-up", period="year"), 360),
    ],
)
def test_a_share_is_a_percentage_of_other_lines(fee, total):
    pricing = price(catalogue(fee, SEATS, SET_UP), order(line("Care"), *TEN, months=24))
    assert next(each.total for each in pricing.lines if each.description == "Care") == total


def test_a_total_below_the_minimum_charge_is_topped_up():
    listed = catalogue(SEATS, SET_UP, clause("minimum charge", 1500, period="month"))
    assert price(listed, order(*TEN)).total == 19_000
    assert price(listed, order(*TEN, removed=frozenset({"minimum"}))).total == 13_000


@pytest.mark.parametrize(
    ("listed", "quantity", "kind"),
    [
        (rate(30, "user"), None, "quantity"),
        (rate([(10, 30), (None, None)], "user"), 11, "price"),
        (rate([(10, 30)], "user"), 11, "price"),
        (rate(30, currency="EUR"), 1, "price"),
    ],
)
def test_a_line_that_cannot_be_priced_leaves_the_price_incomplete(listed, quantity, kind):
    pricing = price(catalogue(item("Thing", listed), SET_UP), order(line("Thing", quantity), line("Set-up")))
    assert (pricing.complete, pricing.total, kinds(pricing)) == (False, 1000, [kind])


@pytest.mark.parametrize(
    ("about", "complete"),
    [({"bears_on_all": True}, False), ({"items": ["l-seats"]}, False), ({"items": ["l-other"]}, True)],
)
def test_an_unread_sum_counts_only_where_it_could_change_the_total(about, complete):
    unread = (Unread(id="u-1", origin=Origin(words="Add $5 in winter"), **about),)
    listed = catalogue(*LIST).model_copy(update={"unread": unread})
    assert price(listed, order(*TEN)).complete == complete
    assert price(listed, order(*TEN, removed=frozenset({"u-1"}))).complete


def test_an_offer_is_outside_the_total_until_it_is_earned_and_only_a_person_combines_two():
    waiting = price(catalogue(*LIST), order(*TEN))
    assert (waiting.total, [each.amount for each in waiting.offers]) == (13_000, [2_400, 600])
    assert price(catalogue(*LIST, offer("x-size", 8, min_quantity=5)), order(*TEN, months=24)).total == 22_600
    both = price(catalogue(*LIST), order(*TEN, months=24, accepted=frozenset({"x-prepaid"})))
    assert (both.total, both.first_year) == (21_520, 11_260)


def test_a_sheets_words_are_in_nothing_that_the_customer_reads():
    given = price(catalogue(*LIST), order(*TEN, accepted=frozenset({"x-prepaid"}))).discounts[0]
    assert "margin" in given.proviso
    assert "margin" not in f"{given.description} {given.condition} {given.working} {given.basis}"


def test_a_first_year_offer_and_a_waiver_cover_only_what_they_say():
    offers = offer("x-new", 50, first_year_only=True), offer("x-free", 100, "Set-up", min_term_months=24)
    pricing = price(catalogue(SEATS, SET_UP, *offers), order(*TEN, months=24))
    assert (pricing.one_off, pricing.per_year, pricing.first_year, pricing.total) == (
        0,
        12_000,
        6_000,
        18_000,
    )


@pytest.mark.parametrize(
    ("given", "total", "percent"),
    [
        (Concession(percent=15), 21_400, 15),
        (Concession(sum_off=2400), 20_200, 20),
        (Concession(free_months=2), 20_800, 17.5),
    ],
)
def test_a_percentage_replaces_what_was_earned_and_a_credit_adds_to_it(given, total, percent):
    pricing = price(catalogue(*LIST), order(*TEN, months=24, concession=given))
    assert (pricing.total, pricing.discounts[0 if given.percent else 1].percent) == (total, percent)


@pytest.mark.parametrize(
    ("values", "decided", "needs_approval"),
    [
        ([], {}, True),
        ([], {"months": 24, "months_confirmed": True}, False),
        ([], {"approved": {"discount": Decimal(10)}}, False),
        ([], {"approved": {"discount": Decimal(9)}}, True),
        ([clause("largest discount", 15)], {}, True),
        ([clause("largest discount", 15, confirmed=True)], {}, False),
    ],
)
def test_a_discount_needs_approval_unless_something_settled_allows_it(values, decided, needs_approval):
    pricing = price(catalogue(*LIST, *values), order(*TEN, concession=Concession(percent=10), **decided))
    assert (pricing.confirmed, kinds(pricing)) == (not needs_approval, ["approval"] * needs_approval)


def test_a_low_price_and_a_discount_count_together_and_earn_nothing_more():
    assert price(catalogue(*LIST), order(own("Seats", 90), months=24)).total == 21_600
    both = price(catalogue(*LIST), order(own("Seats", 90), concession=Concession(percent=10)))
    assert (both.lines[0].percent_off, both.lines[0].needs_approval) == (19, True)


@pytest.mark.parametrize(
    ("asked", "limit", "total", "subject"),
    [
        (order(*TEN, concession=Concession(percent=14)), bound("largest discount", 8), 12_040, "discount"),
        (order(*TEN, concession=Concession(percent=14)), bound("largest sum off", 600), 12_400, "discount"),
        (order(*TEN, concession=Concession(sum_off=5000)), bound("largest discount", 10), 11_800, "discount"),
        (
            order(*TEN, concession=Concession(free_months=3)),
            bound("largest discount", 10),
            12_000,
            "discount",
        ),
        (order(own("Seats", 50)), bound("largest discount", 10, "seat"), 10_800, "l-seats"),
        (order(*TEN, months=24), bound("largest discount", 8), 23_080, "x-term"),
        (order(*TEN, months=6), bound("shortest term", 12), 13_000, "term"),
        (order(*TEN, months=36), bound("longest term", 12), 13_000, "term"),
        (order(*TEN, payment_days=90), bound("longest payment", 45), 13_000, "payment"),
    ],
)
def test_what_is_beyond_a_bound_is_brought_within_it_and_reported(asked, limit, total, subject):
    pricing = price(catalogue(*LIST), asked, [limit])
    assert pricing.total == total
    assert [(each.source, each.subject) for each in pricing.enforced] == [(limit.source, subject)]


@pytest.mark.parametrize(
    "limit",
    [
        bound("largest discount", 14),
        bound("largest discount", 0, "Set-up"),
        bound("largest discount", 0, under_months=12),
    ],
)
def test_a_bound_leaves_alone_what_it_allows_or_is_not_about(limit):
    pricing = price(catalogue(*LIST), order(*TEN, concession=Concession(percent=14)), [limit])
    assert (pricing.total, pricing.enforced) == (11_320, ())


def test_an_offer_beyond_a_rule_is_not_offered():
    assert [
        each.id for each in price(catalogue(*LIST), order(*TEN), [bound("largest discount", 8)]).offers
    ] == ["x-prepaid"]


@pytest.mark.parametrize(
    ("clauses", "own_rate", "expected"),
    [
        ([], None, (None, None, None)),
        ([clause("tax excluded", name="GST")], None, ("GST", None, None)),
        ([clause("tax rate", 20, name="VAT")], None, ("VAT", 2_600, 15_600)),
        ([clause("tax rate", 20, name="VAT")], Tax("VAT", Decimal(0)), ("VAT", 0, 13_000)),
        ([clause("tax rate", 20, name="VAT"), clause("tax included")], None, ("VAT", None, 13_000)),
    ],
)
def test_tax_is_a_rate_on_the_total(clauses, own_rate, expected):
    pricing = price(catalogue(*LIST, *clauses), order(*TEN, tax=own_rate))
    assert (pricing.total, (pricing.tax_name, pricing.tax, pricing.total_with_tax)) == (13_000, expected)


def with_budget(amount, **rest):
    return {"budget": suggested("t-1", Budget(amount=amount, **rest))}


@pytest.mark.parametrize(
    ("budget", "expected"),
    [
        (with_budget(15_000), ("first year", 11_800, True)),
        (with_budget(800, basis="month"), ("month", 900, False)),
        (with_budget(22_600, basis="term"), ("term", 22_600, True)),
        (with_budget(12_000, includes_tax=True), ("first year", 14_160, False)),
    ],
)
def test_a_budget_is_compared_on_its_own_basis(budget, expected):
    fit = price(catalogue(*LIST, clause("tax rate", 20)), order(*TEN, months=24, **budget)).budget
    assert (fit.basis, fit.price, fit.fits) == expected


@pytest.mark.parametrize(
    ("budget", "kind"),
    [(with_budget(15_000, currency="GBP"), "budget"), (with_budget(15_000, includes_tax=True), "tax")],
)
def test_no_fit_is_claimed_where_the_two_cannot_be_compared(budget, kind):
    pricing = price(catalogue(*LIST), order(*TEN, **budget))
    assert (pricing.budget, kinds(pricing), pricing.complete) == (None, [kind], True)


@pytest.mark.parametrize(
    ("limits", "last"), [([], ("17", 10_960, True)), ([bound("largest discount", 15)], ("15", 11_200, False))]
)
def test_a_price_over_budget_shows_what_each_discount_would_make_it(limits, last):
    ways = price(catalogue(*LIST), order(*TEN, **with_budget(11_000)), limits).budget.remedies
    assert {each.choice.action for each in ways} == {Action.GIVE_DISCOUNT}
    found = [(each.choice.arguments["percent"], each.price, each.fits) for each in ways]
    assert found == [("x-term", 11_800, False), ("x-prepaid", 12_400, False), last]
