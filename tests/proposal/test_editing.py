"""A rep's edits last from draft to draft, pass the critic, and are asked about when their source changes."""

import pytest

from deal_agent.admin.forget import forget_call
from deal_agent.answers.decisions import answer_concern
from deal_agent.checking import carry_out, list_todos
from deal_agent.errors import InputError, RefusedError
from deal_agent.facts import record_fact
from deal_agent.facts.approving import retire_facts
from deal_agent.facts.audience import unshare_facts
from deal_agent.pricing.decisions import add_line
from deal_agent.proposal import editing, get_proposal, mark_sent, propose
from tests.proposal.deals import make_ready
from tests.support import add_call

COST = "Everything comes to $68,000."


def read(workspace):
    return propose(workspace, "Acme").customer_markdown


def edit_todos(workspace):
    return [todo for todo in list_todos(workspace, "Acme").todos if todo.kind == "edit"]


def test_edits_outlast_a_new_call_and_the_document_is_still_ready(run, workspace, acme):
    make_ready(workspace, "Acme")
    cost = f"Everything comes to ${propose(workspace, 'Acme').pricing.total:,.0f}."
    for command in (
        ("reword", "cost", cost),
        ("reword", acme["Audit logs"], "Each access to patient records is logged, and kept for seven years."),
        ("hide", "accept"),
        ("add", "summary", "Thank you for your time, Priya.", "--before"),
        ("order", "price", "requirements"),
    ):
        run("document", *command, "--deal", "Acme")

    proposal = propose(workspace, "Acme")

    text = proposal.customer_markdown
    assert proposal.status == "READY"
    assert "## Summary\n\nThank you for your time, Priya." in text
    assert f"**What it costs.** {cost}" in text
    assert "| Met | Each access to patient records is logged, and kept for seven years. |" in text
    assert "please sign below" not in text
    assert text.index("## Price") < text.index("## Your requirements") < text.index("## Timeline")

    add_call(workspace, "Acme", "2026-02-20", "Priya Shah: {trust Proof|Show me some references.}")
    assert cost in read(workspace)
    assert edit_todos(workspace) == []


@pytest.mark.parametrize(
    "text",
    [
        "The total is $61,000.",
        "We hold a SOC 2 Type II report.",
        "We include free onboarding.",
        "This fits your budget of $70,000.",
        "We are cheaper than Initech.",
        "You will be live by 15 June 2026.",
    ],
)
@pytest.mark.parametrize("edit", [editing.reword, editing.add_paragraph])
def test_an_edit_that_the_critic_faults_is_refused_and_not_kept(workspace, acme, edit, text):
    with pytest.raises(RefusedError):
        edit(workspace, "Acme", "accept", text)

    assert editing.show_outline(workspace, "Acme").edits == ()


def test_an_edit_cannot_rest_on_a_fact_that_the_gate_holds_back(workspace, acme):
    record_fact(workspace, "Weekend cover is worth £900 to us.", internal=True)

    with pytest.raises(RefusedError):
        editing.add_paragraph(workspace, "Acme", "price", "Weekend cover is worth £900.")


@pytest.mark.parametrize("edit", [editing.reword, editing.add_paragraph])
def test_words_whose_figure_has_changed_are_not_printed_and_cannot_be_kept(workspace, acme, edit):
    edit(workspace, "Acme", "cost", COST)
    add_line(workspace, "Acme", "Team plan", quantity=90)

    [todo] = edit_todos(workspace)
    keep, _, reword = todo.choices
    assert todo.blocking
    assert "$68,000" not in read(workspace)
    with pytest.raises(RefusedError):
        carry_out(workspace, keep)

    carry_out(workspace, reword, {"text": "Everything comes to $62,000."})
    assert edit_todos(workspace) == []
    assert "Everything comes to $62,000." in read(workspace)


def test_words_that_are_still_true_can_be_kept(workspace, acme):
    editing.reword(workspace, "Acme", "cost", "The price is set out below.")
    add_line(workspace, "Acme", "Team plan", quantity=90)

    carry_out(workspace, edit_todos(workspace)[0].choices[0])

    assert "The price is set out below." in read(workspace)


@pytest.mark.parametrize("withdraw", [retire_facts, unshare_facts])
def test_a_reworded_answer_goes_with_its_fact(workspace, acme, facts, withdraw):
    answer_concern(workspace, acme["Audit logs"], facts["audit"].id)
    editing.reword(workspace, "Acme", acme["Audit logs"], "The audit log is kept for seven years.")

    withdraw(workspace, [facts["audit"].id])

    assert "seven years" not in read(workspace)


