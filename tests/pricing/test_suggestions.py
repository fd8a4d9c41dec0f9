"""What becomes of the order model's chances: a line where it is sure, and a to-do where it is not."""

from dataclasses import dataclass, field

import pytest

from deal_agent.pricing.quote import Quote
from deal_agent.reader.orders.model import Guess, HeardItem, HeardOrder
from deal_agent.reader.orders.speech import Place
from deal_agent.suggestions import Suggested
from deal_agent.terms.model import Quantity, Terms
from deal_agent.workspace import Workspace
from memory.price_decisions import PriceDecision
from tests.pricing.build import catalogue, item, key_of, kinds, offer, rate
from tests.support import add_call

SOFTWARE = catalogue(
    item("Team", rate(30, "user", "month"), role="plan"),
    item("Pro", rate(50, "user", "month"), role="plan"),
    item("Recording", rate(5, "user", "month")),
    item("Messages", rate(1, "message"), role="usage"),
    item("Onboarding", rate(2000), role="required"),
    offer("x-prepaid", 5, condition="paid in advance"),
)
GOODS = catalogue(
    item("Scrubber", rate(800)),
    item("Fitting", rate(50), role="required", goes_with=[key_of("Scrubber")], for_each=True),
    item("Delivery", rate(40, "trip"), customary=True),
)
EXTRAS = (
    item("Fleet portal", rate(35, "robot", "month"), role="required"),
    item("Consumables plan", rate(48, "robot", "month")),
    item("Operator training", rate(600)),
)
ROBOTS = catalogue(item("R5 rental", rate(590, "robot", "month")), *EXTRAS)


def heard(*quantities, sold=0.99, **rest):
    """Each quantity is a number, or a number and its chance."""
    pairs = [each if isinstance(each, tuple) else (each, 0.99) for each in quantities]
    return HeardItem(sold=sold, quantities=[Guess(value=n, chance=chance) for n, chance in pairs], **rest)


@dataclass
class Scripted:
    items: dict
    rest: dict = field(default_factory=dict)

    def hear(self, _turns, offered):
        items = {"Onboarding": heard(1), "Delivery": heard(1, sold=0)} | self.items
        return HeardOrder(items=[items.get(each.name, HeardItem()) for each in offered], **self.rest)


@pytest.fixture(scope="module")
def priced():
    with Workspace.in_memory() as workspace:

        def build(listed, items, *, said="Hello.", terms=(), decided=(), **rest):
            name = f"Deal {len(workspace.memory.deals.all())}"
            for day, call in enumerate([said] if isinstance(said, str) else said, 1):
                add_call(workspace, name, f"2026-03-0{day}", call if ":" in call else f"Priya: {call}")
            state = workspace.memory.reflect(workspace.memory.deals.get(name))
            decisions = {each.subject: each for each in decided}
            reader = Scripted(items, rest)
            return Quote(state, listed, Terms(quantities=terms), decisions, reader=lambda: reader).pricing

        yield build


def lines_of(pricing):
    return {line.description: line.quantity for line in pricing.lines}


def offered(todo):
    return [
        (each.arguments.get("name"), each.arguments["quantity"])
        for each in todo.choices
        if "quantity" in each.arguments
    ]


def users(amount, status):
    return [
        Suggested[Quantity](id="t-1", value=Quantity(amount=amount, unit="seat"), by="person", status=status)
    ]


def test_what_is_sure_is_complete_with_its_required_fees_and_waits_to_be_confirmed(priced):
    pricing = priced(SOFTWARE, {"Team": heard(40), "Recording": heard(6)})
    assert lines_of(pricing) == {"Team": 40, "Recording": 6, "Onboarding": 1}
    assert (pricing.complete, pricing.confirmed) == (True, False)
    (todo,) = pricing.todos
    assert todo.suggested
    assert all(each in todo.text for each in ("40 users × $30", "$16,760 over 12 months"))


