import datetime as dt

import pytest

from memory import Call, Speaker
from memory.roles import with_spoken_roles
from memory.search.people import Roster
from memory.search.periods import period_in
from memory.search.words import terms
from tests.support import add_call

ROLES = {
    "Priya Nair": "Chief Financial Officer",
    "José Álvarez": "VP, Engineering",
    "Will Stone": "Head of Procurement",
    "Bill Stone": "Practice Manager",
    "Speaker 1": None,
}
ROSTER = Roster(
    [
        Speaker(name=name, person=name, role=role, side="buyer", side_source="user")
        for name, role in ROLES.items()
    ],
    ordinary_words={"bill"},
)
DAYS = ["2025-12-20", "2026-02-03", "2026-03-10", "2026-04-01", "2026-04-09"]
CALLS = [Call(str(n), "d", dt.date.fromisoformat(day), (), {}, number=n) for n, day in enumerate(DAYS, 1)]


@pytest.mark.parametrize(
    ("query", "people"),
    [
        ("what did priya say", ["Priya Nair"]),
        ("the cfo's budget", ["Priya Nair"]),
        ("What does the finance director think?", ["Priya Nair"]),
        ("What did finance say?", ["Priya Nair"]),
        ("What did the CTO want?", ["José Álvarez"]),
        ("jose on hosting", ["José Álvarez"]),
        ("What did the practice manager ask?", ["Bill Stone"]),
        ("What did Will Stone say?", ["Will Stone"]),
        ("Will they pay the bill?", []),
        ("What was said about procurement?", []),
        ("Is there a speaker?", []),
    ],
)
def test_people_are_named_by_name_title_or_department(query, people):
    assert [speaker.person for mention in ROSTER.mentions(query) for speaker in mention.speakers] == people


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ("in March", [3]),
        ("in December", [1]),
        ("during march", [3]),
        ("between February and March", [2, 3]),
        ("on 3 February", [2]),
        ("on 2026-04-01", [4]),
        ("in 2025", [1]),
        ("in Q1", [2, 3]),
        ("since March", [3, 4, 5]),
        ("since December", [1, 2, 3, 4, 5]),
        ("before 10 March", [1, 2]),
        ("between 1 February and 15 March", [2, 3]),
        ("yesterday", [5]),
        ("last week", [4]),
        ("last month", [3]),
        ("in the last 10 days", [4, 5]),
        ("on the first call", [1]),
        ("in call 3", [3]),
        ("after the 3rd meeting", [4, 5]),
        ("last time", [5]),
        ("in call 9", []),
    ],
)
def test_a_time_picks_its_calls(query, numbers):
    period = period_in(query, CALLS, today=dt.date(2026, 4, 10))
    assert [call.number for call in CALLS if period.holds(call.id)] == numbers


def test_may_is_not_always_a_month():
    assert period_in("it may slip", CALLS, today=dt.date(2026, 4, 10)) is None


@pytest.mark.parametrize(
    ("one", "other"),
    [("paid", "paying"), ("Café’s", "cafe"), ("ＳＯＣ2", "soc 2"), ("we don't migrate", "migration")],
)
def test_forms_of_a_word_are_one_term(one, other):
    assert terms(one) == terms(other) != []


@pytest.mark.parametrize(
    ("script", "role"),
    [
        ("Priya: I'm Priya, the finance director.", "finance director"),
        ("Priya: As CFO, I sign these.", "CFO"),
        ("Tom: It goes to Priya, our CFO.\nPriya: Hello.", "CFO"),
        ("Tom: Our general counsel, Priya, is here.\nPriya: Hello.", "general counsel"),
        ("Priya: I'm the CFO's assistant.", None),
        ("Priya: Our CFO is away.", None),
        ("Dana: I'll ask Priya, our CFO.\nPriya: Hello.", None),
        ("Priya (COO): I'm the CFO too, this month.", "COO"),
    ],
)
def test_a_role_is_taken_from_an_introduction(workspace, script, role):
    add_call(workspace, "Acme", "2026-01-05", script)
    state = with_spoken_roles(workspace.memory.reflect(workspace.memory.deals.get("Acme")))
    assert {person.person: person.role for person in state.people}["Priya"] == role
