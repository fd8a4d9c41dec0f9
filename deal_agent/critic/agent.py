"""The critic agent. It sees the claims and their sources, and never the drafter's reasoning."""

from pydantic_ai import Agent, NativeOutput, RunContext

from deal_agent.critic.model import Case
from deal_agent.critic.prompt import Critique, instructions

critic = Agent(deps_type=Case, output_type=NativeOutput(Critique, strict=True), retries={"output": 1})


@critic.instructions
def the_case(context: RunContext[Case]) -> str:
    return instructions(context.deps)
