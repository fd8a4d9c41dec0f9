import sqlite3
import stat
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from memory import Database, LedgerError, migrations
from memory.deals import Deals
from memory.schema import all_tables
from tests.support import add_call


def test_the_migrations_build_exactly_the_declared_tables():
    with Database.in_memory().read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), all_tables()) == []


def test_every_migration_is_listed():
    scripts = ScriptDirectory(migrations.__path__[0]).walk_revisions()
    assert tuple(script.revision for script in scripts)[::-1] == migrations.REVISIONS


def test_a_failed_write_stores_nothing():
    database = Database.in_memory()

    def write_then_fail():
        with database.write():
            Deals(database).ensure("Acme")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_then_fail()
    assert Deals(database).all() == []


def test_a_file_that_is_no_ledger_is_named_and_left_alone(tmp_path):
    path = tmp_path / "ledger.db"
    path.write_bytes(b"holiday photos " * 100)

    with pytest.raises(LedgerError, match="not a database"):
        Database.at(path)
    assert path.read_bytes() == b"holiday photos " * 100


def test_the_home_folder_and_ledger_are_private(run, home):
    run("deals")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (home, home / "ledger.db")] == [0o700, 0o600]


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        ("UPDATE turns SET text = 'It is too cheap.'", "turns are missing or changed"),
        ("UPDATE originals SET content = x'00'", "original file is missing or changed"),
        ("UPDATE calls SET date = '2020-01-01'", "differs from the log"),
        ("UPDATE observations SET span_end = 999", "points outside turn 1"),
        ("UPDATE observations SET turn = 7", "turn that is missing"),
        ("UPDATE speakers SET side = 'seller'", "not the buyer's speech"),
        ("DELETE FROM deals", "belongs to a row of deals that is missing"),
        ("DROP TABLE turns", "table turns is missing"),
    ],
)
def test_verify_finds_damage(workspace, home, run, damage, problem):
    add_call(workspace, "Acme", "2026-01-05", "Priya: {price|It is too dear.}")
    assert run.json("verify") == {"ok": True, "problems": []}

    with closing(sqlite3.connect(home / "ledger.db")) as connection, connection:
        connection.execute(damage)

    assert problem in run("verify", exit_code=1).stdout
