"""A real browser, and the page on a port of its own."""

import os
import shutil
import socket
import threading

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from deal_agent.web import create_app
from tests.web.browser.tab import DESKTOP, Tab

CHROMIUM = shutil.which("chromium")


@pytest.fixture(scope="session")
def chromium():
    if not (CHROMIUM or os.environ.get("CI")):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-quic", "--disable-gpu"]
        )
        yield browser
        browser.close()


@pytest.fixture
def address(workspace):
    """In this process, which starts much sooner than the command."""
    app = create_app(workspace)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        yield app.state.site.access.address(listener.getsockname()[1])
        server.should_exit = True
        thread.join()


@pytest.fixture
def tab(chromium, address):
    """Every question is answered with a yes. Nothing may be fetched from elsewhere, or fail in a script."""
    home, faults = address.partition("?")[0], []
    context = chromium.new_context(viewport=DESKTOP)
    context.request.get(address.replace("?", "static/icon.svg?"))
    page = context.new_page()
    page.set_default_timeout(20_000)
    page.on("dialog", lambda dialog: dialog.accept())
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
    yield Tab(page, home)
    context.close()
    assert faults == []
