"""Rules, and the episodes that taught them."""

from fastapi import APIRouter, Response

from deal_agent import playbook
from deal_agent.errors import InputError
from deal_agent.web.outcomes import Done
from deal_agent.web.visit import Here
from deal_agent.web.work import whole_number

router = APIRouter()


@router.get("/playbook")
def all_rules(visit: Here) -> Response:
    rules = playbook.list_rules(visit.workspace, everything=True).rules
    return visit.page(
        "playbook/rules",
        rules=[rule for rule in rules if rule.kind != "answer"],
    )


@router.post("/playbook")
def add(visit: Here) -> Response:
    form = visit.form
    options = playbook.RuleOptions(
        max_discount=form.get("max_discount"),
        max_net=whole_number(form.get("max_net")),
        min_term=whole_number(form.get("min_term")),
        max_term=whole_number(form.get("max_term")),
        min_lead_time=whole_number(form.get("min_lead_time")),
        mention=form.get("mention"),
        never_mention=form.get("never_mention"),
        never_say=form.get("never_say"),
    )
    if options == playbook.RuleOptions():
        raise InputError("Nothing was saved; fill in at least one rule.")
    return visit.respond(_learned(playbook.add_rule(visit.workspace, None, form.get("deal"), options)))


@router.post("/playbook/feedback")
def teach(visit: Here) -> Response:
    text = visit.form.required("feedback", "your correction")
    return visit.slow("Learning from it", lambda: _learned(playbook.give_feedback(visit.workspace, text)))


@router.post("/playbook/learn")
def learn(visit: Here) -> Response:
    return visit.slow("Learning from your deals", lambda: _learned(playbook.learn(visit.workspace)))


@router.get("/playbook.md")
def download(visit: Here) -> Response:
    return visit.download(playbook.export_playbook(visit.workspace).encode(), "text/markdown", "playbook.md")


@router.get("/playbook/{rule_id}")
def one_rule(visit: Here, rule_id: str) -> Response:
    rule = playbook.get_rule(visit.workspace, rule_id)
    return visit.page("playbook/rule", rule=rule, enforced_as=playbook.enforced_as(rule))


@router.post("/playbook/{rule_id}")
def edit(visit: Here, rule_id: str) -> Response:
    return visit.respond(
        _learned(playbook.edit_rule(visit.workspace, rule_id, visit.form.required("text", "the rule")))
    )


@router.post("/playbook/{rule_id}/approve")
def approve(visit: Here, rule_id: str) -> Response:
    playbook.approve_rule(visit.workspace, rule_id)
    return visit.done("The rule is in force.")


@router.post("/playbook/{rule_id}/withdraw")
def withdraw(visit: Here, rule_id: str) -> Response:
    playbook.retire_rule(visit.workspace, rule_id)
    return visit.done("The rule is withdrawn.")


def _learned(learned: playbook.Learned | playbook.Learning) -> Done:
    return Done(
        "The playbook is updated." if learned.changes else "No rule changed.",
        notices=learned.notices,
        todos=learned.todos,
    )
