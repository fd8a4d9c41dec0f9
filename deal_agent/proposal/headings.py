"""Names a concern for the customer. A name comes from a person, a fixed list or the seller's own sheet."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING

from deal_agent.facts.sections import subject_of
from deal_agent.proposal.edits import Edit, heading_key
from deal_agent.proposal.topics import Topic
from deal_agent.reader.headings import topic_of
from memory import Category
from memory.facts import Fact
from memory.search.words import terms

if TYPE_CHECKING:
    from deal_agent.reader.arrays import Floats
    from deal_agent.reader.embedding import Embedder

AREAS: dict[Category | None, str] = {
    "technical": "Technical fit",
    "security": "Security and compliance",
    "adoption": "Roll-out and adoption",
    "timeline": "Timing",
    "trust": "Track record and support",
    "legal": "Contract terms",
    "price": "Cost",
    "competitor": "Comparing your options",
    "authority": "Your approval process",
    None: "Capabilities",
}
"""Headings that give nothing away, in the order that a proposal takes them."""

LONGEST_HEADING = 6  # words
# Each would tell a reader something about the buyer, and not about what they need.
_TELLING = ("Budget", "Competing priorities", "Team buy-in", "Past experience", "Staffing the roll-out")
_NEVER_NAMED = ("competitor", "authority")
_NEAR_AN_ANSWER, _NEAR_A_REMARK, _PLAINLY = 0.36, 0.47, 0.48
_FACTS_OF_A_SUBJECT = 3


def heading_for(
    topic: Topic,
    facts: Sequence[Fact],
    edits: Mapping[str, Edit] | None = None,
    embedders: Sequence["Embedder"] = (),
) -> str:
    """`facts` are those that the customer reads under it."""
    if typed := typed_heading(topic, edits or {}):
        return typed
    if topic.category in _NEVER_NAMED:
        return AREAS[topic.category]
    words, answer = " ".join(topic.match.concern.quotes) or topic.words, facts[0] if facts else None
    if embedders:
        stock = _nearest(words, answer, embedders)
    else:
        stock = topic_of(words, topic.category, answer=answer.text if answer else "")
    return (None if stock in _TELLING else stock) or (answer and subject_of(answer)) or AREAS[topic.category]


def is_vague(heading: str, topic: Topic, sheet: Sequence[Fact]) -> bool:
    """It names a whole area, or a long section of the sheet, and not for the sake of discretion."""
    under_it = () if heading in _stock() else [fact for fact in sheet if subject_of(fact) == heading]
    is_broad = heading in AREAS.values() or len(under_it) > _FACTS_OF_A_SUBJECT
    return is_broad and topic.category not in _NEVER_NAMED


def plainly_under(heading: str, facts: Sequence[Fact], embedders: Sequence["Embedder"]) -> list[Fact]:
    """Those that are close to this stock heading, and closer to no other."""
    if not (facts and embedders):
        return []
    each = [embedder.embed([fact.text for fact in facts]) @ _embedded(embedder).T for embedder in embedders]
    rows, wanted = sum(each[1:], each[0]) / len(each), list(_stock()).index(heading)
    return [f for f, row in zip(facts, rows, strict=True) if row.argmax() == wanted and row.max() >= _PLAINLY]


def is_stock(heading: str) -> bool:
    return heading in _stock() or heading in AREAS.values()


@cache
def stock_terms() -> frozenset[str]:
    """The words that requirements are commonly named with. They say nothing of any buyer."""
    return frozenset(terms(" ".join([*_stock(), *_stock().values(), *AREAS.values()])))


def typed_heading(topic: Topic, edits: Mapping[str, Edit]) -> str | None:
    keys = map(heading_key, (topic.id, *topic.match.concern.aliases))
    if named := next((edits[key].text for key in keys if key in edits), None):
        return named
    objection = topic.objection
    if objection is None or not any(step.step == "edited" for step in objection.history):
        return None
    readers = {step.evidence.summary for step in objection.history if step.evidence}
    is_typed = objection.summary not in readers and len(objection.summary.split()) <= LONGEST_HEADING
    return objection.summary.rstrip(".") if is_typed else None


def _nearest(words: str, answer: Fact | None, embedders: Sequence["Embedder"]) -> str | None:
    """The answer counts twice, since a heading that is marked as met must be true of it."""
    texts = [words, *([answer.text] * 2 if answer else [])]
    each = [_closeness(embedder, text) for embedder in embedders for text in texts]
    closeness = sum(each[1:], each[0]) / len(each)
    is_near = closeness.max() >= (_NEAR_AN_ANSWER if answer else _NEAR_A_REMARK)
    return list(_stock())[int(closeness.argmax())] if is_near else None


@lru_cache(maxsize=1024)
def _closeness(embedder: "Embedder", text: str) -> "Floats":
    closeness: Floats = _embedded(embedder) @ embedder.embed([text])[0]
    return closeness


@cache
def _embedded(embedder: "Embedder") -> "Floats":
    return embedder.embed([f"{heading}. {statement}" for heading, statement in _stock().items()])


@cache
def _stock() -> dict[str, str]:
    return tomllib.loads((files(__package__) / "headings.toml").read_text(encoding="utf-8"))
