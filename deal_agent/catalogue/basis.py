"""Reads what a price is for: its unit and period, the quantities that it holds for, and the contract."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from deal_agent.catalogue.model import Period
from deal_agent.catalogue.sums import NUMBER, count_of, sign_pattern
from deal_agent.catalogue.vocabulary import PRICE, TAX, singular
from deal_agent.text.phrases import any_phrase
from memory.search.words import STOP_WORDS

_NOUNS: dict[Period, str] = {
    "month": "month|mo|mth|mnth|monat|mois|mes|maand",
    "year": "year|yr|annum|(?<=par )an|jahr|año|jaar",
    "quarter": "quarter|qtr",
    "week": "week|wk",
}
_ADJECTIVES: dict[Period, str] = {
    "month": r"monthly|p\.?c?m\.?|p/m|mrc|monatlich",
    "year": r"annual(?:ly)?|yearly|p\.a\.?|p/a|jährlich",
    "quarter": "quarterly",
    "week": "weekly",
}
_ONCE = any_phrase(
    r"one[- ]?(?:time|off), once(?:[- ]off)?(?! an? | per (?:week|month|year)), non-recurring, nrc, einmalig"
)
_SHORTHAND = {
    r"\bp\.p\.?": "per person",
    r"\bPEPM\b": "per employee per month",
    r"\bPUPM\b": "per user per month",
    r"\bapiece\b": "each",
    r"\bsq\.? ?(ft|m)\b\.?": r"sq \1",
    r"\bmonth[- ]to[- ]month\b": "monthly",
}
_OWNED = any_phrase("perpetual, outright")
_PER = r"(?:\b(?:per|pro|par|por|each|every)\b ?|/ ?)"
_STATED = {
    period: re.compile(
        rf"(?:{_PER}|\b(?:a|and) |^)(?:calendar )?(?:{nouns})\b(?![ -](?:term|to|end)\b)", re.I
    )
    for period, nouns in _NOUNS.items()
}
_IMPLIED = {period: any_phrase(f"(?<!-)(?:{adjectives})") for period, adjectives in _ADJECTIVES.items()}
_BILLED = re.compile(r"\b(?:billed|invoiced|paid|payable|charged)(?: in advance)?\b", re.IGNORECASE)
_UNIT = re.compile(
    rf"(?:(?!(?<=\d)/\d){_PER}|\ban? (?=hour|day|head|person|seat|user))(?P<pack>{NUMBER}(?:k\b)? ?)?"
    r"(?P<words>[^\W\d][\w²³ -]*)?",
    re.IGNORECASE,
)
_BY_TIME = re.compile(
    r"\b(?:(?P<day>daily|day(?= rates?)|^day$)|hourly|hour(?= rates?)|^hour$)\b", re.IGNORECASE
)
_HOLDS = re.compile(rf"(?:\b(?:of|serves)|[(/]) ?(?P<count>{NUMBER})(?: ?(?P<unit>[^\W\d]+))?", re.IGNORECASE)
_A_PART_OF = re.compile(
    r"(?:(?<!\d)%|percentage) of (?:the |your |each )?([\w'’-]+(?: [\w'’-]+){0,4})(?![\w ])"
)
_PACK_SIZE = re.compile(r"(?i)\b(\d+)[ -]?(?:pk|pack|ct|pcs)\b|\bpack \((\d+)\b|[a-z]{3} x(\d+)$")
_ENDS_A_UNIT = STOP_WORDS | set("per plus ex excl incl including excluding net minimum min includes".split())
_SHORT_UNITS = {
    "hr": "hour",
    "h": "hour",
    "ea": "unit",
    "each": "unit",
    "pax": "person",
    "head": "person",
    "no": "unit",
}

_N = rf"(?<![\w$£€₹.,-])({NUMBER}(?:k\b)?)"
_OF = r"(?: ?((?:sq\.? )?[^\W\d]+))??"
_BANDS = {
    "range": rf"(?:from |between )?{_N} ?(?:[-–—]|to|bis) ?({NUMBER}(?:k\b)?)",
    "least": rf"{_N}{_OF} ?(?:\+|(?:or|and|&) (?:more|above|over|up|longer)\b)",
    "from": rf"(?:\b(?:from|at least|ab)|≥|>=) ?{_N}",
    "above": rf"(?:\b(?:over|above|more than|beyond|after)|>) ?{_N}",
    "most": rf"(?:\b(?:up to|max\.?|bis)|≤|<=) ?{_N}",
    "below": rf"(?:\b(?:under|below|(?:fewer|less) than)|<) ?{_N}",
    "first": rf"\bfirst {_N}",
    "next": rf"\bnext {_N}",
}
_BAND_PATTERNS = {
    kind: re.compile(rf"{form}(?! ?%)(?:[ -]?(?P<unit>(?:sq\.? )?[^\W\d][\w²]*))?", re.I)
    for kind, form in _BANDS.items()
}
_COUNTS = "one two three four five six seven eight nine ten eleven twelve".split()
COUNT = re.compile(
    rf"(?<![\w.,/])(?!20[2-4]\d\b){NUMBER}(?:k\b)?|\b(?:{'|'.join(_COUNTS[1:])})\b", re.IGNORECASE
)
LENGTH = re.compile(
    rf"(?<![\w.,])(\d{{1,3}}|{'|'.join(_COUNTS)})(?:\+| ?(?:[-–]|to) ?\d{{1,3}})?"  # or a range
    r"[ -]?(?:(months?|mos?|mths?)|years?|yrs?)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Basis:
    period: Period | None = None
    unit: str | None = None
    pack: Decimal = Decimal(1)
    holds: Decimal | None = None
    holds_unit: str | None = None
    is_implied: bool = False
    """The period is only an adjective, which may say how often the bill comes."""
    rest: str = ""
    """The words that say none of this."""

    def __bool__(self) -> bool:
        return bool(self.period or self.unit)

    def otherwise(self, other: "Basis") -> "Basis":
        """With whatever it leaves open taken from the other."""
        counted = self if self.unit not in (None, "unit") or not other.unit else other
        timed = self if self.period or not other.period else other
        return replace(counted, period=timed.period, is_implied=timed.is_implied, rest=self.rest)


@dataclass(frozen=True)
class Band:
    low: Decimal | None = None
    high: Decimal | None = None
    unit: str | None = None
    step: Decimal | None = None
    """For "the first 10" and "the next 40", whose units are each charged at their own rate."""
    rest: str = ""


@lru_cache(maxsize=4096)
def basis_in(text: str, *, is_a_unit: bool = False) -> Basis:
    """With `is_a_unit`, the text is a cell of a unit column, where "site" means "per site"."""
    text = spelled_out(text)
    stated = [(found.start(), each) for each, pattern in _STATED.items() if (found := pattern.search(text))]
    implied = [(found.start(), each) for each, pattern in _IMPLIED.items() if (found := pattern.search(text))]
    period = (
        "once" if _ONCE.search(text) or _OWNED.search(text) else min(stated or implied, default=(0, None))[1]
    )
    rest = text
    # In "Monthly visits, per month" the adjective is part of a name.
    adjectives = [
        each for key, each in _IMPLIED.items() if not (stated and key == period and each.match(text))
    ]
    for pattern in (_ONCE, *_STATED.values(), *adjectives, _BILLED):
        rest = pattern.sub(",", rest)
    basis = Basis(period, is_implied=period != "once" and bool(implied) and not stated)
    rest = rest.strip(" ,")
    if is_a_unit and rest.lower() in ("flat", "fixed"):
        return basis
    if is_a_unit and rest and not _UNIT.search(_HOLDS.sub("", rest)):
        rest = re.sub(rf"^({NUMBER}) ?([^\W\d]+) ([^\W\d]+)$", r"\3 of \1 \2", rest)  # a "25 kg sack"
        rest = "per " + re.sub(r"^1 (?=\D)", "", rest)
    return _with_unit(basis, rest)


def spelled_out(text: str) -> str:
    for short, full in _SHORTHAND.items():
        text = re.sub(short, full, text, flags=re.IGNORECASE)
    return text


def _with_unit(basis: Basis, text: str) -> Basis:
    units: list[str] = []
    rest, position = "", 0
    while found := _UNIT.search(text, position):
        taken = _unit_words(found["words"] or "")
        end = found.start("words") + len(" ".join(taken)) if taken else found.end("pack")
        end = max(end, found.start("words") if found["words"] else found.end())
        rest, position = f"{rest}{text[position : found.start()]} ", end
        if found["pack"]:
            basis = replace(basis, pack=count_in(found["pack"].strip()) or Decimal(1))
        if taken:
            unit = " ".join(map(_in_lower_case, [*taken[:-1], singular(_in_lower_case(taken[-1]))]))
            units.append(_SHORT_UNITS.get(unit.lower(), unit.removeprefix("new ")))
        elif found["pack"] or found[0].lower().startswith("each"):
            units.append("unit")
        if taken and (holds := _HOLDS.match(text[end:].lstrip()) or _HOLDS.match(text[end:].lstrip(" ("))):
            inner = holds["unit"] and singular(holds["unit"].lower())
            if units[-1] not in ("day", "hour"):
                basis = replace(basis, holds=count_of(holds["count"]) or None, holds_unit=inner)
            position = text.index(holds[0], end) + len(holds[0])
            position += text[position : position + 1] == ")"
    rest += text[position:]
    if not units and (timed := _BY_TIME.search(rest)):
        units, rest = ["day" if timed["day"] else "hour"], _BY_TIME.sub("", rest)
    units = [each for each in dict.fromkeys(units) if each != "unit"] or units[:1]
    return replace(basis, unit=" per ".join(units) or None, rest=tidied(rest))


def _in_lower_case(word: str) -> str:
    """But for an acronym, such as TB."""
    is_an_acronym = word.isupper() and len(word) <= 3 and word.lower() not in ("day", "box", "pcs", "set")
    return word if is_an_acronym else word.lower()


def _unit_words(text: str) -> list[str]:
    taken: list[str] = []
    for word in text.split(" ")[:3]:
        is_a_mark = PRICE.fullmatch(word) or TAX.fullmatch(word) or sign_pattern().fullmatch(word)
        is_a_verb = taken and word.endswith("ed")
        if word.lower() in _ENDS_A_UNIT or is_a_verb or is_a_mark or not word[:1].isalpha():
            break
        taken.append(word)
    return taken


def basis_under(heading: str) -> Basis:
    """ "Monthly services" gives a period, and "The Monthly Review price list" none."""
    basis = basis_in(heading)
    opens_with_it = any(each.match(heading) for each in _IMPLIED.values()) or "(" in heading
    return basis if opens_with_it or not basis.is_implied else replace(basis, period=None, is_implied=False)


def figure_named(texts: Iterable[str]) -> str | None:
    """What bare percentages are of, from a header or a sentence such as "Fees are a percentage of salary"."""
    return next((found[1].strip() for each in texts if (found := _A_PART_OF.search(each))), None)


def holding(name: str) -> Basis:
    """The "box of 50" that a name starts or ends with, or its "50pk"."""
    if size := _PACK_SIZE.search(name):
        return Basis(unit="pack", holds=count_of(next(filter(None, size.groups()))) or None)
    found = re.search(r"(?i)(?:^|[(,–-] ?)([a-z]+) of (\d[\d,]*)(?: ([a-z ]+))?\)?$", name)
    if not found or found[1].endswith("s") or not count_of(found[2].rstrip(",")):
        return Basis()
    inner = singular(found[3].split()[-1].lower()) if found[3] and found[3].strip() else None
    return Basis(unit=found[1].lower(), holds=count_of(found[2].rstrip(",")), holds_unit=inner)


def tidied(text: str) -> str:
    """Without the punctuation that is left where words were taken out."""
    text = re.sub(r"\([\s,;/]*\)", "", text)
    text = re.sub(r"(?:\s*,)+", ",", " ".join(text.split())).replace("(, ", "(").replace(",)", ")")
    return text.strip(" ,;:/-–—.")


def count_in(written: str) -> Decimal:
    """As in "1,500", "20k" or "five"."""
    if written.isalpha():
        return Decimal(_COUNTS.index(written.casefold()) + 1)
    return count_of(written[:-1]) * 1000 if written[-1] in "kK" else count_of(written)


@lru_cache(maxsize=4096)
def band_in(text: str) -> Band | None:
    for kind, pattern in _BAND_PATTERNS.items():
        if not (found := pattern.search(text)):
            continue
        number, end = count_in(found[1]), found.end()
        unit = found["unit"]
        if kind == "least" and found[2]:
            unit, end = found[2], found.start("unit") if unit else end
        elif unit and not unit.endswith("s") and (head := re.match(r" ([a-z]{2,}s)\b", text[end:])):
            is_a_noun = unit.endswith("ed") and head[1] not in _ENDS_A_UNIT  # as in "tracked vehicles"
            unit, end = (head[1], end + head.end()) if is_a_noun else (unit, end)
        if unit and (
            unit.lower() in _ENDS_A_UNIT - {"min"} or PRICE.fullmatch(unit) or unit.lower() == "cost"
        ):
            unit, end = None, found.start("unit") if found["unit"] else end
        unit = unit and singular(_in_lower_case(unit))
        band = Band(unit=unit, rest=tidied(f"{text[: found.start()]} {text[end:]}"))
        return {
            "range": replace(band, low=number, high=count_in(found[2]) if kind == "range" else None),
            "least": replace(band, low=number),
            "from": replace(band, low=number),
            "above": replace(band, low=number + 1),
            "most": replace(band, high=number),
            "below": replace(band, high=number - 1),
        }.get(kind, replace(band, step=number))
    return None


def length_in(text: str) -> tuple[int, str] | None:
    """A contract's length in months, and the text without it."""
    found = LENGTH.search(text)
    return found and (months_of(found), tidied(f"{text[: found.start()]} {text[found.end() :]}"))


def months_of(length: re.Match[str]) -> int:
    return int(count_in(length[1])) * (1 if length[2] else 12)
