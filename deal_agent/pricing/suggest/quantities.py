"""How many of each item are being bought, and how often."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from typing import cast

from deal_agent.catalogue.model import Period
from deal_agent.catalogue.vocabulary import counts_alike, is_a_person
from deal_agent.pricing.charges import needs_quantity
from deal_agent.pricing.suggest.hearing import SURE, Hearing, Listed
from deal_agent.reader.orders.model import Guess
from deal_agent.reader.orders.offered import PERIODS
from deal_agent.reader.orders.speech import Word
from memory import Evidence

_WORTH_OFFERING = 0.04
_SO_OFTEN = ("a", "per", "each", "every")


@dataclass(frozen=True)
class Count:
    amount: Decimal | None = None
    """In the list's unit."""
    said: Evidence | None = None
    is_sure: bool = True
    others: tuple[Decimal, ...] = ()
    """What else it may be."""
    may_be_any: bool = False
    """It may be none of those."""
    per: Period | None = None
    other_per: Period | None = None
    """How often else so many may be used."""


def counts_for(
    hearing: Hearing, sold: Sequence[Listed], decided: Mapping[str, Decimal]
) -> dict[Listed, Count]:
    """`decided` holds the quantities that a person gave, which other lines may follow."""
    heard = {item: count_for(hearing, item) for item in sold}
    counts = {item: _beside_the_terms(hearing, item, heard) for item in sold}
    leads = [each for each in sold if each.id in decided and each.item.role != "required"]
    for item in sorted(sold, key=lambda each: each.item.for_each):
        if item.item.for_each:
            amounts = [decided.get(e.id) or counts[e].amount for e in sold if e.id in item.item.goes_with]
            counts[item] = Count(None if None in amounts else sum(filter(None, amounts), Decimal(0)) or None)
        elif item not in leads and (item.recurs or item.item.role == "required"):
            for lead in (each for each in leads if each.recurs and counts_alike(each.unit, item.unit)):
                if counts[item].amount in (None, counts[lead].amount):
                    counts[item] = replace(counts[item], amount=decided[lead.id])
    return counts


def count_for(hearing: Hearing, item: Listed) -> Count:
    if item.price is None or item.is_implied:
        return Count(Decimal(1) if item.price else None)
    guesses, per = hearing.of(item).quantities, _periods(hearing, item)
    is_a_set_fee = item.item.role == "required" and not needs_quantity(item.price)
    if is_a_set_fee and guesses[0].value in (None, 1):
        return Count(Decimal(1))
    numbers = [_in_its_terms(each, item) for each in guesses]
    numbers = [each for each in numbers if each.value and each.chance >= _WORTH_OFFERING]
    if not numbers or (guesses[0].value is None and needs_quantity(item.price)):
        is_a_fee = not needs_quantity(item.price)
        others = tuple(each.value for each in numbers if each.value)
        return Count(Decimal(1) if is_a_fee else None, is_sure=False, others=others, may_be_any=True)
    best, *rest = numbers
    return Count(
        best.value,
        hearing.evidence(best.place),
        # The model has met few fees on a buyer's own sum.
        is_sure=best.chance >= SURE
        and not (item.price.is_a_percentage or _counts_its_takers(hearing, item, best)),
        others=tuple(each.value for each in rest if each.value),
        may_be_any=sum(each.chance for each in numbers) < SURE,
        per=_period_said(hearing, item, best) or per[0],
        other_per=per[1],
    )


def _in_its_terms(guess: Guess, item: Listed) -> Guess:
    """One of a plan is its allowance, and tells nothing of a size by which it is priced."""
    if guess.value != 1 or item.price is None:
        return guess
    is_by_size = item.price.mode == "flat" and len(item.price.tiers) > 1
    return guess.model_copy(update={"value": item.price.included or (None if is_by_size else guess.value)})


def _counts_its_takers(hearing: Hearing, item: Listed, guess: Guess) -> bool:
    """Thirty people may need one course or thirty, where the list does not say what its price is for."""
    counted = " ".join(each.text for each in _words_from(hearing, guess)[1:2])
    return item.unit is None and is_a_person(counted) and not is_a_person(item.item.name)


def _words_from(hearing: Hearing, guess: Guess) -> Sequence[Word]:
    """Its number, and the rest of the sentence."""
    said = next((each.words for each in hearing.sentences if each.place == guess.place), ())
    return next((said[at:] for at, word in enumerate(said) if word.number == guess.value), ())


def _periods(hearing: Hearing, item: Listed) -> tuple[Period | None, Period | None]:
    """How often so many are used, and how often else if that is in doubt."""
    chances = dict(zip(cast(tuple[Period, ...], PERIODS), hearing.of(item).periods, strict=False))
    best, *rest = sorted(chances, key=lambda each: -chances[each])
    if item.recurs:
        return None, None
    return None if best == "once" else best, rest[0] if chances[best] < SURE else None


def _period_said(hearing: Hearing, item: Listed, guess: Guess) -> Period | None:
    """The "a year" of "60,000 pages a year", where the list counts them by the month."""
    if not (item.recurs and item.price and (item.price.included or item.item.role == "usage")):
        return None
    after = _words_from(hearing, guess)[:5]
    periods = (b.stem for a, b in pairwise(after) if a.text.lower() in _SO_OFTEN and b.stem in PERIODS)
    return cast(Period | None, next(periods, None))


def _beside_the_terms(hearing: Hearing, item: Listed, heard: Mapping[Listed, Count]) -> Count:
    """A quantity that a person set outranks the calls. One that another reader heard is a second opinion."""
    count = heard[item]
    alike = [each for each in heard if counts_alike(each.unit, item.unit)]
    lead = min(alike, key=lambda each: (each.item.role != "plan", -(heard[each].amount or 0)), default=item)
    theirs = next(
        (each for each in hearing.terms.quantities if counts_alike(each.value.unit, item.unit)), None
    )
    is_like_the_lead = count.amount == heard[lead].amount
    if count.amount is None and not is_like_the_lead and item.item.role != "usage":
        return replace(count, amount=heard[lead].amount, said=heard[lead].said, others=())
    if theirs is None or not is_like_the_lead or (item.price and item.price.holds):
        return count
    amount, said = theirs.value.amount, theirs.origin.evidence if theirs.origin else None
    if amount == count.amount:
        is_alone = len({heard[each].amount for each in alike}) == 1
        return replace(count, is_sure=count.is_sure or is_alone)
    if amount in (*(each.amount for each in heard.values()), sum(heard[each].amount or 0 for each in alike)):
        return count
    if theirs.is_confirmed:
        return Count(amount, said, per=count.per)
    if count.amount is None or (said and count.said and said.call_number > count.said.call_number):
        count, amount = replace(count, amount=amount, said=said), count.amount or amount
    others = (each for each in dict.fromkeys((amount, *count.others)) if each != count.amount)
    return replace(count, is_sure=False, others=tuple(others))
