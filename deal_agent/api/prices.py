"""What is sold, on which terms, and for how much."""

from collections.abc import Sequence

from deal_agent.api.arguments import Day, File, Number, sources_of, text_of
from deal_agent.api.base import Base
from deal_agent.catalogue.adding import add_and_read
from deal_agent.catalogue.editing import add_stage, confirm_items
from deal_agent.catalogue.listing import PriceList, list_prices
from deal_agent.errors import public_errors
from deal_agent.facts.audience import share_facts, unshare_facts
from deal_agent.pricing import Pricing, alternative_decisions
from deal_agent.pricing import decisions as price
from deal_agent.terms import confirm_terms, set_terms, show_terms
from deal_agent.terms.model import Terms
from memory.facts import Fact


class Prices(Base):
    @public_errors()
    def add_facts(
        self, *files: File, deal: str | None = None, replaces: str | None = None, separate: bool = False
    ) -> list[Fact]:
        """Approve the statements in product sheets, for every deal or for one. Returns those that are new.

        Where a sheet may be a revision of another, `replaces` names that one, or `separate` says no.
        """
        added = add_and_read(
            self._workspace, sources_of(files), deal=deal, replaces=replaces, separate=separate
        )
        return [fact for sheet in added.sheets for fact in sheet.added]

    @public_errors()
    def share_facts(self, *facts: str) -> list[Fact]:
        """Let customers read facts that hold a sum."""
        return share_facts(self._workspace, facts)

    @public_errors()
    def unshare_facts(self, *facts: str) -> list[Fact]:
        return unshare_facts(self._workspace, facts)

    @public_errors()
    def price_list(self, deal: str | None = None) -> PriceList:
        """The items that were read from the sheets, and what is still to decide about them."""
        return list_prices(self._workspace, deal)

    @public_errors()
    def confirm_items(self, *items: str, deal: str | None = None) -> None:
        confirm_items(self._workspace, items, deal)

    @public_errors()
    def add_stage(self, name: str, takes: str, *, after: str | None = None, deal: str | None = None) -> None:
        """A step between signature and go-live. It follows the others, unless `after` names one."""
        add_stage(self._workspace, name, takes=takes, after=after, deal=deal)

    @public_errors()
    def terms(self, deal: str) -> Terms:
        """The buyer's budget, deadline, quantities and contract length."""
        return show_terms(self._workspace, deal)

    @public_errors()
    def set_terms(
        self,
        deal: str,
        *,
        budget: Number | None = None,
        per: str | None = None,
        deadline: Day | None = None,
        quantities: Sequence[str] = (),
        months: int | str | None = None,
    ) -> Terms:
        """A quantity is a number and what it counts, as in "40 vans"."""
        day = self._workspace.day(deadline)
        return set_terms(
            self._workspace,
            deal,
            budget=text_of(budget),
            per=per,
            deadline=day and day.isoformat(),
            quantity=quantities,
            months=text_of(months),
        )

    @public_errors()
    def confirm_terms(self, deal: str, *which: str) -> Terms:
        """Those named, such as "deadline", or else all."""
        return confirm_terms(self._workspace, deal, which)

    @public_errors()
    def price(self, deal: str) -> Pricing:
        return price.show_price(self._workspace, deal)

    @public_errors()
    def confirm_price(self, deal: str, *lines: str) -> Pricing:
        return price.confirm_price(self._workspace, deal, lines)

    @public_errors()
    def add_line(
        self,
        deal: str,
        name: str,
        *,
        quantity: Number | None = None,
        amount: Number | None = None,
        unit: str | None = None,
        period: str | None = None,
        currency: str | None = None,
        beside: bool = False,
    ) -> Pricing:
        """An item of the price list, or with `amount` a price of your own."""
        return price.add_line(
            self._workspace,
            deal,
            name,
            quantity=quantity,
            amount=amount,
            unit=unit,
            period=period,
            currency=currency,
            beside=beside,
        )

    @public_errors()
    def remove_line(self, deal: str, name: str) -> Pricing:
        return price.remove_line(self._workspace, deal, name)

    @public_errors()
    def give_discount(self, deal: str, discount: Number) -> Pricing:
        """A percentage, a sum such as "500 USD", "2 months free", or an offer's id."""
        return price.give_discount(self._workspace, deal, discount)

    @public_errors()
    def set_coverage(self, deal: str, name: str, *on: str) -> Pricing:
        """Say which lines a discount, or a fee that is a percentage of other lines, is on."""
        return price.set_coverage(self._workspace, deal, name, on=on)

    @public_errors()
    def approve_discount(self, deal: str, *, by: str | None = None) -> Pricing:
        return price.approve_discount(self._workspace, deal, by=by)

    @public_errors()
    def add_option(
        self,
        deal: str,
        name: str,
        *,
        items: Sequence[str] = (),
        without: Sequence[str] = (),
        term: int | str | None = None,
        discount: Number | None = None,
    ) -> Pricing:
        """Offer the deal's price with these changes beside it. An item is "NAME" or "NAME=QUANTITY"."""
        found = alternative_decisions.add_option(
            self._workspace, deal, name, items=items, without=without, term=term, discount=text_of(discount)
        )
        return next(
            each.pricing
            for each in found.options
            if (each.name or "").casefold() == " ".join(name.split()).casefold()
        )

    @public_errors()
    def set_tax(self, deal: str, percent: Number, *, name: str | None = None) -> Pricing:
        return price.set_tax(self._workspace, deal, percent, name=name)
