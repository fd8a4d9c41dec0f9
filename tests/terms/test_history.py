"""How what is said, and what people decide, add up to the terms that hold."""

import datetime as dt
from dataclasses import replace

import pytest

from deal_agent.deals.corrections import add_objection, mark_objection
from deal_agent.remedies import Action
from deal_agent.terms import confirm_terms, set_terms, terms_of
from memory import Reading
from memory.price_decisions import PriceDecision, PriceDecisions
from tests.support import add_call


def test_a_later_value_replaces_an_earlier_one_whatever_the_order_of_ingest(deal):
    deal.hears("2026-02-05", "Priya: It is down to [budget: sixty].")
    deal.hears("2026-01-05", "Priya: We have [budget: £80,000].")

    budget = deal.terms.budget

    assert (budget.value.amount, budget.value.currency, budget.status) == (60_000, "GBP", "suggested")
    assert budget.origin.words == "It is down to sixty."
    assert [step.value.amount for step in deal.terms.history] == [80_000, 60_000]


def test_only_the_calls_in_the_state_are_seen(deal, workspace):
    deal.hears("2026-01-05", "Priya: We have [budget: $80,000], and need [quantity: 40|van] vans.")
    deal.hears("2026-02-05", "Priya: Now it is [budget: $60,000].")
    confirm_terms(workspace, "Acme")
    state = deal.state()

    then, alone = (
        terms_of(workspace, deal.state("2026-01-31")),
        terms_of(workspace, replace(state, calls=state.calls[1:])),
    )

    assert (then.budget.value.amount, then.quantities[0].status) == (80_000, "suggested")
    assert (alone.budget.value.amount, alone.quantities) == (60_000, ())


def test_an_unsure_figure_is_no_value_but_a_choice(deal, workspace):
    deal.hears("2026-01-05", "Priya: Perhaps [budget?: $50,000].\nPriya: Or [budget?: $70,000].")
    [todo] = deal.terms.todos
    assert (deal.terms.budget, todo.kind, todo.suggested, todo.blocking) == (None, "budget", False, False)

    chosen = confirm_terms(workspace, **todo.choices[1].arguments)

    assert (chosen.budget.value.amount, chosen.budget.status, chosen.todos) == (50_000, "confirmed", ())


def test_a_date_that_reads_two_ways_is_put_to_a_person(deal):
    deal.hears("2026-01-05", "Priya: We need it by [deadline: 03/04/2026].")
    assert deal.terms.deadline is None
    assert {step.value.day.month for step in deal.terms.history} == {3, 4}


def test_a_persons_value_outranks_the_buyers_later_words_until_they_choose(deal, workspace):
    deal.hears("2026-01-05", "Priya: By [deadline: May 1].")
    set_terms(workspace, "Acme", deadline="2026-05-15")
    assert deal.terms.todos == ()
    deal.hears("2026-02-05", "Priya: Make it [deadline: June 1].")

    [todo] = deal.terms.todos
    take, keep = todo.choices[:2]

    assert (deal.terms.deadline.value.day, deal.terms.deadline.by) == (dt.date(2026, 5, 15), "person")
    assert (todo.kind, todo.blocking, todo.suggested) == ("deadline", True, False)
    assert confirm_terms(workspace, **keep.arguments).todos == ()
    assert confirm_terms(workspace, **take.arguments).deadline.value.day == dt.date(2026, 6, 1)


def test_an_older_call_that_arrives_late_does_not_question_a_persons_value(deal, workspace):
    deal.hears("2026-02-05", "Priya: We have [budget: $60,000].")
    confirm_terms(workspace, "Acme")
    deal.hears("2026-01-05", "Priya: We have [budget: $80,000].")
    assert (deal.terms.budget.value.amount, deal.terms.todos) == (60_000, ())


def test_a_reread_replaces_what_was_read_and_keeps_what_was_confirmed(deal, workspace):
    call = deal.hears("2026-01-05", "Priya: We have [budget: $80,000], by [deadline: May 1].")
    confirm_terms(workspace, "Acme", ["budget"])

    workspace.memory.readings.add(call, Reading("local", "test", (), terms=()))

    assert (deal.terms.budget.value.amount, deal.terms.deadline) == (80_000, None)


