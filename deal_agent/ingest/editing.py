"""Corrects a stored call's date, deal or speakers, and reads it again if the sides changed."""

import datetime as dt
from collections.abc import Mapping, Sequence

from deal_agent.deals.calls import CallSummary, find_call, list_calls
from deal_agent.deals.speakers import (
    doubtable_sellers,
    giving_sides,
    people_in_doubt,
    people_named,
    read_too_early,
    stated_sides,
    todos_if_no_buyer,
    with_doubts,
)
from deal_agent.deals.summaries import notices_if_new
from deal_agent.errors import InputError
from deal_agent.ingest.changes import Change, changes_made_by
from deal_agent.ingest.reading import read_call
from deal_agent.ingest.slips import about_empty_deal, if_in_future
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory import Call, Record, Speaker
from memory.calls import with_speakers
from routing import JobReport, Policy, under_policy
from transcripts import is_anonymous


class CorrectedCall(Record):
    call: CallSummary
    changes: tuple[Change, ...] = ()
    """What the call holds after a re-read."""
    notices: tuple[str, ...] = ()
    todos: tuple[Todo, ...] = ()
    usage: JobReport | None = None
    """Present if the call was read again."""


def edit_call(
    workspace: Workspace,
    call: Call,
    *,
    date: dt.date | None = None,
    sellers: Sequence[str] = (),
    buyers: Sequence[str] = (),
    names: Mapping[str, str] | None = None,
    reread: bool = False,
    policy: Policy | None = None,
) -> CorrectedCall:
    """Changing anyone's side reads the call again; the change and the new reading are stored together."""
    if not (date or sellers or buyers or names or reread):
        raise InputError("Nothing to change; give a date, a side or a name, or ask for a new reading.")
    memory, deal = workspace.memory, workspace.memory.deals.get(call.deal_id)
    speakers = _corrected_speakers(call, sellers, buyers, names or {})
    corrected = with_speakers(call, speakers)
    others = [each for each in memory.calls.of_deal(deal.id) if each.id != call.id]
    doubted = people_in_doubt([*others, corrected])
    # Whoever was in doubt and is now known to be a buyer has objections that are doubtful no longer.
    settled = people_in_doubt([*others, call]) - doubted
    changed = any(
        after.side != call.speakers[name].side or after.person in settled for name, after in speakers.items()
    )
    reading, notices, todos, job = None, list[str](), list[Todo](), None
    if reread or changed:
        with under_policy(policy):
            job = workspace.router.job("ingest", deal_id=deal.id)
            reading, notices = read_call(workspace, job, corrected, deal)
        reading = with_doubts(reading, corrected, doubted)
        todos += todos_if_no_buyer(corrected) or _about_other_sellers(corrected, sellers, buyers)
        todos += _about_other_calls(corrected, others, [*sellers, *buyers], settled)
    if date:
        todos += if_in_future(call.id, date, workspace.today())
    with memory.database.write():
        if date:
            memory.calls.redate(call, date, actor=workspace.actor)
        memory.calls.correct_speakers(call, speakers, actor=workspace.actor)
        if reading:
            memory.readings.add(corrected, reading)
    return CorrectedCall(
        call=_summary_of(workspace, call.id, deal.name),
        changes=changes_made_by(call.id, memory.reflect(deal)) if reading else (),
        notices=tuple(notices),
        todos=tuple(todos),
        usage=job.report() if job else None,
    )


def correct_call(
    workspace: Workspace,
    call: str,
    *,
    date: str | None = None,
    sellers: Sequence[str] = (),
    buyers: Sequence[str] = (),
    reread: bool = False,
) -> CorrectedCall:
    """`edit_call`, from what a person typed or a to-do's choice holds."""
    found, day = find_call(workspace, call), workspace.day(date)
    return edit_call(workspace, found, date=day, sellers=sellers, buyers=buyers, reread=reread)


def move_call(workspace: Workspace, call: Call, deal_name: str) -> CorrectedCall:
    """Its objections, and the corrections to them, go with it. A deal that does not exist is created."""
    memory = workspace.memory
    with memory.database.write():
        notices = notices_if_new(workspace, deal_name)
        left = memory.deals.get(call.deal_id)
        deal = memory.deals.ensure(deal_name)
        if deal.id != call.deal_id:
            memory.calls.move(call, deal, actor=workspace.actor)
    todos = () if memory.calls.of_deal(left.id) else (about_empty_deal(left),)
    return CorrectedCall(call=_summary_of(workspace, call.id, deal.name), notices=tuple(notices), todos=todos)


def _about_other_sellers(call: Call, sellers: Sequence[str], buyers: Sequence[str]) -> list[Todo]:
    """Naming a seller adds one, though a person who named the wrong one before means to replace them."""
    named = people_named(sellers, list(call.speakers))
    if buyers or not named:
        return []
    return [
        Todo(
            kind="side",
            subject=f"{call.id}:{name}",
            text=f"{name} is still a seller. Is that wrong?",
            choices=(giving_sides(f"{name} is a buyer", call, {name: "buyer"}),),
        )
        for name in doubtable_sellers(call)
        if name not in named
    ]


def _about_other_calls(
    call: Call, others: Sequence[Call], named: Sequence[str], settled: set[str]
) -> list[Todo]:
    """A wrong side is passed on to later calls. Reading those again may cost money, so it is only offered."""
    sides = {
        call.speakers[name].person: call.speakers[name].side
        for name in people_named(named, list(call.speakers))
    }
    todos = []
    for other in others:
        wrong = {
            name: side
            for name, speaker in other.speakers.items()
            if not is_anonymous(name)
            and (side := sides.get(speaker.person))
            and (side != speaker.side or speaker.person in settled)
        }
        if wrong:
            todos.append(read_too_early(other, wrong))
    return todos


def _corrected_speakers(
    call: Call, sellers: Sequence[str], buyers: Sequence[str], names: Mapping[str, str]
) -> dict[str, Speaker]:
    """By each speaker's present name. A side may be given under the present name or the new one."""
    speakers = dict(call.speakers)
    for label, name in names.items():
        present = _speaker_called(label, list(speakers))
        speakers[present] = speakers[present].model_copy(update={"name": name, "person": name})
    new_names = [speaker.name for speaker in speakers.values()]

    def as_renamed(typed: str) -> str:
        renamed = people_named([typed], new_names)
        return renamed[0] if renamed else speakers[_speaker_called(typed, list(speakers))].name

    stated = stated_sides(new_names, sellers=[*map(as_renamed, sellers)], buyers=[*map(as_renamed, buyers)])
    for present, speaker in speakers.items():
        if speaker.name in stated:
            speakers[present] = speaker.model_copy(
                update={"side": stated[speaker.name], "side_source": "user"}
            )
    sides = {(speaker.name, speaker.side) for speaker in speakers.values()}
    if len(sides) > len(set(new_names)):
        raise InputError("That gives one name to a buyer and a seller; say which side that name is on.")
    return speakers


def _speaker_called(typed: str, names: Sequence[str]) -> str:
    if found := people_named([typed], names):
        return found[0]
    raise InputError(
        f'Nobody called "{typed}" speaks in this call; choose from: {", ".join(names) or "nobody"}.'
    )


def _summary_of(workspace: Workspace, call_id: str, deal_name: str) -> CallSummary:
    return next(summary for summary in list_calls(workspace, deal_name) if summary.id == call_id)
