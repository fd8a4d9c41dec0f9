"""Every sum in a sentence becomes a suggestion, is internal, or is listed as unread."""

from decimal import Decimal

import pytest

from deal_agent.catalogue.model import Clause, Offer, Share
from deal_agent.catalogue.stages import in_order
from tests.catalogue.conftest import brief, ids, items, prices

SEAT = "- Platform seat: $100 per seat per month.\n- Onboarding costs $900.\n"


@pytest.fixture
def beside_a_list(read):
    return lambda sentence: read(f"{SEAT}- {sentence}", "sheet.md")


@pytest.mark.parametrize(
    ("sheet", "meant"),
    [
        ("Team is $30 per user per month.", {"Team": "USD 30 /user /month"}),
        ("Platform seat: $100 per seat, billed monthly.", {"Platform seat": "USD 100 /seat /month"}),
        ("Platform seat: 1.200,50 € per seat per year.", {"Platform seat": "EUR 1200.5 /seat /year"}),
        (
            "Set-up costs $900 and training costs $500 a day.",
            {"Set-up": "USD 900", "Training": "USD 500 /day"},
        ),
        ("API calls cost $2.5e-3 per call.", {"API calls": "USD 0.0025 /call"}),
        ("Set-up costs \uff04\uff11\uff0c\uff12\uff10\uff10.", {"Set-up": "USD 1200"}),
        ("Installation is required and costs $75 per van.", {"Installation": "USD 75 /van"}),
        ("Our Club plan, which adds doors, is $229 per gym.", {"Club plan": "USD 229 /gym"}),
        ("Every gym pays a one-time activation fee of $400.", {"Activation fee": "USD 400 /gym"}),
        ("We charge £45 per device for monitoring.", {"Monitoring": "GBP 45 /device"}),
        ("A £10 connection fee applies per line.", {"Connection fee": "GBP 10 /line"}),
        ("Gold - $95/user/month - 24/7 helpdesk", {"Gold": "USD 95 /user /month"}),
        ("What does onboarding cost? $900.", {"Onboarding": "USD 900"}),
        (
            "- 1-49 users: $40 per user per month\n- 50+ users: $34 per user per month",
            {"Subscription": "USD 40≤49 34 /user /month"},
        ),
    ],
)
def test_a_plain_statement_is_a_suggested_item(read, sheet, meant):
    catalogue = read(sheet, "sheet.md")
    assert prices(catalogue) == meant
    assert all(each.status == "suggested" and each.origin.facts for each in catalogue.items)


@pytest.mark.parametrize(
    "sentence",
    [
        "We pay our hosting provider $12 per seat, so there is room to come down to $60.",
        "Our hosting cost is $12 per seat.",
        "Insurance cover is $5,000,000.",
        "Liability is capped at $50,000.",
    ],
)
def test_a_sum_that_nobody_is_charged_is_listed_and_holds_up_no_total(beside_a_list, sentence):
    catalogue = beside_a_list(sentence)
    assert [*items(catalogue)] == ["Platform seat", "Onboarding"]
    assert [(each.items, each.bears_on_all) for each in catalogue.unread] == [((), False)]


@pytest.mark.parametrize(
    "sentence",
    ["Uptime is 99.9%.", "It cuts handling time by 30%.", "Renewal increases are capped at 5% a year."],
)
def test_a_percentage_of_something_else_changes_nothing(beside_a_list, sentence):
    catalogue = beside_a_list(sentence)
    assert (catalogue.offers, catalogue.clauses) == ((), ())
    assert [(each.items, each.bears_on_all) for each in catalogue.unread] == [((), False)]


@pytest.mark.parametrize(
    "sentence",
    [
        "Orders under $200 carry a $15 handling charge.",
        "A waiver is 12% of the hire charge unless you show proof of your own insurance.",
        "Every client pays a one-time fee equal to one month of charges.",
        "Prices may rise by up to 5% a year.",
        "Support comes to 15% on top.",
        "Licences are sold in blocks of 25.",
        "The first 5 users are free.",
    ],
)
def test_what_may_change_any_total_and_was_not_read_says_so(beside_a_list, sentence):
    assert [(each.origin.words, each.bears_on_all) for each in beside_a_list(sentence).unread] == [
        (sentence, True)
    ]


@pytest.mark.parametrize(
    ("sentence", "clause"),
    [
        ("All prices exclude VAT, which is charged at 20%.", Clause(kind="tax rate", amount=20, name="VAT")),
        ("Prices include GST.", Clause(kind="tax included", name="GST")),
        ("Sales tax is not included.", Clause(kind="tax excluded", name="Sales tax")),
        ("Prices rise by 5% each year.", Clause(kind="yearly uplift", amount=5)),
        ("The minimum term is three years.", Clause(kind="minimum term", amount=36)),
        ("The minimum charge is $500 a month.", Clause(kind="minimum charge", amount=500, period="month")),
        ("Invoices are due within 45 days.", Clause(kind="payment days", amount=45)),
    ],
)
def test_a_term_of_sale_is_a_clause(beside_a_list, sentence, clause):
    catalogue = beside_a_list(sentence)
    assert (catalogue.clauses[-1].value, catalogue.unread) == (clause, ())


