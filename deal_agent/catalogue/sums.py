"""Finds sums of money, and reads them in the notation and the currency of the sheet that they are in."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from typing import Literal
from unicodedata import normalize

from babel.numbers import get_currency_name, parse_decimal

from deal_agent.text.sums import currency_codes

Mark = Literal["point", "comma"]

NUMBER = (
    r"(?:\d{1,3}(?:[ '’]\d{3}){1,4}(?:[.,]\d{1,6})?|\d{1,3}(?:,\d{2,3}){0,4},\d{3}(?:\.\d{1,6})?"
    r"|\d{1,3}(?:\.\d{3}){1,4}(?:,\d{1,6})?|\d{1,12}(?:[.,]\d{1,6})?)(?!\d|[.,]\d)"
)
PERCENT = re.compile(r"(?<![\d.,])(\d{1,3}(?:[.,]\d{1,4})?) ?(?:%|per ?cent\b)", re.IGNORECASE)

_DOLLARS = "USD AUD CAD NZD SGD HKD MXN CLP COP ARS TWD JMD TTD BBD FJD NAD"
# What a sign may stand for. Only "$" has a meaning that can be assumed.
_SIGNS = {
    "$": _DOLLARS, "dollar": _DOLLARS, "€": "EUR", "euro": "EUR", "£": "GBP", "₹": "INR", "¥": "JPY CNY",
    "US$": "USD", "A$": "AUD", "AU$": "AUD", "C$": "CAD", "CA$": "CAD", "NZ$": "NZD", "S$": "SGD",
    "HK$": "HKD", "R$": "BRL", "MX$": "MXN", "NT$": "TWD", "kr": "SEK NOK DKK ISK", "Rs": "INR",
    "rupee": "INR", "Fr": "CHF", "SFr": "CHF", "franc": "CHF", "R": "ZAR", "rand": "ZAR", "zł": "PLN",
    "Kč": "CZK", "Ft": "HUF", "lei": "RON", "RM": "MYR", "Rp": "IDR", "KSh": "KES", "Ksh": "KES",
    "KShs": "KES", "₦": "NGN", "₱": "PHP", "฿": "THB", "₩": "KRW", "₪": "ILS", "₺": "TRY", "₫": "VND",
    "円": "JPY", "yen": "JPY", "dirham": "AED", "Dhs": "AED", "sterling": "GBP",
    "p": "GBP", "pence": "GBP",
}  # fmt: skip
_ONLY_BEFORE, _ONLY_AFTER = {"R"}, {"p", "pence", "dollar", "euro", "rupee", "franc", "dirham", "yen", "rand"}
_CENTS = ("cent", "¢", "c", "p", "pence")
_ALSO_WORDS = {
    "ALL",
    "TOP",
    "CUP",
    "SOS",
    "MOP",
    "BOB",
    "GEL",
    "AMD",
    "XXX",
    "USN",
    "ERN",
    "SSP",
    "MRU",
    "SRD",
}
_SCALES = {"k": 10**3, "m": 10**6, "million": 10**6, "bn": 10**9, "lakh": 10**5, "crore": 10**7}
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WRITTEN_WITH_A_COMMA = set("EUR SEK NOK DKK ISK PLN CZK HUF RON BRL TRY IDR VND CLP COP ARS".split())
_HAS_THOUSANDTHS = set("KWD BHD OMR JOD TND".split())
_FULL_WIDTH = re.compile("[\u3000\uff01-\uff5e\uffe0-\uffe6]+")
_EXPONENT = re.compile(r"(?<![\w.,-])\d{1,3}(?:(?P<mark>[.,])\d{1,15})?[eE](?:[+-]\d\d?|\d)(?![\w-])")
_NOT_IN_THE_US = re.compile(r"\b(?:GST|HST|IVA)\b")


@dataclass(frozen=True)
class Sum:
    start: int
    end: int
    digits: str
    sign: str | None = None
    scale: Decimal = Decimal(1)
    has_cents: bool = False
    """Two decimals, or a dash in their place."""


class UnclearError(Exception):
    """The sheet does not say how to read one of its sums."""

    def __init__(
        self, about: Literal["decimal", "currency"], words: str, options: Iterable[str] = ()
    ) -> None:
        super().__init__(about)
        self.about, self.words, self.options = about, words, tuple(options)


def with_plain_figures(text: str) -> str:
    """With full-width characters at their usual width, and "2.5E-03" written out."""

    def written_out(found: re.Match[str]) -> str:
        return f"{Decimal(found[0].replace(',', '.')):f}".replace(".", found["mark"] or ".")

    return _EXPONENT.sub(written_out, _FULL_WIDTH.sub(lambda found: normalize("NFKC", found[0]), text))


@cache
def _any_sign(*left_out: str) -> str:
    signs = sorted({*_SIGNS} - {*left_out}, key=len, reverse=True)
    spelled = (re.escape(sign) + "s?" * (sign in _ONLY_AFTER and len(sign) > 3) for sign in signs)
    return "|".join([*spelled, *sorted(currency_codes() - _ALSO_WORDS)])


@cache
def _sum_pattern() -> re.Pattern[str]:
    return re.compile(
        rf"(?:(?:(?<![^\W\d])|(?=\W))(?P<before>{_any_sign(*_ONLY_AFTER)})\.? ?\$?|(?<![\w.,-]))"
        rf"(?P<digits>{NUMBER})(?P<dash>[.,][-–]|/[-=])?(?: ?(?P<scale>(?i:{'|'.join(_SCALES)}))s?\b)?"
        rf"(?: ?(?P<after>{_any_sign(*_ONLY_BEFORE)}|cents?|¢|(?<=\d)c)(?![^\W\d]| ?\d|[./][a-z]\b))?"
    )


@lru_cache(maxsize=4096)
def numbers_in(text: str) -> tuple[Sum, ...]:
    """With or without a currency, but no percentage."""
    found = []
    for match in _sum_pattern().finditer(text):
        before, after = match["before"], (match["after"] or "").removesuffix("s")
        after = match["after"] if match["after"] in _SIGNS else after
        # "R20" and "720p" are more often a model than a price.
        if (before == "R" and match[0][1:].isdigit() and len(match[0]) < 4) or re.fullmatch(
            r"\d{3,}p", match[0]
        ):
            continue
        scale = Decimal(_SCALES.get((match["scale"] or "").lower(), 1)) / (100 if after in _CENTS else 1)
        sign, end = after if after in currency_codes() or not before else before, match.end()
        if after in _CENTS and before:  # it has its currency, so the letter starts something else
            scale, end = Decimal(1), match.start("after")
        if not re.match(r" ?(?:%|per ?cent)", text[match.end() : match.end() + 9]):
            has_cents = bool(match["dash"]) or match["digits"][-3:-2] in (".", ",")
            found.append(Sum(match.start(), end, match["digits"], sign or None, scale, has_cents))
    return tuple(found)


def sums_in(text: str) -> list[Sum]:
    return [each for each in numbers_in(text) if each.sign]


@cache
def sign_pattern() -> re.Pattern[str]:
    """A currency that stands alone, as in a column's header."""
    return re.compile(rf"(?<![^\W\d])(?:{_any_sign('p', 'Ft', 'R')}|(?<=\()R(?=\)))(?![^\W\d])\.?")


