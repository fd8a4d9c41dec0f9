"""Spares each test the set-up that a real command pays for once, or that another test has already done."""

import copy
import functools
import os
import sqlite3
from contextlib import closing

import sqlalchemy


class _SharedStatements(dict):
    """SQLAlchemy keys a compiled statement by its engine's own dialect, and each test has new engines."""

    def get(self, key):
        return super().get(key[1:])

    def __setitem__(self, key, compiled):
        super().__setitem__(key[1:], compiled)


_statements = _SharedStatements()


def create_engine(url, **options):
    if str(url).startswith("sqlite"):
        options["execution_options"] = {"compiled_cache": _statements}
    return sqlalchemy.create_engine(url, **options)


def built_once(build):
    """For a fixture that only fills `workspace`'s ledger. From the same start, later tests get a copy."""
    built = {}

    @functools.wraps(build)
    def fixture(workspace, **others):
        with closing(sqlite3.connect(workspace.database.name)) as ledger:
            pages = ledger.serialize()[100:]  # The header counts writes.
            start = (
                pages,
                workspace.today(),
                workspace.config.model_dump_json(),
                os.getenv("DEAL_AGENT_READER"),
            )
            if start in built:
                built[start][1].backup(ledger)
            else:
                built[start] = build(workspace, **others), sqlite3.connect(":memory:")
                ledger.backup(built[start][1])
        return copy.deepcopy(built[start][0])

    return fixture
