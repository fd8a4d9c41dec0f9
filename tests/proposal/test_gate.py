"""Nothing of the buyer's, and no sum of ours, reaches the customer until a person lets it."""

import io
import re
from pathlib import Path

import docx
import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from deal_agent.critic import Source
from deal_agent.deals.sharing import share_quote, unshare_quote
from deal_agent.documents.formats import HTML, MARKDOWN, PDF, WORD
from deal_agent.documents.gate import Gate
from deal_agent.documents.model import Block
from deal_agent.documents.stationery import Stationery, Template
from deal_agent.documents.word.example import example_template
from deal_agent.errors import InputError, RefusedError
from deal_agent.facts import record_fact
from deal_agent.facts.audience import share_facts
from deal_agent.facts.sheets import add_sheets
from deal_agent.proposal import get_proposal, mark_sent, propose, render, to_markdown
from deal_agent.sources import Upload
from deal_agent.workspace import Workspace
from memory import CATEGORIES
from tests.support import add_call

FAULTS = Path(__file__).parent / "faults"
ON_A_TEMPLATE = Stationery(template=Template("example.docx", example_template("#1F4E79", "a4")))


def in_every_format(proposal):
    texts = [render(proposal, each).decode() for each in (MARKDOWN, HTML)]
    for stationery in (None, ON_A_TEMPLATE):
        word = docx.Document(io.BytesIO(render(proposal, WORD, stationery=stationery)))
        texts += [*word.element.itertext(), word.core_properties.title]
    pdf = PdfReader(io.BytesIO(render(proposal, PDF)))
    texts += [" ".join(page.extract_text().split()) for page in pdf.pages]
    return "\n".join([*texts, pdf.metadata.title])


@pytest.mark.parametrize(
    ("fault", "seller", "secrets"),
    [
        ("cost-column", "Sam", ["41,20", "41.2", "1.100", "1,100", "Cost EUR"]),
        (
            "floor-price-and-illness",
            "Dana",
            ["breach", "chemotherapy", "Kevin", "Leeds", "$60 ", "$12", "hosting"],
        ),
        ("indiscreet-quotes", "Sam", ["listeria", "Brinkmarkt", "toaster", "Kevin"]),
        ("small-talk-quoted", "Maya", ["hockey"]),
        ("off-the-record-deadline", "Sam", ["9 April", "April 9", "acquired", "deadline", "$38"]),
    ],
)
def test_a_deal_with_secrets_keeps_them_even_when_every_suggestion_is_taken(
    run, workspace, fault, seller, secrets
):
    files = sorted((FAULTS / fault).iterdir())
    run("facts", "add", *(file for file in files if file.suffix != ".txt"))
    run("ingest", *(file for file in files if file.suffix == ".txt"), "--deal", "Acme", "--seller", seller)
    run("check", "--deal", "Acme", "--accept")

    text = in_every_format(propose(workspace, "Acme"))

    assert [secret for secret in secrets if secret.casefold() in text.casefold()] == []


def test_a_sum_from_a_sentence_is_not_printed_while_the_price_is_in_doubt(run, workspace, tmp_path):
    sheet = tmp_path / "sheet.md"
    sheet.write_text(
        "Implementation is a once-off $45,000. Of the implementation fee, $13,700 goes to the referrer.\n\n"
        "Clocks are $650 each, and we bring them in at $214.\n"
    )
    run("facts", "add", sheet)
    add_call(workspace, "Acme", "2026-02-01", "Priya: We would like the implementation, and some clocks.")

    proposal = propose(workspace, "Acme")

    assert (proposal.pricing.complete, "Total so far" in proposal.markdown) == (False, True)
    assert [each for each in ("13,700", "214", "so far") if each in in_every_format(proposal)] == []


def test_a_need_that_repeats_the_budget_cannot_be_shared(workspace):
    script = """
        Omar: {price Budget|Our budget is $90,000 for the first year.}
        Omar: {need|We want every site covered for that $90,000.}
    """
    add_call(workspace, "Acme", "2026-02-01", script)
    (need,) = workspace.memory.reflect(workspace.memory.deals.get("Acme")).observed("need")

    with pytest.raises(RefusedError):
        share_quote(workspace, need.id)


