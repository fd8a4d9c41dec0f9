"""Puts each of the product's agents to work, through the use case that it serves."""

import json

from deal_agent.ask import ask
from deal_agent.catalogue.adding import add_and_read
from deal_agent.follow_up import follow_up
from deal_agent.ingest import IngestOptions, ingest
from deal_agent.playbook import close, give_feedback, learn
from deal_agent.proposal import ProposeOptions, propose
from deal_agent.qualification import qualify
from deal_agent.research.pipeline import ResearchOptions, research
from deal_agent.sources import Upload

DEAL = "Acme"
WORRY = "We cannot sign unless every access is written to an audit log."
CALL = f"Dana: What would stop you?\nPriya: {WORRY}\nDana: I understand."
SHEET = "Every access is written to an audit log.\n\nThe licence is $40 per user per month."
REVIEW = "Initech raised its prices twice, and customers complain that it is expensive."

_OBJECTION = {"turn": 2, "quote": WORRY, "kind": "objection", "category": "security", "summary": "Audit log"}
_CLAIM = {"source": 1, "quote": REVIEW, "text": REVIEW, "theme": "pricing", "tone": "weakness"}


def use_every_agent(workspace):
    deal = workspace.memory.deals.ensure(DEAL)
    add_and_read(workspace, [Upload(SHEET, "sheet.md")], deal=DEAL)
    ingest(workspace, DEAL, [Upload(CALL, "call.txt")], IngestOptions(sellers=["Dana"]))
    propose(workspace, DEAL)
    propose(workspace, DEAL, ProposeOptions(transcripts=workspace.memory.calls.of_deal(deal.id), save=False))
    follow_up(workspace, DEAL)
    qualify(workspace, DEAL)
    ask(workspace, "What about the audit log?", DEAL)
    research(workspace, "Initech prices", ResearchOptions(DEAL, [Upload(REVIEW, "review.txt")]))
    give_feedback(workspace, "Go easy on the jargon.", DEAL)
    close(workspace, DEAL, "lost", reason="They found us slow to reply.")
    learn(workspace)


def answer(request):
    """The least that is valid, and that leaves the next agent something to do."""
    return {"requires_escalation": False, **_ANSWERS[request.output_name](request)}


def _material(request):
    return json.loads(request.instructions[request.instructions.rindex('\n{"') :])


def _selections(request):
    material = _material(request)
    chosen = {"facts": [*material["approved_facts"]][:1], "verdict": "meets"}
    return {"answers": [{"concern": each["id"], **chosen} for each in material["concerns"]]}


def _draft(request):
    return {
        "passages": [
            {"passage": each["id"], "text": " ".join(each["facts"].values()), "facts": [*each["facts"]]}
            for each in _material(request)["passages"]
        ]
    }


_ANSWERS = {
    "PriceFindings": lambda _: {"findings": []},
    "Findings": lambda _: {"findings": [{**_OBJECTION, "concern": None, "due": None}], "unsure_turns": []},
    "Selections": _selections,
    "FoundSelections": lambda _: {"answers": []},
    "Draft": _draft,
    "Critique": lambda _: {"faults": [], "verdict": "APPROVED"},
    "Framing": lambda _: {"opening": "Thank you.", "closing": "Shall we talk again?"},
    "Filling": lambda _: {"fields": []},
    "Reply": lambda _: {"found": False, "answer": "The calls do not say.", "points": []},
    "Signals": lambda request: {
        "sources": [
            {"source": each["source"], "relevant": True, "summary": ""}
            for each in _material(request)["sources"]
        ]
    },
    "ProposedClaims": lambda _: {"findings": [_CLAIM]},
    "Recommendation": lambda request: {
        "claims": [_material(request)["claims"][0]["id"]],
        "position": "Ask about their prices.",
    },
    "Interpretation": lambda _: {"rules": []},
    "Distillate": lambda _: {"rules": []},
}
AGENTS = set(_ANSWERS)
"""Each by the name of its output."""
