"""Uses the page as a person would, by its labels, but without a browser."""

import re
import time
from urllib.parse import urlencode, urljoin

from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from deal_agent.web import create_app

# A command or an option, an id, a tier, or a setting.
JARGON = re.compile(
    r"""` | (?<!\w)--[a-z] | deal-agent[ ](?:ingest|facts|propose|check|serve|price|setup)\b
    | \b[a-z]{1,2}-(?:[2-9a-hjkmnp-tv-z]{6}|[0-9a-f]{5,8})\b | \bids?\b
    | \b(?:local|cheap|premium)[ ]tier | \b(?:cheap|premium)[ ](?:model|critic)
    | config\.toml | \[[a-z.]+\]""",
    re.VERBOSE,
)


def jargon_in(page):
    labels = (each["aria-label"] for each in page.select("[aria-label]"))
    return JARGON.findall(" ".join([words_of(page.body), *labels]))


def words_of(element):
    return " ".join(element.get_text(" ").split())


class Visitor:
    def __init__(self, workspace):
        app = create_app(workspace)
        self.site, self._root = app.state.site, app.root_path
        self.client = TestClient(app, base_url=f"http://127.0.0.1:8420{self._root}")
        self.client.get(self.site.access.address(8420).replace("/?", "/static/icon.svg?"))

    @property
    def path(self):
        return self.response.url.path.removeprefix(self._root)

    @property
    def text(self):
        return words_of(self.page.body)

    @property
    def message(self):
        return words_of(self.page.select_one("#messages p, [role=alert]"))

    def open(self, path):
        return self._arrive(self.client.get(path))

    def follow(self, label, within="main"):
        link = self._named(label, within, "a")
        return self._arrive(self.client.get(urljoin(str(self.response.url), link["href"])))

    def press(self, label, fill=None, *, within="body", files=()):
        """Fill in the form that has this button, by its fields' labels, and send it."""
        return self.send(self.filled(label, fill, within=within), files=files)

    def filled(self, label, fill=None, *, within="body"):
        button = self._named(label, within, "button, summary")
        form = button.find_parent("form") if button.name == "button" else button.parent.form
        values, left = {}, dict(fill or {})
        for field in form.select("input[name]:not([type=file]), textarea, select"):
            caption = form.find("label", {"for": field.get("id", "")}) or field.find_parent("label")
            caption = field.get("aria-label") or (words_of(caption) if caption else "")
            typed = next((left.pop(each) for each in left if caption.startswith(each)), None)
            if (value := _value_of(field, typed)) is not None:
                values.setdefault(field["name"], []).append(value)
        assert not left, f"no field is labelled {list(left)}"
        if button.get("name"):
            values[button["name"]] = [button["value"]]
        return (
            form.get("method"),
            urljoin(str(self.response.url), form.get("action", "")),
            values,
            str(self.response.url),
        )

    def send(self, filled, *, files=()):
        method, action, values, address = filled
        if method != "post":
            return self.open(f"{action}?{urlencode(values, doseq=True)}")
        uploads = [("files", each) for each in files] or None
        return self._arrive(
            self.client.post(action, data=values, files=uploads, headers={"Referer": address})
        )

    def _named(self, label, within, kinds):
        found = [each for area in self.page.select(within) for each in area.select(kinds)]
        names = [
            each.get("aria-label") or words_of(each).removeprefix(each.get("data-key", "")).strip()
            for each in found
        ]
        matches = [
            (name != label, each) for name, each in zip(names, found, strict=True) if name.startswith(label)
        ]
        assert matches, f"no {label!r} among {names}"
        return min(matches, key=lambda match: match[0])[1]

    def _arrive(self, response):
        """Any slow work is followed to its end. Every page that any test reaches must speak to a rep."""
        while b'class="message working"' in response.content:
            time.sleep(0.01)
            response = self.client.get(response.url)
        self.response = response
        if (
            response.headers["content-type"].startswith("text/html")
            and "content-disposition" not in response.headers
        ):
            self.page = BeautifulSoup(response.text, "lxml")
            jargon = jargon_in(self.page)
            assert not jargon, (self.path, jargon)
        return response


def _value_of(field, typed):
    if field.get("type") == "checkbox":
        return field.get("value", "on") if (field.has_attr("checked") if typed is None else typed) else None
    if typed is not None:
        return str(typed)
    if field.name == "select":
        return (field.select_one("[selected]") or field.option)["value"]
    return field.text if field.name == "textarea" else field.get("value", "")
