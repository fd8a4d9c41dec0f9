"""Puts a message from below the front ends in a rep's words.

Those messages also serve a terminal, where an id can be typed and a setting edited. Words in quotation marks
are somebody's own, and are left alone.
"""

import re
from contextlib import suppress

from deal_agent.deals.calls import find_call
from deal_agent.errors import DealAgentError
from deal_agent.playbook.store import Playbook
from deal_agent.reader.headings import shorten
from deal_agent.web.words import TIERS
from deal_agent.workspace import Workspace
from memory import LedgerError
from memory.facts import FactStore

_QUOTED = "“[^”]*”"
# Random ids leave out the letters that spell words, and the price list's are digests.
_ID = r"(?<![\w-])[a-z]{1,2}-(?:[2-9a-hjkmnp-tv-z]{6}|[0-9a-f]{5}|[0-9a-f]{8})(?![\w-])"
_IDS = re.compile(
    rf"""{_QUOTED}
    | (?P<aside> [ ]\({_ID}(?:/[^()]+)?\) | (?<=\(){_ID},[ ] )
    | (?P<unknown> [ ](?:called[ ])?"{_ID}" )
    | {_ID} (?: ,[ ](?P<quoted>{_QUOTED}),? | [ ]\((?P<named>[^()]+)\) )
    | (?P<alone>{_ID})""",
    re.VERBOSE,
)
_TIERS = re.compile(rf"{_QUOTED}|\b(?P<the>[Tt])he (?P<tier>local(?= tier)|cheap|premium) (?:tier|model)\b")
# A problem is given as its cause, and then its fix after a semicolon.
_FIXES = re.compile(rf"{_QUOTED}|;(?P<fix>[^;“]*?)(?=\.(?: |$))")
_NEEDS_AN_ID, _OR_AN_ID = re.compile(r"\bids?\b"), re.compile(r",? or (?:(?! or )[^,])* id$")
_NEEDS_THE_FILE = re.compile(r"config\.toml|\[[a-z]+(?:\.[a-z]+)?\]")


def without_ids(workspace: Workspace, text: str) -> str:
    """Each id goes, or becomes the name of its record."""

    def reword(found: re.Match[str]) -> str:
        match found.lastgroup:
            case "aside":
                return ""
            case "unknown":
                return " like that"
            case "alone":
                name = _name_of(workspace, found[0])
                return name[0].upper() + name[1:] if name and found.start() == 0 else name or found[0]
        return found[found.lastgroup or 0]

    return _IDS.sub(reword, text)


def problem_for_a_rep(workspace: Workspace, message: str) -> str:
    """For an error or a notice. A tier says who did the work, and a fix is one that the page allows."""
    return _FIXES.sub(_advice, _TIERS.sub(_worker, without_ids(workspace, message)))


def _worker(found: re.Match[str]) -> str:
    return found["the"] + TIERS[found["tier"]][1:] if found["tier"] else found[0]


def _advice(found: re.Match[str]) -> str:
    if _NEEDS_THE_FILE.search(fix := found["fix"] or ""):
        return "; look in Settings, or ask whoever installed deal-agent"
    advice = _OR_AN_ID.sub("", found[0]) if fix else found[0]
    return "" if fix and _NEEDS_AN_ID.search(advice) else advice


def _name_of(workspace: Workspace, record: str) -> str | None:
    """None for what only looks like an id, such as a product's code."""
    with suppress(DealAgentError, LedgerError):
        match record.partition("-")[0]:
            case "o":
                return _quoted(workspace.memory.objection(record)[1].summary)
            case "f":
                return _quoted(FactStore(workspace.database).get(record).text)
            case "r":
                return _quoted(Playbook(workspace).rule(record).text)
            case "c":
                call = find_call(workspace, record)
                return f"{call.kind} {call.number}"
            case "q" if workspace.memory.readings.find(record):
                return "that remark"
            case "m" if any(char.isdigit() for char in record):
                return "that one"
    return None


def _quoted(text: str) -> str:
    return f"“{shorten(text).rstrip('.')}”"
