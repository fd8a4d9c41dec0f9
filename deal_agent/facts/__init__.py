"""What the seller may claim: product sheets read into single facts, and facts matched to concerns."""

from deal_agent.facts.approving import approved_facts, record_fact

__all__ = ["approved_facts", "record_fact"]
