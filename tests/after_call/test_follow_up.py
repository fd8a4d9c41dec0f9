import email
import email.policy

import pytest

from deal_agent import promises
from deal_agent.answers.decisions import answer_concern
from deal_agent.checking import carry_out
from deal_agent.errors import InputError
from deal_agent.facts import record_fact
from deal_agent.follow_up import as_eml, follow_up
from deal_agent.follow_up.deliverables import deliverables_in
from deal_agent.playbook import RuleOptions, add_rule
from deal_agent.qualification import correct_person
from evals.loopback import LoopbackProvider
from tests.after_call.conftest import AUDIT
from tests.support import add_call

SECRETS = ("Tampa", "closing", "closure", "layoffs", "free", "Initech")


def leaks(text):
    return [each for each in SECRETS if each in text]


def line_with(mail, words):
    return next(line for line in mail.body.splitlines() if words in line)


def test_with_no_decision_it_repeats_no_speech_and_marks_what_was_suggested(workspace, calls):
    mail = follow_up(workspace, "Acme")
    assert (leaks(mail.subject + mail.body), mail.status, mail.marked) == ([], "DRAFT", 2)
    assert line_with(mail, AUDIT).startswith("- [Check] ")
    assert line_with(mail, "pricing") == "- [Check] The pricing, by Friday 20 March."
    assert mail.to == ("Priya Shah", "Omar Haddad")


def test_each_decision_takes_a_mark_away(workspace, calls):
    todos = follow_up(workspace, "Acme").todos
    carry_out(workspace, next(each for each in todos if AUDIT in each.text).choices[0])
    pricing, free, form = (next(t for t in todos if w in t.text) for w in ("pricing", "free", "vendor form"))
    carry_out(workspace, pricing.choices[1], {"text": "I will send the revised pricing"})
    carry_out(workspace, free.choices[3])
    carry_out(workspace, form.choices[0])
    mail = follow_up(workspace, "Acme", next_step="Shall we meet on Thursday?")
    assert (mail.status, leaks(mail.body), "[Check]" in mail.body) == ("READY", [], False)
    assert "From our side:\n- I will send the revised pricing. (Friday 20 March)" in mail.body
    assert "From your side:\n- Omar: “I'll email the vendor form tomorrow.”" in mail.body
    assert "\nShall we meet on Thursday?\n" in mail.body


def test_a_promise_of_ours_whose_day_has_passed_is_marked_though_confirmed(workspace, calls):
    promises.add_promise(workspace, "Acme", "I will send the quote", due="2026-03-01")
    assert line_with(follow_up(workspace, "Acme"), "the quote").startswith("- [Check] ")


def test_an_earlier_call_can_be_chosen(workspace, calls):
    mail = follow_up(workspace, "Acme", "1")
    assert (mail.call, mail.to, AUDIT in mail.body) == (calls[0].id, ("Priya Shah",), False)
    assert "The connector documentation, by Friday 6 February." in mail.body
    with pytest.raises(InputError):
        follow_up(workspace, "Acme", "3")


def test_an_internal_fact_a_held_sum_and_a_banned_subject_stay_out(workspace):
    record_fact(workspace, "Every access is written to an audit log, which costs us $900.")
    record_fact(workspace, "The tablets work offline for three days.")
    add_rule(workspace, options=RuleOptions(never_mention="offline"))
    script = """
        Priya: {security Audit|Every access is written to an audit log, I hope?}
        Priya: {technical Offline|The tablets have to work offline.}
    """
    add_call(workspace, "Acme", "2026-02-27", script)
    body = follow_up(workspace, "Acme").body.casefold()
    assert ("900" in body, "offline" in body) == (False, False)