def test_forgetting_a_call_erases_its_terms_and_their_confirmation(deal, workspace, run):
    deal.hears("2026-01-05", "Priya: We have [budget: $80,000].")
    later = deal.hears("2026-02-05", "Priya: Now it is [budget: $60,000].")
    confirm_terms(workspace, "Acme")

    run("forget", later.id, "--yes")

    assert [(step.step, step.value.amount) for step in deal.terms.history] == [("heard", 80_000)]


def test_a_deadline_follows_its_calls_corrected_date(deal, workspace):
    call = deal.hears("2026-01-05", "Priya: Within [deadline: six weeks].")
    workspace.memory.calls.redate(call, dt.date(2026, 3, 2), actor="Sam")
    assert deal.terms.deadline.value.day == dt.date(2026, 4, 13)


@pytest.mark.parametrize(
    ("first", "again", "day"),
    [("sixty days", "sixty days", dt.date(2026, 3, 6)), ("May 12", "May", dt.date(2026, 5, 12))],
)
def test_a_loose_repeat_does_not_move_a_deadline(deal, first, again, day):
    deal.hears("2026-01-05", f"Priya: We have until [deadline: {first}].")
    deal.hears("2026-02-05", f"Priya: It is still [deadline: {again}].")
    assert deal.terms.deadline.value.day == day


def test_a_day_with_no_month_is_in_the_month_of_the_deadline(deal):
    deal.hears("2026-01-05", "Priya: We have until [deadline: May 12].")
    deal.hears("2026-02-05", "Priya: It has moved to the [deadline: 26th].")
    assert deal.terms.deadline.value.day == dt.date(2026, 5, 26)


def test_a_figure_that_they_take_back_is_no_longer_a_value(deal):
    deal.hears("2026-01-05", "Priya: By [deadline: May 1].")
    deal.hears("2026-02-05", "Priya: Forget [deadline withdraws: May 1].")
    assert (deal.terms.deadline, [todo.kind for todo in deal.terms.todos]) == (None, ["deadline"])


@pytest.mark.parametrize(
    ("later", "quantities"),
    [
        ("[quantity: 15|scanner] scanners", [(15, "hand scanner"), (4, "printer")]),
        (
            "[quantity: 15|scanner cradle] cradles",
            [(12, "hand scanner"), (4, "printer"), (15, "scanner cradle")],
        ),
        ("make it [quantity revises: 14]", [(14, "hand scanner"), (4, "printer")]),
        ("[quantity adds: 2|printer] more printers", [(12, "hand scanner"), (6, "printer")]),
        ("[quantity cuts: 3|printer] fewer printers", [(12, "hand scanner"), (1, "printer")]),
        ("[quantity cuts: 30|desk] fewer desks", [(12, "hand scanner"), (4, "printer")]),
        ("not [quantity withdraws: 4] but [quantity revises: 9]", [(12, "hand scanner"), (9, "printer")]),
        ("we have [quantity describes: 900|employee] employees", [(12, "hand scanner"), (4, "printer")]),
    ],
)
def test_each_thing_bought_has_its_own_quantity(deal, later, quantities):
    deal.hears(
        "2026-01-05", "Priya: [quantity: 12|hand scanner] hand scanners, [quantity: 4|printer] printers."
    )
    deal.hears("2026-02-05", f"Priya: So, {later}.")
    assert deal.quantities == quantities


@pytest.mark.parametrize(("change", "amount"), [("adds", 95_000), ("cuts", 65_000)])
def test_a_budget_moves_by_the_sum_that_is_added_or_cut(deal, change, amount):
    deal.hears("2026-01-05", "Priya: We have [budget: £80,000].")
    deal.hears("2026-02-05", f"Priya: It has changed by [budget {change}: fifteen thousand].")
    assert (deal.terms.budget.value.amount, deal.terms.budget.value.currency) == (amount, "GBP")


