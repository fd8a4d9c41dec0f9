import datetime as dt

import pytest

from deal_agent.facts import record_fact
from deal_agent.pricing.decisions import add_line, confirm_price, remove_line
from deal_agent.workspace import Workspace
from tests.shortcuts import built_once
from tests.support import add_call

FACTS = {
    "audit": "Every access to patient records is written to an audit log that is kept for seven years.",
    "soc": "We hold a SOC 2 Type I report.",
    "lead": "Implementation takes 6 weeks from signature to go-live.",
    "seat": "The Team plan costs $50 per seat per month.",
    "migration": "Our engineers run the database migration as the assisted migration package.",
    "package": "The assisted migration package costs $8,000 one-time.",
    "discount": "A 10% discount applies on a two-year term.",
}
FIRST_CALL = """
    Priya Shah (CTO): {pain|Closing the books takes our analysts nine days every month.} We need 100 seats.
    Priya Shah: {security Audit logs|Every access to patient records has to be written to an audit log.}
    Priya Shah: {security Certification|Our vendor policy requires a SOC 2 Type II report.}
    Priya Shah: {technical Migration|We cannot run the database migration ourselves.}
    Dana Lee (Account Executive): {reply Migration|Our engineers run it, as the assisted migration package.}
    Priya Shah: {acceptance Migration|That settles the migration.}
    Omar Haddad (CFO): {price Budget|Our budget is $90,000 for the first year.}
    Omar Haddad: {timeline Deadline|We have to be live by 1 May 2026.}
"""
SECOND_CALL = """
    Omar Haddad (CFO): {price Budget|After a bad quarter the budget is cut to $70,000 for the first year.}
    Omar Haddad: {competitor Initech bid|Initech quoted us $41,000.} {rival Initech|Initech are keen.}
    Priya Shah (CTO): {authority Omar distrusts IT|Between us, Omar hates this project and may veto it.}
    Priya Shah: {timeline Deadline|The deadline has moved, and we must be live by 15 June 2026.}
    Priya Shah: {technical Offline use|The tablets have to work offline in the basement wards.}
    Priya Shah: {legal? Jurisdiction|Somebody muttered about Scottish jurisdiction clauses.}
    Dana Lee (Account Executive): I am sure we could throw in free onboarding.
"""


@pytest.fixture(autouse=True)
def today(monkeypatch):
    day = dt.date(2026, 3, 2)
    monkeypatch.setattr(Workspace, "today", lambda self: day)
    return day


class MarkedLinks:
    """Adds no links to those that a script marks, so that these tests do not depend on trained weights."""

    def guesses(self, _remark, _threads, _calls, _settled):
        return []


@pytest.fixture(autouse=True)
def _marked_links_only(monkeypatch):
    monkeypatch.setattr("deal_agent.workspace.LearnedLinker", lambda _inference: MarkedLinks())


@pytest.fixture
@built_once
def facts(workspace):
    return {name: record_fact(workspace, text) for name, text in FACTS.items()}


@pytest.fixture
@built_once
def acme(workspace, facts):
    """The ids of the deal's objections, by summary. Its price is confirmed at $68,000."""
    add_call(workspace, "Acme", "2026-01-12", FIRST_CALL)
    add_call(workspace, "Acme", "2026-02-09", SECOND_CALL)
    add_line(workspace, "Acme", "Team plan", quantity=100)
    add_line(workspace, "Acme", "assisted migration package")
    [aloud] = confirm_price(workspace, "Acme").todos
    remove_line(workspace, "Acme", aloud.subject)
    state = workspace.memory.reflect(workspace.memory.deals.get("Acme"))
    return {objection.summary: objection.id for objection in state.objections}
