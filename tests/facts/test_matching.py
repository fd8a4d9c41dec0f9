"""A concern gets the fact that answers it; a near miss is a gap, and so is silence."""

import datetime as dt

import pytest

from deal_agent.facts.matching import Concern, match_facts, near_miss, ranked_facts
from deal_agent.reader.embedding import load_matcher
from memory import Evidence
from memory.facts import Fact
from tests.support import add_call

SAID_ON = dt.date(2026, 3, 2)
SHEET = [
    "Dashboards can be exported as PDF.",
    "Single sign-on through SAML is included.",
    "We hold a SOC 2 Type I report.",
    "Implementation takes 8 weeks.",
    "A two-way connector keeps Xero in sync.",
    "Two days of on-site training are included for all staff.",
    "Invoices are issued on the first of the month.",
]


def concern(category, quote):
    place = {"call": "c-1", "call_number": 1, "turn": 0, "start": 0, "end": len(quote)}
    said = Evidence(
        id="o-1", kind="objection", date=SAID_ON, speaker="Priya", quote=quote, category=category, **place
    )
    return Concern.of(said, SAID_ON)


def facts(*texts, **fields):
    return [Fact(id=f"f-{text[:12]}", text=text, **fields) for text in texts]


# The category, what the buyer said, a fact that falls short, and one that does not.
PAIRS = [
    ("security", "We need a SOC 2 Type II report.", "We hold SOC 2 Type I.", "We hold SOC 2 Type 2."),
    (
        "security",
        "Type one won't do, we need sock two type two.",
        "SOC 2 Type I is held.",
        "SOC 2 Type II is held.",
    ),
    (
        "security",
        "We need SOC 2 Type II.",
        "We hold SOC 2 Type I; the Type II audit is in progress.",
        "We hold SOC 2 Type II; ISO 27001 is in progress.",
    ),
    (
        "security",
        "It has to be FedRAMP Moderate.",
        "We are FedRAMP Ready.",
        "We are FedRAMP High authorized.",
    ),
    ("security", "We need ISO 27001.", "We hold ISO 9001.", "We hold ISO/IEC 27001."),
    (
        "security",
        "Our data must stay in the EU.",
        "Data is hosted in London.",
        "Data is hosted in Frankfurt.",
    ),
    (
        "security",
        "Records can't leave Canada, and you host in the US.",
        "We host in the US, with Toronto planned for 2027.",
        "We host in the US and in Toronto.",
    ),
    ("timeline", "We must be live in 12 weeks.", "Rollout takes 22 weeks.", "Rollout takes 12 weeks."),
    ("timeline", "It must be in by May 1.", "Set-up takes 6-10 weeks.", "Set-up takes 30 business days."),
    ("legal", "We need four nines.", "The uptime SLA is 99.9%.", "The uptime SLA is 99.99%."),
    (
        "legal",
        "Your warranty is 12 months and I need 36.",
        "The warranty is 2 years.",
        "The warranty is 3 years.",
    ),
    ("trust", "We need a response within an hour.", "We respond in 4 hours.", "We respond in 30 minutes."),
    ("trust", "Who do we ring on a Sunday?", "Support is open Monday to Friday.", "Support is open 24/7."),
    ("price", "We pay net 60.", "Invoices are payable in 30 days.", "Net 60 terms are offered."),
    ("price", "I need 25% off.", "We give 10% off for two years.", "We give 25% off for two years."),
    (
        "security",
        "We must keep logs for seven years.",
        "Logs are kept for 13 months.",
        "Logs are kept 10 years.",
    ),
    ("technical", "We have 350 sites.", "It supports up to 200 sites.", "It supports up to 500 sites."),
    (
        "technical",
        "We peak at 900 orders a second.",
        "It handles up to 6,000 orders per minute.",
        "It handles up to 60,000 orders per minute.",
    ),
    ("technical", "It has to work offline.", "Roadmap: Offline mode.", "Offline mode is included."),
    (
        "technical",
        "It must run on-premises.",
        "We do not offer an on-premises version.",
        "It runs on-premises.",
    ),
    ("technical", "We need an audit log.", "Audit log — Available: no.", "Audit log — Available: yes."),
    (
        "technical",
        "It has to sync with NetSuite.",
        "We integrate with Xero and Sage.",
        "We integrate with NetSuite; SAP is not supported.",
    ),
    (
        "security",
        "Your staff mustn't have access to our keys.",
        "Customer-managed keys are not offered.",
        "We do not have access to your keys.",
    ),
    (
        "technical",
        "Every expense has to land in Deltek.",
        "Integrations cover NetSuite and Xero.",
        "Integrations cover Deltek and Xero.",
    ),
    (
        "adoption",
        "Half the crew only reads Polish.",
        "The app is in English and Spanish.",
        "The app is in 30 languages, including Spanish.",
    ),
    (
        "technical",
        "Our staff in Spain need cards too.",
        "Cards are issued in the US and Canada.",
        "Cards are issued in the US and the EU.",
    ),
    (
        "timeline",
        "We must be live in 12 weeks.",
        "Tills are installed within 20 weeks of merchant approval.",
        "Tills are installed within 2 weeks of merchant approval.",
    ),
    (
        "security",
        "Our content mustn't go into model training.",
        "Opting out of model training is not offered.",
        "Content is excluded from model training.",
    ),
    ("legal", "We need our own terms.", "Custom terms need approval from Legal.", "We sign your own terms."),
]


