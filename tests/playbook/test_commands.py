import difflib

import pytest


def added(run, text):
    return run.json("feedback", text)["changes"][0]["rule"]["id"]


def test_a_person_can_approve_edit_and_retire_a_rule(run):
    rule = added(run, "Never offer more than 15% off")
    assert "Approved" in run("playbook", "approve", rule).stdout
    run("playbook", "edit", rule.upper(), "Never offer more than 10% off")
    (listed,) = run.json("playbook")["rules"]
    assert (listed["id"], listed["limit"]["value"], listed["approved"]) == (rule, "10", True)
    run("playbook", "retire", rule, "--reason", "New price list")
    assert "No rules yet" in run("playbook", "list").stdout
    assert "retired" in run("playbook", "list", "--all").stdout
    history = run("why", rule).stdout
    assert all(each in history for each in ("15% off", "10% off", "New price list"))


def test_an_added_rule_outlasts_feedback_against_it(run):
    (change,) = run.json("playbook", "add", "Don't say best-in-class")["changes"]
    (todo,) = run.json("feedback", "It's fine to say best-in-class")["todos"]
    assert todo["choices"][0]["action"] == "retire_rule"
    assert run.json("playbook", "show", change["rule"]["id"])["status"] == "active"


def test_each_kind_of_rule_has_its_option(run):
    limits = ("--max-discount", "10%", "--max-net", "45", "--unless-term", "36", "--min-term", "12")
    words = (
        "--mention",
        "the workshop",
        "--when",
        "migration",
        "--never-mention",
        "roadmap",
        "--never-say",
        "cheap",
    )
    result = run("playbook", "add", *limits, *words, "--lead-with", "security", "--lead-with", "pricing")
    assert [line.rpartition(" (")[2][:-1] for line in result.stdout.splitlines()] == [
        "discount at most 10 percent, on terms under 36 months",
        "payment at most 45 days, on terms under 36 months",
        "term at least 12 months",
        "mention “the workshop” on migration",
        "omit “roadmap”",
        "avoid “cheap”",
        "lead with security, then price",
    ]
    assert all(rule["approved"] for rule in run.json("playbook")["rules"])
    run("playbook", "add", "No discounts", "--max-net", "30", exit_code=2)


def test_feedback_that_code_cannot_enforce_says_so(run):
    assert "only a hosted drafter" in run("feedback", "Sound less [bold]stiff[/bold]").stderr
    assert "[bold]stiff" in run("playbook").stdout


def test_the_export_changes_only_where_something_was_learned(run, tmp_path):
    path = tmp_path / "playbook.md"
    added(run, "Never offer more than 15% off")
    added(run, "Don't say <b>best</b>")
    run("playbook", "export", "-o", path)
    before = path.read_text(encoding="utf-8")
    assert (run("playbook", "export").stdout, "\\<b>" in before) == (before, True)
    added(run, "Never discount more than 15%")
    run("playbook", "export", "-o", path)
    diff = difflib.ndiff(before.splitlines(), path.read_text(encoding="utf-8").splitlines())
    (line,) = [each for each in diff if not each.startswith(" ")]
    assert line.startswith("+   - 2026-02-02: strengthened by")


def test_the_export_leaves_another_file_alone(run, tmp_path):
    (path := tmp_path / "notes.md").write_text("Mine")
    run("playbook", "export", "-o", path, exit_code=2)
    assert path.read_text() == "Mine"


def test_why_follows_a_claim_to_the_fact_the_call_and_the_feedback(run, new_deal, facts):
    run("answer", new_deal("Acme")["Audit logs"], facts["audit"].id)
    rule = added(run, "Don't say best-in-class")
    proposal = run.json("propose", "--deal", "Acme", "--instruct", "offer 10% off")
    answer = next(each for each in proposal["answers"] if "audit log" in each["text"])
    story = run.json("why", f"{proposal['id']}:{answer['block']}")
    grounds = {each["kind"]: each for each in story["grounds"]}
    assert grounds["fact"]["text"].startswith("Our best-in-class audit log")
    assert grounds["evidence"]["context"][0]["speaker"] == "Priya Shah"
    assert (grounds["rule"]["id"], grounds["rule"]["rule"]["episodes"][0]["kind"]) == (rule, "feedback")
    assert "Priya Shah" in run("why", f"{proposal['id']}:{answer['block']}").stdout
    blocks = [block for section in proposal["document"]["sections"] for block in section["blocks"]]
    total = next(block["id"] for block in blocks if block["kind"] == "total")
    assert "$50 per seat" in run("why", f"{proposal['id']}:{total}").stdout
    assert "Which claim?" in run("why", proposal["id"], exit_code=2).stderr


@pytest.mark.parametrize("subject", ["r-none", "p-none:b1"])
def test_why_says_when_an_id_names_nothing(run, subject):
    assert "There is no" in run("why", subject, exit_code=2).stderr


def test_learning_without_a_key_is_local_and_happens_once(run, new_deal):
    script = """
        Priya: {adoption Habits|Our staff will not change their habits.}
        Dana: {reply Habits|We can phase it in.}
        Priya: {acceptance Habits|Good.}
    """
    new_deal("Acme", script)
    first, second = run.json("playbook", "learn"), run.json("playbook", "learn")
    assert [each["rule"]["phrase"] for each in first["changes"]] == ["phase the roll-out"]
    assert (second["changes"], second["episodes"], second["usage"]["cost_usd"]) == ([], 1, 0)
