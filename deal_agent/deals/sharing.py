"""Which of a buyer's words a person has chosen to let a document quote."""

import re
from collections.abc import Iterator

from deal_agent.errors import InputError, RefusedError
from deal_agent.remedies import Action, Remedy
from deal_agent.text.format import listed
from deal_agent.text.prose import plain_words
from deal_agent.text.sensitivity import sensitive_subjects
from deal_agent.workspace import Workspace
from memory import DealState, Evidence, Record, Span
from memory.entries import Entries

_NEVER_QUOTED = {"price": "their budget", "competitor": "a rival", "authority": "their colleagues"}


class _Decision(Record):
    """On words of the entry's call, so that it outlives any reading of them."""

    turn: int
    start: int
    end: int
    shared: bool


class SharedQuote(Record):
    id: str
    deal: str
    words: str | None
    """What a customer may now read; None once it is withdrawn."""
    hint: str | None = None


def share_quote(workspace: Workspace, quote_id: str, words: str | None = None) -> SharedQuote:
    """`quote_id` is that of an objection, a mention, a need or a pain. `words` shares only a part of it."""
    state, (said, *_) = _quotes_named(workspace, quote_id)
    call = state.call(said.call)
    span = said.span if words is None else call.locate(words, turns=[said.turn])
    if span is None or span.overlap(said.span) < span.end - span.start:
        raise InputError(f"Those words are not in {said.id}, “{said.quote}”; copy a part of it exactly.")
    if subject := never_shared(state, said, call.text(span)):
        part = Remedy("Share a part of it", Action.SHARE_QUOTE, {"quote": said.id}, asks=("words",))
        raise RefusedError(
            f"{said.id} is about {subject}, which a customer's copy never quotes.",
            *([] if said.category in _NEVER_QUOTED else [part]),
        )
    _decide(workspace, span, shared=True)
    return SharedQuote(id=said.id, deal=state.deal.name, words=call.text(span), hint=hint_on(state, said))


def unshare_quote(workspace: Workspace, quote_id: str) -> SharedQuote:
    """For an objection, every one of its mentions."""
    state, quotes = _quotes_named(workspace, quote_id)
    with workspace.database.write():
        for said in quotes:
            _decide(workspace, said.span, shared=False)
    return SharedQuote(id=quotes[0].id, deal=state.deal.name, words=None)


def shared_quotes(workspace: Workspace, state: DealState) -> dict[str, str]:
    """The shared words within each piece of evidence, by its id."""
    entries = _decisions(workspace).for_deal(state.deal.id)
    decided = [(Span(e.call_id or "", e.value.turn, e.value.start, e.value.end), e.value) for e in entries]
    shared = {}
    for said in _quotable(state):
        span, last = next((pair for pair in reversed(decided) if pair[0].overlap(said.span)), (None, None))
        if span and last and last.shared:
            words = said.quote[max(0, span.start - said.start) : span.end - said.start]
            # A later call may show a name to be a rival's, or a figure to be the budget.
            if not never_shared(state, said, words):
                shared[said.id] = words
    return shared


def never_shared(state: DealState, said: Evidence, words: str) -> str | None:
    """What these words give away, if it is one of the three things that no choice releases."""
    if subject := _NEVER_QUOTED.get(said.category or ""):
        return subject
    spoken = f" {plain_words(words)} "
    budgets = (m.figure for o in state.objections if o.category == "price" for m in o.mentions if m.figure)
    if any(f" {plain_words(figure)} " in spoken for figure in budgets):
        return _NEVER_QUOTED["price"]
    if any(f" {rival} " in spoken for rival in rivals_of(state)):
        return "a rival"
    colleagues = (p.person for p in state.people if p.side == "buyer" and p.person != said.person)
    names = {name for person in colleagues for name in person.split() if name.istitle()}
    return None if names.isdisjoint(re.findall(r"\w+", words)) else "a colleague"


def rivals_of(state: DealState) -> set[str]:
    """Their names, as plain words."""
    people = (each for person in state.people for each in (person.person, person.company or ""))
    known = set(plain_words(" ".join([state.deal.name, *people])).split())
    named = (plain_words(each.summary) for each in state.observed("competitor"))
    return {name for name in named if name and not known.issuperset(name.split())}


def hint_on(state: DealState, said: Evidence) -> str | None:
    """From the whole turn, since "off the record" may be a sentence away."""
    subjects = sensitive_subjects(state.call(said.call).turns[said.turn].text)
    return f"This remark may touch on {listed(subjects)}." if subjects else None


def _quotable(state: DealState) -> Iterator[Evidence]:
    yield from (mention for objection in state.objections for mention in objection.mentions)
    yield from (each for each in state.evidence if each.kind in ("need", "pain"))


def _quotes_named(workspace: Workspace, quote_id: str) -> tuple[DealState, list[Evidence]]:
    """The one that is meant first."""
    memory, name = workspace.memory, quote_id.strip().lower()
    if name.startswith("o-"):
        state, objection = memory.objection(name)
        mentions = sorted(objection.mentions, key=lambda each: (each.superseded, each.id != name))
        if not mentions:
            raise InputError(f"{objection.id} was added without a quote, so there are no words to share.")
        return state, mentions if name == objection.id else mentions[:1]
    if found := memory.readings.find(name):
        state = memory.reflect(memory.deals.get(found[0]))
        if quotes := [each for each in _quotable(state) if each.id == name]:
            return state, quotes
    raise InputError(
        f'"{quote_id}" is no objection, need or pain; check its id.',
        Remedy("List the objections", Action.LIST_OBJECTIONS, asks=("deal",)),
        Remedy("List the needs and pains", Action.LIST_FINDINGS, asks=("deal",)),
    )


def _decide(workspace: Workspace, span: Span, *, shared: bool) -> None:
    decision = _Decision(turn=span.turn, start=span.start, end=span.end, shared=shared)
    subject = f"{span.call_id}:{span.turn}"
    _decisions(workspace).add(subject, decision, call_id=span.call_id, actor=workspace.actor)


def _decisions(workspace: Workspace) -> Entries[_Decision]:
    return Entries(workspace.database, "quote shared", _Decision)
