"""A reading that may be wrong holds up the total, and a plain one does not."""

import pytest

from deal_agent.checking import carry_out
from deal_agent.pricing.decisions import add_line, show_price
from tests.catalogue.conftest import items, prices

LIST = "| Item | Price | Notes |\n|-|-|-|\n| Core | $40/user/month | |\n| Gateway | $300 each | {} |\n\n{}"
TIERS = "| Users | Price per user per month |\n|-|-|\n| 1-10 | $50 |\n| 11+ | $40 |\n\n## Notes\n\n{}"


def doubted(catalogue):
    held = {id_ for each in catalogue.unread for id_ in each.items}
    everything = any(each.bears_on_all for each in catalogue.unread)
    return {each.value.name for each in catalogue.items if everything or each.id in held}


@pytest.mark.parametrize(
    ("note", "sentence", "names"),
    [
        ("", "Gateways drop to $270 from the tenth unit.", {"Gateway"}),
        ("", "Order 10 or more gateways and they are $260 each.", {"Gateway"}),
        ("", "Core is $34 on a two-year term.", {"Core"}),
        ("10+ at 270", "", {"Gateway"}),
    ],
)
def test_words_that_may_change_a_listed_price_put_it_in_doubt(read, note, sentence, names):
    assert doubted(read(LIST.format(note, sentence), "prices.md")) >= names


def test_a_sentence_that_changes_no_price_puts_none_in_doubt(read):
    assert doubted(read(LIST.format("", "Gateways ship within 5 working days."), "prices.md")) == set()


@pytest.mark.parametrize(
    ("sentence", "is_doubted"),
    [
        ("For example, 30 users pay the first price for 10 and the second for the rest.", True),
        ("The rate for your size applies to all users.", False),
    ],
)
def test_tiers_are_in_doubt_where_any_sentence_may_graduate_them(read, sentence, is_doubted):
    assert bool(doubted(read(TIERS.format(sentence), "prices.md"))) == is_doubted


def test_a_required_fee_with_no_unit_may_be_for_each_thing_sold(read, workspace):
    read("Item,Price,Note\nTracking,$20 per vehicle per month,\nFitting,$90 one-time,Required\n")
    workspace.memory.deals.ensure("North")
    (todo,) = (e for e in add_line(workspace, "North", "Tracking", quantity="5").todos if e.kind == "unread")
    carry_out(workspace, next(each for each in todo.choices if each.arguments.get("unit") == "vehicle"))
    add_line(workspace, "North", "Fitting", quantity="5")
    pricing = show_price(workspace, "North")
    assert (pricing.total, pricing.complete) == (1_200 + 450, True)


def test_a_count_is_not_the_sum_that_a_percentage_is_of(read, workspace):
    read("- Placement: 18% of first-year salary\n- Test: £250 per candidate\n", "prices.md")
    workspace.memory.deals.ensure("North")
    pricing = add_line(workspace, "North", "Placement", quantity="2")
    assert (pricing.complete, [each.kind for each in pricing.todos]) == (False, ["quantity"])


def test_words_that_count_nothing_are_no_unit(read):
    rows = 'Audit,€900,lump sum\nPortal,€50,"month, required"\nArtwork,€40,"per order, required"\n'
    catalogue = read(f"Service,Fee,Basis\n{rows}")
    assert prices(catalogue) == {"Audit": "EUR 900", "Portal": "EUR 50 /month", "Artwork": "EUR 40"}
    assert items(catalogue)["Portal"].role == "required"


def test_a_line_below_a_list_is_no_part_of_its_last_bullet(read):
    sheet = "- Search: £900 per role\n- Test: £250 per candidate\nInternal note: we may drop to £700.\n"
    assert prices(read(sheet, "prices.md")) == {"Search": "GBP 900 /role", "Test": "GBP 250 /candidate"}


@pytest.mark.parametrize(
    "sheet", ["Lookups cost €4 per 10,000.", "| Item | Price |\n|-|-|\n| Lookups | €4 per 10,000 lookups |"]
)
def test_a_comma_inside_a_packs_size_does_not_end_it(read, sheet):
    assert items(read(sheet, "prices.md"))["Lookups"].prices[0].pack == 10_000
