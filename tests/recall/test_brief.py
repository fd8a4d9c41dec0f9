import datetime as dt
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from deal_agent.brief import Brief, brief, export_pages
from deal_agent.brief.standing import add_question, list_questions, refresh_answers
from deal_agent.deals.corrections import add_objection, mark_objection
from deal_agent.errors import InputError
from deal_agent.ingest import IngestOptions, ingest
from deal_agent.promises.due import due_day
from deal_agent.sources import Upload
from deal_agent.text.markdown import escape
from deal_agent.workspace import Workspace
from memory.outcomes import close_deal
from tests.support import add_call

HOSTILE = "<img src=x> ![a](http://127.0.0.1/a) **loud** `code`"


def standing(workspace, deal="Acme"):
    (answer,) = brief(workspace, deal).standing_questions
    return answer


def test_the_brief_holds_what_a_rep_needs(workspace, acme):
    page = brief(workspace, "Acme")
    assert [each.category for each in page.open_objections] == ["price", "competitor", "timeline", "legal"]
    assert [(each.summary, each.change, each.detail) for each in page.changes] == [
        ("First-year budget", "figure changed", "from $60,000 to $50,000"),
        ("Liability cap", "raised", None),
    ]
    assert [(each.name, each.role, each.open_concerns, each.settled_concerns) for each in page.people] == [
        ("Priya Nair", "CFO", ("price", "timeline"), ()),
        ("Tom Okafor", "CISO", ("competitor", "legal"), ("security",)),
    ]
    assert [(each.evidence.side, str(each.due_on), each.past_due) for each in page.promises] == [
        ("seller", "2026-04-08", True),
        ("buyer", "2026-04-17", False),
        ("seller", "2026-02-06", True),
    ]
    assert [each.name for each in page.competitors] == ["Initech"]
    assert page.questions_to_ask[0].text.startswith("It moved from $60,000 to $50,000")
    assert page.questions_to_ask[-1].text == "Who will argue for this when we are not in the room?"
    assert len(page.markdown.splitlines()) < 65
    assert page.terms.budget.value.amount == 50_000
    assert "“The envelope was cut to $50,000.” (Priya Nair, call 3, turn 2)" in page.markdown


def test_what_a_rep_recorded_since_the_last_call_is_news(workspace, acme):
    go_live = brief(workspace, "Acme").open_objections[2]
    mark_objection(workspace, go_live.id, "resolved", note="Agreed by mail")
    add_objection(workspace, "Acme", "Wants a reference", "trust")
    changes = {each.summary: each.change for each in brief(workspace, "Acme").changes}
    assert (changes["Go-live date"], changes["Wants a reference"]) == ("resolved", "raised")


def test_long_lists_are_cut_but_open_objections_never_are(workspace):
    lines = [
        f"Sam: {{technical Gap {n}|It lacks {n}.}}\nDana: {{commitment|I'll check {n}.}}" for n in range(20)
    ]
    add_call(workspace, "Acme", "2026-04-07", "\n".join(lines))
    page = brief(workspace, "Acme")
    assert all(each.id in page.markdown for each in page.open_objections)
    assert page.markdown.count("We owe") == 5
    assert "And 15 more" in page.markdown


def test_a_closed_deal_and_an_empty_one_have_briefs(workspace, acme):
    close_deal(workspace.database, workspace.memory.deals.get("Acme"), "won", date=dt.date(2026, 4, 9))
    assert "The deal was won on 9 Apr 2026" in brief(workspace, "Acme").markdown
    workspace.memory.deals.ensure("Globex")
    assert "0 calls" in brief(workspace, "Globex").markdown


def test_a_brief_loads_no_model(workspace, acme, monkeypatch, run):
    add_question(workspace, "What is their budget?", "Acme")
    for model in ("embedder", "matcher", "reader"):
        monkeypatch.setattr(Workspace, model, property(lambda _self: pytest.fail("a model was loaded")))
    assert "$50,000" in standing(workspace).answer.answer
    assert (
        Brief.model_validate(run.json("brief", "--deal", "Acme")).markdown
        == run("brief", "-d", "Acme").stdout
    )


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("today", 7),
        ("tomorrow morning", 8),
        ("by Friday", 10),
        ("by Tuesday", 14),
        ("by the end of the week", 10),
        ("next Monday", 13),
        ("next week", 17),
        ("in two weeks", 21),
        ("by 20 April", 20),
        ("by the end of the month", 30),
        ("soon", None),
    ],
)
def test_words_for_when_become_a_day(words, day):
    assert due_day(words, dt.date(2026, 4, 7)) == (day and dt.date(2026, 4, day))


