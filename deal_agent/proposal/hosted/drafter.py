"""The drafter agent. Its passages, facts and guidance arrive through deps, never as chat history."""

from pydantic_ai import Agent, ModelRetry, NativeOutput, RunContext

from deal_agent.proposal.hosted.assignment import Assignment, Draft

drafter = Agent(deps_type=Assignment, output_type=NativeOutput(Draft, strict=True), retries={"output": 1})


@drafter.instructions
def the_assignment(context: RunContext[Assignment]) -> str:
    return context.deps.instructions()


@drafter.output_validator
def cites_what_it_was_given(context: RunContext[Assignment], draft: Draft) -> Draft:
    given, faults = {passage.id: passage.facts for passage in context.deps.items}, []
    # A small model may name a passage by its heading. The facts that it cites must still be that passage's.
    ids = {passage.heading: passage.id for passage in context.deps.items}
    for each in draft.passages:
        each.passage = ids.get(each.passage, each.passage)
        if each.passage not in given:
            faults.append(f'"{each.passage}" is not the id of a passage; use one of {", ".join(given)}.')
        elif not each.facts or not given[each.passage].keys() >= {*each.facts}:
            faults.append(f"{each.passage} must cite some of {', '.join(given[each.passage])}, and no other.")
    if faults:
        raise ModelRetry(" ".join(faults))
    return draft
