"""A link is sure, or it is asked. Links are stored, and a person's no is remembered."""

import datetime as dt
from dataclasses import replace

import pytest
from sqlalchemy import delete

from deal_agent.checking import carry_out, list_todos
from deal_agent.deals.corrections import mark_objection
from deal_agent.deals.links import MOST_QUESTIONS, link_todos, unlink_remark
from deal_agent.errors import InputError
from deal_agent.reader.first_linker import FirstLinker
from deal_agent.reader.linking import LearnedLinker
from deal_agent.remedies import Action
from memory import Guess, Observation, Reading
from memory.schema.entries import entries
from tests.support import add_call

RAISED = "Omar: {security Logs|We must keep the logs for seven years.}"
AGAIN = "Omar: {security Examiner|The examiner wants more than five years.}"
ACCEPTED = "Omar: {acceptance|That will do.}"


@pytest.fixture
def linker(monkeypatch):
    """Makes a linker point every remark at the first thread. Returns the remarks that it is asked about."""

    def script(*, sure, which=LearnedLinker):
        asked = []

        def guesses(_self, remark, _threads, _calls, _settled):
            asked.append(remark.quote)
            return [Guess(0, 0.9 if sure else 0.4, sure)]

        monkeypatch.setattr(which, "guesses", guesses)
        return asked

    return script


def state_of(workspace, as_of=None):
    return workspace.memory.reflect(workspace.memory.deals.get("Acme"), as_of=as_of)


def todos(workspace):
    return link_todos(state_of(workspace))


def rows(workspace):
    return [(len(each.mentions), each.status) for each in state_of(workspace).objections]


def add_calls(workspace, *scripts):
    return [add_call(workspace, "Acme", f"2026-01-{day:02}", each) for day, each in enumerate(scripts, 10)]


def read_again(workspace, call):
    """As a newer reader might, with each quote cut a little shorter."""
    seen = [
        Observation(each.kind, replace(each.span, end=each.end - 1), each.summary, each.category)
        for each in state_of(workspace).evidence
        if each.call == call.id
    ]
    workspace.memory.readings.add(call, Reading("local", "newer", tuple(seen)))


@pytest.mark.parametrize(
    ("later", "unsure", "agreed"),
    [(AGAIN, [(1, "open"), (1, "open")], [(2, "open")]), (ACCEPTED, [(1, "open")], [(1, "resolved")])],
)
def test_an_unsure_link_changes_nothing_until_a_person_says_yes(workspace, linker, later, unsure, agreed):
    linker(sure=False)
    add_calls(workspace, RAISED, later)
    (todo,) = todos(workspace)
    assert (todo.kind, todo.blocking, todo.suggested, rows(workspace)) == ("link", False, False, unsure)
    assert todo in list_todos(workspace, "Acme").todos
    carry_out(workspace, todo.choices[0])
    assert (rows(workspace), todos(workspace)) == (agreed, [])


@pytest.mark.parametrize("later", [AGAIN, ACCEPTED])
def test_a_no_outlasts_a_reread_by_a_linker_that_is_sure(workspace, linker, later):
    linker(sure=False)
    calls = add_calls(workspace, RAISED, later)
    apart = rows(workspace)
    carry_out(workspace, todos(workspace)[0].choices[1])
    assert todos(workspace) == []
    asked = linker(sure=True)
    for call in calls:
        read_again(workspace, call)
    assert (rows(workspace), todos(workspace)) == (apart, [])
    assert asked


def test_a_yes_settles_it_on_the_day_of_the_acceptance(workspace, linker):
    linker(sure=False)
    add_calls(workspace, RAISED, ACCEPTED)
    carry_out(workspace, todos(workspace)[0].choices[0])
    assert state_of(workspace).objections[0].resolution[-1].date == dt.date(2026, 1, 11)


def test_an_acceptance_is_not_asked_about_once_the_buyer_has_raised_it_again(workspace, linker):
    linker(sure=False)
    add_calls(workspace, RAISED, ACCEPTED, "Omar: {security Logs|The logs are still a problem.}")
    assert (rows(workspace), todos(workspace)) == ([(2, "open")], [])


def test_a_dismissed_objection_is_not_asked_about(workspace, linker):
    linker(sure=False)
    add_calls(workspace, RAISED, AGAIN)
    mark_objection(workspace, state_of(workspace).objections[0].id, "dismissed")
    assert todos(workspace) == []


