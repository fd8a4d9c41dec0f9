"""The inference model is asked only about links to earlier calls that are in doubt."""

import numpy as np
import pytest

from deal_agent.reader.hub import ModelUnavailableError
from deal_agent.reader.inference import load_inference
from deal_agent.reader.link_opinions import MOST_OPINIONS, in_doubt, pair_of, reconsidered
from memory import Observation, Span
from memory.readings import evidence_for
from tests.reader.calls import call_of

FIRST = call_of("""
    Omar: Our guests notice thin linen, and I would not put that sample on a bed.
    Omar: Your van has to be off the forecourt before breakfast.
""")
SECOND = call_of("Dana: Anything else?\nOmar: The new sheets still feel cheap to me.", number=2)
CALLS = {call.id: call for call in (FIRST, SECOND)}


def said(call, turn):
    span = Span(call.id, turn, 0, len(call.turns[turn].text))
    return evidence_for(call, "", Observation("objection", span))


REMARK, LINEN, VAN = said(SECOND, 1), [said(FIRST, 0)], [said(FIRST, 1)]


def logits(*chances):
    return np.log(np.divide(chances, np.subtract(1, chances))).astype(np.float32)


@pytest.mark.parametrize(
    ("chances", "doubted"),
    [((0.3, 0.5), [1, 0]), ((0.3, 0.01), [0]), ((0.3, 0.99), []), ((0.01, 0.01), [])],
)
def test_a_link_that_is_clear_either_way_needs_no_opinion(chances, doubted):
    assert in_doubt(REMARK, [LINEN, VAN], logits(*chances)) == doubted


def test_a_link_within_one_call_needs_no_opinion():
    assert in_doubt(VAN[0], [LINEN], logits(0.5)) == []


def test_a_remark_costs_the_same_however_many_concerns_the_deal_has():
    assert len(in_doubt(REMARK, [LINEN] * 50, logits(*[0.2] * 50))) == MOST_OPINIONS


class Damaged:
    def states(self, _pairs):
        raise ModelUnavailableError("damaged")


@pytest.mark.parametrize("model", [None, Damaged()])
def test_without_the_model_the_linkers_own_guess_stands(model):
    before = logits(0.3)
    assert reconsidered(REMARK, [pair_of(REMARK, LINEN, CALLS)], before, model) == before


@pytest.mark.downloads
def test_it_tells_which_concern_came_back_in_other_words():
    pairs = [pair_of(REMARK, thread, CALLS) for thread in (LINEN, VAN)]
    linen, van = reconsidered(REMARK, pairs, logits(0.3, 0.3), load_inference())
    assert linen > 0 > van
