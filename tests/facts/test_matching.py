"""A concern gets the fact that answers it; a near miss is a gap, and so is silence."""

import datetime as dt
from dataclasses import replace

import pytest

from deal_agent.facts.matching import Concern, match_facts, near_miss, ranked_facts
from deal_agent.reader.embedding import load_matcher
from deal_agent.reader.inference import load_inference
from memory import Evidence
from memory.facts import Fact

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
    return Concern.of(said)


def facts(*texts, **fields):
    return [Fact(id=f"f-{text}", text=text, **fields) for text in texts]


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
    ("legal", "We need four nines.", "The uptime SLA is 99.9%.", "The uptime SLA is 99.99%."),
    (
        "legal",
        "Your warranty is 12 months and I need 36.",
        "The warranty is 2 years.",
        "The warranty is 3 years.",
    ),
    ("trust", "We need a response within an hour.", "We respond in 4 hours.", "We respond in 30 minutes."),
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
        "security",
        "Your staff mustn't have access to our keys.",
        "Customer-managed keys are not offered.",
        "We do not have access to your keys.",
    ),
    (
        "security",
        "Our content mustn't go into model training.",
        "Opting out of model training is not offered.",
        "Content is excluded from model training.",
    ),
    (
        "technical",
        "It must work at minus 45.",
        "It runs from -40 °C to +60 °C.",
        "It runs from -50°C to 30°C.",
    ),
    ("technical", "It gets to 50 degrees.", "It is rated to 110 °F.", "It is rated to 131 °F."),
    ("technical", "Our dies weigh three tonnes.", "It lifts up to 2,500 kg.", "It lifts up to 4,000kg."),
    (
        "technical",
        "Our files are eight gigabytes.",
        "Uploads are limited to 500 MB.",
        "Uploads are limited to 1TB.",
    ),
    (
        "legal",
        "We require £5m of product liability cover.",
        "We carry £1m of product liability, and £10m of public liability.",
        "We carry £5m of product liability, and £1m of public liability.",
    ),
    ("legal", "We need our own terms.", "Custom terms need approval from Legal.", "We sign your own terms."),
]


@pytest.mark.parametrize(("category", "said", "short", "enough"), PAIRS)
def test_a_near_miss_is_told_from_an_answer(category, said, short, enough):
    assert near_miss(concern(category, said), facts(short))
    assert near_miss(concern(category, said), facts(enough)) is None


@pytest.fixture(params=["basic", pytest.param("full", marks=pytest.mark.downloads)])
def either(request, workspace):
    """A workspace with no models, and one with them all."""
    return request.getfixturevalue("full") if request.param == "full" else workspace


@pytest.fixture
def full(workspace):
    workspace.matcher, workspace.inference = load_matcher(), load_inference()
    return workspace


def matched(workspace, category, quote, sheet):
    (match,) = match_facts(workspace, [concern(category, quote)], sheet)
    return match


def test_sums_in_two_currencies_are_not_compared():
    assert (
        near_miss(concern("legal", "We need £5m of insurance."), facts("We hold $4m of insurance.")) is None
    )


def test_a_sensor_rated_to_minus_40_falls_short_of_minus_45(workspace):
    sheet = facts(
        "What temperatures can the sensor measure? The FS-200 sensor operates from -40 °C to +60 °C.",
        "Does the signal get through freezer walls? Yes. The 868 MHz radio passes through steel walls.",
        "How long do batteries last? Batteries last 5 years at -25 °C and can be replaced by the customer.",
        *SHEET,
    )
    said = "They go down to minus forty-five, so the sensors have to work at minus forty-five degrees."
    match = matched(workspace, "technical", said, sheet)
    assert (match.verdict, match.facts) == ("falls short", (sheet[0],))


def test_five_million_of_one_insurance_is_not_five_million_of_another(workspace):
    sheet = facts(
        "What insurance do you carry? We carry £2 million of professional indemnity, £5 million of public "
        "liability and £10 million of employer's liability insurance.",
        *SHEET,
    )
    said = (
        "Our standing orders require five million pounds of professional indemnity cover "
        "for any contract over a hundred thousand."
    )
    match = matched(workspace, "legal", said, sheet)
    assert (match.verdict, match.facts) == ("falls short", (sheet[0],))


