from itertools import count

import pytest

from deal_agent.workspace import Workspace
from tests.support import add_call


@pytest.fixture(scope="module")
def deal_of():
    """Gives the state of a new deal with a call on 9 March 2026, and perhaps one a week earlier."""
    numbers = count()
    with Workspace.in_memory() as workspace:

        def build(script, earlier=None):
            name = f"Deal {next(numbers)}"
            if earlier:
                add_call(workspace, name, "2026-03-02", earlier)
            add_call(workspace, name, "2026-03-09", script)
            return workspace.memory.reflect(workspace.memory.deals.get(name))

        yield build
