"""Works the sign-by date back from the buyer's deadline, through the stages that this deal needs."""

import datetime as dt
from collections.abc import Iterator, Sequence

from deal_agent.catalogue.durations import duration_todos
from deal_agent.catalogue.model import Catalogue, Stage
from deal_agent.catalogue.stages import GO_LIVE, in_order
from deal_agent.catalogue.store import catalogue_for
from deal_agent.pricing.model import Inputs, Pricing, Schedule, ScheduledStage
from deal_agent.pricing.order import Order
from deal_agent.pricing.quote import objection_quoting
from deal_agent.remedies import Action, Remedy
from deal_agent.suggestions import Suggested
from deal_agent.terms import terms_of
from deal_agent.terms.calendar import Calendar
from deal_agent.terms.model import Terms
from deal_agent.text.format import listed, long_day
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory import DealState

_ADD_STAGE = Remedy("Add a stage", Action.ADD_STAGE, asks=("name", "takes"))
_MOST_UNCOUNTED = 3


def schedule_deal(workspace: Workspace, state: DealState, pricing: Pricing) -> Schedule:
    catalogue, terms = catalogue_for(workspace, state.deal), terms_of(workspace, state)
    found = schedule(catalogue, terms, pricing, Calendar.of(workspace.config), workspace.today())
    said = found.inputs.evidence
    return found.model_copy(update={"objection": objection_quoting(state, said[0]) if said else None})


def schedule(
    catalogue: Catalogue, terms: Terms, pricing: Pricing, calendar: Calendar, today: dt.date
) -> Schedule:
    every = in_order(catalogue.stages)
    stages = [each for each in every if _applies(each.value, terms, pricing)]
    path = _longest_path(stages, every, calendar, today)
    if path and any(each.id == path[-1].id and each.value.only_begins for each in stages):
        path = []
    deadline = terms.deadline.value.day if terms.deadline else None
    origin = terms.deadline.origin if terms.deadline else None
    said = origin.evidence if origin else None
    known = {each.id for each in catalogue.stages}
    waiting = [each.value.name for each in stages if set(each.value.after) - known]
    # A time for the whole way to go-live holds every step that the sheet goes on to describe.
    is_whole = any(each.name == GO_LIVE for each in path)
    doubts = [] if is_whole else duration_todos(catalogue, pricing.deal, blocking=bool(path))
    found = Schedule(
        deadline=deadline,
        deadline_stated=(said.figure if said else None) or (long_day(deadline) if deadline else None),
        deadline_confirmed=bool(terms.deadline and terms.deadline.is_confirmed),
        stages=tuple(path),
        complete=not (waiting or (path and doubts)),
        rests_on=_rests_on(path, stages, catalogue) if path else None,
        inputs=Inputs(
            facts=tuple(dict.fromkeys(f for each in path for f in each.facts)),
            evidence=(said,) if said else (),
        ),
        todos=(*doubts, *_todos(Order(pricing.deal), bool(path), waiting, deadline, today)),
    )
    if not path:
        return found
    finish, stated = path[-1].end, " plus ".join(each.length for each in path)
    found = found.model_copy(update={"lead_days": (finish - today).days, "lead_stated": stated})
    if not found.complete:  # That is only the least that it can take, so no date follows from it.
        return found
    sign_by = _last_day_to_sign(stages, every, calendar, deadline, today) if deadline else None
    return found.model_copy(
        update={
            "sign_by": sign_by,
            "earliest_finish": finish,
            "feasible": finish <= deadline if deadline else None,
            "working": _working(stated, today, finish, sign_by, deadline),
            "todos": (*found.todos, *_confirming(found, pricing.deal)),
        }
    )


def with_stages(todo: Todo, schedule: Schedule) -> Todo:
    """Whoever settles the deadline sees what the sign-by date will rest on, and can add what is missing."""
    if todo.kind != "deadline" or not schedule.rests_on:
        return todo
    return todo.model_copy(
        update={"text": f"{todo.text} {schedule.rests_on}", "choices": (*todo.choices, _ADD_STAGE)}
    )


def _rests_on(
    path: Sequence[ScheduledStage], stages: Sequence[Suggested[Stage]], catalogue: Catalogue
) -> str:
    steps = ", then ".join(f"{each.name} ({each.length})" for each in path)
    parts = [f"From signature, the dates allow for {steps}."]
    on_the_path = {each.id for each in path}
    if beside := [f"{e.value.name} ({e.value.length})" for e in stages if e.id not in on_the_path]:
        parts.append(f"Taken to run alongside: {listed(dict.fromkeys(beside))}.")
    likeliest = sorted(catalogue.durations, key=lambda each: -each.signs)[:_MOST_UNCOUNTED]
    if left := dict.fromkeys(f"“{each.words}”" for each in likeliest if each.signs):
        parts.append(f"Not counted: {' '.join(left)}")
    return " ".join(parts)


