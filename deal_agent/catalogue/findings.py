"""What a hosted model may say about a sentence, and the check of each number and name against its words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel

from deal_agent.catalogue.basis import Band, Basis, basis_in, length_in
from deal_agent.catalogue.collecting import Collected
from deal_agent.catalogue.model import Item, Offer, Period, Share
from deal_agent.catalogue.rates import Rate
from deal_agent.catalogue.scopes import Coverage
from deal_agent.catalogue.sums import NUMBER, PERCENT, Notation, Sum, count_of, percent_in, sums_in
from deal_agent.catalogue.vocabulary import content_words
from deal_agent.suggestions import Origin

LONGEST_NAME = 80


class Finding(BaseModel):
    """One sum or percentage. Numbers are copied as text, and code converts them."""

    statement: int
    kind: Literal["price", "discount", "surcharge", "not a price"]
    figure: str
    name: str | None
    unit: str | None
    period: Period | None
    required: bool
    from_quantity: str | None
    to_quantity: str | None
    graduated: bool
    minimum_quantity: str | None
    minimum_charge: str | None
    contract: str | None
    applies_to: str | None
    condition: str | None


class Findings(BaseModel):
    findings: list[Finding]


def fault_in(finding: Finding, sentence: str, heading: str = "") -> str | None:
    """Why the sentence does not bear it out."""
    is_a_percentage = finding.kind in ("discount", "surcharge")
    has_it = _percent(finding.figure, sentence) is not None
    if not (
        has_it if is_a_percentage else _sum(finding.figure, sentence) or (has_it and finding.kind != "price")
    ):
        return f'"{finding.figure}" is not in it'
    if finding.minimum_charge and not _sum(finding.minimum_charge, sentence):
        return f'"{finding.minimum_charge}" is not in it'
    numbers = set(re.findall(NUMBER, sentence))
    counts = (finding.from_quantity, finding.to_quantity, finding.minimum_quantity)
    for count in (*filter(None, counts), *re.findall(NUMBER, finding.unit or "")):
        if count not in numbers:
            return f'"{count}" is not a number in it'
    if finding.contract and not (finding.contract in sentence and length_in(finding.contract)):
        return f'"{finding.contract}" is not a length of time in it'
    if finding.kind in ("price", "surcharge") and not 0 < len(finding.name or "") <= LONGEST_NAME:
        return "it needs a short name"
    said = content_words(f"{heading} {sentence}")
    for words in filter(None, (finding.name, _basis(finding).unit, finding.applies_to)):
        if sums_in(words):
            return f'"{words}" must leave out the sum'
        if not content_words(words) <= said or not words.isprintable():
            return f'"{words}" has a word that the statement lacks'
    return None


def covers(findings: Sequence[Finding], sentence: str) -> bool:
    """Whether every sum and percentage in it is accounted for."""
    figures = [each for found in findings for each in (found.figure, found.minimum_charge) if each]
    sums, percents = ({read(each, sentence) for each in figures} for read in (_sum, _percent))
    digits = {each.digits for each in sums if isinstance(each, Sum)}
    return all(each.digits in digits for each in sums_in(sentence)) and all(
        percent_in(each) in percents for each in PERCENT.finditer(sentence)
    )


def _basis(finding: Finding) -> Basis:
    """A model may write "per user per month" for "user"."""
    counted = basis_in(finding.unit or "", is_a_unit=True)
    return replace(counted, period=finding.period or counted.period, is_implied=False, rest="")


def _sum(figure: str, sentence: str) -> Sum | None:
    digits = re.search(NUMBER, figure)
    is_a_sum = digits and not PERCENT.search(figure)
    return next(
        (each for each in sums_in(sentence) if is_a_sum and digits and each.digits == digits[0]), None
    )


def _percent(figure: str, sentence: str) -> Decimal | None:
    found = PERCENT.search(figure)
    is_there = found and found[1] in {each[1] for each in PERCENT.finditer(sentence)}
    return percent_in(found) if found and is_there else None


def _months(finding: Finding) -> int | None:
    length = length_in(finding.contract or "")
    return length[0] if length else None


def rates_of(findings: Sequence[Finding], sentence: str, origin: Origin, notation: Notation) -> list[Rate]:
    rates = []
    for finding in findings:
        found = _sum(finding.figure, sentence)
        if finding.kind != "price" or found is None:
            continue
        amount, currency = notation.read(found)
        low, high, least = (
            count_of(each) if each else None
            for each in (finding.from_quantity, finding.to_quantity, finding.minimum_quantity)
        )
        floor = _sum(finding.minimum_charge or "", sentence)
        name = (finding.name or "").strip()
        rate = Rate(
            name[:1].upper() + name[1:],
            amount,
            currency,
            _basis(finding),
            origin,
            "model",
        )
        rate.band = Band(low, high, _basis(finding).unit) if low or high else None
        rate.term, rate.is_graduated = _months(finding), finding.graduated
        rate.min_quantity = least or Decimal(0)
        rate.min_charge = notation.amount(floor, currency) if floor else Decimal(0)
        rate.need = "required" if finding.required else None
        rate.doubts = list(_doubts(finding, sentence))
        rates.append(rate)
    return rates


def _doubts(finding: Finding, sentence: str) -> Iterator[str]:
    """What changes a total, and is no number that could be found in the words."""
    if finding.condition:
        yield "It has a condition that code cannot check."
    if finding.required:
        yield "Only a hosted model took it for a fee that every deal pays."
    said = basis_in(sentence).period if len(sums_in(sentence)) == 1 else None
    if said not in (None, _basis(finding).period or "once"):
        yield "A hosted model and the local reader differ on how often it is paid."


def take_percentages(findings: Sequence[Finding], origin: Origin, collected: Collected) -> None:
    """A hosted model's discounts and surcharges. Code still says which lines each is for."""
    for finding in findings:
        if finding.kind not in ("discount", "surcharge") or not (found := PERCENT.search(finding.figure)):
            continue
        names, months = collected.names, _months(finding) or 0
        usual = "everything" if finding.kind == "surcharge" else names.usual_scope(months)
        covered = names.coverage(finding.applies_to, usual) if finding.applies_to else Coverage(usual)
        if finding.kind == "surcharge" and finding.condition:
            collected.add_unread(origin, bears_on_all=True, why="It does not say plainly when it applies.")
        elif finding.kind == "surcharge":
            of = names.ids_of(covered.scope, covered.items)
            share = Share(percent=percent_in(found), of=of, period=finding.period, certain=covered.certain)
            name = (finding.name or "").strip()
            role = "required" if finding.required else "optional"
            item = Item.model_validate({"name": name[:1].upper() + name[1:], "role": role, "share": share})
            collected.add_item(item, origin, "model")
        else:
            least = count_of(finding.from_quantity) if finding.from_quantity else Decimal(0)
            is_checked = (months or least) and not (finding.condition or finding.minimum_charge)
            offer = Offer(
                percent=min(percent_in(found), Decimal(100)),
                **covered._asdict(),
                scope_words=finding.applies_to or "",
                min_term_months=months,
                min_quantity=least,
                condition=None if is_checked else origin.words.removesuffix("."),
            )
            collected.add_offer(origin.words.removesuffix("."), offer, origin, "model")
