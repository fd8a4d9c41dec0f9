import datetime as dt

import pytest

from deal_agent import playbook
from deal_agent.admin.forget import forget_deal
from deal_agent.answers import library
from deal_agent.answers.decisions import answer_concern
from deal_agent.checking import accept_suggestions, carry_out, decide_todos, list_todos
from deal_agent.checking.desk import desk_for
from deal_agent.errors import InputError
from deal_agent.facts import record_fact
from deal_agent.facts.approving import retire_facts
from deal_agent.proposal import propose
from deal_agent.proposal.editing import name_requirement
from deal_agent.proposal.reusing import reuse_answers
from deal_agent.reader.embedding import load_matcher
from deal_agent.reader.inference import load_inference
from deal_agent.remedies import Action
from deal_agent.workspace import Workspace
from tests.proposal.conftest import MarkedLinks
from tests.shortcuts import built_once

FIRST = """
    Priya Shah: {technical Cold|The scanners have to work in our Dundee freezers at -35 °C.}
    Priya Shah: {technical Phones|Our drivers need an Android app on their phones.}
    Priya Shah: {technical Offline|The tablets have to work offline in the basement wards.}
"""
SECOND = """
    Omar Reyes: {technical Cold|Do the scanners work in freezers at -35 °C?}
    Omar Reyes: {technical Phones|Is there an Android app for drivers?}
    Omar Reyes: {technical Offline|Do the tablets work offline? Our depots have no signal.}
"""
OFFLINE = "The tablets work offline for three days."


@pytest.fixture(autouse=True)
def _marked_links_only(monkeypatch):
    monkeypatch.setattr("deal_agent.workspace.LearnedLinker", lambda _inference: MarkedLinks())


@pytest.fixture
@built_once
def sheet(workspace):
    return {
        "cold": record_fact(workspace, "The scanners work at temperatures down to -40 °C."),
        "app": record_fact(workspace, "The driver app runs on iOS."),
    }


@pytest.fixture
@built_once
def first(workspace, new_deal, sheet):
    ids = new_deal("Acme", FIRST)
    answer_concern(workspace, ids["Cold"], sheet["cold"].id)
    answer_concern(workspace, ids["Phones"], sheet["app"].id, "falls short")
    answer_concern(workspace, ids["Offline"], OFFLINE)
    return ids


def todos_of(workspace, deal, kind):
    return {todo.subject: todo for todo in list_todos(workspace, deal).todos if todo.kind == kind}


def verdicts(workspace, **filters):
    return {each.text: each.verdict for each in library.list_answers(workspace, **filters).answers}


def test_one_decision_accepts_what_an_earlier_deal_was_told(workspace, new_deal, first):
    second = new_deal("Birch", SECOND)
    assert todos_of(workspace, "Birch", "answer").keys() == {*second.values()}
    carry_out(workspace, todos_of(workspace, "Birch", "library")["answers"].choices[0])
    assert todos_of(workspace, "Birch", "answer") == {}
    proposal = propose(workspace, "Birch")
    gaps = {each.objection: each.gap for each in proposal.answers}
    assert gaps == {second["Cold"]: False, second["Phones"]: True, second["Offline"]: False}
    assert OFFLINE in proposal.customer_markdown
    assert [each.deals for each in library.list_answers(workspace).answers] == [2, 2, 2]


def test_the_earlier_answer_is_offered_first_with_who_accepted_it(workspace, new_deal, first):
    phones = new_deal("Birch", SECOND)["Phones"]
    todo = todos_of(workspace, "Birch", "answer")[phones]
    assert (todo.choices[0].arguments.get("falls_short"), workspace.actor in todo.text) == (True, True)


def test_taking_every_suggestion_reuses_no_limit_and_no_typed_answer(workspace, new_deal, first):
    second = new_deal("Birch", SECOND)
    accept_suggestions(workspace, "Birch")
    assert todos_of(workspace, "Birch", "answer").keys() == {second["Phones"], second["Offline"]}


def test_nothing_of_the_first_buyer_reaches_the_second_deal(workspace, new_deal, first):
    new_deal("Birch", SECOND)
    seen = propose(workspace, "Birch").model_dump_json() + library.list_answers(workspace).model_dump_json()
    assert [each for each in ("Acme", "Priya", "Dundee", "basement") if each in seen] == []


def test_an_earlier_yes_is_no_yes_to_a_harder_need(workspace, new_deal, first):
    harder = new_deal("Birch", SECOND.replace("-35", "-45"))["Cold"]
    carry_out(workspace, todos_of(workspace, "Birch", "library")["answers"].choices[0])
    (left,) = todos_of(workspace, "Birch", "answer").values()
    assert (left.subject, left.choices[0].arguments.get("cannot")) == (harder, True)


def test_struck_lines_are_asked_one_by_one_and_no_longer_suggested(workspace, new_deal, first):
    second = new_deal("Birch", SECOND)
    list(decide_todos(workspace, "Birch", ["library:answers=2:1, 3"]))
    accept_suggestions(workspace, "Birch")
    left = todos_of(workspace, "Birch", "answer")
    assert left.keys() == {second["Cold"], second["Offline"]}
    assert [each.choices[0].arguments.get("to_confirm") for each in left.values()] == [True, True]
    assert todos_of(workspace, "Birch", "library") == {}