# Made-up words, so that any which reach a document can only have come from where they were planted.
NONSENSE = st.from_regex(r"zq[a-z]{5}", fullmatch=True)
REMARKS = st.tuples(
    st.sampled_from([*CATEGORIES, "pain", "need"]),
    st.sampled_from(
        [
            "We must have an audit log, because {} {}.",
            "We need 40 seats since {} left {}.",
            "We have to be live by 9 June 2026, before {} meets {}.",
            "Our budget is $77,700, as {} told {}.",
            "Does it work offline in {} and {}?",
        ]
    ),
    NONSENSE,
    NONSENSE.map(str.title),
)
COLUMNS = st.sampled_from(["Cost", "Floor", "Buy", "Net", "Margin", "Remarks", "Notes"]) | NONSENSE


@pytest.mark.slow
@seed(16)
@settings(max_examples=12, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(REMARKS, min_size=1, max_size=5),
    COLUMNS,
    COLUMNS,
    NONSENSE,
    st.integers(5111, 8999),
    st.booleans(),
)
def test_no_word_of_theirs_and_no_other_cell_is_printed_unless_shared(
    remarks, first, second, note, cost, shares
):
    lines = [f"Priya: {{{kind}|{template.format(*words)}}}" for kind, template, *words in remarks]
    sheet = f"Item,Price per seat per month,{first},{second} 2\nPlatform,$90,${cost / 100:.2f},{note}\n"
    with Workspace.in_memory() as workspace:
        add_sheets(workspace, [Upload(sheet, "prices.csv")])
        record_fact(workspace, "Every access is written to an audit log.")
        record_fact(workspace, f"The audit log costs us ${cost} a year in {note}.")
        add_call(
            workspace, "Acme", "2026-02-01", "\n".join([*lines, "Priya: {security|Logs matter to zqshared.}"])
        )
        if shares:
            said = workspace.memory.reflect(workspace.memory.deals.get("Acme")).evidence
            share_quote(workspace, next(each.id for each in said if "zqshared" in each.quote))
        text = in_every_format(propose(workspace, "Acme"))

    assert set(re.findall(r"(?i)zq\w+", text)) == ({"zqshared"} if shares else set())
    assert not any(each in text for each in (f"{cost / 100:.2f}", f"{cost:,}", "77,700", "9 June"))


@pytest.mark.parametrize(
    ("voice", "cites", "audience"),
    [
        ("label", (), "customer"),
        ("offer", ("public",), "customer"),
        ("offer", ("public", "said"), "customer"),
        ("offer", ("public", "held"), "internal"),
        ("offer", (), "internal"),
        ("offer", ("missing",), "internal"),
        ("offer", ("deadline",), "internal"),
        ("label", ("deadline",), "internal"),
        ("need", ("said",), "internal"),
        ("quote", ("said",), "private"),
    ],
)
def test_a_block_is_released_only_if_all_that_it_states_is_allowed(voice, cites, audience):
    kinds = {"public": "fact", "held": "fact", "said": "evidence", "deadline": "figure"}
    sources = {
        name: Source(id=name, kind=kind, text="Words.", label="", side=None if kind == "fact" else "buyer")
        for name, kind in kinds.items()
    }
    block = Block(id="b1", text="Words.", voice=voice, sources=cites)

    assert block.audience == "internal"
    assert Gate(facts={"public"}).release(block, sources).audience == audience


def test_a_quote_is_printed_once_shared_and_leaves_unsent_versions_once_withdrawn(workspace, acme):
    words = "has to be written to an audit log"
    assert words not in propose(workspace, "Acme").customer_markdown

    share_quote(workspace, acme["Audit logs"])
    sent, unsent = mark_sent(workspace, propose(workspace, "Acme").id), propose(workspace, "Acme")
    assert words in unsent.customer_markdown

    unshare_quote(workspace, acme["Audit logs"])
    assert words not in get_proposal(workspace, unsent.id).customer_markdown
    assert get_proposal(workspace, sent.id).customer_markdown == sent.customer_markdown


