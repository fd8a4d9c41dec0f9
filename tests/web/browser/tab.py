"""Uses the page in a browser as a person would, by its labels."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.web.visitor import JARGON

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
SCRIPT = "<img src=x onerror=\"document.title='ran'\">"


class Tab:
    def __init__(self, page, home):
        self.page, self.home = page, home

    def __call__(self, selector, **options):
        return self.page.locator(selector, **options)

    def open(self, path):
        self.page.goto(self.home + path.lstrip("/"))

    def follow(self, name, **options):
        self.page.get_by_role("link", name=name, **options).first.click()

    def unfold(self, name):
        self("summary", has_text=name).first.click()

    def field(self, label):
        return self.page.get_by_label(label).filter(visible=True).and_(self("input, textarea, select")).first

    def upload(self, label, **files):
        chosen = [
            {"name": name.replace("_", "."), "mimeType": "text/plain", "buffer": text.encode()}
            for name, text in files.items()
        ]
        self.page.get_by_label(label).set_input_files(chosen)

    def press(self, name, fill=None):
        for label, typed in (fill or {}).items():
            self.field(label).fill(typed)
        self.page.get_by_role("button", name=name).first.click()

    def save(self, name, fill=None):
        with self.redrawn():
            self.press(name, fill)

    def type(self, key):
        with self.redrawn():
            self.page.keyboard.press(key)

    def is_refused(self, name, fill=None):
        """It says why, in a rep's words, and keeps what was typed."""
        self("#messages").evaluate("(messages) => messages.replaceChildren()")
        self.press(name, fill)
        assert not JARGON.search(self.page.get_by_role("alert").inner_text())
        for label, typed in (fill or {}).items():
            expect(self.field(label)).to_have_value(typed)

    def download(self, name):
        with self.page.expect_download() as download:
            link, button = (self.page.get_by_role(role, name=name, exact=True) for role in ("link", "button"))
            link.or_(button).click()
        return download.value.path()

    @contextmanager
    def redrawn(self):
        self.page.evaluate("document.getElementById('page').dataset.old = ''")
        yield
        self.page.wait_for_function(
            """() => document.readyState === "complete"
                && !document.querySelector("#page[data-old], .htmx-settling, .htmx-added")"""
        )
