"""What holds for every command."""

import pytest

from tests.cli.reference import commands
from tests.support import add_call

GROUPS = [path[0] for path, command in commands() if hasattr(command, "commands")]


@pytest.fixture(autouse=True)
def call(workspace):
    return add_call(workspace, "Acme", "2026-01-05", "Priya: {price|It is too dear.} {pain|Closing is slow.}")


def test_help_starts_with_what_a_rep_does_first_and_cuts_nothing_short(run):
    shown = run("--help").stdout

    places = [shown.index(f"\n  {name} ") for name in ("demo", "ingest", "objections", "propose", "forget")]
    assert places == sorted(places)
    assert "..." not in shown.partition("\n")[2]


@pytest.mark.parametrize("group", sorted({*GROUPS} - {"price"}))
def test_a_group_lists_the_same_with_or_without_the_word_list(run, group):
    scope = ("--deal", "Acme") if group in ("objections", "proposals") else ()
    assert run.json(group, "list", *scope) == run.json(group, *scope)


def test_options_before_a_subcommand_are_not_dropped(run):
    assert run.json("questions", "--deal", "Acme", "add", "Who signs?")["deal"] == "Acme"
    assert run.json("facts", "--internal", "-d", "Acme", "add", "--text", "Our floor is $5.")["facts"][0][
        "internal"
    ]
    assert run.json("calls", "--deal", "Acme", "show", "1")["turns"]
    assert "No such option: --deal" in run("costs", "--deal", "Acme", "cap", exit_code=2).stderr


def test_a_deal_may_be_called_as_a_subcommand_is(run):
    run("deals", "rename", "Acme", "show")
    assert run.json("calls", "--deal", "show")["calls"]


def test_a_deal_without_its_flag_and_a_mistyped_subcommand_each_get_the_fix(run):
    assert '--deal "Acme Corp"' in run("objections", "Acme Corp", exit_code=2).stderr
    assert "Did you mean 'resolve'" in run("objections", "reslove", "o-222222", exit_code=2).stderr


def test_the_list_of_deals_shows_how_each_ended(run):
    run("close", "lost", "--deal", "Acme")
    assert run("deals").stdout.split()[-1] == "lost"
