"""`check`, and the same to-dos from Python."""

import pytest
import typer

from deal_agent import DealAgent, InputError, Upload
from deal_agent.answers.decisions import answer_concern
from deal_agent.checking import carry_out, decide_todos, list_todos
from deal_agent.cli import asking, check
from deal_agent.facts import record_fact
from tests.support import add_call


@pytest.fixture
def press(monkeypatch):
    """Puts the command in a terminal, where each to-do gets the key that `choose` gives for it."""

    def start(choose):
        shown = []

        def key_for(todo, left, ask=asking._key_for, **keys):
            shown.append(todo)
            monkeypatch.setattr(typer, "getchar", lambda: choose(todo))
            return ask(todo, left, **keys)

        monkeypatch.setattr(check, "is_a_terminal", lambda: True)
        monkeypatch.setattr(asking, "_key_for", key_for)
        return shown

    return start


def key_of(todo, **arguments):
    wanted = (n for n, each in enumerate(todo.choices, 1) if each.arguments.items() >= arguments.items())
    return "0123456789abcdef"[next(wanted)]


def test_the_json_gives_each_to_do_with_its_choices(run, acme):
    todos = run.json("check", "--deal", "Acme")["todos"]

    assert all(todo.keys() >= {"id", "kind", "subject", "text", "blocking", "choices"} for todo in todos)
    assert todos == run.json("propose", "--deal", "Acme")["todos"]
    assert run.json("proposals", "--deal", "Acme")["proposals"][0]["version"] == 1


def test_decisions_are_undone_one_after_another(run, acme, press):
    before, keys = run.json("check", "--deal", "Acme"), iter("11uuq")
    shown = press(lambda _: next(keys))

    run("check", "--deal", "Acme")

    assert shown[0] != shown[1] == shown[3]
    assert run.json("check", "--deal", "Acme") == before


def test_one_key_for_each_decision_makes_a_proposal_ready(run, acme, press):
    def choose(todo):
        return "\r" if todo.suggested else key_of(todo, to_confirm=True) if todo.blocking else "s"

    shown = press(choose)
    run("check", "--deal", "Acme")

    assert len(shown) == len({todo.id for todo in shown})
    assert run.json("propose", "--deal", "Acme")["status"] == "READY"


def test_what_was_decided_before_quitting_is_kept(run, acme, press):
    concern = acme["Offline use"]

    def choose(todo):
        if todo.subject != concern:
            return "q" if any(each.subject == concern for each in shown) else "s"
        is_unshared = any(each.action == "share_quote" for each in todo.choices)
        typing = next(n for n, each in enumerate(todo.choices, 1) if each.asks)
        return key_of(todo, quote=concern) if is_unshared else str(typing)

    shown = press(choose)
    run("check", "--deal", "Acme", stdin="The tablets work offline for eight hours.\n")

    text = run.json("propose", "--deal", "Acme")["customer_markdown"]
    assert "basement wards" in text
    assert "The tablets work offline for eight hours." in text


def test_a_proposal_reaches_ready_from_python():
    sheet = "We hold a current SOC 2 Type II report.\n\nThe Team plan costs $50 per seat per month.\n"
    call = "Dana: What stands in the way?\nPriya: We can't sign without a SOC 2 Type II report.\n"
    with DealAgent.in_memory() as agent:
        agent.add_facts(Upload(sheet, "sheet.txt"))
        agent.ingest(Upload(call), deal="Acme", date="2026-03-02", sellers="Dana")
        agent.add_line("Acme", "Team plan", quantity=10)
        agent.set_tax("Acme", 20, name="VAT")
        [answer] = [todo for todo in agent.todos("Acme") if todo.kind == "answer"]
        typed = next(choice for choice in answer.choices if choice.asks)
        with pytest.raises(InputError):
            agent.decide(typed)
        agent.decide(answer.choices[0])
        agent.accept_suggestions("Acme")

        proposal = agent.propose("Acme")

    assert (proposal.status, proposal.pricing.total, proposal.pricing.total_with_tax) == ("READY", 6000, 7200)


def test_the_first_choice_is_a_yes_only_where_a_reader_found_one(run, acme):
    todos = [each for each in run.json("check", "--deal", "Acme")["todos"] if each["kind"] == "answer"]
    yeses = [each["choices"][0]["arguments"].keys() == {"gap", "text", "heading"} for each in todos]

    assert yeses == [each["suggested"] for each in todos]
    assert {*yeses} == {True, False}


def todo_on(run, subject):
    return next((t for t in run.json("check", "--deal", "Acme")["todos"] if t["subject"] == subject), None)


