"""Tells cheaply whether a deal has changed, whichever process changed it."""

from collections.abc import Sequence

from sqlalchemy import bindparam, func, select

from memory.database import Database
from memory.model import Deal
from memory.schema.calls import calls, events

_OF_ALL_DEALS = select(func.count(), func.max(events.c.sequence)).select_from(events.join(calls))
_OF_ONE_DEAL = _OF_ALL_DEALS.where(calls.c.deal_id == bindparam("deal_id"))


def revision_of(database: Database, deals: Sequence[Deal]) -> str:
    """Differs once a call of these deals is added, read again, corrected, moved or forgotten.

    Each of those logs an event about the call, or takes the call's events away. For several deals it
    also differs when any other deal changes.
    """
    with database.read() as connection:
        if len(deals) == 1:
            count, newest = connection.execute(_OF_ONE_DEAL, {"deal_id": deals[0].id}).one()
        else:
            count, newest = connection.execute(_OF_ALL_DEALS).one()
    return f"{count}:{newest}"
