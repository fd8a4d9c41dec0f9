"""Drafting a proposal, and deciding what it waits for."""

from pathlib import Path

from deal_agent.answers.decisions import ruling_of
from deal_agent.api.arguments import Day, Dollars, File, Number, Place, one_of, policy_of, sources_of, text_of
from deal_agent.api.base import Base
from deal_agent.checking import accept_suggestions, carry_out, list_todos
from deal_agent.deals.sharing import share_quote, unshare_quote
from deal_agent.documents.formats import format_of
from deal_agent.documents.gate import Copy
from deal_agent.errors import public_errors
from deal_agent.pricing import changes_from
from deal_agent.proposal import (
    Proposal,
    ProposeOptions,
    editing,
    mark_sent,
    propose,
    review,
    stationery_for,
    write_proposal,
)
from deal_agent.remedies import Remedy
from deal_agent.text.parse import parse_budget
from deal_agent.todos import Todo
from memory.facts import Fact
from routing import Policy


class Proposals(Base):
    @public_errors()
    def propose(
        self,
        deal: str,
        *,
        memory: bool = True,
        instruction: str | None = None,
        override: str | None = None,
        discount: Number | None = None,
        term: int | str | None = None,
        net: int | None = None,
        budget: Dollars | None = None,
        policy: Policy | None = None,
        strict: bool = False,
    ) -> Proposal:
        """An instruction that breaks a rule or a fact is refused, unless `override` gives a reason."""
        options = ProposeOptions(
            memory=memory,
            instruction=instruction,
            changes=changes_from(text_of(discount), text_of(term), net),
            override=override,
            budget=parse_budget(budget),
            policy=policy_of(policy),
            strict=strict,
        )
        return propose(self._workspace, deal, options)

    @public_errors()
    def write(
        self, proposal: Proposal, path: Place, *, copy: Copy = "customer", template: Place | None = None
    ) -> None:
        """Its name gives the format. An edited file of that name is kept beside it."""
        stationery = stationery_for(
            self._workspace, format_of(Path(path)), Path(template) if template else None
        )
        write_proposal(
            proposal, Path(path), one_of(copy, Copy), home=self._workspace.home, stationery=stationery
        )

    @public_errors()
    def reword(self, deal: str, key: str, text: str | None) -> None:
        """Give your own words for the block with this `key`, in every later draft. None hides it."""
        if text is None:
            editing.hide(self._workspace, deal, key)
        else:
            editing.reword(self._workspace, deal, key, text)

    @public_errors()
    def review(
        self,
        file: File,
        deal: str,
        *,
        accept: bool = False,
        sent: bool = False,
        template: Place | None = None,
    ) -> Proposal:
        """Check a proposal that a person edited. With `accept`, they stand behind what changed."""
        look = Path(template) if template else None
        return review(self._workspace, deal, sources_of([file])[0], sent=sent, accept=accept, template=look)

    @public_errors()
    def mark_sent(self, proposal: Proposal, *, date: Day | None = None) -> Proposal:
        return mark_sent(self._workspace, proposal.id, deal_name=proposal.deal, day=self._workspace.day(date))

    @public_errors()
    def todos(self, deal: str) -> list[Todo]:
        """What a person still has to decide. Those that are `blocking` keep a proposal a draft."""
        return list(list_todos(self._workspace, deal).todos)

    @public_errors()
    def decide(self, choice: Remedy, **typed: str) -> None:
        """Carry out one of a to-do's choices, with whatever it `asks` for. An answer may take a `heading`."""
        carry_out(self._workspace, choice, typed)

    @public_errors()
    def accept_suggestions(self, deal: str) -> list[Todo]:
        """It shares no quote or sum, and decides no gap. Returns the to-dos that are left."""
        return list(accept_suggestions(self._workspace, deal).todos)

    @public_errors()
    def answer(
        self,
        gap: str,
        text: str,
        *,
        cannot: bool = False,
        falls_short: bool = False,
        all_deals: bool = False,
        heading: str | None = None,
    ) -> Fact:
        """Answer a concern in these words, or with the facts that have these ids."""
        ruling = ruling_of(cannot=cannot, falls_short=falls_short)
        return editing.answer_under(self._workspace, gap, text, ruling, heading, all_deals=all_deals).facts[0]

    @public_errors()
    def share_quote(self, quote: str, *, words: str | None = None) -> str | None:
        """Let the customer's copy quote an objection, a need or a pain. Returns the words that it may."""
        return share_quote(self._workspace, quote, words).words

    @public_errors()
    def unshare_quote(self, quote: str) -> None:
        unshare_quote(self._workspace, quote)
