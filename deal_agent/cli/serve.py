"""`serve`."""

import socket
from contextlib import suppress
from typing import Annotated

import typer

from deal_agent.cli.output import open_workspace
from deal_agent.errors import InputError


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8420,
) -> None:
    """Open the page, where a deal goes from its calls to a proposal."""
    import uvicorn

    from deal_agent.web import create_app

    with open_workspace() as workspace:
        try:
            listener = socket.create_server(("127.0.0.1", port))
        except OSError:
            raise InputError(f"Port {port} is in use or not allowed; choose another with --port.") from None
        with listener:
            app = create_app(workspace)
            config = uvicorn.Config(app, log_level="warning", proxy_headers=False)
            typer.echo(app.state.site.access.address(listener.getsockname()[1]))
            typer.echo("Open that address, and keep it to yourself. Ctrl-C stops the page.", err=True)
            with suppress(KeyboardInterrupt):
                uvicorn.Server(config).run([listener])
