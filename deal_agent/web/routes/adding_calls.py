"""New calls: each is shown with its date, people and sides before it is stored."""

from dataclasses import dataclass

from fastapi import APIRouter, HTTPException, Response

from deal_agent.deals.summaries import lookalike_of
from deal_agent.errors import InputError
from deal_agent.ingest import IngestOptions, ingest
from deal_agent.ingest.preview import CallPreview, preview_call
from deal_agent.sources import Upload
from deal_agent.web.outcomes import Done, Report
from deal_agent.web.visit import Here, Visit
from memory.deals import clean_name

router = APIRouter()


@dataclass(frozen=True)
class Batch:
    deal: str
    files: list[tuple[Upload, CallPreview]]


@router.get("/calls/new")
def new_calls(visit: Here, deal: str = "") -> Response:
    chosen = visit.workspace.memory.deals.find(deal) if deal else None
    return visit.page("calls/new", name=chosen.name if chosen else deal)


@router.post("/calls/new")
def receive(visit: Here) -> Response:
    form = visit.form
    deal, uploads = clean_name(form.required("deal", "the deal's name")), form.uploads()
    if form["text"]:
        uploads.append(Upload(form["text"], "Pasted text.txt"))
    if not uploads:
        raise InputError("There is nothing to read; choose a file, or paste a transcript.")

    def look() -> Done:
        previews = [preview_call(visit.workspace, deal, each, notes="notes" in form) for each in uploads]
        if all(each.error for each in previews):
            raise InputError(" ".join(each.error or "" for each in previews))
        files = sorted(
            zip(uploads, previews, strict=True), key=lambda pair: (str(pair[1].date), pair[1].source)
        )
        return Done("", go=f"/calls/new/{visit.site.held.add(Batch(deal, files))}")

    return visit.slow("Looking at the files", look)


@router.get("/calls/new/{key}")
def check(visit: Here, key: str) -> Response:
    batch = _batch(visit, key)
    return visit.page(
        "calls/check",
        key=key,
        name=batch.deal,
        previews=[preview for _, preview in batch.files],
        is_known=visit.workspace.memory.deals.find(batch.deal) is not None,
        lookalike=lookalike_of(visit.workspace, batch.deal),
    )


@router.post("/calls/new/{key}")
def store(visit: Here, key: str) -> Response:
    workspace, batch = visit.workspace, _batch(visit, key)
    name = clean_name(visit.form.required("deal", "the deal's name"))
    chosen = [
        (upload, _options(visit, number, preview))
        for number, (upload, preview) in enumerate(batch.files)
        if f"keep-{number}" in visit.form
    ]
    if not chosen:
        raise InputError("No call is ticked; tick those that you want to store.")

    def read() -> Report:
        results = [ingest(workspace, name, [upload], options) for upload, options in chosen]
        if all(result.failures for result in results):
            raise results[0].failures[0]
        return Report("calls/added", {"deal": workspace.memory.deals.get(name), "results": results})

    return visit.slow("Reading the calls", read)


def _options(visit: Visit, number: int, preview: CallPreview) -> IngestOptions:
    """A date that was left alone stays the file's own, or stays a guess."""
    form, renamed, sides = visit.form, {}, {}
    for place, speaker in enumerate(preview.speakers):
        name = form.get(f"name-{number}-{place}") or speaker.name
        sides[name] = form.get(f"side-{number}-{place}") or speaker.side
        if name != speaker.name:
            renamed[speaker.name] = name
    return IngestOptions(
        date=visit.workspace.day(form.changed(f"date-{number}") or None),
        sellers=[name for name, side in sides.items() if side == "seller"],
        buyers=[name for name, side in sides.items() if side == "buyer"],
        speakers=renamed,
        notes=not preview.speakers,
        allow_duplicate=f"separate-{number}" in form,
    )


def _batch(visit: Visit, key: str) -> Batch:
    if isinstance(batch := visit.site.held.get(key), Batch):
        return batch
    raise HTTPException(410, "Those files are no longer waiting; add them again.")
