"""Suggests the stages between signature and go-live, and puts them in order."""

import datetime as dt
import math
import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from deal_agent.catalogue.basis import band_in
from deal_agent.catalogue.meanings import kind_of
from deal_agent.catalogue.model import Stage
from deal_agent.suggestions import Suggested
from deal_agent.text.phrases import any_phrase
from deal_agent.text.qualifiers import NOT_YET, denies
from memory.figures import Figure, find_figures

GO_LIVE = "Go-live"
# In the order in which they happen.
_STAGES = {
    "Start": any_phrase(r"starts?, begins?, kick[- ]?off, mobili[sz]\w+"),
    "Manufacture": any_phrase(r"manufactur\w+, fabricat\w+"),
    "Delivery": any_phrase(
        r"deliver\w*, ship(?:s|ped|ping|ment)?, d[ie]spatch\w*, lead[- ]?times?, turnaround"
    ),
    "Installation": any_phrase(r"install\w*"),
    "Commissioning": any_phrase(r"commission\w*"),
    "Migration": any_phrase(r"migrat\w+"),
    "Implementation": any_phrase(r"implement\w*, deploy\w*, roll[- ]?outs?, onboard\w*, set[- ]?up"),
    GO_LIVE: any_phrase(r"(?:go(?:es)?[- ])?live, up and running"),
}
_IS_A_WAIT = re.compile(
    r"(?:\b(?:takes?|in|within|is|are|needs?|of|and|then|ships?|starts?|begins?|\w+ion)|[:?,(]|^)"
    r"(?: ?(?:about|around|typically|usually|up to|approximately|a further|between))* ?"
    r"(?:\w+ ?(?:to|and|[-–]) ?)?$",
    re.IGNORECASE,
)
_SOMETHING_ELSE = any_phrase(
    r"""trial, pilot, warrant\w+, notice, retain\w*, kept, terminat\w+, refund\w*, pay\w*, invoic\w+, support
    spares?, repairs?, exports?, delet\w+, backups?, respon\w+, term, cancel\w*, reports?, hypercare
    replace\w*, expedit\w+, fast[- ]?track\w*, rush, express, (?:after|following|post)[- ]go-live"""
)
_FROM_SIGNATURE = re.compile(r"\b(?:from|after|of) (?:\w+ ){0,2}(?:sign|contract|order|purchase|PO\b)", re.I)
_LONGEST_DAYS = 3 * 365


def stages_in(sentence: str) -> list[Stage]:
    waits = _waits(sentence)
    if not waits or _SOMETHING_ELSE.search(sentence) or NOT_YET.search(sentence):
        return []
    cuts = [0]
    for first, second in pairwise(waits):
        joints = list(re.compile(r",? (?:and|then) |[,;] ").finditer(sentence, first.end, second.start))
        cuts.append(joints[-1].start() if joints else second.start)
    stages: list[Stage] = []
    for wait, (start, end) in zip(waits, pairwise([*cuts, len(sentence)]), strict=True):
        before, after = sentence[start : wait.start], sentence[wait.end : end]
        name = _name_in(before) or _name_in(re.split(r"\b(?:after|from|of)\b", after)[0])
        name = name or (stages[-1].name if stages else None)
        if (
            name is None
            or denies(before)
            or not (_IS_A_WAIT.search(before) or _FROM_SIGNATURE.match(after.lstrip()))
        ):
            continue
        band = band_in(f"{before.rstrip(' -–0123456789')} {after}")
        band = band if band and band.unit not in ("day", "week", "month", "year") else None
        least = band.low if band and band.low else Decimal(0)
        if stages and not band and stages[-1].name == name and stages[-1].max_quantity is not None:
            least = stages[-1].max_quantity + 1  # "and six weeks for larger teams"
        stage = stage_of(name, wait)
        changes = {
            "from_signature": bool(_FROM_SIGNATURE.search(after)),
            "only_begins": name == "Start" and kind_of(_STAGES["Start"].split(before)[0]).is_("fee"),
            "min_quantity": least,
            "max_quantity": band.high if band else None,
        }
        stages.append(stage.model_copy(update=changes))
    return stages


def lead_time_in(words: str) -> Stage | None:
    """From a cell and its column's header, which may hold the unit."""
    unit = re.search(r"(?i)(?:working |business )?(?:day|week)s", words)
    waits = _waits(words) or _waits(re.sub(r"(\d+)\b(?![-–]).*", rf"\1 {unit[0]}" if unit else "", words))
    return stage_of("Delivery", waits[-1]) if waits else None


def stage_of(name: str, wait: Figure) -> Stage:
    is_working = wait.unit == "day" and bool(re.search(r"(?i)working|business", wait.text))
    days = wait.value / Decimal("1.4") if is_working else wait.value
    return Stage(name=name, days=math.ceil(days), working_days=is_working)


def _waits(text: str) -> list[Figure]:
    return [
        each
        for each in find_figures(text, dt.date(2000, 1, 1))
        if each.kind == "duration"
        and each.unit in ("day", "week", "month")
        and 1 <= each.value <= _LONGEST_DAYS
    ]


def _name_in(words: str) -> str | None:
    named = [(found.start(), name) for name, pattern in _STAGES.items() if (found := pattern.search(words))]
    # "Installation starts in a week" times the start, and not the installation.
    return "Start" if any(name == "Start" for _, name in named) else min(named, default=(0, None))[1]


def in_order(stages: Sequence[Suggested[Stage]]) -> list[Suggested[Stage]]:
    """Each follows the kinds before it, unless it runs from signature. Two of one kind are alternatives."""
    rank = {name: place for place, name in enumerate(_STAGES)}
    ordered = []
    for stage in sorted(stages, key=lambda each: rank.get(each.value.name, len(rank))):
        value = stage.value
        if not (value.after or value.from_signature or value.name == GO_LIVE or stage.by == "person"):
            place = rank.get(value.name, len(rank))
            after = tuple(each.id for each in stages if rank.get(each.value.name, len(rank)) < place)
            stage = stage.model_copy(update={"value": value.model_copy(update={"after": after})})
        ordered.append(stage)
    return ordered
