"""Draws a brief from a deal's state."""

from collections.abc import Iterator

from deal_agent.brief.markdown import render_brief
from deal_agent.brief.model import Brief, Competitor, Development
from deal_agent.brief.standing import standing_answers
from deal_agent.brief.suggestions import questions_to_ask
from deal_agent.playbook import precedents
from deal_agent.promises import promises_of, recent_first
from deal_agent.qualification import qualification_of
from deal_agent.research.library import approved_for
from deal_agent.terms import terms_of
from deal_agent.workspace import Workspace
from memory import Call, DealState, Evidence, Objection
from memory.outcomes import outcomes
from memory.roles import with_spoken_roles


def brief(workspace: Workspace, deal_name: str) -> Brief:
    return brief_of(workspace, state_of(workspace, deal_name))


def state_of(workspace: Workspace, deal_name: str) -> DealState:
    return with_spoken_roles(workspace.memory.reflect(workspace.memory.deals.get(deal_name)))


def brief_of(workspace: Workspace, state: DealState) -> Brief:
    calls = [call for call in state.calls if call.kind == "call"]
    last, today = calls[-1] if calls else None, workspace.today()
    outcome = outcomes(workspace.database, state.deal).get(state.deal.id)
    insights, notices = workspace.hindsight.insights(state.deal) if workspace.hindsight else (None, [])
    terms, qualification = terms_of(workspace, state), qualification_of(workspace, state)
    drawn = Brief(
        deal=state.deal.name,
        date=today,
        outcome=outcome,
        calls=len(calls),
        last_call=last.date if last else None,
        terms=terms,
        open_objections=tuple(state.open_objections),
        resolved_objections=tuple(each for each in state.objections if each.status == "resolved"),
        changes=tuple(_developments(state, last)) if last else (),
        people=tuple(each for each in qualification.people if each.side == "buyer"),
        promises=tuple(recent_first(promises_of(workspace, state), state)),
        competitors=_competitors(state),
        questions_to_ask=() if outcome else questions_to_ask(state, terms, qualification.fields),
        standing_questions=tuple(standing_answers(workspace, state.deal)),
        research=tuple(approved_for(workspace, state)),
        precedents=() if outcome else precedents(workspace, state),
        hindsight=insights,
        notices=tuple(notices),
    )
    return drawn.model_copy(update={"markdown": render_brief(drawn)})


def _developments(state: DealState, last: Call) -> Iterator[Development]:
    for objection in state.objections:
        if objection.status != "dismissed" and (development := _development(objection, last)):
            yield development


def _development(objection: Objection, last: Call) -> Development | None:
    recent = {
        step.step: step
        for step in objection.history
        if (
            step.evidence.call == last.id
            if step.evidence and not step.evidence.is_note
            else step.date >= last.date
        )
    }
    subject = {"objection": objection.id, "summary": objection.summary}
    if objection.status == "resolved" and (step := recent.get("resolved")):
        return Development(**subject, change="resolved", detail=step.note, evidence=step.evidence)
    if step := recent.get("raised"):
        return Development(**subject, change="raised", evidence=step.evidence)
    if step := recent.get("reopened"):
        return Development(**subject, change="reopened", detail=step.note, evidence=step.evidence)
    stated = [mention for mention in objection.mentions if mention.figure]
    before = [mention for mention in stated if mention.call != last.id]
    if before and before[-1].superseded and stated[-1].call == last.id:
        detail = f"from {before[-1].figure} to {objection.figure}"
        return Development(**subject, change="figure changed", detail=detail, evidence=stated[-1])
    step = recent.get("repeated")
    return Development(**subject, change="repeated", evidence=step.evidence) if step else None


def _competitors(state: DealState) -> tuple[Competitor, ...]:
    """The most recently named first."""
    named: dict[str, list[Evidence]] = {}
    for mention in state.observed("competitor"):
        named.setdefault(mention.summary.casefold(), []).append(mention)
    latest_first = sorted(named.values(), key=lambda mentions: mentions[-1].date, reverse=True)
    return tuple(Competitor(name=mentions[0].summary, mentions=tuple(mentions)) for mentions in latest_first)
