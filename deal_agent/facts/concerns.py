"""An objection or a stated need, as something that facts can answer."""

import datetime as dt
from dataclasses import dataclass, field, replace
from typing import Self

from deal_agent.reader.sentences import split_sentences
from memory import Category, DealState, Evidence, Objection

_ENOUGH_WORDS = 22


@dataclass(frozen=True)
class Concern:
    id: str
    category: Category | None
    """None for a need."""
    quotes: tuple[str, ...]
    """The buyer's words, oldest first, without those whose figure was later changed."""
    said_on: dt.date
    """When it was last voiced."""
    summary: str = ""
    aliases: tuple[str, ...] = ()
    states_a_term: bool = False
    """It gives a budget or a deadline, which the price or the schedule answers."""
    context: tuple[str, ...] = ()
    """Superseded quotes and the seller's replies. They help to find the subject, and prove nothing."""
    vectors: tuple[bytes, ...] = field(default=(), repr=False)
    """What the reader stored with each mention."""
    passages: tuple[str, ...] = field(default=(), repr=False)
    """Each quote with the sentences that lead up to it. "I won't sign that" has its subject only in them."""

    @classmethod
    def of(cls, source: Objection | Evidence, state: DealState | None = None) -> Self:
        mentions = source.mentions if isinstance(source, Objection) else (source,)
        history = source.history if isinstance(source, Objection) else ()
        current = [mention for mention in mentions if not mention.superseded] or list(mentions)
        # An objection that a rep added without a quote has only its summary and its history.
        added_on = history[0].date if history else dt.date.min
        replies = [step.evidence.quote for step in history if step.step == "answered" and step.evidence]
        return cls(
            id=source.id,
            category=source.category,
            quotes=tuple(each.quote for each in current) or (source.summary,),
            said_on=current[-1].date if current else added_on,
            summary=source.summary,
            aliases=source.aliases if isinstance(source, Objection) else (),
            states_a_term=any(each.limit for each in mentions),
            context=(*(each.quote for each in mentions if each not in current), *replies),
            vectors=tuple(each.vector for each in mentions if each.vector),
            passages=tuple(_passage(each, state) for each in current) if state else (),
        )

    def in_full(self) -> Self:
        """For finding and reading its facts. A figure that is demanded is only ever taken from a quote."""
        return replace(self, quotes=self.passages or self.quotes)

    @property
    def text(self) -> str:
        return " ".join(self.quotes)


def _passage(said: Evidence, state: DealState) -> str:
    """It stays within the turn and stops short of any other concern, whose answer is no answer to this."""
    others = (e for e in state.evidence if (e.call, e.turn) == (said.call, said.turn) and e.kind != "pain")
    free_from = max((each.end for each in others if each.start < said.start), default=0)
    before, passage = state.call(said.call).turns[said.turn].text[free_from : said.start], said.quote
    for start, end in reversed(split_sentences(before)):
        if len(passage.split()) < _ENOUGH_WORDS:
            passage = f"{before[start:end]} {passage}"
    return passage
