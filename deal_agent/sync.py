"""Keeps Hindsight's copy of the calls up to date."""

import math
import time

from deal_agent.errors import InputError
from deal_agent.values import counted
from deal_agent.workspace import Workspace
from memory import Deal, LedgerError, Record
from memory.hindsight import Bank, Fed, Feeder, Hindsight
from routing import Policy

# `sync` is asked for and can wait. Sending on the side of other work cannot.
_PATIENT_SECONDS = 30
_SECONDS_ON_THE_SIDE = 15


class SyncedBank(Record):
    bank: str
    deal: str | None
    """None for a forgotten deal, whose bank is deleted."""
    sent: int
    removed: int
    refused: int
    problem: str | None
    server_tokens: int | None
    """What the server spent on this bank in the last day, outside every budget; None if it did not say."""


class SyncResult(Record):
    server: str
    banks: tuple[SyncedBank, ...]
    complete: bool
    notices: tuple[str, ...] = ()


def sync(workspace: Workspace, deal_name: str | None = None, *, rebuild: bool = False) -> SyncResult:
    """Make each deal's bank match the ledger, and delete the banks of forgotten deals."""
    hindsight, memory = workspace.hindsight, workspace.memory
    if hindsight is None:
        raise InputError("No Hindsight server is configured; set `url` under [hindsight] in config.toml.")
    deals = memory.deals.all() if deal_name is None else [memory.deals.get(deal_name)]
    seconds = max(hindsight.settings.timeout, _PATIENT_SECONDS)
    hindsight.server.try_again()

    def feed(bank: Bank, deal: Deal | None) -> SyncedBank:
        fed = _feeder(workspace, hindsight, bank, seconds).run(rebuild=rebuild)
        answers = deal is not None and fed.problem is None
        return SyncedBank(
            bank=bank.id,
            deal=deal.name if deal else None,
            sent=fed.sent,
            removed=fed.removed,
            refused=fed.refused,
            problem=fed.problem,
            server_tokens=hindsight.tokens_spent(bank, seconds) if answers else None,
        )

    banks = [feed(bank, None) for bank in hindsight.outbox.banks_of_forgotten_deals()]
    banks += [feed(hindsight.outbox.ensure_bank(deal.id), deal) for deal in deals]
    return SyncResult(
        server=hindsight.server.url,
        banks=tuple(banks),
        complete=not any(bank.problem for bank in banks),
        notices=(*_refusals(sum(bank.refused for bank in banks)), *_spending(hindsight, banks)),
    )


def keep_up(workspace: Workspace, deal: Deal, policy: Policy | None = None) -> list[str]:
    """Send a deal's changes, if that is quick, and return notices. Never fails: the ledger has them."""
    hindsight = workspace.hindsight
    if hindsight is None:
        return []
    spends = hindsight.settings.spends_on_new_calls
    if spends and (policy or workspace.config.routing.policy) == "offline":
        return ["Hindsight would use its model on these calls, so they wait for `deal-agent sync`."]
    try:
        bank = hindsight.outbox.ensure_bank(deal.id)
        banks = hindsight.outbox.banks_of_forgotten_deals()
        results = feed_briefly(
            workspace, hindsight, [*banks, bank] if hindsight.outbox.is_behind(bank) else banks
        )
    except LedgerError as error:
        return [f"Hindsight was not brought up to date. {error}"]
    problems = dict.fromkeys(fed.problem for fed in results if fed.problem)
    notices = [
        f"{problem}; the ledger has everything, and `deal-agent sync` catches up." for problem in problems
    ]
    if spends and any(fed.sent for fed in results):
        notices.append(
            "Hindsight spends tokens on these calls, outside your budgets; `deal-agent sync` counts them."
        )
    return [*notices, *_refusals(sum(fed.refused for fed in results))]


def feed_briefly(workspace: Workspace, hindsight: Hindsight, banks: list[Bank]) -> list[Fed]:
    seconds = hindsight.settings.timeout
    deadline = time.monotonic() + max(seconds, _SECONDS_ON_THE_SIDE)
    return [_feeder(workspace, hindsight, bank, seconds, deadline).run() for bank in banks]


def _feeder(
    workspace: Workspace, hindsight: Hindsight, bank: Bank, seconds: float, deadline: float = math.inf
) -> Feeder:
    return Feeder(
        workspace.memory,
        hindsight.server,
        hindsight.settings,
        bank,
        mask=hindsight.mask,
        progress=workspace.progress,
        seconds=seconds,
        deadline=deadline,
    )


def _refusals(count: int) -> list[str]:
    notice = f"Hindsight refused {counted(count, 'turn')}, which the embedded memory still searches."
    return [notice] if count else []


def _spending(hindsight: Hindsight, banks: list[SyncedBank]) -> list[str]:
    if tokens := sum(bank.server_tokens or 0 for bank in banks):
        return [f"Hindsight reports {tokens:,} tokens for these deals in the last day, outside your budgets."]
    if hindsight.settings.spends_on_new_calls:
        return ["Hindsight spends tokens in the background, outside your budgets, and has reported none yet."]
    return []
