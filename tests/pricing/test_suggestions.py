"""Which lines the calls suggest. Whatever is unclear leaves the price incomplete, with a to-do."""

import pytest

from deal_agent.pricing.quote import Quote
from deal_agent.reader.embedding import load_embedder
from deal_agent.reader.inference import load_inference
from deal_agent.suggestions import Suggested
from deal_agent.terms.model import Quantity, Terms
from deal_agent.workspace import Workspace
from tests.pricing.build import catalogue, item, key_of, kinds, offer, rate
from tests.support import add_call

SOFTWARE = catalogue(
    item("Team", rate(30, "user", "month"), role="plan"),
    item("Professional", rate(50, "user", "month"), role="plan"),
    item("Call recording", rate(5, "user", "month")),
    item("Hosting cost", rate(900, period="month")),
    item("Onboarding", rate(2000), role="required"),
    offer("x-prepaid", 5, condition="paid in advance"),
)
GOODS = catalogue(
    item("Nitrile gloves", rate(9, "box", holds=100)),
    item("Face mask, blue", rate(2)),
    item("Face mask, white", rate(3)),
    item("Floor scrubber", rate(800)),
    item("Fitting", rate(50), role="required", goes_with=[key_of("Floor scrubber")], for_each=True),
    item("Technician", rate(60, "hour")),
)


@pytest.fixture(scope="module")
def priced():
    with Workspace.in_memory() as workspace:

        def build(listed, *scripts, quantities=(), embedder=None, inference=None):
            name = f"Deal {len(workspace.memory.deals.all())}"
            for day, script in enumerate(scripts, 1):
                add_call(workspace, name, f"2026-03-0{day}", script.replace(" | ", "\n"))
            held = [
                Suggested[Quantity](id="t-1", value=each, by="person", status="confirmed")
                for each in quantities
            ]
            state = workspace.memory.reflect(workspace.memory.deals.get(name))
            return Quote(
                state,
                listed,
                Terms(quantities=held),
                {},
                embedder=lambda: embedder,
                inference=lambda: inference,
            ).pricing

        yield build


def lines_of(pricing):
    return {line.description: line.quantity for line in pricing.lines if line.description != "Onboarding"}


@pytest.mark.parametrize(
    ("listed", "script", "lines"),
    [
        (SOFTWARE, "Priya: We want the Team plan for 40 users.", {"Team": 40}),
        (SOFTWARE, "Priya: We want Team for 30 users in London and 20 users in Leeds.", {"Team": 50}),
        (SOFTWARE, "Priya: We want Team for 30 users. And Team for another 20 users.", {"Team": 50}),
        (
            SOFTWARE,
            "Priya: We want Team for 22 users. | Priya: It is 27 users on Team, not 22.",
            {"Team": 27},
        ),
        (
            SOFTWARE,
            "Priya: We want Team for 40 users. | Dana: Sure? | Priya: We need Pro.",
            {"Professional": 40},
        ),
        (GOODS, "Priya: We need two technicians for ten hours.", {"Technician": 20}),
        (
            SOFTWARE,
            "Priya: We want Team for 40 users with call recording.",
            {"Team": 40, "Call recording": 40},
        ),
        (SOFTWARE, "Priya: Our team has 40 users, and we need Pro.", {"Professional": 40}),
        (SOFTWARE, "Dana: How many seats? | Priya: Forty. | Dana: So you would be on Team.", {"Team": 40}),
        (
            SOFTWARE,
            "Priya: We want Team for 40 users. | Dana: And recording? | Priya: Yes please.",
            {"Team": 40, "Call recording": 40},
        ),
        (
            SOFTWARE,
            "Priya: We want Team for 40 users. | Dana: And recording? | Priya: No, thanks.",
            {"Team": 40},
        ),
        (
            SOFTWARE,
            "Priya: We want Team for 40 users, and call recording for six of them.",
            {"Team": 40, "Call recording": 6},
        ),
        (
            GOODS,
            "Priya: We need 250 gloves and ten of the blue masks.",
            {"Nitrile gloves": 3, "Face mask, blue": 10},
        ),
        (GOODS, "Priya: We need 20 masks. They all have to be white.", {"Face mask, white": 20}),
        (GOODS, "Dana: I count two scrubbers. | Priya: Make it three.", {"Floor scrubber": 3, "Fitting": 3}),
        (GOODS, "Dana: Any technicians? | Priya: Three of them, five hours each.", {"Technician": 15}),
    ],
)
def test_what_was_plainly_asked_for_is_complete(priced, listed, script, lines):
    pricing = priced(listed, script)
    assert (lines_of(pricing), pricing.complete, pricing.confirmed) == (lines, True, False)
    assert [todo.suggested for todo in pricing.todos] == [True]


