"""What the linkers make of plain cases, with both readers."""

import pytest

from deal_agent.reader import load_reader
from deal_agent.reader.first_linker import FirstLinker
from deal_agent.reader.linking import LearnedLinker
from memory.terms import Budget
from tests.reader.calls import call_of, seen

FIRST = call_of("""
    Dana: What stands in the way?
    Omar: The price is far more than our budget allows.
    Dana: And otherwise?
    Lena: We can't sign without a SOC 2 report for our security review.
""")
AGAIN = "I still can't sign until security has the SOC 2 report."
SETTLED = "The new price fits our budget, so that's settled."

either_linker = pytest.mark.parametrize("linker", [LearnedLinker(), FirstLinker()], ids=["learned", "first"])


@pytest.fixture(params=["basic", pytest.param("encoder", marks=pytest.mark.downloads)])
def reader(request):
    return load_reader(basic=request.param == "basic")


def concerns(reader, **changes):
    return [[mention.model_copy(update=changes)] for mention in seen(reader, FIRST, "objection")]


def sure_of(linker, reader, speech, threads, kind="objection", **changes):
    call = call_of(f"Dana: Where do we stand?\nOmar: {speech}", number=2)
    (remark,) = seen(reader, call, kind)
    guesses = linker.guesses(remark.model_copy(update=changes), threads, {FIRST.id: FIRST, call.id: call}, ())
    return [each.thread for each in guesses if each.sure]


@either_linker
def test_a_concern_voiced_again_joins_its_thread_and_a_new_one_does_not(linker, reader):
    assert sure_of(linker, reader, AGAIN, concerns(reader)) == [1]
    assert (
        sure_of(linker, reader, "Our board has to approve it before anyone can sign.", concerns(reader)) == []
    )


@either_linker
def test_an_acceptance_settles_only_its_own_concern(linker, reader):
    price, security = concerns(reader)
    assert sure_of(linker, reader, SETTLED, [price, security], "acceptance") == [0]
    assert sure_of(linker, reader, SETTLED, [security], "acceptance") == []
    assert sure_of(linker, reader, SETTLED, [price], "acceptance", confidence=0.3) == []


def test_an_acceptance_that_names_something_else_is_never_sure(reader):
    price, _ = concerns(reader)
    eager = LearnedLinker(settle_at=0, ask_at=0)
    assert sure_of(eager, reader, SETTLED, [price], "acceptance", quote="That settles it.") == [0]
    assert sure_of(eager, reader, SETTLED, [price], "acceptance", quote="That settles Okta.") == []


@either_linker
@pytest.mark.parametrize("vector", [None, b"from some other version"])
def test_threads_without_usable_vectors_still_link(linker, reader, vector):
    assert sure_of(linker, reader, AGAIN, concerns(reader, vector=vector)) == [1]


def test_a_new_budget_joins_the_old_one_however_it_is_put(reader):
    budget = Budget(amount=90000, currency="USD")
    threads = [concerns(reader)[1], concerns(reader, limit=budget)[0]]
    assert sure_of(LearnedLinker(), reader, AGAIN, threads, limit=budget) == [1]


def test_the_first_linker_joins_budgets_of_about_one_size(reader):
    threads = [concerns(reader)[1], concerns(reader, quote="The grant is $90,000 at most.")[0]]
    changes = {"quote": "Head office capped us at $70,000.", "category": "price"}
    assert sure_of(FirstLinker(), reader, AGAIN, threads, **changes) == [1]
