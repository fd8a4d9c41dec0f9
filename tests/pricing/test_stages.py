"""A length of time that may be a step before go-live is a stage, or is asked about."""

import datetime as dt

import pytest

from deal_agent.catalogue.adding import add_and_read
from deal_agent.catalogue.editing import add_stage, confirm_items
from deal_agent.catalogue.exchange import export_items, import_items
from deal_agent.checking.actions import carry_out
from deal_agent.checking.todos import list_todos
from deal_agent.errors import InputError
from deal_agent.pricing import price_deal, schedule_deal
from deal_agent.remedies import Action
from deal_agent.sources import Upload
from deal_agent.terms import set_terms
from tests.support import add_call

DELIVERY = "Robots are delivered 4 weeks after signature."
MAPPING = "Site mapping and training take 1 week after delivery."
DEADLINE = dt.date(2040, 6, 29)


def add(workspace, text):
    sheet = Upload(f"# Burnish\n\nBurnish rents out scrubbers.\n\n## Getting started\n\n{text}", "sheet.md")
    return [todo for todo in add_and_read(workspace, [sheet]).todos if todo.kind == "lead time"]


def planned(workspace):
    state = workspace.memory.reflect(workspace.memory.deals.get("Acme"))
    return schedule_deal(workspace, state, price_deal(workspace, state))


@pytest.fixture
def deal(workspace):
    add_call(workspace, "Acme", "2026-02-09", "Joost de Wit (COO): Good morning.")
    set_terms(workspace, "Acme", deadline=DEADLINE.isoformat())


@pytest.mark.parametrize(
    "text",
    [
        f"{DELIVERY} {MAPPING}",
        f"{DELIVERY} The floor cures for 7 days.",
        f"{DELIVERY}\n\n## Maps\n\n{MAPPING}",
        f"After delivery, mapping takes 1 week. {DELIVERY}",
        "Delivery takes 4 weeks and mapping takes 1 week.",
    ],
)
def test_no_date_is_given_until_a_possible_step_is_settled(workspace, deal, text):
    (reported,) = add(workspace, text)
    waiting = planned(workspace)
    (asked,) = waiting.todos
    assert (asked.id, asked.blocking, asked.suggested, waiting.sign_by) == (reported.id, True, False, None)

    carry_out(workspace, asked.choices[0], {"name": "Mapping"})
    assert planned(workspace).sign_by == DEADLINE - dt.timedelta(weeks=5)


@pytest.mark.parametrize("choice", [1, 2])
def test_a_step_may_run_alongside_or_add_no_time(workspace, deal, choice):
    carry_out(workspace, add(workspace, f"{DELIVERY} {MAPPING}")[0].choices[choice], {"name": "Mapping"})
    assert planned(workspace).sign_by == DEADLINE - dt.timedelta(weeks=4)


def test_a_step_is_asked_about_again_when_its_sheet_changes_it(workspace, deal):
    carry_out(workspace, add(workspace, f"{DELIVERY} {MAPPING}")[0].choices[0], {"name": "Mapping"})
    (asked,) = add(workspace, f"{DELIVERY} {MAPPING.replace('1 week', '2 weeks')}")
    carry_out(workspace, asked.choices[0], {"name": "Mapping"})
    assert planned(workspace).lead_days == 42


def test_other_lengths_of_time_hold_up_nothing(workspace, deal):
    beside = "Invoices are due in 30 days. The warranty runs for 6 months from delivery."
    assert not add(workspace, f"{DELIVERY} {beside}\n\n## Data\n\nLogs are searchable for 90 days.")
    assert planned(workspace).sign_by == DEADLINE - dt.timedelta(weeks=4)


def test_whoever_confirms_a_deadline_is_shown_the_stages_and_can_add_one(workspace):
    add(workspace, DELIVERY)
    add_call(
        workspace, "Acme", "2026-02-09", "Joost de Wit (COO): {timeline Date|We must be live by 1 June 2027.}"
    )
    (asked,) = (todo for todo in list_todos(workspace, "Acme").todos if todo.kind == "deadline")
    assert planned(workspace).rests_on in asked.text

    carry_out(workspace, asked.choices[-1], {"name": "Mapping", "takes": "1 week"})
    assert [(each.name, each.days) for each in planned(workspace).stages] == [
        ("Delivery", 28),
        ("Mapping", 7),
    ]


def test_the_stages_behind_a_typed_deadline_are_shown_until_confirmed(workspace, deal):
    add(workspace, DELIVERY)
    (asked,) = planned(workspace).todos
    assert [each.action for each in asked.choices] == [Action.CONFIRM_ITEMS, Action.ADD_STAGE]
    carry_out(workspace, asked.choices[0])
    assert planned(workspace).todos == ()


@pytest.mark.parametrize(
    ("start", "days"),
    [("", 49), ("from_signature = false", 49), ("from_signature = true", 42), ('after = ["delivery"]', 42)],
)
def test_an_imported_stage_follows_the_others_unless_it_says_when(workspace, deal, tmp_path, start, days):
    add(workspace, f"{DELIVERY} Installation takes 2 weeks.")
    file = export_items(workspace, tmp_path / "prices.toml")
    file.write_text(f'{file.read_text()}\n[[stages]]\nname = "Mapping"\ndays = 7\n{start}')
    imported = import_items(workspace, file)
    assert (len(imported.added), imported.changed, planned(workspace).lead_days) == (1, (), days)


def test_a_confirmed_stage_waits_for_one_that_is_read_later(workspace, deal):
    add(workspace, "Installation takes 2 weeks.")
    confirm_items(workspace, [planned(workspace).stages[0].id])
    add(workspace, f"Installation takes 2 weeks. {DELIVERY}")
    assert planned(workspace).lead_days == 42


@pytest.mark.parametrize(
    ("name", "given"),
    [("Mapping", {"takes": "7"}), ("delivery", {}), (" ", {}), ("Mapping", {"after": "Survey"})],
)
def test_a_stage_that_cannot_be_placed_is_refused(workspace, name, given):
    add(workspace, DELIVERY)
    with pytest.raises(InputError):
        add_stage(workspace, name, **{"takes": "1 week", **given})
