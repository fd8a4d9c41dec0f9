"""Reads approved discounts, applies those whose condition is met, and offers the rest."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from deal_agent.facts.quantities import Band, band_in, same_unit
from deal_agent.facts.wording import NEEDS_APPROVAL, any_phrase, condition_in
from deal_agent.pricing.lines import over_months
from deal_agent.pricing.model import Discount, Inputs, LineItem
from deal_agent.pricing.money import format_money, format_number, to_cents
from deal_agent.pricing.price_list import short_id, telling_words
from deal_agent.pricing.rates import SET_UP
from deal_agent.pricing.segments import Segment, figures_in, segments, term_in
from memory.facts import Fact
from memory.price_decisions import PriceDecision

REPS_DISCOUNT = "discount"

_A_DISCOUNT = any_phrase(
    r"""discount\w*, (?<=% )off, (?<=cent )off, (?:reduc|lower|cut)\w*(?= .*\b(?:price|fee|list|subscr))
    (?:price|fee|rate)s? (?:is |are )?(?:reduced|lower)"""
)
_ABOUT_SOMETHING_ELSE = any_phrase(
    r"uplift, increases?, credits?, uptime, deposit, interest, refund\w*, on average"
)
_NOT_FOR_CODE_TO_JUDGE = any_phrase(
    r"""prepa\w+, up ?front, in advance, (?:paid|billed|pay\w*) (?:\w+ )?annually, annual (?:billing|payment)
    non-?profits?, charit\w+, education\w*, schools?, public[- ]sector, government, start-?ups?, members?
    sign\w* (?:by|before), case stud\w+, referr\w+, references?, switch\w+, existing
    new customers, bundl\w+"""
)
_A_CEILING = re.compile(
    r"\b(?:up to|maximum|max|at most|capped at|above|over|more than|beyond|exceed\w*)\b[\w ]{0,20}$", re.I
)
_NEVER_COMBINED = re.compile(r"(?:not|cannot|never|n['’]t)(?: be)? (?:combin|stack|cumulat)", re.IGNORECASE)
_FIRST_YEAR = any_phrase(r"first[- ]year, year (?:one|1), first (?:12|twelve) months")
_WAIVED = any_phrase(r"waived?, waives")


@dataclass(frozen=True)
class Rule:
    fact: Fact
    percent: Decimal
    words: str
    """The part of the fact that is about this discount."""
    term_months: int | None = None
    band: Band | None = None
    needs_a_person: bool = False
    """It has a condition that code cannot check, such as paying up front."""
    is_ceiling: bool = False
    """It says how far a rep may go, and promises nothing."""

    @property
    def id(self) -> str:
        return short_id("x", self.words, self.percent)

    def covers(self, lines: Sequence[LineItem]) -> list[LineItem]:
        if SET_UP.search(self.words):
            return [line for line in lines if line.period == "once" and SET_UP.search(line.description)]
        mentioned = telling_words(self.words)
        named = [each for each in lines if (own := telling_words(each.description)) and own <= mentioned]
        if re.search(r"\b(?:hardware|equipment)\b", self.words, re.IGNORECASE):
            return named or [e for e in lines if e.period == "once" and not SET_UP.search(e.description)]
        if re.search(r"\b[A-Z]\w+ (?:plan|tier|edition)\b", self.words):
            return named
        return named or usually_discounted(lines)

    def is_met(self, lines: Sequence[LineItem], months: int) -> bool:
        """As far as code can tell."""
        if self.band and not any(
            self.band.holds(line.quantity) and _counts(line, self.band) for line in lines
        ):
            return False
        return months >= (self.term_months or 0)

    def allows_a_rep(self, lines: Sequence[LineItem], months: int) -> bool:
        """A rep may give this much without asking anyone."""
        words = self.words
        if not self.is_met(lines, months) or SET_UP.search(words) or _NOT_FOR_CODE_TO_JUDGE.search(words):
            return False
        if not self.is_ceiling:
            return not self.needs_a_person
        # "Above 15% needs approval" allows 15%; "up to 25% with approval" allows nothing yet.
        is_threshold = re.search(r"(?i)\b(?:above|over|more than|beyond|exceed\w*)\b", words)
        return bool(is_threshold or not NEEDS_APPROVAL.search(words))


@dataclass
class Discounts:
    applied: list[Discount] = field(default_factory=list)
    offers: list[Discount] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    credit: Decimal = Decimal(0)
    """Taken off once, after the percentages."""
    _taken: list[tuple[Decimal, set[str], bool]] = field(default_factory=list)

    def net(self, lines: Sequence[LineItem], months: int, *, later_years: bool = False) -> Decimal:
        """What these lines cost over so many months, each discount taken off what the one before left."""
        total = Decimal(0)
        for line in lines:
            first = over_months(line.amount, line.period, min(months, 12))
            rest = over_months(line.amount, line.period, months) - first
            for percent, ids, first_year_only in self._taken:
                if line.id in ids:
                    first -= 0 if first_year_only and later_years else to_cents(first * percent / 100)
                    rest -= 0 if first_year_only else to_cents(rest * percent / 100)
            total += first + rest
        return total

    def take(
        self, percent: Decimal, lines: Sequence[LineItem], months: int, *, first_year_only: bool
    ) -> Decimal:
        before = self.net(lines, months)
        self._taken.append((percent, {line.id for line in lines}, first_year_only))
        return before - self.net(lines, months)

    def touches(self, lines: Sequence[LineItem]) -> bool:
        return any(line.id in ids for line in lines for _, ids, _ in self._taken)


def usually_discounted(lines: Sequence[LineItem]) -> list[LineItem]:
    recurring = [line for line in lines if line.period != "once"]
    return recurring or [line for line in lines if not SET_UP.search(line.description)] or list(lines)


def rules_in(fact: Fact) -> list[Rule]:
    if (
        _WAIVED.search(fact.text)
        and SET_UP.search(fact.text)
        and not re.search(r"\b(?:not|never|cannot)\b", fact.text)
    ):
        waiver = next(part for part in re.split(r"[;,.] |[()]", fact.text) if _WAIVED.search(part))
        return [_rule(fact, Decimal(100), waiver if SET_UP.search(waiver) else f"Set-up {waiver}")]
    if not _A_DISCOUNT.search(f"{fact.text} {fact.section or ''}") or _ABOUT_SOMETHING_ELSE.search(fact.text):
        return []
    found = [each for each in segments(fact.text, "percent") if 0 < each.figure.value < 100]
    return [_rule(fact, each.figure.value, each.everything, each) for each in found]


def _rule(fact: Fact, percent: Decimal, words: str, segment: Segment | None = None) -> Rule:
    term, band = term_in(words), band_in(words)
    unchecked = (
        _NOT_FOR_CODE_TO_JUDGE.search(words) or NEEDS_APPROVAL.search(words) or figures_in(words, "money")
    )
    is_plain = fact.deal_id is not None and not re.search(r"(?i)\b(?:if|when|provided)\b", words)
    is_ceiling = bool(segment and _A_CEILING.search(segment.before))
    return Rule(
        fact, percent, words, term, band, bool(unchecked) or not (term or band or is_plain), is_ceiling
    )


def discount_rules(facts: Sequence[Fact]) -> list[Rule]:
    """The largest first."""
    return sorted((rule for fact in facts for rule in rules_in(fact)), key=lambda rule: -rule.percent)


def apply_earned(
    result: Discounts,
    lines: Sequence[LineItem],
    facts: Sequence[Fact],
    decisions: Mapping[str, PriceDecision],
    months: int,
    currency: str | None,
) -> None:
    """Of the discounts that a line has earned it gets the best; only a person combines two."""
    rules = discount_rules(facts)
    exclusive = any(_NEVER_COMBINED.search(fact.text) for fact in facts)
    offerable = [
        rule for rule in rules if not rule.fact.internal and not rule.is_ceiling and rule.covers(lines)
    ]
    for rule in sorted(offerable, key=lambda rule: rule.needs_a_person):
        # The rep's own lower price takes the place of a discount.
        covered = [line for line in rule.covers(lines) if not line.is_below_list]
        decision = decisions.get(rule.id)
        if not covered:
            continue
        chosen = rule.needs_a_person and decision is not None and decision.action == "set"
        withdrawn = decision is not None and decision.action == "remove"
        earned = not (withdrawn or rule.needs_a_person or result.touches(covered))
        if rule.is_met(lines, months) and (chosen or earned):
            forbidden = exclusive and result.touches(covered)
            discount = _described(rule, result, covered, months, currency, decision)
            result.applied.append(discount.model_copy(update={"needs_approval": forbidden}))
            if forbidden:
                result.questions.append(
                    f"The facts say that discounts are not combined; `price remove {rule.id}`?"
                )
        elif not rule.band and (withdrawn or rule.needs_a_person or not rule.is_met(lines, months)):
            term = max(months, rule.term_months or 0)
            result.offers.append(_described(rule, Discounts(), covered, term, currency, None))


def _described(
    rule: Rule,
    ledger: Discounts,
    lines: Sequence[LineItem],
    months: int,
    currency: str | None,
    decision: PriceDecision | None,
) -> Discount:
    first_year_only = bool(_FIRST_YEAR.search(rule.words))
    base = ledger.net(lines, min(months, 12) if first_year_only else months)
    amount = ledger.take(rule.percent, lines, months, first_year_only=first_year_only)
    name = "Set-up waived" if rule.percent == 100 else f"{format_number(rule.percent)}% discount"
    condition = (
        f"on a {rule.term_months}-month term" if rule.term_months and not rule.needs_a_person else None
    )
    return Discount(
        id=rule.id,
        description=name + " in the first year" * first_year_only,
        percent=rule.percent,
        amount=amount,
        condition=condition or condition_in(rule.words) or rule.words,
        working=working_of(rule.percent, base, amount, currency),
        inputs=Inputs(facts=(rule.fact.id,), set_by=decision.actor if decision else None),
    )


def working_of(percent: Decimal, base: Decimal, amount: Decimal, currency: str | None) -> str:
    return f"{format_number(percent)}% of {format_money(base, currency)} = {format_money(amount, currency)}"


def _counts(line: LineItem, band: Band) -> bool:
    if band.unit in (None, "units"):
        return line.unit is not None or line.quantity > 1
    return same_unit(line.unit or line.description, band.unit or "")
