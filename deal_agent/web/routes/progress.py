"""Slow work, how it ended, and the buttons of to-dos."""

from dataclasses import replace

from fastapi import APIRouter, HTTPException, Response

from deal_agent.errors import DealAgentError
from deal_agent.web.outcomes import Done, Report
from deal_agent.web.tasks import Task
from deal_agent.web.visit import Here, Visit

router = APIRouter()


@router.post("/choices/{key}")
def choose(visit: Here, key: str) -> Response:
    return visit.respond(visit.site.offers.take(key, visit.form.typed()))


@router.get("/tasks/{task_id}")
def progress(visit: Here, task_id: str, shown: str | None = None) -> Response:
    """htmx asks from the page that started it, which keeps its form in case the work fails."""
    tasks, task = visit.site.tasks, _find(visit, task_id)
    if task.state == "working":
        stage = tasks.stages.get(task.id, "")
        if not visit.is_htmx:
            return visit.page("task", task=task, working=task, stage=stage)
        return Response(status_code=204) if stage == shown else visit.messages(working=task, stage=stage)
    tasks.mark_seen(task)
    match tasks.endings.get(task.id):
        case Done() as done:
            tasks.endings[task.id] = replace(done, undo=None)  # It may be looked at again much later.
            return visit.respond(done if done.go or visit.is_htmx else replace(done, go=task.back))
        case Report() as report:
            tasks.endings[task.id] = replace(report, done=None)
            visit.site.message = report.done and replace(report.done, back=task.back)
            visit.site.offers.reopen()
            return visit.go(f"/tasks/{task.id}/result")
        case DealAgentError() as error:
            return visit.error(str(error), 400, error.remedies)
    return visit.go(f"/tasks/{task.id}/result")


@router.get("/tasks/{task_id}/result")
def result(visit: Here, task_id: str) -> Response:
    task = _find(visit, task_id)
    report = visit.site.tasks.endings.get(task.id)
    if isinstance(report, Report):
        return visit.page(report.template, 200, task=task, **report.values)
    return visit.page("task", task=task)


def _find(visit: Visit, task_id: str) -> Task:
    if task := visit.site.tasks.find(task_id):
        return task
    raise HTTPException(410, "That work is no longer listed. Whatever it stored is in the deal.")