def test_a_deadline_moves_from_its_own_day_and_not_from_the_call(deal):
    deal.hears("2026-01-05", "Priya: By [deadline: May 1].")
    deal.hears("2026-02-05", "Priya: You have [deadline adds: two weeks] longer.")
    assert deal.terms.deadline.value.day == dt.date(2026, 5, 15)


def test_a_change_to_a_budget_that_was_never_given_is_no_budget(deal):
    deal.hears("2026-01-05", "Priya: They took [budget cuts: $10,000] off.")
    assert (deal.terms.budget, deal.terms.todos) == (None, ())


@pytest.mark.parametrize(("choice", "amount"), [(0, 70_000), (1, 80_000)])
def test_a_likely_change_leaves_no_value_and_offers_both(deal, workspace, choice, amount):
    deal.hears("2026-01-05", "Priya: {price Budget|We have [budget: $80,000].}")
    deal.hears("2026-02-05", "Priya: I am [budget! cuts: $10,000] poorer.")
    [todo] = deal.terms.todos
    assert (deal.terms.budget, todo.suggested) == (None, False)
    assert not deal.state().objections[0].mentions[0].superseded

    chosen = confirm_terms(workspace, **todo.choices[choice].arguments)

    assert (chosen.budget.value.amount, chosen.todos) == (amount, ())


def test_a_contested_quantity_is_asked_about_until_it_is_said_plainly(deal):
    deal.hears("2026-01-05", "Priya: [quantity: 40|van] vans and [quantity: 3|depot] depots.")
    deal.hears("2026-02-05", "Priya: Perhaps [quantity! revises: 46].")
    assert (deal.quantities, [todo.kind for todo in deal.terms.todos]) == ([(3, "depot")], ["quantity"])

    deal.hears("2026-03-05", "Priya: Make it [quantity revises: 48].")

    assert (deal.quantities, deal.terms.todos) == ([(48, "van"), (3, "depot")], ())


def test_no_reading_unseats_a_persons_value(deal, workspace):
    deal.hears("2026-01-05", "Priya: We have [budget: $80,000].")
    confirm_terms(workspace, "Acme")
    deal.hears("2026-02-05", "Priya: Or [budget!: $70,000].")
    assert (deal.terms.budget.value.amount, len(deal.terms.todos)) == (80_000, 1)


def test_seats_and_users_are_one_quantity(deal):
    deal.hears("2026-01-05", "Priya: [quantity: 50|user] users.\nPriya: Rather, [quantity: 65|seat] seats.")
    assert deal.quantities == [(65, "user")]


def test_an_unconfirmed_deadline_shows_the_whole_turn_and_is_never_accepted_unasked(deal):
    turn = "This is off the record. We must be live by April 9."
    deal.hears("2026-01-05", f"Priya: {turn.replace('April 9', '[deadline: April 9]')}")

    [todo] = deal.terms.todos

    assert (todo.kind, todo.blocking, todo.suggested) == ("deadline", False, False)
    assert turn in todo.text
    assert todo.choices[0].action == Action.CONFIRM_TERMS


def test_confirming_an_objection_confirms_the_deadline_in_its_words_until_it_is_dismissed(deal, workspace):
    deal.hears("2026-01-05", "Priya: {timeline Date|We must be live by [deadline: April 9].}")
    [objection] = deal.state().objections

    mark_objection(workspace, objection.id, "confirmed")
    assert deal.terms.deadline.is_confirmed
    mark_objection(workspace, objection.id, "dismissed")
    assert not deal.terms.deadline.is_confirmed


def test_confirming_an_objection_does_not_confirm_a_later_date_that_it_does_not_hold(deal, workspace):
    deal.hears(
        "2026-01-05", "Priya: {timeline Date|By [deadline: June 1].}\nPriya: In secret, [deadline: April 9]."
    )
    mark_objection(workspace, deal.state().objections[0].id, "confirmed")
    assert (deal.terms.deadline.value.day.month, deal.terms.deadline.status) == (4, "suggested")


