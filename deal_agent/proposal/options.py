"""What a caller can ask of a draft."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from deal_agent.critic import Check, Verdict
from memory import Call
from routing import Job, Policy


@dataclass(frozen=True)
class Advice:
    """A playbook rule, as the drafter and the critic see it."""

    id: str
    text: str


@dataclass(frozen=True)
class Guidance:
    """What was learned before this draft."""

    rules: Sequence[Advice] = ()
    """Blocks cite these by id."""
    verdicts: Sequence[Verdict] = ()
    """Past criticism, which the drafter is told not to earn again."""
    checks: Sequence[Check] = ()
    """Run with the critic's own code checks."""


@dataclass(frozen=True)
class ProposeOptions:
    memory: bool = True
    """False drafts from the approved facts alone."""
    instruction: str | None = None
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
    guidance: Guidance | None = None
    """In place of what the ledger would supply."""
