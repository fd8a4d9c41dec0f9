"""Runs the chosen studies under one budget."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Literal, get_args

from pydantic import computed_field

from deal_agent.errors import InputError
from deal_agent.workspace import Workspace
from evals.bench import Bench
from evals.conditions import Condition, ConditionName, compare_conditions, compare_stored
from evals.extraction import Extraction, measure_extraction
from evals.growth import Growth, measure_growth
from evals.keys import BUNDLED, load_folder
from evals.learning import LearningCurve, load_script, measure_learning
from evals.scorecard.study import Scorecard, load_scored, measure_scorecard
from evals.scripted.falsehoods import Falsehoods, measure_falsehoods
from evals.scripted.pass_through import PassThrough, PolicyCost, measure_costs, measure_pass_through
from evals.scripted.script import scripts_in
from evals.totals import Totals, load_cases, measure_totals
from memory import Record
from routing import JobReport, Policy

Study = Literal[
    "conditions", "extraction", "prompt-size", "learning", "totals", "pass-through", "falsehoods", "cost",
    "scorecard",
]  # fmt: skip
STUDIES: tuple[Study, ...] = get_args(Study)
BUNDLED_SUBJECT = "the bundled deals"
_SCRIPTED = {"pass-through", "falsehoods", "cost"}


@dataclass(frozen=True)
class EvalOptions:
    studies: Sequence[Study] = ("conditions",)
    folder: Path | None = None
    """In place of the bundled deals."""
    deal: str | None = None
    """A stored deal, judged against the ledger."""
    budget: Decimal | None = None
    policy: Policy | None = None
    strict: bool = False


class Evaluation(Record):
    """A study that was not run is None."""

    subject: str
    deals: int
    judged_against: Literal["key", "ledger"]
    reader: str | None
    """The local reader, where calls were read."""
    conditions: dict[ConditionName, Condition] | None = None
    extraction: Extraction | None = None
    prompt_size: Growth | None = None
    learning: LearningCurve | None = None
    """Always on the bundled series."""
    totals: Totals | None = None
    """On the folder's price lists if it is the only study, and else on the bundled ones."""
    pass_through: PassThrough | None = None
    falsehoods: Falsehoods | None = None
    cost: dict[Policy, PolicyCost] | None = None
    """These three use a scripted model, on the folder's deals that have a script, or else the bundled."""
    scorecard: Scorecard | None = None
    """On the folder's deals, or else on eight of its own."""
    usage: JobReport
    notices: tuple[str, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def cost_usd(self) -> float:
        return self.usage.cost_usd


def evaluate(workspace: Workspace, options: EvalOptions | None = None) -> Evaluation:
    """The workspace lends its models and pays; nothing but the spending is stored in it."""
    options = options or EvalOptions()
    job = workspace.router.job("eval", budget=options.budget, policy=options.policy, strict=options.strict)
    with Bench(workspace, job) as bench:
        result = _keyed(bench, options) if options.deal is None else _stored(bench, options.deal, options)
    usage = job.finish()
    return result.model_copy(update={"usage": usage, "notices": (*result.notices, *usage.notices)})


def _keyed(bench: Bench, options: EvalOptions) -> Evaluation:
    folder, wanted, workspace = options.folder or BUNDLED, options.studies, bench.workspace
    own_scripts = scripts_in(folder) if _SCRIPTED & {*wanted} else []
    lists = load_cases(options.folder if {*wanted} == {"totals"} else None) if "totals" in wanted else []
    needs_no_deals = {*wanted} == {"totals"} or (own_scripts and _SCRIPTED.issuperset(wanted))
    deals = [] if needs_no_deals else load_folder(folder)
    scored = load_scored(options.folder) if "scorecard" in wanted else []
    scripts = own_scripts or scripts_in(BUNDLED)
    # It goes first, since it times the work that later studies would find done.
    scorecard = measure_scorecard(bench, scored) if scored else None
    conditions = compare_conditions(bench, deals) if "conditions" in wanted else None
    extraction = measure_extraction(bench, deals) if "extraction" in wanted else None
    prompt_size = measure_growth(bench, deals) if "prompt-size" in wanted else None
    learning = measure_learning(bench, load_script()) if "learning" in wanted else None
    totals = measure_totals(bench, lists) if lists else None
    drafts = conditions or (scorecard.conditions if scorecard else {})
    notices = [*filter(None, [workspace.reader.notice]), *_caveats(bench, drafts)]
    return Evaluation(
        subject=str(options.folder or BUNDLED_SUBJECT),
        deals=len(scored if {*wanted} == {"scorecard"} else deals or scripts),
        judged_against="key",
        reader=workspace.reader.name,
        conditions=conditions,
        extraction=extraction,
        prompt_size=prompt_size,
        learning=learning,
        totals=totals,
        pass_through=measure_pass_through(workspace, scripts) if "pass-through" in wanted else None,
        falsehoods=measure_falsehoods(workspace, scripts) if "falsehoods" in wanted else None,
        cost=measure_costs(workspace, scripts) if {"cost", "scorecard"} & {*wanted} else None,
        scorecard=scorecard,
        usage=bench.job.report(),
        notices=tuple(notices),
    )


def _stored(bench: Bench, deal: str, options: EvalOptions) -> Evaluation:
    if options.folder:
        raise InputError("A folder and --deal name different deals; give only one of them.")
    if set(options.studies) != {"conditions"}:
        raise InputError("A stored deal has no key, so it can only be compared; leave out --study and --all.")
    conditions = compare_stored(bench, deal)
    name = conditions["memory"].deals[0].deal
    notices = _caveats(bench, conditions)
    if not conditions["memory"].open_objections:
        notices.append(f"{name} has no open objection that is confirmed, so there is nothing to cover.")
    return Evaluation(
        subject=name,
        deals=1,
        judged_against="ledger",
        reader=None,
        conditions=conditions,
        usage=bench.job.report(),
        notices=tuple(notices),
    )


def _caveats(bench: Bench, conditions: dict[ConditionName, Condition]) -> list[str]:
    """Whatever the drafts said of how they were made, such as a missing model."""
    said = (notice for each in conditions.values() for deal in each.deals for notice in deal.proposal.notices)
    return [notice for notice in dict.fromkeys(said) if notice not in bench.job.report().notices]
