"""Sets the price against the budget that the buyer last gave."""

import re
from dataclasses import dataclass
from typing import Literal

from deal_agent.facts.concerns import Concern
from deal_agent.pricing.model import BudgetFit, Inputs, Pricing
from deal_agent.pricing.money import format_money, to_cents
from deal_agent.pricing.segments import figures_in, months_in
from memory import DealState, Evidence
from memory.figures import Figure
from memory.limits import stated_limit

_MONTHLY = re.compile(r"(?: \w+)?(?: (?:a|per|each|every) month| monthly|/mo)", re.IGNORECASE)
_PER_UNIT = re.compile(r" (?:per|a|an|each) (?!year|annum|month|quarter)\w+", re.IGNORECASE)
_OVER_YEARS = re.compile(r"\b(?:over|across|for|last) (?:the |all )?(?:first |next |full )?$", re.IGNORECASE)
_YEARLY = re.compile(r"(?: \w+)?(?: (?:a|per|each) (?:year|annum)| annually)", re.IGNORECASE)
# People who have "ninety-five" for a $100,000 product mean thousands.
_SHORTHAND_RATIO = 30


@dataclass(frozen=True)
class Budget:
    figure: Figure
    evidence: Evidence
    source: str
    """The id of the objection or need."""


def stated_budget(state: DealState) -> Budget | None:
    objections = [
        each for each in state.objections if each.category == "price" and each.status != "dismissed"
    ]
    concerns = [Concern.of(each) for each in objections if not each.doubtful]
    found = [Budget(c.limit, c.limit_evidence, c.id) for c in concerns if c.limit and c.limit_evidence]
    for need in state.observed("need"):
        if (figure := stated_limit(need.quote, "price", need.date)) and figure.kind == "money":
            found.append(Budget(figure, need, need.id))
    return max(
        found,
        key=lambda each: (each.evidence.date, each.evidence.call_number, each.evidence.turn),
        default=None,
    )


def budget_fit(budget: Budget | None, pricing: Pricing) -> tuple[BudgetFit | None, list[str]]:
    """The fit where the two can be compared, and the questions that remain."""
    if pricing.total is None or pricing.first_year is None:
        return None, []
    if budget is None:
        return None, ["What is their budget? None was heard on a call."]
    figure, quote = budget.figure, budget.evidence.quote
    if figure.unit and pricing.currency and figure.unit != pricing.currency:
        return None, [f'Their budget of "{figure.text}" is not in {pricing.currency}; what rate applies?']
    if per_unit := _PER_UNIT.match(quote, figure.end):
        return None, [f'They gave "{figure.text}{per_unit[0]}"; what is their budget in total?']
    basis: Literal["month", "year", "first year", "term"] = (
        "first year" if pricing.one_off or pricing.credit else "year"
    )
    price, questions = pricing.first_year, []
    if _MONTHLY.match(quote, figure.end) and pricing.per_year:
        basis, price = "month", to_cents(pricing.per_year / 12)
    elif not pricing.per_year:
        basis, price = "term", pricing.total
    elif (months := _months_covered(quote)) and not _YEARLY.match(quote, figure.end):
        if months != pricing.term_months:
            return None, [
                f"Their budget covers {months} months; should the term too? `price term {months}` sets it."
            ]
        basis, price = "term", pricing.total
    amount = figure.value
    if figure.kind == "count" and amount < 1000 and price > amount * _SHORTHAND_RATIO:
        amount *= 1000
        questions.append(
            f'Does "{figure.text}" mean {format_money(amount, pricing.currency)}? It was read so.'
        )
    ours, theirs, difference = (
        format_money(each, pricing.currency) for each in (price, amount, abs(amount - price))
    )
    covers = {"month": "a month", "year": "a year", "first year": "in the first year", "term": "in total"}[
        basis
    ]
    place = "exactly" if price == amount else f"{difference} {'under' if price < amount else 'over'}"
    fit = BudgetFit(
        stated=figure.text,
        amount=amount,
        basis=basis,
        price=price,
        fits=price <= amount,
        difference=abs(amount - price),
        working=f"{ours} {covers} is {place} the budget of {theirs}.",
        objection=budget.source,
        inputs=Inputs(evidence=(budget.evidence,)),
    )
    return fit, questions


def _months_covered(quote: str) -> int | None:
    spans = [each for each in figures_in(quote, "duration") if _OVER_YEARS.search(quote[: each.start])]
    return next((months for each in spans if (months := months_in(each)) > 12), None)
