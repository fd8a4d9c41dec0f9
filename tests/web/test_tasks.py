"""Slow work always comes to an end that a page can show."""

import threading

from deal_agent.web.outcomes import Done, Slow
from tests.web.visitor import Visitor


def test_after_a_restart_work_has_finished_or_says_that_it_was_interrupted(rep, workspace):
    rep.open("/playbook")
    rep.press("Learn from this", {"Or say it": "Never offer more than 15% off."})
    stop = threading.Event()
    unfinished = rep.site.tasks.start(Slow("Reading the calls", lambda: stop.wait() and Done("")), "/facts")

    again = Visitor(workspace)
    stop.set()

    assert [task.state for task in again.site.tasks._tasks] == ["finished", "interrupted"]
    again.open("/")
    again.follow("interrupted", "header")
    assert again.path == f"/tasks/{unfinished.id}/result"
    again.follow("Go back")
    assert again.path == "/facts"
    assert again.site.tasks.unseen() == []


def test_a_crash_ends_the_task(rep):
    task = rep.site.tasks.start(Slow("Dividing", lambda: 1 / 0), "/")
    assert (rep.open(f"/tasks/{task.id}").status_code, task.state) == (400, "failed")


def test_a_damaged_list_of_tasks_is_no_obstacle(workspace, home):
    (home / "page-tasks.json").write_text("{")
    assert Visitor(workspace).open("/").status_code == 200


def test_an_answer_has_an_address_until_its_deal_is_erased(rep, acme, home):
    rep.open(acme)
    address = rep.press("Ask", {"A question": "What did Priya say about the tablets?"}).url
    assert "basement" in rep.open(address).text

    rep.open(f"{acme}/erase")
    rep.press("Erase it for good")

    assert "basement" not in rep.open(address).text
    kept = (home / "page-tasks.json").read_text()
    assert not [word for word in ("Acme", "Priya", "tablets") if word in kept]