def test_neither_an_answer_nor_a_figure_of_the_price_can_be_hidden_or_retyped(workspace, acme):
    with pytest.raises(RefusedError) as refusal:
        editing.hide(workspace, "Acme", acme["Certification"])
    assert refusal.value.remedies[0].arguments == {"gap": acme["Certification"], "leave_out": True}
    with pytest.raises(InputError):
        editing.hide(workspace, "Acme", "price")
    with pytest.raises(InputError):
        editing.reword(workspace, "Acme", "n-total", "$1")


def test_a_paragraph_never_splits_a_table_and_a_hidden_table_goes_whole(workspace, acme):
    editing.add_paragraph(workspace, "Acme", acme["Audit logs"], "Do ask if anything is unclear.")
    editing.hide(workspace, "Acme", "signatures")

    text = read(workspace)

    assert " |\n\nDo ask if anything is unclear.\n\nDana" in text
    assert "| Signature |" not in text


def test_an_edit_and_its_undoing_each_outdate_an_unsent_version(workspace, acme):
    make_ready(workspace, "Acme")
    sent, before = mark_sent(workspace, propose(workspace, "Acme").id), propose(workspace, "Acme")
    editing.hide(workspace, "Acme", "opening")
    assert get_proposal(workspace, before.id).status == "DRAFT"

    after = propose(workspace, "Acme")
    editing.undo_edit(workspace, "Acme", "opening")

    assert [get_proposal(workspace, each.id).status for each in (before, after)] == ["READY", "DRAFT"]
    assert get_proposal(workspace, sent.id) == sent


def test_a_need_can_be_named_but_not_after_a_rival(workspace, acme, facts):
    add_call(workspace, "Acme", "2026-02-20", "Priya Shah: {need|Nurses want it done for them.}")
    [need] = workspace.memory.reflect(workspace.memory.deals.get("Acme")).observed("need")
    answer_concern(workspace, need.id, facts["migration"].id)

    editing.name_requirement(workspace, "Acme", need.id, "Help with the move")

    assert "| Help with the move | Met |" in read(workspace)
    with pytest.raises(RefusedError):
        editing.name_requirement(workspace, "Acme", need.id, "Beating Initech")


def test_the_addressee_and_the_number_can_be_chosen(run, workspace, acme):
    run("document", "to", "omar", "--deal", "Acme")
    run("document", "to", "--company", "Acme Health Ltd", "--address", "1 High Street", "--deal", "Acme")
    run("document", "number", "SO-1042", "--deal", "Acme")

    text = read(workspace)

    assert "**Prepared for:** Omar Haddad, CFO, Acme Health Ltd, 1 High Street" in text
    assert "**Quote number:** SO-1042" in text


def test_the_outline_gives_each_part_its_key(run, acme):
    outline = run.json("document", "hide", "opening", "--deal", "Acme")

    summary = {each["key"]: each["state"] for each in outline["sections"][0]["paragraphs"]}
    assert (summary["opening"], summary["cost"]) == ("hidden", "drafted")
    assert "cost" in run("document", "--deal", "Acme").stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ("reword", "nosuch", "Words."),
        ("reword", "cost", " "),
        ("reword", "cost", "word " * 500),
        ("order", "price"),
        ("order", "price", "nosuch"),
        ("undo", "cost"),
        ("name", "o-nosuch", "Words"),
        ("to",),
    ],
)
def test_a_bad_edit_is_refused(run, acme, arguments):
    run("document", *arguments, "--deal", "Acme", exit_code=2)


def test_erasing_a_call_erases_the_edits_that_quote_it_and_lists_those_that_may(workspace, acme):
    editing.reword(workspace, "Acme", "opening", "Thank you for your time.")
    editing.reword(workspace, "Acme", "opening", "We heard about tablets offline in the basement wards.")
    editing.add_paragraph(workspace, "Acme", "summary", "Thank you for showing us the basement.")
    call = workspace.memory.reflect(workspace.memory.deals.get("Acme")).calls[-1]

    forgotten = forget_call(workspace, call.id)

    [kept] = editing.show_outline(workspace, "Acme").edits
    assert [(each.kind, each.id) for each in forgotten.typed] == [("edit", kept)]
    assert "wards" not in read(workspace)


def test_who_will_answer_an_open_point_and_when_cannot_be_hidden(workspace, acme):
    assert any(block.key == "reply" for block in propose(workspace, "Acme").document.blocks)

    with pytest.raises(InputError):
        editing.hide(workspace, "Acme", "reply")
