"""What the calls say about the price list, as the order model hears it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from deal_agent.catalogue.model import Catalogue, Item, Price
from deal_agent.catalogue.vocabulary import counts_alike
from deal_agent.pricing.order import Wanted
from deal_agent.reader.embedding import Embedder
from deal_agent.reader.orders.model import HeardItem, HeardOrder, OrderModel, OrderReader
from deal_agent.reader.orders.offered import Offered
from deal_agent.reader.orders.speech import Place, Sentence, Turn, sentences_in
from deal_agent.terms.model import Terms
from deal_agent.todos import Todo
from memory import DealState, Evidence, Span
from memory.readings import quote_from

SURE = 0.75
"""Whatever has less chance than this, and could change the total, is asked."""

_LONG = 40  # sentences


@dataclass(frozen=True)
class Doubt:
    """Something that a reader heard, which may change the total."""

    todo: Todo
    key: str
    """It names this doubt, on this evidence, so that a later call can raise it again."""
    line: str | None = None
    """A line that has to be confirmed by name. With none, confirming the whole price settles it."""
    otherwise: tuple[Wanted, ...] = ()
    """The line as each other answer would have it, where known. It matters only if one moves the total."""


@dataclass(frozen=True, eq=False)
class Listed:
    id: str
    item: Item
    price: Price | None
    """In the deal's currency, where it has one."""

    @property
    def unit(self) -> str | None:
        return self.price.unit if self.price else None

    @property
    def recurs(self) -> bool:
        return self.price is not None and self.price.period != "once"

    @property
    def is_implied(self) -> bool:
        """It follows from another item, whose name it may bear, and nobody asks for it."""
        is_a_fee = self.item.role == "required" and bool(self.item.goes_with)
        return is_a_fee and (self.item.for_each or self.unit is None)

    @property
    def offered(self) -> Offered:
        if self.price is None:
            return Offered(self.item.name, self.item.role)
        price, unit = self.price, "" if self.unit == "unit" else self.unit or ""
        unit = f"dollar of {unit}" if price.is_a_percentage else unit
        return Offered(self.item.name, self.item.role, price.period, unit, price.holds, bool(price.included))


@dataclass(frozen=True)
class Hearing:
    state: DealState
    catalogue: Catalogue
    terms: Terms
    currency: str | None
    reader: Callable[[], OrderReader] = field(default=OrderModel)
    embedder: Callable[[], Embedder | None] = lambda: None

    @cached_property
    def items(self) -> list[Listed]:
        return [Listed(each.id, each.value, self._price_of(each.value)) for each in self.catalogue.items]

    @cached_property
    def order(self) -> HeardOrder:
        offered = tuple(each.offered for each in self._asked_for)
        return self.reader().hear(self._turns, offered) if offered else HeardOrder(items=())

    @cached_property
    def sentences(self) -> list[Sentence]:
        return sentences_in(self._turns)

    @property
    def is_long(self) -> bool:
        """In long calls the model is far less often right."""
        return len(self.sentences) > _LONG

    @property
    def is_pieced_together(self) -> bool:
        """The calls are long, or the model had to choose among items across several of them."""
        choice = [each for each in self.items if each.item.role != "required"]
        return self.is_long or (len(self.state.calls) > 1 and len(choice) > 1)

    def of(self, item: Listed) -> HeardItem:
        return self._heard.get(item, HeardItem())

    def evidence(self, place: Place | None) -> Evidence | None:
        if place is None:
            return None
        call = self.state.calls[place.call]
        return quote_from(call, Span(call.id, place.turn, place.start, place.end))

    def count_of(self, unit: str) -> Decimal | None:
        """How many of something they have: by the deal's terms, or else by the buyer's last word."""
        held = (each.value for each in (*self.terms.quantities, *self.terms.sizes))
        pairs = (pair for each in reversed(self.sentences) if each.is_buyers for pair in pairwise(each.words))
        counts = [(each.amount, each.unit) for each in held]
        counts += [(first.number, second.text) for first, second in pairs if first.number]
        return next((amount for amount, noun in counts if counts_alike(noun, unit)), None)

    @cached_property
    def _asked_for(self) -> list[Listed]:
        return [each for each in self.items if not each.is_implied]

    @cached_property
    def _heard(self) -> dict[Listed, HeardItem]:
        return dict(zip(self._asked_for, self.order.items, strict=True))

    @cached_property
    def _turns(self) -> tuple[Turn, ...]:
        return tuple(
            Turn(index, number, call.side_of(number) != "seller", turn.text)
            for index, call in enumerate(self.state.calls)
            for number, turn in enumerate(call.turns)
        )

    def _price_of(self, item: Item) -> Price | None:
        in_the_currency = (each for each in item.prices if each.currency == self.currency)
        return next(in_the_currency, next(iter(item.prices), None))


def heard_in(said: Evidence | None) -> str:
    return f" {said.person or 'Someone'} said “{said.quote}” ({said.citation})." if said else ""
