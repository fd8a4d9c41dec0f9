"""What a proposal says of the product, beyond its answers."""

import pytest

from deal_agent.checking import carry_out, list_todos
from deal_agent.config import Config
from deal_agent.facts.sheets import add_sheets
from deal_agent.pricing.decisions import add_line
from deal_agent.proposal import propose
from deal_agent.sources import Upload
from deal_agent.workspace import Workspace
from tests.support import add_call

CALL = "Priya: {technical Offline use|The tablets have to work offline.}"


def asked(workspace, deal):
    return [todo for todo in list_todos(workspace, deal).todos if todo.subject == "overview"]


def test_what_is_sold_is_asked_once_for_every_deal(workspace):
    add_sheets(workspace, [Upload("- Trackers report every minute.\n- Clips are kept.\n", "sheet.md")])
    add_call(workspace, "Acme", "2026-02-09", CALL)
    add_call(workspace, "Globex", "2026-02-10", CALL + " Really.")
    [todo] = asked(workspace, "Acme")

    carry_out(workspace, todo.choices[0], {"text": "We track trucks and trailers."})

    assert (todo.blocking, asked(workspace, "Globex")) == (True, [])
    assert "We track trucks and trailers." in propose(workspace, "Globex").customer_markdown


def test_a_sheet_that_opens_with_the_companys_name_has_said_it():
    with Workspace.in_memory(Config.model_validate({"seller": {"company": "Cabwise Ltd"}})) as workspace:
        add_sheets(workspace, [Upload("- Cabwise plans routes.\n- Clips are kept.\n", "sheet.md")])
        add_call(workspace, "Acme", "2026-02-09", CALL)

        assert asked(workspace, "Acme") == []
        assert "Cabwise plans routes." in propose(workspace, "Acme").customer_markdown


@pytest.mark.downloads
def test_what_came_up_is_confirmed_unless_it_is_not_being_sold(workspace, monkeypatch):
    monkeypatch.delenv("DEAL_AGENT_READER")
    monkeypatch.setattr(Workspace, "inference", None)
    sheet = """
- The tablets work offline for eight hours.
- Employee data is hosted in Frankfurt.
- Forecast predicts next week's demand from bookings.
- Holiday balances update automatically.
- Invoices are raised monthly by direct debit.

| Item | Price per employee per month |
| --- | --- |
| Standard | $5 |
| Forecast | $8 |
"""
    add_sheets(workspace, [Upload(sheet, "sheet.md")])
    others = "Priya: Where is our employees' data hosted?\nPriya: Can it predict demand from our bookings?"
    add_call(workspace, "Acme", "2026-02-09", f"{CALL}\n{others}")
    add_line(workspace, "Acme", "Standard", quantity=10)

    text = propose(workspace, "Acme").customer_markdown

    assert [each in text for each in ("Frankfurt", "direct debit", "predicts", "Holiday")] == [1, 1, 0, 0]