@pytest.mark.parametrize(
    ("sentence", "most"),
    [
        ("Discounts above 15% need the director's approval. Internal only.", [15]),
        ("Reps may give up to 12% off on their own.", [12]),
        ("Discounts of up to 25% need the director's approval.", []),
    ],
)
def test_how_far_a_rep_may_go_is_never_an_offer(beside_a_list, sentence, most):
    catalogue = beside_a_list(sentence)
    assert catalogue.offers == ()
    assert [each.value.amount for each in catalogue.clauses if each.value.kind == "largest discount"] == most


def test_an_offer_is_typed_and_one_that_code_cannot_check_keeps_its_condition(beside_a_list):
    offers = beside_a_list("A two-year term earns 10% off; 3 years, 15%. Charities get 20% off.").offers
    assert [each.value for each in offers] == [
        Offer(percent=10, min_term_months=24),
        Offer(percent=15, min_term_months=36),
        Offer(percent=20, condition="Charities get 20% off"),
    ]


def test_a_fee_may_be_a_share_of_other_lines_or_be_waived(beside_a_list):
    catalogue = beside_a_list(
        "Support is mandatory and costs 20% of the subscription.\n"
        "- Delivery is $45, free on orders above $750."
    )
    support = items(catalogue)["Support"]
    assert (support.role, support.share) == (
        "required",
        Share(percent=20, of=(ids(catalogue)["Platform seat"],)),
    )
    (waiver,) = (each.value for each in catalogue.offers)
    assert (waiver.percent, waiver.items, waiver.min_spend) == (100, (ids(catalogue)["Delivery"],), 750)


def test_stages_follow_one_another_and_a_range_counts_at_its_long_end(read):
    sheet = "Installation takes 10 working days. Goods ship 4-6 weeks after the order. Trial: 7 days."
    delivery, installation = in_order(read(sheet, "faq.md").stages)
    assert (delivery.value.days, delivery.value.after) == (42, ())
    assert (installation.value.days, installation.value.working_days) == (10, True)
    assert installation.value.after == (delivery.id,)


def test_a_stage_may_depend_on_the_size_or_on_the_item(read):
    read("Onboarding takes 3 weeks for up to 50 agents and 6 weeks for larger teams.", "faq.md")
    catalogue = read("Item,Price,Lead time (weeks)\nRack,$90,10\nShelf,$9,2")
    found = {
        (s.days, s.min_quantity, s.max_quantity, s.items) for s in (each.value for each in catalogue.stages)
    }
    rack, shelf = ids(catalogue).values()
    assert found == {
        (21, 0, Decimal(50), ()),
        (42, 51, None, ()),
        (70, 0, None, (rack,)),
        (14, 0, None, (shelf,)),
    }


def test_a_percentage_under_a_heading_of_discounts_is_an_offer(read):
    (offer,) = read("Pro: $600 per user per year.\n\n## Discounts\n\n- 50+ users: 12%", "sheet.md").offers
    assert offer.value == Offer(percent=12, min_quantity=50, quantity_unit="user")


def test_a_price_in_a_heading_takes_what_is_said_under_it(read):
    sheet = "# Courses\n\n## Core: $6 per learner / month\n\nA course library. 25-learner minimum.\n"
    (core,) = items(read(sheet, "sheet.md")).values()
    assert (core.name, brief(core.prices[0]), core.prices[0].min_quantity) == (
        "Core",
        "USD 6 /learner /month",
        25,
    )


def test_each_plan_has_its_own_overage(read):
    sheet = (
        "- Desk is $149 a month and includes 100 minutes. Extra minutes are $1.75.\n"
        "- Floor is $389 a month and includes 300 minutes. Extra minutes are $1.45."
    )
    found = [(each.role, each.prices[0]) for each in items(read(sheet, "sheet.md")).values()]
    assert [(role, price.base, price.included, brief(price)) for role, price in found] == [
        ("plan", 149, 100, "USD 1.75 /minute /month"),
        ("plan", 389, 300, "USD 1.45 /minute /month"),
    ]


def test_a_percentage_spares_what_the_list_says_that_it_does_not_apply_to(read):
    sheet = "- Projector: $450 a day.\n- Crew: $620 a day.\n- A 10% service charge is added to the total. "
    catalogue = read(f"{sheet}It does not apply to crew.", "sheet.md")
    assert items(catalogue)["Service charge"].share.of == (ids(catalogue)["Projector"],)


def test_a_sum_under_a_warning_is_no_price(beside_a_list):
    catalogue = beside_a_list("Team only, remove before sending: freelancers get $87 a day.")
    assert [*items(catalogue)] == ["Platform seat", "Onboarding"]


def test_the_start_of_some_work_is_not_its_end(read):
    sheet = "Fitting begins three weeks after signing. Delivery takes place eight weeks after order."
    assert [(each.value.days, each.value.only_begins) for each in read(sheet, "faq.md").stages] == [
        (21, True),
        (56, False),
    ]
