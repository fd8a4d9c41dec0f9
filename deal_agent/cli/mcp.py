"""`mcp`."""

from deal_agent.cli.output import reported_errors


def mcp() -> None:
    """Serve the tools to an MCP client, over stdio."""
    from deal_agent.mcp_server import build_server
    from deal_agent.workspace import Workspace

    with reported_errors(), Workspace.open() as workspace:
        build_server(workspace).run("stdio")
