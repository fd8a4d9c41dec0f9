import pytest

from deal_agent import playbook
from deal_agent.admin.forget import forget_call
from deal_agent.answers.decisions import answer_concern
from deal_agent.brief import brief
from deal_agent.checking import carry_out
from deal_agent.config import Config
from deal_agent.facts.approving import retire_facts
from deal_agent.playbook.store import Playbook
from deal_agent.proposal import ProposeOptions, propose, review
from deal_agent.remedies import Action
from deal_agent.sources import Upload
from deal_agent.workspace import Workspace
from evals.loopback import LoopbackProvider
from memory.proposals import Verdicts
from tests.support import add_call

ASKS = "Priya Shah: {technical Offline use|The tablets have to work offline in the basement wards.}"
ASKS_AGAIN = "Omar Reyes: {technical Signal|Do the tablets work offline? Our depots have no signal.}"
ANSWER = "The tablets work offline for three days and sync when they reconnect."
SETTLED = """
    Priya Shah (CTO): {trust Unproven|Initech burned us for $90,000, so I doubt you can deliver.}
    Dana: {reply Unproven|Let us run a pilot for Priya at Acme for $4,000.}
    Priya Shah: {acceptance Unproven|That works for me.}
"""
DOUBTS = "Omar Reyes: {trust Small vendor|You are a small company and we have never heard of you.}"


def only_rule(workspace):
    (rule,) = playbook.list_rules(workspace, everything=True).rules
    return rule


def still_asked(workspace, deal):
    """The grade of each question that the next draft leaves to a person."""
    questions = propose(workspace, deal, ProposeOptions(save=False)).playbook.questions
    return [question.grade for question in questions if not question.reused]


def test_an_answer_for_all_deals_is_in_the_next_draft_and_waits_only_to_be_accepted(workspace, new_deal):
    first, second = new_deal("Acme", ASKS), new_deal("Birch", ASKS_AGAIN)
    assert still_asked(workspace, "Birch") == ["ASK_HUMAN"]
    answer_concern(workspace, first["Offline use"], "Offline use is not supported.", "cannot", all_deals=True)
    assert still_asked(workspace, "Birch") == []
    proposal = propose(workspace, "Birch")
    assert (proposal.answers[0].objection, proposal.status) == (second["Signal"], "DRAFT")
    assert only_rule(workspace).id in proposal.document.block(proposal.answers[0].block).sources
    (todo,) = [each for each in proposal.todos if each.blocking]
    carry_out(workspace, todo.choices[0])
    assert propose(workspace, "Birch").status == "READY"


def test_an_answer_for_one_deal_is_suggested_until_a_person_approves_it(workspace, new_deal):
    answer_concern(workspace, new_deal("Acme", ASKS)["Offline use"], ANSWER)
    new_deal("Birch", ASKS_AGAIN)
    proposal = propose(workspace, "Birch")
    (question,) = proposal.playbook.questions
    assert (question.grade, question.answer, question.reused) == ("ACT_AND_FLAG", ANSWER, False)
    assert (ANSWER in proposal.markdown, ANSWER in proposal.customer_markdown) == (True, False)
    assert not any(each in proposal.model_dump_json() for each in ("Acme", "Priya", "basement"))
    playbook.approve_rule(workspace, question.rule)
    approved = propose(workspace, "Birch")
    assert (ANSWER in approved.customer_markdown, approved.answers[0].status) == (True, "suggested")
    assert ANSWER not in propose(workspace, "Birch", ProposeOptions(memory=False)).markdown


def test_an_answer_is_only_ever_suggested_for_the_same_question_in_other_words(workspace, new_deal):
    answer_concern(workspace, new_deal("Acme", ASKS)["Offline use"], ANSWER)
    playbook.approve_rule(workspace, only_rule(workspace).id)
    script = """
        Omar: {technical Signal|Our depots have no signal and no wifi, so there is no internet connection.}
        Omar: {legal Liability|Our counsel wants the liability cap lifted.}
    """
    asked = new_deal("Birch", script)
    proposal = propose(workspace, "Birch")
    suggested = {each.id: each.answer for each in proposal.playbook.questions}
    assert suggested == {asked["Signal"]: ANSWER, asked["Liability"]: None}
    assert ANSWER not in proposal.customer_markdown


def test_an_answer_given_in_two_deals_still_waits_for_approval(workspace, new_deal):
    answer_concern(workspace, new_deal("Acme", ASKS)["Offline use"], ANSWER)
    answer_concern(workspace, new_deal("Birch", ASKS_AGAIN)["Signal"], ANSWER)
    new_deal("Cedar", "Lena: {technical Offline|Will the tablets work offline?}")
    proposal = propose(workspace, "Cedar")
    (todo,) = [each for each in proposal.todos if each.kind == "answer"]
    assert (ANSWER in proposal.customer_markdown, todo.choices[0].action) == (False, Action.REUSE_ANSWERS)
    assert ANSWER not in playbook.export_playbook(workspace)


@pytest.mark.parametrize(
    "answer",
    [
        "The tablets work offline at Acme's sites.",
        "Offline tablets cost $4,000.",
        "The tablets will work offline by 1 May.",
    ],
)
def test_a_buyers_name_or_figures_are_never_even_suggested_elsewhere(workspace, new_deal, answer):
    answer_concern(workspace, new_deal("Acme", ASKS)["Offline use"], answer)
    new_deal("Birch", ASKS_AGAIN)
    assert answer not in propose(workspace, "Birch").model_dump_json()
    assert playbook.list_rules(workspace).rules == ()


