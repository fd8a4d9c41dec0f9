import socket

import pytest

from deal_agent.web import guards

SHEET = ("sheet.md", b"- We host in the EU.")


@pytest.mark.parametrize("host", ["rebound.example", "127.0.0.1.example:8420", "localhost@example"])
def test_another_host_name_is_refused(browser, host):
    assert browser.get("/", headers={"Host": host}).status_code == 400


@pytest.mark.parametrize("origin", ["http://other.example", "http://127.0.0.1:9999", "null"])
def test_a_post_from_another_origin_is_refused_even_with_the_token(browser, run, origin):
    token = browser.app.state.site.token
    page = browser.post("/facts", data={"token": token}, files={"files": SHEET}, headers={"Origin": origin})
    assert (page.status_code, run.json("facts")["facts"]) == (403, [])


@pytest.mark.parametrize("fields", [{}, {"token": "guessé"}])
def test_a_post_without_the_token_is_refused(browser, run, fields):
    page = browser.post("/facts", data=fields, files={"files": SHEET})
    assert (page.status_code, run.json("facts")["facts"]) == (403, [])


def test_an_upload_over_the_limit_or_of_unstated_length_is_refused(browser, monkeypatch):
    monkeypatch.setattr(guards, "LARGEST_UPLOAD_MB", 1)
    assert browser.submit("/facts", ("big.md", b"x" * 2**20)).status_code == 413
    assert browser.post("/facts", content=iter([b"token=x"])).status_code == 411


def test_pages_may_load_nothing_from_elsewhere_and_may_not_be_framed(browser):
    policy = browser.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy


def test_a_port_in_use_gets_one_sentence(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another" in run("serve", "--port", taken.getsockname()[1], exit_code=2).stderr
