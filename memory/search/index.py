"""The turns of one or more deals, laid out in the order spoken so that a search is a few array sums."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from memory.model import Call, Category, Evidence, Speaker
from memory.readings import quote_from
from memory.search.keywords import Keywords, Scores
from memory.search.people import Roster
from memory.search.vectors import Meanings
from memory.search.words import terms


class Index:
    def __init__(
        self,
        calls: Sequence[Call],
        evidence: Sequence[Evidence],
        categories: Mapping[tuple[str, int], set[Category]],
        meanings: Meanings | None,
    ) -> None:
        """`categories` holds those of the objections that each turn voices or settles."""
        self.calls = calls
        self.meanings = meanings
        self.turns = [(call, turn) for call in calls for turn in range(len(call.turns))]
        self.position = {(call.id, turn): position for position, (call, turn) in enumerate(self.turns)}
        self.call_of = np.repeat(np.arange(len(calls)), [len(call.turns) for call in calls])

        texts = [call.turns[turn].text for call, turn in self.turns]
        documents = [terms(text) for text in texts]
        self.keywords = Keywords(documents)
        self.lengths = np.array([len(document) for document in documents], dtype=np.float64)
        self.asks = np.array(["?" in text[-120:] for text in texts], dtype=np.float64)

        self._spoken_by: dict[Speaker, list[int]] = defaultdict(list)
        for position, (call, turn) in enumerate(self.turns):
            if speaker := call.speaker_of(turn):
                self._spoken_by[speaker].append(position)
        in_lower_case = {word.strip(".,?!") for text in texts for word in text.split() if word.islower()}
        self.roster = Roster(self._spoken_by, in_lower_case)

        self.categories = {self.position[place]: found for place, found in categories.items()}
        self.rivals: dict[str, list[int]] = defaultdict(list)
        for each in evidence:
            if each.kind == "competitor" and each.summary:
                self.rivals[each.summary].append(self.position[each.call, each.turn])

    @property
    def speakers(self) -> Collection[Speaker]:
        return self._spoken_by.keys()

    def marked(self, positions: Sequence[int]) -> Scores:
        scores = np.zeros(len(self.turns))
        scores[list(positions)] = 1
        return scores

    def spoken_by(self, speakers: Collection[Speaker]) -> Scores:
        return self.marked([position for speaker in speakers for position in self._spoken_by[speaker]])

    def shifted(self, scores: Scores, by: int) -> Scores:
        """Each turn's share is the score of the turn `by` before it, in the same call."""
        same_call = np.roll(self.call_of, by) == self.call_of
        same_call[slice(by) if by > 0 else slice(by, None)] = False
        return np.asarray(np.roll(scores, by) * same_call)

    def best_in_call(self, scores: Scores) -> Scores:
        best = np.zeros(len(self.calls))
        np.maximum.at(best, self.call_of, scores)
        return best[self.call_of]

    def quote(self, position: int) -> Evidence:
        call, turn = self.turns[position]
        return quote_from(call, call.whole_turn(turn))
