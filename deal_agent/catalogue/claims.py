"""Parts a sentence into claims: each a sum or a percentage, with the words and figures that are its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from deal_agent.catalogue.basis import Band, band_in, tidied
from deal_agent.catalogue.features import Meaning, SpanKind
from deal_agent.catalogue.meanings import Guess, meaning_of, remark_in, span_of
from deal_agent.catalogue.sums import Notation, sums_in
from deal_agent.catalogue.tokens import FigureType, Token, tokens_of
from deal_agent.catalogue.vocabulary import content_words
from deal_agent.text.prose import printed_sentences

CHARGES: tuple[Meaning, ...] = ("price", "required", "overage", "guide", "of theirs")
HARMLESS: tuple[Meaning, ...] = ("nothing", "penalty", "internal", "limit")
SURE = 0.7
"""Below this chance, a reading is put to a person."""
PLAINLY = 0.85
"""What it takes to change or drop words that a table gives."""

_MAY_BE_A_RULE = 0.4
_MAY_MEAN_NOTHING = 0.1
_AN_ASIDE = re.compile(r" \([^()%]+\)")
_JOINT = re.compile(
    r"[,;] (?:(?:and|or|plus|then|but) )?| (?:and|or|plus|then|but|[+/]) (?!more|above|over|longer)"
)


@dataclass(frozen=True)
class Figure:
    token: Token
    place: int
    meaning: Guess[Meaning]

    @property
    def is_money(self) -> bool:
        return self.token.type in ("sum", "percent")

    @property
    def means(self) -> Meaning:
        """Most counts in a sheet mean nothing for a price, so that any other reading must be the likelier."""
        best = self.meaning.best
        is_plain = self.is_money or self.meaning.chance(best) > (SURE if best == "rule" else 0.5)
        return (
            best if is_plain else "rule" if self.meaning.chance("nothing") < _MAY_MEAN_NOTHING else "nothing"
        )

    @property
    def leads(self) -> bool:
        """Whether it makes a claim, and does not only qualify one."""
        if self.token.type == "free":
            return not self.meaning.is_("nothing")
        return self.is_money and not self.meaning.is_("minimum", "threshold", "tax rate")


@dataclass(frozen=True)
class Claim:
    text: str
    """The whole sentence."""
    tokens: tuple[Token, ...]
    start: int
    end: int
    figure: Figure | None
    """None for words that give no sum or percentage of their own, such as "Minimum 10 users"."""
    details: tuple[Figure, ...]

    @property
    def words(self) -> str:
        return tidied(self.text[self.start : self.end])

    @property
    def before(self) -> str:
        return self.text[self.start : self.figure.token.start if self.figure else self.end]

    @property
    def after(self) -> str:
        return self.text[self.figure.token.end : self.end] if self.figure else ""

    def chance(self, *meanings: Meaning) -> float:
        return self.figure.meaning.chance(*meanings) if self.figure else 0.0

    def said(self, kind: SpanKind) -> str:
        """The words that name what it is for, or what it is a part of; empty where none do."""
        span = self._span(kind)
        if not span:
            return ""
        start, end = self.tokens[span.start].start, self.tokens[span.stop - 1].end
        if kind == "name" and (aside := _AN_ASIDE.match(self.text, end, self.end)) and not sums_in(aside[0]):
            end = aside.end()
        return self.text[start:end]

    def may_say(self, kind: SpanKind) -> bool:
        return self._span(kind) != range(0)

    def runs_on(self, kind: SpanKind) -> bool:
        """Whether a word that may narrow them follows those words, as in "everything billed monthly"."""
        following = self.tokens[span.stop :][:1] if (span := self._span(kind)) else ()
        is_last = bool(span and self.figure and span.start > self.figure.place)
        return is_last and any(not each.type and content_words(each.text) - {"only"} for each in following)

    def _span(self, kind: SpanKind) -> range | None:
        # One scope may serve a whole sentence, but a name serves one sum.
        own = range(self.start, self.end) if kind == "name" else range(len(self.text))
        return span_of(kind, self.tokens, self.figure.place if self.figure else len(self.tokens), own)

    def all(self, meaning: Meaning, *types: FigureType) -> list[Token]:
        found = (each for each in self.details if each.means == meaning)
        return [each.token for each in found if not types or each.token.type in types]

    def first(self, meaning: Meaning, *types: FigureType) -> Token | None:
        return next(iter(self.all(meaning, *types)), None)

    def noun_after(self, count: Token) -> str:
        following = [each for each in self.tokens if each.start >= count.end and each.text not in "-+"]
        return following[0].text if following and following[0].text.isalpha() else ""

    def band(self, type_: FigureType, notation: Notation) -> Band | None:
        """From its thresholds, however their numbers are written."""
        if not (bounds := self.all("threshold", type_)):
            return None
        lead = " ".join(self.text[self.start : bounds[0].start].split()[-2:])
        words = f"{lead} "
        for bound, following in zip(bounds, [*bounds[1:], None], strict=True):
            number = notation.read(bound.sum)[0] if bound.sum else bound.value
            words += f"{int(number)}{self.text[bound.end : following.start if following else self.end]}"
        return replace(band_in(words) or Band(low=bounds[0].value or None), rest="")


def states_a_rule(claim: Claim, least: float = _MAY_BE_A_RULE) -> bool:
    """Whether words with no figure that was read still change a price, as "A fuel surcharge applies" does."""
    is_read = any(each.means != "nothing" for each in claim.details)
    return not is_read and remark_in(claim.words).chance("rule") > least


def sentences_of(text: str) -> list[str]:
    """A question stays with its answer, which alone would not say what its sum is for."""
    sentences: list[str] = []
    for piece in printed_sentences(text):
        if sentences and sentences[-1].endswith("?"):
            sentences[-1] += f" {piece}"
        else:
            sentences.append(piece)
    return sentences


@lru_cache(maxsize=4096)
def claims_in(text: str, *, start: int = 0, bare: bool = False) -> tuple[Claim, ...]:
    """What comes before `start` is only context. With `bare`, a sum needs no currency."""
    tokens = tokens_of(text, bare=bare)
    figures = [
        Figure(token, place, meaning_of(tokens, place))
        for place, token in enumerate(tokens)
        if token.type and token.start >= start
    ]
    leading = [each for each in figures if each.leads]
    cuts = [(start, start), *(_joint(text, figures, *pair) for pair in pairwise(leading)), (len(text), 0)]
    heads: Sequence[Figure | None] = leading or (None,)
    return tuple(
        Claim(
            text,
            tokens,
            opens,
            closes,
            figure,
            tuple(each for each in figures if not each.leads and opens <= each.token.start < closes),
        )
        for figure, ((_, opens), (closes, _)) in zip(heads, pairwise(cuts), strict=True)
    )


def _joint(text: str, figures: Sequence[Figure], first: Figure, second: Figure) -> tuple[int, int]:
    """Where the first's words end, and the second's start."""
    joints = list(_JOINT.finditer(text, first.token.end, second.token.start))
    if not joints:
        return second.token.start, second.token.start
    thresholds = [each.place for each in figures if each.means == "threshold"]
    conditions_lead = thresholds and thresholds[0] < next(each.place for each in figures if each.leads)
    firm = [each for each in joints if each[0].startswith(";")] or [
        e for e in joints if len(e[0]) > 2 and "," in e[0]
    ]
    return (firm[-1] if firm else joints[0] if conditions_lead else joints[-1]).span()
