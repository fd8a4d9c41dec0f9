"""What a caller can ask of a draft."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from deal_agent.answers.library import Precedent
from deal_agent.critic import Check, Source, Verdict
from deal_agent.documents.model import Block
from deal_agent.limits import Changes
from deal_agent.todos import Todo
from memory import Call, Category
from memory.facts import Fact
from routing import Job, Policy


@dataclass(frozen=True)
class Advice:
    """A playbook rule, as the drafter and the critic see it."""

    id: str
    text: str


@dataclass(frozen=True)
class Addition:
    """A sentence that a rule or an instruction calls for, whoever writes the rest."""

    text: str
    sources: Sequence[str]
    place: str
    """The id of the concern whose answer it joins, or "solution", "timeline" or "price"."""
    facts: Sequence[Fact] = ()


@dataclass(frozen=True)
class Guidance:
    """What was learned before this draft."""

    rules: Sequence[Advice] = ()
    """Blocks cite these by id."""
    verdicts: Sequence[Verdict] = ()
    """Past criticism, which the drafter is told not to earn again."""
    checks: Sequence[Check] = ()
    """Run with the critic's own code checks."""
    sources: Sequence[Source] = ()
    additions: Sequence[Addition] = ()
    finish: Callable[[Block], Block | None] = lambda block: block
    """Has the last word on each block's wording and citations. None keeps the block from the customer."""
    todos: Sequence[Todo] = ()
    precedents: Mapping[str, Precedent] = field(default_factory=dict)
    """By the id of the concern that each is offered for."""
    topic_order: Sequence[Category] = ()
    """The kinds of concern that come first."""


@dataclass(frozen=True)
class ProposeOptions:
    memory: bool = True
    """False drafts from the approved facts alone."""
    instruction: str | None = None
    changes: Changes | None = None
    """A discount, a term or terms of payment for this draft alone."""
    override: str | None = None
    """Why the instruction may go against a rule or a fact. It is recorded."""
    budget: Decimal | None = None
    policy: Policy | None = None
    strict: bool = False
    dry_run: bool = False
    """Send and store nothing: compose locally, and report what a hosted draft would request."""
    parent: Job | None = None
    """A larger job whose budget this also counts against."""
    save: bool = True
    transcripts: Sequence[Call] = ()
    """Whole calls for a hosted drafter to read in place of memory."""

    @property
    def remembering(self) -> bool:
        return self.memory and not self.transcripts
