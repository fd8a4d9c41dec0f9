"""The workbench in a browser. Routes call use cases and fill templates; they decide nothing themselves."""

from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from deal_agent.errors import DealAgentError
from deal_agent.web.guards import check_token, guard_requests, translate_errors
from deal_agent.web.repeats import Repeats
from deal_agent.web.routes import ROUTERS
from deal_agent.web.site import Site
from deal_agent.web.visit import Visit
from deal_agent.workspace import Workspace
from memory import NotFoundError

_STATUS_OF_EXIT_CODE = {1: 500, 2: 400, 3: 409}


def create_app(workspace: Workspace) -> FastAPI:
    # FastAPI's own documentation pages load scripts from a CDN.
    app = FastAPI(openapi_url=None, dependencies=[Depends(translate_errors), Depends(check_token)])
    app.state.site = Site(workspace)
    app.root_path = app.state.site.access.root
    app.middleware("http")(Repeats().answer_once)
    app.middleware("http")(guard_requests)  # The last one added is the first to run.
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for router in ROUTERS:
        app.include_router(router)

    @app.exception_handler(DealAgentError)
    def expected_failure(request: Request, error: DealAgentError) -> Response:
        if not isinstance(error.__cause__, NotFoundError):
            return Visit(request).error(str(error), _STATUS_OF_EXIT_CODE[error.exit_code], error.remedies)
        message = (
            "That is no longer here; it may have been erased." if request.method == "GET" else str(error)
        )
        return Visit(request).error(message, 404, error.remedies)

    @app.exception_handler(HTTPException)
    def wrong_address(request: Request, error: HTTPException) -> Response:
        message = "There is no such page." if error.status_code in (404, 405) else error.detail
        return Visit(request).error(message, error.status_code)

    @app.exception_handler(RequestValidationError)
    def wrong_parameter(request: Request, _error: RequestValidationError) -> Response:
        return Visit(request).error("There is no such page.", 404)

    return app
