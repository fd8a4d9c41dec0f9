"""Connections to the ledger: a SQLite file, PostgreSQL, or nothing but memory."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from memory import migrations
from memory.changes import note_write
from memory.errors import InvalidRequestError, LedgerError

_WAIT_FOR_LOCK_SECONDS = 60
_CONNECT_SECONDS = 5
_POSTGRES_WRITE_LOCK = 0x6465616C
# Before this release, WAL mode could corrupt a file that had several writers.
_WAL_IS_SAFE = sqlite3.sqlite_version_info >= (3, 51, 3)
# Alembic keeps the running migration in module globals.
_MIGRATING = threading.Lock()


class Database:
    """Hands out transactions. Writers take turns, across threads and processes, so a check and the
    insert that depends on it are safe together. A transaction opened inside another joins it."""

    def __init__(self, engine: Engine, name: str) -> None:
        self.name = name
        """Where the ledger is, without any password."""
        self._engine = engine
        event.listen(engine, "after_execute", note_write, named=True)
        self._thread = threading.local()
        self._turn_taking: AbstractContextManager[Any] = (
            threading.RLock() if isinstance(engine.pool, StaticPool) else nullcontext()
        )
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    @classmethod
    def in_memory(cls) -> Self:
        engine = create_engine("sqlite://", poolclass=StaticPool, connect_args={"check_same_thread": False})
        event.listen(engine, "connect", _prepare_sqlite)
        return cls(engine, "memory")

    @classmethod
    def at(cls, path: Path) -> Self:
        try:
            if not path.exists():
                path.touch(mode=0o600)
        except OSError as error:
            raise LedgerError(f"Cannot create {path} ({error.strerror}); check the folder.") from error
        url = URL.create("sqlite", database=str(path))
        engine = create_engine(url, connect_args={"timeout": _WAIT_FOR_LOCK_SECONDS}, max_overflow=-1)
        event.listen(engine, "connect", _prepare_sqlite)
        return cls(engine, str(path))

    @classmethod
    def from_url(cls, address: str) -> Self:
        expected = "use postgresql://user:password@host/name or sqlite:///path"
        try:
            url = make_url(address)
        except (ArgumentError, ValueError):
            raise InvalidRequestError(f"The database URL cannot be read; {expected}.") from None
        if url.get_backend_name() == "sqlite" and url.database:
            return cls.at(Path(url.database))
        if url.get_backend_name() not in ("postgresql", "postgres"):
            raise InvalidRequestError(f"The database URL names no supported database; {expected}.")
        try:
            engine = create_engine(
                url.set(drivername="postgresql+psycopg"),
                pool_pre_ping=True,
                connect_args={"connect_timeout": _CONNECT_SECONDS},
            )
        except ImportError:
            raise InvalidRequestError(
                "PostgreSQL needs its driver; install deal-agent with the [postgres] extra."
            ) from None
        return cls(engine, url.set(query={}).render_as_string(hide_password=True))

    @property
    def is_sqlite(self) -> bool:
        return self._engine.dialect.name == "sqlite"

    def read(self) -> AbstractContextManager[Connection]:
        """A consistent view of the ledger."""
        return self._transaction(writing=False)

    def write(self) -> AbstractContextManager[Connection]:
        """Everything in the block is stored, or nothing. Never wait for a model or a network inside it."""
        return self._transaction(writing=True)

    def compact(self) -> bool:
        """Rewrite a SQLite file so that no page keeps erased bytes. False if it is busy or has no room."""
        if not self.is_sqlite:
            return True
        try:
            with self._turn_taking, self._engine.connect() as connection:
                connection.exec_driver_sql("VACUUM")
                busy, *_ = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()
        except DBAPIError:
            return False
        return not busy

    @property
    def in_transaction(self) -> bool:
        """Whether this thread is inside `read` or `write`."""
        return getattr(self._thread, "connection", None) is not None

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, *, writing: bool) -> Iterator[Connection]:
        if outer := getattr(self._thread, "connection", None):
            if writing and not self._thread.writing:
                raise RuntimeError("a write cannot start inside a read")
            yield outer
            return
        try:
            with self._turn_taking, self._engine.begin() as connection:
                connection.exec_driver_sql(self._opening_statement(writing))
                self._thread.connection, self._thread.writing = connection, writing
                try:
                    yield connection
                finally:
                    self._thread.connection = None
        except DBAPIError as error:
            # SQLAlchemy's own message holds the statement's parameters, which may be call text.
            raise LedgerError(self._explain(error)) from None

    def _opening_statement(self, writing: bool) -> str:
        if self.is_sqlite:
            return "BEGIN IMMEDIATE" if writing else "BEGIN"
        if writing:
            # A teammate whose laptop sleeps in mid-write must not hold everyone else up for ever.
            limit = f"'{_WAIT_FOR_LOCK_SECONDS}s'"
            return (
                f"SELECT set_config('idle_in_transaction_session_timeout', {limit}, true), "
                f"set_config('lock_timeout', {limit}, true), pg_advisory_xact_lock({_POSTGRES_WRITE_LOCK})"
            )
        return "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"

    def _explain(self, error: DBAPIError) -> str:
        cause = str(error.orig).strip().partition("\n")[0]
        if "full" in cause or "disk I/O" in cause or "No space" in cause:
            fix = "free some disk space and try again"
        elif "locked" in cause or "lock timeout" in cause:
            fix = "let the other program that is using it finish, and try again"
        elif "foreign key" in cause.lower():
            fix = "a call or deal that it rests on may just have been forgotten, so try again"
        elif "malformed" in cause or "not a database" in cause:
            fix = "restore it from a backup, or move it aside to start afresh"
        elif self.is_sqlite:
            fix = "check that the file and its folder can be written"
        else:
            fix = "check the database URL and that the server is running"
        return f"The ledger at {self.name} failed ({cause}) and this change was not stored; {fix}."

    def _migrate(self) -> None:
        with self.read() as connection:
            revision = migrations.revision_of(connection)
        if revision == migrations.REVISIONS[-1]:
            return
        if revision is not None and revision not in migrations.REVISIONS:
            raise LedgerError(
                f"The ledger at {self.name} was written by a newer deal-agent and is left untouched; "
                "upgrade deal-agent to open it."
            )
        if self.is_sqlite and _WAL_IS_SAFE:
            with self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        with _MIGRATING, self.write() as connection:
            migrations.upgrade(connection)


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # The driver's own BEGIN is lazy and skips schema changes; ours does neither.
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
