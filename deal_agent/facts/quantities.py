"""How many of a thing the buyer has, and the sizes that a price or a lead time is for."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import takewhile

from memory import Evidence
from memory.figures import find_figures
from memory.search.words import STOP_WORDS, stem, stems

# Words that a buyer and a price list use for the same thing.
_SYNONYMS = (
    stems("user seat licence license login people person employee staff member agent rep head"),
    stems("site location branch store shop office facility property clinic restaurant depot"),
    stems("vehicle van truck lorry car"),
    stems("host server node"),
    stems("device endpoint laptop computer workstation"),
    stems("clinician provider doctor physician practitioner dentist vet veterinarian therapist"),
    stems("student pupil learner"),
    stems("tb terabyte"),
    stems("gb gigabyte"),
    stems("order shipment parcel"),
)
_NOT_A_THING = stems(
    "per more less plus percent time point odd million thousand hundred second band tier thing"
)
_FOLLOWING = re.compile(
    r"\+?(?:[ -](?:odd|or so|or more|or fewer|and (?:up|above|over)))?"
    r"(?: of (?:our|my|the))?((?:[ -][^\W\d][\w-]*){1,3})"
)
_A_GROUP = re.compile(
    r"\b(?P<group>team|staff|headcount|workforce|fleet)(?: of| is|['’]s)(?: about| around| roughly| now)? $",
    re.I,
)
_OUTDATED = re.compile(
    r"\b(?:not|instead of|rather than|(?:up|down) from|said|used to have) (?:the )?$", re.I
)
_RATE = re.compile(r"(?: [\w-]+){1,3}? (?:per|an?|each|every) (day|week|month|year)\b")

# A count: no price, percentage or duration.
_NUMBER = (
    r"(?<![$£€₹\d.,])(?<!USD )(?<!GBP )(?<!EUR )\d+(?:,\d{3})*(?:k\b)?"
    r"(?!\d|[.,]\d| ?%|(?: to \d+|[-–]\d+)?[ -](?:business |working )?(?:day|week|month|year|hour))"
)
_BANDS = [
    re.compile(pattern.replace("#", _NUMBER), re.IGNORECASE)
    for pattern in (
        r"(?P<low>#)(?: ?[-–—] ?| to )(?P<high>#)",
        r"between (?P<low>#) and (?P<high>#)",
        r"(?P<low>#)(?:\+|(?: \w+){0,2} (?:or more|(?:and|or) (?:up|above|over)))",
        r"(?:at least|from|≥|>=) ?(?P<low>#)",
        r"(?:over|above|more than|beyond|>) ?(?P<over>#)",
        r"(?:up to|first|next|≤|<=) ?(?P<high>#)",
        r"(?P<high>#)(?: \w+){0,2} or (?:fewer|less)",
        r"(?:under|below|fewer than|less than|<) ?(?P<under>#)",
    )
]


@dataclass(frozen=True)
class Quantity:
    amount: Decimal
    nouns: tuple[str, ...]
    """The words after the number, as said."""
    per: str | None = None
    """The period, for a rate such as "9,000 invoices a month"."""
    evidence: Evidence | None = None
    start: int = field(default=0, compare=False)
    """Where the number stands in its sentence."""
    in_passing: bool = False
    """It was not given as the size of the deal."""
    item: str | None = None
    """The name of an item of the price list. An `amount` of zero means that it is not being sold."""

    def counts(self, unit: str, *, loosely: bool = True) -> bool:
        return any(same_unit(noun, unit, loosely=loosely) for noun in self.nouns)


@dataclass(frozen=True)
class Band:
    """Quantities from `low` to `high`, both included."""

    low: Decimal
    high: Decimal | None
    unit: str | None
    start: int
    end: int
    is_further: bool = False
    """It counts on from the band before, as in "the next 400"."""

    def holds(self, amount: Decimal) -> bool:
        return self.low <= amount and (self.high is None or amount <= self.high)

    def admits(self, quantities: Sequence[Quantity]) -> bool | None:
        """None where the deal's size in this unit is not known."""
        known = [each.amount for each in quantities if self.unit and each.counts(self.unit)]
        return self.holds(max(known)) if known else None


def same_unit(first: str, second: str, *, loosely: bool = True) -> bool:
    """By their last words, so that "active user" and "users" agree; loosely, so do "seats"."""
    both = {stem(unit.lower().rpartition(" ")[2]) for unit in (first, second)}
    return len(both) == 1 or (loosely and any(both <= group for group in _SYNONYMS))


def quantities_in(text: str, evidence: Evidence | None = None) -> list[Quantity]:
    found = []
    for figure in find_figures(text, dt.date(2000, 1, 1)):
        if figure.kind != "count" or not figure.value or _OUTDATED.search(text[: figure.start]):
            continue
        nouns = nouns_after(text, figure.end) or _members(text[: figure.start], text[figure.end :])
        is_a_year = re.fullmatch(r"(?:19|20)\d\d", figure.text) and not "".join(nouns).endswith("s")
        if nouns and not is_a_year:
            rate = _RATE.match(text, figure.end)
            found.append(Quantity(figure.value, nouns, rate[1] if rate else None, evidence, figure.start))
    return found


def _members(before: str, after: str) -> tuple[str, ...]:
    """What "a team of twelve" and "twelve of us" count."""
    if group := _A_GROUP.search(before):
        return ("vehicles",) if group["group"].lower() == "fleet" else ("people",)
    return ("people",) if after.startswith(" of us") else ()


def nouns_after(text: str, position: int) -> tuple[str, ...]:
    following = _FOLLOWING.match(text, position)
    spoken = following[1].lower().lstrip("-").split() if following else []
    nouns = list(takewhile(lambda word: word not in STOP_WORDS and stem(word) not in _NOT_A_THING, spoken))
    # In "40 store managers" the managers are counted; in "40 stores open late", the stores.
    plural = next((n for n, word in enumerate(nouns) if word.endswith("s") and word != "sales"), None)
    return tuple(nouns if plural is None else nouns[plural : plural + 1])


def counts_in_digits(text: str) -> str:
    for figure in reversed(find_figures(text, dt.date(2000, 1, 1))):
        if figure.kind == "count" and figure.text[0].isalpha() and not text.startswith("-", figure.end):
            text = f"{text[: figure.start]}{figure.value}{text[figure.end :]}"
    return text


def band_in(text: str) -> Band | None:
    """Its `start` and `end` are places in `counts_in_digits(text)`."""
    text = counts_in_digits(text)
    for pattern in _BANDS:
        if found := pattern.search(text):
            digits = {name: value.lower().replace("k", "000") for name, value in found.groupdict().items()}
            bounds = {name: Decimal(value.replace(",", "")) for name, value in digits.items()}
            low = bounds["over"] + 1 if "over" in bounds else bounds.get("low", Decimal(0))
            high = bounds["under"] - 1 if "under" in bounds else bounds.get("high")
            after_number = max(found.end(name) for name in bounds)
            header = re.search(r"(\w+s): $", text[: found.start()])
            unit = header[1].lower() if header else next(reversed(nouns_after(text, after_number)), None)
            return Band(low, high, unit, *found.span(), is_further=found[0].lower().startswith("next"))
    return None
