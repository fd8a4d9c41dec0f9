"""Prices a deal from the price list, the calls and the rep's decisions."""

from collections.abc import Sequence

from deal_agent.pricing.model import Pricing
from deal_agent.workspace import Workspace
from memory import DealState
from memory.facts import Fact


def price_deal(workspace: Workspace, state: DealState, facts: Sequence[Fact]) -> Pricing:
    return Pricing(deal=state.deal.name, questions=("What is the buyer buying, and how many?",))
