"""Transcripts and product sheets dropped on the page, and the progress of any slow work."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Response, UploadFile

from deal_agent.errors import InputError
from deal_agent.facts.sheets import FactsAdded, add_sheets
from deal_agent.ingest import IngestOptions, IngestResult, ingest
from deal_agent.proposal import Proposal
from deal_agent.sources import Upload
from deal_agent.web.site import Here, go_to

router = APIRouter()

Text = Annotated[str, Form()]


@router.post("/calls")
def add_calls(
    site: Here, files: list[UploadFile], deal: Text, date: Text = "", sellers: Text = ""
) -> Response:
    workspace, uploads = site.workspace, _uploads(files)
    options = IngestOptions(
        date=workspace.day(date or None),
        sellers=[name.strip() for name in sellers.split(",") if name.strip()],
    )
    task = site.tasks.start(f"Adding to {deal}", "/", lambda: ingest(workspace, deal, uploads, options))
    return go_to(f"/tasks/{task.id}")


@router.post("/facts")
def add_facts(site: Here, files: list[UploadFile]) -> Response:
    uploads = _uploads(files)

    def read() -> FactsAdded:
        site.workspace.progress("Cutting it into single facts")
        return add_sheets(site.workspace, uploads)

    return go_to(f"/tasks/{site.tasks.start('Reading the product sheet', '/facts', read).id}")


@router.get("/tasks/{task_id}")
def progress(site: Here, task_id: str) -> Response:
    task = site.tasks.find(task_id)
    if task is None:
        raise HTTPException(404, "That progress page has expired; whatever it stored is in the deal.")
    finished = task.finished  # Read once: the work may end while the page is being made.
    result = task.result if finished else None
    if isinstance(result, Proposal):
        return go_to(f"/proposals/{result.id}" if result.id else f"{task.back}?beside={task.id}")
    ingested = result if isinstance(result, IngestResult) else None
    return site.page(
        "task",
        task=task,
        finished=finished,
        ingested=ingested,
        deal=site.workspace.memory.deals.find(ingested.deal) if ingested else None,
        added=result if isinstance(result, FactsAdded) else None,
    )


def _uploads(files: list[UploadFile]) -> list[Upload]:
    if uploads := [Upload(file.file.read(), file.filename) for file in files if file.filename]:
        return uploads
    raise InputError("No file was chosen; go back and choose one.")
