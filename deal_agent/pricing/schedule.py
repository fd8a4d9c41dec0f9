"""Works the sign-by date back from the buyer's deadline and the approved lead time."""

import datetime as dt
from collections.abc import Sequence

from deal_agent.facts.concerns import Concern
from deal_agent.pricing.model import Inputs, Schedule
from memory import DealState
from memory.facts import Fact
from memory.figures import find_figures


def schedule_deal(state: DealState, facts: Sequence[Fact], today: dt.date) -> Schedule:
    dated = [o for o in state.objections if o.status != "dismissed" and Concern.of(o).deadline]
    leads = [
        (fact, figure)
        for fact in facts
        for figure in find_figures(fact.text, today)
        if figure.kind == "duration" and " takes " in fact.text and not fact.internal
    ]
    if not dated or not leads or not (deadline := Concern.of(dated[0]).deadline):
        return Schedule(questions=("What is the buyer's deadline, and how long does delivery take?",))
    fact, lead = leads[0]
    wait = dt.timedelta(days=int(lead.value))
    return Schedule(
        deadline=deadline,
        deadline_stated=dated[0].figure,
        objection=dated[0].id,
        lead_days=wait.days,
        lead_stated=lead.text,
        sign_by=deadline - wait,
        earliest_finish=today + wait,
        feasible=today + wait <= deadline,
        working=f"{deadline} less {lead.text} is {deadline - wait}.",
        inputs=Inputs(facts=(fact.id,), evidence=dated[0].mentions[-1:]),
    )
