"""How the simulated rep settles a price. It knows the order and the sheet, and never types a price."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Literal

from deal_agent.catalogue.model import Catalogue
from deal_agent.catalogue.store import catalogue_for
from deal_agent.checking import carry_out
from deal_agent.checking.actions import can_carry_out
from deal_agent.errors import DealAgentError
from deal_agent.pricing import Pricing
from deal_agent.pricing.decisions import show_price
from deal_agent.remedies import Action, Argument, Remedy
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from evals.bench import Bench
from evals.keys import OrderKey
from evals.scorecard.lines import Meant, amounts_of, is_in_the_working, lines_covered, lines_meant, numbers_in

Outcome = Literal["right", "asked", "wrong"]


def outcome_of(pricing: Pricing, currency: str | None, total: Decimal | None) -> Outcome:
    """Two numbers are compared, and no text is read. A price that says it is incomplete has asked."""
    if not pricing.complete:
        return "asked"
    return "right" if (pricing.currency, pricing.total) == (currency, total) else "wrong"


class KeyedOrder:
    def __init__(self, bench: Bench, workspace: Workspace, deal: str, key: OrderKey) -> None:
        self._bench, self._workspace, self._deal, self._key = bench, workspace, deal, key
        self._corrected: list[Remedy] = []
        self._meant: dict[object, Meant] = {}

    def next_correction(self, pricing: Pricing) -> Remedy | None:
        """Each is made once, and none after the total is right."""
        if (pricing.currency, pricing.total) == (self._key.currency, self._key.total):
            return None
        correction = next((each for each in self._corrections(pricing) if each not in self._corrected), None)
        self._corrected += filter(None, [correction])
        return correction

    def choices(self, todo: Todo) -> list[Remedy]:
        """Those that bring the price nearest to the key come first."""
        offered = [each for choice in todo.choices if can_carry_out(choice) for each in self._typed(choice)]
        return sorted(offered, key=self._distance_after) if offered[1:] else offered

    def _corrections(self, pricing: Pricing) -> Iterator[Remedy]:
        if not self._key.lines:
            return
        deal, catalogue = {"deal": self._deal}, self._catalogue(self._workspace)
        if (listed := (catalogue.items, catalogue.offers)) not in self._meant:
            self._meant[listed] = lines_meant(self._key, catalogue)
        meant, sold = self._meant[listed], {line.id: line for line in pricing.lines}
        items = {each.id: each.value for each in catalogue.items}
        plans = [each for each in meant.lines if items[each.id].role == "plan"]
        for wanted in meant.lines:
            line = sold.get(wanted.id)
            if not line or line.quantity != wanted.quantity or (wanted.per and line.period != wanted.per):
                given: dict[str, Argument] = {**deal, "name": wanted.id, "quantity": f"{wanted.quantity:f}"}
                given |= {"beside": True} if len(plans) > 1 else {}
                given |= {"period": wanted.per} if wanted.per else {}
                yield Remedy(f"Put in {given['quantity']} of {items[wanted.id].name}", Action.ADD_LINE, given)
        length = f"{meant.weeks} weeks" if meant.weeks else str(self._key.months or pricing.term_months)
        if pricing.per_year and length != str(pricing.term_months):
            label = f"Make it {length}{' months' * (not meant.weeks)}"
            yield Remedy(label, Action.SET_CONTRACT_LENGTH, {**deal, "length": length})
        for id_ in sold.keys() & items.keys() - {each.id for each in meant.lines}:
            # A line that was not found may be there under another name, at its price in the working.
            is_spare = meant.is_whole and items[id_].role != "required"
            if is_spare or not (items[id_].share or is_in_the_working(items[id_], self._key)):
                yield Remedy(f"Take out {items[id_].name}", Action.REMOVE_LINE, {**deal, "name": id_})

    def _typed(self, choice: Remedy) -> list[Remedy]:
        """With whatever it asks for filled in, in each way that the key allows."""
        if not choice.asks:
            return [choice]
        answers = self._answers(choice) if len(choice.asks) == 1 else []
        typed = [replace(choice, arguments={**choice.arguments, choice.asks[0]: e}, asks=()) for e in answers]
        # Nobody gives a discount because it brings a total nearer to the truth.
        return [e for e in typed if e.action is not Action.GIVE_DISCOUNT or self._is_right(*self._after(e))]

    def _answers(self, choice: Remedy) -> Sequence[Argument]:
        """What a rep knows of the order. No figure of the price list is among them."""
        key, catalogue = self._key, self._catalogue(self._workspace)
        numbers = numbers_in(key.working)
        match choice.asks[0]:
            case "currency":
                return [key.currency or ""]
            case "length":
                return [str(key.months)] * bool(key.months)
            case "percent":
                offered = {each.value.percent for each in catalogue.offers}
                return [
                    f"{each:f}" for each in numbers if f"{each:f}%" in key.working and each not in offered
                ]
            case "quantity":
                prices = {amount for each in catalogue.items for amount in amounts_of(each.value)}
                counts = [Decimal(1), *(each.quantity for each in key.lines)]
                counts += [each for each in numbers if each not in prices]
                return [str(int(each)) for each in dict.fromkeys(counts) if each == int(each)]
            case "on":
                pricing = show_price(self._workspace, self._deal)
                return lines_covered(str(choice.arguments["name"]), key, catalogue, pricing)
        return []

    def _after(self, choice: Remedy) -> tuple[Pricing | None, Catalogue]:
        """A real rep knows what each choice means for their own list. This one tries it on a copy."""
        with self._bench.copy(self._workspace) as trial:
            try:
                carry_out(trial, choice)
            except DealAgentError:
                return None, Catalogue()
            return show_price(trial, self._deal), self._catalogue(trial)

    def _is_right(self, pricing: Pricing | None, catalogue: Catalogue) -> bool:
        """As it is, or once a discount is on the lines that it is meant for."""
        if pricing is None or pricing.currency != self._key.currency:
            return False
        covered = (lines_covered(each.id, self._key, catalogue, pricing) for each in pricing.discounts)
        return pricing.total == self._key.total or any(covered)

    def _distance_after(self, choice: Remedy) -> tuple[bool, int, bool, Decimal, int]:
        pricing, catalogue = self._after(choice)
        if pricing is None:
            return True, 0, True, Decimal(0), 0
        items, is_right = catalogue.items, self._is_right(pricing, catalogue)
        priced = (e.value for e in items if any(p.currency == self._key.currency for p in e.value.prices))
        return (
            False,
            -len(items) - 1 if is_right else -sum(is_in_the_working(each, self._key) for each in priced),
            pricing.currency != self._key.currency,
            abs((pricing.total or Decimal(0)) - (self._key.total or Decimal(0))),
            sum(todo.blocking for todo in pricing.todos),
        )

    def _catalogue(self, workspace: Workspace) -> Catalogue:
        return catalogue_for(workspace, workspace.memory.deals.get(self._deal))
