"""The turns of one or more deals, laid out in the order spoken so that a search is a few array sums."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from memory.model import Category, Evidence, Objection, Speaker
from memory.readings import quote_from
from memory.search.keywords import Keywords, Scores
from memory.search.people import Roster
from memory.search.vectors import Meanings
from memory.search.words import terms
from memory.state import DealState


class Index:
    def __init__(self, states: Sequence[DealState], meanings: Meanings | None) -> None:
        self.states = tuple(states)
        self.calls = calls = [call for state in states for call in state.calls]
        self.meanings = meanings
        self.turns = [(call, turn) for call in calls for turn in range(len(call.turns))]
        self.position = {(call.id, turn): position for position, (call, turn) in enumerate(self.turns)}
        self.call_of = np.repeat(np.arange(len(calls)), [len(call.turns) for call in calls])
        self._first_turns = [self.position[call.id, 0] for call in calls]

        texts = [call.turns[turn].text for call, turn in self.turns]
        documents = [terms(text) for text in texts]
        self.lengths = np.array([len(document) for document in documents], dtype=np.float64)
        self.categories: dict[int, set[Category]] = defaultdict(set)
        for objection, said in _objections_voiced_or_settled(states):
            position = self.position[said.call, said.turn]
            self.categories[position].add(objection.category)
            # A heading often has the word that the buyer never used: "residency" for "stay in the EU".
            documents[position] += set(terms(objection.summary)).difference(documents[position])
        self.keywords = Keywords(documents)
        self.asks = np.array(["?" in text[-120:] for text in texts], dtype=np.float64)

        spoken_by: dict[Speaker, list[int]] = defaultdict(list)
        for position, (call, turn) in enumerate(self.turns):
            if speaker := call.speaker_of(turn):
                spoken_by[speaker].append(position)
        self._spoken_by = {speaker: np.array(positions) for speaker, positions in spoken_by.items()}
        in_lower_case = {word.strip(".,?!") for text in texts for word in text.split() if word.islower()}
        self.roster = Roster(self._spoken_by, in_lower_case)

        self.rivals: dict[str, list[int]] = defaultdict(list)
        for each in (each for state in states for each in state.observed("competitor")):
            self.rivals[each.summary].append(self.position[each.call, each.turn])

    @property
    def speakers(self) -> Collection[Speaker]:
        return self._spoken_by.keys()

    def marked(self, positions: Sequence[int]) -> Scores:
        scores = np.zeros(len(self.turns))
        scores[list(positions)] = 1
        return scores

    def spoken_by(self, speakers: Collection[Speaker]) -> Scores:
        scores = np.zeros(len(self.turns))
        for speaker in speakers:
            scores[self._spoken_by[speaker]] = 1
        return scores

    def shifted(self, scores: Scores, by: int) -> Scores:
        """Each turn's share is the score of the turn `by` before it, in the same call."""
        moved = np.zeros_like(scores)
        to, source = (slice(by, None), slice(-by)) if by > 0 else (slice(by), slice(-by, None))
        moved[to] = scores[source] * (self.call_of[to] == self.call_of[source])
        return moved

    def best_in_call(self, scores: Scores) -> Scores:
        return np.asarray(np.maximum.reduceat(scores, self._first_turns)[self.call_of])

    def quote(self, position: int) -> Evidence:
        call, turn = self.turns[position]
        return quote_from(call, call.whole_turn(turn))


def _objections_voiced_or_settled(states: Sequence[DealState]) -> Iterator[tuple[Objection, Evidence]]:
    for objection in (objection for state in states for objection in state.objections):
        for step in objection.history if objection.status != "dismissed" else ():
            if step.evidence and step.step != "answered":
                yield objection, step.evidence
