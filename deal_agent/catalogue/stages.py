"""Suggests the stages between signature and go-live, and puts them in order."""

import datetime as dt
import math
import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from deal_agent.catalogue.basis import band_in
from deal_agent.catalogue.meanings import kind_of
from deal_agent.catalogue.model import Duration, Stage
from deal_agent.suggestions import Origin, Suggested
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
    waits = waits_in(sentence)
    if not waits or is_of_another_kind(sentence):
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


def is_of_another_kind(sentence: str) -> bool:
    return bool(_SOMETHING_ELSE.search(sentence) or NOT_YET.search(sentence))


def is_tied_to_a_stage(sentence: str) -> bool:
    """It names one, or counts from signature."""
    return bool(_name_in(sentence) or _FROM_SIGNATURE.search(sentence))


def without_rivals(found: Sequence[tuple[Stage, Origin]]) -> list[tuple[Stage, Origin]]:
    """Of two that have one name and apply to the same deals, the second may be a step of its own."""
    kept: dict[object, tuple[Stage, Origin]] = {}
    for stage, origin in sorted(found, key=lambda each: not each[0].from_signature):
        scope = stage.name, stage.items, stage.min_quantity, stage.max_quantity
        is_placed = stage.from_signature or stage.name == GO_LIVE
        kept.setdefault((scope, stage.days) if is_placed and scope in kept else scope, (stage, origin))
    return [each for each in found if each in kept.values()]


def lead_time_in(words: str) -> Stage | None:
    """From a cell and its column's header, which may hold the unit."""
    unit = re.search(r"(?i)(?:working |business )?(?:day|week)s", words)
    waits = waits_in(words) or waits_in(re.sub(r"(\d+)\b(?![-–]).*", rf"\1 {unit[0]}" if unit else "", words))
    return stage_of("Delivery", waits[-1]) if waits else None


def stage_of(name: str, wait: Figure) -> Stage:
    is_working = wait.unit == "day" and bool(re.search(r"(?i)working|business", wait.text))
    days = wait.value / Decimal("1.4") if is_working else wait.value
    return Stage(name=name, days=math.ceil(days), working_days=is_working)


def waits_in(text: str) -> list[Figure]:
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
    """Each follows those before it, unless it says when it starts. Two of one name are alternatives."""
    ordered: list[Suggested[Stage]] = []
    for stage in sorted(stages, key=place_of):
        value = stage.value
        named = {each.casefold() for each in value.after}
        after = [each.id for each in stages if named & _called(each)]
        after += [each for each in value.after if not any(each.casefold() in _called(e) for e in stages)]
        if not (value.after or value.from_signature or value.name == GO_LIVE):
            after = [e.id for e in ordered if e.value.name != value.name and stage.id not in e.value.after]
        ordered.append(stage.model_copy(update={"value": value.model_copy(update={"after": tuple(after)})}))
    return ordered


def place_of(stage: Suggested[Stage]) -> int:
    """A sheet's stages go by their kind. Those that a person added come last."""
    is_read = stage.origin and not isinstance(stage, Duration) and stage.value.name in _STAGES
    return list(_STAGES).index(stage.value.name) if is_read else len(_STAGES)


def _called(stage: Suggested[Stage]) -> set[str]:
    return {stage.id, stage.value.name.casefold()}
