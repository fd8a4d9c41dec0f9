from evals.benchmarks.recall_search import scratch_workspace


def test_the_benchmark_never_opens_a_teams_ledger(tmp_path, monkeypatch):
    monkeypatch.setenv("DEAL_AGENT_DATABASE_URL", f"sqlite:///{tmp_path / 'team.db'}")

    with scratch_workspace(tmp_path) as workspace:
        workspace.memory.deals.ensure("Made up")

    assert not (tmp_path / "team.db").exists()
