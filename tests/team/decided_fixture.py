"""Writes a ledger with one of each decision that a rep can make into tests/team/released.

    .venv/bin/python -m tests.team.decided_fixture

Run it once for each release. Never run it again for a version that people have installed.
"""

from pathlib import Path

from deal_agent.checking.undoing import undo_for
from deal_agent.pricing.decisions import add_line
from deal_agent.workspace import Workspace
from memory.changes import recording
from tests.team.make_fixture import write_fixture
from tests.team.priced_fixture import CALL, SHEET

DEAL = ("--deal", "Alder")


def work_the_deal(run, folder):
    Path(folder, "quarrymill.md").write_text(SHEET)
    run("facts", "add", Path(folder, "quarrymill.md"))
    run(
        "ingest",
        "-",
        *DEAL,
        "--date",
        "2026-11-03",
        "--seller",
        "Dana Whitlock",
        stdin=CALL.format(users=120),
    )
    run("terms", "confirm", *DEAL)
    run("price", "term", "24", *DEAL)
    run("price", "add", "Quarrymill users", "--quantity", "120", *DEAL)
    run("price", "list", "edit", "Onboarding", "--role", "optional")
    add_a_line_and_undo_it()
    run("price", "confirm", *DEAL)
    run("options", "add", "Three years", "--term", "36", *DEAL)
    objections = run.json("objections", *DEAL)["objections"]
    objection = next(each for each in objections if "SOC 2" in each["mentions"][0]["quote"])
    report = next(each for each in run.json("facts")["facts"] if "SOC 2" in each["text"])
    run("answer", objection["id"], report["id"])
    run("objections", "share", objection["id"])
    run("document", "name", objection["id"], "Assurance report", *DEAL)
    run("check", "--accept", *DEAL)
    run("promises", "add", "Send the order form", "--due", "2031-01-10", *DEAL)
    run("qualify", "set", "Champion", "Ines Carvalho", "--quote", "We need 120 users", *DEAL)
    run("qualify", "person", "Ines", "--email", "ines@alder.example", *DEAL)
    run("propose", *DEAL)
    run("proposals", "sent", *DEAL)


def add_a_line_and_undo_it():
    with Workspace.open() as workspace:
        with recording() as change:
            add_line(workspace, "Alder", "Freight", amount="999")
            undo = undo_for(workspace, change)
        undo()


def observe(run):
    """What must read the same in every later version."""
    terms, qualified = run.json("terms", *DEAL), run.json("qualify", *DEAL)
    draft = run.json("propose", *DEAL)
    return {
        "sent": run.json("proposals", "show", "1", *DEAL)["customer_markdown"],
        "terms": [terms["budget"]["amount"], terms["deadline"]["day"], terms["deadline"]["status"]],
        "options": [each["pricing"]["total"] for each in run.json("options", *DEAL)["options"]],
        "confirmed": run.json("price", "show", *DEAL)["confirmed"],
        "accepted": sorted(each["objection"] for each in draft["answers"] if each["status"] == "accepted"),
        "kept": [
            each in draft["customer_markdown"] for each in ("Assurance report", "We cannot sign without")
        ],
        "library": [[each["id"], each["text"]] for each in run.json("library")["answers"]],
        "promises": [each["text"] for each in run.json("promises", *DEAL)["promises"] if each["confirmed"]],
        "fields": {each["name"]: each["value"] for each in qualified["fields"] if each["by"] == "person"},
        "addresses": [each["email"] for each in qualified["people"]],
    }


if __name__ == "__main__":
    write_fixture("-decided", work_the_deal, observe)
