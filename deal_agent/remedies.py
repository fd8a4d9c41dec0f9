"""What a person can do about a problem, as data. A terminal words it as a command, and a page as a button."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto


class Action(StrEnum):
    """Something that the product can do on request."""

    INGEST = auto()
    LIST_DEALS = auto()
    RENAME_DEAL = auto()
    LIST_CALLS = auto()
    EDIT_CALL = auto()
    MOVE_CALL = auto()
    FORGET = auto()

    LIST_OBJECTIONS = auto()
    LIST_FINDINGS = auto()
    EXPLAIN = auto()
    ADD_OBJECTION = auto()
    CONFIRM_OBJECTION = auto()
    RESOLVE_OBJECTION = auto()
    REOPEN_OBJECTION = auto()
    DISMISS_OBJECTION = auto()
    MERGE_OBJECTIONS = auto()
    SPLIT_OBJECTION = auto()
    UNLINK_REMARK = auto()
    SHARE_QUOTE = auto()
    UNSHARE_QUOTE = auto()

    LIST_FACTS = auto()
    ADD_FACTS = auto()
    SHARE_FACTS = auto()
    UNSHARE_FACTS = auto()

    LIST_ITEMS = auto()
    ADD_ITEM = auto()
    EDIT_ITEM = auto()
    ADD_STAGE = auto()
    CONFIRM_ITEMS = auto()
    RETIRE_ITEMS = auto()
    MAP_COLUMNS = auto()
    EXPORT_ITEMS = auto()

    SHOW_PRICE = auto()
    CONFIRM_PRICE = auto()
    ADD_LINE = auto()
    REMOVE_LINE = auto()
    GIVE_DISCOUNT = auto()
    SET_COVERAGE = auto()
    APPROVE_DISCOUNT = auto()
    SET_CONTRACT_LENGTH = auto()
    SET_TAX = auto()

    SHOW_TERMS = auto()
    SET_TERMS = auto()
    CONFIRM_TERMS = auto()

    CHECK = auto()
    PROPOSE = auto()
    ANSWER = auto()
    LIST_ANSWERS = auto()
    REUSE_ANSWERS = auto()
    ACCEPT_WORDING = auto()
    DECLINE_WORDING = auto()
    REVIEW = auto()
    LIST_PROPOSALS = auto()
    SHOW_PROPOSAL = auto()
    SHOW_OUTLINE = auto()
    REWORD = auto()
    KEEP_EDIT = auto()
    UNDO_EDIT = auto()
    NAME_REQUIREMENT = auto()
    CONCEDE = auto()
    SET_OVERVIEW = auto()
    SHOW_OPTIONS = auto()
    ADD_OPTION = auto()
    REMOVE_OPTION = auto()
    CONFIRM_OPTION = auto()
    APPROVE_OPTION = auto()

    LIST_RULES = auto()
    ADD_RULE = auto()
    APPROVE_RULE = auto()
    RETIRE_RULE = auto()

    LIST_PROMISES = auto()
    EDIT_PROMISE = auto()
    FINISH_PROMISE = auto()
    DROP_PROMISE = auto()
    REOPEN_PROMISE = auto()
    SET_FIELD = auto()
    LIST_QUESTIONS = auto()
    RESEARCH = auto()
    LIST_RESEARCH = auto()

    LIST_INBOX = auto()
    FILE_MEETING = auto()
    DISMISS_MEETING = auto()
    REMEMBER_DOMAIN = auto()
    LIST_CLUES = auto()
    LINK_CRM = auto()
    UNLINK_CRM = auto()
    PUSH_CRM = auto()

    SHOW_COSTS = auto()
    SET_CAP = auto()
    SYNC = auto()
    EXPORT = auto()


Argument = str | bool | tuple[str, ...]


@dataclass(frozen=True)
class Remedy:
    label: str
    """What it does, as a button would say it: "Confirm these lines"."""
    action: Action
    arguments: Mapping[str, Argument] = field(default_factory=dict)
    asks: tuple[str, ...] = ()
    """The arguments that a person still has to give."""
