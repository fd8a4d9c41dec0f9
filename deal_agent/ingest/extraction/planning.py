"""Chooses which passages a hosted model reads, given the policy and the money."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from decimal import Decimal

from deal_agent.ingest.extraction.findings import Findings
from deal_agent.ingest.extraction.instructions import INSTRUCTIONS, Known, list_known
from deal_agent.ingest.extraction.passages import Passage, covers, lines_of, pack
from deal_agent.ingest.extraction.results import Results
from deal_agent.reader import FORWARD, LocalReading
from deal_agent.workspace import Workspace
from memory import Call, Objection, Record, Span
from memory.model import LIKELY
from routing import HostedTier, Job, Policy, estimate_tokens

# With the instructions, the known objections and the answer, a request stays under the 8,000 tokens of
# Groq's free tier, or the 4,096 past which a local server may silently drop the start of a prompt.
_HOSTED_PASSAGE_TOKENS = 2400
_SELF_HOSTED_PASSAGE_TOKENS = 1000
_KNOWN_PER_PASSAGE_TOKEN = 0.5
# On the validation deals this sends a quarter less text than FORWARD, for one objection in a hundred.
_THRIFTY_SCORE = 0.2
_LIKELY_SHARE_OF_MAX_TOKENS = 0.5


class PlannedPassage(Record):
    label: str
    turns: int
    tokens: int
    worst_case_usd: float


class Plan(Record):
    """What reading a call would send."""

    policy: Policy
    route: tuple[HostedTier, ...]
    """The tier that reads, then the tier that gives second opinions, if there is one."""
    model: str
    passages: tuple[PlannedPassage, ...]
    turns: int
    turns_sent: int
    turns_already_read: int
    likely_usd: float
    worst_case_usd: float
    """Of the passages listed. Retries and second opinions can add to it, as far as `limit_usd`."""
    limit_usd: float
    notices: tuple[str, ...]


class Planner:
    def __init__(
        self, workspace: Workspace, job: Job, call: Call, local: LocalReading, known: Sequence[Objection]
    ) -> None:
        self._job, self._call, self._scores = job, call, local.scores
        self._settling = {
            seen.span.turn
            for seen in local.observations
            if seen.kind == "acceptance" and seen.confidence >= LIKELY
        }
        self.tier = job.tier_for("cheap")
        self.model = job.models[self.tier]
        self.can_escalate = self.tier != job.tier_for("premium")
        self._tokens = _SELF_HOSTED_PASSAGE_TOKENS if self.model.self_hosted else _HOSTED_PASSAGE_TOKENS
        self._objections = known
        self.results = Results(workspace.database, call, self.model.model)

    def first_pass(self) -> tuple[list[Passage], bool]:
        """The passages still to read, and whether the money forced any out."""
        done = self.results.lines()
        unread = [line for line in lines_of(self._call) if line not in done]
        flagged = [line for line in unread if self._scores[line.turn] >= FORWARD]
        likely = [
            line
            for line in unread
            if self._scores[line.turn] >= _THRIFTY_SCORE or line.turn in self._settling
        ]
        wanted = self.pack(likely if self._job.policy == "thrifty" else unread)
        if self._affordable(wanted):
            return wanted, False
        ranked = sorted(flagged, key=lambda line: -self._scores[line.turn])
        count = bisect_left(
            range(len(ranked)), True, key=lambda last: not self._affordable(self.pack(ranked[: last + 1]))
        )
        return self.pack(ranked[:count]), True

    def pack(self, lines: Iterable[Span]) -> list[Passage]:
        """In the order spoken, so that a concern is known before it is repeated or settled."""
        return pack(self._call, lines, self._tokens)

    def known_for(self, passage: Passage) -> Known:
        """With the concerns that have been found so far in the rest of this call."""
        found = [
            seen
            for seen in self.results.laid_over(())
            if seen.kind == "objection"
            and seen.about in (None, seen.span)
            and not covers(passage.lines, seen.span)
        ]
        return list_known(self._call, self._objections, int(self._tokens * _KNOWN_PER_PASSAGE_TOKEN), found)

    def worst_case(self, passage: Passage) -> Decimal:
        return self._job.worst_case(
            *self._texts(passage), output=Findings, tier=self.tier, max_tokens=passage.max_tokens
        )

    def likely_cost(self, passage: Passage) -> Decimal:
        written = int(passage.max_tokens * _LIKELY_SHARE_OF_MAX_TOKENS)
        return self._job.likely_cost(
            *self._texts(passage), output=Findings, tier=self.tier, output_tokens=written
        )

    def _affordable(self, passages: Sequence[Passage]) -> bool:
        """Each request must be able to reserve its worst case once the others have been paid for."""
        likely = [self.likely_cost(passage) for passage in passages]
        margins = (self.worst_case(passage) - cost for passage, cost in zip(passages, likely, strict=True))
        return sum(likely) + max(margins, default=0) <= self._job.available

    def _texts(self, passage: Passage) -> tuple[str, ...]:
        return INSTRUCTIONS, self.known_for(passage).text, passage.prompt


def plan(workspace: Workspace, job: Job, call: Call, local: LocalReading, known: Sequence[Objection]) -> Plan:
    """Sends nothing and stores nothing."""
    planner = Planner(workspace, job, call, local, known)
    unpriced = job.unpriced()
    passages, short = ([], False) if unpriced else planner.first_pass()
    obstacle = unpriced or (job.shortfall("the whole call") if short else None)
    return Plan(
        policy=job.policy,
        route=(planner.tier, "premium") if planner.can_escalate else (planner.tier,),
        model=planner.model.model,
        passages=tuple(
            PlannedPassage(
                label=passage.label,
                turns=count_turns(passage.lines),
                tokens=estimate_tokens(passage.prompt),
                worst_case_usd=float(planner.worst_case(passage)),
            )
            for passage in passages
        ),
        turns=len(call.turns),
        turns_sent=count_turns(line for passage in passages for line in passage.lines),
        turns_already_read=count_turns(planner.results.lines()),
        likely_usd=float(sum(map(planner.likely_cost, passages))),
        worst_case_usd=float(min(sum(map(planner.worst_case, passages), Decimal(0)), job.available)),
        limit_usd=float(job.available),
        notices=(str(obstacle),) if obstacle else (),
    )


def count_turns(lines: Iterable[Span]) -> int:
    return len({line.turn for line in lines})
