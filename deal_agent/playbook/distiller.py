"""The distiller agent. It proposes rules; code decides which are kept."""

from pydantic_ai import Agent, NativeOutput, RunContext

from deal_agent.playbook.distilling import Distillate, Material

distiller = Agent(
    name="distiller",
    deps_type=Material,
    output_type=NativeOutput(Distillate, strict=True),
    retries={"output": 1},
)


@distiller.instructions
def the_episodes(context: RunContext[Material]) -> str:
    return context.deps.instructions()
