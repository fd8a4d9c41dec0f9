"""Takes one file from its bytes to a stored call, noting whatever was assumed or looks like a slip."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from deal_agent.deals.speakers import (
    assign_sides,
    giving_sides,
    notices_of_absent_names,
    people_in_doubt,
    side_todos_of,
    sides_to_change,
    stated_sides,
    todos_if_no_buyer,
    with_doubts,
)
from deal_agent.errors import DealAgentError, InputError, public_errors
from deal_agent.ingest.changes import changes_made_by
from deal_agent.ingest.duplicates import similar_calls
from deal_agent.ingest.model import IngestedFile, IngestOptions, Outcome
from deal_agent.ingest.reading import plan_reading, read_call
from deal_agent.ingest.slips import about_copy, about_date, about_names, if_in_future
from deal_agent.qualification.sentences import keep_sentences
from deal_agent.remedies import Action, Argument, Remedy
from deal_agent.sources import Source, content_of, name_of, notes_of, transcript_of
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory import Call, Deal, Reading
from memory.likeness import fingerprint
from routing import Job
from transcripts import Transcript


class FileIngest:
    def __init__(self, workspace: Workspace, deal_name: str, source: Source, options: IngestOptions) -> None:
        self.workspace, self.memory = workspace, workspace.memory
        self.deal_name, self.source, self.options = deal_name, source, options
        self.name = name_of(source)
        self.notices: list[str] = []
        self.todos: list[Todo] = []
        self.job: Job | None = None

    def run(self) -> IngestedFile:
        try:
            with public_errors():
                return self._ingest()
        except DealAgentError as error:
            usage = self.job.report() if self.job else None
            return IngestedFile(
                source=self.name, outcome="failed", error=str(error), failure=error, usage=usage
            )

    def _ingest(self) -> IngestedFile:
        transcript = self._transcript()
        deal = self.memory.deals.find(self.deal_name)
        earlier = self.memory.calls.of_deal(deal.id) if deal else []
        speech = fingerprint(transcript.turns)
        if deal and (same := next((call for call in earlier if call.fingerprint == speech), None)):
            self._note_options_not_applied(same, (person.name for person in transcript.participants))
            if self.options.reread:
                return self._read(same, deal, people_in_doubt(earlier), is_new=False)
            return self._result("unchanged", same)
        if twin := self._other_export(transcript, earlier):
            return self._result("duplicate", twin)
        speakers = assign_sides(
            self.workspace, transcript, earlier, sellers=self.options.sellers, buyers=self.options.buyers
        )
        if deal is None and not self.options.dry_run:
            deal = self.memory.deals.ensure(self.deal_name)
        deal = deal or Deal(id="", name=self.deal_name)
        call_id = self.memory.calls.new_id()
        call = Call(
            id=call_id,
            deal_id=deal.id,
            date=self._date(transcript, call_id),
            date_assumed=not (self.options.date or transcript.date),
            turns=transcript.turns,
            speakers=speakers,
            fingerprint=speech,
            kind="note" if self.options.notes else "call",
            source=self.name,
            format=transcript.format,
            title=transcript.title,
        )
        doubted = people_in_doubt([*earlier, call])
        if not self.options.notes:
            self.notices += transcript.warnings
            self.notices += notices_of_absent_names(call, self.options.sellers, self.options.buyers)
            self.todos += [*side_todos_of(self.workspace, call, doubted, earlier), *todos_if_no_buyer(call)]
        self._note_if_stored_elsewhere(call)
        return self._read(call, deal, doubted, is_new=True)

    def _transcript(self) -> Transcript:
        if self.options.notes:
            return notes_of(self.source)
        transcript = transcript_of(self.source)
        if not transcript.participants:
            raise InputError(
                f"{self.name} does not say who is speaking; export it with speaker names, "
                "or add it as your own notes.",
                *self._again("Add it as notes", notes=True),
            )
        return transcript.renamed(self.options.speakers) if self.options.speakers else transcript

    def _read(self, call: Call, deal: Deal, doubted: set[str], *, is_new: bool) -> IngestedFile:
        options = self.options
        self.job = self.workspace.router.job(
            "ingest",
            deal_id=deal.id or None,
            budget=options.budget,
            policy=options.policy,
            strict=options.strict,
            parent=options.parent,
        )
        if options.dry_run:
            plan = plan_reading(self.workspace, self.job, call, deal)
            return self._result("planned", None if is_new else call, plan=plan)
        reading, notices = read_call(self.workspace, self.job, call, deal)
        reading = with_doubts(reading, call, doubted)
        self.notices += notices
        if not is_new:
            self.memory.readings.add(call, reading)
        else:
            deal, stored = self._retain(call, deal, reading)
            if stored.id != call.id:  # Another process stored it while this one was reading.
                self.notices, self.todos = [], []
                self._note_options_not_applied(stored, call.speakers)
                return self._result("unchanged", stored)
        keep_sentences(self.workspace, [call])
        self.workspace.progress("Joining it to what the deal remembers")
        changes = changes_made_by(call.id, self.memory.reflect(deal))
        return self._result("stored" if is_new else "reread", call, changes=changes)

    def _retain(self, call: Call, deal: Deal, reading: Reading) -> tuple[Deal, Call]:
        """The deal, and its copy of the call."""
        original, deals = content_of(self.source), self.memory.deals
        with self.memory.database.write():
            # While it was still empty, the ingest that created it may have failed and taken it away.
            deal = deals.find(deal.id) or deals.ensure(deal.name)
            if self.memory.retain(replace(call, deal_id=deal.id), original, reading):
                return deal, call
            stored = self.memory.calls.of_deal(deal.id)
            return deal, next(each for each in stored if each.fingerprint == call.fingerprint)

    def _note_if_stored_elsewhere(self, call: Call) -> None:
        holders = self.memory.calls.deals_with(call.fingerprint)
        if other := next((deal for deal in holders if deal.id != call.deal_id), None):
            text = f'The deal "{other.name}" has this call too. Does it belong there alone?'
            self.todos.append(about_copy(call, text, "Erase this copy"))

    def _note_options_not_applied(self, call: Call, names: Iterable[str]) -> None:
        """A stored call keeps its date and speakers, even when it is read again."""
        date = self.options.date
        if date and date != call.date:
            self.todos.append(about_date(call.id, f"It is stored with the date {call.date}.", date))
        stated = stated_sides(list(call.speakers), sellers=self.options.sellers, buyers=self.options.buyers)
        if any(call.speakers[name].side != side for name, side in stated.items()):
            change = giving_sides("Change them", call, sides_to_change(call, stated))
            text = "It is stored with other sides."
            self.todos.append(Todo(kind="side", subject=call.id, text=text, choices=(change,)))
        if self.options.speakers and any(name not in call.speakers for name in names):
            self.todos.append(about_names(call))

    def _other_export(self, transcript: Transcript, earlier: Sequence[Call]) -> Call | None:
        """A stored call that this file adds nothing to. A mere likeness is only reported."""
        if self.options.notes:
            return None
        for likeness in similar_calls(transcript.turns, self.options.date or transcript.date, earlier):
            call = likeness.call
            if likeness.is_duplicate and not self.options.allow_duplicate:
                text = f"It looks like another export of call {call.number} ({call.source})."
                choices = self._again("Store it as a different call", allow_duplicate=True)
                self.todos.append(Todo(kind="call", subject=f"{call.id}:copy", text=text, choices=choices))
                return call
            text = f"It repeats much of call {call.number} ({call.source}). Are they one call?"
            self.todos.append(about_copy(call, text, "Erase the older copy"))
        return None

    def _date(self, transcript: Transcript, call_id: str) -> dt.date:
        today, hint = self.workspace.today(), transcript.date_hint
        if date := self.options.date or transcript.date:
            if transcript.date and abs((date - transcript.date).days) > 1:
                text = f"The file gives the date {transcript.date}, not {date}. Is the file right?"
                self.todos.append(about_date(call_id, text, transcript.date))
            else:
                self.todos += if_in_future(call_id, date, today)
            return date
        date = hint.assume(today) if hint else today
        reason = hint.reason.rstrip(".") if hint else "the file gives no date"
        self.todos.append(about_date(call_id, f"Assumed the date {date} ({reason})."))
        return date

    def _again(self, label: str, **changed: Argument) -> tuple[Remedy, ...]:
        """This same request with one thing changed. Text that is not on disk cannot be named in one."""
        if not isinstance(self.source, Path):
            return ()
        options = self.options
        given: dict[str, Argument | None] = {
            "files": (str(self.source),),
            "deal": self.deal_name,
            "date": options.date.isoformat() if options.date else None,
            "sellers": tuple(options.sellers),
            "buyers": tuple(options.buyers),
            "speakers": tuple(f"{each}={name}" for each, name in options.speakers.items()),
            "budget": None if options.budget is None else str(options.budget),
            "policy": options.policy,
            "strict": options.strict,
        }
        return (
            Remedy(label, Action.INGEST, {name: value for name, value in given.items() if value} | changed),
        )

    def _result(self, outcome: Outcome, call: Call | None, **details: Any) -> IngestedFile:
        if call is None:  # On a dry run there is no call for a choice to act on.
            self.notices, self.todos = [*self.notices, *(todo.text for todo in self.todos)], []
        # That concerns the whole batch, which says it once.
        unused_key = self.workspace.config.unused_key_notice()
        return IngestedFile(
            source=self.name,
            outcome=outcome,
            call=call.id if call else None,
            date=call.date if call else None,
            notices=tuple(notice for notice in self.notices if notice != unused_key),
            todos=tuple(self.todos),
            usage=self.job.report() if self.job else None,
            **details,
        )