@pytest.mark.parametrize(
    ("items", "rest", "kind"),
    [
        ({"Team": heard(40, sold=0.6)}, {}, "line"),
        ({"Team": heard(40), "Recording": heard(40, sold=0.3)}, {}, "line"),
        ({"Recording": heard(40)}, {}, "line"),
        ({"Team": heard(None)}, {}, "quantity"),
        ({"Team": heard((40, 0.6), (None, 0.4))}, {}, "quantity"),
        ({"Team": heard(40), "Messages": heard(900, periods=(0.5, 0, 0.5))}, {}, "quantity"),
        ({"Team": heard(40)}, {"omitted": Guess(value=12, chance=0.5)}, "quantity"),
        (
            {"Team": heard(40)},
            {"lengths": [Guess(value=36, chance=0.6), Guess(chance=0.4)]},
            "contract length",
        ),
        ({"Team": heard(40)}, {"said": "We always pay in advance."}, "discount"),
    ],
)
def test_what_is_unsure_and_could_change_the_total_is_asked(priced, items, rest, kind):
    pricing = priced(SOFTWARE, items, **rest)
    first = pricing.todos[0]
    assert (pricing.complete, first.kind, first.blocking) == (False, kind, True)
    assert not any(todo.suggested for todo in pricing.todos)


def test_each_likely_answer_takes_one_key(priced):
    unsure = {"Team": heard((30, 0.5), (50, 0.45)), "Recording": heard(6, sold=0.3)}
    other_items, number, *_ = priced(SOFTWARE, unsure).todos
    assert (offered(other_items), offered(number)) == ([(key_of("Recording"), "6")], [(key_of("Team"), "50")])


def test_a_number_that_is_only_a_guess_does_not_come_with_an_item(priced):
    first = priced(SOFTWARE, {"Team": heard(40), "Recording": heard((140, 0.4), sold=0.3)}).todos[0]
    assert first.choices[0].arguments["name"] == key_of("Recording")
    assert offered(first) == []


def test_a_second_number_is_asked_about_only_if_it_could_change_the_total(priced):
    listed = catalogue(item("Team", rate(30, "user", "month", min_quantity=25), role="plan"))
    assert priced(listed, {"Team": heard((10, 0.5), (18, 0.5))}).complete
    assert not priced(listed, {"Team": heard((20, 0.5), (28, 0.5))}).complete


def test_two_plans_are_sold_only_where_each_has_its_own_number(priced):
    both = priced(SOFTWARE, {"Team": heard(25), "Pro": heard(5)})
    assert (lines_of(both), both.complete) == ({"Team": 25, "Pro": 5, "Onboarding": 1}, True)
    either = priced(SOFTWARE, {"Team": heard(25, sold=0.9), "Pro": heard(25)})
    assert (lines_of(either), either.complete) == ({"Pro": 25, "Onboarding": 1}, False)


def test_a_length_and_a_volume_that_were_heard_are_in_the_total(priced):
    items = {"Team": heard(1), "Messages": heard(100, periods=(0, 0, 1))}
    assert priced(SOFTWARE, items, lengths=[Guess(value=24)]).total == (30 + 100) * 24 + 2000


def test_a_charge_by_use_with_no_volume_is_left_out_of_the_total(priced):
    pricing = priced(SOFTWARE, {"Team": heard(40), "Messages": heard(None)})
    assert (pricing.complete, [each.reason for each in pricing.uncounted]) == (True, ["by use"])


def test_a_fee_for_each_follows_its_item_and_a_customary_one_is_asked_about(priced):
    pricing = priced(GOODS, {"Scrubber": heard(3)})
    assert lines_of(pricing) == {"Scrubber": 3, "Fitting": 3}
    assert (pricing.complete, pricing.todos[0].subject) == (False, key_of("Delivery"))
    assert priced(GOODS, {"Scrubber": heard(3)}, said="No delivery, thanks.").complete


def test_a_persons_quantity_outranks_the_calls_and_an_add_on_for_everyone_follows(priced):
    items, expected = (
        {"Team": heard(40), "Recording": heard(40)},
        {"Team": 45, "Recording": 45, "Onboarding": 1},
    )
    assert lines_of(priced(SOFTWARE, items, terms=users(45, "confirmed"))) == expected
    typed = PriceDecision(subject=key_of("Team"), quantity=45, heard=40, listed=[30])
    assert lines_of(priced(SOFTWARE, items, decided=[typed])) == expected


def test_confirming_a_plan_does_not_make_a_guess_beside_it_sure(priced):
    typed = PriceDecision(subject=key_of("Team"), quantity=40, heard=40, listed=[30])
    pricing = priced(SOFTWARE, {"Team": heard(40), "Recording": heard(None)}, decided=[typed])
    assert (lines_of(pricing)["Recording"], pricing.complete) == (40, False)


