"""Picks out the rivals that a buyer names."""

import re
from collections.abc import Iterator, Sequence

from deal_agent.reader.labels import ACCEPT, CATEGORIES, OBJECTION
from deal_agent.reader.lexicon import names
from deal_agent.reader.ngrams import words_of
from deal_agent.reader.scoring import Scored
from memory import Call, Observation, Span

_COMPETITOR = CATEGORIES.index("competitor")
_LOOK_BACK = 40  # characters

# Words that mark a vendor wherever they stand, and words that do so only while rivals are the subject.
_SHOPPING = re.compile(
    r"\b(?:evaluating|trial(?:l?ing)|(?:quote|bid|demo|proposal) from|also (?:looking at|talking to)"
    r"|(?:cheaper|dearer|expensive) than|switching from|renew(?:ing)? with) $",
    re.IGNORECASE,
)
_QUOTING = re.compile(r" (?:has |have )?(?:quoted|offered|undercut|(?:is|are) (?:bidding|offering))\b")
_PLACE = re.compile(r"\b(?:in|near|our|my|across|top of) $", re.IGNORECASE)
_LISTED = re.compile(r",? (?:and |or )?")
_OFFERS = (" quote", " bid", " offer", " trial", " proposal", " contract", " renewal", " demo", " rep")
_NOT_VENDORS = frozenset("ceo cfo cio ciso coo cto vp hr ai api crm erp rfp roi sso uk us eu".split())


def rivals(call: Call, scored: Sequence[Scored]) -> Iterator[Observation]:
    ours = {
        word
        for speaker in call.speakers.values()
        for word in words_of(f"{speaker.name} {speaker.person} {speaker.company or ''}")
    }
    for each in scored:
        span = Span(call.id, *each.sentence)
        weighing = each.kind in (OBJECTION, ACCEPT) and int(each.categories.argmax()) == _COMPETITOR
        for name in dict.fromkeys(_vendors(call.text(span), weighing)):
            if not (ours | _NOT_VENDORS).issuperset(words_of(name)):
                yield Observation("competitor", span, name, "competitor")


def _vendors(text: str, weighing: bool) -> Iterator[str]:
    last_end = None
    for start, end in names(text):
        before = text[max(0, start - _LOOK_BACK) : start]
        listed = last_end is not None and _LISTED.fullmatch(text, last_end, start)
        described = before.lower().endswith("the ") and not text.startswith(_OFFERS, end)
        named = weighing and not _PLACE.search(before) and not described
        if named or listed or _SHOPPING.search(before) or _QUOTING.match(text, end):
            last_end = end
            yield text[start:end]
