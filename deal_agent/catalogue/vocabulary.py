"""The few words that belong to the grammar of prices, and the comparing of names and units."""

import re

from deal_agent.text.phrases import any_phrase
from memory.search.words import STOP_WORDS, stem, stems, words

PRICE = any_phrase(
    r"""pric(?:es?|ing), rates?, fees?, charges?, tariffs?, amount, sell(?:ing)?
    \w*preis, prix, precio, prezzo, prijs, pris"""
)
OVERAGE = any_phrase(r"extra, additional, add['’]?l, further, overage, excess")
FREE = any_phrase(
    r"waive[sd]?, (?<!-)free(?: of charge)?(?!-), complimentary, (?:at )?no (?:extra )?(?:cost|charge)"
)
TAX = any_phrase(r"VAT, GST, HST, PST, SST, BTW, MwSt, MVA, TVA, IVA, moms, (?:sales )?tax(?:es)?")

SPANS_OF_TIME = frozenset("day night hour week month year".split())

_PEOPLE = stems("user seat licence license login person people employee staff member head")
_ANYTHING = stems("unit piece pc pcs item each ea qty quantity no nos")
_THE_DEAL = re.compile(r"(?:\w+ )?(?:client|customer|company|account|contract|engagement|project)")
_SAY_NOTHING = stems("fee price pricing rate charge cost list standard total net")


def content_words(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words(text) if word not in STOP_WORDS)


def naming_words(text: str) -> frozenset[str]:
    return content_words(text) - _SAY_NOTHING


def is_a_person(unit: str) -> bool:
    return bool(content_words(unit) & _PEOPLE)


def is_the_deal(unit: str) -> bool:
    """Whether a deal has just one of it."""
    return bool(_THE_DEAL.fullmatch(unit))


def counts_alike(first: str | None, second: str | None) -> bool:
    """Users, seats and employees are one unit."""
    one, other = content_words(first or ""), content_words(second or "")
    return bool(one & other or (one & _PEOPLE and other & _PEOPLE))


def same_unit(first: str, second: str) -> bool:
    """As `counts_alike`, where a "unit" or a "piece" may also be anything."""
    return counts_alike(first, second) or bool(content_words(f"{first} {second}") & _ANYTHING)


def singular(noun: str) -> str:
    if noun.lower() in ("pcs", "pc"):
        return "piece"
    if noun.isupper() or re.search(r"(?:ss|us|is)$", noun):
        return noun
    return re.sub(r"(?<=[xh])es$|(?<=ss)es$|(?<=\w\w)s$", "", re.sub(r"(?<=\w\w)ies$", "y", noun))
