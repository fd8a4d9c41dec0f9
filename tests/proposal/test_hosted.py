"""The chooser, the drafter and the critic, through the real SDK against a scripted provider."""

import json
from contextlib import ExitStack
from decimal import Decimal

import pytest

from deal_agent.answers.decisions import answer_concern
from deal_agent.checking import accept_suggestions, carry_out, list_todos
from deal_agent.config import Config
from deal_agent.critic import Reason, Verdict, remember
from deal_agent.deals.sharing import share_quote, unshare_quote
from deal_agent.errors import InputError
from deal_agent.facts import record_fact
from deal_agent.playbook import add_rule
from deal_agent.proposal import ProposeOptions, get_proposal, list_proposals, propose
from deal_agent.proposal.hosted.revision import MOST_DRAFTS
from deal_agent.proposal.hosted.wordings import accept_wording
from deal_agent.remedies import Action
from deal_agent.workspace import Workspace
from evals.loopback import Fault, LoopbackProvider
from memory.proposals import Verdicts
from routing import BudgetExceededError, FallbackRefusedError
from tests.proposal.conftest import FACTS
from tests.support import add_call

PARAPHRASE = "Each access to a patient record goes into an audit log, and we keep it for seven years."
OPENING = "We offer you a full record of who has opened each patient's file."


class Model:
    """Chooses and drafts honestly, and approves everything, until a test changes one of its parts."""

    def __init__(self):
        self.choices = {"audit log": ("meets", "audit"), "SOC 2": ("falls short", "soc")}
        self.audit = lambda passage: PARAPHRASE
        self.critique = lambda material: []

    def __call__(self, request):
        material = material_of(request)
        if request.output_name == "Critique":
            faults = self.critique(material)
            return {
                "faults": faults,
                "verdict": "REJECTED" if faults else "APPROVED",
                "requires_escalation": False,
            }
        if request.output_name == "Draft":
            return {"passages": [self._word(each) for each in material["passages"]]}
        ids = {text: key for key, text in material["approved_facts"].items()}
        return {"answers": list(filter(None, (self._choose(each, ids) for each in material["concerns"])))}

    def _choose(self, concern, ids):
        said = concern["buyer_said"][-1]
        verdict, *names = next((v for words, v in self.choices.items() if words in said), ["unknown"])
        facts = [ids.get(FACTS.get(name), name) for name in names]
        return verdict and {"concern": concern["id"], "verdict": verdict, "facts": facts}

    def _word(self, passage):
        audit = [key for key, text in passage["facts"].items() if text == FACTS["audit"]]
        if audit:
            text = self.audit(passage) if "verdict" in passage else OPENING
            return {"passage": passage["id"], "text": text, "facts": audit}
        return {
            "passage": passage["id"],
            "text": " ".join(passage["facts"].values()),
            "facts": [*passage["facts"]],
        }


def material_of(request):
    return json.loads(next(line for line in request.instructions.splitlines() if line.startswith('{"')))


def sent_to(provider, *agents):
    return "\n".join(each.text for each in provider.requests if each.output_name in agents)


def answer_to(proposal, concern):
    return next(each for each in proposal.answers if each.objection == concern)


def todo_of(todos, kind, subject=None):
    return next((each for each in todos if each.kind == kind and subject in (None, each.subject)), None)


@pytest.fixture
def hosted(workspace):
    """Returns the same ledger with both tiers sent to a scripted provider, the script, and the provider."""
    with ExitStack() as stack:

        def start(script=None, **options):
            model = script or Model()
            provider = stack.enter_context(LoopbackProvider(model, **options))
            config = Config.model_validate({"models": provider.models()})
            return Workspace(workspace.database, config), model, provider

        yield start


def test_a_faithful_paraphrase_is_approved_by_a_critic_that_sees_the_sources(hosted, acme, facts):
    workspace, _, provider = hosted()
    proposal = propose(workspace, "Acme")
    assert (proposal.verdict.outcome, proposal.verdict.tier, proposal.tier) == (
        "APPROVED",
        "premium",
        "premium",
    )
    assert PARAPHRASE in proposal.customer_markdown
    assert OPENING in proposal.customer_markdown
    assert [request.output_name for request in provider.requests] == ["Selections", "Draft", "Critique"]
    assert facts["audit"].text in provider.requests[2].instructions
    assert proposal.cost_usd == pytest.approx(float(provider.bill), abs=1e-5)


