"""Whether a price list and a call give the total in their key: with no help, and through to-dos alone."""

import datetime as dt
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from statistics import median

from pydantic import TypeAdapter, computed_field

from deal_agent.checking import carry_out
from deal_agent.errors import DealAgentError, InputError
from deal_agent.facts.sheets import add_sheets
from deal_agent.ingest import IngestOptions, ingest
from deal_agent.pricing import Pricing
from deal_agent.pricing.decisions import show_price
from deal_agent.remedies import Remedy
from deal_agent.sources import Upload
from deal_agent.todos import TodoKind
from deal_agent.workspace import Workspace
from evals.bench import Bench, run_trials
from evals.keys import OrderKey, file_named, parsed
from evals.scorecard.order import KeyedOrder, Outcome, outcome_of
from memory import Record
from transcripts import load_bytes

BUNDLED = Path(__file__).with_name("totals.toml")
_TODAY = dt.date(2026, 3, 2)
SELLER = "Sam"
_MOST_DECISIONS = 30
_ABOUT_THE_LIST: tuple[TodoKind, ...] = ("column", "unread", "price")


class Case(OrderKey):
    name: str
    file: str = "prices.md"
    sheet: str | bytes
    call: str | bytes


class Settled(Record):
    """Where the simulated rep got to. It knows the key, and types no price."""

    outcome: Outcome
    decisions: int
    about_the_list: int
    """How many of them answered a question about the price list."""


class Priced(Record):
    name: str
    outcome: Outcome
    expected: Decimal | None
    total: Decimal | None
    questions: tuple[str, ...]
    settled: Settled | None = None
    given_the_lines: Settled | None = None
    """With no call, so that only the reading of the list is judged. None where the key has no lines."""


class Totals(Record):
    cases: tuple[Priced, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def right(self) -> int:
        return sum(each.outcome == "right" for each in self.cases)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def asked(self) -> int:
        return sum(each.outcome == "asked" for each in self.cases)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def wrong(self) -> int:
        return sum(each.outcome == "wrong" for each in self.cases)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reached(self) -> int:
        """Through to-dos alone. The others need a typed price."""
        return len(self._reached)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def median_decisions(self) -> float | None:
        """Of those that were reached, and were not right at once."""
        helped = [each.decisions for each in self._reached if each.decisions]
        return median(helped) if helped else None

    @property
    def _reached(self) -> list[Settled]:
        return [each.settled for each in self.cases if each.settled and each.settled.outcome == "right"]


def load_cases(folder: Path | None = None) -> list[Case]:
    """The bundled ones, or a folder with a folder for each: its price list, its call and its key."""
    if folder is None:
        return [Case(**each) for each in tomllib.loads(BUNDLED.read_text(encoding="utf-8"))["case"]]
    cases = [_case(key.parent) for key in sorted(folder.expanduser().glob("*/key.json"))]
    if not cases:
        raise InputError(f"{folder} holds no folder with a key.json; give each price list one of its own.")
    return cases


def _case(folder: Path) -> Case:
    sheet, call = file_named(folder, "prices"), file_named(folder, "call")
    if sheet is None or call is None:
        raise InputError(f"{folder} needs a price list named prices, and a call named call.txt; add them.")
    key = parsed(folder / "key.json", TypeAdapter(OrderKey))
    return Case(
        **dict(key), name=folder.name, file=sheet.name, sheet=load_bytes(sheet), call=load_bytes(call)
    )


def measure_totals(bench: Bench, cases: Sequence[Case]) -> Totals:
    def price(case: Case) -> Priced:
        workspace = _with_the_list(bench, case)
        options = IngestOptions(date=_TODAY, sellers=[SELLER], parent=bench.job)
        (file,) = ingest(workspace, case.name, [Upload(case.call, "call.txt")], options).files
        if file.failure:
            raise file.failure
        priced = judged(case, show_price(workspace, case.name))
        given = settle(bench, _with_the_list(bench, case), case) if case.lines else None
        return priced.model_copy(update={"settled": settle(bench, workspace, case), "given_the_lines": given})

    trials = run_trials("totals", {each.name: each for each in cases}, price, lambda _, priced: priced)
    return Totals(cases=tuple(each.score for each in trials))


def _with_the_list(bench: Bench, case: Case) -> Workspace:
    workspace = bench.scratch(_TODAY)
    add_sheets(workspace, [Upload(case.sheet, case.file)])
    workspace.memory.deals.ensure(case.name)
    return workspace


def judged(case: Case, pricing: Pricing) -> Priced:
    return Priced(
        name=case.name,
        outcome=outcome_of(pricing, case.currency, case.total),
        expected=case.total,
        total=pricing.total,
        questions=() if pricing.complete else pricing.questions,
    )


def settle(bench: Bench, workspace: Workspace, case: Case) -> Settled:
    order, kinds, tried = KeyedOrder(bench, workspace, case.name, case), list[TodoKind](), list[Remedy]()
    pricing = show_price(workspace, case.name)
    while len(kinds) < _MOST_DECISIONS and (chosen := _next_decision(order, case, pricing, tried)):
        kinds.append(chosen[0])
        tried.append(chosen[1])
        with suppress(DealAgentError):  # a refusal is a decision all the same
            carry_out(workspace, chosen[1])
        pricing = show_price(workspace, case.name)
    return Settled(
        outcome=outcome_of(pricing, case.currency, case.total),
        decisions=len(kinds),
        about_the_list=sum(each in _ABOUT_THE_LIST for each in kinds),
    )


def _next_decision(
    order: KeyedOrder, case: Case, pricing: Pricing, tried: Sequence[Remedy]
) -> tuple[TodoKind, Remedy] | None:
    if outcome_of(pricing, case.currency, case.total) == "right":
        return None
    # The last question, which shows the whole price, has its own ways to put that right.
    open_ = [each for each in pricing.todos if each.blocking and (each.subject == "all") == pricing.complete]
    # Lines cannot be put right until the list can be read.
    first = [each for each in open_ if each.kind == "column"]
    if not first and (correction := order.next_correction(pricing)):
        return "line", correction
    untried = (
        (todo.kind, each) for todo in first or open_ for each in order.choices(todo) if each not in tried
    )
    return next(untried, None)
