"""How big a deal is, from what the buyer said."""

import re
from collections.abc import Sequence

from deal_agent.facts.quantities import Quantity, quantities_in, same_unit
from deal_agent.facts.wording import any_phrase
from deal_agent.reader.sentences import split_sentences
from memory import DealState, Evidence, Span
from memory.readings import quote_from

_SIZES_THE_DEAL = any_phrase(
    r"""we(?:['’]\w+)? (?:\w+ ){0,2}(?:have|got|run|need|operate|want|employ|are|at|process|handle), we['’]re
    there(?: are|['’]s), (?:quote|price|cover|licen[cs]e) (?:\w+ ){0,2}(?:for|on), across, in (?:total|all)
    talking, looking at, all told, altogether, team of, fleet of"""
)
_CORRECTS = re.compile(
    r"\b(?:(?:down|up|cut|grown|going|gone) to|make (?:it|that)|start with|now|actually|instead)\b", re.I
)
# A later figure this much smaller is usually about a few of them: "two vans were off the road".
_A_FEW = 3


def deal_sizes(state: DealState) -> list[Quantity]:
    """Each quantity that a buyer gave as a need, or in words that size the deal, in the order spoken."""
    needs = state.observed("need")
    found = []
    for call in state.calls:
        for index, turn in enumerate(call.turns):
            if call.side_of(index) != "buyer":
                continue
            for start, end in split_sentences(turn.text):
                span, sentence = Span(call.id, index, start, end), turn.text[start:end]
                need = next((each for each in needs if each.span.overlap(span)), None)
                if need or _SIZES_THE_DEAL.search(sentence) or _CORRECTS.search(sentence):
                    whole = need and need.start <= start and end <= need.end
                    found += quantities_in(sentence, need if whole else quote_from(call, span))
    return found


def size_in(unit: str, sizes: Sequence[Quantity]) -> Quantity | None:
    """The buyer's current number of these. Their word for the unit itself outranks a near synonym."""
    exact = [each for each in sizes if each.counts(unit, loosely=False)]
    licences = [each for each in sizes if each.counts(unit) and _is_a_licence(each)]
    said = [each for each in sizes if each in exact or each in licences] or [
        s for s in sizes if s.counts(unit)
    ]
    current = None
    for each in said:
        if current is None or each.amount * _A_FEW > current.amount or _is_a_correction(each.evidence):
            current = each
    return current


def current_sizes(state: DealState) -> list[Quantity]:
    sizes = deal_sizes(state)
    current = {noun: size_in(noun, sizes) for each in sizes for noun in each.nouns}
    return [each for each in sizes if each in current.values()]


def _is_a_licence(quantity: Quantity) -> bool:
    names = ("seat", "user", "licence", "license")
    return any(same_unit(noun, name, loosely=False) for noun in quantity.nouns for name in names)


def _is_a_correction(evidence: Evidence | None) -> bool:
    return evidence is not None and bool(
        re.search(r"(?i)\b(?:down to|cut to|make (?:it|that)|start with)\b", evidence.quote)
    )
