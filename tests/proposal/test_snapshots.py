"""Whole documents, as the customer reads them. UPDATE_SNAPSHOTS=1 rewrites them; read the diff."""

import os
from pathlib import Path

import pytest

from deal_agent.answers.decisions import answer_concern
from deal_agent.catalogue.editing import add_item
from deal_agent.config import Config
from deal_agent.deals.sharing import share_quote
from deal_agent.facts import approved_facts, record_fact
from deal_agent.facts.audience import share_facts
from deal_agent.facts.sheets import add_sheets
from deal_agent.pricing.alternative_decisions import add_option
from deal_agent.pricing.decisions import add_line, confirm_price, set_contract_length, set_tax
from deal_agent.proposal import editing, mark_sent, propose
from deal_agent.proposal.overview import set_overview
from deal_agent.sources import Upload
from deal_agent.terms import set_terms
from deal_agent.workspace import Workspace
from tests.support import add_call

SNAPSHOTS = Path(__file__).parent / "snapshots"
FAQ = """# Frostline
## Questions
### Does the signal get through freezer walls?
Yes. The radio passes through insulated steel walls.
### Does it use our network?
No. Each gateway has its own SIM and never connects to your network.
### Can we host it ourselves?
No.
## Plans
| Feature | Monitor | Comply |
| --- | --- | --- |
| Audit reports | No | Yes |
| Record keeping | 1 year | 5 years |
"""
CALL = """
    Joost de Wit (COO): {technical Radio|Our freezers have steel walls.}
    Joost de Wit: {security Network|Nothing goes on our network.}
    Joost de Wit: {technical Hosting|We want it on premises.}
    Marieke Smit: {legal Reports|The auditor wants reports.}
    Marieke Smit: {legal Records|We keep records for seven years.}
"""
ANSWERS = {
    "Radio": ("radio", "meets"),
    "Network": ("SIM", "meets"),
    "Hosting": ("host it", "cannot"),
    "Reports": ("Audit reports", "meets"),
    "Records": ("Record keeping", "falls short"),
}


def assert_reads_as(name, proposal):
    path, text = SNAPSHOTS / f"{name}.md", proposal.customer_markdown
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(text, encoding="utf-8")
    assert (proposal.status, text) == ("READY", path.read_text(encoding="utf-8"))


@pytest.fixture
def decided(workspace, acme, facts):
    for concern, fact in (("Audit logs", "audit"), ("Migration", "migration")):
        answer_concern(workspace, acme[concern], facts[fact].id)
    answer_concern(workspace, acme["Certification"], facts["soc"].id, "falls short")
    answer_concern(workspace, acme["Offline use"], ruling="to confirm")
    for concern in ("Initech bid", "Omar distrusts IT"):
        answer_concern(workspace, acme[concern], ruling="left out")
    share_quote(workspace, acme["Audit logs"])
    set_terms(workspace, "Acme", deadline="2026-06-15", budget="$70,000")
    editing.set_number(workspace, "Acme", "Q-1001")


def test_a_subscription_with_tax_options_and_an_open_point(workspace, decided):
    record_fact(workspace, "Subscriptions are invoiced annually in advance, net 30.")
    set_contract_length(workspace, "Acme", 36)
    set_tax(workspace, "Acme", "20", name="VAT")
    confirm_price(workspace, "Acme")
    add_option(workspace, "Acme", "Pilot", items=["Team plan=20"], term=12)

    assert_reads_as("subscription", propose(workspace, "Acme"))


def test_a_revised_offer(workspace, decided):
    mark_sent(workspace, propose(workspace, "Acme").id)
    add_line(workspace, "Acme", "Team plan", quantity=90)
    editing.set_number(workspace, "Acme", "Q-1002")

    assert_reads_as("revised", propose(workspace, "Acme"))


def test_goods_from_an_faq_and_a_table_in_a_german_locale():
    seller = {"name": "Lena Vogt", "company": "Frostline GmbH", "letterhead": ["Kühlhausstraße 4, Hamburg"]}
    config = Config.model_validate({"seller": seller, "document": {"locale": "de-DE"}})
    with Workspace.in_memory(config) as workspace:
        add_sheets(workspace, [Upload(FAQ, "faq.md")])
        add_item(workspace, "Sensor", price="92.50", currency="EUR", unit="piece")
        add_call(workspace, "Veldkamp", "2026-02-09", CALL)
        add_line(workspace, "Veldkamp", "Sensor", quantity=1200)
        add_line(workspace, "Veldkamp", "Installation", amount="7400 EUR")
        confirm_price(workspace, "Veldkamp")
        facts = approved_facts(workspace, None)
        share_facts(workspace, [fact.id for fact in facts if not fact.is_price_row])
        concerns = workspace.memory.reflect(workspace.memory.deals.get("Veldkamp")).objections
        for concern in concerns:
            words, ruling = ANSWERS[concern.summary]
            fact = next(each for each in facts if words in each.text)
            editing.answer_under(workspace, concern.id, fact.id, ruling, concern.summary)
        set_overview(workspace, "Frostline monitors the temperature of cold stores.")
        editing.set_number(workspace, "Veldkamp", "A-77")

        assert_reads_as("goods", propose(workspace, "Veldkamp"))
