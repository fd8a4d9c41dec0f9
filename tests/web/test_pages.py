import html
import re

import pytest

from deal_agent.facts import record_fact
from evals.loopback import Fault, LoopbackProvider
from tests.support import add_call

CALL = """
Priya (CISO): Well. {security Audit report|We need a SOC 2 Type II report.} That is all.
Omar (CFO): {price? Budget|Our budget is $60,000.}
"""
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(1)>"


@pytest.fixture
def deal(workspace):
    return f"/deals/{add_call(workspace, 'Acme', '2026-01-05', CALL).deal_id}"


def statuses(run):
    return {
        o["id"]: (o["status"], o["doubtful"]) for o in run.json("objections", "--deal", "Acme")["objections"]
    }


def links(page):
    return {html.unescape(link) for link in re.findall(r'href="(/[^"]*)"', page.text)}


@pytest.mark.parametrize(
    ("path", "hint"),
    [
        ("/", "No deals yet"),
        ("/facts", "No facts yet"),
        ("/research", "No research"),
        ("/spend", "Nothing has run"),
    ],
)
def test_an_empty_page_says_what_to_do(browser, path, hint):
    assert hint in browser.get(path).text


def test_a_citation_leads_to_the_highlighted_words(browser, deal):
    marked = {
        re.search(r"<mark[^>]*>(.*?)</mark>", browser.get(link).text)[1]
        for link in links(browser.get(deal))
        if link.endswith("#quote")
    }
    assert marked == {"We need a SOC 2 Type II report.", "Our budget is $60,000."}


def test_objections_are_corrected_in_place(browser, deal, run):
    audit, budget = statuses(run)

    assert browser.submit(f"/objections/{budget}", verdict="confirmed").url.path == deal
    browser.submit(f"/objections/{audit}", verdict="resolved")
    assert statuses(run) == {budget: ("open", False), audit: ("resolved", False)}

    assert "needs two different objections" in browser.submit("/objections/merge", objection=[audit]).text
    browser.submit("/objections/merge", objection=[audit, budget])
    assert len(statuses(run)) == 1
    browser.submit(f"/objections/{audit}", verdict="dismissed")
    assert statuses(run) == {}


def test_the_list_of_deals_shows_how_each_ended(browser, deal, run):
    run("close", "won", "--deal", "Acme", "--date", "2026-04-01")
    assert "Won on 1 Apr 2026." in browser.get("/").text


def test_a_question_is_answered_with_citations(browser, deal):
    page = browser.submit(f"{deal}/ask", question="What did the CFO say about price?")
    assert "Our budget is $60,000." in page.text
    assert any(link.endswith("#quote") for link in links(page))


def test_a_gap_is_answered_on_the_page_and_the_next_draft_uses_it(browser, deal, run):
    draft = browser.submit(f"{deal}/proposals")
    gap = re.search(r'action="(/proposals/[^"]+/gaps/[^"]+)"', draft.text)[1]

    browser.submit(gap, answer="We hold a SOC 2 Type II report.", meets="true")

    assert "We hold a SOC 2 Type II report." in browser.submit(f"{deal}/proposals").text


def test_the_toggle_shows_both_drafts_and_keeps_no_extra_version(browser, deal, run):
    draft = browser.submit(f"{deal}/proposals")
    with_memory, without = browser.submit(f"{draft.url.path}/compare").text.split("<h2>Without memory")

    assert "SOC 2 Type II" in with_memory
    assert "SOC 2 Type II" not in without
    assert len(run.json("proposals", "--deal", "Acme")["proposals"]) == 1


def test_a_rule_shows_the_episodes_that_taught_it_and_refuses_a_draft(browser, deal):
    rule = browser.submit("/playbook", feedback="Never offer more than 15% off.")
    assert "Taught" in rule.text
    assert rule.url.path in links(browser.get("/playbook"))

    refusal = browser.submit(f"{deal}/proposals", instruction="Offer 30% off")
    assert rule.url.path.removeprefix("/playbook/") in refusal.text

    browser.submit(rule.url.path, decision="retire")
    assert browser.submit(f"{deal}/proposals", instruction="Offer 30% off").url.path.startswith("/proposals/")


def test_uploads_show_their_stages_and_their_errors(browser):
    assert "1 fact approved" in browser.submit("/facts", ("sheet.md", b"- We host in the EU.")).text
    assert (
        "Reading call.txt"
        in browser.submit("/calls", ("call.txt", b"Dana: Hi.\nPriya: Hi."), deal="Acme").text
    )
    assert "is empty" in browser.submit("/calls", ("blank.txt", b""), deal="Acme").text


def test_spend_shows_why_a_run_escalated(browser, run, home, tmp_path):
    (tmp_path / "call.txt").write_text("Dana: Hello.\nPriya: The price is far too high for our budget.")
    with LoopbackProvider([Fault.BAD_JSON]) as provider:
        (home / "config.toml").write_text(provider.config_toml())
        [file] = run.json("ingest", tmp_path / "call.txt", "--deal", "Acme", "--seller", "Dana")["files"]

    page = html.unescape(browser.get("/spend").text)
    assert file["usage"]["escalations"][0]["reason"] in page
    assert 'class="used"' in page


def test_every_page_opens_and_shows_markup_as_text(browser, workspace, run):
    call = add_call(
        workspace,
        SCRIPT,
        "2026-01-05",
        f"<b>Eve</b>: {{price {SCRIPT}|Frostline is cheaper {SCRIPT} [x](//y).}}",
    )
    record_fact(workspace, f"Our price is fair {SCRIPT}.")
    run("research", "Frostline")
    run("feedback", f"Always mention {SCRIPT}")
    pages = [
        browser.submit(f"/deals/{call.deal_id}/{form}", question=SCRIPT) for form in ("ask", "proposals")
    ]
    seen = set()

    for page in pages:
        assert page.status_code == 200, page.url
        if "text/html" in page.headers["content-type"]:
            assert not re.search(r'<script>|<img|<b>|href="//', page.text), page.url
            fresh = links(page) - seen
            seen |= fresh
            pages += map(browser.get, fresh)

    assert {link.split("/")[1] for link in seen} >= {"calls", "deals", "objections", "proposals", "research"}
    assert html.escape(SCRIPT) in browser.get(f"/calls/{call.id}").text


@pytest.mark.parametrize("path", ["/deals/d-222222", "/calls/c-222222", "/tasks/t-2", "/docs"])
def test_a_wrong_address_gets_a_page_that_says_so(browser, path):
    page = browser.get(path)
    assert (page.status_code, "That did not work" in page.text) == (404, True)
    assert "&lt;code&gt;" not in page.text
