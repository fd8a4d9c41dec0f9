"""Forks processes that race every agent for one deal's budget, and prints how much each got done."""

import asyncio
import json
import os
import sys
import time
from unittest.mock import patch

import routing.metered
import routing.purse
from deal_agent.config import Config
from deal_agent.workspace import Workspace
from evals.loopback import LoopbackProvider
from memory import Database
from memory.spend import SpendLedger
from routing import Job, Router, RoutingSettings
from tests.routing.every_agent import answer, use_every_agent

PROCESSES = 8


async def race(router, work, number):
    """Each process starts with different agents, so that all are heard before the money runs out."""
    first = number * len(work) // PROCESSES
    runs = (
        router.job(task, deal_id="contested").run(*arguments, **options)
        for task, arguments, options in (*work[first:], *work[:first])
    )
    return sum(each is not None for each in await asyncio.gather(*runs))


def rehearse():
    """One real piece of work for each agent, and the time that a racer needs, so that only hangs time out."""
    with LoopbackProvider(answer) as elsewhere:
        with (
            Workspace.in_memory(Config.model_validate({"models": elsewhere.models()})) as workspace,
            patch.object(Job, "run", autospec=True, side_effect=Job.run) as run,
        ):
            use_every_agent(workspace)
        by_agent = {
            id(each.args[1]): (each.args[0].task, each.args[1:], each.kwargs) for each in run.mock_calls
        }
        work, started = list(by_agent.values()), time.monotonic()
        asyncio.run(race(Router(elsewhere.settings(), SpendLedger(Database.in_memory())), work, 0))
        return work, time.monotonic() - started


def main(address, settings_json):
    routing.metered.FIRST_BACKOFF_SECONDS = 0.01
    routing.purse.LEASE_MARGIN_SECONDS = 1
    tables = json.loads(settings_json)
    work, seconds = rehearse()
    timeout = max(1, PROCESSES * seconds)
    for model in tables["models"].values():
        model["timeout"] = timeout
    settings = RoutingSettings.model_validate(tables)
    for number in range(PROCESSES):
        if os.fork() == 0:
            os.environ["RACER_KEY"] = str(os.getpid())  # It tells the provider whom to kill.
            database = Database.from_url(address)
            done = asyncio.run(race(Router(settings, SpendLedger(database)), work, number))
            os.write(sys.stdout.fileno(), f"{done}\n".encode())
            os._exit(0)
    for _ in range(PROCESSES):
        os.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
