"""All that we use of cascadeflow: its rule engine and pre-router choose the route, its executor walks it,
and its run context keeps the trace. It is never shown a prompt, and `cascadeflow.init` is never called."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from cascadeflow.harness.api import HarnessRunContext
from cascadeflow.routing.base import RoutingStrategy
from cascadeflow.routing.cascade_executor import MultiStepCascadeExecutor
from cascadeflow.routing.cascade_pipeline import CascadeStep, DomainCascadeStrategy, StepResult, StepStatus
from cascadeflow.routing.domain import Domain
from cascadeflow.routing.pre_router import PreRouter
from cascadeflow.rules import RuleContext, RuleEngine
from cascadeflow.schema.domain_config import DomainConfig

from routing.report import Decision
from routing.settings import HostedTier, ModelSettings, Policy

Step = Callable[[HostedTier], Awaitable[str | None]]
"""Tries one tier. Returns None if that ends the matter, or else the reason to go on to the next."""

_PRE_ROUTER = PreRouter(enable_task_routing=False)
_ROUTES: dict[RoutingStrategy, tuple[HostedTier, ...]] = {
    RoutingStrategy.CASCADE: ("cheap", "premium"),
    RoutingStrategy.DIRECT_CHEAP: ("cheap",),
    RoutingStrategy.DIRECT_BEST: ("premium",),
}


class Cascade:
    """The route of one piece of work."""

    def __init__(self, task: str, policy: Policy, models: Mapping[HostedTier, ModelSettings]) -> None:
        self._task = task
        self._policy = policy
        self._models = models
        self._context = HarnessRunContext(mode="observe")

    async def route(self, start: HostedTier) -> tuple[HostedTier, ...]:
        names = [model.model for model in self._models.values()]
        # With a single model, a channel rule sends everything to it.
        only = next(iter(self._models)) if len(names) == 1 else None
        engine = RuleEngine(
            channel_models={"cheap only": names, "premium only": names},
            channel_strategies={"cheap only": "direct_cheap", "premium only": "direct_best"},
        )
        rule = engine.decide(
            RuleContext(
                query="",
                detected_domain=self._task,
                domain_config=DomainConfig("cheap", "premium", require_verifier=start == "premium"),
                channel=f"{only} only" if only else None,
                kpi_flags={"profile": "quality"} if self._policy == "premium" and not only else None,
            )
        )
        # A given complexity and an empty query keep its guesses from the wording out of the decision.
        context = {"complexity": "moderate", "rule_decision": rule}
        decision = await _PRE_ROUTER.route("", context)
        tiers = _ROUTES[decision.strategy]
        self._context.record(decision.strategy.value, decision.reason, self._models[tiers[0]].model)
        return tiers

    async def walk(self, tiers: tuple[HostedTier, ...], step: Step) -> None:
        steps = [
            CascadeStep(tier, self._models[tier].model, self._models[tier].provider, fallback_only=index > 0)
            for index, tier in enumerate(tiers)
        ]
        executor = _Executor(strategies=[DomainCascadeStrategy(Domain.GENERAL, steps)])
        await executor.execute("", Domain.GENERAL, run=step, context=self._context)

    def trace(self, label: str) -> list[Decision]:
        return [
            Decision(label=label, action=entry["action"], model=entry["model"], reason=entry["reason"])
            for entry in self._context.trace()
        ]


class _Executor(MultiStepCascadeExecutor):
    async def _execute_step(
        self, step: CascadeStep, query: str, user_id: str | None, **kwargs: Any
    ) -> StepResult:
        """The stock step calls no model and reports success with canned text. Hence the exact version pin."""
        reason = await kwargs["run"](step.name)
        if reason is None:
            return StepResult(step.name, StepStatus.SUCCESS, response="done")
        kwargs["context"].record("not_accepted", reason, step.model)
        return StepResult(step.name, StepStatus.FAILED_QUALITY)
