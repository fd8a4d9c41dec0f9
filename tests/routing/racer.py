"""Forks processes that race for one deal's budget, and prints how much each got done."""

import asyncio
import json
import os
import sys
import time

from pydantic import BaseModel
from pydantic_ai import Agent, NativeOutput

import routing.metered
import routing.purse
from evals.loopback import LoopbackProvider
from memory import Database
from memory.spend import SpendLedger
from routing import Router, RoutingSettings

PROCESSES = 8
JOBS_EACH = 6


class Reply(BaseModel):
    text: str


agent = Agent(output_type=NativeOutput(Reply, strict=True))


async def race(router, number):
    async def one():
        job = router.job("ingest", deal_id="contested")
        prompt = f"{number} {os.getpid()} " + "x" * 3000
        return await job.run(agent, prompt, deps=None, start="cheap", max_tokens=500, label="race")

    answers = await asyncio.gather(*(one() for _ in range(JOBS_EACH)))
    return sum(answer is not None for answer in answers)


def rehearse():
    """Load the libraries before the fork, and time one racer, so that only hangs time out."""
    with LoopbackProvider([{"text": "fine"}]) as elsewhere:
        router = Router(elsewhere.settings(), SpendLedger(Database.in_memory()))
        asyncio.run(race(router, 0))
        started = time.monotonic()
        asyncio.run(race(router, 0))
        return time.monotonic() - started


def main(address, settings_json):
    routing.metered.FIRST_BACKOFF_SECONDS = 0.01
    routing.purse.LEASE_MARGIN_SECONDS = 1
    tables = json.loads(settings_json)
    timeout = max(1, 1.5 * PROCESSES * rehearse())
    for model in tables["models"].values():
        model["timeout"] = timeout
    settings = RoutingSettings.model_validate(tables)
    for number in range(PROCESSES):
        if os.fork() == 0:
            database = Database.from_url(address)
            done = asyncio.run(race(Router(settings, SpendLedger(database)), number))
            os.write(sys.stdout.fileno(), f"{done}\n".encode())
            os._exit(0)
    for _ in range(PROCESSES):
        os.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
