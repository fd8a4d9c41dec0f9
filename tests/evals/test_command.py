import json
import re

import pytest

from deal_agent.cli.evaluate import Study
from evals.evaluation import STUDIES
from evals.keys import BUNDLED, load_folder
from tests.support import add_call


def test_the_json_gives_coverage_with_and_without_memory_and_nothing_is_stored(run, workspace, folder):
    result = run.json("eval", folder.parent)
    assert result["conditions"]["memory"]["covered"] > result["conditions"]["no_memory"]["covered"] == 0
    assert (result["cost_usd"], result["judged_against"], result["extraction"]) == (0, "key", None)
    assert workspace.memory.deals.all() == []
    assert [each["task"] for each in run.json("costs")["runs"]] == ["eval"]


def test_the_report_is_one_page_on_which_a_buyers_words_stay_text(run, folder, tmp_path):
    key = json.loads((folder / "key.json").read_text())
    key["objections"][0]["concern"] = "<script>alert(1)</script> [bold]"
    (folder / "key.json").write_text(json.dumps(key))
    shown = run("eval", folder, "--study", "conditions", "--study", "extraction", "-o", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text()
    assert "<script>alert(1)</script> [bold]" in shown.stdout
    assert "1 deal, 4 open objections" in shown.stdout
    assert "takes a hosted model" in shown.stdout
    assert (page.count("<svg"), page.count("<iframe sandbox")) == (2, 3)
    assert not re.search(r"<script|\bsrc=|https?://", page)


def test_a_stored_deal_is_judged_against_the_ledger_and_no_draft_is_kept(run, workspace, folder):
    run("facts", "add", folder / "facts.md")
    add_call(workspace, "Acme", "2026-02-02", "Priya: {security Audit log|Our auditors demand an audit log.}")
    result = run.json("eval", "--deal", "acme")
    assert {name: each["covered"] for name, each in result["conditions"].items()} == {
        "no_memory": 0,
        "memory": 1,
    }
    assert result["conditions"]["memory"]["right_answer"] is None
    assert "Judged against the ledger" in run("eval", "--deal", "acme").stdout
    assert run.json("proposals", "--deal", "acme")["proposals"] == []


def test_a_stored_deal_with_nothing_open_has_no_score(run, workspace):
    add_call(workspace, "Acme", "2026-02-02", "Priya: Lovely weather.")
    result = run.json("eval", "--deal", "acme")
    assert result["conditions"]["memory"]["covered"] is None
    assert "nothing to cover" in result["notices"][-1]


def test_floors_fail_the_run_when_broken_or_not_measured(run, folder, tmp_path):
    floors = tmp_path / "floors.toml"
    floors.write_text('[at_least]\n"extraction.reader.recall" = 0.2\n[at_most]\n"cost_usd" = 0')
    run("eval", folder, "--study", "extraction", "--floors", floors)
    floors.write_text('[at_least]\n"extraction.calls" = 4\n"extraction.f2" = 0\n[at_most]\n"deals" = 0')
    assert run("eval", folder, "--study", "extraction", "--floors", floors, exit_code=1).stderr.splitlines()[
        -3:
    ] == [
        "Error: extraction.calls is 3, below its limit of 4.",
        "Error: extraction.f2 was not measured; run its study, or correct its name.",
        "Error: deals is 1, above its limit of 0.",
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dates": ["soon"]}, "dates.0 is wrong"),
        ({"dates": ["2026-01-01"] * 4}, "expects a call named call-4.txt"),
        ({"objections": [{"mentions": [[1, 99]]}]}, "line 99 of call 1, where no turn starts"),
        ({"objections": [{"mentions": [[1, 3]], "answer": "9 years"}]}, "not in its facts file"),
    ],
)
def test_a_mistake_in_a_key_is_named_and_not_scored(run, folder, change, message):
    key = json.loads((folder / "key.json").read_text())
    (folder / "key.json").write_text(json.dumps(key | change))
    assert message in run("eval", folder, exit_code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "There is no folder missing"),
        (["."], "holds no key.json or labels.json"),
        ([".", "--deal", "acme"], "give only one of them"),
        (["--deal", "acme", "--all"], "has no key"),
        (["--deal", "acme"], "acme"),
        (["-o", "report.pdf"], "name a .html file"),
        (["-o", "missing/report.html"], "There is no folder missing"),
        (["--floors", "missing.toml"], "missing.toml"),
        (["--budget", "lots"], "is not a budget"),
    ],
)
def test_wrong_usage_is_refused_before_any_work(run, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert message in run("eval", *arguments, exit_code=2).stderr


def test_the_command_offers_every_study():
    assert tuple(Study) == STUDIES


def test_each_bundled_deal_has_a_gap_a_changed_figure_a_settled_concern_and_one_that_returns():
    deals = load_folder(BUNDLED)
    assert len(deals) >= 6
    for deal in deals:
        objections = deal.key.objections
        assert any(each.answer is None for each in objections)
        assert any(each.status == "resolved" for each in objections)
        assert any(len(each.mentions) > 1 for each in objections)
        assert deal.key.superseded
        assert all(deal.is_buyer(deal.turn_at(place)) for each in objections for place in each.mentions)
