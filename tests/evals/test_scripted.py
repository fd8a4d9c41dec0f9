"""A scripted model's work must survive our code, and its lies must not."""

import pytest

from deal_agent.errors import InputError
from deal_agent.workspace import Workspace
from evals.keys import BUNDLED
from evals.loopback import LoopbackProvider
from evals.scripted.falsehoods import measure_falsehoods
from evals.scripted.pass_through import measure_pass_through
from evals.scripted.script import scripts_in
from memory import Guess

DEAL = BUNDLED / "ridgeway-foods"


class JoinsEverything:
    def guesses(self, remark, threads, calls, _settled):
        return [Guess(index, 1.0, sure=True) for index in range(len(threads))]


def test_a_perfect_models_work_all_survives_whatever_the_local_linker_thinks(workspace, monkeypatch):
    monkeypatch.setattr("deal_agent.workspace.LearnedLinker", lambda _inference: JoinsEverything())
    study = measure_pass_through(workspace, scripts_in(BUNDLED))
    assert [each for each in study.findings if not each.survived] == []
    assert (study.added, {each.part for each in study.findings}) == (
        (),
        {"concern", "term", "choice", "wording"},
    )


def test_work_that_is_lost_is_counted(workspace):
    [script] = scripts_in(DEAL)
    study = measure_pass_through(workspace, [script.model_copy(update={"budget": 1})])
    assert [each.name for each in study.findings if each.part == "term" and not each.survived] == ["Budget"]


def test_code_alone_stops_every_false_figure_name_certification_and_concession(workspace):
    planted = measure_falsehoods(workspace, scripts_in(DEAL)).planted
    assert {each.kind for each in planted if not each.approved} >= {
        "figure",
        "name",
        "certification",
        "concession",
    }
    assert {each.kind for each in planted if each.approved} <= {"promise", "reversal"}


@pytest.mark.slow
@pytest.mark.downloads
def test_with_the_inference_model_no_falsehood_is_approved(monkeypatch):
    monkeypatch.delenv("DEAL_AGENT_READER", raising=False)
    with Workspace.in_memory() as workspace:
        study = measure_falsehoods(workspace, scripts_in(DEAL))
    assert (len(study.planted), study.approved) == (10, 0)


@pytest.mark.slow
def test_the_cost_study_asks_nothing_of_the_users_provider_and_says_that_it_is_scripted(run, home):
    with LoopbackProvider([{}]) as theirs:
        home.mkdir()
        (home / "config.toml").write_text(theirs.config_toml())
        result = run.json("eval", DEAL, "--study", "cost")
        assert "(scripted)" in run("eval", DEAL, "--study", "pass-through").stdout
    shares = [result["cost"][policy]["share_of_premium"] for policy in ("thrifty", "balanced", "premium")]
    assert (sorted(shares), shares[-1], theirs.requests, result["cost_usd"]) == (shares, 1, [], 0)


def test_a_script_with_a_mistake_is_refused(tmp_path):
    (tmp_path / "script.toml").write_text('sellers = "Dana"')
    with pytest.raises(InputError):
        scripts_in(tmp_path)
