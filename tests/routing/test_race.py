import itertools
import os
import signal
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest

from evals.loopback import Fault, LoopbackProvider
from memory import Database
from memory.spend import SpendLedger
from routing import RoutingSettings

CAP = Decimal("0.02")
FAULTS = [Fault.RATE_LIMIT, Fault.SERVER_ERROR, Fault.HANG, Fault.BAD_JSON, Fault.NO_USAGE]


def race_eight_processes(address):
    """Any empty ledger will do."""
    database = Database.from_url(address)
    schedule = itertools.cycle(each for fault in FAULTS for each in (None, fault))
    killed = []

    def faults(request):
        if killed:
            return next(schedule)
        killed.append(int(request.prompt.split()[1]))
        os.kill(killed[0], signal.SIGKILL)
        return Fault.HANG

    with LoopbackProvider([{"text": "fine"}], faults=faults, bill_worst_case=True) as provider:
        settings = RoutingSettings(models=provider.models(), budgets={"deal": CAP})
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
    assert 3 <= sum(done) < 7 * 6
    assert len(provider.requests) > 2 * len(FAULTS)
    assert {"settled", "released", "unsettled"} <= {request.state for request in requests}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.slow
def test_eight_processes_with_one_killed_never_take_the_bill_past_their_cap(tmp_path):
    race_eight_processes(f"sqlite:///{tmp_path / 'ledger.db'}")
