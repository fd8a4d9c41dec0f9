"""Every test gets a scratch home, no keys, the basic reader, and no way off this machine."""

import functools
import gc
import ipaddress
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import typer.testing
from typer.testing import CliRunner

from deal_agent.cli.app import app
from deal_agent.workspace import Workspace
from memory import Database, database
from tests import shortcuts

_SETTINGS = ("GROQ_", "OPENAI_", "HINDSIGHT_", "TAVILY_", "DEAL_AGENT_")

# Costs that a real command pays once, and that would otherwise take half of the suite's time.
typer.testing._get_command = functools.cache(typer.testing._get_command)
database.create_engine = shortcuts.create_engine
gc.set_threshold(50_000, 20, 100)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(_SETTINGS):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DEAL_AGENT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("DEAL_AGENT_READER", "basic")
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def _loopback_only(request, monkeypatch):
    """Tests marked `downloads` may fetch base models; they still have no key."""
    if request.node.get_closest_marker("downloads"):
        return
    resolve = socket.getaddrinfo

    def resolve_loopback(host, *args, **kwargs):
        name = host.decode() if isinstance(host, bytes) else host
        if name not in (None, "localhost") and not _is_loopback(name):
            raise socket.gaierror(f"tests may not reach {name}")
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback)


def _is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


@pytest.fixture(scope="session")
def empty_ledger(tmp_path_factory):
    """Migrated once, and copied for each test."""
    path = tmp_path_factory.mktemp("empty") / "ledger.db"
    Database.at(path).close()
    return path


@pytest.fixture(autouse=True)
def _quick_ledgers(request, monkeypatch, empty_ledger):
    """Migrating and flushing to disk are tested with the storage, and elsewhere would only cost time."""
    if request.path.parent.name in ("memory", "team"):
        return
    open_at, prepare = Database.at, database._prepare_sqlite

    def from_a_copy(path):
        if path.parent.is_dir() and not path.exists():
            shutil.copy(empty_ledger, path)
        return open_at(path)

    def without_flushing(connection, record):
        if not connection.execute("SELECT file FROM pragma_database_list").fetchone()[0]:
            with closing(sqlite3.connect(empty_ledger)) as migrated:
                migrated.backup(connection)
        prepare(connection, record)
        connection.execute("PRAGMA synchronous = OFF")

    monkeypatch.setattr(Database, "at", from_a_copy)
    monkeypatch.setattr(database, "_prepare_sqlite", without_flushing)


@pytest.fixture
def workspace(home, empty_ledger):
    """The same ledger that `run` uses."""
    if not (home / "ledger.db").exists():
        home.mkdir(exist_ok=True)
        shutil.copy(empty_ledger, home / "ledger.db")
    with Workspace.open(home) as opened:
        yield opened


class Command:
    """Runs the real command in this process."""

    def __call__(self, *arguments, exit_code=0, stdin=None):
        result = CliRunner().invoke(
            app, [str(each) for each in arguments], input=stdin, catch_exceptions=False
        )
        assert result.exit_code == exit_code, result.output
        return result

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)


@pytest.fixture
def run():
    return Command()


@pytest.fixture
def elsewhere():
    """Runs the command in a process of its own, on the same home, and returns its JSON."""

    def run_apart(*arguments):
        command = [sys.executable, "-m", "deal_agent", *map(str, arguments), "--json"]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    return run_apart
