"""`sync`, `export`, `import` and `forget`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deal_agent.cli import options
from deal_agent.cli.output import (
    fail,
    notify,
    open_workspace,
    printable,
    show,
    show_json,
    show_text,
    table,
)
from deal_agent.errors import InputError

if TYPE_CHECKING:
    from deal_agent.archive import Archive
    from deal_agent.forget import Forgotten

# Parts of a call, or bookkeeping: a person deciding whether to erase needs the rest.
_UNLISTED = {"deals", "originals", "turns", "speakers", "readings", "correction_spans", "call_vectors"}
_CALLED = {"observations": "quotes"}


def sync(
    deal: options.AnyDeal = None,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Delete each bank, and fill it again.")] = False,
    as_json: options.Json = False,
) -> None:
    """Bring Hindsight up to date with the ledger."""
    from deal_agent.sync import sync

    with open_workspace() as workspace:
        result = sync(workspace, deal, rebuild=rebuild)
    if as_json:
        show_json(result)
    elif result.banks:
        rows = table("Deal", "Bank", "Turns sent", "Removed", "State")
        for bank in result.banks:
            state = "behind" if bank.problem else "up to date" if bank.deal else "deleted"
            rows.add_row(bank.deal or "(forgotten)", bank.bank, str(bank.sent), str(bank.removed), state)
        show(rows)
    else:
        show_text("There are no deals to send.")
    notify(*result.notices)
    if problems := dict.fromkeys(bank.problem for bank in result.banks if bank.problem):
        raise fail(
            [f"{problem}; nothing is lost, so run `deal-agent sync` again." for problem in problems], 1
        )


def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The archive to write, such as ledger.zip.")],
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier archive of that name.")] = False,
    as_json: options.Json = False,
) -> None:
    """Write the whole ledger to an archive."""
    from deal_agent.archive import export_ledger

    with open_workspace() as workspace:
        archive = export_ledger(workspace, file, replace=force)
    _show_archive(archive, "Exported", "to", as_json)


def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An archive that `export` wrote.")],
    as_json: options.Json = False,
) -> None:
    """Add an archive to the ledger, whole or not at all."""
    from deal_agent.archive import import_ledger

    with open_workspace() as workspace:
        archive = import_ledger(workspace, file)
    _show_archive(archive, "Imported", "from", as_json)


def forget(
    call: Annotated[
        str | None, typer.Argument(metavar="[CALL]", help="A call's id, or its number with --deal.")
    ] = None,
    deal: options.AnyDeal = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be erased.")] = False,
    as_json: options.Json = False,
) -> None:
    """Erase a call, or with --deal alone a whole deal.

    Proposals and other text drawn from it go too. It cannot be undone.
    """
    result = _forget(call, deal, dry_run=dry_run or not yes)
    if not (yes or dry_run):
        if not sys.stdin.isatty():
            raise fail([f"This would erase {_describe(result)} for good; add --yes to go ahead."], 2)
        if not typer.confirm(printable(f"Erase {_describe(result)} for good?"), err=True):
            raise fail(["Nothing was erased."], 1)
        # By id: a number or a name could mean something else by now.
        result = _forget(*((None, result.id) if call is None else (result.id, None)), dry_run=False)
    if as_json:
        show_json(result)
    else:
        show_text(f"{'Would erase' if dry_run else 'Erased'} {_describe(result)}.")
    notify(*result.notices)


def _forget(call: str | None, deal: str | None, *, dry_run: bool) -> "Forgotten":
    from deal_agent.calls import find_call
    from deal_agent.forget import forget_call, forget_deal

    with open_workspace() as workspace:
        if call is None:
            if deal is None:
                raise InputError("Forget what? Give a call's id, or --deal NAME for a whole deal.")
            return forget_deal(workspace, deal, dry_run=dry_run)
        return forget_call(workspace, find_call(workspace, call, deal).id, dry_run=dry_run)


def _describe(result: "Forgotten") -> str:
    whole_deal = "deals" in result.rows
    unlisted = _UNLISTED if whole_deal else _UNLISTED | {"calls"}
    parts = [
        f"{_CALLED.get(name, name.replace('_', ' '))}: {count}"
        for name, count in result.rows.items()
        if name not in unlisted
    ]
    subject = f'the deal "{result.deal}"' if whole_deal else f'the call {result.id} of "{result.deal}"'
    return f"{subject} ({', '.join(parts)})" if parts else subject


def _show_archive(archive: "Archive", verb: str, preposition: str, as_json: bool) -> None:
    from deal_agent.values import counted

    if as_json:
        show_json(archive)
    else:
        contents = f"{counted(archive.deals, 'deal')} and {counted(archive.calls, 'call')}"
        show_text(f"{verb} {contents} {preposition} {archive.path}.")