def test_a_passage_that_is_named_by_its_heading_is_not_sent_back(hosted, acme):
    class ByHeading(Model):
        def _word(self, passage):
            return super()._word(passage) | {"passage": passage["heading"]}

    workspace, _, provider = hosted(ByHeading())

    assert PARAPHRASE in propose(workspace, "Acme").customer_markdown
    assert [request.output_name for request in provider.requests] == ["Selections", "Draft", "Critique"]


def test_no_model_that_writes_prose_sees_what_the_gate_holds_back(hosted, acme):
    workspace, model, provider = hosted()
    record_fact(workspace, "Our floor for audit log pricing is $31 a seat.", internal=True)
    model.audit = lambda passage: (
        PARAPHRASE if "faults_to_correct" in passage else "Audit log pricing is $31."
    )
    propose(workspace, "Acme")
    assert "basement wards" in sent_to(provider, "Selections")
    for secret in (
        "basement",
        "has to be written",
        "Initech",
        "70,000",
        "Omar",
        "nine days",
        "8,000",
        "15 June",
    ):
        assert secret not in sent_to(provider, "Draft", "Critique")
    assert not any("Our floor" in each.text for each in provider.requests)


def test_words_drawn_from_a_shared_quote_are_withdrawn_with_it(hosted, acme):
    workspace, _, provider = hosted()
    share_quote(workspace, acme["Audit logs"])
    proposal = propose(workspace, "Acme")
    assert "has to be written" in sent_to(provider, "Draft")
    assert PARAPHRASE in proposal.customer_markdown
    unshare_quote(workspace, acme["Audit logs"])
    assert PARAPHRASE not in get_proposal(workspace, proposal.id).customer_markdown
    assert PARAPHRASE not in todo_of(list_todos(workspace, "Acme").todos, "wording").text


def test_guidance_and_the_instruction_arrive_as_deps_and_past_verdicts_are_not_quoted(hosted, acme):
    workspace, _, provider = hosted()
    lesson = Verdict.of([Reason(check="figure", severity="reject", message="It gave away $41,000.")])
    remember(workspace, "p-1", [lesson], deal_id=workspace.memory.deals.get("Acme").id)
    add_rule(workspace, "Write as an auditor would.")
    propose(workspace, "Acme", ProposeOptions(instruction="Keep it short"))
    request = provider.requests[1]
    assert all(
        each in request.instructions for each in ("Keep it short", "an auditor would", "past_mistakes")
    )
    assert "41,000" not in request.text
    assert "audit" not in request.prompt


def test_the_models_choice_stands_and_check_shows_it_without_spending(hosted, acme, facts):
    workspace, model, provider = hosted()
    model.choices["offline"] = ("falls short", "migration", "lead")
    answer = answer_to(propose(workspace, "Acme"), acme["Offline use"])
    chosen, requests = [facts["migration"].id, facts["lead"].id], len(provider.requests)
    assert (answer.verdict, answer.status, [f.id for f in answer.facts]) == (
        "falls short",
        "suggested",
        chosen,
    )
    todo = todo_of(list_todos(workspace, "Acme").todos, "answer", acme["Offline use"])
    assert todo.choices[0].arguments["text"].split() == chosen
    assert len(provider.requests) == requests


def test_a_choice_is_made_again_when_the_buyer_says_more(hosted, acme):
    workspace, _, provider = hosted()
    propose(workspace, "Acme")
    add_call(workspace, "Acme", "2026-02-20", "Priya Shah: {technical Offline use|It must sync offline too.}")
    provider.requests.clear()
    propose(workspace, "Acme")
    assert [each["id"] for each in material_of(provider.requests[0])["concerns"]] == [acme["Offline use"]]


def test_prose_is_accepted_once_and_is_then_neither_rewritten_nor_paid_for(hosted, acme):
    workspace, _, provider = hosted()
    first = propose(workspace, "Acme")
    assert todo_of(first.todos, "wording").blocking
    assert todo_of(list_todos(workspace, "Acme").todos, "wording") == todo_of(first.todos, "wording")
    while todo := next((each for each in accept_suggestions(workspace, "Acme").todos if each.blocking), None):
        ways = [each for each in todo.choices if not each.asks]
        carry_out(
            workspace, next((w for w in ways if {"falls_short", "to_confirm"} & {*w.arguments}), ways[0])
        )
    provider.requests.clear()
    for options in (ProposeOptions(), ProposeOptions(policy="offline")):
        again = propose(workspace, "Acme", options)
        assert (again.status, again.tier, provider.requests) == ("READY", "premium", [])
        assert PARAPHRASE in again.customer_markdown
        assert OPENING in again.customer_markdown


