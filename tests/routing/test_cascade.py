import subprocess
import sys

import pytest
from cascadeflow.routing.base import RoutingDecision, RoutingStrategy
from cascadeflow.routing.pre_router import PreRouter
from cascadeflow.rules import RuleDecision, RuleEngine

from evals.loopback import Fault
from routing import Router, RoutingSettings

GOOD = {"text": "fine"}
UNSURE = {"text": "perhaps", "requires_escalation": True}


def tiers(provider):
    return [request.tier for request in provider.requests]


@pytest.mark.parametrize("sdk", ["groq", "openai", "ollama", "llamacpp"])
def test_a_good_cheap_answer_takes_one_request_and_costs_what_was_billed(serve, ask, sdk):
    provider, router = serve([GOOD], provider=sdk)
    job = router.job("ingest")
    routed = ask(job)
    report = job.report()
    assert (routed.output.text, routed.tier, tiers(provider)) == ("fine", "cheap", ["cheap"])
    assert provider.requests[0].body["max_tokens"] == 100
    assert 0 <= report.cost_usd - float(provider.bill) <= 1e-6
    assert (report.tier, report.escalations, report.notices) == ("cheap", (), ())
    assert report.premium_estimate_usd > report.cost_usd


@pytest.mark.parametrize(
    ("cheap_answer", "cheap_requests", "reason"),
    [
        ({"text": "invented"}, 2, "invalid output"),
        ({"wrong": "shape"}, 2, "invalid output"),
        (Fault.BAD_JSON, 2, "invalid output"),
        (Fault.FAILED_JSON, 2, "invalid output"),
        (UNSURE, 1, "the model asked for escalation"),
        (Fault.RETIRED, 1, "the cheap model was unavailable"),
    ],
)
def test_evidence_escalates_and_is_reported(serve, ask, cheap_answer, cheap_requests, reason):
    provider, router = serve(lambda request: cheap_answer if request.tier == "cheap" else GOOD)
    job = router.job("ingest")
    routed = ask(job)
    assert (routed.output.text, routed.tier) == ("fine", "premium")
    assert tiers(provider) == ["cheap"] * cheap_requests + ["premium"]
    assert [escalation.reason for escalation in job.report().escalations] == [reason]


def test_the_wording_of_a_prompt_does_not_move_it_to_premium(serve, ask):
    provider, router = serve([GOOD])
    ask(router.job("ingest"), "Is this legal contract proposal safe? Prove the theorem step by step. " * 20)
    assert tiers(provider) == ["cheap"]


@pytest.mark.parametrize(
    ("policy", "start", "expected"),
    [
        ("balanced", "premium", ["premium"]),
        ("thrifty", "cheap", ["cheap"]),
        ("premium", "cheap", ["premium"]),
        ("offline", "premium", []),
    ],
)
def test_policy_and_task_choose_the_first_tier(serve, ask, policy, start, expected):
    provider, router = serve([GOOD])
    ask(router.job("ask", policy=policy), start=start)
    assert tiers(provider) == expected


@pytest.mark.parametrize("only", ["cheap", "premium"])
@pytest.mark.parametrize("policy", ["balanced", "premium"])
def test_a_single_model_does_all_the_work_and_is_asked_once(serve, ask, store, only, policy):
    provider, _ = serve([UNSURE])
    router = Router(RoutingSettings(models={only: provider.models()[only]}), store)
    answers = [ask(router.job("ask", policy=policy), start=start) for start in ("cheap", "premium")]
    assert tiers(provider) == [only, only]
    assert all(answer.output.requires_escalation for answer in answers)


def test_a_doubtful_answer_is_kept_and_marked_when_premium_fails(serve, ask):
    _, router = serve(lambda request: UNSURE if request.tier == "cheap" else Fault.RETIRED)
    job = router.job("ask")
    routed = ask(job)
    assert (routed.tier, routed.output.requires_escalation) == ("cheap", True)
    assert "no second opinion" in job.report().notices[0]


def test_invalid_output_from_both_tiers_is_never_returned(serve, ask):
    _, router = serve([{"text": "invented"}])
    job = router.job("ask")
    assert ask(job) is None
    assert (job.report().tier, job.report().fell_back) == ("local", True)


def test_cascadeflows_rule_engine_decides_the_route(serve, ask, monkeypatch):
    overruled = RuleDecision(RoutingStrategy.DIRECT_BEST, "overruled", 1)
    monkeypatch.setattr(RuleEngine, "decide", lambda self, context: overruled)
    provider, router = serve([GOOD])
    job = router.job("ingest")
    ask(job, start="cheap")
    assert tiers(provider) == ["premium"]
    assert job.report().trace[0].reason == "overruled"


def test_cascadeflows_pre_router_has_the_last_word(serve, ask, monkeypatch):
    async def route(self, query, context):
        return RoutingDecision(RoutingStrategy.DIRECT_CHEAP, "overruled", 1, {})

    monkeypatch.setattr(PreRouter, "route", route)
    provider, router = serve([GOOD])
    ask(router.job("propose"), start="premium")
    assert tiers(provider) == ["cheap"]


def test_the_trace_is_stored_and_holds_no_prompt(serve, ask, store):
    _, router = serve([UNSURE, GOOD])
    job = router.job("ingest")
    ask(job, "our secret budget")
    report = job.finish()
    assert [decision["action"] for decision in store.jobs()[0].trace] == ["cascade", "not_accepted"]
    assert "secret" not in report.model_dump_json() + repr(store.jobs())


def test_opening_a_job_loads_no_model_library():
    program = """
import sys
from routing import Router, RoutingSettings
job = Router(RoutingSettings(), store=None).job("ingest")
assert not job.hosted and job.report().tier == "local"
assert job.worst_case("text", tier="cheap", max_tokens=1) == 0
assert not {"pydantic_ai", "cascadeflow", "genai_prices"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
