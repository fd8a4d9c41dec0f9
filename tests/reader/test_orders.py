"""The order model as it ships. Training measures its accuracy; these cases it must not miss."""

from decimal import Decimal

import pytest

from deal_agent.reader.orders.model import OrderModel
from deal_agent.reader.orders.offered import Offered
from deal_agent.reader.orders.speech import Turn
from deal_agent.workspace import Workspace

SOFTWARE = (
    Offered("Team", "plan", "month", "user"),
    Offered("Professional", "plan", "month", "user"),
    Offered("Call recording", "optional", "month", "user"),
)
GOODS = (
    Offered("Nitrile gloves", "optional", unit="box", holds=Decimal(100)),
    Offered("Face mask, blue", "optional"),
    Offered("Face mask, white", "optional"),
)


def hear(items, script, reader=None):
    turns = [Turn(0, at, each[0] == "B", each[3:]) for at, each in enumerate(script.split(" | "))]
    return (reader or OrderModel()).hear(tuple(turns), tuple(items))


def bought(items, script, reader=None):
    pairs = zip(items, hear(items, script, reader).items, strict=True)
    return {item.name: heard.quantities[0].value for item, heard in pairs if heard.sold >= 0.5}


@pytest.mark.parametrize(
    ("items", "script", "expected"),
    [
        (SOFTWARE, "B: We want the Team plan for 40 users.", {"Team": 40}),
        (SOFTWARE, "B: We want the Team plan.", {"Team": None}),
        (SOFTWARE, "B: Our team has 40 users, and we need Professional.", {"Professional": 40}),
        (SOFTWARE, "B: We want Team for 30 users in London and 20 users in Leeds.", {"Team": 50}),
        (SOFTWARE, "B: We want Team for 22 users. Sorry, make that 27.", {"Team": 27}),
        (SOFTWARE, "B: We want Team for 40 users. | S: And recording? | B: No, thanks.", {"Team": 40}),
        (
            SOFTWARE,
            "B: We want Team for 40 users. | S: And recording? | B: Yes please.",
            {"Team": 40, "Call recording": 40},
        ),
        (
            SOFTWARE,
            "B: We want Team for 40 users, and call recording for six of them.",
            {"Team": 40, "Call recording": 6},
        ),
        (
            GOODS,
            "B: We need 250 gloves and ten of the blue masks.",
            {"Nitrile gloves": 3, "Face mask, blue": 10},
        ),
        (GOODS, "B: Good morning. What do you sell?", {}),
    ],
)
def test_a_plain_order_is_heard_with_no_download(items, script, expected):
    assert bought(items, script) == expected


def test_a_length_is_heard_in_months():
    heard = hear(SOFTWARE, "B: We want Team for 40 users, on a two-year contract.")
    assert heard.lengths[0].value == 24


def test_a_long_list_and_a_long_call_are_cut_down_to_what_bears_on_the_order():
    parts = [Offered(f"Bracket type {number}", "optional") for number in range(1000, 2000)]
    script = "S: How was the weekend? | B: It was lovely, thanks for asking. | " * 400
    assert bought([*parts, *GOODS], f"{script}B: We need ten of the blue masks.") == {"Face mask, blue": 10}


def test_nothing_is_heard_in_silence():
    assert [each.sold for each in hear(SOFTWARE, "B: ").items] == [0, 0, 0]


@pytest.mark.downloads
@pytest.mark.slow
def test_the_downloaded_models_hear_an_item_in_other_words_and_an_oblique_no(monkeypatch):
    monkeypatch.delenv("DEAL_AGENT_READER", raising=False)
    items = (*SOFTWARE, Offered("Data migration", "optional"))
    script = (
        "B: We want Team for 40 users. We need our old records imported. | S: Call recording? | B: I'll pass."
    )
    with Workspace.in_memory() as workspace:
        assert bought(items, script, workspace.order_reader).keys() == {"Team", "Data migration"}
