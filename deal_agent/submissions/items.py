"""Prices that were read in the sentences of a seller's sheets."""

from collections.abc import Sequence

from deal_agent.catalogue import records
from deal_agent.catalogue.claims import sentences_of
from deal_agent.catalogue.findings import Finding, covers, fault_in
from deal_agent.catalogue.sums import PERCENT, sums_in
from deal_agent.errors import InputError
from deal_agent.submissions.receipt import Receipt, Refusal
from deal_agent.workspace import Workspace
from memory.facts import Fact, FactStore


def statements_in(fact: Fact) -> list[str]:
    """Its sentences that hold a sum or a percentage. A finding names one by its place here, from 1."""
    return [each for each in sentences_of(fact.text) if sums_in(each) or PERCENT.search(each)]


def submit_items(workspace: Workspace, fact_id: str, findings: Sequence[Finding]) -> Receipt:
    """A sentence is taken whole or not at all."""
    fact = FactStore(workspace.database).get(fact_id)
    if fact.internal or fact.is_price_row or not fact.holds_on(workspace.today()):
        raise InputError(f"{fact.id} is not a fact that a model may read; choose one that is listed.")
    statements, kept, refused = dict(enumerate(statements_in(fact), 1)), 0, []
    for number in dict.fromkeys(each.statement for each in findings):
        found = [each for each in findings if each.statement == number]
        if reason := _fault(found, statements.get(number), fact):
            refused.append(Refusal(suggestion=f"statement {number}", reason=reason))
        else:
            reading = records.Found(sentence=statements[number], findings=tuple(found))
            records.findings(workspace).add(fact.id, reading, deal_id=fact.deal_id)
            kept += len(found)
    return Receipt(kept=kept, refused=tuple(refused))


def _fault(found: Sequence[Finding], sentence: str | None, fact: Fact) -> str | None:
    if sentence is None:
        return "there is no such statement"
    faults = filter(None, (fault_in(each, sentence, fact.section or "") for each in found))
    return next(faults, None if covers(found, sentence) else "a sum or a percentage in it has no finding")
