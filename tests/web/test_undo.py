"""Whatever is decided can be taken back, and the ledger only grows."""

import pytest
from sqlalchemy import func, select

from deal_agent.admin.archive import export_ledger, import_ledger
from deal_agent.admin.forget import forget_call
from deal_agent.answers.decisions import answer_concern
from deal_agent.answers.library import list_answers
from deal_agent.checking import accept_suggestions, carry_out, list_todos
from deal_agent.checking.actions import can_carry_out
from deal_agent.checking.undoing import undo_for
from deal_agent.deals.corrections import mark_objection
from deal_agent.facts.approving import list_facts, record_fact, retire_facts
from deal_agent.playbook import list_rules
from deal_agent.pricing.decisions import add_line
from deal_agent.reports.pipeline import pipeline
from deal_agent.terms import set_terms, show_terms
from memory.changes import recording
from memory.schema.entries import entries
from tests.support import add_call

pytestmark = pytest.mark.usefixtures("acme")


def decide(workspace, use_case, *arguments, **options):
    with recording() as change:
        use_case(workspace, *arguments, **options)
        return undo_for(workspace, change)


def everything(workspace):
    listings = (list_facts, list_answers, list_rules, pipeline)
    return list_todos(workspace, "Acme"), [listing(workspace) for listing in listings]


def count_entries(workspace):
    with workspace.database.read() as connection:
        return connection.scalar(select(func.count()).select_from(entries))


@pytest.mark.slow
def test_every_choice_of_every_to_do_is_undone_whole(workspace):
    before = everything(workspace)
    choices = [each for todo in before[0].todos for each in todo.choices if can_carry_out(each)]
    for choice in (each for each in choices if set(each.asks) <= {"text"}):
        decide(workspace, carry_out, choice, {"text": "We do that."})()
        assert everything(workspace) == before, choice


@pytest.mark.slow
def test_an_undo_adds_to_the_ledger_and_takes_back_what_was_learned(workspace, state):
    def several(workspace):
        answer_concern(workspace, state().objections[0].id, "We do that.")
        add_line(workspace, "Acme", "Team plan", quantity=100)
        accept_suggestions(workspace, "Acme")

    before = everything(workspace)
    undo = decide(workspace, several)
    decided, stored = everything(workspace), count_entries(workspace)

    undo()

    assert decided != everything(workspace) == before
    assert count_entries(workspace) >= stored


def test_what_a_colleague_decided_since_still_holds(workspace):
    undo = decide(workspace, set_terms, "Acme", budget="$70,000", months="24")
    set_terms(workspace, "Acme", budget="$60,000")

    undo()

    terms = show_terms(workspace, "Acme")
    assert (terms.budget.value.amount, terms.months) == (60_000, None)


def test_a_fact_comes_back_and_can_be_retired_again(workspace):
    fact = record_fact(workspace, "We host in the EU.")
    for _ in range(2):
        undo = decide(workspace, retire_facts, [fact.id])
        assert fact not in list_facts(workspace).facts
        undo()
        assert fact in list_facts(workspace).facts


def test_storing_a_call_cannot_be_undone(workspace):
    assert decide(workspace, add_call, "Acme", "2026-03-01", "Priya Shah: Hello again.") is None


@pytest.mark.slow
def test_an_undo_outlasts_an_erasure_and_an_archive(workspace, state, tmp_path):
    twice = next(each for each in state().objections if len(each.mentions) == 2)
    decide(workspace, mark_objection, twice.id, "dismissed")()
    decide(workspace, set_terms, "Acme", months="24")()
    forget_call(workspace, twice.mentions[0].call)
    other = workspace.scratch()
    add_call(other, "Globex", "2026-03-01", "Omar: Hello.")

    import_ledger(other, export_ledger(workspace, tmp_path / "all.zip").path)

    imported = other.memory.reflect(other.memory.deals.get("Acme"))
    assert {each.status for each in imported.objections} == {"open"}
    assert show_terms(other, "Acme").months is None
