import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from routing.redaction import Redactor

PRIVATE = [
    "dana.o'neil+deals@mail.example.co.uk",
    "(415) 555-0134",
    "415.555.0134",
    "555-0134",
    "+44 20 7946 0958",
    "+1 (415) 555-0134",
    "020 7946 0958",
    "4111 1111 1111 1111",
    "4111-1111-1111-1111",
    "378282246310005",
]


@pytest.mark.parametrize("value", PRIVATE)
@pytest.mark.parametrize(
    "sentence", ["Use {}.", "{}, then", "mine:{}", "Call me.\n{}", "on 2026-03-01 {} ok"]
)
def test_addresses_and_numbers_are_masked_whole_and_come_back(value, sentence):
    for text in (sentence.format(value), json.dumps(sentence.format(value))):
        redactor = Redactor()
        masked = redactor.mask(text)
        assert value[:4] not in masked
        assert value[-4:] not in masked
        assert redactor.unmask(masked) == text


@pytest.mark.parametrize(
    "text",
    [
        "The budget is $1,250,000, or €120000000 at most.",
        "Live by 2026-03-01 14:00, or 01.04.2026.",
        "For 2025-2026 we have 1200 seats at 99.95% on version 10.2.3.",
        "[12] BUYER Dana: SOC 2 Type II and ISO 27001",
    ],
)
def test_the_figures_of_a_deal_are_left_alone(text):
    assert Redactor().mask(text) == text


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*PRIVATE, " ", "-", "@", "7", "a", ".", "(", "\\"])).map("".join))
def test_masking_can_always_be_undone(text):
    redactor = Redactor()
    assert redactor.unmask(redactor.mask(text)) == text


def test_no_part_of_any_request_holds_the_value_and_the_answer_does(serve, ask):
    def echo(request):
        return {"text": request.prompt if request.is_retry else f"invented {request.prompt}"}

    provider, router = serve(echo, tables={"routing": {"redact": True}})
    routed = ask(router.job("ask"), "Mail dana@example.com today", deps="Her number is 415-555-0134.")
    sent = json.dumps([request.body for request in provider.requests])
    assert len(provider.requests) == 2
    assert "dana@" not in sent
    assert "0134" not in sent
    assert routed.output.text == "Mail dana@example.com today"


def test_a_schema_error_does_not_send_the_value_back_either(serve, ask):
    def wrong_type(request):
        return {"text": "fine"} if request.is_retry else {"text": [request.prompt]}

    provider, router = serve(wrong_type, tables={"routing": {"redact": True}})
    ask(router.job("ask"), "dana@example.com")
    assert "dana@" not in json.dumps(provider.requests[1].body)
