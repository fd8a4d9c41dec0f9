"""Moves a whole ledger through one file.

An archive is a ZIP of `manifest.json` and `ledger.db`, a SQLite ledger, whichever back end it came from.
The ZIP's checksums catch damage, and an older archive is brought up to date by the ledger's own migrations.
"""

import datetime as dt
import json
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from sqlalchemy import Connection, Table, func, select
from sqlalchemy.exc import IntegrityError

from memory import migrations
from memory.database import Database
from memory.errors import ArchiveExistsError, InvalidRequestError, LedgerError, NameTakenError
from memory.forgetting import forgotten_ids
from memory.schema import all_tables
from memory.schema.calls import calls, deals, events
from memory.schema.derived import DERIVED
from memory.schema.playbook import playbook_progress
from memory.schema.spend import team_caps

FORMAT, VERSION = "deal-agent archive", 1
_MANIFEST, _LEDGER = "manifest.json", "ledger.db"
_ROWS_AT_ONCE = 200
_LONGEST_MANIFEST = 100_000
LARGEST_LEDGER_MB = 8000
# Only a nearly empty ledger packs this well, and that one is small.
_MOST_EXPANSION, _SMALL_LEDGER_MB = 100, 100
# What `zipfile` and `json` raise for a file that is cut short, altered, encrypted or something else entirely.
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)


def write_archive(database: Database, path: Path, *, replace: bool = False) -> dict[str, int]:
    """Returns each table's number of rows. The file appears whole or not at all, private to its owner."""
    try:
        _check_free(path, replace)
        with TemporaryDirectory(dir=path.parent, prefix=".deal-agent-") as folder:
            ledger, packed = Path(folder, _LEDGER), Path(folder, "archive")
            with closing(Database.at(ledger)) as copy, database.read() as source, copy.write() as target:
                rows = {table.name: _copy(table, source, target) for table in _archived_tables()}
            _pack(ledger, rows, packed)
            _check_free(path, replace)
            packed.replace(path)
    except OSError as error:
        raise InvalidRequestError(f"Cannot write {path} ({error.strerror}); choose another place.") from None
    return rows


def read_archive(database: Database, path: Path, name: str) -> dict[str, int]:
    """Add everything in the archive to the ledger, or nothing. Returns how many rows each table gained."""
    with _unpacked(path, name) as archived, database.write() as target, archived.read() as source:
        _check_apart(source, target, name)
        has_caps = target.execute(select(team_caps)).first() is not None
        renumbered = target.execute(select(events).limit(1)).first() is not None
        try:
            rows = {
                table.name: _copy(table, source, target)
                for table in _archived_tables()
                # One member's archive must not change the limits that bind a team.
                if not (has_caps and table is team_caps)
            }
        except IntegrityError:
            raise InvalidRequestError(
                f"The ledger already has some of the records in {name}, so nothing was imported; "
                "import it into an empty ledger."
            ) from None
        if renumbered:
            # Its places in the two logs mean nothing in the joined one, and reading again is harmless.
            target.execute(playbook_progress.delete())
        return rows


def _archived_tables() -> list[Table]:
    return [table for table in all_tables().sorted_tables if table not in DERIVED]


def _check_free(path: Path, replace: bool) -> None:
    if not path.exists():
        return
    if not path.is_file() or _manifest_of(path) is None:
        raise InvalidRequestError(f"{path} exists and is not an archive, so it is kept; choose another name.")
    if not replace:
        raise ArchiveExistsError(
            f"{path} already exists; choose another name, or replace it.", path=str(path)
        )


def _pack(ledger: Path, rows: dict[str, int], path: Path) -> None:
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "schema": migrations.REVISIONS[-1],
        "exported_at": dt.datetime.now(dt.UTC).isoformat(timespec="seconds"),
        "rows": rows,
    }
    path.touch(mode=0o600)
    with path.open("wb") as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_MANIFEST, json.dumps(manifest, indent=2))
            archive.write(ledger, _LEDGER)
        # It may be about to replace the only other backup.
        file.flush()
        os.fsync(file.fileno())