def test_five_years_of_logs_fall_short_of_seven_however_long_tickets_are_kept(workspace):
    sheet = facts(
        "Audit logs are kept for 1 year on Team and 5 years on Business and Enterprise.",
        "Tickets and attachments are kept for up to 10 years.",
        *SHEET,
    )
    match = matched(workspace, "security", "Our regulator makes us keep audit logs for seven years.", sheet)
    assert (match.verdict, match.facts) == ("falls short", (sheet[0],))


@pytest.mark.parametrize(
    ("category", "said", "listed"),
    [
        ("technical", "It has to integrate with NetSuite.", "We integrate with Xero and Sage."),
        ("adoption", "Half the crew needs the app in Polish.", "The app is in English and Spanish."),
        ("technical", "Our staff in Spain need cards too.", "Cards are issued in the US and Canada."),
        ("technical", "We need support on Sundays.", "Support is open Monday to Friday."),
        ("security", "Our data must stay in the EU.", "Data is hosted in London."),
        ("security", "Records can't leave Canada.", "We host in the US, with Toronto planned for 2027."),
    ],
)
def test_a_list_that_leaves_out_what_they_named_does_not_meet_it(either, category, said, listed):
    assert matched(either, category, said, facts(listed, *SHEET[:4])).gap


UNMET = {
    (
        "security",
        "Our policy requires that data is encrypted at rest. We can't sign without it.",
    ): "Data is encrypted in transit with TLS 1.2.",
    (
        "technical",
        "We must have backups every hour, or I can't approve this.",
    ): "Backups are taken once every 24 hours.",
    (
        "technical",
        "We have to have a real-time two-way sync with Salesforce, that's a hard requirement.",
    ): "Larkspur integrates with Salesforce through a one-way nightly export.",
    ("security", "You must be ISO 27001 certified, or we can't sign."): "Larkspur is aligned with ISO 27001.",
    (
        "technical",
        "The mobile app has to run on Android, or our drivers can't use it.",
    ): "The mobile app runs on iOS.",
    (
        "security",
        "We require a penetration test by an independent third party before we sign.",
    ): "Penetration tests are carried out every year by our own security team.",
    (
        "security",
        "Single sign-on with SAML is mandatory for us, we can't buy without it.",
    ): "Larkspur supports single sign-on with Google accounts.",
}


def test_none_of_seven_near_misses_is_called_met_and_each_is_offered_first(workspace):
    matches = match_facts(workspace, [concern(*each) for each in UNMET], facts(*UNMET.values()))
    assert [each.concern.text for each in matches if not each.gap] == []
    assert [each.candidates[0].text for each in matches] == list(UNMET.values())


def test_each_concern_gets_its_own_fact_or_a_gap(either):
    concerns = [
        concern("technical", "We need a connector for Xero."),
        concern("adoption", "My staff will need training."),
        concern("security", "We need SOC 2 Type II."),
        concern("authority", "The board has to agree."),
    ]
    matches = match_facts(either, concerns, facts(*SHEET))
    assert [([fact.text for fact in each.facts], each.verdict, each.gap) for each in matches] == [
        ([SHEET[4]], "meets", None),
        ([SHEET[5]], "meets", None),
        ([SHEET[2]], "falls short", "cannot"),
        ([], "unknown", "unknown"),
    ]
    assert [len(each.candidates) for each in matches] == [5, 5, 5, 5]


@pytest.mark.downloads
def test_a_fact_that_shares_no_word_with_the_concern_is_offered_first(full):
    sheet = facts(*SHEET, "Work is saved on the device and uploads on reconnection.")
    match = matched(full, "technical", "My crews are underground with no reception.", sheet)
    assert match.candidates[0] == sheet[-1]
    assert ranked_facts(full, [match.concern], sheet, limit=1) == [sheet[-1:]]


