import datetime as dt
from itertools import permutations

import pytest

from deal_agent.reader import load_reader
from memory import Database, Guess, InvalidRequestError, Memory, Observation, Reading
from tests.support import add_call


class SameSummary:
    """A linker whose answers are known: equal summaries belong together."""

    def guesses(self, remark, threads, _calls, _settled):
        said = remark.quote if remark.kind == "acceptance" else remark.summary.lower()
        return [Guess(i, 1, True) for i, thread in enumerate(threads) if thread[0].summary.lower() in said]


class Ledger:
    def __init__(self):
        self.memory = Memory(Database.in_memory(), SameSummary(), read_terms=load_reader(basic=True).terms_in)

    def add(self, date, script):
        return add_call(self, "Acme", date, script)

    def objections(self, as_of=None):
        return self.memory.reflect(self.memory.deals.get("Acme"), as_of=as_of).objections


@pytest.fixture
def ledger():
    return Ledger()


def steps(objection):
    return [step.step for step in objection.history]


def test_an_objection_is_raised_answered_resolved_and_reopened_with_a_quote_each_time(ledger):
    ledger.add("2026-01-05", "Priya: {price Cost|It is too dear.}\nDana: {reply Cost|We can bill monthly.}")
    ledger.add("2026-01-12", "Priya: {acceptance Cost|Monthly works for us.}")
    ledger.add("2026-01-19", "Omar: {price Cost|The board balked at the total.}")

    [objection] = ledger.objections()

    assert [(step.step, step.evidence.quote) for step in objection.history] == [
        ("raised", "It is too dear."),
        ("answered", "We can bill monthly."),
        ("resolved", "Monthly works for us."),
        ("reopened", "The board balked at the total."),
    ]
    assert (objection.status, objection.evidence_count) == ("open", 2)


def test_a_faint_remark_reopens_an_objection_but_does_not_make_one(ledger):
    ledger.add("2026-01-05", "Priya: {price Cost|It is too dear.}\nPriya: {acceptance Cost|Now it is fine.}")
    call = ledger.add("2026-01-12", "Omar: It still nags at me.\nDana: And?\nOmar: The colour is odd.")
    faint = tuple(
        Observation("objection", call.whole_turn(turn), summary, "price", confidence=0.35, doubtful=True)
        for turn, summary in ((0, "Cost"), (2, "Colour"))
    )
    ledger.memory.readings.add(call, Reading("local", "test", faint))

    assert [(each.summary, each.status) for each in ledger.objections()] == [("Cost", "open")]


@pytest.mark.parametrize(("speaker", "status"), [("Omar", "resolved"), ("Priya", "open")])
def test_on_the_same_call_only_its_own_speakers_faint_remark_undoes_an_acceptance(ledger, speaker, status):
    script = "Priya: {price Cost|It is too dear.}\nPriya: {acceptance Cost|Now it is fine.}\n"
    call = ledger.add("2026-01-05", f"{script}{speaker}: Times are hard.")
    seen = [
        Observation("objection", call.whole_turn(0), "Cost", "price"),
        Observation("acceptance", call.whole_turn(1), "Cost", about=call.whole_turn(0)),
        Observation("objection", call.whole_turn(2), "Cost", "price", confidence=0.35, doubtful=True),
    ]
    ledger.memory.readings.add(call, Reading("local", "test", tuple(seen)))

    assert [each.status for each in ledger.objections()] == [status]


def test_neither_silence_nor_a_sellers_claim_resolves_it(ledger):
    ledger.add("2026-01-05", "Priya: {price Cost|It is too dear.}\nDana: {reply Cost|So that is settled.}")
    ledger.add("2026-03-05", "Priya: Lovely weather.")

    assert [objection.status for objection in ledger.objections()] == ["answered"]


@pytest.mark.parametrize("mark", ["{price Cost|It is dear.}", "{acceptance|That settles it.}"])
def test_a_sellers_words_are_never_stored_as_the_buyers(ledger, mark):
    with pytest.raises(InvalidRequestError, match="not the buyer's speech"):
        ledger.add("2026-01-05", f"Dana: {mark}\nPriya: Hello.")

    assert ledger.memory.calls.of_deal(ledger.memory.deals.get("Acme").id) == []


