"""Each provider's own ways, as its documents and its users report them."""

import asyncio
import datetime as dt
import re

import pytest

from deal_agent.reader.base import MINILM, ROBERTA
from deal_agent.reader.deberta import DEBERTA
from deal_agent.reader.hub import fetch
from evals.loopback import Fault
from evals.loopback.server import Reply
from routing import RequestTooLargeError, Router, RoutingSettings
from routing.prices import PriceTable
from routing.probe import probe

GOOD = {"text": "fine"}


def rejection(message):
    return Reply({"error": {"message": message, "type": "invalid_request_error", "code": "bad_field"}}, 400)


@pytest.mark.parametrize("sdk", ["groq", "openai"])
def test_a_rejected_request_costs_nothing_and_its_cause_is_named_without_the_key(
    serve, ask, monkeypatch, sdk
):
    monkeypatch.setenv(f"{sdk.upper()}_API_KEY", "hunter2")
    _, router = serve([rejection("`seed` is not allowed for hunter2 or gsk_ab12****yz.")], provider=sdk)
    job = router.job("ingest")
    assert (ask(job), job.report().cost_usd) == (None, 0)
    assert "(HTTP 400: `seed` is not allowed for … or …)" in job.report().notices[-1]


def test_a_rejection_that_quotes_the_call_is_named_by_its_code_alone(serve, ask):
    _, router = serve([rejection("Cannot encode 'our budget is tight'")])
    job = router.job("ingest")
    ask(job, "Priya: Well, our budget is tight this year.")
    assert "(HTTP 400: bad_field)" in job.report().notices[-1]
    assert "tight" not in job.report().model_dump_json()


def test_groqs_spend_limit_stops_both_tiers_at_once_and_costs_nothing(serve, ask):
    provider, router = serve([Fault.SPEND_LIMIT])
    job = router.job("ingest")
    assert (ask(job), len(provider.requests), job.report().cost_usd) == (None, 1, 0)
    assert "spend limit" in job.report().notices[-1]


def test_reasoning_that_leaves_no_answer_gets_more_room_once_and_is_then_a_truncation(serve, ask):
    provider, router = serve([Fault.ONLY_REASONED, GOOD, Fault.ONLY_REASONED])
    job = router.job("ingest")
    assert ask(job).tier == "cheap"
    with pytest.raises(RequestTooLargeError) as raised:
        ask(job)
    assert raised.value.truncated
    assert [request.max_tokens for request in provider.requests] == [100, 200, 100, 200]
    assert job.report().cost_usd >= float(provider.bill)


def test_more_reasoning_gets_more_room_and_the_quote_allows_for_it(serve, ask):
    provider, router = serve([GOOD], model={"reasoning": "high"}, bill_worst_case=True)
    job = router.job("ingest")
    ask(job)
    assert provider.requests[0].max_tokens > 4000
    assert provider.bill <= job.worst_case("Hello", tier="cheap", max_tokens=100)


@pytest.mark.parametrize(
    ("model", "sent"),
    [
        ("openai/gpt-oss-20b", {"reasoning_effort": "low"}),
        ("qwen/qwen3.8-27b", {"reasoning_effort": "low"}),
        ("qwen/qwen3.6-27b", {"reasoning_effort": "none"}),
        ("meta-models/muse-spark-open", {}),
    ],
)
def test_a_groq_model_is_sent_only_the_reasoning_settings_that_it_takes(serve, ask, model, sent):
    provider, router = serve([GOOD], model={"model": model})
    ask(router.job("ingest"))
    assert {key: value for key, value in provider.requests[0].body.items() if "reason" in key} == sent


def test_openais_request_too_large_is_split_and_not_waited_for(serve, ask):
    provider, router = serve([Fault.OVER_A_MINUTES_TOKENS], provider="openai")
    job = router.job("ingest")
    with pytest.raises(RequestTooLargeError):
        ask(job)
    assert (len(provider.requests), job.report().cost_usd) == (1, 0)


@pytest.mark.parametrize(("model", "sent"), [("gpt-6-luna", False), ("another-vendors-model", None)])
def test_openai_is_asked_to_store_nothing(serve, ask, model, sent):
    provider, router = serve([GOOD], provider="openai", model={"model": model})
    ask(router.job("ingest"))
    assert provider.requests[0].body.get("store") is sent


