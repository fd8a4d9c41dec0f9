"""Groups a deal's evidence into one thread per concern: a model's hints first, then the linker's
sure links, and people's corrections last."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from memory.corrections import Correction, Target
from memory.links import Doubt, Link, Links, Refusal
from memory.model import LIKELY, Call, Evidence, Observation, Span
from memory.readings import evidence_for
from memory.term_history import TermHistory

_Pair = tuple[Evidence, Evidence]


@dataclass
class Thread:
    mentions: list[Evidence]
    responses: list[Evidence] = field(default_factory=list)
    """The seller's replies and the buyer's acceptances."""
    corrections: list[Correction] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    """Remarks that may belong to it."""


def best_match(span: Span, candidates: Iterable[Evidence]) -> Evidence | None:
    """The evidence that shares most words with the span. Readings seldom cut a quote in the same place."""
    overlapping = [each for each in candidates if each.call == span.call_id and each.span.overlap(span)]
    return max(overlapping, key=lambda each: (each.span == span, each.span.overlap(span)), default=None)


def build_threads(
    calls: Sequence[Call],
    evidence: Sequence[Evidence],
    corrections: Sequence[Correction],
    links: Links,
    terms: TermHistory,
) -> list[Thread]:
    by_id = {call.id: call for call in calls}
    place = {call.id: index for index, call in enumerate(calls)}
    mentions = [each for each in evidence if each.kind == "objection"]
    mentions = [terms.marked(each, each.category) for each in mentions]
    pointed_at = [
        (correction, _mentions_for(correction, mentions, by_id, terms)) for correction in corrections
    ]
    acceptances = [each for each in evidence if each.kind == "acceptance"]
    spoken = sorted([*mentions, *acceptances], key=lambda each: (place[each.call], each.span, each.kind))

    groups = _Groups([each for each in spoken if each.kind == "objection"])
    refused = _pairs(links.refusals, spoken)
    responses, doubts = _link(spoken, groups, links, refused)
    _attach_replies([each for each in evidence if each.kind == "reply"], mentions, acceptances, responses)
    for correction, targets in pointed_at:
        if correction.action in ("split", "dismissed", "raised"):
            groups.set_apart(targets)
        else:
            # Whatever a person saw as one objection stays one, however it is read later.
            groups.join(targets)
    doubts_about = defaultdict(list)
    for doubt in (each for each in doubts if not groups.is_among(each.remark, each.about, refused)):
        doubts_about[groups.of(doubt.about)].append(doubt)

    threads = [
        Thread(
            mentions=members,
            responses=[response for mention in members for response in responses[mention.id]],
            corrections=[c for c, targets in pointed_at if any(target in members for target in targets)],
            doubts=doubts_about[groups.of(members[0])],
        )
        for members in groups.among(len(mentions))
    ]
    return [each for each in threads if each.corrections or _is_likely(each)]


def _is_likely(thread: Thread) -> bool:
    return any(mention.confidence >= LIKELY for mention in thread.mentions)


class _Groups:
    """A partition of mentions, which stay in the order spoken."""

    def __init__(self, mentions: list[Evidence]) -> None:
        self.mentions = mentions
        self._group: dict[str, object] = {mention.id: object() for mention in mentions}

    def of(self, mention: Evidence) -> object:
        return self._group[mention.id]

    def join(self, mentions: Sequence[Evidence]) -> None:
        joined, merged = {self._group[mention.id] for mention in mentions}, object()
        self._group = {name: merged if group in joined else group for name, group in self._group.items()}

    def set_apart(self, mentions: Sequence[Evidence]) -> None:
        self._group |= dict.fromkeys((mention.id for mention in mentions), object())

    def together(self, first: Evidence, second: Evidence) -> bool:
        """An acceptance is in no group, and so is together only with itself."""
        return first.id == second.id or self._group.get(first.id, first) is self._group.get(second.id, second)

    def is_among(self, first: Evidence, second: Evidence, pairs: Sequence[_Pair]) -> bool:
        """Some pair has one end in the group of each."""
        both_ways = (each for pair in pairs for each in (pair, pair[::-1]))
        return any(self.together(first, one) and self.together(second, other) for one, other in both_ways)

    def among(self, count: int) -> list[list[Evidence]]:
        """The groups that the first `count` mentions form."""
        grouped = defaultdict(list)
        for mention in self.mentions[:count]:
            grouped[self._group[mention.id]].append(mention)
        return list(grouped.values())


def _mentions_for(
    correction: Correction, mentions: list[Evidence], calls: Mapping[str, Call], terms: TermHistory
) -> list[Evidence]:
    """The mentions that a correction points at. Those that no reading found are added to `mentions`."""
    found = []
    for target in correction.targets:
        call = calls.get(target.span.call_id)
        if call is None or call.side_of(target.span.turn) == "seller":
            continue
        mention = next((each for each in mentions if each.id == target.evidence_id), None)
        mention = mention or same_words(target.span, mentions)
        if mention is None:
            mention = terms.marked(_reinstated(call, target, correction), correction.category)
            mentions.append(mention)
        found.append(mention)
    return found


def same_words(span: Span, mentions: Sequence[Evidence]) -> Evidence | None:
    """The mention that covers most of the span, or lies mostly within it."""
    mention = best_match(span, mentions)
    if mention and 2 * span.overlap(mention.span) > min(span.end - span.start, mention.end - mention.start):
        return mention
    return None


def _reinstated(call: Call, target: Target, correction: Correction) -> Evidence:
    seen = Observation(
        "objection", target.span, correction.summary, correction.category, vector=target.vector
    )
    return evidence_for(call, target.evidence_id, seen)


def _link(
    spoken: Sequence[Evidence], groups: _Groups, links: Links, refused: Sequence[_Pair]
) -> tuple[dict[str, list[Evidence]], list[Doubt]]:
    """Join the mentions of one concern. Returns the acceptances, by the id of the mention that they follow,
    and the links that were too unsure to make."""
    for mention in groups.mentions:
        hinted = mention.about and best_match(mention.about, groups.mentions)
        if hinted and not groups.is_among(mention, hinted, refused):
            groups.join([mention, hinted])
    responses: dict[str, list[Evidence]] = defaultdict(list)
    doubts, heard = [], dict[str, Evidence]()
    for remark, stored in links.in_turn(spoken):
        found = stored or []
        if stored is None and _needs_linking(remark, heard, groups):
            threads = groups.among(len(heard))
            found = links.find(
                remark, threads, {at for at, each in enumerate(threads) if responses[each[-1].id]}
            )
        for link in (*_hinted(remark, heard), *found):
            about = heard[link.about]
            if groups.is_among(remark, about, refused):
                continue
            if not link.sure:
                doubts.append(Doubt(remark, about, link.chance))
            elif remark.kind == "acceptance":
                last = next(each for each in reversed(heard.values()) if groups.together(each, about))
                responses[last.id].append(remark)
            elif not _is_outweighed(remark, responses[about.id]):
                groups.join([remark, about])
        if remark.kind == "objection":
            heard[remark.id] = remark
    return responses, doubts


def _needs_linking(remark: Evidence, heard: Mapping[str, Evidence], groups: _Groups) -> bool:
    if remark.kind == "acceptance":
        # A hint whose mention is gone settles nothing: guessing another could close the wrong concern.
        return bool(heard) and not remark.doubtful and not remark.about
    is_ruled_new = remark.about == remark.span  # by a hosted model, which was shown the others
    return (
        bool(heard) and not is_ruled_new and not any(groups.together(remark, each) for each in heard.values())
    )


def _hinted(remark: Evidence, heard: Mapping[str, Evidence]) -> list[Link]:
    """What a hosted model said that an acceptance settles."""
    if remark.kind != "acceptance" or remark.doubtful or not remark.about:
        return []
    about = best_match(remark.about, heard.values())
    return [Link(remark=remark.id, about=about.id, chance=1, sure=True)] if about else []


def _pairs(refusals: Sequence[Refusal], spoken: Sequence[Evidence]) -> list[_Pair]:
    """What each refusal points at in the readings of today."""
    of_kind = {kind: [each for each in spoken if each.kind == kind] for kind in ("objection", "acceptance")}
    pairs = [
        (same_words(r.remark, of_kind[r.kind]), same_words(r.about, of_kind["objection"])) for r in refusals
    ]
    return [(remark, about) for remark, about in pairs if remark and about]


def _is_outweighed(remark: Evidence, acceptances: Sequence[Evidence]) -> bool:
    """A colleague's faint remark does not undo an acceptance that was given on the same call."""
    is_just_settled = any(each.call == remark.call and each.person != remark.person for each in acceptances)
    return is_just_settled and remark.confidence < LIKELY


def _attach_replies(
    replies: Sequence[Evidence],
    mentions: Sequence[Evidence],
    acceptances: Sequence[Evidence],
    responses: dict[str, list[Evidence]],
) -> None:
    by_call, settled_by = defaultdict(list), defaultdict(list)
    for each in (*mentions, *acceptances):
        by_call[each.call].append(each)
    for group in responses.values():
        for span in {acceptance.span for acceptance in group}:
            settled_by[span].append(group)
    for reply in replies:
        subject = best_match(reply.about, by_call[reply.about.call_id]) if reply.about else None
        if subject is None:
            continue
        if subject.kind == "objection":
            responses[subject.id].append(reply)
        for group in settled_by[subject.span]:
            group.append(reply)
