"""Whether each sentence that a drafter wrote follows from the facts that it was given.

Figures, names and certifications can be traced by code. A promise in plain words takes a model to see.
"""

from collections.abc import Iterator

from deal_agent.critic import Reason
from deal_agent.critic.tracing import excerpt
from deal_agent.proposal.hosted.passages import Passage
from deal_agent.proposal.hosted.wordings import Wording
from deal_agent.text import assertions
from deal_agent.text.prose import content_stems, plain_words, sentences_of
from deal_agent.workspace import Workspace

# The model is seldom unsure. A loose paraphrase can score low, and an invention scores next to nothing.
UNSOURCED, FAITHFUL = 0.03, 0.5
_UNJUDGED = (
    "Without the inference model, code cannot tell whether a model's words promise more than the facts."
)


class Support:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def faithful(self, passage: Passage, wording: Wording) -> list[str]:
        """The sentences that say what their facts say, in whatever words."""
        return [sentence for sentence, chance in self._chances(passage, wording) if (chance or 0) >= FAITHFUL]

    def faults(self, passage: Passage, wording: Wording, claim: str) -> Iterator[Reason]:
        if self._workspace.entailment is None:
            yield Reason(check="promise", severity="note", message=_UNJUDGED)
            return
        for sentence, chance in self._chances(passage, wording):
            # No fact says what is missing from it, and a shortfall has to be admitted all the same.
            admits = passage.verdict not in (None, "meets") and assertions.only_admits(sentence)
            if chance is None:
                message = f"{excerpt(sentence)} and its fact are too long to compare here; read it with care."
                yield Reason(check="promise", severity="note", message=message, claim=claim)
            elif chance < UNSOURCED and not admits:
                message = f"{excerpt(sentence)} says more than its facts do."
                yield Reason(check="promise", severity="revise", message=message, claim=claim)

    def _chances(self, passage: Passage, wording: Wording) -> Iterator[tuple[str, float | None]]:
        facts = [text for key, text in passage.facts.items() if key in wording.rests_on]
        heard = [f"You told us: “{said.quote}”" for said in passage.quotes]
        for sentence in sentences_of(wording.text):
            if plain_words(sentence) in plain_words(" ".join(facts)):
                continue
            grounds = [*facts, *(heard if assertions.attributes(sentence) else ())]
            yield sentence, self._chance(grounds, sentence)

    def _chance(self, grounds: list[str], sentence: str) -> float | None:
        """On as many of the grounds as the model can read at once, the nearest first."""
        nearest = sorted(grounds, key=lambda each: -len(content_stems(each) & content_stems(sentence)))
        while nearest and (model := self._workspace.entailment):
            chance = model.chance(" ".join(each for each in grounds if each in nearest), sentence)
            if chance is not None:
                return chance
            nearest.pop()
        return None
