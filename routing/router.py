"""Opens jobs, and holds what they share."""

from decimal import Decimal

from routing.job import Job
from routing.money import cap_micros
from routing.pacing import Pacer
from routing.settings import ModelSettings, Policy, RoutingSettings, Task
from routing.store import SpendStore


class Router:
    def __init__(self, settings: RoutingSettings, store: SpendStore) -> None:
        self.settings = settings
        self.store = store
        self.shared_caps = {
            "deal": cap_micros(settings.budgets.deal),
            "month": cap_micros(settings.budgets.month),
        }
        self._pacers: dict[tuple[str, str], Pacer] = {}

    def job(
        self,
        task: Task,
        *,
        deal_id: str | None = None,
        budget: Decimal | float | None = None,
        policy: Policy | None = None,
        strict: bool = False,
        parent: Job | None = None,
    ) -> Job:
        """Nothing is stored or sent yet. Under a parent, a job inherits its policy and strictness."""
        return Job(
            self,
            task,
            deal_id=deal_id,
            budget=getattr(self.settings.budgets, task) if budget is None else budget,
            policy=policy or (parent.policy if parent else self.settings.routing.policy),
            strict=strict or bool(parent and parent.strict),
            parent=parent,
        )

    def pacer(self, model: ModelSettings) -> Pacer:
        return self._pacers.setdefault((model.url, model.model), Pacer(model.tokens_per_minute))