def test_only_a_few_are_asked_at_once(workspace, monkeypatch):
    monkeypatch.setattr(
        LearnedLinker, "guesses", lambda _, _r, threads, *_rest: [Guess(len(threads) - 1, 0.4, False)]
    )
    add_calls(workspace, "\n".join(f"Omar: {{technical Need {n}|We need feature {n}.}}" for n in range(12)))
    assert len(todos(workspace)) == MOST_QUESTIONS


def test_the_command_undoes_a_settlement_that_was_wrong(workspace, linker, run):
    linker(sure=True)
    add_calls(workspace, RAISED, ACCEPTED)
    (objection,) = state_of(workspace).objections
    assert (
        run.json("objections", "unlink", objection.id, objection.resolution[-1].evidence.id)["status"]
        == "open"
    )


def test_unlinking_refuses_an_unknown_id_and_a_mention_of_the_same_objection(workspace, linker):
    linker(sure=True)
    add_calls(workspace, RAISED, AGAIN)
    (objection,) = state_of(workspace).objections
    for name, action in (("o-none", Action.LIST_OBJECTIONS), (objection.aliases[0], Action.SPLIT_OBJECTION)):
        with pytest.raises(InputError) as refused:
            unlink_remark(workspace, objection.id, name)
        assert [each.action for each in refused.value.remedies] == [action]


def test_stored_links_stand_under_a_new_linker_until_the_call_is_read_again(workspace, linker):
    linker(sure=True)
    _, second = add_calls(workspace, RAISED, AGAIN)
    assert rows(workspace) == [(2, "open")]
    asked = linker(sure=False)
    state_of(workspace, as_of=second.date)
    assert (rows(workspace), asked) == ([(2, "open")], [])
    read_again(workspace, second)
    assert rows(workspace) == [(1, "open"), (1, "open")]


def test_a_new_call_is_linked_alone_but_an_earlier_one_relinks_those_after_it(workspace, linker):
    asked = linker(sure=True)
    add_calls(workspace, AGAIN, ACCEPTED)
    assert (rows(workspace), asked) == ([(1, "resolved")], ["That will do."])
    add_call(workspace, "Acme", "2026-01-02", RAISED)
    assert rows(workspace) == [(2, "resolved")]


def test_a_reading_of_the_first_release_is_grouped_by_its_own_linker(workspace, linker):
    linker(sure=False)
    linker(sure=True, which=FirstLinker)
    _, second = add_calls(workspace, RAISED, AGAIN)
    with workspace.database.write() as connection:
        connection.execute(delete(entries).where(entries.c.kind == "links"))
    assert (rows(workspace), todos(workspace)) == ([(2, "open")], [])
    read_again(workspace, second)
    assert rows(workspace) == [(1, "open"), (1, "open")]


def test_the_linker_is_told_which_concerns_stand_settled(workspace, monkeypatch):
    told = []

    def guesses(_self, _remark, _threads, _calls, settled):
        told.append(0 in settled)
        return [Guess(0, 0.9, sure=True)]

    monkeypatch.setattr(LearnedLinker, "guesses", guesses)
    add_calls(workspace, RAISED, ACCEPTED, AGAIN, "Omar: {acceptance|Seven years it is, then.}")

    assert rows(workspace) == [(2, "resolved")]
    assert told == [False, True, False]


def correct(workspace, action):
    (choice,) = [c for t in list_todos(workspace, "Acme").todos for c in t.choices if c.action is action]
    carry_out(workspace, choice)


def test_a_wrong_link_is_shown_and_undone_where_the_concern_is_answered(workspace, linker):
    linker(sure=True)
    add_calls(workspace, RAISED, f"{AGAIN}\nOmar: {{security Again|He wrote to us about it.}}")
    (asked,) = [each for each in list_todos(workspace, "Acme").todos if each.kind == "answer"]
    assert all(words in asked.text for words in ("seven years", "five years"))

    correct(workspace, Action.SPLIT_OBJECTION)
    assert rows(workspace) == [(1, "open"), (2, "open")]


def test_a_wrong_closing_is_shown_and_undone_where_the_concern_is_answered(workspace, linker):
    linker(sure=True)
    add_calls(workspace, RAISED, ACCEPTED)
    (asked,) = [each for each in list_todos(workspace, "Acme").todos if each.kind == "answer"]
    assert asked.blocking
    assert "That will do." in asked.text

    correct(workspace, Action.REOPEN_OBJECTION)
    assert rows(workspace) == [(1, "open")]
