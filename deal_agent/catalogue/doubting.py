"""Looks over a finished reading for what it may have got wrong, so that a person is asked."""

import re
from collections.abc import Sequence

from deal_agent.catalogue.basis import basis_in
from deal_agent.catalogue.claims import Claim
from deal_agent.catalogue.collecting import Collected
from deal_agent.catalogue.items import Draft
from deal_agent.catalogue.meanings import kind_of, remark_in
from deal_agent.catalogue.model import Item, Price
from deal_agent.catalogue.prose import Aside
from deal_agent.catalogue.rates import Rate
from deal_agent.catalogue.stages import stages_in
from deal_agent.catalogue.vocabulary import content_words, is_a_person, is_the_deal, naming_words, same_unit

_MAY_BE_GRADUATED = 0.3
_MAY_BE_A_RULE = 0.25
"""For words that name an item. Only a deal that sells it is asked, so that less is needed."""
_EACH = re.compile(r"\b(?:each|every|all|any|per) (?:new )?([a-z]{3,})", re.IGNORECASE)


def doubt_reading(collected: Collected, drafts: Sequence[Draft], asides: Sequence[Aside]) -> None:
    remarks = [each for each in asides if each.claim.figure is None and not each.is_in_its_row]
    _doubt_tiers(collected, remarks)
    for aside in remarks:
        _doubt_remark(collected, aside)
    for draft in (each for each in drafts if _is_a_loose_price(each.rate)):
        _doubt_second_price(collected, draft)
    for draft in (each for each in drafts if each.rate.may_be_net):
        _doubt_offers_on(collected, draft)
    _doubt_fees(collected)


def _doubt_tiers(collected: Collected, remarks: Sequence[Aside]) -> None:
    """Every unit is charged at the tier reached, unless words anywhere in the sheet may say otherwise."""
    explained = _places_of_graduated(collected)
    remarks = [each for each in remarks if each.origin.place not in explained]
    for id_, item in collected.items.items():
        tiered = [each for each in item.value.prices if each.mode == "volume" and each.tiers[1:]]
        for aside in remarks if tiered else ():
            if _may_graduate(aside.claim, tiered[0]):
                why = f"Every unit of {item.value.name} is charged at the tier reached, which this may deny."
                collected.add_unread(aside.origin, items=(id_,), why=why)


def _places_of_graduated(collected: Collected) -> set[str]:
    places = (
        item.origin.place or ""
        for item in collected.items.values()
        if item.origin and any(each.mode == "graduated" for each in item.value.prices)
    )
    return {each for place in places for each in (place, place.partition(", table ")[0])}


def _may_graduate(claim: Claim, price: Price) -> bool:
    """By the model, or because it works an example from where the first tier ends."""
    remark = remark_in(claim.words)
    cites_a_tier = any(
        each.token.type == "count" and each.token.value == price.tiers[0].up_to for each in claim.details
    )
    is_likely = remark.chance("graduated") > max(_MAY_BE_GRADUATED, remark.chance("volume"))
    return is_likely or (cites_a_tier and not (remark.is_("volume") or stages_in(claim.words)))


def _doubt_remark(collected: Collected, aside: Aside) -> None:
    """A sentence with no sum may still change the price of what it names, or of what it counts."""
    claim = aside.claim
    if stages_in(claim.words) or any(each.origin == aside.origin for each in collected.unread.values()):
        return
    unused = [each.token for each in claim.details if each.means in ("rule", "threshold")]
    nouns = [claim.noun_after(each) for each in unused if each.type == "count"]
    counted = [id_ for id_, item in collected.items.items() if nouns and _counts(item.value, nouns)]
    is_a_rule = remark_in(claim.words).chance("rule") > _MAY_BE_A_RULE
    is_read = any(each.means not in ("nothing", "rule", "threshold") for each in claim.details)
    named = collected.names.named_in(claim.words) if (is_a_rule and not is_read) or unused else ()
    if items := tuple(each for each in named or counted if each in collected.items):
        collected.add_unread(aside.origin, items=items)


def _counts(item: Item, nouns: Sequence[str]) -> bool:
    """Whether it has one price for any number of these."""
    units = " ".join(each.unit or "" for each in item.prices if not each.tiers[1:])
    return bool(content_words(" ".join(nouns)) & content_words(units))


def _is_a_loose_price(rate: Rate) -> bool:
    """In a sentence, and with no name, a condition or no basis of its own, as a second price would be."""
    is_partial = not (rate.name and rate.basis) or rate.band or rate.term is not None
    return bool(is_partial) and rate.by != "table" and not (rate.is_beside_its_row or rate.is_overage)


def _doubt_second_price(collected: Collected, draft: Draft) -> None:
    """ "Gateways drop to $270 from ten" is no new item, and so leaves the gateway's own price in doubt."""
    rate, own = draft.rate, collected.made_from(draft.origin)
    others = {id_: each.value for id_, each in collected.items.items() if id_ not in own}
    named = [each for each in collected.names.named_in(draft.origin.words) if each in others]
    if (rate.band or rate.term) and not (rate.name or named):
        named = [id_ for id_, item in others.items() if _counts(item, [rate.basis.unit or ""])]
    said = naming_words(rate.name)
    if repriced := tuple(each for each in named if said <= naming_words(others[each].name)):
        collected.add_unread(draft.origin, items=repriced, why="It may be another price for what is sold.")


def _doubt_offers_on(collected: Collected, draft: Draft) -> None:
    own = collected.made_from(draft.origin)
    for place, offer in enumerate(each.value for each in collected.offers):
        certain = collected.names.items if offer.certain is None else offer.certain
        collected.change_offer(place, certain=tuple(e for e in certain if e not in own))


def _doubt_fees(collected: Collected) -> None:
    """A fee that all pay, and that has no unit, is charged once. It may be meant for each thing sold."""
    items = {id_: each.value for id_, each in collected.items.items()}
    for id_, fee in collected.items.items():
        item = fee.value
        has_no_unit = item.prices and not any(each.unit or each.tiers[1:] for each in item.prices)
        if not (fee.origin and item.role == "required" and has_no_unit) or item.for_each:
            continue
        sold = [items[each] for each in item.goes_with if each in items] or [
            each for each in items.values() if each.role != "required" and not kind_of(each.name).is_("fee")
        ]
        words = item.name if fee.by == "table" and item.goes_with else fee.origin.words
        if unit := _said_for_each(words) if _EACH.search(words) else _shared_unit(item, sold):
            why = f"{item.name} is taken as one fee, and not one for each {unit}."
            collected.add_unread(fee.origin, items=(id_,), why=why, perhaps_per=unit)


def _said_for_each(words: str) -> str | None:
    """The noun in "required for every vehicle", unless a deal has only one of it."""
    units = (unit for each in _EACH.findall(words) if (unit := basis_in(f"per {each}").unit))
    unit = next(units, None)
    return None if unit is None or is_the_deal(unit) or unit in ("order", "plan") else unit


def _shared_unit(fee: Item, sold: Sequence[Item]) -> str | None:
    """The one thing that all else is rented by, as with a fitting fee beside prices per vehicle."""
    prices = [price for item in sold for price in item.prices]
    unit = prices[0].unit if prices else None
    if not unit or is_a_person(unit) or any(map(is_the_deal, fee.name.lower().split())):
        return None
    is_shared = all(each.unit and same_unit(each.unit, unit) for each in prices)
    recurs = all(each.period != "once" and not each.is_a_percentage for each in prices)
    return unit if is_shared and recurs and fee.prices[0].period == "once" else None
