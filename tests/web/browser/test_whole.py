"""The real command, from an empty home to a proposal and an email."""

import subprocess
import sys

import pytest
from docx import Document
from playwright.sync_api import expect

from tests.web.browser.tab import SCRIPT
from tests.web.deals import PRICES, SHEET, TRANSCRIPT

pytestmark = pytest.mark.browser


@pytest.fixture
def server(workspace):
    command = [sys.executable, "-m", "deal_agent", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield process
        process.terminate()


@pytest.fixture
def address(server):
    return server.stdout.readline().strip()


def decide_by_keyboard(tab):
    for _ in range(12):
        if tab("#todos .next").count():
            return
        while tab(".decision[open] .optional").count():
            tab.page.keyboard.press("j")
        asked = tab(".decision[open]").inner_text()
        label = "It meets the need" if "can't sign" in asked else "Leave it out" * ("100 seats on" in asked)
        tab.type(tab(".decision[open] button[data-key]", has_text=label).first.get_attribute("data-key"))


def test_from_an_empty_home_to_a_ready_proposal_and_a_follow_up(tab, address, server):
    tab.page.goto(address)
    expect(tab.page).to_have_url(tab.home)
    tab.save("Save", {"Your name": "Dana Lee", "Your company": "Larkspur", "Deal the": "Acme"})
    expect(tab.field("Deal the")).to_have_value("Acme")
    tab.upload("Drop product sheets", sheet_md=SHEET, prices_csv=PRICES)
    tab.press("Add the sheets")
    tab.follow("Next: add your calls")

    tab.upload("Drop transcripts", call_txt=f"{TRANSCRIPT}Dana Lee: Bye. {SCRIPT}\n")
    tab.press("Check the calls", {"Deal the": "Acme"})
    expect(tab.field("Side of Dana Lee")).to_have_value("seller")
    tab.press("Store and read", {"Date": "2026-02-03"})
    tab.follow("Open Acme")

    tab.follow("Prepare the proposal")
    expect(tab(".decision summary").first).to_be_focused()
    decide_by_keyboard(tab)
    expect(tab("#preview")).to_contain_text("$60,000")
    tab.page.keyboard.press("Enter")
    expect(tab("#status .badge")).to_have_text("ready")
    document = Document(str(tab.download("Word")))
    cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
    assert any("We hold a SOC 2 Type II report." in cell for cell in cells)

    tab.follow("Follow-up")
    tab.press("Write the email")
    assert b"SOC 2 Type II" in tab.download("Download for your mail program").read_bytes()

    server.terminate()
    server.wait()
    tab.is_refused("Write it again", {"Your next step": "Shall we speak on Monday?"})
