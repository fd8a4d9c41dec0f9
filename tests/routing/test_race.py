import itertools
import os
import re
import signal
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest

import deal_agent
from deal_agent.config import Config
from deal_agent.workspace import Workspace
from evals.loopback import Fault, LoopbackProvider
from memory import Database
from memory.spend import SpendLedger
from routing import RoutingSettings
from tests.routing.every_agent import AGENTS, answer, use_every_agent

CAP = Decimal("0.10")
FAULTS = [Fault.RATE_LIMIT, Fault.SERVER_ERROR, Fault.HANG, Fault.BAD_JSON, Fault.NO_USAGE]


def race_eight_processes(address):
    """Any empty ledger will do."""
    database = Database.from_url(address)
    schedule = itertools.cycle(each for fault in FAULTS for each in (None, fault))
    killed = []

    def faults(request):
        if killed:
            return next(schedule)
        killed.append(int(request.key))
        os.kill(killed[0], signal.SIGKILL)
        return Fault.HANG

    with LoopbackProvider(answer, faults=faults, bill_worst_case=True) as provider:
        settings = RoutingSettings(models=provider.models(api_key_env="RACER_KEY"), budgets={"deal": CAP})
        racers = subprocess.run(
            [sys.executable, "-m", "tests.routing.racer", address, settings.model_dump_json()],
            cwd=Path(__file__).parents[2],
            capture_output=True,
            text=True,
            timeout=600,
            check=True,
        )

    done = [int(line) for line in racers.stdout.split()]
    requests = [request for job in SpendLedger(database).jobs() for request in job.requests]
    database.close()
    recorded = Decimal(sum(request.amount for request in requests)) / 1_000_000
    assert len(done) == 7, racers.stderr
    assert provider.bill <= recorded <= CAP
    assert recorded > CAP * Decimal("0.9"), "the cap was never reached"
    assert 3 <= sum(done) < 7 * len(AGENTS)
    assert {request.output_name for request in provider.requests} == AGENTS
    assert {"settled", "released", "unsettled"} <= {request.state for request in requests}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.slow
def test_eight_processes_with_one_killed_never_take_the_bill_past_their_cap(tmp_path):
    race_eight_processes(f"sqlite:///{tmp_path / 'ledger.db'}")


def test_the_race_leaves_out_no_agent():
    source = "".join(file.read_text("utf-8") for file in Path(deal_agent.__file__).parent.rglob("*.py"))
    assert len(re.findall(r"\bAgent\(", source)) == len(AGENTS)


@pytest.mark.slow
def test_every_agent_has_reserved_its_worst_case_against_the_deal_before_its_request_arrives(tmp_path):
    reserved = []

    def looking_at_the_ledger(request):
        [held] = [
            (job, each) for job in workspace.spend.jobs() for each in job.requests if each.state == "pending"
        ]
        reserved.append(held)
        return answer(request)

    with LoopbackProvider(looking_at_the_ledger, bill_worst_case=True) as provider:
        config = Config.model_validate({"models": provider.models()})
        with Workspace(Database.at(tmp_path / "ledger.db"), config) as workspace:
            use_every_agent(workspace)

    sent = list(zip(provider.requests, reserved, strict=True))
    assert {request.output_name for request, _ in sent} == AGENTS
    assert all(request.cost * 1_000_000 <= held.reserved for request, (_, held) in sent)
    # These two learn rules for every deal, so only their own budget and the month's hold them.
    outside = {request.output_name for request, (job, _) in sent if job.deal_id is None}
    assert outside == {"Interpretation", "Distillate"}
