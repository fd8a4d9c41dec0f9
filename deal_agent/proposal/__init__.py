"""Proposals: a document of cited blocks, passed through the gate, judged by the critic and kept in versions.

`pipeline.py` has the whole path.
"""

from deal_agent.proposal.copies import render, stationery_for, to_markdown, write_proposal
from deal_agent.proposal.options import ProposeOptions
from deal_agent.proposal.pipeline import draft, propose
from deal_agent.proposal.result import Proposal
from deal_agent.proposal.reviewing import review
from deal_agent.proposal.versions import compare_proposals, get_proposal, list_proposals, mark_sent

__all__ = [
    "Proposal",
    "ProposeOptions",
    "compare_proposals",
    "draft",
    "get_proposal",
    "list_proposals",
    "mark_sent",
    "propose",
    "render",
    "review",
    "stationery_for",
    "to_markdown",
    "write_proposal",
]
