import subprocess
import sys
from typing import get_args

import memory
import routing
from deal_agent.cli import options

LIST_IMPORTS = """
import sys
from deal_agent.cli import main
try:
    main()
except SystemExit as exit:
    assert not exit.code
print(*sys.modules)
"""


def imported_by(*arguments, stdin=""):
    command = [sys.executable, "-c", LIST_IMPORTS, *arguments]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=True)
    return set(done.stdout.splitlines()[-1].split())


def test_help_loads_no_heavy_library():
    assert not imported_by("--help") & {"pydantic", "sqlalchemy", "numpy", "rich.console"}


def test_a_keyless_ingest_loads_no_model_library():
    imported = imported_by("ingest", "-", "--deal", "Acme", stdin="Dana: Hello.\nPriya: It is too dear.\n")
    assert "sqlalchemy" in imported
    assert not imported & {"pydantic_ai", "cascadeflow", "openai", "groq", "hindsight_client"}


def test_the_choices_offered_are_the_real_ones():
    assert get_args(options.CategoryName) == memory.CATEGORIES
    assert get_args(options.PolicyName) == get_args(routing.Policy)
