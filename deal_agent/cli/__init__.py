"""The `deal-agent` command. Commands import their use cases when they run, so that `--help` is quick."""


def main() -> None:
    from deal_agent.cli.app import app

    app(prog_name="deal-agent")
