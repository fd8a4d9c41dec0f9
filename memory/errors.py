"""What can go wrong in the ledger. Each message is one sentence with the cause and the fix."""


class LedgerError(Exception):
    """The ledger could not be opened, read or written."""


class InvalidRequestError(LedgerError):
    """The caller asked for something that the ledger cannot hold. Nothing was stored."""


class NotFoundError(InvalidRequestError):
    """The caller named a deal, call or record that does not exist."""
