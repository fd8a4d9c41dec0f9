"""Whatever can be reached by a link opens, and speaks to a rep."""

import ast
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest

import deal_agent
from deal_agent.answers.decisions import answer_concern
from deal_agent.playbook import RuleOptions, add_rule
from deal_agent.proposal import propose
from deal_agent.web.messages import problem_for_a_rep, without_ids
from tests.support import add_call
from tests.web.visitor import JARGON

NEVER_ON_A_PAGE = {"cli", "training", "submissions", "exchange.py"}
SCRIPT = "<script>alert(1)</script>"


def every_page(rep, others):
    waiting, seen = ["/", *others], {"/"}
    while waiting:
        path = waiting.pop()
        assert rep.open(path).status_code == 200, path
        yield path, rep.page
        links = {
            urlsplit(urljoin(str(rep.response.url), link["href"])).path.removeprefix(rep.site.access.root)
            for link in rep.page.select("a[href]")
        }
        new = {link for link in links - seen if "." not in link}
        waiting += new
        seen |= new


@pytest.fixture(params=["empty", pytest.param("in use", marks=pytest.mark.slow)])
def ledger(request, workspace, state):
    """The pages that differ from a linked one only in their query."""
    if request.param == "in use":
        request.getfixturevalue("acme")
        add_call(workspace, SCRIPT, "2026-01-05", f"Priya: {{price Cost|Too dear. {SCRIPT}}}")
        add_rule(workspace, options=RuleOptions(max_discount="10%"))
        answer_concern(workspace, state().objections[0].id, None, "left out")
        return [f"/proposals/{propose(workspace, 'Acme').id}?copy=review"]
    return []


def test_every_link_opens_a_page_that_speaks_to_a_rep_and_runs_nothing_that_was_said(rep, ledger):
    for path, page in every_page(rep, ledger):
        assert not page.select("script:not([src])"), path


def test_an_id_becomes_the_name_of_its_record(workspace, acme, state):
    objection, call = state().objections[0], state().calls[1]
    rule = add_rule(workspace, options=RuleOptions(max_discount="10%")).changes[0].rule

    assert [
        without_ids(workspace, text)
        for text in (
            f"{objection.id} is dismissed, in {call.id}.",
            f"Follow {rule.id}, “Be brief”, here ({rule.id})?",
            "It could be l-0a1b2 (Team) or l-3c4d5 (Team Plus).",
            f"They want the c-header and “{call.id}”.",
        )
    ] == [
        f"“{objection.summary}” is dismissed, in call 2.",
        "Follow “Be brief” here?",
        "It could be Team or Team Plus.",
        f"They want the c-header and “{call.id}”.",
    ]


def test_a_problem_keeps_the_advice_that_a_rep_can_follow(workspace):
    assert [
        problem_for_a_rep(workspace, text)
        for text in (
            'There is no fact "f-7k3f9q"; check its id.',
            "That is no discount; give a sum, or an offer's id.",
            "It is down; check base_url under [models.cheap]. The local tier took over.",
        )
    ] == [
        "There is no fact like that.",
        "That is no discount; give a sum.",
        "It is down; look in Settings, or ask whoever installed deal-agent. This computer took over.",
    ]


def sentences_of_errors_and_notices():
    """From the source, with "x" for each value. A page can show any of them."""
    root = Path(deal_agent.__file__).parents[1]
    files = (each for name in ("deal_agent", "memory", "routing") for each in (root / name).rglob("*.py"))
    for file in files:
        source = file.read_text(encoding="utf-8")
        if NEVER_ON_A_PAGE & set(file.relative_to(root).parts) or not JARGON.search(source):
            continue
        for node in ast.walk(ast.parse(source)):
            is_told = isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("Error", ".notice"))
            for text in node.args[:1] if is_told else ():
                parts = text.values if isinstance(text, ast.JoinedStr) else [text]
                yield "".join(str(each.value) if isinstance(each, ast.Constant) else "x" for each in parts)


@pytest.mark.slow
def test_no_error_or_notice_reaches_a_rep_with_an_id_a_tier_or_a_setting_in_it(workspace):
    told = (problem_for_a_rep(workspace, each) for each in sentences_of_errors_and_notices())
    assert [each for each in told if JARGON.search(each)] == []
