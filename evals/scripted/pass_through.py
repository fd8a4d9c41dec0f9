"""How much of a perfect model's work survives our code, and what it costs under each policy."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Literal

from pydantic import computed_field

from deal_agent.proposal import Proposal
from deal_agent.terms import terms_of
from deal_agent.workspace import Workspace
from evals.loopback import Request
from evals.scripted.script import Concern, Script
from evals.scripted.stage import Stage, staged
from memory import DealState, Objection, Record
from routing import Policy, RoutingSettings
from routing.money import to_usd
from routing.prices import price_of
from routing.settings import RoutingOptions

Part = Literal["concern", "term", "choice", "wording"]
_PRICED: tuple[Policy, ...] = ("premium", "balanced", "thrifty")


class Finding(Record):
    deal: str
    part: Part
    name: str
    survived: bool


class PassThrough(Record):
    policy: Policy
    deals: int
    findings: tuple[Finding, ...]
    added: tuple[str, ...]
    """Words that stand as an objection, though the model did not find one in them."""
    doubts: int
    """Others that the local reader found, which are only put to a person."""
    reading_usd: float
    drafting_usd: float
    """These two are at the prices of Groq's default models."""
    openai_usd: float
    """The same requests, at the prices of OpenAI's."""
    tokens: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def survived(self) -> float:
        """Each addition counts as a loss."""
        return sum(each.survived for each in self.findings) / (len(self.findings) + len(self.added))

    @property
    def cost_usd(self) -> float:
        return self.reading_usd + self.drafting_usd


class PolicyCost(PassThrough):
    share_of_premium: float
    share_at_openai: float


def measure_pass_through(
    lender: Workspace, scripts: Sequence[Script], policy: Policy = "balanced"
) -> PassThrough:
    findings, added, requests = list[Finding](), list[str](), list[Request]()
    doubts, reading = 0, Decimal(0)
    for script in scripts:
        lender.progress(f"Playing {script.name}, {policy}")
        with staged(lender, script, policy) as stage:
            reading += stage.provider.bill
            state = stage.workspace.memory.reflect(stage.workspace.memory.deals.get(script.name))
            for part, name, survived in _outcomes(stage, state, stage.propose()):
                findings.append(Finding(deal=script.name, part=part, name=name, survived=survived))
            requests += stage.provider.requests
        strangers = [o for o in state.objections if not any(_holds(o, c) for c in script.concerns)]
        added += [each.mentions[0].quote for each in strangers if not each.doubtful]
        doubts += sum(each.doubtful for each in strangers)
    return PassThrough(
        policy=policy,
        deals=len(scripts),
        findings=tuple(findings),
        added=tuple(added),
        doubts=doubts,
        reading_usd=float(reading),
        drafting_usd=float(sum(each.cost for each in requests) - reading),
        openai_usd=_at_openai(requests),
        tokens=sum(each.input_tokens + each.output_tokens for each in requests),
    )


def measure_costs(lender: Workspace, scripts: Sequence[Script]) -> dict[Policy, PolicyCost]:
    runs = {policy: measure_pass_through(lender, scripts, policy) for policy in _PRICED}
    return {
        policy: PolicyCost(
            **dict(run),
            share_of_premium=run.cost_usd / runs["premium"].cost_usd,
            share_at_openai=run.openai_usd / runs["premium"].openai_usd,
        )
        for policy, run in runs.items()
    }


def _at_openai(requests: Sequence[Request]) -> float:
    models = RoutingSettings(routing=RoutingOptions(provider="openai")).hosted_models()
    prices = {tier: price_of(tier, model) for tier, model in models.items()}
    return to_usd(sum(prices[each.tier].cost(each.input_tokens, each.output_tokens) for each in requests))


def _outcomes(stage: Stage, state: DealState, proposal: Proposal) -> Iterator[tuple[Part, str, bool]]:
    script, terms = stage.script, terms_of(stage.workspace, state)
    yield "term", "Budget", bool(terms.budget and terms.budget.value.amount == script.budget)
    yield "term", "Deadline", bool(terms.deadline and terms.deadline.value.day == script.deadline)
    read = " ".join(block.text for block in proposal.document.blocks if block.audience == "customer")
    is_approved = proposal.verdict.approved
    if script.opening.wording:
        yield "wording", "Opening", is_approved and script.opening.wording in read
    for concern in script.concerns:
        holders = [each for each in state.objections if _holds(each, concern)]
        yield "concern", concern.heading, len(holders) == 1 and _is_as_found(holders[0], concern)
        if concern.verdict and not concern.settled_by:
            yield "choice", concern.heading, any(_is_as_chosen(proposal, each, concern) for each in holders)
        if concern.wording:
            yield "wording", concern.heading, is_approved and concern.wording in read


def _holds(objection: Objection, concern: Concern) -> bool:
    return any(said in mention.quote for said in concern.said for mention in objection.mentions)


def _is_as_found(objection: Objection, concern: Concern) -> bool:
    """With each of its mentions and no other, and open or settled as the model left it."""
    quotes = [mention.quote for mention in objection.mentions]
    is_whole = len(quotes) == len(concern.said) and all(any(s in q for q in quotes) for s in concern.said)
    return is_whole and not objection.doubtful and objection.is_open == (concern.settled_by is None)


def _is_as_chosen(proposal: Proposal, objection: Objection, concern: Concern) -> bool:
    answer = next((each for each in proposal.answers if each.objection == objection.id), None)
    if answer is None or (answer.verdict, len(answer.facts)) != (concern.verdict, len(concern.facts)):
        return False
    return all(words in fact.text for words, fact in zip(concern.facts, answer.facts, strict=True))
