"""Takes calls into a deal's memory."""

import datetime as dt
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

from pydantic import ConfigDict, Field, computed_field
from pydantic.json_schema import SkipJsonSchema

from deal_agent.errors import DealAgentError, InputError, public_errors
from deal_agent.extraction.planning import Plan
from deal_agent.reading import plan_reading, read_call
from deal_agent.sources import Source, content_of, expand, name_of, notes_of, transcript_of
from deal_agent.speakers import assign_sides, notices_about_sides, stated_sides
from deal_agent.sync import keep_up
from deal_agent.workspace import Workspace
from memory import Call, Category, Deal, DealState, Record, Status
from memory.deals import clean_name
from memory.likeness import fingerprint, phrases
from memory.model import StepKind
from memory.standing import StandingQuestions
from routing import Job, JobReport, Policy
from routing.settings import TIERS
from transcripts import Transcript

# Two recorders' versions of one call share far more of their phrases than this, and two calls far fewer.
_SHARE_OF_A_DUPLICATE = 0.6
_PHRASES_TO_JUDGE_BY = 40

Outcome = Literal["stored", "reread", "unchanged", "duplicate", "planned", "failed"]


@dataclass(frozen=True)
class IngestOptions:
    date: dt.date | None = None
    sellers: Sequence[str] = ()
    buyers: Sequence[str] = ()
    speakers: Mapping[str, str] = field(default_factory=dict)
    """Names for the file's labels."""
    notes: bool = False
    reread: bool = False
    allow_duplicate: bool = False
    budget: Decimal | None = None
    """For each call."""
    policy: Policy | None = None
    strict: bool = False
    dry_run: bool = False
    parent: Job | None = None
    """A larger job whose budget these calls also count against."""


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


class IngestedFile(Record):
    source: str
    outcome: Outcome
    call: str | None = None
    date: dt.date | None = None
    changes: tuple[Change, ...] = ()
    notices: tuple[str, ...] = ()
    usage: JobReport | None = None
    plan: Plan | None = None
    """On a dry run, the requests that would be sent; None if there would be none."""
    error: str | None = None
    failure: SkipJsonSchema[DealAgentError | None] = Field(default=None, exclude=True, repr=False)

    model_config = ConfigDict(arbitrary_types_allowed=True)


