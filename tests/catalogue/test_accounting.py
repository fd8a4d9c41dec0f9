"""No sum or percentage of a sheet goes missing, and one that was not read is settled without typing it."""

import re
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deal_agent.catalogue import audit
from deal_agent.catalogue.editing import add_item
from deal_agent.catalogue.exchange import export_items, import_items
from deal_agent.catalogue.prose import Prose
from deal_agent.catalogue.store import catalogue_for
from deal_agent.checking import carry_out
from deal_agent.config import Config
from deal_agent.facts import approved_facts
from deal_agent.facts.sheets import add_sheets
from deal_agent.pricing.decisions import add_line, show_price
from deal_agent.remedies import Action
from deal_agent.sources import Upload
from deal_agent.workspace import Workspace

TABLE = "| Item | Price | Notes |\n| - | - | - |\n| Seat | $100 per seat per month | |\n"
PLACES = [
    "\n## Plus: {}\n\nEverything in Core.\n",
    "\nA director is {} a day, a designer {}.\n",
    "\nAll the best, and mind the {} that follows from it.\n",
    "\n- Payments: {} of volume\n",
    "\n- Office is {} a month and includes 300 minutes. Extra minutes are {}.\n",
    "\nOrders under {} carry {}, or else {} off.\n",
    "\n| Lane | Rate |\n| - | - |\n| North | {} |\n| Fuel | {} of freight | and {} |\n",
    "\n| Fuel | {} |\n| - | - |\n| Lift | {} per shipment |\n",
    "\n| Item | Price | Note |\n| - | - | - |\n| Kit | {} | waived over {} |\n| Total | {} | |\n",
    "\nOur cost is {}. Internal only.\n",
    "\nSurvey ...... {}*\n\n* Plus {} out of town.\n",
]


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PLACES), min_size=1, max_size=4), st.randoms(use_true_random=False))
def test_every_figure_is_in_a_value_or_internal_or_unread(places, draw):
    numbers = [11 + 2 * each for each in range(12)]
    written = iter(draw.choice(["${}", "{}%"]).format(each) for each in numbers)
    sheet = TABLE + "".join(re.sub("{}", lambda _: next(written), each) for each in places)
    with Workspace.in_memory(Config()) as workspace:
        add_sheets(workspace, [Upload(sheet, "prices.md")])
        catalogue, facts = catalogue_for(workspace, None), approved_facts(workspace, None)
    values = [
        each.value.model_dump_json() for each in (*catalogue.items, *catalogue.offers, *catalogue.clauses)
    ]
    known = [
        *values,
        *(each.origin.words for each in catalogue.unread),
        *(e.text for e in facts if e.internal),
    ]
    missing = {*re.findall(r"\$(\d\d)\b|(\d\d)%", sheet)}
    found = set(re.findall(r"(?<!\w)\d\d(?!\w)", " ".join(known)))
    assert catalogue.todos or {"".join(each) for each in missing} <= found


def test_a_sum_that_a_reader_drops_holds_up_every_total(read, monkeypatch):
    monkeypatch.setattr(Prose, "read", lambda *_: [])
    (unread,) = read(f"{TABLE}\nEvery account pays a $95 set-up fee.", "prices.md").unread
    assert (audit.figures_in(unread.origin.words), unread.bears_on_all) == ({"95"}, True)


def test_a_comment_is_no_part_of_a_sheet(read):
    assert read(f"{TABLE}\n<!-- it costs $8.65 -->", "prices.md").unread == ()


@pytest.mark.parametrize(
    ("sentence", "action", "role", "total"),
    [
        ("Orders under $20,000 carry a $15 handling charge.", Action.ADD_ITEM, "required", 12_015),
        ("Orders under $20,000 carry a $15 handling charge.", Action.ADD_ITEM, "optional", 12_000),
        ("Orders under $20,000 carry a $15 handling charge.", Action.GIVE_DISCOUNT, None, 11_985),
        ("Monthly billing costs 15% more.", Action.ADD_ITEM, "required", 13_800),
        ("Monthly billing costs 15% more.", Action.ADD_ITEM, "discount", 10_200),
    ],
)
def test_an_unread_figure_offers_choices_made_from_itself(read, workspace, sentence, action, role, total):
    read(f"{TABLE}\n{sentence}", "prices.md")
    workspace.memory.deals.ensure("North")
    (todo,) = (
        each for each in add_line(workspace, "North", "Seat", quantity="10").todos if each.kind == "unread"
    )
    ready = (each for each in todo.choices if not each.asks)
    carry_out(
        workspace, next(each for each in ready if (each.action, each.arguments.get("role")) == (action, role))
    )
    pricing = show_price(workspace, "North")
    assert (pricing.total, pricing.complete) == (total, action == Action.ADD_ITEM)


@pytest.mark.parametrize(("spend", "total"), [("15000", 21_600), ("5000", 12_000)])
def test_a_price_may_be_a_percentage_of_the_buyers_figure_with_a_minimum(read, workspace, spend, total):
    read("Ads management costs 12% of your monthly ad spend, with a minimum fee of $1,000 per month.", "a.md")
    workspace.memory.deals.ensure("North")
    assert add_line(workspace, "North", "Ads management", quantity=spend).total == total


@pytest.mark.parametrize(("seats", "total"), [("10", 12_000 + 4_800), ("50", 60_000 + 6_000)])
def test_a_share_may_have_a_minimum(read, workspace, seats, total):
    read(f"{TABLE}\nPremier support is 10% of all other charges, with a minimum of $400 per month.", "a.md")
    workspace.memory.deals.ensure("North")
    add_line(workspace, "North", "Seat", quantity=seats)
    assert add_line(workspace, "North", "Premier support").total == total


def test_a_typed_percentage_of_a_figure_survives_a_spreadsheet(workspace, tmp_path):
    fields = {"price": "44999: 15%; more: 18%", "unit": "salary", "currency": "EUR"}
    (price,) = add_item(workspace, "Placement", **fields).value.prices
    assert (price.is_a_percentage, price.tiers[1].amount) == (True, Decimal("0.18"))
    assert import_items(workspace, export_items(workspace, tmp_path / "list.csv")).changed == ()


def test_bare_numbers_under_a_line_about_prices_are_asked_about_and_not_dropped(read):
    sheet = """
        Yearly price per vehicle, in DKK.

        | Cover | Van | Lorry |
        |---|---|---|
        | Basic | 6,800 | 7,400 |
        | Full | 11,900 | 14,600 |
    """
    catalogue = read(sheet, "prices.md")
    assert catalogue.items or [each.kind for each in catalogue.todos] == ["column"]


def test_a_range_of_months_earns_its_discount_from_its_start(read):
    offers = read(f"{TABLE}\nTerm discount: 12-17 months 4%; 18 months or more 8%.", "prices.md").offers
    assert [(each.value.min_term_months, each.value.min_quantity) for each in offers] == [(12, 0), (18, 0)]
