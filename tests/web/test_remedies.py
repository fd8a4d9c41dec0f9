"""Choices as buttons, and what a second click or an old tab does."""

from deal_agent.pricing.decisions import show_price
from deal_agent.promises import list_promises
from deal_agent.remedies import Action, Remedy
from deal_agent.terms import show_terms
from deal_agent.web.offers import OUT_OF_DATE
from deal_agent.web.remedies import is_a_button, link_for
from tests.support import add_call


def test_a_link_names_a_deal_by_its_id_and_falls_back_to_a_wider_screen(workspace):
    deal = workspace.memory.deals.ensure("A/B")

    def path(action, **arguments):
        link = link_for(workspace, Remedy("See it", action, arguments))
        return link and link.path

    assert path(Action.LIST_CALLS, deal="A/B") == f"/deals/{deal.id}"
    assert (path(Action.LIST_ITEMS), path(Action.LIST_OBJECTIONS), path(Action.SYNC)) == (
        "/prices",
        None,
        None,
    )


def test_a_choice_that_names_a_file_is_never_a_button():
    assert not is_a_button(Remedy("Read it", Action.ADD_FACTS, {"files": ("/etc/sheet.md",)}))


def test_an_error_page_links_to_its_remedy(rep):
    assert rep.open("/research/b-nothing").status_code == 404
    rep.follow("List the briefs")
    assert rep.path == "/research"


def test_a_form_that_is_sent_twice_is_acted_on_once(rep, acme, state):
    rep.open(acme)
    form = rep.filled("Add the objection", {"Heading": "Slow support"})

    first, second = rep.send(form), rep.send(form)

    assert first.url == second.url
    assert [each.summary for each in state().objections].count("Slow support") == 1


def test_a_form_that_failed_may_be_corrected_and_sent_again(rep, acme, workspace):
    rep.open(f"{acme}/promises")
    wrong, right = (
        rep.filled("Add the promise", {"What": "Call Omar", "Due": due})
        for due in ("0026-05-01", "2026-05-01")
    )

    assert [rep.send(wrong).status_code, rep.send(right).status_code] == [400, 200]
    assert "Call Omar" in [each.text for each in list_promises(workspace, "Acme").promises]


def test_an_old_tab_cannot_decide_what_was_decided_since(rep, acme):
    rep.open(f"{acme}/sending")
    old_tab = rep.filled("Leave it out", within=".decision:-soup-contains('offline')")
    rep.open(f"{acme}/sending")
    rep.press(
        "Type an answer that meets it",
        {"Your words": "Tablets work offline."},
        within=".decision:-soup-contains('offline')",
    )

    rep.send(old_tab)

    assert rep.message == OUT_OF_DATE.message
    assert "Tablets work offline." in rep.page.select_one("#preview").text


def test_an_old_tab_cannot_confirm_a_value_that_it_does_not_show(rep, acme, workspace):
    rep.open(f"{acme}/terms")
    old_tab = rep.filled("Confirm: $90,000")
    add_call(
        workspace,
        "Acme",
        "2026-03-01",
        "Priya Shah: {price Budget|Our budget is now $70,000 for the first year.}",
    )

    rep.send(old_tab)

    budget = show_terms(workspace, "Acme").budget
    assert not (budget.is_confirmed and budget.value.amount == 70_000)


def test_an_old_tab_cannot_confirm_a_price_that_it_does_not_show(rep, acme, workspace):
    rep.open(f"{acme}/sending")
    old_tab = rep.filled("Confirm them")
    rep.open(f"{acme}/terms")
    rep.press("Save the terms", {"Quantity": "300 seats"})

    rep.send(old_tab)

    assert (rep.message, show_price(workspace, "Acme").confirmed) == (OUT_OF_DATE.message, False)


def test_only_the_latest_change_can_be_undone(rep, acme, state):
    rep.open(acme)
    rep.press("Dismiss: Budget")
    undo = rep.filled("Undo")
    rep.press("Resolve: Offline use")

    rep.send(undo)

    assert {each.summary: each.status for each in state().objections}["Budget"] == "dismissed"