@pytest.mark.downloads
@pytest.mark.parametrize(
    ("said", "fact"),
    [
        (
            "We can't buy anything without a SOC 2 Type II report.",
            "A SOC 2 Type II report is issued each year.",
        ),
        (
            "The regulator makes us keep the audit trail seven years.",
            "Audit logs are retained for ten years.",
        ),
    ],
)
def test_a_fact_that_gives_what_was_asked_for_or_more_meets_it(full, said, fact):
    assert matched(full, "security", said, facts(fact, *SHEET[3:])).verdict == "meets"


@pytest.mark.downloads
def test_a_fact_too_long_to_read_to_its_end_is_not_called_met(full):
    long = f"A two-way connector keeps Xero in sync{', and the books stay tidy' * 30}, on Enterprise alone."
    match = matched(full, "technical", "We need a connector for Xero.", facts(long, *SHEET[:4]))
    assert (match.candidates[0].text, match.verdict) == (long, "unknown")


@pytest.mark.parametrize("said", ["We must be live by September 1.", "We have to go live within two weeks."])
def test_a_deadline_gets_the_lead_time_and_is_left_to_the_schedule(either, said):
    match = matched(either, "timeline", said, facts(*SHEET))
    assert (match.facts[0].text, match.verdict) == ("Implementation takes 8 weeks.", "unknown")


def test_a_budget_is_offered_the_discount_and_is_left_to_the_price(either):
    sheet = facts("The platform costs $70,000 a year.", "A two-year term lowers the fee by 18%.", *SHEET)
    budget = replace(concern("price", "Our budget is $60,000."), states_a_term=True)
    (match,) = match_facts(either, [budget], sheet)
    assert sheet[1] in match.candidates[:2]
    assert match.verdict == "unknown"


def test_a_row_of_a_price_table_answers_only_a_concern_about_price(workspace):
    (row,) = facts("Xero connector — Price: $40 a month; Our cost: $9.", is_price_row=True)
    sheet = [row, *facts(*SHEET[:4])]
    assert row not in matched(workspace, "technical", "We need the Xero connector.", sheet).candidates
    match = matched(workspace, "price", "The Xero connector is too expensive.", sheet)
    assert (match.candidates[0], match.verdict) == (row, "unknown")


def test_with_no_facts_everything_is_unknown(workspace):
    (match,) = match_facts(workspace, [concern("price", "Too dear.")], [])
    assert (match.facts, match.gap) == ((), "unknown")


def test_an_internal_fact_is_never_an_answer_or_in_a_prompt(workspace):
    sheet = facts(*SHEET) + facts("Reps may discount the price by 20%.", internal=True)
    asked = [concern("price", "We need a discount on that price.")]
    (match,) = match_facts(workspace, asked, sheet)
    assert (match.facts, match.gap) == ((), "needs approval")
    assert not any(fact.internal for fact in match.candidates)
    assert not any(fact.internal for fact in ranked_facts(workspace, asked, sheet, limit=99)[0])


@pytest.mark.parametrize(("meets", "gap"), [(True, None), (False, "cannot")])
def test_a_persons_answer_outranks_the_sheet(workspace, meets, gap):
    answer = facts("Our auditor will write to yours.", answers="o-1", meets=meets)
    asked = concern("security", "We need SOC 2 Type II.")
    (match,) = match_facts(workspace, [asked], facts(*SHEET) + answer)
    assert (list(match.facts), match.gap, match.decided) == (answer, gap, True)
    assert (near_miss(asked, answer) is None) is meets


def test_a_fact_for_one_remark_does_not_meet_another_that_was_linked_to_it(either):
    remarks = ("We need a two-way connector for Xero.", "My staff will need on-site training.")
    (match,) = match_facts(either, [replace(concern("technical", remarks[0]), quotes=remarks)], facts(*SHEET))
    assert (match.gap, {each.text for each in match.candidates} >= {SHEET[4], SHEET[5]}) == ("unknown", True)


@pytest.mark.downloads
def test_a_figure_that_another_fact_misses_is_not_met_by_a_general_one(full):
    sheet = facts(*SHEET, "We monitor fridges, freezers and cold rooms.", "Sensors measure down to -40°C.")
    assert matched(full, "technical", "I need our freezer at minus eighty on the same system.", sheet).gap