class IngestResult(Record):
    deal: str
    files: tuple[IngestedFile, ...]
    notices: tuple[str, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def cost_usd(self) -> float:
        return round(sum(file.usage.cost_usd for file in self.files if file.usage), 6)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def tier(self) -> str:
        """The highest tier that any file used."""
        used = {file.usage.tier for file in self.files if file.usage}
        return max(used, key=TIERS.index, default="local")

    @property
    def failures(self) -> list[DealAgentError]:
        return [file.failure for file in self.files if file.failure]


def ingest(
    workspace: Workspace,
    deal_name: str,
    sources: Iterable[Source | str],
    options: IngestOptions | None = None,
    *,
    on_file: Callable[[IngestedFile, int], None] | None = None,
) -> IngestResult:
    """Each file is stored whole or reported as failed; one bad file does not stop the rest.

    `on_file` is given each result as it is ready, and the number of files in all.
    """
    deal_name, options, expanded = clean_name(deal_name), options or IngestOptions(), expand(sources)
    deals = workspace.memory.deals
    lookalike = None if deals.find(deal_name) else deals.nearest(deal_name, cutoff=0.85)
    files = []
    for source in expanded:
        files.append(_FileIngest(workspace, deal_name, source, options).run())
        if on_file:
            on_file(files[-1], len(expanded))
    deal = deals.find(deal_name)
    notices = []
    if deal and lookalike:
        notices.append(
            f'"{deal.name}" is a new deal; if you meant "{lookalike.name}", '
            "move the calls there with `deal-agent calls move`."
        )
    if deal and not options.dry_run:
        notices += keep_up(workspace, deal, options.policy)
        if StandingQuestions(workspace.database).of(deal):
            from deal_agent.brief.standing import refresh_stale_answers

            notices += refresh_stale_answers(workspace, deal)
    return IngestResult(deal=deal.name if deal else deal_name, files=tuple(files), notices=tuple(notices))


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


class _FileIngest:
    def __init__(self, workspace: Workspace, deal_name: str, source: Source, options: IngestOptions) -> None:
        self.workspace, self.memory = workspace, workspace.memory
        self.deal_name, self.source, self.options = deal_name, source, options
        self.name = name_of(source)
        self.notices: list[str] = []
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
                return self._read(same, deal, is_new=False)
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
        if not self.options.notes:
            self.notices += transcript.warnings
            self.notices += notices_about_sides(call, self.options.sellers, self.options.buyers)
        return self._read(call, deal, is_new=True)

    def _transcript(self) -> Transcript:
        if self.options.notes:
            return notes_of(self.source)
        transcript = transcript_of(self.source)
        if not transcript.participants:
            raise InputError(
                f"{self.name} does not say who is speaking; export it with speaker names, "
                "or add it as your own notes with --notes."
            )
        return transcript.renamed(self.options.speakers) if self.options.speakers else transcript

    def _read(self, call: Call, deal: Deal, *, is_new: bool) -> IngestedFile:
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
        self.notices += notices
        if not is_new:
            self.memory.readings.add(call, reading)
        elif not self.memory.retain(call, content_of(self.source), reading):
            # Another process stored it while this one was reading.
            self.notices.clear()
            stored = self.memory.calls.of_deal(deal.id)
            same = next(each for each in stored if each.fingerprint == call.fingerprint)
            self._note_options_not_applied(same, call.speakers)
            return self._result("unchanged", same)
        self.workspace.progress("Joining it to what the deal remembers")
        changes = changes_made_by(call.id, self.memory.reflect(deal))
        return self._result("stored" if is_new else "reread", call, changes=changes)

    def _note_options_not_applied(self, call: Call, names: Iterable[str]) -> None:
        """A stored call keeps its date and speakers, even when it is read again."""
        if self.options.date and self.options.date != call.date:
            self.notices.append(
                f"It is stored with the date {call.date}; "
                f"change that with `deal-agent calls edit {call.id} --date {self.options.date}`."
            )
        stated = stated_sides(list(call.speakers), sellers=self.options.sellers, buyers=self.options.buyers)
        if any(call.speakers[name].side != side for name, side in stated.items()):
            self.notices.append(
                "It is stored with other sides; "
                f"change them with `deal-agent calls edit {call.id} --seller NAME --buyer NAME`."
            )
        if self.options.speakers and any(name not in call.speakers for name in names):
            self.notices.append(
                "It is stored with other names; "
                f"change them with `deal-agent calls edit {call.id} --speaker LABEL=NAME`."
            )

    def _other_export(self, transcript: Transcript, earlier: Sequence[Call]) -> Call | None:
        """A stored call that this file adds nothing to. A mere likeness is only reported."""
        new, date = phrases(transcript.turns), self.options.date or transcript.date
        for call in earlier if len(new) >= _PHRASES_TO_JUDGE_BY and not self.options.notes else ():
            old = phrases(call.turns)
            shared = len(new & old)
            if call.kind == "note" or shared < max(_SHARE_OF_A_DUPLICATE * min(len(new), len(old)), 20):
                continue
            # Recorders disagree about time zones, so neighbouring days may be one meeting.
            same_day = date is None or call.date_assumed or abs((date - call.date).days) <= 1
            adds_little = shared >= _SHARE_OF_A_DUPLICATE * len(new) and len(new) <= 1.1 * len(old)
            if same_day and adds_little and not self.options.allow_duplicate:
                self.notices.append(
                    f"It looks like another export of call {call.number} ({call.source}), so it was not "
                    "stored; if it is a different call, add --allow-duplicate."
                )
                return call
            self.notices.append(
                f"It repeats much of call {call.number} ({call.source}); if they are one call, "
                f"erase the older copy with `deal-agent forget {call.id}`."
            )
        return None

    def _date(self, transcript: Transcript, call_id: str) -> dt.date:
        today, hint = self.workspace.today(), transcript.date_hint
        if date := self.options.date or transcript.date:
            return date
        date = hint.assume(today) if hint else today
        reason = hint.reason.rstrip(".") if hint else "the file gives no date"
        self.notices.append(
            f"Assumed the date {date} ({reason}); "
            f"change it with `deal-agent calls edit {call_id} --date DAY`."
        )
        return date

    def _result(self, outcome: Outcome, call: Call | None, **details: Any) -> IngestedFile:
        return IngestedFile(
            source=self.name,
            outcome=outcome,
            call=call.id if call else None,
            date=call.date if call else None,
            notices=tuple(self.notices),
            usage=self.job.report() if self.job else None,
            **details,
        )
