import json

import pytest

from evals import learning
from evals.bench import Bench
from evals.extraction import Cited, finder, tally
from evals.growth import measure_growth
from evals.learning import load_script, measure_learning


def test_precision_counts_lines_and_recall_counts_objections_in_each_call(deal):
    cited = [Cited((1, 2), "trust"), Cited((1, 3), "security", is_open=False), Cited((1, 5), "legal")]
    found = finder(tally(deal, cited))
    assert (found.precision, found.recall, found.f1) == pytest.approx((2 / 3, 0.4, 0.5))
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


def replay(workspace):
    script = load_script()
    demand = "Security is a blocker for us. We must have an ISO 27001 certificate before we sign."
    first = script.deals[0].model_copy(update={"objections": {"iso": demand}})
    deals = [first, first.model_copy(update={"name": "Birch Inns"})]
    twice = script.model_copy(
        update={"deals": deals, "answers": {"iso": "Rotaline is certified to ISO 27001."}}
    )
    with Bench(workspace, workspace.router.job("eval")) as bench:
        return measure_learning(bench, twice)


def test_with_the_playbook_a_correction_and_an_answer_carry_to_the_next_deal(workspace):
    curve = replay(workspace)
    on, off = curve.playbook, curve.no_playbook
    assert on.rounds[0] == off.rounds[0]
    assert on.repeated_mistakes < off.repeated_mistakes
    assert (on.repeated_questions, off.repeated_questions, on.unanswered) == (0, 1, 0)


def test_a_playbook_that_ignores_feedback_repeats_every_mistake(workspace, monkeypatch):
    monkeypatch.setattr(learning, "give_feedback", lambda *_: None)
    curve = replay(workspace)
    assert curve.playbook.repeated_mistakes == curve.no_playbook.repeated_mistakes > 0