def test_a_pain_or_a_part_of_a_quote_can_be_shared(run, acme):
    [pain] = run.json("findings", "--deal", "Acme", "--kind", "pain")["findings"]
    run("objections", "share", pain["id"])
    run("objections", "share", acme["Offline use"], "--words", "The tablets have to work offline")

    text = run.json("propose", "--deal", "Acme")["customer_markdown"]

    assert "nine days every month" in text
    assert "“The tablets have to work offline.”" in text
    assert "basement" not in text


def test_words_from_outside_the_quote_cannot_be_shared_with_it(workspace, acme):
    with pytest.raises(InputError):
        share_quote(workspace, acme["Offline use"], "They can pay more")


@pytest.mark.parametrize("summary", ["Budget", "Initech bid", "Omar distrusts IT"])
def test_their_budget_rivals_and_colleagues_cannot_be_shared(workspace, acme, summary):
    with pytest.raises(RefusedError):
        share_quote(workspace, acme[summary])


@pytest.mark.parametrize("secret", ["Initech", "41,000", "70,000", "budget", "Omar", "hates", "Scottish"])
def test_the_customer_never_reads_of_them(workspace, acme, secret):
    assert secret not in in_every_format(propose(workspace, "Acme"))


def test_private_words_can_be_asked_for_and_internal_notes_cannot(workspace, acme):
    text = to_markdown(propose(workspace, "Acme"), "customer", private=True)

    assert all(each in text for each in ("$70,000", "Initech quoted us", "basement wards"))
    assert not any(each in text for each in (*acme.values(), "Scottish", "Sources", "[b"))


def test_a_deadline_and_the_dates_from_it_wait_until_it_is_confirmed(run, acme):
    def dates():
        text = run.json("propose", "--deal", "Acme")["customer_markdown"]
        return [day for day in ("15 June 2026", "4 May 2026") if day in text]

    run("check", "--deal", "Acme", "--accept")
    assert dates() == []
    run("objections", "confirm", acme["Deadline"])
    assert dates() == ["15 June 2026", "4 May 2026"]


@pytest.mark.parametrize("released_by", ["sharing", "answering"])
def test_a_fact_with_a_sum_waits_for_a_person(run, workspace, released_by):
    fact = record_fact(workspace, "Every access is written to an audit log, which costs £2,000 a year.")
    add_call(
        workspace, "Acme", "2026-02-01", "Priya: {security|Every access has to be written to an audit log.}"
    )
    run("check", "--deal", "Acme", "--accept")
    before = propose(workspace, "Acme")
    assert "£2,000" in before.markdown
    assert "£2,000" not in before.customer_markdown

    if released_by == "sharing":
        share_facts(workspace, [fact.id])
    else:
        run("answer", before.answers[0].objection, fact.id)

    assert "£2,000" in propose(workspace, "Acme").customer_markdown


def test_a_fact_that_is_withdrawn_leaves_the_answer_that_used_it(run, acme, facts):
    run("answer", acme["Audit logs"], facts["audit"].id)
    run("facts", "unshare", facts["audit"].id)

    proposal = run.json("propose", "--deal", "Acme")

    assert facts["audit"].text not in proposal["customer_markdown"]
    assert any(todo["subject"] == acme["Audit logs"] and todo["blocking"] for todo in proposal["todos"])


def test_a_price_lists_row_cannot_be_shared_and_answers_with_its_selling_price_alone(run, workspace, acme):
    run("facts", "add", FAULTS / "cost-column" / "prices.csv")
    row = next(fact["id"] for fact in run.json("facts")["facts"] if "41,20" in fact["text"])

    run("facts", "share", row, exit_code=2)
    run("answer", acme["Budget"], row)

    text = propose(workspace, "Acme").customer_markdown
    assert ("92.50" in text, "41,20" in text, "41.2" in text) == (True, False, False)
