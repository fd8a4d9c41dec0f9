"""A deal's price: the rep's decisions, then what the calls suggest, put to `price`."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import Self

from deal_agent.catalogue.model import Catalogue, Item
from deal_agent.catalogue.store import catalogue_for
from deal_agent.catalogue.sums import currency_meant
from deal_agent.errors import RefusedError
from deal_agent.limits import Bound, Changes, Concession
from deal_agent.playbook import bounds_for
from deal_agent.pricing.arguments import check_credit, months_in
from deal_agent.pricing.bounds import bounds_in
from deal_agent.pricing.concessions import about_concessions
from deal_agent.pricing.decided_lines import DecidedLines
from deal_agent.pricing.model import Pricing
from deal_agent.pricing.order import (
    APPROVED,
    DISCOUNT,
    PAYMENT,
    SEEN,
    TAX,
    TERM,
    WEEKS,
    Order,
    Tax,
    Wanted,
)
from deal_agent.pricing.released import carried_over
from deal_agent.pricing.suggest.doubts import currency_heard, doubts_about
from deal_agent.pricing.suggest.hearing import Doubt, Hearing
from deal_agent.pricing.suggest.lines import Suggestion, suggest_lines
from deal_agent.pricing.totals import price
from deal_agent.reader.embedding import Embedder
from deal_agent.reader.orders.model import OrderModel, OrderReader
from deal_agent.remedies import Action, Remedy
from deal_agent.suggestions import Suggested
from deal_agent.terms import terms_of
from deal_agent.terms.model import Budget, Terms
from deal_agent.workspace import Workspace
from memory import DealState, Evidence
from memory.price_decisions import PriceDecision, PriceDecisions


def price_deal(
    workspace: Workspace,
    state: DealState,
    *,
    bounds: Sequence[Bound] | None = None,
    changes: Changes | None = None,
    lifted: Collection[str] = (),
) -> Pricing:
    """With no `bounds`, the playbook's hold. `lifted` names the rules and clauses that are overridden.

    A standing decision beyond a bound is brought within it. `changes` beyond one are refused.
    """
    quote = Quote.load(workspace, state, bounds, lifted)
    if changes:
        quote = replace(quote, changes=changes)
        if changes.discount:
            check_credit(changes.discount, quote.pricing)
        quote.refuse_breach(_subjects_of(changes))
    return quote.pricing


def breaches(
    workspace: Workspace, state: DealState, changes: Changes, *, bounds: Sequence[Bound] | None = None
) -> tuple[Bound, ...]:
    """Every bound, from a rule or a confirmed clause, that these changes would break."""
    return replace(Quote.load(workspace, state, bounds), changes=changes).broken_by(_subjects_of(changes))


@dataclass(frozen=True)
class Quote:
    """One reckoning of a deal's price, with the parts that a person decides on."""

    state: DealState
    catalogue: Catalogue
    terms: Terms
    decisions: Mapping[str, PriceDecision]
    bounds: tuple[Bound, ...] = ()
    changes: Changes = field(default_factory=Changes)
    embedder: Callable[[], Embedder | None] = lambda: None
    reader: Callable[[], OrderReader] = field(default=OrderModel)
    named_currency: str | None = None
    """One that a person is choosing now."""

    @classmethod
    def load(
        cls,
        workspace: Workspace,
        state: DealState,
        bounds: Sequence[Bound] | None = None,
        lifted: Collection[str] = (),
    ) -> Self:
        catalogue = catalogue_for(workspace, state.deal)
        every = [*(bounds_for(workspace, state.deal) if bounds is None else bounds), *bounds_in(catalogue)]
        decisions = PriceDecisions(workspace.database).standing(state.deal.id)
        return cls(
            state,
            catalogue,
            terms_of(workspace, state),
            carried_over(decisions, catalogue),
            tuple(each for each in every if each.source not in lifted),
            embedder=lambda: workspace.embedder,
            reader=lambda: workspace.order_reader,
        )

    def after(self, *decisions: PriceDecision) -> "Quote":
        return replace(self, decisions={**self.decisions, **{each.subject: each for each in decisions}})

    def broken_by(self, subjects: Collection[str]) -> tuple[Bound, ...]:
        """Only the tightest bound shows in a price, so each is set aside in turn to find the next."""
        broken: list[Bound] = []
        while True:
            rest = [each for each in self.bounds if each not in broken]
            enforced = price(self.catalogue, replace(self.order, budget=None), rest).enforced
            sources = {each.source for each in enforced if each.subject in subjects}
            if not sources:
                return tuple(broken)
            broken += [each for each in rest if each.source in sources]

    def refuse_breach(self, subjects: Collection[str]) -> None:
        if broken := self.broken_by(subjects):
            is_a_clause = any(each.id == broken[0].source for each in self.catalogue.clauses)
            see = (
                Remedy("See the price list", Action.LIST_ITEMS)
                if is_a_clause
                else Remedy("See the rules", Action.LIST_RULES)
            )
            rules = " and ".join(dict.fromkeys(each.words for each in broken))
            raise RefusedError(
                f"That goes beyond a limit: {rules.rstrip('.')}. Stay within it, or change the limit.", see
            )

    @cached_property
    def items(self) -> dict[str, Suggested[Item]]:
        return {each.id: each for each in self.catalogue.items}

    @cached_property
    def chosen(self) -> dict[str, PriceDecision]:
        """The lines that a person put in or confirmed."""
        return {key: each for key, each in self.decisions.items() if each.is_a_line}

    @cached_property
    def currency(self) -> str | None:
        listed = Counter(each.currency for item in self.catalogue.items for each in item.value.prices)
        # A line at the list's price follows the list, if that turns out to be in another currency.
        kept = (e for e in self.chosen.values() if e.price is not None or e.currency in listed or not listed)
        decided = [*(each.currency for each in kept), self.named_currency]
        theirs = currency_heard(self.state, self.terms, listed)
        return next(filter(None, [*decided, theirs, *(each for each, _ in listed.most_common())]), None)

    @cached_property
    def hearing(self) -> Hearing:
        return Hearing(self.state, self.catalogue, self.terms, self.currency, self.reader, self.embedder)

    @cached_property
    def suggestion(self) -> Suggestion:
        return suggest_lines(
            self.hearing,
            {key: _how_many(each) for key, each in self.chosen.items()},
            frozenset({*self._removed, *self._seen} - self.chosen.keys()),
        )

    @cached_property
    def order(self) -> Order:
        """With no doubts yet, since some come from the price itself."""
        heard = {each.id: each for each in self.suggestion.lines}
        own = [
            Wanted(key) for key, each in self.chosen.items() if key not in heard and each.price is not None
        ]
        months, weeks, is_confirmed = self._length(heard.keys())
        tax, given = self._standing(TAX), self._standing(DISCOUNT)
        concession = (
            Concession(percent=given.percent, sum_off=given.price, free_months=given.months)
            if given
            else None
        )
        approvals = {
            key.removeprefix(APPROVED): each
            for key, each in self.decisions.items()
            if key.startswith(APPROVED)
        }
        approved = {key: each.percent or Decimal(each.months or 0) for key, each in approvals.items()}
        if self.changes.approved:
            approved |= {DISCOUNT: Decimal(100)} if self.changes.discount else {}
            approved |= {TERM: Decimal(self.changes.months)} if self.changes.months else {}
        return Order(
            deal=self.state.deal.name,
            currency=self.currency,
            lines=tuple(self._decided.line(each) for each in (*heard.values(), *own)),
            months=months,
            weeks=weeks,
            months_confirmed=is_confirmed,
            payment_days=self.changes.payment_days,
            concession=self.changes.discount or concession,
            discounted=given.lines if given and not self.changes.discount else (),
            accepted=frozenset(each.id for each in self.catalogue.offers if self._standing(each.id)),
            removed=self._removed,
            seen=self._seen,
            is_released=bool(self.chosen) and all(each.is_released for each in self.chosen.values()),
            is_pieced_together=bool(heard.keys() - self.chosen.keys()) and self.hearing.is_pieced_together,
            approved=approved,
            decided_by={key: each.actor for key, each in self.decisions.items()},
            tax=Tax(tax.description or "tax", tax.percent) if tax and tax.percent is not None else None,
            budget=self._budget,
        )

    @cached_property
    def doubts(self) -> list[Doubt]:
        """Those that nobody has settled."""
        so_far = price(self.catalogue, replace(self.order, budget=None), self.bounds)
        doubts = [*self.suggestion.doubts, *doubts_about(so_far, self.order, self.hearing)]
        doubts += about_concessions(self.state, self.catalogue, self.order, so_far, self.embedder())
        is_confirmed = bool(so_far.lines) and all(line.confirmed for line in so_far.lines)
        if is_confirmed and self.order.is_released:
            # The version that confirmed it kept no record of what was heard and set aside.
            doubts = [each for each in doubts if each.line in self.chosen]
        return [
            each
            for each in doubts
            if each.key not in self._seen and each.todo.subject not in self._removed
            if not each.otherwise or any(self._total_with(line) != so_far.total for line in each.otherwise)
        ]

    def _total_with(self, line: Wanted) -> Decimal | None:
        lines = (*(each for each in self.order.lines if each.id != line.id), line)
        return price(self.catalogue, replace(self.order, lines=lines, budget=None), self.bounds).total

    @cached_property
    def pricing(self) -> Pricing:
        unsettled = (
            *self.catalogue.todos,
            *self._decided.changes(self.suggestion.lines),
            *(each.todo for each in self.doubts),
        )
        pricing = price(self.catalogue, replace(self.order, doubts=unsettled), self.bounds)
        fit = pricing.budget
        if fit and fit.inputs.evidence:
            fit = fit.model_copy(update={"objection": objection_quoting(self.state, fit.inputs.evidence[0])})
        return pricing.model_copy(
            update={"budget": fit, "uncounted": (*pricing.uncounted, *self.suggestion.uncounted)}
        )

    @cached_property
    def _decided(self) -> DecidedLines:
        return DecidedLines(
            Order(self.state.deal.name, self.currency), self.items, self.chosen, self._standing(TAX)
        )

    @cached_property
    def _removed(self) -> frozenset[str]:
        return frozenset(key for key, each in self.decisions.items() if each.action == "remove")

    @cached_property
    def _seen(self) -> frozenset[str]:
        return frozenset(key.removeprefix(SEEN) for key in self.decisions if key.startswith(SEEN))

    @property
    def _budget(self) -> Suggested[Budget] | None:
        budget = self.terms.budget
        if not (budget and budget.origin and (said := budget.origin.evidence)):
            return budget
        currency = currency_meant(budget.value.currency, said.quote, self.currency)
        return budget.model_copy(update={"value": budget.value.model_copy(update={"currency": currency})})

    def _standing(self, subject: str) -> PriceDecision | None:
        decision = self.decisions.get(subject)
        return decision if decision and decision.action == "set" else None

    def _length(self, sold: Collection[str]) -> tuple[int | None, int | None, bool]:
        """Months, weeks, and whether a person gave them."""
        length, decided = self.terms.length, self._standing(WEEKS)
        if self.changes.months:
            return self.changes.months, None, True
        if length and length.is_confirmed:
            months = length.value.months
            return months, decided.weeks if decided and decided.months == months else None, True
        periods = {each.period for key in sold for each in self.items[key].value.prices}
        periods |= {each.per for each in self.suggestion.lines if each.per}
        heard = self.hearing.order.lengths[0]
        if heard.value and heard.in_weeks and ("week" in periods or not length):
            return months_in(int(heard.value)), int(heard.value) if "week" in periods else None, False
        return length.value.months if length else int(heard.value or 0) or None, None, False


def objection_quoting(state: DealState, said: Evidence) -> str | None:
    kept = (each for each in state.objections if each.status != "dismissed")
    return next((each.id for each in kept if any(m.span.overlap(said.span) for m in each.mentions)), None)


def _how_many(line: PriceDecision) -> Decimal | None:
    """One sum that a rep typed is for as many as were heard."""
    return line.quantity if line.price is None else line.heard or line.quantity or Decimal(1)


def _subjects_of(changes: Changes) -> set[str]:
    asked = {DISCOUNT: changes.discount, TERM: changes.months, PAYMENT: changes.payment_days}
    return {subject for subject, value in asked.items() if value is not None}
