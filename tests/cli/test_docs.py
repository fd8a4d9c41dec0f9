"""The manual is true: its examples run, and what it names exists."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.cli.reference import PAGE, commands, reference
from transcripts import document_text

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
ID = re.compile(r"\b[a-z]-[a-z0-9]{5,8}\b")


def examples(page):
    lines = re.findall(r"^(?:\$ )?deal-agent (.*)", "\n".join(blocks(page, "console|sh")), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def steps(page):
    """Each command, with the lines that the page shows of its output."""
    for step in re.split(r"^\$ deal-agent ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        yield command, [line for line in shown if line != "…"]


def pattern_for(line, ids):
    """However a terminal wraps it. An id that the page has not used before matches any."""
    first, *rest = (r"\s+".join(map(re.escape, re.split(r"\s+", part))) for part in ID.split(line.strip()))
    slots = (ids.get(each) or f"(?P<{each.replace('-', '_')}>{ID.pattern})" for each in ID.findall(line))
    return first + "".join(slot + part for slot, part in zip(slots, rest, strict=True))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "run `make docs`"


def test_the_readmes_commands_run(run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "deal_agent" / "demo", tmp_path / "deal_agent" / "demo")
    monkeypatch.chdir(tmp_path)
    # `serve` runs until it is stopped and `eval` for a minute; each has tests of its own.
    runnable = [example for example in examples(PAGES[0]) if example[0] not in ("serve", "eval")]

    assert all(run(*example).stdout for example in runnable)
    assert (tmp_path / "nexus.pdf").stat().st_size > 0


@pytest.mark.slow
@pytest.mark.downloads
def test_the_tutorial_prints_what_it_shows(run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "tutorial", tmp_path / "docs" / "tutorial")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DEAL_AGENT_READER")
    ids = {}

    def real_id(shown):
        return ids.get(shown[0], shown[0])

    for command, shown in steps(ROOT / "docs" / "tutorial.md"):
        output = run(*shlex.split(ID.sub(real_id, command))).output
        for line in shown:
            found = re.search(pattern_for(line, ids), output)
            assert found, f"{command} did not print {line!r}, but:\n{output}"
            ids |= {name.replace("_", "-"): real for name, real in found.groupdict().items()}

    pdf = document_text((tmp_path / "acme.pdf").read_bytes(), "acme.pdf")
    assert "$16,400" in pdf
    assert [private for private in ("$18,000", "$11", "ice cream") if private in pdf] == []


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    [example] = blocks(ROOT / "docs" / "python-api.md", "python")

    exec(example, {})

    assert capsys.readouterr().out.startswith("open security Our security team")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_names_only_real_commands_options_and_pages(page):
    known = dict(commands())
    for example in examples(page):
        command = next(known[path] for n in (3, 2, 1) if (path := tuple(example[:n])) in known)
        flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        assert {word for word in example if word.startswith("--")} <= flags, example
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
