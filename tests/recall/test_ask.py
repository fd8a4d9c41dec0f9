import datetime as dt

import pytest

from deal_agent.ask import ask
from deal_agent.deals.corrections import mark_objection
from deal_agent.promises import add_promise, list_promises, mark_promise
from memory.outcomes import close_deal, outcomes, reopen_deal
from tests.support import add_call


def close(workspace, name, result, reason=None):
    deal = workspace.memory.deals.get(name)
    close_deal(workspace.database, deal, result, date=dt.date(2026, 2, 1), reason=reason)


@pytest.fixture
def portfolio(workspace, acme):
    scripts = {
        "Globex": "Sam: {price Too dear|It is double what we pay now.} {rival Initech|Initech is half that.}",
        "Hooli": "Ana: {price No money|There is no money this year.}\nAna: {trust Too new|You are too new.}",
        "Umbrella": "Lee: {adoption Training|Nobody has time to learn it.}",
    }
    for name, script in scripts.items():
        add_call(workspace, name, "2026-01-05", script)
    close(workspace, "Globex", "lost", "Went with Initech")
    close(workspace, "Hooli", "lost")
    close(workspace, "Umbrella", "won")


def test_what_the_cfo_said_about_price_and_how_it_changed(workspace, acme):
    answer = ask(workspace, "What did the CFO say about price, and has it changed?", "Acme")
    assert "Priya Nair (CFO) said on 7 Apr 2026: “The envelope was cut to $50,000.”" in answer.answer
    assert "from $60,000 to $50,000" in answer.answer
    assert [(each.step, each.citation, each.superseded) for each in answer.citations] == [
        ("raised", "call 1, turn 5", True),
        ("answered", "call 1, turn 6", False),
        ("repeated", "call 3, turn 2", False),
    ]
    assert (answer.found, answer.tier, answer.cost_usd, answer.memory) == (True, "local", 0, "embedded")


@pytest.mark.parametrize(
    ("question", "says", "leaves_out"),
    [
        ("What is still open?", "4 open objections", "Data residency"),
        ("Which concerns have been resolved?", "1 resolved objection: Data residency", "budget"),
        ("What is Tom worried about?", "three months of fees", "budget"),
        ("Is data residency resolved?", "accepted by Tom Okafor (CISO) on 10 Mar 2026", "budget"),
        ("Is the liability cap resolved?", "still open", "budget"),
        ("Has the deadline changed?", "30 June 2026 (suggested). It has not changed", "$"),
        ("What changed in the last call?", "from $60,000 to $50,000", "Go-live"),
        ("What did we promise?", "revised terms", "lawyer"),
        ("What do they owe us?", "lawyer", "revised terms"),
        ("Who are we up against?", "Initech", "budget"),
        ("What are their pain points?", "nine days", "budget"),
        ("Who is involved?", "Priya Nair (CFO) and Tom Okafor (CISO)", "Dana"),
        ("Where are their offices?", "replied: “Leeds and Glasgow.”", "Initech"),
        ("Does it connect to Okta?", "Yes, on every plan", "Initech"),
        ("Was it capped at $60,000?", "Since then: changed from $60,000 to $50,000", "Initech"),
    ],
)
def test_a_question_gets_its_own_answer(workspace, acme, question, says, leaves_out):
    answer = ask(workspace, question, "Acme")
    assert answer.found
    assert says in answer.answer
    assert leaves_out not in " ".join([answer.answer, *(point.text for point in answer.points)])
    calls = {call.id: call for call in acme}
    assert answer.citations
    assert all(calls[each.call].text(each.span) == each.quote for each in answer.citations)


@pytest.mark.parametrize(
    ("question", "says"),
    [
        ("What do they think of zeppelins?", "Memory holds nothing"),
        ("What did the CTO say about price?", "No speaker is known to be the CTO"),
        ("What did Priya say about Okta?", "nothing on this from Priya Nair (CFO)"),
        ("What objections came up in call 9?", "No such objection is recorded"),
        ("Why did we lose?", "not recorded as won or lost"),
    ],
)
def test_it_says_when_memory_has_no_answer(workspace, acme, question, says):
    answer = ask(workspace, question, "Acme")
    assert not answer.found
    assert says in answer.answer


