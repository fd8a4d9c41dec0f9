"""The sign-by date is the deadline less the longest path through the stages that the deal needs."""

import datetime as dt

import pytest

from deal_agent.pricing import price
from deal_agent.pricing.schedule import schedule
from deal_agent.terms.calendar import Calendar
from deal_agent.terms.model import Deadline, Terms
from tests.pricing.build import catalogue, item, kinds, line, order, rate, stage, suggested

TODAY, DEADLINE = dt.date(2026, 3, 9), dt.date(2026, 7, 8)
ITEMS = item("Sensor", rate(90, "piece")), item("Mast", rate(900))


def planned(*stages, deadline=DEADLINE, country=None, confirmed=False):
    listed = catalogue(*ITEMS, *stages)
    terms = Terms(deadline=deadline and suggested("t-1", Deadline(day=deadline), confirmed=confirmed))
    return schedule(listed, terms, price(listed, order(line("Sensor", 60))), Calendar(country=country), TODAY)


@pytest.mark.parametrize(
    ("stages", "days"),
    [
        ([stage("ship", 42), stage("fit", 14, after=["ship"])], 56),
        ([stage("ship", 42), stage("train", 14)], 56),
        ([stage("ship", 42), stage("train", 14, from_signature=True)], 42),
        ([stage("fit", 7, after=["ship"]), stage("ship", 42)], 49),
        ([stage("ship", 42), stage("mast", 70, items=["l-mast"])], 42),
        ([stage("small", 21, max_quantity=50), stage("large", 35, min_quantity=51)], 35),
        (
            [
                stage("ship", 42),
                stage("mast", 7, items=["l-mast"], after=["ship"]),
                stage("fit", 7, after=["mast"]),
            ],
            49,
        ),
        ([stage("a", 7, after=["b"]), stage("b", 7, after=["a"])], 14),
    ],
)
def test_the_lead_time_is_the_longest_path_that_applies(stages, days):
    found = planned(*stages)
    assert (found.lead_days, found.sign_by, found.feasible) == (days, DEADLINE - dt.timedelta(days), True)


@pytest.mark.parametrize(("country", "sign_by"), [(None, dt.date(2026, 6, 24)), ("US", dt.date(2026, 6, 23))])
def test_working_days_allow_for_the_countrys_holidays(country, sign_by):
    assert planned(stage("fit", 10, working_days=True), country=country).sign_by == sign_by


def test_nobody_is_asked_to_sign_at_a_weekend():
    assert planned(stage("ship", 10)).sign_by == dt.date(2026, 6, 26)


def test_a_deadline_that_cannot_be_met_gives_the_earliest_finish():
    found = planned(stage("ship", 140))
    assert (found.feasible, found.earliest_finish) == (False, dt.date(2026, 7, 27))


def test_a_deadline_says_whether_a_person_confirmed_it():
    assert [planned(confirmed=each).deadline_confirmed for each in (False, True)] == [False, True]


def test_what_is_unknown_is_asked_and_does_not_block():
    assert kinds(planned(deadline=None)) == ["lead time", "deadline"]
    assert kinds(planned(stage("ship", 7), deadline=dt.date(2026, 1, 5))) == ["deadline"]
    waiting = planned(stage("fit", 7, after=["survey"]))
    assert (waiting.complete, [todo.blocking for todo in waiting.todos]) == (False, [False])
    assert (waiting.sign_by, waiting.earliest_finish, waiting.feasible) == (None, None, None)