def _manifest_of(path: Path) -> dict[str, object] | None:
    try:
        with zipfile.ZipFile(path) as archive, _open(archive, _MANIFEST) as file:
            manifest = json.loads(file.read(_LONGEST_MANIFEST))
    except _UNREADABLE:
        return None
    return manifest if isinstance(manifest, dict) and manifest.get("format") == FORMAT else None


def _open(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    """`zipfile` stops at a member's declared size. With other methods it would first unpack it in memory."""
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(name)
    return archive.open(name)


def _check_size(unpacked: int, path: Path, name: str) -> None:
    plausible = max(_SMALL_LEDGER_MB * 10**6, _MOST_EXPANSION * path.stat().st_size)
    if unpacked > (limit := min(plausible, LARGEST_LEDGER_MB * 10**6)):
        raise InvalidRequestError(
            f"{name} would unpack to {unpacked // 10**6:,} MB, past the limit of {limit // 10**6:,} MB for a "
            "file of its size, so nothing was imported; export the ledger again, or copy its database."
        )


@contextmanager
def _unpacked(path: Path, name: str) -> Iterator[Database]:
    damaged = InvalidRequestError(f"{name} is damaged or is not an archive; export the ledger again.")
    with TemporaryDirectory(prefix="deal-agent-") as folder:
        ledger = Path(folder, _LEDGER)
        try:
            manifest = _manifest_of(path)
            if manifest is None:
                raise damaged
            if manifest.get("version") != VERSION or manifest.get("schema") not in migrations.REVISIONS:
                raise InvalidRequestError(
                    f"{name} was written by a newer deal-agent; upgrade deal-agent to import it."
                )
            with (
                zipfile.ZipFile(path) as archive,
                _open(archive, _LEDGER) as packed,
                ledger.open("wb") as file,
            ):
                _check_size(archive.getinfo(_LEDGER).file_size, path, name)
                shutil.copyfileobj(packed, file)
        except OSError as error:
            raise InvalidRequestError(f"Cannot unpack {name} ({error.strerror}); check the path.") from None
        except _UNREADABLE:
            raise damaged from None
        try:
            # SQLite would take an empty file for a new ledger.
            if not ledger.stat().st_size:
                raise damaged
            archived = Database.at(ledger)
        except LedgerError:
            raise damaged from None
        with closing(archived):
            yield archived


def _check_apart(source: Connection, target: Connection, name: str) -> None:
    """Two ledgers can be joined only if their deals differ: two histories of one deal cannot both hold."""
    incoming = source.execute(select(deals)).all()
    ids = {deal.id for deal in incoming} | set(source.scalars(select(calls.c.id)))
    if erased := sorted(ids & forgotten_ids(target)):
        raise InvalidRequestError(
            f"{name} holds {erased[0]}, which this ledger has forgotten, so nothing was imported; "
            "import it into an empty ledger."
        )
    present = {deal.name_key: deal.id for deal in target.execute(select(deals))}
    for deal in incoming:
        if deal.id in present.values():
            raise InvalidRequestError(
                f'The ledger already has the deal "{deal.name}" from {name}, so nothing was imported; '
                "import it into an empty ledger."
            )
        if deal.name_key in present:
            raise NameTakenError(
                f'The ledger has another deal called "{deal.name}", so nothing was imported; '
                "give that one a new name first.",
                deal=deal.name,
            )


def _copy(table: Table, source: Connection, target: Connection) -> int:
    """Numbered rows keep their order, and follow those that the target has."""
    serial = table.autoincrement_column
    offset = 0 if serial is None else target.scalar(select(func.max(serial))) or 0
    copied = 0
    with source.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)) as result:
        for batch in result.mappings().partitions():
            rows = [dict(row) for row in batch]
            if serial is not None:
                rows = [row | {serial.name: row[serial.name] + offset} for row in rows]
            target.execute(table.insert(), rows)
            copied += len(rows)
    if copied and serial is not None and target.dialect.name == "postgresql":
        # Numbers that are given, not drawn, leave PostgreSQL's counter behind.
        counter = func.pg_get_serial_sequence(table.name, serial.name)
        target.execute(select(func.setval(counter, func.max(serial))))
    return copied
