import jinja2
import pytest

from tests.shortcuts import built_once
from tests.web.deals import add_acme
from tests.web.visitor import Visitor

_compiled = {}


@pytest.fixture(autouse=True)
def _templates_are_compiled_once(monkeypatch):
    """A real server pays for that once, and here it would take most of each test."""
    compile_ = jinja2.Environment.compile

    def remembered(self, source, *arguments):
        key = (self.loader and getattr(self.loader, "package_name", None), source, *arguments)
        if key not in _compiled:
            _compiled[key] = compile_(self, source, *arguments)
        return _compiled[key]

    monkeypatch.setattr(jinja2.Environment, "compile", remembered)


@pytest.fixture
def rep(workspace):
    visitor = Visitor(workspace)
    with visitor.client:  # One event loop for all its requests, as a server has.
        yield visitor


@pytest.fixture
@built_once
def acme(workspace):
    """The path of the deal's page."""
    return f"/deals/{add_acme(workspace).id}"


@pytest.fixture
def state(workspace):
    """What the ledger now holds of a deal."""
    return lambda name="Acme": workspace.memory.reflect(workspace.memory.deals.get(name))
