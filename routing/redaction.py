"""Masks email addresses, card numbers and phone numbers on the way out, and puts them back in the reply."""

import re

# The guard leaves the n of an escaped line break, as in a JSON prompt, outside the address.
_EMAIL = re.compile(r"(?<!\\)[\w.%+-]{1,64}(?:'[\w.%+-]{1,64})?@[\w-]+(?:\.[\w-]+)+")
_NUMBER = re.compile(
    r"""
    (?<![\d$€£]) (?<!\d[.,])                     # not part of an amount
    \+? \(? \d
    (?: [\ \u00a0().\u2010-\u2013-]{0,3} \d )+  # digits, with what people put between them
    """,
    re.VERBOSE,
)
_SHORT_PHONE = re.compile(r"\d{3}-\d{4}|\+.*")
_DATES = re.compile(r"\(?(?:(?:\d{4}-\d\d-\d\d|\d\d?[.-]\d\d?[.-]\d{4})\D*)+(?:\d\d?)?")
_PLACEHOLDER = re.compile(r"\[(?:EMAIL|CARD|PHONE)_\d+\]")
_FEWEST_DIGITS = 7
_PHONE_DIGITS = 9
_CARD_DIGITS = 14


class Redactor:
    """A value keeps its placeholder, so a model can still quote a sentence that holds it."""

    def __init__(self) -> None:
        self._placeholders: dict[str, str] = {}

    def mask(self, text: str) -> str:
        if "@" in text:
            text = _EMAIL.sub(lambda found: self._placeholder("EMAIL", found[0]), text)
        return _NUMBER.sub(self._mask_number, text)

    def unmask(self, text: str) -> str:
        originals = {placeholder: value for value, placeholder in self._placeholders.items()}
        return _PLACEHOLDER.sub(lambda found: originals.get(found[0], found[0]), text)

    def _mask_number(self, found: re.Match[str]) -> str:
        number = found[0]
        digits = sum(character.isdigit() for character in number)
        if digits < _FEWEST_DIGITS or _DATES.fullmatch(number):
            return number
        if digits >= _CARD_DIGITS and not number.startswith("+"):
            return self._placeholder("CARD", number)
        if digits >= _PHONE_DIGITS or _SHORT_PHONE.fullmatch(number):
            return self._placeholder("PHONE", number)
        return number

    def _placeholder(self, kind: str, value: str) -> str:
        return self._placeholders.setdefault(value, f"[{kind}_{len(self._placeholders) + 1}]")
