"""The `deal-agent` command. Commands import their use cases when they run, so that `--help` is quick."""

INTERRUPTED = 130
"""The exit code that shells expect after Ctrl-C."""


def main() -> None:
    try:
        from deal_agent.cli.app import app

        app(prog_name="deal-agent")
    except KeyboardInterrupt:  # before any command began
        raise SystemExit(INTERRUPTED) from None
