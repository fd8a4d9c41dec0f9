"""Prices a deal from the price list, the calls and the rep's decisions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal

from deal_agent.facts.quantities import Quantity
from deal_agent.facts.sizes import deal_sizes, size_in
from deal_agent.pricing.budget import budget_fit, stated_budget
from deal_agent.pricing.discounts import apply_discounts
from deal_agent.pricing.lines import Charge, NoRateError, line_of, plural, price_item
from deal_agent.pricing.model import Inputs, LineItem, Period, Pricing
from deal_agent.pricing.money import format_number
from deal_agent.pricing.price_list import Item, minimum_term, read_price_list
from deal_agent.pricing.suggestions import suggest_items
from deal_agent.workspace import Workspace
from memory import DealState
from memory.facts import Fact
from memory.price_decisions import PriceDecision, PriceDecisions

TERM = "term"
USUAL_TERM_MONTHS = 12


def price_deal(workspace: Workspace, state: DealState, facts: Sequence[Fact]) -> Pricing:
    return Quotation(state, facts, PriceDecisions(workspace.database).standing(state.deal.id)).pricing()


class Quotation:
    """One reckoning of a deal's price, with the parts that the `price` commands decide on."""

    def __init__(
        self, state: DealState, facts: Sequence[Fact], decisions: Mapping[str, PriceDecision]
    ) -> None:
        self.state, self.facts, self.decisions = state, facts, decisions
        self.items = {item.id: item for item in read_price_list(facts)}
        self._sizes = deal_sizes(state)
        self._budget = stated_budget(state)
        self._set = {
            key: each for key, each in decisions.items() if key.startswith("l-") and each.action == "set"
        }
        self._questions: list[str] = []
        self.currency = self._currency()
        self.selling = self._items_sold()
        self.months = self._term()
        self.lines = self._lines()

    def heard(self, item: Item) -> Quantity | None:
        return size_in(item.sized_by, self._sizes) if item.sized_by else None

    def pricing(self) -> Pricing:
        lines, months = self.lines, self.months
        pricing = Pricing(
            deal=self.state.deal.name,
            currency=self.currency,
            term_months=months,
            term_confirmed=TERM in self.decisions,
        )
        if not lines:
            return pricing.model_copy(update={"questions": tuple(self._questions or [self._what_is_sold()])})
        discounts = apply_discounts(lines, self.facts, self.decisions, months, self.currency)
        recurring = [line for line in lines if line.period != "once"]
        pricing = pricing.model_copy(
            update={
                "lines": tuple(lines),
                "discounts": tuple(discounts.applied),
                "offers": tuple(discounts.offers),
                "one_off": discounts.net([line for line in lines if line.period == "once"], months),
                "per_year": discounts.net(recurring, 12, later_years=months > 12),
                "first_year": discounts.net(lines, min(months, 12)),
                "total": discounts.net(lines, months),
                "complete": not self._questions,
            }
        )
        # Part of a price says nothing about whether the whole fits.
        fit, about_budget = budget_fit(self._budget, pricing) if pricing.complete else (None, [])
        unconfirmed = ["Are the suggested lines right? `price confirm` confirms them."]
        questions = [*self._questions, *discounts.questions, *about_budget]
        questions += [] if all(line.confirmed for line in lines) else unconfirmed
        return pricing.model_copy(update={"budget": fit, "questions": tuple(questions)})

    def _currency(self) -> str | None:
        decided = [each.currency for each in self._set.values() if each.currency]
        listed = Counter(item.currency for item in self.items.values() if item.currency)
        theirs = [self._budget.figure.unit] if self._budget and self._budget.figure.unit in listed else []
        return next(iter([*decided, *theirs, *(code for code, _ in listed.most_common())]), None)

    def _items_sold(self) -> list[Item]:
        chosen = [item for key, item in self.items.items() if key in self._set]
        in_currency = [item for item in self.items.values() if item.currency in (self.currency, None)]
        suggestion = suggest_items(self.state, in_currency, self._sizes, chosen)
        typed_by_hand = any(
            each.price is not None and key not in self.items for key, each in self._set.items()
        )
        self._questions += [] if typed_by_hand else suggestion.questions
        suggested = [item for item in suggestion.items if item.id not in self.decisions]
        return [item for item in self.items.values() if item in chosen or item in suggested]

    def _term(self) -> int:
        least = minimum_term(self.facts)
        if (decided := self.decisions.get(TERM)) and decided.months:
            if least and decided.months < least[0]:
                self._questions.append(
                    f"Who approved a term of {decided.months} months? "
                    f"{least[1].id} sets a minimum of {least[0]}."
                )
            return decided.months
        needed = [min(rate.term_months or 0 for rate in item.rates) for item in self.selling]
        return max([USUAL_TERM_MONTHS, least[0] if least else 0, *needed])

    def _lines(self) -> list[LineItem]:
        lines = [self._listed_line(item) for item in self.selling]
        for key, decision in self._set.items():
            if key in self.items:
                continue
            if decision.price is None:
                self._questions.append(
                    f"What replaces {decision.description}? It has left the price list; "
                    f"`price remove {key}` drops it."
                )
            else:
                lines.append(self._typed_line(decision, decision.price))
        return sorted(filter(None, lines), key=lambda line: line.period == "once")

    def _listed_line(self, item: Item) -> LineItem | None:
        decision, heard = self._set.get(item.id), self.heard(item)
        if decision and decision.price is not None:
            return self._typed_line(decision, decision.price)
        quantity = decision.quantity if decision else heard.amount if heard else None
        if quantity is None and item.sized_by:
            self._questions.append(
                f"How many {plural(item.sized_by)} is {item.name} for? "
                f"`price add {item.id} --quantity N` sets it."
            )
            return None
        said = (heard.evidence,) if heard and heard.evidence and heard.amount == quantity else ()
        try:
            return price_item(
                item,
                quantity or Decimal(1),
                self.months,
                period=decision.period if decision else period_of_use(item, heard),
                inputs=Inputs(evidence=said, set_by=decision.actor if decision else None),
                confirmed=decision is not None and self._still_stands(decision, item, heard),
            )
        except NoRateError as error:
            self._questions.append(
                f"What does {item.name} cost here? {str(error).capitalize()}; "
                f"`price add {item.id} --price AMOUNT` sets one."
            )
            return None

    def _still_stands(self, decision: PriceDecision, item: Item, heard: Quantity | None) -> bool:
        if decision.listed != tuple(rate.amount for rate in item.rates):
            self._questions.append(
                f"Is the new list price of {item.name} right for them? `price confirm` accepts it."
            )
        elif heard and heard.amount not in (decision.heard, decision.quantity):
            self._questions.append(
                f"They now say {format_number(heard.amount)} {plural(item.sized_by or 'unit')}; "
                f"should {item.name} follow? `price add {item.id}` takes that figure, and `price confirm` "
                "keeps yours."
            )
        else:
            return True
        return False

    def _typed_line(self, decision: PriceDecision, price: Decimal) -> LineItem:
        charge = Charge(decision.quantity or Decimal(1), price, decision.unit)
        name, period = decision.description or "", decision.period or "once"
        line = line_of(decision.subject, name, [charge], period, self.months, self.currency)
        return line.model_copy(update={"confirmed": True, "inputs": Inputs(set_by=decision.actor)})

    def _what_is_sold(self) -> str:
        if self.items:
            return "What are they buying? `price list` shows the items, and `price add NAME` puts one in."
        return (
            "What does it cost? `facts add FILE` reads a price list; `price add NAME --price N` sets a line."
        )


def period_of_use(item: Item, heard: Quantity | None) -> Period:
    """ "$0.05 per invoice" recurs when the buyer has "9,000 invoices a month"."""
    if item.period == "once" and item.unit and heard and heard.per in ("month", "year"):
        return "month" if heard.per == "month" else "year"
    return item.period