@pytest.mark.parametrize(("category", "said", "short", "enough"), PAIRS)
def test_a_near_miss_is_told_from_an_answer(category, said, short, enough):
    assert near_miss(concern(category, said), facts(short))
    assert near_miss(concern(category, said), facts(enough)) is None


def test_a_start_date_is_no_deadline():
    assert concern("timeline", "We can't start anything until April.").deadline is None
    assert concern("timeline", "We only have until April 10.").deadline == dt.date(2026, 4, 10)


def test_a_date_that_had_already_come_is_not_set_against_the_lead_time():
    asked = concern("timeline", "We had hoped to be live by March 2, 2026.")
    assert near_miss(asked, facts("Implementation takes 8 weeks.")) is None


def test_a_budget_is_answered_by_the_discount_and_not_by_the_price(workspace):
    sheet = facts("The platform costs $70,000 a year.", "A two-year term lowers the fee by 18%.", *SHEET)
    (match,) = match_facts(workspace, [concern("price", "Our budget is $60,000.")], sheet)
    assert (match.facts[0], match.gap) == (sheet[1], None)


@pytest.mark.downloads
def test_a_fact_that_shares_no_word_with_the_concern_is_ranked_first_by_its_meaning(workspace):
    workspace.matcher = load_matcher()
    sheet = facts(*SHEET, "Work is saved on the device and uploads on reconnection.")
    asked = concern("technical", "My crews are underground with no reception.")
    assert ranked_facts(workspace, [asked], sheet, limit=1) == [sheet[-1:]]


def test_the_term_that_a_buyer_objects_to_is_no_answer():
    objection = concern("price", "Your set-up fee of $9,000 has no home in my budget.")
    assert "only repeat the term" in near_miss(objection, facts("The set-up fee is $9,000."))
    assert (
        near_miss(objection, facts("The set-up fee falls from $9,000 to $3,000 on a two-year term.")) is None
    )
    assert near_miss(concern("legal", "Your uptime has to be 99.9%."), facts("Uptime is 99.9%.")) is None


def test_keeping_data_out_of_training_is_a_yes():
    worry = concern("security", "I won't have our content used for model development.")
    assert near_miss(worry, facts("An addendum excludes customer content from model development.")) is None


def test_a_lead_time_counts_whatever_its_proviso_mentions():
    sheet = facts("Sites go live within six weeks of signature once a trial import is approved.")
    assert near_miss(concern("timeline", "We have to be live within ten weeks."), sheet) is None
    assert "It takes six weeks" in near_miss(
        concern("timeline", "We have to be live within two weeks."), sheet
    )


def test_each_concern_gets_its_own_fact_or_a_gap(workspace):
    concerns = [
        concern("technical", "It has to talk to Xero."),
        concern("adoption", "My staff will never learn it without training."),
        concern("security", "We need SOC 2 Type II."),
        concern("authority", "The board has to agree."),
    ]
    matches = match_facts(workspace, concerns, facts(*SHEET))
    assert [([fact.text for fact in each.facts[:1]], each.gap) for each in matches] == [
        ([SHEET[4]], None),
        ([SHEET[5]], None),
        ([SHEET[2]], "cannot"),
        ([], "unknown"),
    ]
    assert matches[2].reason == "They need SOC 2 Type II, and the facts give only SOC 2 Type I."
    assert len(matches[0].facts) == 1


def test_with_no_facts_everything_is_unknown(workspace):
    (match,) = match_facts(workspace, [concern("price", "Too dear.")], [])
    assert (match.facts, match.gap) == ((), "unknown")


def test_the_current_deadline_counts_and_not_the_one_it_replaced(workspace):
    add_call(workspace, "North", "2026-03-02", "Priya: {timeline Date|We must be live by September 1.}")
    add_call(workspace, "North", "2026-03-09", "Priya: {timeline Date|It now has to be by April 20.}")
    (objection,) = workspace.memory.reflect(workspace.memory.deals.get("North")).objections
    (match,) = match_facts(workspace, [Concern.of(objection, dt.date(2026, 3, 10))], facts(*SHEET))
    assert (match.gap, match.reason) == ("cannot", 'It takes 8 weeks, and "April 20" leaves 41 days.')


def test_a_quick_pilot_does_not_stand_in_for_a_slow_rollout(workspace):
    sheet = facts(
        "A pilot goes live in 2 weeks.", "Hardware ships in 3 days.", "Full rollout takes 22 weeks."
    )
    (match,) = match_facts(workspace, [concern("timeline", "We must go live in 12 weeks.")], sheet)
    assert (match.gap, match.facts[0]) == ("cannot", sheet[2])


def test_an_internal_fact_is_never_an_answer_or_in_a_prompt(workspace):
    sheet = facts(*SHEET) + facts("Reps may discount the price by 20%.", internal=True)
    asked = [concern("price", "We need a discount on that price.")]
    (match,) = match_facts(workspace, asked, sheet)
    assert (match.facts, match.gap) == ((), "needs approval")
    assert not any(fact.internal for fact in ranked_facts(workspace, asked, sheet, limit=99)[0])


@pytest.mark.parametrize(("meets", "gap"), [(True, None), (False, "cannot")])
def test_a_persons_answer_outranks_the_sheet(workspace, meets, gap):
    answer = facts("Our auditor will write to yours.", answers="o-1", meets=meets)
    asked = concern("security", "We need SOC 2 Type II.")
    (match,) = match_facts(workspace, [asked], facts(*SHEET) + answer)
    assert (list(match.facts), match.gap, match.decided) == (answer, gap, True)
    assert (near_miss(asked, answer) is None) is meets
