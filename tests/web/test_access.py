"""Nothing is shown without the token, and a browser needs it only once."""

import re
import stat

from fastapi.testclient import TestClient

from deal_agent.web import create_app
from deal_agent.web.routes import ROUTERS

ROUTES = [
    (method, re.sub(r"{\w+}", "x", route.path))
    for router in ROUTERS
    for route in router.routes
    for method in route.methods
]


def visitor(workspace, **options):
    return TestClient(create_app(workspace), base_url="http://127.0.0.1:8420", **options)


def test_no_route_answers_without_the_token(workspace):
    stranger = visitor(workspace)

    pages = [
        stranger.request(verb, path, params=query)
        for verb, path in ROUTES
        for query in ({}, {"token": ""}, {"token": "guessé"})
    ]

    assert {(page.status_code, page.text) for page in pages} == {(401, pages[0].text)}
    assert not stranger.cookies


def test_the_cookie_still_works_after_a_restart(workspace, rep, home):
    assert visitor(workspace, cookies=rep.client.cookies).get(rep.client.base_url).status_code == 200
    assert stat.S_IMODE((home / "page.token").stat().st_mode) == 0o600


def test_deleting_the_token_shuts_every_browser_out(workspace, rep, home):
    (home / "page.token").unlink()
    assert visitor(workspace, cookies=rep.client.cookies).get(rep.client.base_url).status_code == 401


def test_the_cookie_is_kept_from_other_servers_on_this_machine(workspace, rep):
    [cookie] = rep.client.cookies.jar
    refusal = visitor(workspace).get("/")

    assert cookie.path == rep.site.access.root != "/"
    assert cookie.path not in f"{refusal.headers} {refusal.text}"
    assert "cookie" not in rep.client.build_request("GET", "http://127.0.0.1:3000/").headers
