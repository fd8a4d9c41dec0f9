"""One request, and the ways in which a route can answer it."""

import re
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated
from urllib.parse import quote, urlsplit

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.datastructures import FormData

from deal_agent.remedies import Remedy
from deal_agent.todos import Todo
from deal_agent.web.fields import Fields
from deal_agent.web.outcomes import Done, Report, Slow, undoably, with_undo
from deal_agent.web.site import site_of
from memory import Deal, DealState
from memory.changes import Change, recording

# The page stays as it is, with whatever was typed in it.
_ONLY_THE_MESSAGES = {"HX-Retarget": "#messages", "HX-Reselect": "#messages"}
# Templates leave out the site's root. People's words cannot match, since their quotation marks are escaped.
_OWN_ADDRESS = re.compile(r' (?:href|src|action|hx-get|hx-post)="(?=/)')


class Visit:
    def __init__(self, request: Request, form: FormData | None = None, change: Change | None = None) -> None:
        self._change = change or Change()
        self.request, self.site = request, site_of(request)
        self.workspace, self._root = self.site.workspace, self.site.access.root
        self.form = Fields(form or FormData())
        self.is_htmx = "hx-request" in request.headers

    def deal(self, deal_id: str) -> Deal:
        return self.workspace.memory.deals.get(deal_id)

    def state(self, deal_id: str) -> DealState:
        return self.workspace.memory.reflect(self.deal(deal_id))

    def page(self, template: str, status_code: int = 200, **values: object) -> HTMLResponse:
        message, self.site.message = self.site.message, None
        return self._html(template, status_code, {"message": message, **values})

    def messages(self, status_code: int = 200, **values: object) -> HTMLResponse:
        response = self._html("parts/messages", status_code, values)
        response.headers.update(_ONLY_THE_MESSAGES)
        return response

    def error(self, problem: str, status_code: int, remedies: Sequence[Remedy] = ()) -> HTMLResponse:
        if self.is_htmx:
            return self.messages(status_code, problem=problem, remedies=remedies)
        return self.page("error", status_code, error=problem, remedies=remedies)

    def done(
        self,
        message: str,
        *,
        go: str | None = None,
        undo: Callable[[], object] | None = None,
        notices: Sequence[str] = (),
        todos: Sequence[Todo] = (),
    ) -> Response:
        return self.respond(Done(message, go, undo, notices, todos))

    def slow(self, title: str, work: Callable[[], Done | Report]) -> Response:
        return self.respond(Slow(title, work))

    def respond(self, outcome: Done | Slow) -> Response:
        self.site.offers.note_change()
        if isinstance(outcome, Done):
            back = outcome.back or (outcome.go and self.came_from)
            self.site.message = replace(with_undo(self.workspace, outcome, self._change), back=back)
            return self.go(outcome.go or self.came_from)
        slow = replace(outcome, work=partial(undoably, self.workspace, outcome.work))
        task = self.request.state.task = self.site.tasks.start(slow, self.came_from.partition("?")[0])
        return RedirectResponse(f"{self._root}/tasks/{task.id}", 303)

    def go(self, path: str) -> Response:
        """htmx redraws the present page in place. Any other is opened in the ordinary way, so Back works."""
        if self.is_htmx and path != self.came_from:
            return Response(status_code=204, headers={"HX-Redirect": self._root + path})
        return RedirectResponse(self._root + path, 303)

    def download(self, content: bytes, media_type: str, name: str) -> Response:
        disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
        return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})

    @property
    def came_from(self) -> str:
        """Always a path on this site."""
        address = urlsplit(self.request.headers.get("referer", ""))
        path = quote(address.path.removeprefix(self._root).lstrip("/"), safe="/%")
        return f"/{path}?{address.query}" if address.query else f"/{path}"

    def _html(self, template: str, status_code: int, values: dict[str, object]) -> HTMLResponse:
        page = self.site.templates.get_template(f"{template}.html").render(values)
        return HTMLResponse(_OWN_ADDRESS.sub(rf"\g<0>{self._root}", page), status_code)


async def _visit(request: Request) -> AsyncIterator[Visit]:
    """Whatever a route decides is recorded, so that it can be undone."""
    with recording() as change:
        yield Visit(request, await request.form() if request.method == "POST" else None, change)


Here = Annotated[Visit, Depends(_visit)]