def test_two_concerns_in_one_category_stay_apart(ledger):
    ledger.add("2026-01-05", "Priya: {security SOC|We need SOC 2.} {security Region|Data stays in the EU.}")

    assert [objection.summary for objection in ledger.objections()] == ["SOC", "Region"]


def test_the_term_that_resolved_it_is_kept(ledger):
    ledger.add("2026-01-05", "Priya: {price Cost|It is too dear.}\nDana: {reply Cost|Let me think.}")
    ledger.add("2026-01-12", "Dana: {reply Cost|We will waive set-up.}\nPriya: {acceptance Cost|Deal.}")

    [objection] = ledger.objections()

    assert [step.evidence.quote for step in objection.resolution] == ["We will waive set-up.", "Deal."]


def test_a_changed_budget_supersedes_the_old_one_and_both_stay(ledger):
    ledger.add("2026-01-05", "Priya: {price Budget|Our budget is $80,000.}")
    ledger.add("2026-02-05", "Priya: {price Budget|The budget is down to $60,000.}")
    ledger.add("2026-03-05", "Priya: {price Budget|And $84,000 is still too much.}")

    [objection] = ledger.objections()

    assert [(m.figure, m.superseded) for m in objection.mentions] == [
        ("$80,000", True),
        ("$60,000", False),
        (None, False),
    ]
    assert objection.figure == "$60,000"


def test_the_order_of_ingest_changes_no_group_or_status():
    calls = [
        ("2026-01-05", "Priya: {price Cost|It is too dear.} {legal Exit|We need a way out.}"),
        (
            "2026-01-12",
            "Priya: {acceptance|The cost is fine now.}\nOmar: {legal Exit|No exit clause, no deal.}",
        ),
        ("2026-01-19", "Omar: {acceptance|The exit wording is good.} {price Cost|But the price is back.}"),
    ]
    outcomes = set()
    for order in permutations(calls):
        ledger = Ledger()
        for call in order:
            ledger.add(*call)
        outcomes.add(tuple((o.summary, o.status, *steps(o)) for o in ledger.objections()))

    assert outcomes == {
        (
            ("Cost", "open", "raised", "resolved", "reopened"),
            ("Exit", "resolved", "raised", "repeated", "resolved"),
        )
    }


def test_as_of_shows_the_deal_as_it_stood(ledger):
    ledger.add("2026-01-05", "Priya: {price Cost|It is too dear.}")
    ledger.add("2026-02-05", "Priya: {acceptance Cost|Fine.} {legal Exit|We need a way out.}")

    assert [(o.summary, o.status) for o in ledger.objections(dt.date(2026, 1, 31))] == [("Cost", "open")]
    assert ledger.objections(dt.date(2026, 1, 4)) == ()


def test_an_id_stays_when_an_earlier_call_arrives_later(ledger):
    ledger.add("2026-02-05", "Priya: {price Cost|Still too dear.}")
    [before] = ledger.objections()
    ledger.add("2026-01-05", "Priya: {price Cost|It is too dear.}")
    [after] = ledger.objections()

    assert after.id == before.id
    assert [ledger.memory.objection(alias)[1].id for alias in after.aliases] == [before.id]


def test_an_id_stays_when_a_reread_cuts_the_quote_differently(ledger):
    call = ledger.add("2026-01-05", "Priya: Well. {price Cost|It is too dear.}")
    [before] = ledger.objections()

    seen = Observation("objection", call.whole_turn(0), "Price", "price")
    ledger.memory.readings.add(call, Reading("cheap", "model", (seen,)))

    [after] = ledger.objections()
    assert (after.id, after.mentions[0].quote) == (before.id, "Well. It is too dear.")


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("we can't  pay $60,000", "We can’t pay $60,000"),
        ("$60,000 up front.", "$60,000 up front."),
        ("We can", None),
        ("pay $60", None),
        ("We can pay $60,000", None),
        ("...", None),
    ],
)
def test_a_quote_is_found_only_word_for_word(ledger, quote, found):
    call = ledger.add("2026-01-05", "Priya: We can’t pay $60,000 up front...")

    span = call.locate(quote, side="buyer")

    assert (span and call.text(span)) == found
    assert call.locate(quote, side="seller") is None