def sign_in(text: str) -> str | None:
    found = [each[0].rstrip(".") for each in sign_pattern().finditer(text)]
    signs = [each if each in _SIGNS or each.isupper() else each.removesuffix("s") for each in found]
    return max(signs, key=lambda sign: sign in currency_codes(), default=None)


def currency_meant(heard: str | None, words: str, ours: str | None) -> str | None:
    """A bare "$" or "kr" is in the deal's own dollars or crowns, whichever it was first taken for."""
    possible = _SIGNS.get(sign_in(words) or "", "").split()
    return ours if {heard, ours} <= {*possible} and heard not in _currencies_named_in(words) else heard


def percent_in(found: re.Match[str]) -> Decimal:
    return Decimal(found[1].replace(",", "."))


def amount_as_typed(amount: Decimal) -> str:
    """With a fourth decimal where three could be taken for thousands."""
    digits = f"{amount:f}"
    return digits + "0" * (digits[-4:-3] == ".")


def count_of(digits: str) -> Decimal:
    """A quantity is whole, so a mark before three digits groups them."""
    plain = re.sub(r"[ '’]|[.,](?=\d{3}(?!\d))|,(?=\d\d,)", "", digits).replace(",", ".")
    return Decimal(plain if plain.count(".") < 2 else plain.replace(".", ""))


