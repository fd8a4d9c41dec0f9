"""What holds for both readers."""

from dataclasses import replace

import pytest

from deal_agent.reader import FORWARD, SURE, load_reader
from tests.reader.calls import call_of, seen

CALL = """
    Dana: What made you get in touch?
    Omar: Our dispatcher builds every route by hand and it takes her three hours every morning.
    Dana: It comes to ninety thousand a year. I'm worried that's too expensive for you.
    Omar: Thanks for the demo. That price is far more than our budget allows. Lena joins us in a minute.
    Dana: A two-year term brings the price down to sixty thousand a year.
    Omar: Sixty thousand works for us, so the price is settled.
    Dana: Anything else?
    Lena: We're also evaluating Routewise, and their quote came in cheaper.
    Dana: Understood. I'll send a comparison by Friday.
"""


@pytest.fixture(params=["basic", pytest.param("encoder", marks=pytest.mark.downloads)])
def reader(request):
    reader = load_reader(basic=request.param == "basic")
    assert reader.notice is None
    return reader


def test_an_objection_quotes_only_the_sentence_that_carries_it(reader):
    price, rival = seen(reader, CALL, "objection")
    assert (price.quote, price.category) == ("That price is far more than our budget allows.", "price")
    assert (rival.speaker, rival.category) == ("Lena", "competitor")
    assert price.doubtful == (price.confidence < SURE)


def test_sellers_score_nothing_and_objections_are_forwarded(reader):
    scores = reader.read(call_of(CALL)).scores
    assert scores[0::2] == [0.0] * 5
    assert min(scores[3], scores[7]) > FORWARD


def test_pains_rivals_and_promises_are_records_of_their_own(reader):
    assert [each.turn for each in seen(reader, CALL, "pain")] == [1]
    assert [each.summary for each in seen(reader, CALL, "competitor")] == ["Routewise"]
    assert [(each.speaker, each.due) for each in seen(reader, CALL, "commitment")] == [("Dana", "by Friday")]


def test_an_answer_is_a_reply_to_the_objection_and_to_the_acceptance_but_a_promise_is_not(reader):
    assert [(each.turn, each.about.turn) for each in seen(reader, CALL, "reply")] == [(4, 3), (4, 5)]


def test_two_concerns_in_one_turn_stay_apart(reader):
    script = """
        Dana: Any concerns?
        Omar: The price is well over our budget. And we can't sign without a SOC 2 report for security.
    """
    assert [each.category for each in seen(reader, script, "objection")] == ["price", "security"]


def test_only_unanswered_questions_are_kept(reader):
    script = """
        Omar: Is there a mobile app?
        Dana: Yes, for both kinds of phone.
        Omar: How often does the map refresh?
        Dana: Good question. Let me check and get back to you.
    """
    assert [each.quote for each in seen(reader, script, "question")] == ["How often does the map refresh?"]


def test_an_objection_is_found_in_a_long_unpunctuated_turn(reader):
    chat = "and we had a lovely time at the coast with the kids last weekend " * 15
    worry = "but the price is way over our budget and we can't afford it"
    script = f"Dana: how are things\nOmar: {chat}{worry} {chat}"
    (found,) = seen(reader, script, "objection")
    assert "over our budget" in found.quote
    assert len(found.quote.split()) < 50


@pytest.mark.parametrize("text", ["…", "</s> <mask>", "价格" * 400, "\x00 \u200b", "A" * 500])
def test_odd_text_is_read_without_fault(reader, text):
    call = call_of(f"Dana: {text}\nOmar: {text}")
    reading = reader.read(call)
    assert all(0 <= score <= 1 for score in reading.scores)
    assert all(call.text(each.span).strip() for each in reading.observations)


def test_a_call_with_no_buyer_holds_no_objection(reader):
    assert seen(reader, "Dana: The price is far over our budget.", "objection") == []


def test_a_reps_note_is_never_read_as_the_buyer(reader):
    assert reader.read(replace(call_of(CALL), kind="note")).observations == []


@pytest.mark.parametrize(
    ("remark", "objections"),
    [
        ("Price is not the issue for our budget.", 0),
        ("I'm not worried about the cost of it.", 0),
        ("Price is not the issue, but we can't sign without a SOC 2 report.", 1),
    ],
)
def test_a_denied_worry_is_no_objection_unless_another_takes_its_place(reader, remark, objections):
    assert len(seen(reader, f"Dana: Any concerns?\nOmar: {remark}", "objection")) == objections
