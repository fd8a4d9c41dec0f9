"""Whatever a rep sets up is set up on the page, and no key passes through it."""

import io

import pytest
from docx import Document
from PIL import Image

from deal_agent.config import load_config
from deal_agent.documents.formats import WORD
from deal_agent.proposal.copies import stationery_for
from tests.web.visitor import Visitor


def picture():
    Image.new("RGB", (40, 10)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_the_seller_is_saved_whole_or_not_at_all_and_used_at_once(rep, home):
    (home / "config.toml").write_text("# Ours\n")
    rep.open("/settings")
    assert rep.press("Save", {"Your name": "Dana Lee", "Country": "Narnia"}).status_code == 400
    rep.open("/settings")
    rep.press("Save", {"Your name": "Dana Lee", "Country": "GB", "Colleagues": "Sam\n\nOmar"})

    seller = load_config(home).seller
    assert (seller.name, seller.team) == (rep.site.workspace.actor, ("Sam", "Omar"))
    rep.press("Undo")
    assert ((home / "config.toml").read_text(), rep.site.workspace.config.seller.name) == ("# Ours\n", None)


@pytest.mark.slow
def test_a_logo_and_a_template_dress_proposals_until_they_are_removed(rep):
    def stationery():
        return stationery_for(rep.site.workspace, WORD)

    rep.open("/settings/proposals")
    for button in ("Use this logo", "Use this template"):
        assert rep.send(rep.filled(button), files=[("ours.txt", "Words")]).status_code == 400
        rep.open("/settings/proposals")
    rep.press("Use this logo", files=[("../ours.png", picture())])
    assert stationery().logo.content == rep.client.get("/settings/logo.img").content == picture()

    example = rep.client.get("/settings/example.docx").content
    rep.press("Use this template", files=[("ours.docx", example)])
    assert Document(io.BytesIO(stationery().template.content)).paragraphs
    rep.press("Remove: the template")
    rep.press("Remove: the logo")
    rep.press("Undo")
    assert (stationery().template, stationery().logo.content) == (None, picture())


def test_a_provider_and_a_crm_are_chosen_and_their_keys_never_shown_or_stored(rep, home, monkeypatch):
    (home / "config.toml").write_text('[routing]\npolicy = "offline"\n')
    monkeypatch.setenv("GROQ_API_KEY", "gsk-secret")
    monkeypatch.setenv("HUBSPOT_TOKEN", "hub-secret")
    rep.open("/settings/connections")

    rep.press("Use this provider", {"Provider": "groq"})
    page = rep.press("Connect HubSpot", {"Total before tax": "amount"})

    config = load_config(home)
    assert (config.routing.provider, config.connectors.hubspot.fields) == ("groq", {"total": "amount"})
    assert "-secret" not in page.text
    assert not [file for file in home.iterdir() if file.is_file() and b"-secret" in file.read_bytes()]
    rep.press("Disconnect HubSpot")
    assert load_config(home).connectors.hubspot is None


@pytest.mark.parametrize("address", ["https://gong.io.example.com", "https://example.com/.gong.io"])
def test_an_address_that_is_not_the_services_own_is_refused(rep, home, address):
    rep.open("/settings/connections")
    assert rep.press("Connect Gong", {"Your Gong address": address}).status_code == 400
    assert load_config(home).connectors.gong is None


@pytest.mark.slow
def test_a_folder_is_connected_tried_and_fetched_from(rep, tmp_path, state):
    rep.site.workspace.memory.deals.ensure("Initech")
    (folder := tmp_path / "calls/Initech").mkdir(parents=True)
    (folder / "first.txt").write_text("Dana: Hello.\nPriya: The price is far too high for us.\n")
    rep.open("/settings/connections")
    rep.press("Connect Folder", {"The folder's": folder.parent})
    rep.press("Try the connections")
    assert not rep.page.select("#messages .muted")

    rep.open("/inbox")
    rep.press("Fetch from")

    assert len(state("Initech").calls) == 1


@pytest.mark.slow
def test_a_backup_is_restored_elsewhere_and_only_once(rep, acme, workspace):
    rep.open("/settings/backup")
    backup = [("mine.zip", rep.follow("Download the backup").content)]
    other = Visitor(workspace.scratch())

    for status in (200, 400):
        other.open("/settings/backup")
        assert other.press("Restore it", files=backup).status_code == status

    assert [deal.name for deal in other.site.workspace.memory.deals.all()] == ["Acme"]
    assert "mine.zip" in other.message
