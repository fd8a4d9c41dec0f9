"""How a locale writes money, numbers and days, and which paper it prints on."""

import datetime as dt
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from babel import Locale
from babel.dates import format_date, format_skeleton
from babel.localedata import exists
from babel.numbers import format_currency, format_decimal

from deal_agent.config import Config
from deal_agent.documents.model import Block, Document, Paper

# From the Unicode locale data, which Babel ships without its paper sizes.
_US_LETTER = "BZ CA CL CO CR GT MX NI PA PH PR SV US VE".split()


@dataclass(frozen=True)
class Conventions:
    locale: Locale

    @classmethod
    def of(cls, config: Config) -> Self | None:
        """None where neither a locale nor a country is set."""
        if config.document.locale:
            return cls(Locale.parse(config.document.locale))
        country = (config.seller.country or "").partition("-")[0].upper()
        return cls(Locale.parse(f"en_{country}")) if country and exists(f"en_{country}") else None

    @property
    def paper(self) -> Paper:
        return "us-letter" if self.locale.territory in _US_LETTER else "a4"

    def money(self, amount: Decimal, currency: str | None, *, cents: bool) -> str:
        if currency is None:
            return format_decimal(amount, "#,##0.00#######" if cents else "#,##0", locale=self.locale)
        pattern = self.locale.currency_formats["standard"].pattern.replace(".00", ".00#######" * cents)
        written = format_currency(amount, currency, pattern, locale=self.locale, currency_digits=False)
        return re.sub(rf"{currency}(?=\d)", f"{currency}\N{NO-BREAK SPACE}", written)

    def number(self, number: Decimal) -> str:
        return format_decimal(number, locale=self.locale, decimal_quantization=False)

    def day(self, day: dt.date) -> str:
        """The document is in English, so another language's month is given by its number."""
        if self.locale.language == "en":
            return format_date(day, self.locale.date_formats["long"].pattern.replace("dd", "d"), self.locale)
        return format_skeleton("yMMdd", dt.datetime.combine(day, dt.time()), locale=self.locale)


def in_its_locale(document: Document) -> Document:
    """With each computed value respelt. A quote and a sheet's statement keep their own words."""
    if not document.spellings:
        return document
    forms = "|".join(map(re.escape, sorted(document.spellings, key=len, reverse=True)))
    value = re.compile(rf"(?<![^\s(−])(?:{forms})(?![.,]?\d)")
    kinds = {source.id: source.kind for source in document.sources}

    def respelt(text: str) -> str:
        return value.sub(lambda found: document.spellings[found[0]], text)

    def localised(block: Block) -> Block:
        cited = {kinds.get(each) for each in block.sources}
        if block.voice == "quote" or ("fact" in cited and "figure" not in cited):
            return block
        return block.model_copy(
            update={"text": respelt(block.text), "cells": tuple(map(respelt, block.cells))}
        )

    sections = (
        each.model_copy(update={"title": respelt(each.title), "blocks": tuple(map(localised, each.blocks))})
        for each in document.sections
    )
    return document.model_copy(update={"sections": tuple(sections)})
