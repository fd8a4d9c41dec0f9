"""The playbook and the answer library."""

from deal_agent.answers import library
from deal_agent.answers.library import LibraryAnswer
from deal_agent.api.arguments import Closing, Day, Number, one_of, text_of
from deal_agent.api.base import Base
from deal_agent.errors import public_errors
from deal_agent.playbook import (
    Learned,
    Rule,
    RuleOptions,
    add_rule,
    approve_rule,
    close,
    edit_rule,
    give_feedback,
    list_rules,
    retire_rule,
)


class Learning(Base):
    @public_errors()
    def feedback(self, text: str, deal: str | None = None) -> Learned:
        """Correct the agent, as in "Never offer more than 15% off". Later drafts follow, in every deal."""
        return give_feedback(self._workspace, text, deal)

    @public_errors()
    def add_limit(
        self,
        *,
        max_discount: Number | None = None,
        max_net: int | None = None,
        min_term: int | None = None,
        max_term: int | None = None,
        min_lead_time: int | None = None,
        deal: str | None = None,
    ) -> Learned:
        """A percentage or a sum, days, or months: for one deal, or for all."""
        limits = RuleOptions(
            max_discount=text_of(max_discount),
            max_net=max_net,
            min_term=min_term,
            max_term=max_term,
            min_lead_time=min_lead_time,
        )
        return add_rule(self._workspace, None, deal, limits)

    @public_errors()
    def close_deal(
        self, deal: str, result: Closing, *, reason: str | None = None, date: Day | None = None
    ) -> Learned:
        """Record that a deal was "won" or "lost". "open" undoes that."""
        result, day = one_of(result, Closing), self._workspace.day(date)
        return close(self._workspace, deal, None if result == "open" else result, reason=reason, day=day)

    @public_errors()
    def rules(self, *, retired: bool = False) -> list[Rule]:
        """The playbook's rules in force; with `retired`, weakened and retired ones too."""
        return list(list_rules(self._workspace, everything=retired).rules)

    @public_errors()
    def approve_rule(self, rule: str) -> Learned:
        """Stand behind a rule, or bring one back."""
        return approve_rule(self._workspace, rule)

    @public_errors()
    def edit_rule(self, rule: str, text: str) -> Learned:
        return edit_rule(self._workspace, rule, text)

    @public_errors()
    def retire_rule(self, rule: str, *, reason: str | None = None) -> Learned:
        return retire_rule(self._workspace, rule, reason)

    @public_errors()
    def library(self, search: str | None = None, *, due: bool = False) -> list[LibraryAnswer]:
        """The answers that people have accepted."""
        return list(library.list_answers(self._workspace, search, due=due).answers)

    @public_errors()
    def edit_answer(self, answer: str, text: str) -> LibraryAnswer:
        return library.edit_answer(self._workspace, answer, text)
