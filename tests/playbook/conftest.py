import datetime as dt

import pytest

from deal_agent.facts import record_fact
from deal_agent.playbook import give_feedback
from deal_agent.pricing.decisions import add_line, confirm_price
from deal_agent.workspace import Workspace
from tests.shortcuts import built_once
from tests.support import add_call

TODAY = dt.date(2026, 2, 2)
WORKSHOP = "Always mention the free migration workshop when they worry about migration"
FACTS = {
    "seat": "The Team plan costs $50 per seat per month.",
    "lead": "Implementation takes 6 weeks from signature to go-live.",
    "audit": "Our best-in-class audit log records every access to patient records.",
    "migration": "Our engineers run the database migration with you.",
    "workshop": "Every new customer gets a free migration workshop.",
    "fedramp": "We are not FedRAMP certified.",
    "soc": "We hold a SOC 2 Type I report.",
}
CALL = """
    Priya Shah (CTO): {security Audit logs|Every access to patient records has to be written to an audit log.}
    Priya Shah: {technical Migration|We cannot run the database migration ourselves.}
"""


def teach(workspace, text, deal=None):
    return give_feedback(workspace, text, deal).changes[0].rule


@pytest.fixture(autouse=True)
def today(monkeypatch):
    monkeypatch.setattr(Workspace, "today", lambda self: TODAY)


@pytest.fixture
@built_once
def facts(workspace):
    return {name: record_fact(workspace, text) for name, text in FACTS.items()}


@pytest.fixture
def new_deal(workspace, facts):
    """Starts a deal whose price is confirmed at $60,000, and returns its objections' ids by summary."""

    def start(name, script=CALL):
        add_call(workspace, name, "2026-01-12", script)
        add_line(workspace, name, "Team plan", quantity="100")
        confirm_price(workspace, name)
        state = workspace.memory.reflect(workspace.memory.deals.get(name))
        return {objection.summary: objection.id for objection in state.objections}

    return start
