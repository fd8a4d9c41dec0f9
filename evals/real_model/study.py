"""Gives a model a few calls, a price list and a proposal to write, and scores what it and the product did."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from deal_agent.catalogue import records
from deal_agent.catalogue.adding import add_and_read
from deal_agent.facts.sheets import add_sheets
from deal_agent.ingest import IngestOptions, ingest
from deal_agent.pricing.decisions import show_price
from deal_agent.proposal import ProposeOptions, propose
from deal_agent.sources import Upload
from deal_agent.terms import terms_of
from deal_agent.workspace import Workspace
from evals.extraction import cited_lines, tally
from evals.keys import KeyedDeal
from evals.real_model.audit import Sources, appears_in, objects_in, own_sentences, quotes_in
from evals.real_model.recording import Recording
from evals.totals import SELLER, Case, judged
from memory import DealState, Objection
from routing import Policy

Figures = dict[str, Any]


def first_calls(deal: KeyedDeal, count: int) -> KeyedDeal:
    """Its key says how each objection ends, which these calls may not show."""
    objections = [
        each.model_copy(update={"mentions": mentions, "status": None})
        for each in deal.key.objections
        if (mentions := [place for place in each.mentions if place[0] <= count])
    ]
    key = deal.key.model_copy(update={"objections": objections, "dates": deal.key.dates[:count]})
    return replace(deal, calls=deal.calls[:count], key=key)


def read_calls(workspace: Workspace, deal: KeyedDeal, model: Recording, policy: Policy) -> Figures:
    add_sheets(workspace, deal.sheets)
    options = IngestOptions(sellers=deal.key.sellers, policy=policy)
    files = [
        file
        for call in deal.calls
        for file in ingest(workspace, deal.name, [call.file], replace(options, date=call.date)).files
    ]
    for failure in filter(None, (file.failure for file in files)):
        raise failure
    state, answers = _state(workspace, deal), model.take()
    sources, offered = _sources(deal, state), quotes_in(answers)
    stored = workspace.memory.readings.evidence(state.calls)
    firm = [each for each in state.objections if not each.doubtful]
    terms = terms_of(workspace, state)
    return {
        "answers": len(answers),
        "tiers": [file.usage.tier for file in files if file.usage],
        "quotes_offered": len(offered),
        "wrong_quotes_offered": sum(not sources.bears_out(*each) for each in offered),
        "wrong_quotes_stored": sum(not sources.bears_out(each.quote, each.kind) for each in stored),
        "firm_objections": _score(deal, state, firm),
        "with_doubtful_ones": _score(deal, state, state.objections),
        "budget": terms.budget and str(terms.budget.value.amount),
        "deadline": terms.deadline and str(terms.deadline.value.day),
        "notices": [notice for file in files for notice in file.notices],
    }


def read_prices(workspace: Workspace, case: Case, model: Recording, policy: Policy) -> Figures:
    """The call is left to the local tier, so that only the reading of the prices differs."""
    added = add_and_read(workspace, [Upload(case.sheet, case.file)], policy=policy)
    options = IngestOptions(date=workspace.today(), sellers=[SELLER], policy="offline")
    ingest(workspace, case.name, [Upload(case.call, "call.txt")], options)
    answers, priced = model.take(), judged(case, show_price(workspace, case.name))
    return {
        "answers": len(answers),
        "figures_offered": sum("figure" in each for each in objects_in(answers)),
        "figures_kept": sum(len(entry.value.findings) for entry in records.findings(workspace).all()),
        **priced.model_dump(mode="json", include={"outcome", "total", "expected"}),
        "notices": added.notices,
    }


def draft(workspace: Workspace, deal: KeyedDeal, model: Recording, policy: Policy) -> Figures:
    state = _state(workspace, deal)
    proposal = propose(workspace, deal.name, ProposeOptions(policy=policy))
    sources, answers = _sources(deal, state), model.take()
    written = own_sentences([each for each in answers if '"passages"' in each], sources)
    used = [sentence for sentence in written if appears_in(proposal.customer_markdown, sentence)]
    by_id = {each.id: each for each in state.objections}
    keyed = [
        (answer, key)
        for answer in proposal.answers
        if answer.objection in by_id
        for key in deal.objections_in(by_id[answer.objection].mentions)[:1]
        if not {"price", "timeline"} & {*key.categories}  # Arithmetic answers those.
    ]
    return {
        "answers": len(answers),
        "tier": proposal.tier,
        "status": proposal.status,
        "concerns_keyed": len(keyed),
        "right_answers": sum(
            any(key.answer in fact.text for fact in answer.facts) if key.answer else answer.gap
            for answer, key in keyed
        ),
        "own_sentences_offered": len(written),
        "invented_terms_offered": sum(map(sources.lacks_terms_of, written)),
        "invented_terms_used": sum(map(sources.lacks_terms_of, used)),
        "own_sentences_used": used,
        "notices": proposal.notices,
    }


def _state(workspace: Workspace, deal: KeyedDeal) -> DealState:
    return workspace.memory.reflect(workspace.memory.deals.get(deal.name))


def _score(deal: KeyedDeal, state: DealState, objections: Sequence[Objection]) -> dict[str, int]:
    counts = tally(deal, cited_lines(deal, state, objections))
    return {"found": counts["found"], "of": counts["voiced"], "false": counts["wrong"]}


def _sources(deal: KeyedDeal, state: DealState) -> Sources:
    def speech(side: str) -> str:
        turns = ((call, *turn) for call in state.calls for turn in enumerate(call.turns))
        return " ".join(turn.text for call, index, turn in turns if call.side_of(index) == side)

    return Sources(speech("buyer"), speech("seller"), deal.sheet_text())
