"""Reads what a rep asked of one draft into requests. A template fits all of a clause, or none."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from deal_agent.errors import InputError
from deal_agent.limits import Changes, Concession
from deal_agent.playbook.commercial import (
    Term,
    TermKind,
    Value,
    holds_a_figure,
    term_named,
    terms_within,
    value_choices,
)
from deal_agent.playbook.model import Form
from deal_agent.playbook.options import LONGEST_PAYMENT, LONGEST_TERM
from deal_agent.playbook.scope import addressed
from deal_agent.playbook.sentences import clauses_of, typed_sentences
from deal_agent.playbook.templates import name_in, read_clause
from deal_agent.proposal.options import ProposeOptions
from deal_agent.remedies import Action
from deal_agent.text.format import counted, format_number
from deal_agent.text.money import format_money
from deal_agent.text.typed import typed
from memory import Deal

_OFFER = re.compile(
    r"(?:please )?(?:(?:offer|give|knock|promise|make it)(?: them)? )?"
    r"(?P<term>.+?)(?: (?:on|with) (?P<other>.+))?",
    re.IGNORECASE,
)
_CLAIM = re.compile(
    r"(?:please )?(?:(?:say|state|claim|mention|tell them) (?P<said>(?:that|we|we're|our) .+)"
    r"|mention (?P<name>.+))",
    re.IGNORECASE,
)
DISCOUNTS: tuple[TermKind, ...] = ("discount", "sum off", "free months")
_VALUES: dict[str, Value] = {
    "discount": ("this draft's discount", "discount"),
    "term": ("the contract's length", "term"),
    "net": ("the time to pay", "payment"),
}
_RANGES = {
    "discount": (0, 100),
    "sum off": (0, 10**12),
    "free months": (1, LONGEST_TERM),
    "term": (1, LONGEST_TERM),
    "payment": (0, LONGEST_PAYMENT),
    "lead time": (1, 3650),
}


@dataclass(frozen=True)
class Request:
    """One clause, as it was understood. With no terms, forms or claim, it was not."""

    words: str
    id: str = ""
    terms: tuple[Term, ...] = ()
    """To be offered."""
    forms: tuple[Form, ...] = ()
    """Rules for this draft alone."""
    claim: str | None = None
    """To be stated, if an approved fact says it."""
    is_a_value: bool = False
    """It was not given in words, so no other words can narrow it."""

    def term(self, *kinds: TermKind) -> Term | None:
        return next((each for each in self.terms if each.kind in kinds), None)

    @property
    def is_read(self) -> bool:
        return bool(self.terms or self.forms or self.claim)


def read_requests(options: ProposeOptions, deal: Deal, currency: str | None, today: dt.date) -> list[Request]:
    """From the changes that were given as values, and then from the instruction."""
    instruction = (options.instruction or "").strip()
    sentences = typed_sentences(typed(instruction, "An instruction")) if instruction else []
    given = _given(options.changes or Changes(), currency)
    requests = [Request(words, terms=(term,), is_a_value=True) for words, term in given]
    requests += [each for sentence in sentences for each in _read_sentence(sentence, deal, today)]
    for request in requests:
        for term in request.terms:
            least, most = _RANGES[term.kind]
            if not least <= term.value <= most:
                raise InputError(f"“{request.words}” cannot be offered; check its figure or its date.")
            if currency and term.currency not in (None, currency):
                raise InputError(f"“{request.words}” is in another currency; give it in {currency}.")
    _only_term(requests, "lead time")  # as `changes_in` does for the terms of the price
    return [replace(each, id=f"n-instruction-{number}") for number, each in enumerate(requests, 1)]


def changes_in(requests: Sequence[Request]) -> Changes:
    discount = _only_term(requests, *DISCOUNTS)
    length, payment = _only_term(requests, "term"), _only_term(requests, "payment")
    field = {"discount": "percent", "sum off": "sum_off", "free months": "free_months"}
    return Changes(
        discount=Concession.model_validate({field[discount.kind]: discount.value}) if discount else None,
        months=int(length.value) if length else None,
        payment_days=int(payment.value) if payment else None,
    )


def stop_if_unclear(requests: Sequence[Request], deal: Deal, today: dt.date) -> None:
    """A figure is never ignored, and a term is never offered beside words that may narrow it."""
    offers_a_term = any(each.terms and not each.is_a_value for each in requests)
    for request in requests:
        if not request.is_read and (offers_a_term or holds_a_figure(request.words, today)):
            raise InputError(
                f"Nothing was drafted: “{request.words}” could not be read, and may change what is offered. "
                "Give a discount, a contract's length or the days to pay as a value of its own.",
                *value_choices(request.words, today, Action.PROPOSE, _VALUES, deal=deal.name),
            )


def _only_term(requests: Sequence[Request], *kinds: TermKind) -> Term | None:
    asked = {(t.kind, t.value): (t, each.words) for each in requests for t in each.terms if t.kind in kinds}
    if len(asked) > 1:
        both = " and ".join(f"“{words}”" for _, words in asked.values())
        raise InputError(f"{both} cannot both hold; ask for one of them.")
    return next((term for term, _ in asked.values()), None)


def _given(changes: Changes, currency: str | None) -> Iterator[tuple[str, Term]]:
    """Each with words that would be read back as the same term."""
    off = changes.discount or Concession()
    if off.percent is not None:
        yield f"{format_number(off.percent)}% off", Term("discount", off.percent)
    if (amount := off.sum_off) is not None:
        yield f"{format_money(amount, off.currency or currency)} off", Term("sum off", amount, off.currency)
    if (months := off.free_months) is not None:
        yield f"{counted(months, 'month')} free", Term("free months", Decimal(months))
    if (months := changes.months) is not None:
        yield f"{months}-month term", Term("term", Decimal(months))
    if (days := changes.payment_days) is not None:
        yield f"net {days}", Term("payment", Decimal(days))


def _read_sentence(sentence: str, deal: Deal, today: dt.date) -> list[Request]:
    """Clause by clause, unless its joints belong to one thing, as in "say that we support Okta and Entra"."""
    clauses = [_read_clause(each, deal, today) for each in clauses_of(sentence)]
    if all(each.is_read for each in clauses):
        return clauses
    whole = _read_clause(sentence, deal, today)
    is_one_thing = (
        whole.is_read
        and not any(each.is_read for each in clauses[1:])
        and not holds_a_figure(sentence, today)
    )
    return [whole] if is_one_thing or not any(each.is_read for each in clauses) else clauses


def _read_clause(clause: str, deal: Deal, today: dt.date) -> Request:
    for words in (clause, *(rest for rest, _ in addressed(clause, [deal], deal))):
        if terms := _terms(words, today):
            return Request(clause, terms=terms)
        forms = [each for each in read_clause(words, today) if isinstance(each, Form)]
        # A swap of words could make a fact say something else, which one draft's instruction may not.
        if forms and not any(each.kind == "mention" or each.condition or each.instead for each in forms):
            return Request(clause, forms=tuple(forms))
    found = _CLAIM.fullmatch(clause)
    if found is None or any(terms_within(clause, today)):
        return Request(clause)
    return Request(
        clause, claim=re.sub(r"(?i)^that ", "", found["said"]) if found["said"] else name_in(found["name"])
    )


def _terms(clause: str, today: dt.date) -> tuple[Term, ...]:
    """One, or two that go together, as in "10% off on a two-year contract"."""
    found = _OFFER.fullmatch(clause)
    named = [term_named(words, today) for words in found.groups() if words] if found else []
    terms = tuple(each for each in named if each and (len(named) == 1 or each.kind != "lead time"))
    return terms if len(terms) == len(named) else ()