def test_a_deadline_confirmed_with_its_objection_outranks_a_later_call(deal, workspace):
    deal.hears("2026-01-05", "Priya: {timeline Date|By [deadline: June 1].}")
    mark_objection(workspace, deal.state().objections[0].id, "confirmed")
    deal.hears("2026-02-05", "Priya: In secret, [deadline: April 9].")
    assert (deal.terms.deadline.value.day.month, [todo.blocking for todo in deal.terms.todos]) == (6, [True])


def test_stray_numbers_make_one_question_and_only_when_nothing_is_being_bought(deal, workspace):
    deal.hears("2026-01-05", "Priya: [quantity?: 3|pen] pens.\nPriya: [quantity?: 2|slide] slides.")
    [todo] = deal.terms.todos
    assert set_terms(workspace, **todo.choices[-1].arguments).todos == ()
    deal.hears("2026-02-05", "Priya: [quantity?: 4|cup] cups, and [quantity: 40|van] vans.")
    assert (deal.quantities, deal.terms.todos) == ([(40, "van")], ())


def test_the_two_forms_of_an_added_objection_are_a_persons_values(deal, workspace):
    deal.hears("2026-01-05", "Priya: {price Budget|We have [budget: $80,000].}")
    add_objection(workspace, "Acme", "The budget is $90,000", "price")
    dated = add_objection(workspace, "Acme", "Live by 1 May 2030", "timeline")

    assert (deal.terms.budget.value.amount, deal.terms.budget.status) == (90_000, "confirmed")
    assert (deal.terms.deadline.value.day, deal.terms.deadline.by) == (dt.date(2030, 5, 1), "person")
    mark_objection(workspace, dated.id, "dismissed")
    assert deal.terms.deadline is None


def test_any_other_added_objection_confirms_nothing(deal, workspace):
    deal.hears("2026-01-05", "Priya: Hello.")
    add_objection(workspace, "Acme", "They cannot start before 1 May 2030", "timeline")
    add_objection(workspace, "Acme", "Our $120,000 is too high", "price")
    assert not any(term.is_confirmed for term in deal.terms.held)


def test_an_objection_gives_the_figure_that_a_person_set(deal, workspace):
    deal.hears("2026-01-05", "Priya: {price Budget|We have [budget: $80,000].}")
    set_terms(workspace, "Acme", budget="95000")

    [objection] = deal.state().objections

    assert (objection.mentions[0].figure, objection.mentions[0].superseded) == ("$80,000", True)
    assert objection.figure == "USD 95,000"


def test_a_term_that_an_earlier_release_priced_is_the_contracts_length(deal, workspace):
    call = deal.hears("2026-01-05", "Priya: [length: Three years] is fine.")
    PriceDecisions(workspace.database).add(call.deal_id, PriceDecision(subject="term", months=24))
    assert (deal.terms.months, deal.terms.length.status) == (24, "confirmed")
    assert set_terms(workspace, "Acme", months="1 year").months == 12


def test_a_call_that_was_stored_without_terms_is_read_once_on_first_use(deal, workspace, monkeypatch):
    add_call(workspace, "Acme", "2026-01-05", "Priya: Our budget is $80,000.")
    assert deal.terms.budget.value.amount == 80_000
    monkeypatch.setattr(workspace, "reader", None)
    assert deal.terms.budget.value.amount == 80_000


@pytest.mark.parametrize(
    ("basis", "is_read"), [(" a year", True), ("/mo", True), (" per seat a month", False)]
)
def test_a_sum_for_each_seat_is_asked_about_and_not_taken_for_the_budget(deal, basis, is_read):
    deal.hears("2026-01-05", f"Priya: Our budget is [budget: $500]{basis}.")

    [todo] = deal.terms.todos
    assert (deal.terms.budget is not None, todo.suggested) == (is_read, is_read)


def test_whoever_confirms_a_deadline_is_shown_what_was_said_of_it_later(deal):
    later = "Forget June. We have to be live before the audit now."
    deal.hears("2026-01-05", "Priya: {timeline Go-live|We must be live by [deadline: 1 June 2026].}")
    deal.hears("2026-02-05", f"Priya: {{timeline Go-live|{later}}}")

    [todo] = deal.terms.todos
    assert later in todo.text
