"""The study of totals compares two numbers, and its keys are sound."""

import ast
import json
import operator
from decimal import Decimal

import pytest

from deal_agent.pricing import Pricing
from evals.bench import Bench
from evals.evaluation import EvalOptions, Evaluation, evaluate
from evals.report import write_report
from evals.totals import Totals, judged, load_cases, measure_totals

CASES = load_cases()
_OPERATORS = {ast.Add: operator.add, ast.Mult: operator.mul}


def value_of(node):
    if isinstance(node, ast.BinOp):
        return _OPERATORS[type(node.op)](value_of(node.left), value_of(node.right))
    return Decimal(str(node.value))


def test_each_key_is_what_its_working_comes_to():
    assert [value_of(ast.parse(each.working, mode="eval").body) for each in CASES] == [e.total for e in CASES]


@pytest.mark.parametrize(
    ("changes", "outcome"),
    [({}, "right"), ({"total": 1}, "wrong"), ({"currency": "JPY"}, "wrong"), ({"complete": False}, "asked")],
)
def test_only_a_complete_price_is_right_or_wrong(changes, outcome):
    case = CASES[0]
    pricing = Pricing(
        **{"deal": "A", "currency": case.currency, "total": case.total, "complete": True, **changes}
    )
    assert judged(case, pricing).outcome == outcome


def test_a_case_runs_from_its_files_and_stores_nothing(workspace):
    case = next(each for each in CASES if each.name == "lab-consumables")
    with Bench(workspace, workspace.router.job("eval")) as bench:
        totals = measure_totals(
            bench, [case, case.model_copy(update={"name": "miskeyed", "total": Decimal(1)})]
        )
    assert (totals.right, totals.asked, totals.wrong) == (1, 0, 1)
    assert workspace.memory.deals.all() == []


def test_the_report_shows_the_study(workspace, tmp_path):
    totals = Totals(cases=[judged(CASES[0], Pricing(deal="A"))])
    usage = workspace.router.job("eval").report()
    result = Evaluation(subject="x", deals=0, judged_against="key", reader=None, totals=totals, usage=usage)
    write_report(result, tmp_path / "report.html")
    assert "1 of 1" in (tmp_path / "report.html").read_text()


def test_a_rep_settles_a_folder_of_lists_through_to_dos(workspace, tmp_path):
    (folder := tmp_path / "doors").mkdir()
    (folder / "prices.csv").write_text("Item,Trade,RRP\nDoor,£120,£199\n")
    (folder / "call.txt").write_text("Sam: How many doors?\nNia: We need four doors.\n")
    key = {"currency": "GBP", "total": "480", "working": "4*120", "lines": [{"item": "Door", "quantity": 4}]}
    (folder / "key.json").write_text(json.dumps(key))
    totals = evaluate(workspace, EvalOptions(studies=["totals"], folder=tmp_path)).totals
    given = totals.cases[0].given_the_lines
    assert (totals.asked, totals.reached, given.outcome, given.about_the_list) == (1, 1, "right", 1)
