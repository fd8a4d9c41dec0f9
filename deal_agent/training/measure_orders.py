"""Measures the order reader alone, on lists that were read perfectly."""

from collections import Counter
from collections.abc import Iterator, Sequence

from deal_agent.pricing.suggest.hearing import SURE
from deal_agent.reader.orders.model import HeardOrder, OrderReader
from deal_agent.reader.orders.offered import PERIODS
from deal_agent.training.order_examples import LabelledOrder


def measure_orders(reader: OrderReader, orders: Sequence[LabelledOrder]) -> str:
    outcomes = Counter[str]()
    for order in orders:
        is_right, chances = zip(*_decisions(order, reader.hear(order.turns, (*order.items,))), strict=True)
        outcomes[
            f"{'sure' if min(chances) >= SURE else 'asked'} and {'right' if all(is_right) else 'wrong'}"
        ] += 1
    return f"Of {len(orders)} orders: " + ", ".join(
        f"{count} {name}" for name, count in sorted(outcomes.items())
    )


def _decisions(order: LabelledOrder, heard: HeardOrder) -> Iterator[tuple[bool, float]]:
    """Whether each is right, and its chance."""
    yield True, 1 - heard.omitted.chance
    for (item, bought), guess in zip(order.items.items(), heard.items, strict=True):
        if item.role != "required":
            yield (guess.sold >= 0.5) == bool(bought), max(guess.sold, 1 - guess.sold)
        if bought:
            quantity, often = guess.quantities[0], max(guess.periods)
            yield quantity.value == bought.quantity, quantity.chance if quantity.value else 0
            yield PERIODS[guess.periods.index(often)] == bought.per, often
    if any(bought and {item.period, bought.per} != {"once"} for item, bought in order.items.items()):
        months = heard.lengths[0].value or 12
        yield (
            months == (order.length or 12),
            sum(e.chance for e in heard.lengths if (e.value or 12) == months),
        )