def _mark_shown_by(digits: str) -> Mark | None:
    marks = re.findall(r"[.,]", digits)
    if not marks or _EITHER_WAY.fullmatch(digits):
        return None
    only_groups = len(marks) > 1 and len(set(marks)) == 1
    return "point" if (marks[-1] == ".") != only_groups else "comma"


def _currencies_named_in(text: str) -> set[str]:
    lower = text.lower()
    named = {code for code, name in _currency_names().items() if name in lower}
    for found in re.finditer(
        r"(?<![\w-])[A-Z]{3}\b(?![ -](?!ex|incl|plus|net|and|before|per|unless)[a-zA-Z])", text
    ):
        named |= {found[0]} & (currency_codes() - _ALSO_WORDS)
    return named


@cache
def _currency_names() -> dict[str, str]:
    names = {code: get_currency_name(code, count=2, locale="en").lower() for code in currency_codes()}
    return {code: name.removesuffix("s") for code, name in names.items() if " " in name}


@dataclass(frozen=True)
class Notation:
    mark: Mark | None = None
    """What stands before the decimals."""
    named: frozenset[str] = frozenset()
    """The currencies that the sheet names."""
    signs: frozenset[str] = frozenset()
    elsewhere: frozenset[str] = frozenset()
    """The currencies of the prices that are already known."""
    dollars_are_us: bool = True
    has_whole_sums: bool = False
    home: str | None = None
    """The currency of the seller's country, which settles what the sheet leaves open."""

    @classmethod
    def of(
        cls,
        sums: Collection[Sum],
        context: str,
        *,
        elsewhere: Iterable[str] = (),
        mark: Mark | None = None,
        currency: str | None = None,
        home: str | None = None,
    ) -> "Notation":
        """`mark` and `currency` are a person's answers."""
        shown = {_mark_shown_by(each.digits) for each in sums} - {None}
        signs = {each.sign for each in sums if each.sign} or {sign_in(context) or ""}
        return cls(
            mark=mark or (next(iter(shown)) if len(shown) == 1 else None),
            named=frozenset([currency] if currency else _currencies_named_in(context)),
            signs=frozenset(signs - {"", *_CENTS}),
            elsewhere=frozenset(elsewhere),
            dollars_are_us=not _NOT_IN_THE_US.search(context),
            has_whole_sums=not shown and any(each.digits.isdigit() and len(each.digits) > 1 for each in sums),
            home=home,
        )

    def currency(self, sign: str | None) -> str:
        if sign is None or sign in ("cent", "¢", "c"):
            meant = self.named or {self.currency(each) for each in self.signs} or {self.home or ""} - {""}
            if len(meant) != 1:
                raise UnclearError("currency", "", sorted(meant or self.elsewhere))
            return next(iter(meant))
        possible = _SIGNS.get(sign, sign).split()
        if len(possible) == 1:
            return possible[0]
        for known in (self.named, self.signs, self.elsewhere, {self.home}):
            if len(meant := {*possible}.intersection(known)) == 1:
                return next(iter(meant))
        if possible[0] == "USD" and self.dollars_are_us:
            return "USD"
        raise UnclearError("currency", sign, possible[:5])

    def amount(self, found: Sum, currency: str) -> Decimal:
        digits = re.sub(r"[ '’]", "", found.digits)
        mark = _mark_shown_by(found.digits) or self.mark
        if mark is None and _EITHER_WAY.fullmatch(found.digits):
            groups = self.has_whole_sums if currency in _WRITTEN_WITH_A_COMMA else "," in digits
            if currency in _HAS_THOUSANDTHS or not groups:
                raise UnclearError("decimal", found.digits)
            mark = "point" if "," in digits else "comma"
        return parse_decimal(digits, locale="de" if mark == "comma" else "en") * found.scale

    def read(self, found: Sum, sign: str | None = None) -> tuple[Decimal, str]:
        """`sign` is its column's."""
        is_named = sign in currency_codes() and sign in _SIGNS.get(found.sign or "", "")
        currency = self.currency(sign if is_named else found.sign or sign)
        return self.amount(found, currency), currency
