"""Who you are, how proposals look, and the backup."""

from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from deal_agent.admin.archive import export_ledger, import_ledger
from deal_agent.admin.stationery import Piece, drop_stationery, keep_stationery
from deal_agent.documents.formats import WORD
from deal_agent.documents.stationery import read_logo
from deal_agent.proposal.copies import example_for
from deal_agent.text.format import counted
from deal_agent.web.configuring import configure, save_settings, typed_settings
from deal_agent.web.outcomes import Done
from deal_agent.web.visit import Here
from deal_agent.web.work import whole_number

router = APIRouter()

_SETTINGS = (
    *(
        f"seller.{each}"
        for each in ("name", "role", "email", "phone", "company", "country", "team", "letterhead")
    ),
    *(f"document.{each}" for each in ("colour", "locale", "number_prefix", "valid_days")),
    "qualify.framework",
)


@router.get("/settings")
def seller(visit: Here) -> Response:
    return visit.page("settings/seller", config=visit.workspace.config)


@router.post("/settings")
def save(visit: Here) -> Response:
    changes = typed_settings(visit, _SETTINGS)
    if changes.get(days := "document.valid_days"):
        changes[days] = whole_number(visit.form[days])
    return visit.respond(save_settings(visit, changes))


@router.get("/settings/proposals")
def stationery(visit: Here) -> Response:
    return visit.page("settings/proposals", config=visit.workspace.config)


@router.get("/settings/logo.img")
def logo(visit: Here) -> Response:
    home, path = visit.workspace.home, visit.workspace.config.seller.logo
    if not (home and path):
        raise HTTPException(404)
    found = read_logo(home / path.expanduser())
    return Response(found.content, media_type=found.media_type)


@router.get("/settings/example.docx")
def example_template(visit: Here) -> Response:
    return visit.download(example_for(visit.workspace), WORD.media_type, "Proposal template.docx")


@router.post("/settings/stationery/{piece}")
def keep(visit: Here, piece: Piece) -> Response:
    content, name = visit.form.file(f"the {piece}")
    message = f"Proposals now use this {piece}."
    return visit.respond(configure(visit, lambda home: keep_stationery(home, piece, content, name), message))


@router.post("/settings/stationery/{piece}/remove")
def drop(visit: Here, piece: Piece) -> Response:
    return visit.respond(
        configure(visit, lambda home: drop_stationery(home, piece), f"The {piece} is removed.")
    )


@router.get("/settings/backup")
def backup(visit: Here) -> Response:
    return visit.page("settings/backup")


@router.get("/settings/backup.zip")
def download_backup(visit: Here) -> Response:
    folder = TemporaryDirectory(prefix="deal-agent-")
    archive = export_ledger(visit.workspace, Path(folder.name, "backup.zip"))
    name = f"deal-agent {visit.workspace.today()}.zip"
    return FileResponse(archive.path, filename=name, background=BackgroundTask(folder.cleanup))


@router.post("/settings/backup")
def restore(visit: Here) -> Response:
    content, name = visit.form.file("the backup")

    def read() -> Done:
        with TemporaryDirectory(prefix="deal-agent-") as folder:
            (path := Path(folder, "backup.zip")).write_bytes(content)
            added = import_ledger(visit.workspace, path, name=name)
        return Done(
            f"Added {counted(added.deals, 'deal')}, with {counted(added.calls, 'call')}.", is_final=True
        )

    return visit.slow("Restoring the backup", read)