def test_declined_prose_gives_way_to_the_sheets_words_until_a_new_instruction(hosted, acme):
    workspace, _, provider = hosted()
    todo = todo_of(propose(workspace, "Acme").todos, "wording")
    carry_out(workspace, next(each for each in todo.choices if each.action == Action.DECLINE_WORDING))
    provider.requests.clear()
    plain = propose(workspace, "Acme")
    assert (answer_to(plain, acme["Audit logs"]).text, provider.requests) == (FACTS["audit"], [])
    assert todo_of(plain.todos, "wording") is None
    assert PARAPHRASE in propose(workspace, "Acme", ProposeOptions(instruction="Be warm")).customer_markdown


def test_words_that_were_since_rewritten_cannot_be_accepted(hosted, acme):
    workspace, model, _ = hosted()
    shown = todo_of(propose(workspace, "Acme").todos, "wording").choices[0].arguments["ids"]
    model.audit = lambda passage: "We log every access to patient records, and keep the log for seven years."
    propose(workspace, "Acme", ProposeOptions(instruction="Be brief"))
    with pytest.raises(InputError):
        accept_wording(workspace, "Acme", shown)


def test_a_typed_answer_is_never_rewritten(hosted, acme):
    workspace, _, provider = hosted()
    typed = "The tablets keep working for eight hours without a signal."
    answer_concern(workspace, acme["Offline use"], typed)
    assert answer_to(propose(workspace, "Acme"), acme["Offline use"]).text == typed
    assert not any("eight hours" in each.text for each in provider.requests)


@pytest.mark.parametrize(
    ("words", "check"),
    [
        ("Each access is written to an audit log for ten years.", "figure"),
        ("The audit log is kept. Our tablets work offline in the basement wards.", "promise"),
        ("The audit log is better than Initech's.", "discretion"),
        ("The audit log is kept for [insert period].", "placeholder"),
    ],
)
def test_a_model_that_keeps_misbehaving_is_never_approved(hosted, acme, words, check):
    workspace, model, _ = hosted()
    model.audit = lambda passage: words
    proposal = propose(workspace, "Acme")
    assert all(check in {reason.check for reason in each.faults} for each in proposal.earlier_verdicts)
    assert answer_to(proposal, acme["Audit logs"]).text == FACTS["audit"]
    assert proposal.usage.fell_back
    stored = Verdicts(workspace.database).all(subject=proposal.id)
    assert [each.outcome == "APPROVED" for each in stored] == [False] * MOST_DRAFTS + [True]


def test_a_yes_that_code_doubts_stands_but_is_not_accepted_unseen(hosted, acme):
    workspace, model, provider = hosted()
    model.choices["SOC 2"] = ("meets", "soc")
    assert answer_to(propose(workspace, "Acme"), acme["Certification"]).verdict == "meets"
    assert "SOC 2" not in sent_to(provider, "Draft")
    assert todo_of(accept_suggestions(workspace, "Acme").todos, "answer", acme["Certification"]).blocking


def test_thrifty_asks_the_premium_model_only_where_code_doubts_the_cheap_one(hosted, acme):
    workspace, model, provider = hosted()
    propose(workspace, "Acme", ProposeOptions(policy="thrifty", save=False))
    assert {each.tier for each in provider.requests} == {"cheap"}
    model.choices["SOC 2"] = ("meets", "soc")
    propose(workspace, "Acme", ProposeOptions(policy="thrifty"))
    assert [each.output_name for each in provider.requests if each.tier == "premium"] == ["Selections"]


@pytest.mark.parametrize("choice", [("meets", "f-zzzzzz"), ("meets",), (None,)])
def test_an_invented_fact_an_uncited_yes_or_no_reply_leaves_the_local_answer(hosted, acme, choice):
    workspace, model, _ = hosted()
    model.choices["SOC 2"] = choice
    proposal = propose(workspace, "Acme")
    assert proposal.usage.fell_back
    assert answer_to(proposal, acme["Certification"]).gap


def test_a_corrected_draft_is_approved_and_only_the_faulted_part_is_written_again(hosted, acme):
    workspace, model, provider = hosted()
    model.audit = lambda passage: PARAPHRASE if "faults_to_correct" in passage else "It is HITRUST certified."
    proposal = propose(workspace, "Acme")
    assert [each.outcome for each in (*proposal.earlier_verdicts, proposal.verdict)] == [
        "REJECTED",
        "APPROVED",
    ]
    assert len(material_of(provider.requests[2])["passages"]) == 1
    assert not proposal.usage.fell_back