@pytest.mark.parametrize(
    ("listed", "script", "kind"),
    [
        (SOFTWARE, "Priya: We have 40 users.", "line"),
        (SOFTWARE, "Priya: We want the Team plan.", "quantity"),
        (SOFTWARE, "Priya: We want Team for 40 users. We might add call recording.", "line"),
        (
            SOFTWARE,
            "Priya: We want Team for 40 users. | Dana: Call recording too? | Priya: Legal decides that.",
            "line",
        ),
        (SOFTWARE, "Priya: We want Team for 30 users. Sales has 20 users.", "quantity"),
        (SOFTWARE, "Priya: We want Team for 20 users in each office.", "quantity"),
        (
            SOFTWARE,
            "Priya: We want Team for 40 users. | Dana: With admins that's 43. | Priya: Right.",
            "quantity",
        ),
        (GOODS, "Priya: We need two floor scrubbers per depot.", "quantity"),
        (GOODS, "Priya: We need 15 cases of the blue masks.", "quantity"),
        (GOODS, "Priya: We want two floor scrubbers for 12 months.", "price"),
        (GOODS, "Priya: We need ten of the gloves.", "quantity"),
        (SOFTWARE, "Priya: We want Team for 40 users. I can sign for three years.", "contract length"),
        (SOFTWARE, "Priya: We want Team for 40 users. We always pay in advance.", "discount"),
        (GOODS, "Priya: We need 20 masks and a floor scrubber.", "line"),
        (GOODS, "Priya: We want the floor scrubber. It is for three days.", "quantity"),
        (GOODS, "Priya: We need 200 gloves and 12 mops.", "quantity"),
    ],
)
def test_what_could_change_the_total_is_asked(priced, listed, script, kind):
    pricing = priced(listed, script)
    first = pricing.todos[0]
    assert (pricing.complete, first.kind, first.blocking) == (False, kind, True)
    assert first.choices
    assert not any(todo.suggested for todo in pricing.todos)


def test_a_later_call_changes_the_plan_the_number_or_the_order(priced):
    first = "Priya: We want Team for 40 users. We also need call recording."
    later = "Priya: We need Professional for 55 users. No call recording."
    assert lines_of(priced(SOFTWARE, first, later)) == {"Professional": 55}


@pytest.mark.parametrize("change", ["Take the recording off.", "We don't need call recording."])
def test_a_change_of_mind_takes_a_line_out(priced, change):
    pricing = priced(SOFTWARE, f"Priya: We want Team for 40 users, and call recording. | Priya: {change}")
    assert (lines_of(pricing), pricing.complete) == ({"Team": 40}, True)


@pytest.mark.parametrize(
    "reply", ["Why not.", "No problem, that's fine.", "We can't do without call recording."]
)
def test_a_denial_that_is_no_refusal_drops_nothing_unseen(priced, reply):
    pricing = priced(SOFTWARE, f"Priya: We want Team for 40 users. | Dana: Call recording? | Priya: {reply}")
    assert "Call recording" in lines_of(pricing) or not pricing.complete


@pytest.mark.downloads
def test_an_item_that_is_asked_for_in_other_words_is_asked_about(priced):
    listed = catalogue(
        item("Team", rate(30, "user", "month"), role="plan"), item("Data migration", rate(900))
    )
    script = "Priya: We want Team for 40 users. We need our old records imported."
    pricing = priced(listed, script, embedder=load_embedder())
    assert (pricing.complete, pricing.todos[0].subject) == (False, key_of("Data migration"))


@pytest.mark.downloads
@pytest.mark.parametrize(
    ("reply", "is_complete"),
    [("I'll pass.", True), ("We're fine, thanks.", False), ("How much is it?", False)],
)
def test_the_model_settles_a_plain_no_and_doubts_a_seeming_yes(priced, reply, is_complete):
    script = f"Priya: We want Team for 40 users. | Dana: Call recording? | Priya: {reply}"
    pricing = priced(SOFTWARE, script, inference=load_inference())
    assert pricing.complete == is_complete
    assert not is_complete or lines_of(pricing) == {"Team": 40}


@pytest.mark.downloads
def test_a_number_of_something_that_is_not_sold_raises_no_question(priced):
    script = "Priya: We want Team for 40 users. We get 900 parcels a week."
    assert priced(SOFTWARE, script, embedder=load_embedder()).complete


def test_a_period_at_the_end_of_a_list_may_be_for_all_of_it(priced):
    listed = catalogue(item("Sheet", rate(2, "piece")), item("Towel", rate(1, "piece")))
    first = priced(listed, "Priya: We need 500 sheets and 800 towels a month.").todos[0]
    assert (first.subject, first.choices[1].arguments["period"]) == (key_of("Sheet"), "month")


def test_a_second_number_is_asked_about_only_if_it_could_change_the_total(priced):
    listed = catalogue(item("Team", rate(30, "user", "month", min_quantity=25), role="plan"))
    assert priced(listed, "Priya: We want Team for 10 users. Sales has 8 users.").complete
    assert not priced(listed, "Priya: We want Team for 20 users. Sales has 8 users.").complete


def test_a_persons_quantity_outranks_the_calls(priced):
    pricing = priced(
        SOFTWARE, "Priya: We want Team for 40 users.", quantities=[Quantity(amount=45, unit="user")]
    )
    assert lines_of(pricing) == {"Team": 45}


def test_an_item_that_nobody_named_is_never_a_line(priced):
    pricing = priced(GOODS, "Priya: Good morning. What do you sell?")
    assert (pricing.lines, pricing.total, kinds(pricing)) == ((), None, ["line"])
