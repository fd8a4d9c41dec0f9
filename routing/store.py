"""Where spending is recorded, so that every thread and process sees the same totals."""

from collections.abc import Mapping, Sequence
from typing import Literal, Protocol


class SpendStore(Protocol):
    """Amounts are micro-dollars. `caps` maps the scopes "deal" and "month" to the configured caps;
    a cap that the store itself holds for a team takes their place."""

    def save_job(
        self,
        job_id: str,
        *,
        task: str,
        deal_id: str | None,
        policy: str,
        budget: int,
        tier: str | None = None,
        trace: Sequence[Mapping[str, str]] = (),
    ) -> None:
        """Create the job's record, or bring it up to date."""

    def standing(self, deal_id: str | None, caps: Mapping[str, int]) -> Mapping[str, tuple[int, int, int]]:
        """For each scope that applies: its cap, what is spent, and what is reserved under a live lease."""

    def reserve(
        self,
        job_id: str,
        *,
        amount: int,
        headroom: int,
        caps: Mapping[str, int],
        lease_seconds: float,
        tier: str,
        model: str,
        label: str,
        escalation: str | None,
    ) -> str | None:
        """In one transaction, check that `amount + headroom` fits every cap and reserve `amount`.
        Return the reservation's id, or None if it does not fit."""

    def settle(
        self,
        reservation_id: str,
        *,
        state: Literal["settled", "released", "unsettled"],
        amount: int,
        input_tokens: int = 0,
        output_tokens: int = 0,
        premium_estimate: int = 0,
    ) -> None:
        """End the lease, and count `amount` in place of what was reserved."""
