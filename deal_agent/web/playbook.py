"""Rules, and the episodes that taught them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from deal_agent.playbook import approve_rule, enforced_as, get_rule, give_feedback, list_rules, retire_rule
from deal_agent.web.site import Here, go_to

router = APIRouter()


@router.get("/playbook")
def all_rules(site: Here) -> Response:
    return site.page("playbook", rules=list_rules(site.workspace, everything=True).rules)


@router.post("/playbook")
def teach(site: Here, feedback: Annotated[str, Form()]) -> Response:
    changes = give_feedback(site.workspace, feedback).changes
    return go_to(f"/playbook/{changes[0].rule.id}" if len(changes) == 1 else "/playbook")


@router.get("/playbook/{rule_id}")
def one_rule(site: Here, rule_id: str) -> Response:
    rule = get_rule(site.workspace, rule_id)
    return site.page("rule", rule=rule, enforced_as=enforced_as(rule))


@router.post("/playbook/{rule_id}")
def decide(site: Here, rule_id: str, decision: Annotated[Literal["approve", "retire"], Form()]) -> Response:
    rule = get_rule(site.workspace, rule_id)
    (approve_rule if decision == "approve" else retire_rule)(site.workspace, rule.id)
    return go_to(f"/playbook/{rule.id}")