def _confirming(found: Schedule, deal: str) -> Iterator[Todo]:
    """A deadline may have been typed, with no question to show the stages in. Asked once, for every deal."""
    if found.deadline_confirmed and (ids := tuple(each.id for each in found.stages if not each.confirmed)):
        yield Todo(
            kind="lead time",
            subject="stages",
            text=f"Is every step before go-live counted? {found.rests_on}",
            choices=(Remedy("It is", Action.CONFIRM_ITEMS, {"ids": ids, "deal": deal}), _ADD_STAGE),
            suggested=True,
        )


def _applies(stage: Stage, terms: Terms, pricing: Pricing) -> bool:
    """What is being sold outranks what the buyer has. While either is unknown, any stage may apply."""
    lines = [each for each in pricing.lines if not stage.items or each.id in stage.items]
    if pricing.lines and not lines:
        return False
    sizes = [each.quantity for each in lines if each.quantity > 1] or [
        each.quantity for each in pricing.lines if each.quantity > 1
    ]
    sizes = sizes or [each.value.amount for each in (*terms.quantities, *terms.sizes)][:1]
    if not sizes:
        return True
    return stage.min_quantity <= max(sizes) and (
        stage.max_quantity is None or max(sizes) <= stage.max_quantity
    )


def _longest_path(
    stages: Sequence[Suggested[Stage]], every: Sequence[Suggested[Stage]], calendar: Calendar, signed: dt.date
) -> list[ScheduledStage]:
    """A stage that this deal does not need takes no time, but still passes on what it waits for."""
    by_id, needed = {each.id: each for each in every}, {each.id for each in stages}
    paths: dict[str, list[ScheduledStage]] = {}

    def end_of(path: list[ScheduledStage]) -> dt.date:
        return path[-1].end if path else signed

    def path_to(stage_id: str) -> list[ScheduledStage]:
        if stage_id not in paths:
            paths[stage_id] = []  # so that stages which wait for each other end the search
            stage = by_id[stage_id]
            before = max(
                (path_to(each) for each in stage.value.after if each in by_id), key=end_of, default=[]
            )
            paths[stage_id] = (
                [*before, _timed(stage, end_of(before), calendar)] if stage_id in needed else before
            )
        return paths[stage_id]

    return max((path_to(each.id) for each in stages), key=end_of, default=[])


def _timed(stage: Suggested[Stage], start: dt.date, calendar: Calendar) -> ScheduledStage:
    days, is_working = stage.value.days, stage.value.working_days
    return ScheduledStage(
        id=stage.id,
        name=stage.value.name,
        days=days,
        working_days=is_working,
        length=stage.value.length,
        start=start,
        end=calendar.add(start, days) if is_working else start + dt.timedelta(days=days),
        confirmed=stage.is_confirmed,
        facts=stage.fact_ids,
    )


def _last_day_to_sign(
    stages: Sequence[Suggested[Stage]],
    every: Sequence[Suggested[Stage]],
    calendar: Calendar,
    deadline: dt.date,
    today: dt.date,
) -> dt.date:
    """Holidays fall differently for each start, so days are tried. A working day, unless that has gone."""
    day = deadline
    while (late := (_longest_path(stages, every, calendar, day)[-1].end - deadline).days) > 0:
        day -= dt.timedelta(days=max(1, late // 2 - 7))
    working_day = calendar.on_or_before(day)
    return working_day if working_day >= today or day < today else day


def _working(
    stated: str, today: dt.date, finish: dt.date, sign_by: dt.date | None, deadline: dt.date | None
) -> str:
    if deadline and sign_by and finish <= deadline:
        return (
            f"Allowing {stated}, signing by {long_day(sign_by)} meets your deadline of {long_day(deadline)}."
        )
    late = f", which is after your deadline of {long_day(deadline)}" if deadline else ""
    return f"Allowing {stated}, signing on {long_day(today)} means finishing by {long_day(finish)}{late}."


def _todos(
    order: Order, is_timed: bool, waiting: Sequence[str], deadline: dt.date | None, today: dt.date
) -> Iterator[Todo]:
    record = (order.choice("Record the lead time", Action.ADD_FACTS, "text"),)
    if not is_timed:
        text = 'How long is it from signature to go-live? Say it as in "Go-live is 6 weeks from signature."'
        yield Todo(kind="lead time", subject="whole", text=text, choices=(*record, _ADD_STAGE))
    elif waiting:
        text = f"How soon can {listed(waiting)} start? Nothing says, so the proposal gives no dates."
        yield Todo(kind="lead time", subject="start", text=text, choices=(*record, _ADD_STAGE))
    give = (order.choice("Give the deadline", Action.SET_TERMS, "deadline"),)
    if deadline is None:
        yield Todo(
            kind="deadline",
            subject="none",
            text="When must they be live? No deadline is known.",
            choices=give,
        )
    elif deadline < today:
        text = f"What is their deadline now? The one that they gave, {long_day(deadline)}, has passed."
        yield Todo(kind="deadline", subject="passed", text=text, choices=give)
