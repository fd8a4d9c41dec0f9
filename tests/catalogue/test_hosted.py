"""A hosted model fills the same types, and only with numbers and names that are in its sentence."""

import pytest

from deal_agent.catalogue.adding import add_and_read
from deal_agent.catalogue.findings import Finding
from deal_agent.catalogue.store import catalogue_for
from deal_agent.config import Config
from deal_agent.sources import Upload
from deal_agent.workspace import Workspace
from evals.loopback import LoopbackProvider
from tests.catalogue.conftest import ids, items, prices

SHEET = """\
- Wages are paid by BACS in most cases, and the £18 per run then follows.
- Stay with us for 24 months and we will knock 5% from the bill.
- Internal: each run costs us £3.17.

| Item | Price | Cost |
| --- | --- | --- |
| Payslip | £4 | £1.09 |
"""


def finding(statement, kind, figure, **fields):
    empty = dict.fromkeys(Finding.model_fields) | {"required": False, "graduated": False}
    return empty | {"statement": statement, "kind": kind, "figure": figure} | fields


BACS = finding(1, "price", "£18", name="BACS", unit="run")
TERM = finding(2, "discount", "5%", contract="24 months")


def add(findings, sheet=SHEET, **options):
    with (
        LoopbackProvider(lambda _: {"findings": findings}) as provider,
        Workspace.in_memory(Config.model_validate({"models": provider.models()})) as workspace,
    ):
        results = [add_and_read(workspace, [Upload(sheet, "fees.md")], **options) for _ in range(2)]
        return catalogue_for(workspace, None), results[0], provider.requests


def test_what_the_local_reader_cannot_read_is_suggested_and_paid_for_once():
    catalogue, result, requests = add([BACS, TERM])
    assert prices(catalogue) == {"Payslip": "GBP 4", "BACS": "GBP 18 /run"}
    assert (catalogue.items[1].by, catalogue.items[1].status, catalogue.unread) == ("model", "suggested", ())
    assert [(each.value.percent, each.value.min_term_months) for each in catalogue.offers] == [(5, 24)]
    assert (len(requests), result.usage.requests) == (1, 1)


def test_no_table_and_nothing_internal_is_sent():
    (request,) = add([BACS, TERM])[2]
    assert "£18" in request.prompt
    assert not any(secret in request.prompt for secret in ("3.17", "1.09", "Payslip"))


@pytest.mark.parametrize(
    "invented", [{"figure": "£8"}, {"name": "Gold plan"}, {"minimum_quantity": "12"}, {"unit": "10 runs"}]
)
def test_a_finding_that_its_words_do_not_bear_out_leaves_the_sum_unread(invented):
    catalogue = add([BACS | invented, TERM])[0]
    assert [*items(catalogue)] == ["Payslip"]
    assert ["£18" in each.origin.words for each in catalogue.unread] == [True]


def test_a_unit_is_taken_however_the_model_spells_it():
    assert prices(add([BACS | {"unit": "per run"}, TERM])[0])["BACS"] == "GBP 18 /run"


def test_two_readers_that_disagree_leave_a_question():
    catalogue = add([finding(1, "price", "$30", name="Team", period="year")], "Team is $30 a month.")[0]
    assert [each.items for each in catalogue.unread] == [(ids(catalogue)["Team"],)]


@pytest.mark.parametrize("unsaid", [{"period": "once"}, {"required": True}])
def test_a_period_or_a_duty_to_pay_that_only_the_model_sees_leaves_a_question(unsaid):
    sheet = "If you would like us to pay your staff by BACS, that is £18 a month."
    sound = finding(1, "price", "£18", name="BACS", period="month")
    asked = [any(each.items for each in add([found], sheet)[0].unread) for found in (sound, sound | unsaid)]
    assert asked == [False, True]


@pytest.mark.parametrize("options", [{"policy": "offline"}, {"budget": "0"}])
def test_offline_or_with_no_budget_nothing_is_sent_and_the_sheet_is_read_locally(options):
    catalogue, _, requests = add([BACS], **options)
    assert ([*items(catalogue)], requests) == (["Payslip"], [])
