"""Exports the whole ledger to a file, and imports such a file into any back end."""

from pathlib import Path

from deal_agent.workspace import Workspace
from memory import Record
from memory.archive import read_archive, write_archive


class Archive(Record):
    path: Path
    deals: int
    calls: int
    rows: dict[str, int]
    """By table."""


def export_ledger(workspace: Workspace, path: Path | str, *, replace: bool = False) -> Archive:
    """`replace` overwrites an earlier archive, and never any other file."""
    path = Path(path).expanduser()
    workspace.progress("Exporting the ledger")
    return _summary(path, write_archive(workspace.database, path, replace=replace))


def import_ledger(workspace: Workspace, path: Path | str, *, name: str | None = None) -> Archive:
    """All or nothing. The ledger may already hold other deals. `name` is the file's, if `path` is a copy."""
    path = Path(path).expanduser()
    workspace.progress(f"Importing {name or path.name}")
    return _summary(path, read_archive(workspace.database, path, name or str(path)))


def _summary(path: Path, rows: dict[str, int]) -> Archive:
    return Archive(path=path, deals=rows["deals"], calls=rows["calls"], rows=rows)