def test_every_open_objection_is_listed_however_many(workspace):
    lines = "\n".join(f"Sam: {{technical Gap {n}|It lacks feature {n}.}}" for n in range(60))
    add_call(workspace, "Acme", "2026-01-05", lines)
    assert len(ask(workspace, "What objections are open?", "Acme").points) == 60


def test_a_dismissed_objection_is_not_an_answer(workspace, acme):
    cap = next(point.objection for point in ask(workspace, "legal objections", "Acme").points)
    mark_objection(workspace, cap, "dismissed")
    assert cap not in {point.objection for point in ask(workspace, "List the objections", "Acme").points}


def test_a_long_turn_is_cited_by_the_part_that_matters(workspace):
    padding = "We talked it over at some length last week. " * 20
    add_call(workspace, "Acme", "2026-01-05", f"Sam: {padding}The zeppelin needs a hangar. {padding}")
    (citation,) = ask(workspace, "What about the zeppelin?", "Acme").citations
    assert citation.quote.startswith("The zeppelin needs a hangar.")
    assert len(citation.quote) <= 360


@pytest.mark.parametrize(
    ("question", "says", "deals"),
    [
        (
            "Which objections came up in deals we lost?",
            "price in 2 deals and trust in 1 deal",
            "Globex Hooli",
        ),
        ("What concerns were raised in won deals?", "1 won deal: adoption", "Umbrella"),
        ("What is blocking our open deals?", "1 open deal", "Acme"),
        ("Why did we lose Globex?", "lost on 1 Feb 2026: Went with Initech", "Globex"),
        ("Which deals did we lose?", "Hooli was lost", "Globex Hooli"),
        ("Which competitors come up most often?", "Initech (2 deals)", "Acme Globex"),
        ("Which deals mention Initech?", "Found in", "Acme Globex"),
        ("What did Hooli say about price?", "no money this year", "Hooli"),
    ],
)
def test_questions_across_deals(workspace, portfolio, question, says, deals):
    answer = ask(workspace, question)
    assert says in answer.answer
    assert {each.deal for each in answer.citations} == set(deals.split())


def test_with_no_lost_deal_it_says_how_to_record_one(workspace, acme):
    answer = ask(workspace, "Which objections came up in deals we lost?")
    assert (answer.found, answer.points) == (False, ())
    assert "No deal is recorded as lost" in answer.answer


def test_the_newest_outcome_counts_until_the_deal_is_reopened(workspace, acme):
    deal = workspace.memory.deals.get("Acme")
    close(workspace, "Acme", "lost", "Too dear")
    close(workspace, "Acme", "won")
    assert outcomes(workspace.database)[deal.id].result == "won"
    reopen_deal(workspace.database, deal)
    assert outcomes(workspace.database, deal) == {}


def test_the_command_shows_the_answer_its_quotes_and_its_cost(acme, run):
    shown = run("ask", "What is their budget?", "--deal", "Acme").stdout
    assert "call 1, turn 5" in shown
    assert "$60,000 has since changed" in " ".join(shown.split())
    assert "Local tier, $0.00" in shown
    assert run.json("ask", "What is their budget?")["points"][0]["citations"][0]["deal"] == "Acme"


def test_a_count_that_changed_is_answered_with_the_current_one(workspace):
    add_call(workspace, "Inns", "2026-01-05", "Dana: How many hotels do you have?\nAna: We have 12 hotels.")
    add_call(workspace, "Inns", "2026-02-05", "Ana: We bought two, so we run 14 hotels now.")
    assert "14 hotels" in ask(workspace, "How many hotels do they have?", "Inns").answer
    assert "current figure" not in ask(workspace, "How many hotels flooded?", "Inns").answer


def test_what_is_owed_follows_what_people_have_said_of_each_promise(workspace, acme):
    for heard in list_promises(workspace, "Acme").promises:
        mark_promise(workspace, heard.id, "done")
    add_promise(workspace, "Acme", "Send the audit report")

    answer = ask(workspace, "What do we owe them?", "Acme")

    assert answer.answer == "3 promises, 1 still owed. The latest is “Send the audit report”"
