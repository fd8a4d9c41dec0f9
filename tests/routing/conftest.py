import asyncio
from contextlib import ExitStack

import pytest
from pydantic import BaseModel
from pydantic_ai import Agent, ModelRetry, NativeOutput, RunContext

from evals.loopback import LoopbackProvider
from memory.database import Database
from memory.spend import SpendLedger
from routing import Router, RoutingSettings


class Reply(BaseModel):
    text: str
    requires_escalation: bool = False


agent = Agent(deps_type=str, output_type=NativeOutput(Reply, strict=True), retries={"output": 1})


@agent.instructions
def context(run: RunContext[str]) -> str:
    return f"Answer briefly. {run.deps}"


@agent.output_validator
def is_true(reply: Reply) -> Reply:
    if "invented" in reply.text:
        raise ModelRetry(f"That is not in the call: {reply.text}")
    return reply


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr("routing.metered.FIRST_BACKOFF_SECONDS", 0.001)


@pytest.fixture
def store():
    database = Database.in_memory()
    yield SpendLedger(database)
    database.close()


@pytest.fixture
def serve(store):
    """Start a scripted provider, and return it with a router that sends both tiers to it."""
    with ExitStack() as stack:

        def start(script, *, provider="groq", model=None, tables=None, **options):
            server = stack.enter_context(LoopbackProvider(script, **options))
            settings = {"models": server.models(provider, **(model or {})), **(tables or {})}
            return server, Router(RoutingSettings.model_validate(settings), store)

        yield start


@pytest.fixture
def ask_async():
    async def run(job, prompt="Hello", *, deps="", start="cheap", max_tokens=100, **options):
        return await job.run(
            agent, prompt, deps=deps, start=start, max_tokens=max_tokens, label="greeting", **options
        )

    return run


@pytest.fixture
def ask(ask_async):
    return lambda job, *prompt, **options: asyncio.run(ask_async(job, *prompt, **options))
