"""What a seller offered aloud waits for a decision, however long ago it was said."""

import pytest

from deal_agent.checking import carry_out
from deal_agent.pricing.decisions import confirm_price, show_price
from deal_agent.proposal import propose
from tests.support import add_call

SHEET = """
| Plan | Price per user per month |
| --- | --- |
| Team | $100 |

- Set-up costs $1,000 and is mandatory.
- 10% off on a two-year term.
"""


@pytest.fixture
def asked(deal, workspace):
    deal(SHEET, "Priya: We want the Team plan for 10 users.")

    def after(*scripts):
        for day, script in enumerate(scripts, 10):
            add_call(workspace, "North", f"2026-03-{day}", script.replace(" | ", "\n"))
        return [todo for todo in confirm_price(workspace, "North").todos if todo.kind == "concession"]

    return after


def test_each_offer_is_asked_about_and_confirming_the_price_decides_none(asked, workspace):
    offers = [
        "Dana: If you sign this week I can give you three months free.",
        "Dana: I could do the second year at half price.",
        "Dana: I can do the set-up for $600.",
        "Priya: Is 12% off possible? | Dana: Yes.",
    ]
    others = "Dana: I can't give you a discount. | Dana: Two years earns 10% off. | Dana: Feel free to ask."

    assert len(asked(*offers[:3], others, offers[3])) == len(offers)
    assert not show_price(workspace, "North").complete


@pytest.mark.parametrize(
    ("way", "typed", "total"),
    [
        (0, {"percent": "2 months free"}, 11_000),
        (1, {"amount": "400"}, 12_400),
        (2, {"text": "The first training day is free."}, 13_000),
        (3, {}, 13_000),
    ],
)
def test_one_choice_decides_it(asked, workspace, way, typed, total):
    [todo] = asked("Dana: I'll waive some of the set-up fee.")

    carry_out(workspace, todo.choices[way], typed)

    proposal = propose(workspace, "North")
    assert (proposal.pricing.total, proposal.pricing.complete, proposal.verdict.faults) == (total, True, [])
    assert ("training day" in proposal.customer_markdown) == ("text" in typed)


def test_one_discount_does_not_answer_two_offers(asked, workspace):
    first, _ = asked("Dana: I can give you two months free.", "Dana: I'll waive the set-up fee.")

    carry_out(workspace, first.choices[0], {"percent": "2 months free"})

    assert len(asked()) == 2


def test_a_listed_percentage_is_a_promise_where_what_earns_it_goes_unsaid(asked):
    assert len(asked("Dana: I can give you 10% off.")) == 1