@pytest.mark.parametrize(("context", "fits"), [(4096, False), (None, False), (16_384, True)])
def test_ollama_is_sent_only_what_its_real_context_holds(serve, ask, context, fits):
    provider, router = serve([GOOD], provider="ollama", context=context)
    long = "We need it by May. " * 1000
    if fits:
        assert ask(router.job("ingest"), long).output.text == "fine"
    else:
        with pytest.raises(RequestTooLargeError):
            ask(router.job("ingest"), long)
    assert len(provider.requests) == fits


@pytest.mark.parametrize("server", ["ollama", "llamacpp"])
def test_a_local_model_gets_one_system_message_with_the_schema_and_still_hears_of_its_fault(
    serve, ask, server
):
    provider, router = serve([{"text": "invented"}, GOOD], provider=server)
    ask(router.job("ingest"), deps="Some context.")
    system, *rest = provider.requests[-1].body["messages"]
    assert [each["role"] for each in rest] == ["user", "assistant", "user"]
    assert all(part in system["content"] for part in ("Some context.", "requires_escalation"))
    assert "That is not in the call" in rest[-1]["content"]


def test_llamacpps_grammar_lets_no_field_be_left_out(serve, ask):
    provider, router = serve([GOOD], provider="llamacpp")
    ask(router.job("ingest"))
    assert provider.requests[0].body["response_format"]["schema"]["required"] == [
        "text",
        "requires_escalation",
    ]


def test_an_answers_limit_is_lowered_to_fit_ollamas_context(serve, ask):
    provider, router = serve([GOOD], provider="ollama", context=4096)
    ask(router.job("ingest"), "We need it by May. " * 400, max_tokens=2000)
    [request] = provider.requests
    assert 1000 <= request.max_tokens < 4096 - request.input_tokens


def test_a_reading_of_part_of_a_prompt_is_refused(serve, ask):
    """Here every byte is a token, so the prompt is far longer than it looks."""
    provider, router = serve([GOOD], provider="ollama", context=4096, bill_worst_case=True)
    with pytest.raises(RequestTooLargeError):
        ask(router.job("ingest"), "1 2 3 4 5 " * 600)
    assert len(provider.requests) == 1


@pytest.mark.parametrize("sdk", ["groq", "openai"])
@pytest.mark.parametrize(
    ("shutdown", "found"),
    [(None, (False, False)), ("2027-06-01", (False, True)), ("2026-06-01", (True, False))],
)
def test_a_listed_models_shutdown_date_is_a_warning_and_then_a_problem(serve, sdk, shutdown, found):
    _, router = serve([GOOD], provider=sdk, shutdown_date=shutdown)
    result = asyncio.run(probe("cheap", router.settings.hosted_models()["cheap"], dt.date(2027, 1, 1)))
    assert (bool(result.problem), bool(result.warning)) == found


# The most that one request of each task holds: bytes of prompt, and tokens of answer.
LARGEST = {
    "ingest": (18_000, 2600),
    "propose": (18_000, 2100),
    "ask": (20_000, 1500),
    "research": (24_000, 1500),
    "learn": (10_000, 900),
}


@pytest.mark.parametrize("provider", ["groq", "openai"])
@pytest.mark.parametrize("task", LARGEST)
def test_each_providers_default_models_fit_the_default_budgets(store, monkeypatch, provider, task):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", "never-sent")
    job = Router(RoutingSettings.model_validate({"routing": {"provider": provider}}), store).job(task)
    size, max_tokens = LARGEST[task]
    assert 0 < job.worst_case(" " * size, tier="premium", max_tokens=max_tokens) <= job.budget


def test_a_budget_that_was_set_is_never_raised_for_a_dearer_provider():
    settings = RoutingSettings.model_validate(
        {"routing": {"provider": "openai"}, "budgets": {"ingest": 0.02}}
    )
    assert float(settings.budget_for("ingest")) == 0.02


def test_the_price_table_gives_its_date_and_is_stale_after_ninety_days():
    table = PriceTable.installed()
    fresh, stale = (table.installed_on + dt.timedelta(days) for days in (89, 90))
    assert (table.is_stale(fresh), table.is_stale(stale)) == (False, True)
    assert str(table.installed_on) in table.describe(fresh) != table.describe(stale)


@pytest.mark.parametrize("model", [ROBERTA, MINILM, DEBERTA], ids=lambda model: model.name)
def test_a_base_model_is_downloaded_at_a_pinned_commit(monkeypatch, model):
    asked = []
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(
        "huggingface_hub.hf_hub_download", lambda *_, revision: asked.append(revision) or "file"
    )
    fetch(model.repository, "tokenizer.json", models=None, revision=model.revision)
    assert re.fullmatch("[0-9a-f]{40}", *asked)
