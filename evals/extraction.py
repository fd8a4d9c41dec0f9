"""How well objections are found in labelled calls, beside a list of keywords."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evals.bench import Bench, Remembered, run_trials
from evals.conditions import share
from evals.keys import KeyedDeal, Place
from memory import Category, DealState, Objection, Record
from routing import Tier

# What one would write with no model. A word here also matches the longer words that it begins.
_KEYWORDS: dict[Category, str] = {
    "price": "price, pricing, cost, budget, expensive, afford, discount, cheaper, payment",
    "competitor": "competitor, alternative, other vendor, another vendor, in-house, compare, quote from",
    "security": "security, privacy, complian, certif, audit, encrypt, gdpr, hipaa, soc 2",
    "technical": "integrat, migrat, performance, compatib, feature, lock-in, downtime",
    "timeline": "deadline, timeline, timing, go live, delay, next quarter, next year",
    "authority": "approv, sign off, sign-off, procurement, board, committee, my boss",
    "legal": "contract, legal, liabilit, clause, penalty, lawyer, terminat",
    "adoption": "training, adoption, rollout, roll out, learning curve, resist",
    "trust": "concern, worr, not sure, not convinced, doubt, risk, reference, proof",
}
_PATTERNS = {
    category: re.compile(rf"\b(?:{listed.replace(', ', '|')})", re.IGNORECASE)
    for category, listed in _KEYWORDS.items()
}


class Finder(Record):
    precision: float | None
    """Of the lines cited, the share that hold an objection. Borderline lines count neither way."""
    recall: float | None
    """Of the objections voiced in each call, the share with a line cited in that call."""
    f1: float | None
    category: float | None
    """Of those found, the share given one of the key's categories."""
    categorised: int
    lines_cited: int
    traps_cited: int
    resolved_seen: float | None
    """Of the resolved objections that were found, the share shown as resolved."""
    resolved_found: int
    open_found: int
    wrongly_closed: int
    """Open objections that were found, and shown as resolved."""


class Extraction(Record):
    tiers: dict[Tier, int]
    """How many of the calls each tier read."""
    calls: int
    objections: int
    """An objection counts once for each call in which it is voiced."""
    traps: int
    cost_usd: float
    reader: Finder
    keywords: Finder


@dataclass(frozen=True)
class Cited:
    place: Place
    category: Category
    is_open: bool = True


def measure_extraction(bench: Bench, deals: Sequence[KeyedDeal]) -> Extraction:
    subjects = {deal.name: deal for deal in deals}
    by_reader = run_trials("reader", subjects, lambda deal: _cited(deal, bench.whole(deal)), tally)
    by_keywords = run_trials("keywords", subjects, _keyword_lines, tally)
    counts = sum((trial.score for trial in by_reader), Counter[str]())
    usage = [each for deal in deals for each in bench.whole(deal).usage]
    return Extraction(
        tiers=Counter(each.tier for each in usage),
        calls=sum(len(deal.calls) for deal in deals),
        objections=counts["voiced"],
        traps=sum(len(deal.key.traps) for deal in deals),
        cost_usd=round(sum(each.cost_usd for each in usage), 6),
        reader=finder(counts),
        keywords=finder(sum((trial.score for trial in by_keywords), Counter[str]())),
    )


def tally(deal: KeyedDeal, cited: Sequence[Cited]) -> Counter[str]:
    key, places = deal.key, {each.place for each in cited}
    planted = {place for objection in key.objections for place in objection.mentions}
    counts = Counter(
        right=len(places & planted),
        wrong=len(places - planted - set(key.borderline)),
        traps=sum(trap.at in places for trap in key.traps),
    )
    for objection in key.objections:
        hits = [each for each in cited if each.place in objection.mentions]
        for call in {call for call, _ in objection.mentions}:
            categories = {each.category for each in hits if each.place[0] == call}
            counts.update(voiced=1, found=bool(categories))
            if categories and objection.categories:
                counts.update(typed=1, typed_right=not categories.isdisjoint(objection.categories))
        if hits:
            is_closed = not any(each.is_open for each in hits)
            counts.update({str(objection.status): 1, f"{objection.status} and closed": is_closed})
    return counts


def finder(counts: Mapping[str, int]) -> Finder:
    cited = counts["right"] + counts["wrong"]
    precision, recall = counts["right"] / (cited or 1), counts["found"] / (counts["voiced"] or 1)
    return Finder(
        precision=share(counts["right"], cited),
        recall=share(counts["found"], counts["voiced"]),
        f1=(share(2 * precision * recall, precision + recall) or 0.0) if counts["voiced"] else None,
        category=share(counts["typed_right"], counts["typed"]),
        categorised=counts["typed"],
        lines_cited=cited,
        traps_cited=counts["traps"],
        resolved_seen=share(counts["resolved and closed"], counts["resolved"]),
        resolved_found=counts["resolved"],
        open_found=counts["open"],
        wrongly_closed=counts["open and closed"],
    )


def _cited(deal: KeyedDeal, remembered: Remembered) -> list[Cited]:
    """Every line that `objections` would list, the doubtful ones too."""
    return cited_lines(deal, remembered.state, remembered.state.objections)


def cited_lines(deal: KeyedDeal, state: DealState, objections: Sequence[Objection]) -> list[Cited]:
    numbers = {call.file.name: number for number, call in enumerate(deal.calls, 1)}
    cited = []
    for objection in objections:
        for mention in objection.mentions:
            number = numbers.get(state.call(mention.call).source, 1)
            line = deal.calls[number - 1].transcript.turns[mention.turn].line or 0
            cited.append(Cited((number, line), objection.category, objection.is_open))
    return cited


def _keyword_lines(deal: KeyedDeal) -> list[Cited]:
    cited = []
    for number, call in enumerate(deal.calls, 1):
        for turn in filter(deal.is_buyer, call.transcript.turns):
            matching = (category for category, pattern in _PATTERNS.items() if pattern.search(turn.text))
            if category := next(matching, None):
                cited.append(Cited((number, turn.line or 0), category))
    return cited
