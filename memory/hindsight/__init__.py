"""A copy of the calls on a Hindsight server, one bank a deal. The ledger stays the truth.

settings.py   the `[hindsight]` table
documents.py  what a bank should hold: one document for each turn
outbox.py     which banks are behind the ledger, and who is feeding them
server.py     the client, with a deadline on every request
feeding.py    makes a bank match the ledger
asking.py     recall, reflect, observations and mental models, mapped back to the ledger's turns
"""

from memory.hindsight.asking import Hindsight, Insight, Insights, Reflection
from memory.hindsight.feeding import Fed, Feeder
from memory.hindsight.outbox import Bank, Outbox
from memory.hindsight.server import HindsightError, Server
from memory.hindsight.settings import HindsightSettings

__all__ = [
    "Bank",
    "Fed",
    "Feeder",
    "Hindsight",
    "HindsightError",
    "HindsightSettings",
    "Insight",
    "Insights",
    "Outbox",
    "Reflection",
    "Server",
]