def test_where_the_deals_terms_hold_another_number_a_person_chooses(priced):
    first = priced(SOFTWARE, {"Team": heard(40)}, terms=users(45, "suggested")).todos[0]
    assert (first.kind, offered(first)) == ("quantity", [(key_of("Team"), "45")])


def test_what_the_terms_count_is_suggested_though_nobody_named_it(priced):
    listed = catalogue(item("Platform", rate(30, "user", "month")), item("Migration", rate(900)))
    pricing = priced(listed, {"Migration": heard(1)}, terms=users(45, "suggested"))
    assert (lines_of(pricing), pricing.complete) == ({"Platform": 45, "Migration": 1}, False)


def test_a_doubtful_line_with_no_number_is_one_question(priced):
    pricing = priced(GOODS, {"Scrubber": heard(3), "Delivery": heard(None, sold=0.6)})
    assert [each.subject for each in pricing.todos] == [key_of("Delivery"), "all"]


def test_an_item_that_nobody_named_is_never_a_line(priced):
    pricing = priced(GOODS, {})
    assert (pricing.lines, pricing.total, kinds(pricing)) == ((), None, ["line"])


def seven(said):
    """Heard in the first turn of the first call."""
    return HeardItem(sold=0.99, quantities=[Guess(value=7, place=Place(0, 0, 0, len(said)))])


@pytest.mark.parametrize(
    ("main", "said"),
    [
        (rate(590, "robot", "month"), "Seven robots."),
        (rate(590, "robot", "month"), "Seven robots with the consumables plan."),
        (rate(60, "robot", "month"), "Seven robots."),
        (rate(20_000, "robot"), "Seven robots."),
        (rate(20_000, "unit"), "Seven robots."),
    ],
)
def test_an_extra_does_not_stand_in_for_a_main_item_that_nobody_named(priced, main, said):
    items = {"Fleet portal": seven(said), "Consumables plan": seven(said)}
    pricing = priced(catalogue(item("R5", main), *EXTRAS), items, said=said)
    assert (pricing.complete, pricing.todos[0].subject) == (False, key_of("R5"))


def test_the_main_item_is_asked_about_until_it_is_itself_decided(priced):
    items = {"Fleet portal": heard(7), "Consumables plan": heard(7)}
    kept = PriceDecision(subject=key_of("Consumables plan"), quantity=7, heard=7, listed=[48])
    assert not priced(ROBOTS, items, decided=[kept]).complete
    left_out = PriceDecision(subject=key_of("R5 rental"), action="remove")
    assert priced(ROBOTS, items, decided=[left_out]).complete


def test_a_dearer_alternative_to_what_they_named_is_shown_and_not_asked(priced):
    listed = catalogue(item("House beans", rate(36, "bag")), item("Decaf beans", rate(41, "bag")))
    said = "Seven bags of the house beans."
    pricing = priced(listed, {"House beans": seven(said)}, said=said)
    assert pricing.complete
    assert "Decaf beans" in pricing.todos[0].text


@pytest.mark.parametrize(
    ("said", "is_asked"),
    [
        ("Training yes. No consumables, we have our own supplier.", True),
        ("We won't be needing the consumables. The plan is to start in May.", True),
        ("Dana: And the consumables?\nPriya: No thanks.", True),
        ("No training, but the consumables please.", False),
        ("No consumables. On second thoughts, add the consumables.", False),
    ],
)
def test_a_line_that_the_buyer_last_denied_is_asked_however_sure_the_model_is(priced, said, is_asked):
    items = dict.fromkeys(("R5 rental", "Fleet portal", "Consumables plan"), heard(7))
    asked = [each.subject for each in priced(ROBOTS, items, said=said).todos]
    assert asked == [*[key_of("Consumables plan")] * is_asked, "all"]


@pytest.mark.parametrize("said", [["Hello.", "Hello again."], "We talked. " * 41], ids=["several", "long"])
def test_lines_that_were_pieced_together_are_never_accepted_unread(priced, said):
    pricing = priced(SOFTWARE, {"Team": heard(40)}, said=said)
    assert (pricing.complete, [each.suggested for each in pricing.todos]) == (True, [False])
