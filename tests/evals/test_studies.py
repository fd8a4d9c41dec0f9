import json

import pytest

from evals.bench import Bench
from evals.extraction import Cited, finder, tally
from evals.growth import measure_growth


def test_precision_counts_lines_and_recall_counts_objections_in_each_call(deal):
    cited = [Cited((1, 2), "trust"), Cited((1, 3), "security", is_open=False), Cited((1, 5), "legal")]
    found = finder(tally(deal, cited))
    assert (found.precision, found.recall, found.f1) == (0.667, 0.4, 0.5)
    assert (found.category, found.traps_cited, found.wrongly_closed) == (0.5, 1, 1)


def test_a_reader_that_finds_nothing_scores_zero(deal):
    found = finder(tally(deal, []))
    assert (found.precision, found.recall, found.f1) == (None, 0, 0)


def test_single_calls_can_be_labelled_in_one_file(run, folder, tmp_path):
    (tmp_path / "first.txt").write_text((folder / "call-1.txt").read_text())
    labels = {"sellers": ["Dana"], "objections": [{"lines": [3]}, {"lines": [5]}], "borderline": [2]}
    (tmp_path / "labels.json").write_text(json.dumps({"first": labels}))
    found = run.json("eval", tmp_path, "--study", "extraction")["extraction"]
    assert (found["calls"], found["objections"], found["keywords"]["f1"]) == (1, 2, 1)
    assert found["reader"]["recall"] > 0
    assert "no product sheet" in run("eval", tmp_path, exit_code=2).stderr


def test_pasted_prompts_grow_with_the_calls_and_memorys_level_off(workspace, deal):
    with Bench(workspace, workspace.router.job("eval")) as bench:
        small, large = measure_growth(bench, [deal], sizes=(9, 15)).same_concerns
    assert (small.calls, large.calls) == (9, 15)
    assert large.transcripts_tokens > 1.3 * small.transcripts_tokens
    assert large.memory_tokens == pytest.approx(small.memory_tokens, rel=0.1)
