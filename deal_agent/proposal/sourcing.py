"""Finds what each block of a person's proposal rests on, and which objections it speaks to."""

import re
from collections.abc import Iterator, Sequence

from deal_agent.critic import Source, wording
from deal_agent.critic.tracing import figures_in, same_figure
from deal_agent.proposal.composer import compose
from deal_agent.proposal.document import Block
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.passages import write_locally
from deal_agent.proposal.topics import Topic
from memory.readings import quote_from

_CLOSEST = 3
_SHARE_OF_A_FACT, _SHARE_OF_A_CONCERN = 0.5, 0.3
_ARRANGEMENTS = re.compile(
    r"""\b(?:dated?|valid|expires?|draft|follows|call|calls|meet(?:ing)?\ (?:on|with|you)|conversations?|reply
    |answer(?:ed)?|confirm|come\ back|get\ back|follow\ up|look\ forward|happy\ to|regards)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_DELIVERY = re.compile(r"\b(?:live|deliver\w*|launch\w*|complet\w+|finish\w*|ready)\b", re.IGNORECASE)


class Sourcing:
    def __init__(self, dossier: Dossier) -> None:
        self._dossier = dossier
        composition = compose(dossier, write_locally(dossier))
        self.sources = {source.id: source for source in _turns(dossier)} | composition.sources
        self._stems = {source.id: wording.stems(source.text) for source in self.sources.values()}
        # Most files are our own export, edited, and its unedited sentences are known.
        self._known = {
            wording.plain(sentence): block
            for block in composition.document.blocks
            if block.audience != "internal"
            for sentence in wording.sentences(f"{block.lead or ''}\n{block.text}")
        }

    def cite(self, block: Block) -> Block:
        if block.voice == "quote":
            words = wording.plain(block.text)
            holders = [each.id for each in self.sources.values() if words in wording.plain(each.text)]
            # A quote in a list is an open point, which has an owner; one alone answers nothing.
            is_listed = block.kind != "quote"
            listed = [
                t.id for t in self._dossier.topics if is_listed and any(m.id in holders for m in t.said)
            ]
            return block.model_copy(update={"sources": tuple(holders[-2:]), "covers": tuple(listed)})
        cited = [each for sentence in self._claims(block) for each in self._sources_of(sentence)]
        covers = [t.id for t in self._dossier.topics if t.kind == "open" and self._covers(block, t)]
        return block.model_copy(update={"sources": tuple(dict.fromkeys(cited)), "covers": tuple(covers)})

    def for_the_critic(self, block: Block) -> Block:
        """Without the sentences that claim nothing. A heading's capitals do not make names."""
        if block.voice == "quote":
            return block
        claims = self._claims(block)
        amounts = [
            each for each in figures_in(block.text, self._dossier.today) if each.kind in ("money", "percent")
        ]
        asserts = amounts or wording.standards(block.text) or wording.concessions(block.text)
        if not claims or (
            block.kind in ("heading", "columns") and not (asserts and wording.commits(block.text))
        ):
            return block.model_copy(update={"voice": "label"})
        text = "\n".join(claims)
        return block.model_copy(update={"text": text.capitalize() if block.kind == "heading" else text})

    def _claims(self, block: Block) -> list[str]:
        return [sentence for sentence in wording.sentences(block.text) if not self._claims_nothing(sentence)]

    def _claims_nothing(self, sentence: str) -> bool:
        """Our own fixed wording, or the writer's arrangements: when it is dated, and who will call when."""
        words, dossier = wording.plain(sentence), self._dossier
        if (known := self._known.get(words)) and (
            known.voice in ("label", "quote") or known.lead == sentence[:-1]
        ):
            return True
        stated = figures_in(sentence, dossier.today)
        if any(figure.kind in ("money", "percent") for figure in stated) or dossier.discretion.rival_in(
            sentence
        ):
            return False
        if wording.standards(sentence) or wording.concessions(sentence) or _DELIVERY.search(sentence):
            return False
        is_bare_date = bool(stated) and wording.plain(stated[0].text) == words and stated[0].kind == "date"
        is_about_arrangements = _ARRANGEMENTS.search(sentence) and not wording.provides(sentence)
        return is_bare_date or (bool(is_about_arrangements) and not dossier.discretion.confides(sentence))

    def _sources_of(self, sentence: str) -> Sequence[str]:
        if known := self._known.get(wording.plain(sentence)):
            return known.sources
        subject = wording.subject(sentence) - wording.stems(" ".join(self._dossier.names))
        stated, named = figures_in(sentence, self._dossier.today), wording.standards(sentence).keys()
        names = {name.casefold() for name in wording.names(sentence)}

        def closeness(source: Source) -> int:
            shared = len(subject & self._stems[source.id])
            shared += len(named & wording.standards(source.text).keys())
            shared += len(names & set(wording.plain(source.text).split())) if names else 0
            # The same amount in a source about something else is a coincidence.
            if shared or not subject or source.kind == "figure":
                given = figures_in(source.text, source.date or self._dossier.today)
                shared += 3 * sum(any(same_figure(each, other) for other in given) for each in stated)
            return shared

        ranked = sorted(((closeness(s), s) for s in self.sources.values()), key=lambda pair: -pair[0])
        related = [source for score, source in ranked if score and not source.internal]
        approved = [source.id for source in related if source.kind in ("fact", "figure")]
        return [
            *approved[:_CLOSEST],
            *[source.id for source in related if source.kind == "evidence"][:_CLOSEST],
        ]

    def _covers(self, block: Block, topic: Topic) -> bool:
        if block.kind in ("heading", "columns"):
            return False
        spoken = {each.id for each in topic.said}
        for sentence in wording.sentences(block.text):
            known = self._known.get(wording.plain(sentence))
            if known and known.kind != "quote" and spoken & set(known.sources):
                return True
        words = wording.stems(block.text)
        facts = [(wording.subject(fact.text), _SHARE_OF_A_FACT) for fact in topic.match.facts[:1]]
        quotes = [(wording.subject(quote), _SHARE_OF_A_CONCERN) for quote in topic.match.concern.quotes]
        if any(len(words & about) >= max(2, share * len(about)) for about, share in (*facts, *quotes)):
            return True
        named = wording.standards(topic.match.concern.text).keys()
        is_figure = topic.category in ("price", "timeline") and any(
            figure.kind == ("money" if topic.category == "price" else "duration")
            for figure in figures_in(block.text, self._dossier.today)
        )
        return is_figure or (bool(named) and named <= wording.standards(block.text).keys())


def _turns(dossier: Dossier) -> Iterator[Source]:
    """A person may draw on anything that was said, and not only on what the reader picked out."""
    outdated = {(m.call, m.turn) for o in dossier.state.objections for m in o.mentions if m.superseded}
    for call in dossier.state.calls:
        for turn in range(len(call.turns)):
            said = quote_from(call, call.whole_turn(turn))
            yield Source.quoting(said.model_copy(update={"superseded": (call.id, turn) in outdated}))
