"""Finds how long delivery takes. Of a range, the longer end is the one that can be promised."""

import datetime as dt
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from deal_agent.facts.clauses import clauses_of
from deal_agent.facts.quantities import Quantity, band_in
from deal_agent.facts.wording import any_phrase, denies
from memory.facts import Fact
from memory.figures import Figure, find_figures

_WHOLE_JOB = any_phrase(
    r"""implement\w*, deploy\w*, install\w*, roll(?:ed)?[- ]?outs?, go(?:es)?[- ]live, live, lead[- ]times?
    onboard\w*, set[- ]?up, up and running, production, commission\w*, launch\w*, mobili[sz]\w+, operational
    activat\w+, cut-?over"""
)
_PART_OF_IT = any_phrase(
    r"""deliver(?:y|ies|ed), ships?, shipped, shipping, dispatch\w*, migrations?, transition
    starts?, begins?, ready, switch\w*, conversion, provision\w*, from (?:sign\w+|contract|order|kick-?off)"""
)
_SOMETHING_ELSE = any_phrase(
    r"""trial, pilot, proof of concept, sandbox, warrant\w+, notice, retain\w*, retention, terminat\w+
    refund\w*, payable, invoic\w+, replacements?, spares?, repairs?, exports?, delet\w+, backups?, respon\w+
    minimum term, hypercare, (?:after|following|post)[- ](?:go-live|launch|installation), free for
    cancel\w*, money[- ]back"""
)
_PROVISO = re.compile(r" (?:once|provided|assuming) \D*$")
_NOT_A_WAIT_BEFORE = re.compile(
    r"\b(?:includes?|including|first|every|last|past|plus|for|with) (?:up to )?$", re.I
)
_NOT_A_WAIT_AFTER = re.compile(
    r"['’]? (?:of (?!(?:\w+ ){0,2}"
    r"(?:sign|contract|order|purchase|kick|receipt|deposit|PO\b|award|approval))"
    r"|term|contract|commitment|subscription|licen[cs]e|training|workshop|course|a week|per )",
    re.IGNORECASE,
)
_FASTER = any_phrase(
    r"expedit\w+, fast[- ]?track\w*, accelerat\w+, rush, express, rapid, quick[- ]?start, priority"
)
_RANGE_START = re.compile(r"\b\w+(?: to | ?[–-] ?)$")
_LONGEST_DAYS = 3 * 365


@dataclass(frozen=True)
class LeadTime:
    fact: Fact
    days: int
    stated: str
    clause: str
    whole_job: bool
    """It runs to go-live, and not only to delivery or the end of one stage."""
    faster: bool
    """It is an expedited option."""


def lead_times_in(fact: Fact, *, any_subject: bool = False) -> list[LeadTime]:
    found = []
    for clause in (each.text for each in clauses_of(fact.text) if each.stance == "yes"):
        context = clause if _is_about_delivery(clause) else f"{fact.text} {fact.section or ''}"
        waits = [each for each in find_figures(clause, dt.date(2000, 1, 1)) if _is_a_wait(each, clause)]
        timed = _PROVISO.sub("", clause)
        if not waits or _SOMETHING_ELSE.search(timed) or not (any_subject or _is_about_delivery(context)):
            continue
        faster = bool(_FASTER.search(clause))
        # "Expedited set-up cuts twelve weeks to six weeks" offers the shorter.
        wait = (min if faster else max)(waits, key=lambda figure: figure.value)
        opening = _RANGE_START.search(clause[: wait.start])
        is_range = opening is not None and bool(find_figures(opening[0], dt.date(2000, 1, 1)))
        stated = (opening[0] if opening and is_range else "") + wait.text
        whole_job = bool(_WHOLE_JOB.search(context))
        found.append(LeadTime(fact, math.ceil(wait.value), stated, clause, whole_job, faster))
    return found


def governing_lead_time(
    facts: Sequence[Fact], quantities: Sequence[Quantity], days_left: int | None
) -> LeadTime | None:
    """The longest that could apply to a deal of this size, or an expedited one if only that is in time."""
    leads = [lead for fact in facts if not fact.internal for lead in lead_times_in(fact)]
    leads = [lead for lead in leads if lead.fact.deal_id] or leads
    sizes = [(lead, band.admits(quantities) if (band := band_in(lead.clause)) else None) for lead in leads]
    possible = [lead for lead, fits in sizes if fits is not False]
    for_this_size = [lead for lead, fits in sizes if fits and lead.whole_job and not lead.faster]
    usual = for_this_size or [lead for lead in possible if not lead.faster]
    longest = max(
        [lead for lead in usual if lead.whole_job] or usual, key=lambda lead: lead.days, default=None
    )
    fastest = min((lead for lead in possible if lead.faster), key=lambda lead: lead.days, default=None)
    if longest and fastest and days_left is not None and fastest.days <= days_left < longest.days:
        return fastest
    return longest or fastest


def _is_about_delivery(text: str) -> bool:
    return bool(_WHOLE_JOB.search(text) or _PART_OF_IT.search(text))


def _is_a_wait(figure: Figure, clause: str) -> bool:
    if (
        figure.kind != "duration"
        or figure.unit in ("minute", "year")
        or not 1 <= figure.value <= _LONGEST_DAYS
    ):
        return False
    if denies(clause[: figure.start]):
        return False
    return not (
        _NOT_A_WAIT_BEFORE.search(clause[: figure.start]) or _NOT_A_WAIT_AFTER.match(clause, figure.end)
    )
