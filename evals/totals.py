"""Whether a price list and a call give the total in their key, with no help from a person."""

import datetime as dt
import tomllib
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Literal

from pydantic import computed_field

from deal_agent.facts.sheets import add_sheets
from deal_agent.ingest import IngestOptions, ingest
from deal_agent.pricing import Pricing
from deal_agent.pricing.decisions import show_price
from deal_agent.sources import Upload
from evals.bench import Bench, run_trials
from memory import Record

BUNDLED = Path(__file__).with_name("totals.toml")
_TODAY = dt.date(2026, 3, 2)
SELLER = "Sam"

Outcome = Literal["right", "asked", "wrong"]


class Case(Record):
    name: str
    file: str = "prices.md"
    sheet: str
    call: str
    currency: str
    total: Decimal
    working: str
    """The arithmetic behind `total`."""


class Priced(Record):
    name: str
    outcome: Outcome
    expected: Decimal
    total: Decimal | None
    questions: tuple[str, ...]


class Totals(Record):
    cases: tuple[Priced, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def right(self) -> int:
        return self._count("right")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def asked(self) -> int:
        return self._count("asked")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def wrong(self) -> int:
        return self._count("wrong")

    def _count(self, outcome: Outcome) -> int:
        return sum(each.outcome == outcome for each in self.cases)


def load_cases() -> list[Case]:
    return [Case(**each) for each in tomllib.loads(BUNDLED.read_text(encoding="utf-8"))["case"]]


def measure_totals(bench: Bench, cases: Sequence[Case]) -> Totals:
    def price(case: Case) -> Pricing:
        workspace = bench.scratch(_TODAY)
        add_sheets(workspace, [Upload(case.sheet, case.file)])
        options = IngestOptions(date=_TODAY, sellers=[SELLER], parent=bench.job)
        (file,) = ingest(workspace, case.name, [Upload(case.call, "call.txt")], options).files
        if file.failure:
            raise file.failure
        return show_price(workspace, case.name)

    trials = run_trials("totals", {each.name: each for each in cases}, price, judged)
    return Totals(cases=tuple(each.score for each in trials))


def outcome_of(pricing: Pricing, currency: str | None, total: Decimal | None) -> Outcome:
    """Two numbers are compared, and no text is read. A price that says it is incomplete has asked."""
    if not pricing.complete:
        return "asked"
    return "right" if (pricing.currency, pricing.total) == (currency, total) else "wrong"


def judged(case: Case, pricing: Pricing) -> Priced:
    return Priced(
        name=case.name,
        outcome=outcome_of(pricing, case.currency, case.total),
        expected=case.total,
        total=pricing.total,
        questions=() if pricing.complete else pricing.questions,
    )
