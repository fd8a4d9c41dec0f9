"""Every route is behind the same checks."""

import socket

import pytest

from deal_agent.facts.approving import list_facts
from deal_agent.web import guards
from tests.web.test_access import ROUTES

POSTS = [path for verb, path in ROUTES if verb == "POST"]


def test_another_host_name_is_refused_everywhere(rep):
    hosts = ["rebound.example", "127.0.0.1.example:8420", "localhost@example"]
    pages = [
        rep.client.request(verb, path, headers={"Host": host}) for verb, path in ROUTES for host in hosts
    ]
    assert {page.status_code for page in pages} == {400}


def test_a_post_from_another_origin_is_refused_even_with_the_token(rep):
    origins, form = ["http://other.example", "http://127.0.0.1:9999", "null"], {"token": rep.site.token}
    pages = [rep.client.post(path, data=form, headers={"Origin": each}) for path in POSTS for each in origins]
    assert {page.status_code for page in pages} == {403}


def test_a_post_without_the_forms_token_is_refused(rep, workspace):
    forms = [{"text": "We host in the EU.", **token} for token in ({}, {"token": "guessé"})]
    pages = [rep.client.post(path, data=form) for path in POSTS for form in forms]
    assert ({page.status_code for page in pages}, list_facts(workspace).facts) == ({403}, ())


def test_an_upload_over_the_limit_or_of_unstated_length_is_refused(rep, monkeypatch):
    monkeypatch.setattr(guards, "LARGEST_UPLOAD_MB", 0)
    assert {rep.client.post(path, content=b"x").status_code for path in POSTS} == {413}
    assert rep.client.post("/sheets", content=iter([b"token=x"])).status_code == 411


def test_an_empty_form_or_an_unknown_id_gets_a_sentence_on_every_route(rep):
    form = {"token": rep.site.token}
    for verb, path in ROUTES:
        if path != "/demo":
            page = rep.send(("post", path, form, "/")) if verb == "POST" else rep.open(path)
            assert page.status_code < 500, path
            assert "not your doing" not in page.text, path


@pytest.mark.parametrize(
    "referer", ["http://other.example//other.example/x", "http://127.0.0.1/\\other.example"]
)
def test_a_form_leads_back_only_to_this_site(rep, referer):
    form = {"token": rep.site.token, "text": "We host in the EU."}
    page = rep.client.post("/facts", data=form, headers={"Referer": referer}, follow_redirects=False)
    assert page.headers["location"].removeprefix(rep.site.access.root)[:2] in ("/o", "/%")


def test_pages_run_only_our_scripts_and_may_not_be_framed(rep):
    policy = rep.open("/").headers["Content-Security-Policy"]
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))


def test_a_port_in_use_gets_one_sentence(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another" in run("serve", "--port", taken.getsockname()[1], exit_code=2).stderr