def test_a_line_that_is_not_there_strikes_and_accepts_nothing(workspace, new_deal, first):
    new_deal("Birch", SECOND)
    with pytest.raises(InputError):
        list(decide_todos(workspace, "Birch", ["library:answers=2:1 4"]))
    assert len(desk_for(workspace, "Birch").review) == 3


@pytest.mark.parametrize(
    ("heading", "travels"),
    [
        ("Offline access for tablets", True),
        ("Offline after the breach", False),
        ("Tablets in the basement", False),
        ("Offline for Acme", False),
    ],
)
def test_a_heading_comes_along_unless_it_may_tell_of_the_first_buyer(
    workspace, new_deal, first, heading, travels
):
    name_requirement(workspace, "Acme", first["Offline"], heading)
    new_deal("Birch", SECOND)
    carry_out(workspace, todos_of(workspace, "Birch", "library")["answers"].choices[0])
    assert (heading in propose(workspace, "Birch").model_dump_json()) == travels


def test_a_typed_answer_that_names_the_first_buyers_town_stays_with_them(workspace, new_deal, first):
    answer_concern(workspace, first["Cold"], "The scanners work in freezers at -40 °C, as in Dundee.")
    new_deal("Birch", SECOND)
    assert "Dundee" not in propose(workspace, "Birch").model_dump_json()


def test_a_typed_answer_that_partly_meets_a_need_is_kept_as_that(workspace, first):
    answer_concern(workspace, first["Offline"], OFFLINE, "falls short")
    assert verdicts(workspace)[OFFLINE] == "falls short"


def test_saying_nothing_of_a_buyers_approvals_is_offered_again(workspace, new_deal, first):
    board = new_deal("Cedar", "Lena: {authority Board|My board has to agree.}")["Board"]
    answer_concern(workspace, board, ruling="left out")
    new_deal("Birch", SECOND + "    Omar Reyes: {competitor Rival|We are talking to Initech as well.}")
    assert [line.status for line in desk_for(workspace, "Birch").review][-1] == "Left out"
    carry_out(workspace, todos_of(workspace, "Birch", "library")["answers"].choices[0])
    assert todos_of(workspace, "Birch", "answer") == {}


@pytest.mark.downloads
def test_an_answer_is_known_again_by_its_meaning_and_never_by_its_words_alone(workspace, new_deal, first):
    workspace.matcher, workspace.inference = load_matcher(), load_inference()
    asked = new_deal("Cedar", "Lena: {security Wire|All customer data has to be encrypted in transit.}")
    answer_concern(workspace, asked["Wire"], "Customer data is encrypted in transit.", all_deals=True)
    script = """
        Omar: {technical Signal|There is no signal at our depots, so it must run without a connection.}
        Omar: {technical Chill|Our cold store is kept at minus thirty, and the devices must cope.}
        Omar: {security Disk|All customer data has to be encrypted at rest.}
    """
    second = new_deal("Birch", script)
    carry_out(workspace, todos_of(workspace, "Birch", "library")["answers"].choices[0])
    (left,) = todos_of(workspace, "Birch", "answer").values()
    assert (left.subject, left.choices[0].action) == (second["Disk"], Action.ANSWER)


def test_an_answer_lapses_with_its_fact_a_change_of_mind_or_its_deal(workspace, first, sheet):
    retire_facts(workspace, [sheet["cold"].id])
    answer_concern(workspace, first["Phones"], sheet["app"].id, "cannot")
    assert verdicts(workspace) == {sheet["app"].text: "cannot", OFFLINE: "meets"}
    forget_deal(workspace, "Acme")
    assert verdicts(workspace) == {}


def test_an_old_answer_is_due_until_someone_renews_it(workspace, new_deal, first, monkeypatch):
    later = workspace.today() + dt.timedelta(days=200)
    monkeypatch.setattr(Workspace, "today", lambda self: later)
    new_deal("Birch", SECOND)
    assert todos_of(workspace, "Birch", "library") == {}
    due = library.list_answers(workspace, due=True).answers
    assert library.renew_answer(workspace, due[0].id).review_on > later
    assert (len(due), len(verdicts(workspace, due=True))) == (3, 2)


def test_it_is_searched_by_what_was_asked_and_can_be_reworded(workspace, new_deal, first):
    (found,) = library.list_answers(workspace, "android").answers
    library.edit_answer(workspace, found.id, "The app is for iPhones; Android phones use the browser.")
    phones = new_deal("Birch", SECOND)["Phones"]
    (answered,) = reuse_answers(workspace, [f"{phones}={found.id}"])
    assert (answered.ruling, "browser" in answered.fact.text) == ("falls short", True)
    assert "browser" not in propose(workspace, "Acme").customer_markdown


def test_a_bad_pair_accepts_nothing(workspace, new_deal, first):
    second, (answer,) = new_deal("Birch", SECOND), library.list_answers(workspace, "freezers").answers
    with pytest.raises(InputError):
        reuse_answers(workspace, [f"{second['Cold']}={answer.id}", f"{second['Phones']}=r-none"])
    assert second["Cold"] in todos_of(workspace, "Birch", "answer")


def test_a_chosen_fact_is_no_rule_of_the_playbook(workspace, first):
    assert [rule.text for rule in playbook.list_rules(workspace).rules] == [OFFLINE]