def test_a_long_call_still_makes_a_short_email(workspace):
    lines = [f"Priya: {{technical Need {n}|We need feature number {n}.}}" for n in range(14)]
    add_call(workspace, "Acme", "2026-02-27", "\n".join(lines))
    for number, each in enumerate(workspace.memory.reflect(workspace.memory.deals.get("Acme")).objections):
        answer_concern(
            workspace, each.id, f"Module {'x' * (number + 1)} is included" + " and it is ready" * 6
        )
    promises.add_promise(workspace, "Acme", "I will send the quote")
    mail = follow_up(workspace, "Acme")
    assert (len(mail.body.split()) < 250, "I will send the quote." in mail.body) == (True, True)
    assert len(mail.notices) == 1


def test_the_eml_file_is_a_draft_to_those_whose_address_is_known(run, workspace, calls, tmp_path):
    correct_person(workspace, "Acme", "omar", email="omar@acme.example")
    run("follow-up", "--deal", "Acme", "-o", tmp_path / "mail.eml")
    message = email.message_from_bytes((tmp_path / "mail.eml").read_bytes(), policy=email.policy.default)
    assert (message["X-Unsent"], message["To"]) == ("1", "Omar Haddad <omar@acme.example>")
    assert message.get_content().replace("\r\n", "\n") == run.json("follow-up", "--deal", "Acme")["body"]


def test_a_name_is_shown_as_it_is_spelled_and_encoded_only_in_the_file(workspace):
    add_call(workspace, "Acme", "2026-02-27", "Zoë Müller: {technical Offline|It has to work offline.}")
    correct_person(workspace, "Acme", "Zoë", email="zoe@acme.example")
    mail = follow_up(workspace, "Acme")
    message = email.message_from_bytes(as_eml(mail), policy=email.policy.default)
    assert mail.to == (message["To"],) == ("Zoë Müller <zoe@acme.example>",)
    assert as_eml(mail).partition(b"\r\n\r\n")[0].isascii()


@pytest.mark.parametrize("address", ["omar", "a@b.example\nBcc: c@d.example", "a@b.example, c@d.example"])
def test_an_address_is_one_address(workspace, calls, address):
    with pytest.raises(InputError):
        correct_person(workspace, "Acme", "Omar", email=address)
    assert b"To:" not in as_eml(follow_up(workspace, "Acme"))


@pytest.mark.parametrize(
    ("promise", "things"),
    [
        ("I'll send the SOC 2 report and a quote today.", ["the SOC 2 report", "the quote"]),
        ("I'll send you the redundancy plan.", ["the plan"]),
        ("I'll put together a pricing proposal.", ["the pricing proposal"]),
        ("I'll send the numbers that go in the proposal.", []),
        ("I won't send the contract until Monday.", []),
        ("I'll read the contract.", []),
    ],
)
def test_an_unconfirmed_promise_is_named_only_in_the_sheets_words(promise, things):
    assert deliverables_in(promise, {"soc", "2", "report"}) == things


@pytest.mark.parametrize(
    ("opening", "tier"), [("Thanks for walking me through it.", "premium"), ("We can do 30% off.", "local")]
)
def test_a_hosted_model_frames_what_was_released_and_can_add_no_offer(calls, configured, opening, tier):
    def reply(request):
        if request.output_name == "Framing":
            return {"opening": opening, "closing": "Shall we talk soon?", "requires_escalation": False}
        return {"verdict": "APPROVED", "faults": [], "requires_escalation": False}

    with LoopbackProvider(reply) as provider:
        mail = follow_up(configured(models=provider.models()), "Acme")
    assert (mail.tier, opening in mail.body) == (tier, tier == "premium"), mail.notices
    assert (
        leaks(str([request.body for request in provider.requests]).replace("closing", "").replace("free", ""))
        == []
    )


def test_an_empty_budget_sends_nothing(calls, configured):
    with LoopbackProvider(lambda request: {}) as provider:
        mail = follow_up(configured(models=provider.models(), budgets={"follow_up": 0}), "Acme")
    assert (mail.tier, provider.requests) == ("local", [])