def test_ingest_refreshes_a_standing_answer(workspace, acme):
    add_question(workspace, "What about the zeppelin?", "Acme")
    assert not standing(workspace).answer.found
    ingest(workspace, "Acme", [Upload("The zeppelin is for sale.", "note.txt")], IngestOptions(notes=True))
    assert "zeppelin is for sale" in standing(workspace).answer.answer
    assert not standing(workspace).stale


def test_any_other_change_marks_it_stale_until_it_is_refreshed(workspace, acme):
    add_question(workspace, "What is still open?", "Acme")
    add_call(workspace, "Globex", "2026-01-05", "Sam: Another deal.")
    assert not standing(workspace).stale
    mark_objection(workspace, brief(workspace, "Acme").open_objections[0].id, "resolved")
    assert "**Stale:**" in brief(workspace, "Acme").markdown
    refresh_answers(workspace)
    assert not standing(workspace).stale
    assert standing(workspace).answer.answer.startswith("3 open objections")


def test_forgetting_a_call_erases_the_answer_and_keeps_the_question(workspace, acme, run):
    add_question(workspace, "What is their budget?", "Acme")
    run("forget", acme[2].id, "--yes")
    assert (standing(workspace).answer, standing(workspace).stale) == (None, True)
    assert "$50,000" not in brief(workspace, "Acme").markdown


def test_a_question_with_no_deal_is_answered_for_each_deal_apart(workspace, acme, run):
    add_call(workspace, "Globex", "2026-01-05", "Sam: {price Budget|Our budget is $9,000.}")
    added = run.json("questions", "add", "What is their budget?")
    assert run.json("questions", "add", "what is their  budget?", "--deal", "Acme") == added
    run("questions", "refresh")
    assert "$9,000" in standing(workspace, "Globex").answer.answer
    assert "$9,000" not in standing(workspace, "Acme").answer.answer
    assert added["id"] in run("questions").stdout
    run("questions", "remove", added["id"])
    assert list_questions(workspace) == []
    run("questions", "remove", added["id"], exit_code=2)
    run("verify")


def test_every_link_in_the_pages_leads_to_its_turn(acme, run, tmp_path):
    run("brief", "--deal", "Acme", "--pages", tmp_path / "acme")
    pages = {page.name: page.read_text(encoding="utf-8") for page in (tmp_path / "acme").glob("*.md")}
    links = re.findall(r"\]\(([\w.-]+)(?:#turn-(\d+))?\)", "".join(pages.values()))
    assert {name for name, _ in links} == set(pages)
    assert all(f"###### Turn {turn}\n" in pages[name] for name, turn in links if turn)
    assert "[call 3, turn 2](call-03.md#turn-2)" in pages["README.md"]
    assert "Turn 2\n\n**Priya Nair (CFO):** The envelope" in pages["call-03.md"]


def test_exporting_again_drops_a_forgotten_call_and_keeps_the_users_files(workspace, acme, run, tmp_path):
    folder = export_pages(workspace, "Acme", tmp_path / "acme").folder
    (folder / "mine.md").write_text("Mine.")
    run("forget", acme[2].id, "--yes")
    export_pages(workspace, "Acme", folder)
    assert not any("envelope" in page.read_text(encoding="utf-8") for page in folder.iterdir())
    assert (folder / "mine.md").read_text() == "Mine."


def test_a_folder_of_other_files_is_left_alone(workspace, acme, tmp_path):
    (tmp_path / "README.md").write_text("Mine.")
    for target in (tmp_path, tmp_path / "README.md"):
        with pytest.raises(InputError, match="folder"):
            export_pages(workspace, "Acme", target)
    assert (tmp_path / "README.md").read_text() == "Mine."


def test_call_text_stays_text_on_every_page(workspace, tmp_path):
    add_call(workspace, HOSTILE, "2026-04-07", f"<b>Sam: {{price {HOSTILE}|{HOSTILE}}} {{pain|{HOSTILE}}}")
    add_question(workspace, f"price {HOSTILE}", HOSTILE)
    for page in export_pages(workspace, HOSTILE, tmp_path / "pages").folder.glob("*.md"):
        html = MarkdownIt().render(page.read_text(encoding="utf-8"))
        assert not re.search(r"<img|<b>|<strong>loud|<code>code|href=\"http", html)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("ab1 .)#>+=-*_`[]()<&;!\\|~", min_size=1, max_size=12).filter(str.strip))
def test_escaped_text_reads_as_it_was_written(text):
    opening, inline, _ = MarkdownIt().parse(escape(text))
    assert opening.type == "paragraph_open"
    assert [(each.type, each.content) for each in inline.children] == [("text", " ".join(text.split()))]