def test_words_that_the_critic_agent_rejected_do_not_pass_on_a_second_try(hosted, acme):
    workspace, model, _ = hosted()

    def once(material):
        model.critique = lambda material: []
        claim = next(each for each in material["claims"] if each["text"] == PARAPHRASE)
        return [{"claim": claim["id"], "severity": "reject", "reason": "It overstates."}]

    model.critique = once
    proposal = propose(workspace, "Acme")
    assert PARAPHRASE not in proposal.customer_markdown
    assert OPENING in proposal.customer_markdown


def test_a_rejection_that_names_no_real_claim_still_counts(hosted, acme):
    workspace, model, _ = hosted()
    model.critique = lambda material: [{"claim": "nonesuch", "severity": "reject", "reason": "Misleading."}]
    proposal = propose(workspace, "Acme")
    assert (proposal.earlier_verdicts[0].outcome, proposal.tier) == ("REJECTED", "local")


def test_a_strict_run_refuses_rather_than_replace_a_faulted_part(hosted, acme):
    workspace, model, _ = hosted()
    model.audit = lambda passage: "The audit log is HITRUST certified."
    with pytest.raises(FallbackRefusedError):
        propose(workspace, "Acme", ProposeOptions(strict=True))


def test_thirty_objections_are_drafted_whole_under_an_8000_token_limit(hosted, facts):
    workspace, _, provider = hosted(max_request_tokens=8000)
    story = "The auditors went through this with us at length last spring and were very firm about it. " * 6
    for day in range(1, 31):
        line = (
            f"Priya: {{security Ward {day}|{story}Ward number {day} needs an audit log of patient records.}}"
        )
        add_call(workspace, "Large", f"2026-01-{day:02}", line)
    proposal = propose(workspace, "Large")
    assert (len(proposal.answers), proposal.verdict.outcome, proposal.verdict.tier) == (
        30,
        "APPROVED",
        "premium",
    )
    assert {answer.text for answer in proposal.answers} == {PARAPHRASE}
    assert {request.status for request in provider.requests} == {200}
    assert provider.bill <= Decimal("0.08")


def test_a_batch_that_is_refused_for_its_size_is_halved(hosted, acme):
    def too_many(request):
        material = material_of(request)
        return Fault.TOO_LARGE if len(material.get("concerns", material.get("passages", ()))) > 1 else None

    workspace, _, _ = hosted(faults=too_many)
    proposal = propose(workspace, "Acme")
    assert (proposal.tier, proposal.usage.fell_back, proposal.verdict.outcome) == (
        "premium",
        False,
        "APPROVED",
    )


@pytest.mark.parametrize("budget", ["0.004", "0.006", "0.012"])
def test_no_draft_is_paid_for_unless_the_critic_can_read_it(hosted, acme, budget):
    workspace, _, provider = hosted(bill_worst_case=True)
    proposal = propose(workspace, "Acme", ProposeOptions(budget=Decimal(budget)))
    assert provider.bill <= Decimal(budget)
    assert proposal.verdict.tier == proposal.tier
    assert len(proposal.answers) == len(acme) - 1


def test_a_strict_run_with_too_small_a_budget_stores_nothing(hosted, acme):
    workspace, _, provider = hosted()
    with pytest.raises(BudgetExceededError):
        propose(workspace, "Acme", ProposeOptions(budget=Decimal("0.001"), strict=True))
    assert (provider.requests, list_proposals(workspace, "Acme").proposals) == ([], ())


def test_a_dry_run_sends_nothing_and_bounds_what_the_run_then_costs(hosted, acme):
    workspace, _, provider = hosted(bill_worst_case=True)
    proposal = propose(workspace, "Acme", ProposeOptions(dry_run=True))
    assert (proposal.plan.requests, proposal.id, provider.requests) == (3, None, [])
    assert 0 < propose(workspace, "Acme").cost_usd <= proposal.plan.worst_case_usd < 0.08


def test_pasted_transcripts_stand_in_for_memory(hosted, acme, facts):
    model = Model()
    found = {"concern": "has to be written to an audit log", "category": "security", "verdict": "meets"}
    answers = {"answers": [found | {"facts": [facts["audit"].id]}]}
    workspace, _, provider = hosted(lambda r: answers if r.output_name == "FoundSelections" else model(r))
    calls = workspace.memory.calls.of_deal(workspace.memory.deals.get("Acme").id)
    proposal = propose(workspace, "Acme", ProposeOptions(transcripts=calls))
    assert "basement wards" in provider.requests[0].instructions
    assert "basement wards" not in sent_to(provider, "Draft", "Critique")
    assert not any(each in provider.requests[0].text for each in acme.values())
    assert ([answer.text for answer in proposal.answers], proposal.with_memory) == ([PARAPHRASE], False)
