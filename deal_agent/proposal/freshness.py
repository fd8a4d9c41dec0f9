"""Notices when something that a version rests on has changed."""

from collections.abc import Iterator
from functools import cached_property

from deal_agent.answers.decisions import decisions_of
from deal_agent.facts import approved_facts
from deal_agent.pricing import Pricing, price_deal, schedule_deal
from deal_agent.pricing.alternatives import options_for
from deal_agent.proposal.clearance import gate_for
from deal_agent.proposal.edits import checksum, edits_of
from deal_agent.proposal.figures import SCHEDULE
from deal_agent.proposal.result import Proposal
from deal_agent.text.format import long_day
from deal_agent.workspace import Workspace
from memory import DealState
from memory.facts import FactStore

_EDITS, _OPTIONS = "Your editing", "The choice of options"


class Present:
    """A deal as it stands now, to hold its versions against."""

    def __init__(self, workspace: Workspace, state: DealState) -> None:
        self._workspace, self._state = workspace, state
        self._pricing = price_deal(workspace, state)
        self._schedule = schedule_deal(workspace, state, self._pricing)

    @cached_property
    def basis(self) -> dict[str, str]:
        """A checksum of each part, by the words that name it."""
        pricing, schedule = self._pricing, self._schedule
        parts: dict[str, object] = {
            "The price": (
                _sums(pricing),
                pricing.total,
                pricing.tax,
                pricing.payment_days,
                pricing.confirmed,
            ),
            "Their budget": pricing.budget and pricing.budget.amount,
            "Their deadline": (schedule.deadline, schedule.deadline_confirmed),
            "The lead time": schedule.lead_stated if schedule.complete else None,
        }
        for objection in self._state.open_objections:
            if not objection.doubtful:
                parts[f"Objection {objection.id}"] = [mention.id for mention in objection.mentions]
        for entry in decisions_of(self._workspace, self._state.deal):
            parts[f"The answer to {entry.subject}"] = (entry.value.ruling, entry.value.facts)
        if options := options_for(self._workspace, self._state):
            parts[_OPTIONS] = [(each.name, _sums(each.pricing), len(each.todos)) for each in options]
        if edits := edits_of(self._workspace, self._state.deal):
            parts[_EDITS] = [(key, edit.model_dump(exclude_defaults=True)) for key, edit in edits.items()]
        return {name: checksum(part) for name, part in parts.items()}

    def checked(self, proposal: Proposal) -> Proposal:
        """With what has changed since, and without what was withdrawn. A sent one stays as it went."""
        if proposal.sent_on:
            return proposal
        document, outdated_by = proposal.document, list(self._changes(proposal))
        if proposal.origin is None:
            facts = FactStore(self._workspace.database).for_deal(self._state.deal.id)
            known = {fact.id for fact in facts}
            typed = [source for source in document.sources if source.id not in known]
            document = gate_for(self._workspace, self._state, facts, self._schedule, typed).recheck(document)
        if document != proposal.document:
            outdated_by.append(
                "Some of its words are not shared now, and are left out of the customer's copy."
            )
        return proposal.model_copy(update={"document": document, "outdated_by": tuple(outdated_by)})

    def _changes(self, proposal: Proposal) -> Iterator[str]:
        document, today = proposal.document, self._workspace.today()
        if proposal.basis:
            basis = dict.fromkeys((_EDITS, _OPTIONS)) | self.basis  # Undoing the last one is a change too.
            yield from (
                f"{name} has changed." for name, now in basis.items() if proposal.basis.get(name) != now
            )
        holding = {fact.id for fact in approved_facts(self._workspace, self._state.deal)}
        stored = {fact.id for fact in FactStore(self._workspace.database).for_deal(self._state.deal.id)}
        read = {each for block in document.blocks if block.audience == "customer" for each in block.sources}
        for source in document.sources:
            if source.id in read & stored - holding:
                yield f"The fact {source.id}, “{source.text}”, no longer holds."
        sign_by = self._schedule.sign_by
        if SCHEDULE in read and sign_by and document.date <= sign_by < today:
            yield f"The day by which it asks them to sign, {long_day(sign_by)}, has passed."
        if due := next((gap.due for gap in document.gaps if gap.due and gap.due < today), None):
            yield f"The day by which it promises an answer, {long_day(due)}, has passed."
        if document.valid_until and document.valid_until < today:
            yield f"It was valid until {long_day(document.valid_until)}."


def _sums(pricing: Pricing) -> list[str]:
    return [*(each.working for each in pricing.lines), *(each.working for each in pricing.discounts)]
