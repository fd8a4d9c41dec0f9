"""The critic agent. It sees the claims and their sources, and never the drafter's reasoning."""

from pydantic_ai import Agent, ModelRetry, NativeOutput, RunContext

from deal_agent.critic.model import Case
from deal_agent.critic.prompt import Critique, instructions

critic = Agent(deps_type=Case, output_type=NativeOutput(Critique, strict=True), retries={"output": 1})


@critic.instructions
def the_case(context: RunContext[Case]) -> str:
    return instructions(context.deps)


@critic.output_validator
def names_real_claims(context: RunContext[Case], critique: Critique) -> Critique:
    known = {None, *(claim.id for claim in context.deps.claims)}
    if any(fault.claim not in known for fault in critique.faults):
        raise ModelRetry("Each fault must name the id of one of the claims given, or null.")
    if critique.verdict != "APPROVED" and not critique.faults:
        raise ModelRetry("A verdict other than APPROVED needs at least one fault, with its reason.")
    return critique
