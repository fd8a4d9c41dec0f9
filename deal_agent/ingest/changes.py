"""What a call did to the deal's objections."""

from memory import Category, DealState, Record, Status
from memory.model import StepKind


class Change(Record):
    """What one call did to one objection."""

    objection: str
    change: StepKind
    category: Category
    summary: str
    status: Status
    doubtful: bool
    speaker: str | None
    quote: str


def changes_made_by(call_id: str, state: DealState) -> tuple[Change, ...]:
    changes = []
    for objection in state.objections:
        steps = [
            (step.step, step.evidence)
            for step in objection.history
            if step.evidence and step.evidence.call == call_id and step.step != "answered"
        ]
        if steps and objection.status != "dismissed":
            # A new objection is news even if it was settled at once; for an old one, how it ended is.
            settled_here = steps[0][0] != "raised" and steps[-1][0] == "resolved"
            change, evidence = steps[-1] if settled_here else steps[0]
            details = objection.model_dump(include={"category", "summary", "status", "doubtful"})
            changes.append(
                Change(
                    objection=objection.id,
                    change=change,
                    speaker=evidence.speaker,
                    quote=evidence.quote,
                    **details,
                )
            )
    return tuple(changes)
