"""Ledgers on every back end. Tests that need a server are skipped unless `.ci/services` has started it."""

import os
import secrets
from contextlib import ExitStack, contextmanager

import pytest
from sqlalchemy import make_url

from deal_agent.config import Config
from deal_agent.workspace import Workspace
from memory import Database


class HintsOnly:
    """Links nothing by itself, so that these tests do not move when the linker is trained again."""

    def guesses(self, _remark, _threads, _calls, _settled):
        return []


@pytest.fixture(autouse=True)
def _hints_only(monkeypatch):
    monkeypatch.setattr("deal_agent.workspace.LearnedLinker", lambda _inference: HintsOnly())


def from_services(name):
    if value := os.environ.get(name):
        return value
    if os.environ.get("TEST_SERVERS_REQUIRED"):
        pytest.fail(f"{name} is not set, and this run must use real servers")
    pytest.skip(f"{name} is not set; run `.ci/services .venv/bin/pytest tests/team`")


@pytest.fixture
def service():
    return from_services


@contextmanager
def _postgres_database():
    server, name = from_services("TEST_POSTGRES_URL"), f"test_{secrets.token_hex(6)}"
    import psycopg

    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(server).set(database=name).render_as_string(hide_password=False)
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def new_url(tmp_path):
    """Makes the URL of an empty database, on "sqlite" or "postgresql"."""
    with ExitStack() as stack:

        def make(back_end):
            if back_end == "postgresql":
                return stack.enter_context(_postgres_database())
            return f"sqlite:///{tmp_path / secrets.token_hex(4)}.db"

        yield make


@pytest.fixture
def new_ledger(new_url):
    """Makes a workspace on an empty ledger."""
    with ExitStack() as stack:

        def make(back_end):
            database = Database.in_memory() if back_end == "memory" else Database.from_url(new_url(back_end))
            return stack.enter_context(Workspace(database, Config()))

        yield make


@pytest.fixture(params=["memory", "sqlite", "postgresql"])
def ledger(request, new_ledger):
    return new_ledger(request.param)


@pytest.fixture(params=["sqlite", "postgresql"])
def shared_url(request, new_url):
    """A database that several processes can open."""
    return new_url(request.param)


@pytest.fixture
def configure(home):
    """Writes the [hindsight] table, and returns a workspace that uses it. `run` reads the same file."""
    with ExitStack() as stack:

        def write(url, extra=""):
            home.mkdir(exist_ok=True)
            (home / "config.toml").write_text(f'[hindsight]\nurl = "{url}"\n{extra}\n')
            return stack.enter_context(Workspace.open(home))

        yield write