def test_an_answer_about_one_system_does_not_answer_for_another(workspace, new_deal):
    asked = new_deal("Acme", "Priya: {technical ERP|It has to sync invoices with NetSuite every night.}")
    answer_concern(workspace, asked["ERP"], "We cannot sync with NetSuite.", "cannot", all_deals=True)
    new_deal("Birch", "Omar: {technical ERP|It has to sync invoices with Workday every night.}")
    assert still_asked(workspace, "Birch") == ["ASK_HUMAN"]


def test_a_retired_answer_stops_being_suggested(workspace, new_deal):
    settled = answer_concern(workspace, new_deal("Acme", ASKS)["Offline use"], ANSWER)
    new_deal("Birch", ASKS_AGAIN)
    assert ANSWER in propose(workspace, "Birch").markdown
    retire_facts(workspace, [settled.fact.id])
    assert ANSWER not in propose(workspace, "Birch").markdown
    assert only_rule(workspace).status == "weakened"


def test_the_brief_says_what_settled_a_similar_objection_and_gives_nothing_away(workspace, new_deal):
    new_deal("Acme", SETTLED)
    new_deal("Birch", DOUBTS)
    page = brief(workspace, "Birch")
    assert "offer a pilot or a trial" in page.markdown
    shown = page.model_dump_json() + playbook.export_playbook(workspace)
    assert not any(each in shown for each in ("Acme", "Priya", "Initech", "90,000", "4,000"))
    assert "run a pilot for Priya" in only_rule(workspace).episodes[0].evidence[1].quote


def test_a_reopened_objection_weakens_what_had_settled_it(workspace, new_deal):
    new_deal("Acme", SETTLED)
    assert only_rule(workspace).status == "proposed"
    add_call(workspace, "Acme", "2026-01-26", "Priya Shah: {trust Unproven|I still doubt you can deliver.}")
    assert [each.effect for each in only_rule(workspace).episodes] == ["taught", "weakened"]
    assert playbook.list_rules(workspace).rules == ()


def test_only_a_deals_last_outcome_counts(workspace, new_deal, run):
    new_deal("Acme", SETTLED)
    for result, tally in (("won", (2, 0)), ("lost", (1, 1)), ("open", (1, 0))):
        run("close", result, "--deal", "Acme", "--reason", "They said so")
        rule = only_rule(workspace)
        assert (rule.supporting, rule.opposing) == tally
    assert "not closed" in run("close", "open", "--deal", "Acme", exit_code=2).stderr


def test_forgetting_a_call_drops_what_it_taught(workspace, facts):
    call = add_call(workspace, "Acme", "2026-01-12", SETTLED)
    assert only_rule(workspace)
    forget_call(workspace, call.id)
    assert (playbook.list_rules(workspace).rules, Playbook(workspace).episodes()) == ((), [])


def hosted(workspace, provider):
    return Workspace(workspace.database, Config.model_validate({"models": provider.models()}))


def test_a_phrase_that_the_critic_faulted_is_caught_by_code_in_the_next_deal(workspace, new_deal):
    new_deal("Acme")
    new_deal("Birch")
    message = 'Acme will not believe "worries simply vanish", nor "safe with Priya".'
    reasons = [{"check": "critic", "severity": "revise", "message": message}]
    verdict = {"outcome": "NEEDS_REVISION", "tier": "cheap", "reasons": reasons}
    Verdicts(workspace.database).add("p-222222", [verdict], deal_id=workspace.memory.deals.get("Acme").id)
    rule = only_rule(workspace)
    written = Upload("Our audit log records every access, so worries simply vanish.\n", "mine.md")
    faults = review(workspace, "Birch", written).verdict.faults
    assert (rule.phrase, rule.id in {each.about for each in faults}) == ("worries simply vanish", True)


def test_a_models_rule_is_kept_only_if_it_cites_an_episode_and_names_nobody(workspace, new_deal):
    new_deal("Acme")
    episode = playbook.close(
        workspace, "Acme", "lost", reason="Priya's security review came too late"
    ).episode
    proposed = [
        ("Start the security review in the first month.", [episode.id]),
        ("Ask Priya about security early.", [episode.id]),
        ("Always smile.", ["ep-none"]),
    ]
    reply = {"rules": [{"text": text, "episodes": cited, "same_as": None} for text, cited in proposed]}
    with LoopbackProvider(lambda request: reply | {"requires_escalation": False}) as provider:
        result = playbook.learn(hosted(workspace, provider))
    rule = only_rule(workspace)
    assert (rule.text, rule.status, rule.episodes[0].id) == (proposed[0][0], "proposed", episode.id)
    assert (result.usage.tier, len(provider.requests)) == ("cheap", 1)
    assert result.todos[0].choices[0].action == Action.APPROVE_RULE
    new_deal("Birch")
    assert propose(workspace, "Birch").playbook.rules == ()
    playbook.approve_rule(workspace, rule.id)
    assert [each.rule for each in propose(workspace, "Birch").playbook.rules] == [rule.id]
