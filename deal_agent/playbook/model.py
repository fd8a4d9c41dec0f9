"""Episodes, rules, and how a rule bears on a deal."""

import datetime as dt
from decimal import Decimal
from typing import Literal, Self

from pydantic import computed_field, model_validator

from deal_agent.todos import Todo
from memory import Category, Evidence, Record
from routing import JobReport

Subject = Literal["discount", "sum off", "payment", "term", "lead time"]
Comparison = Literal["at most", "below", "at least", "above"]
RuleKind = Literal["limit", "avoid", "omit", "mention", "order", "answer", "tactic", "guidance"]
"""
limit     a bound on a commercial term
avoid     words or a claim that we do not make; an honest denial is fine
omit      a subject that we do not bring up at all
mention   something to bring up, always or on a concern
order     the kinds of concern that come first
answer    what a person once answered to a concern
tactic    what settled an objection
guidance  anything else, which only a hosted drafter and critic can follow
"""
EpisodeKind = Literal[
    "feedback", "decision", "override", "verdict", "answer", "withdrawn", "resolved", "reopened", "outcome"
]
Effect = Literal["taught", "strengthened", "extended", "weakened", "approved", "edited", "retired"]
RuleStatus = Literal["active", "proposed", "weakened", "retired"]
"""A rule is active if a person gave or approved it, and proposed if it was inferred."""
Grade = Literal["ACT", "ACT_AND_FLAG", "ASK_HUMAN"]
Outcome = Literal["applied", "already met", "passed on", "not applied"]
"""What code cannot read of an instruction is passed on to a hosted drafter, if there is one."""

UNITS: dict[Subject, str] = {
    "discount": "percent",
    "sum off": "money",
    "payment": "days",
    "term": "months",
    "lead time": "days",
}


class Limit(Record):
    subject: Subject
    comparison: Comparison
    value: Decimal | None
    """None allows nothing, as in "never promise a go-live date"."""
    under_months: int | None = None
    """It holds only for contracts shorter than this."""
    items: tuple[str, ...] = ()
    """The names of the items that a limit on discounts is for; with none, all."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def unit(self) -> str:
        return UNITS[self.subject]

    @property
    def is_ceiling(self) -> bool:
        return self.comparison in ("at most", "below")

    def holds_for(self, months: int) -> bool:
        return self.under_months is None or months < self.under_months

    def allows(self, value: Decimal | int) -> bool:
        if self.value is None:
            return False
        if value == self.value:
            return self.comparison in ("at most", "at least")
        return (value < self.value) == self.is_ceiling


class Form(Record):
    """What a rule says."""

    kind: RuleKind
    text: str
    limit: Limit | None = None
    phrase: str = ""
    """What to avoid or mention, or the answer."""
    instead: str = ""
    """The words to use in place of `phrase`."""
    triggers: tuple[str, ...] = ()
    """The concerns that it is for; with none, it is for every proposal."""
    category: Category | None = None
    meets: bool = True
    """False for an answer that is an honest no."""
    in_part: bool = False
    """That no comes with the nearest thing that we do offer."""
    left_out: bool = False
    """The answer is to tell the customer nothing."""
    condition: str = ""
    """Words that narrow it, which code cannot check."""
    topics: tuple[Category, ...] = ()
    """The kinds of concern to lead with, in order."""
    deal_id: str | None = None
    """The one deal that it holds for."""
    needs_approval: bool = False
    """It is a reader's suggestion, or one deal's answer, so no draft follows it until a person approves."""

    @model_validator(mode="after")
    def _a_limit_has_its_bound(self) -> Self:
        if (self.kind == "limit") != (self.limit is not None):
            raise ValueError("a limit, and nothing else, has a bound")
        return self


class Episode(Record):
    id: str
    kind: EpisodeKind
    date: dt.date
    text: str
    deal: str | None = None
    deal_id: str | None = None
    by: str | None = None
    about: str | None = None
    """The id of the objection, proposal or fact concerned."""
    category: Category | None = None
    evidence: tuple[Evidence, ...] = ()
    """The words from calls, which never leave the episode."""
    facts: tuple[str, ...] = ()
    """The ids of the facts that were chosen as an answer."""
    value: Decimal | None = None
    """What an override allowed."""


class Citation(Episode):
    effect: Effect


class Rule(Form):
    id: str
    status: RuleStatus
    approved: bool
    supporting: int
    opposing: int
    episodes: tuple[Citation, ...]
    """Oldest first, and never empty."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def strength(self) -> float:
        """The share of episodes in its favour, counting one more on each side."""
        return round((self.supporting + 1) / (self.supporting + self.opposing + 2), 2)

    @property
    def in_force(self) -> bool:
        return self.status in ("active", "proposed")

    @property
    def awaits_approval(self) -> bool:
        return self.needs_approval and not self.approved

    @property
    def was_only_chosen(self) -> bool:
        """It is an answer that was chosen and not written, so it is no rule to read."""
        is_chosen = self.left_out or all(each.facts for each in self.cited("answer"))
        return self.kind == "answer" and is_chosen and not self.approved

    @property
    def taught_in(self) -> set[str | None]:
        """The ids of the deals that it was learned from; None stands for no deal."""
        return {each.deal_id for each in self.episodes if each.effect in ("taught", "strengthened")}

    @property
    def citation(self) -> str:
        """Its words and where they came from, for a refusal."""
        first = self.episodes[0]
        return f"the rule {self.id}, “{self.text}” ({first.by or first.kind}, {first.date})"

    def cited(self, kind: EpisodeKind) -> list[Citation]:
        return [each for each in self.episodes if each.kind == kind]


class Change(Record):
    effect: Effect
    rule: Rule


class Learned(Record):
    """What one thing that a person did changed in the playbook."""

    episode: Episode
    changes: tuple[Change, ...]
    notices: tuple[str, ...] = ()
    todos: tuple[Todo, ...] = ()
    usage: JobReport | None = None
    """What it cost, if a hosted model was asked to read it."""


class RuleList(Record):
    rules: tuple[Rule, ...]


class Recalled(Record):
    """A rule that bears on a deal. It holds nothing from the deals that taught it."""

    rule: str
    text: str
    grade: Grade
    match: str
    """Why it was recalled."""
    assumption: str | None = None
    concern: str | None = None
    """The id of the objection or need that it was recalled for."""
    effect: str | None = None
    """What it did to a draft."""


class Question(Record):
    """A gap in a draft, and what the playbook knows about it."""

    id: str
    """What `answer` takes."""
    concern: str
    grade: Grade
    """ASK_HUMAN if nothing is known. Otherwise there is an earlier answer."""
    rule: str | None = None
    answer: str | None = None
    meets: bool = True
    reused: bool = False
    """The answer is in the draft; otherwise it is only suggested."""


class Handled(Record):
    """One part of an instruction, and what became of it."""

    words: str
    status: Outcome
    detail: str
    overrode: tuple[str, ...] = ()
    """The rules and facts that a person set aside for it."""


class Consulted(Record):
    """What the playbook and the rep's instruction did to one draft."""

    rules: tuple[Recalled, ...] = ()
    questions: tuple[Question, ...] = ()
    instructions: tuple[Handled, ...] = ()
    notices: tuple[str, ...] = ()
    """What the rep should know without opening the review copy."""
