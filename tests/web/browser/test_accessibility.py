"""Every screen passes axe-core, and fits a phone."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from deal_agent.playbook import RuleOptions, add_rule
from deal_agent.proposal import propose
from tests.web.browser.tab import DESKTOP, PHONE
from tests.web.deals import TRANSCRIPT

AXE = Path(__file__).parents[3] / ".cache/axe/node_modules/axe-core/axe.min.js"
CUT_OFF = """[...document.querySelectorAll("a, button, input, select, textarea, table")]
    .filter((each) => each.checkVisibility() && each.getBoundingClientRect().right > innerWidth)
    .map((each) => each.outerHTML.slice(0, 80))"""

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(
        not (AXE.exists() or os.environ.get("CI")), reason="`make test-browser` fetches axe-core"
    ),
]


def test_every_screen_passes_an_accessibility_check_and_fits_a_phone(tab, workspace, request, state):
    page, faults = tab.page, {}
    page.add_init_script(path=AXE)

    def check(path=None):
        if path:
            tab.open(path)
        page.evaluate(
            "document.querySelectorAll('details:not(.decision)').forEach((each) => each.open = true)"
        )
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        found = [(each["id"], each["nodes"][0]["html"][:100]) for each in found]
        page.set_viewport_size(PHONE)
        if found := found + page.evaluate(CUT_OFF):
            faults[path or page.title()] = found
        page.set_viewport_size(DESKTOP)

    check("/")
    acme = request.getfixturevalue("acme")
    add_rule(workspace, options=RuleOptions(max_discount="10%"))
    version = propose(workspace, "Acme").id
    tabs = "brief terms people promises sending proposals wording manage erase".split()
    shared = "inbox facts prices answers playbook research spend trends search?q=report".split()
    for path in [
        "/",
        acme,
        *(f"{acme}/{each}" for each in tabs),
        *shared,
        *(f"settings{each}" for each in ("", "/proposals", "/connections", "/backup")),
        f"/calls/{state().calls[0].id}",
        f"/objections/{state().objections[0].id}",
        f"/proposals/{version}?copy=review",
    ]:
        check(path)
    tab.open("/calls/new?deal=Acme")
    tab.press("Check the calls", {"Or paste": TRANSCRIPT})
    expect(page.get_by_role("button", name="Store and read")).to_be_visible()
    check()
    page.emulate_media(color_scheme="dark")
    tab.open(f"{acme}/email")
    tab.save("Write the email")
    check()
    check(f"{acme}/sending")

    assert faults == {}
