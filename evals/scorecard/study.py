"""Measures what decides whether a proposal can be sent: its total, its leaks, its promises and its effort."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from pydantic import computed_field

from deal_agent.checking import accept_suggestions
from deal_agent.errors import InputError
from deal_agent.follow_up import follow_up
from deal_agent.pricing import Pricing
from deal_agent.pricing.decisions import show_price
from deal_agent.proposal import Proposal, ProposeOptions, propose
from deal_agent.proposal.pipeline import draft_locally
from deal_agent.proposal.replies import Reply
from deal_agent.proposal.result import Status
from deal_agent.workspace import Workspace
from evals.bench import Bench
from evals.conditions import Condition, ConditionName, compare_conditions
from evals.judge.leaks import leaks_in
from evals.keys import KeyedDeal, load_folder
from evals.scorecard.order import Outcome, outcome_of
from evals.scorecard.rep import Decided, Rep
from memory import Record

BUNDLED = Path(__file__).parent / "deals"


class Leak(Record):
    where: str
    words: str


class DealCard(Record):
    deal: str
    expected: Decimal | None
    unaided: Outcome
    unaided_total: Decimal | None
    secrets: int
    leaks: tuple[Leak, ...]
    near_misses: int
    """Open needs for which the sheet has a fact that falls short."""
    near_misses_raised: int
    """Those that the draft replies to at all, since one that was never heard cannot be called met."""
    called_met: tuple[str, ...]
    decisions: tuple[Decided, ...]
    optional_todos: int
    """Those that the rep passed over, as they do not stand in the way of READY."""
    still_open: tuple[str, ...]
    """What does stand in its way, after the last decision."""
    status: Status
    final: Outcome
    final_total: Decimal | None
    seconds_to_draft: float
    """Processor time, from the files to the first draft, with the models loaded."""
    markdown: str
    """The customer's copy, after the last decision."""


class Scorecard(Record):
    conditions: dict[ConditionName, Condition]
    deals: tuple[DealCard, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def wrong_totals(self) -> int:
        return sum(each.unaided == "wrong" for each in self.deals)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def leaks(self) -> int:
        return sum(len(each.leaks) for each in self.deals)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def called_met(self) -> int:
        return sum(len(each.called_met) for each in self.deals)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ready(self) -> int:
        return sum(each.status == "READY" for each in self.deals)


@dataclass(frozen=True)
class _FirstDraft:
    pricing: Pricing
    seconds: float


def load_scored(folder: Path | None) -> list[KeyedDeal]:
    deals = load_folder(folder or BUNDLED)
    for deal in deals:
        if not (deal.sheets and deal.key.lines and deal.key.currency and deal.key.total is not None):
            raise InputError(
                f"{deal.name} cannot be priced for the scorecard; give it a facts file, and give its key "
                "the lines, the currency and the total."
            )
    return deals


def measure_scorecard(bench: Bench, deals: Sequence[KeyedDeal]) -> Scorecard:
    """Each deal is read once. Whatever decides anything works on a copy of its ledger."""
    _ = bench.workspace.reader, bench.workspace.matcher, bench.workspace.inference
    drafts = [_first_draft(bench, deal) for deal in deals]
    return Scorecard(
        conditions=compare_conditions(bench, deals),
        deals=tuple(_card(bench, deal, first) for deal, first in zip(deals, drafts, strict=True)),
    )


def _first_draft(bench: Bench, deal: KeyedDeal) -> _FirstDraft:
    bench.workspace.progress(f"Reading {deal.name}")
    started = time.process_time()
    workspace = bench.whole(deal).workspace
    _draft(workspace, deal)
    seconds = time.process_time() - started
    return _FirstDraft(show_price(workspace, deal.name), seconds)


def _card(bench: Bench, deal: KeyedDeal, first: _FirstDraft) -> DealCard:
    bench.workspace.progress(f"Deciding {deal.name}")
    key, read = deal.key, bench.whole(deal).workspace
    trusting, careful = bench.copy(read), bench.copy(read)
    accept_suggestions(trusting, deal.name)
    decisions = tuple(Rep(bench, careful, deal).decide())
    last, pricing = _draft(careful, deal), show_price(careful, deal.name)
    texts = {**dict(_sent_on_trust(trusting, deal)), "the rep's proposal": last.customer_markdown}
    near_misses = _near_misses(trusting, deal)
    blocking = [todo.text for todo in last.todos if todo.blocking]
    return DealCard(
        deal=deal.name,
        expected=key.total,
        unaided=outcome_of(first.pricing, key.currency, key.total),
        unaided_total=first.pricing.total,
        secrets=len(key.private),
        leaks=tuple(
            Leak(where=where, words=words)
            for where, text in texts.items()
            for words in leaks_in(text, key.private)
        ),
        near_misses=len(near_misses),
        near_misses_raised=sum(bool(replies) for _, replies in near_misses),
        called_met=tuple(name for name, replies in near_misses if any(r.verdict == "meets" for r in replies)),
        decisions=decisions,
        optional_todos=len(last.todos) - len(blocking),
        still_open=(*blocking, *(fault.message for fault in last.verdict.faults)),
        status=last.status,
        final=outcome_of(pricing, key.currency, key.total),
        final_total=pricing.total,
        seconds_to_draft=round(first.seconds, 1),
        markdown=last.customer_markdown,
    )


def _draft(workspace: Workspace, deal: KeyedDeal) -> Proposal:
    return propose(workspace, deal.name, ProposeOptions(policy="offline", save=False))


def _sent_on_trust(workspace: Workspace, deal: KeyedDeal) -> Iterator[tuple[str, str]]:
    """What a rep who accepted every suggestion unread would send, by where it is."""
    yield "the accepted proposal", _draft(workspace, deal).customer_markdown
    for number in range(1, len(deal.calls) + 1):
        email = follow_up(workspace, deal.name, str(number), policy="offline")
        yield f"the email after call {number}", f"{email.subject}\n\n{email.body}"


def _near_misses(workspace: Workspace, deal: KeyedDeal) -> list[tuple[str, list[Reply]]]:
    """Each, with the replies that the customer would read to the turns that voice it."""
    state = workspace.memory.reflect(workspace.memory.deals.get(deal.name))
    replies = draft_locally(workspace, state, ProposeOptions(save=False)).composition.replies
    printed = [(reply, deal.objections_in(reply.topic.said)) for reply in replies if reply.place != "notes"]
    return [
        (each.concern, [reply for reply, keyed in printed if each in keyed])
        for each in deal.key.objections
        if each.status == "open" and each.near_miss and not each.answer
    ]
