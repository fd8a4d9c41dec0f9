"""Checks that training runs from nothing to a report, in a copy of the package with little data."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub.constants import HF_HUB_CACHE

from deal_agent.reader.arrays import WEIGHTS
from deal_agent.training.corpus import DATA

PACKAGE = DATA.parents[1]
FILES = 4  # of each folder
CHARACTERS, ROWS = 3000, 16  # of a file of deals, and of a table


def trial() -> int:
    """The exit status. The weights in the package, and the models in the user's cache, stay as they are."""
    with TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(PACKAGE, Path(scratch, PACKAGE.name)))
        for file in (copy / WEIGHTS.relative_to(PACKAGE)).iterdir():
            if file.stem != "first_linker":  # No step makes it.
                file.unlink()
        _thin(copy / DATA.relative_to(PACKAGE))
        caches = {"XDG_CACHE_HOME": str(Path(scratch, "cache")), "HF_HUB_CACHE": HF_HUB_CACHE}
        command = [sys.executable, "-m", "deal_agent.training"]
        return subprocess.run(command, cwd=scratch, env=os.environ | caches, check=False).returncode


def _thin(folder: Path) -> None:
    """Keeps the start of a few files in each folder, spread over its kinds of deal."""
    files = sorted(folder.glob("*.t[xs][tv]"))
    kept = files[:: -(-len(files) // FILES) or 1]
    for file in files:
        text = file.read_text(encoding="utf-8")
        if file not in kept:
            file.unlink()
        elif file.suffix == ".tsv":
            file.write_text("".join(text.splitlines(keepends=True)[:ROWS]), encoding="utf-8")
        elif (end := text.find("\n# ", CHARACTERS)) > 0:
            file.write_text(text[: end + 1], encoding="utf-8")
    for each in filter(Path.is_dir, folder.iterdir()):
        if each.name != "prices":  # Each of its files teaches a model of its own.
            _thin(each)