def test_one_command_makes_many_decisions_with_their_words_and_headings(run, acme):
    soc, offline = todo_on(run, acme["Certification"]), todo_on(run, acme["Offline use"])
    typing = next(n for n, each in enumerate(offline["choices"], 1) if each["asks"])
    decisions = [f"{soc['id']}=1:SOC 2 Type II", f"{offline['subject']}={typing}:It works offline: 8 hours."]

    left = run.json("check", "--deal", "Acme", *decisions)["todos"]

    assert {soc["id"], offline["id"]}.isdisjoint(each["id"] for each in left)
    text = run.json("propose", "--deal", "Acme")["customer_markdown"]
    assert "| SOC 2 Type II | Not met | We hold a SOC 2 Type I report. |" in text
    assert "| Offline use | Met | It works offline: 8 hours. |" in text


def test_no_decision_is_made_if_one_cannot_be_read(workspace, acme):
    before = list_todos(workspace, "Acme")
    todo = next(each for each in before.todos if each.subject == acme["Offline use"])
    typing = next(n for n, each in enumerate(todo.choices, 1) if each.asks)

    for wrong in (todo.id, "o-222222=1", f"{todo.id}=0", f"{todo.id}=40", f"{todo.id}={typing}"):
        with pytest.raises(InputError):
            list(decide_todos(workspace, "Acme", [f"{acme['Certification']}=1", wrong]))

    assert list_todos(workspace, "Acme") == before


def test_a_heading_is_changed_within_its_answers_decision(run, acme, press):
    keys = iter("r1")
    press(lambda todo: next(keys) if todo.subject == acme["Audit logs"] else "s")

    run("check", "--deal", "Acme", stdin="Patient record access\n")

    assert "| Patient record access | Met |" in run.json("propose", "--deal", "Acme")["customer_markdown"]


def test_a_vague_heading_blocks_only_if_nobody_was_shown_it(workspace):
    add_call(workspace, "Acme", "2026-02-09", "Priya: {technical Widgets|The widgets worry me.}")
    fact = record_fact(workspace, "Widgets are purple.")
    [todo] = [each for each in list_todos(workspace, "Acme").todos if each.kind == "answer"]

    def about_headings():
        return [each.blocking for each in list_todos(workspace, "Acme").todos if each.kind == "heading"]

    answer_concern(workspace, todo.subject, fact.id)
    assert about_headings() == [True]
    carry_out(workspace, next(each for each in todo.choices if each.arguments.get("text") == fact.id))
    assert about_headings() == []


def test_a_requirement_that_was_settled_aloud_waits_to_be_confirmed_in_writing(workspace):
    script = """
        Priya: {security Hosting|Nothing may leave the Union.}
        Dana: {reply Hosting|Frankfurt.}
        Priya: {acceptance Hosting|Then that is settled.}
    """
    add_call(workspace, "Acme", "2026-02-09", script)
    record_fact(workspace, "Our servers are in Frankfurt.")

    assert [each.blocking for each in list_todos(workspace, "Acme").todos if each.kind == "answer"] == [True]


@pytest.mark.parametrize(
    ("first", "again"),
    [
        ("{need|I want an engineer out in four hours.}", "Earl told me to say four hours again."),
        ("{trust? Repairs|I want an engineer out that day.}", "{trust? Repairs|That day, as I said.}"),
    ],
)
def test_a_demand_that_is_made_twice_must_be_decided(workspace, first, again):
    def blocking():
        asked = (
            each for each in list_todos(workspace, "Birch").todos if each.kind in ("answer", "objection")
        )
        return [each.blocking for each in asked]

    add_call(workspace, "Birch", "2026-01-12", f"Omar Reyes: {first}")
    assert blocking() == [False]
    add_call(workspace, "Birch", "2026-01-19", f"Omar Reyes: {again}")
    assert blocking() == [True]


def test_two_requirements_that_the_rep_named_keep_their_rows_under_one_fact(run, workspace):
    script = "Priya: {technical Shift|It must last a shift.}\nPriya: {technical Ramp|It must climb our ramp.}"
    add_call(workspace, "Acme", "2026-02-09", script)
    fact = record_fact(workspace, "The robot runs for nine hours and climbs ramps.")
    rows = run.json("objections", "--deal", "Acme")["objections"]
    for row, heading in zip(rows, ("Battery life", "The Corby ramp"), strict=True):
        run("answer", row["id"], fact.id, "--heading", heading)

    copy = run.json("propose", "--deal", "Acme")["customer_markdown"]

    assert f"| Battery life | Met | {fact.text} |" in copy
    assert "| The Corby ramp | Met | See “Battery life” above. |" in copy


def test_a_discount_on_only_some_lines_names_them(run, workspace):
    add_call(workspace, "Acme", "2026-02-09", "Priya: {technical Ramp|It must climb our ramp.}")
    for name, price in (("Robots", "$9,000"), ("Mapping", "$1,000")):
        run("price", "add", name, "--price", price, "--deal", "Acme")
    run("price", "discount", "10%", "--deal", "Acme")
    run("price", "apply", "discount", "--on", "Robots", "--deal", "Acme")
    run("price", "approve", "--by", "Dana", "--deal", "Acme")

    assert "| 10% of $9,000 for Robots |" in run.json("propose", "--deal", "Acme")["customer_markdown"]
