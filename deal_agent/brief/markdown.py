"""A brief as one page of Markdown. Every open objection is on it; the other lists are cut short."""

from collections.abc import Callable, Iterator, Sequence
from textwrap import shorten

from deal_agent.brief.model import Brief, StandingAnswer
from deal_agent.deals import descriptions
from deal_agent.deals.descriptions import Cite, plain_citation
from deal_agent.promises import Promise
from deal_agent.qualification import Person
from deal_agent.terms.phrasing import NAMES, change_in, in_words
from deal_agent.text.format import counted, listed, short_day
from deal_agent.text.markdown import escape
from memory import Evidence

_LONGEST_QUOTE = 220  # characters
_LONGEST_LIST = 5
_CHANGES = {"raised": "New", "repeated": "Raised again", "figure changed": "Changed"}


def render_brief(brief: Brief, cite: Cite = plain_citation) -> str:
    blocks = [f"# {escape(brief.deal)}", _summary(brief)]
    for title, section in SECTIONS:
        if lines := list(section(brief, cite)):
            blocks += [f"## {title}", "\n".join(lines)]
    return "\n\n".join(blocks) + "\n"


def _summary(brief: Brief) -> str:
    last = f", the last on {short_day(brief.last_call)}" if brief.last_call else ""
    closed = f" **The deal was {escape(descriptions.outcome_of(brief.outcome))}.**" if brief.outcome else ""
    objections = (
        f"{counted(len(brief.open_objections), 'objection')} open, {len(brief.resolved_objections)} resolved"
    )
    return f"Brief of {short_day(brief.date)}. {counted(brief.calls, 'call')}{last}. {objections}.{closed}"


def _terms(brief: Brief, cite: Cite) -> Iterator[str]:
    for term in brief.terms.held:
        said = term.origin and term.origin.evidence
        change = f"; changed {change}" if (change := change_in(brief.terms, term)) else ""
        source = f"{term.status}; {cite(said)}" if said else term.status
        name = NAMES[term.value.kind].capitalize()
        yield f"- **{name}:** {escape(in_words(term.value) + change)} ({source})"


def _open(brief: Brief, cite: Cite) -> Iterator[str]:
    for objection in brief.open_objections:
        facts = [descriptions.standing(objection)]
        if change := descriptions.figure_change(objection):
            facts.append(f"changed {change}")
        if (calls := len({mention.call for mention in objection.mentions})) > 1:
            facts.append(f"raised on {calls} calls")
        yield f"- **{escape(descriptions.heading(objection))}**: {escape('; '.join(facts))}. `{objection.id}`"
        yield from (f"  {_quoted(mention, cite)}" for mention in objection.mentions[-1:])


def _changes(brief: Brief, cite: Cite) -> Iterator[str]:
    by_change: dict[str, list[str]] = {}
    for each in brief.changes:
        detail = f", {escape(each.detail)}" if each.detail else ""
        place = f" ({cite(each.evidence)})" if each.evidence else ""
        label = _CHANGES.get(each.change, each.change.capitalize())
        by_change.setdefault(label, []).append(f"{escape(each.summary)}{detail}{place}")
    return (f"- **{label}:** {'; '.join(items)}" for label, items in by_change.items())


def _people(brief: Brief, cite: Cite) -> Iterator[str]:
    people = sorted(brief.people, key=lambda each: (-len(each.open_concerns), not each.on_last_call))
    return _cut([person_line(each, cite) for each in people], _LONGEST_LIST + 1)


def person_line(person: Person, cite: Cite) -> str:
    facts = [
        f"{label}: {', '.join(categories)}."
        for label, categories in (("Open", person.open_concerns), ("Settled", person.settled_concerns))
        if categories
    ] or ["No objection."]
    if not person.on_last_call:
        facts.append(f"Last heard on {short_day(person.last_heard)}.")
    if person.motive:
        facts.append(f"{person.motive.kind.capitalize()}: {_words(person.motive)} ({cite(person.motive)})")
    role = f" ({escape(person.role)})" if person.role else ""
    return f"- **{escape(person.name)}**{role}. {' '.join(facts)}"


def _promises(brief: Brief, cite: Cite) -> Iterator[str]:
    return _cut([f"- {_due(each)}: {_promised(each, cite)}" for each in brief.promises])


def _promised(promise: Promise, cite: Cite) -> str:
    said = promise.evidence
    return _quoted(said, cite) if said and said.quote == promise.text else escape(promise.text)


def _due(promise: Promise) -> str:
    side = "We owe" if promise.side == "seller" else "They owe"
    if promise.due_on is None:
        return f"**{side}**"
    return f"**{side}, {'was due' if promise.past_due else 'due'} {short_day(promise.due_on)}**"


def _competitors(brief: Brief, cite: Cite) -> Iterator[str]:
    by_quote: dict[object, tuple[list[str], Evidence]] = {}
    for each in brief.competitors:
        by_quote.setdefault(each.mentions[-1].span, ([], each.mentions[-1]))[0].append(each.name)
    return _cut(
        [f"- **{escape(listed(names))}**: {_quoted(said, cite)}" for names, said in by_quote.values()]
    )


def _questions(brief: Brief, _cite: Cite) -> Iterator[str]:
    subjects = {objection.id: objection.summary for objection in brief.open_objections}
    lines = []
    for question in (each for each in brief.questions_to_ask if each.objection):
        lead = ", on ".join(filter(None, [question.person, subjects.get(question.objection or "")]))
        lines.append(f"- {f'*{escape(lead)}.* ' if lead else ''}{escape(question.text)}")
    return _cut(lines)


def _unknown(brief: Brief, _cite: Cite) -> Iterator[str]:
    return (f"- {escape(each.text)}" for each in brief.questions_to_ask if not each.objection)


def _precedents(brief: Brief, _cite: Cite) -> Iterator[str]:
    subjects = {objection.id: objection.summary for objection in brief.open_objections}
    lines = [
        f"- *{escape(subjects[each.concern or ''])}.* {escape(each.text)} {escape(each.assumption or '')} "
        f"`{each.rule}`"
        for each in brief.precedents
    ]
    return _cut(lines)


def _resolved(brief: Brief, _cite: Cite) -> Iterator[str]:
    if brief.resolved_objections:
        yield f"- {'; '.join(escape(each.summary) for each in brief.resolved_objections)}"


def _research(brief: Brief, _cite: Cite) -> Iterator[str]:
    for each in brief.research:
        if each.position:
            source = f"({short_day(each.date)}) `{each.id}`"
            yield f"- **{escape(each.topic)}** {escape(each.position.text)} {source}"


def _standing(brief: Brief, cite: Cite) -> Iterator[str]:
    for each in brief.standing_questions:
        yield f"- **{escape(each.question.text)}** {_standing_answer(each, cite)}"


def _standing_answer(standing: StandingAnswer, cite: Cite) -> str:
    if standing.answer is None:
        return "Not answered yet."
    places = list(dict.fromkeys(map(cite, standing.answer.citations)))[:_LONGEST_LIST]
    sources = f" ({'; '.join(places)})" if places else ""
    stale = " **Stale:** the deal has changed since." if standing.stale else ""
    return f"{escape(standing.answer.answer)}{sources} `{standing.answer.tier} tier`{stale}"


def _from_hindsight(brief: Brief, cite: Cite) -> Iterator[str]:
    if brief.hindsight is None:
        return
    for model in brief.hindsight.mental_models:
        yield f"- **{escape(model.question or '')}** {escape(' '.join(model.text.split()))}"
    for seen in brief.hindsight.observations[:_LONGEST_LIST]:
        places = "; ".join(map(cite, seen.evidence[:_LONGEST_LIST]))
        yield f"- {escape(' '.join(seen.text.split()))} ({places})"


def _quoted(evidence: Evidence, cite: Cite) -> str:
    return f"{_words(evidence)} ({escape(evidence.person or 'your note')}, {cite(evidence)})"


def _words(evidence: Evidence) -> str:
    return f"“{escape(shorten(evidence.quote, _LONGEST_QUOTE, placeholder=' …'))}”"


def _cut(lines: Sequence[str], longest: int = _LONGEST_LIST) -> Iterator[str]:
    yield from lines[:longest]
    if len(lines) > longest:
        yield f"- And {len(lines) - longest} more, which the brief's JSON lists."


SECTIONS: tuple[tuple[str, Callable[[Brief, Cite], Iterator[str]]], ...] = (
    ("Terms", _terms),
    ("Open", _open),
    ("What changed on the last call, or since", _changes),
    ("Who cares about what", _people),
    ("Promises", _promises),
    ("Competitors", _competitors),
    ("Research", _research),
    ("Questions to ask", _questions),
    ("Not yet known", _unknown),
    ("What settled similar objections in other deals", _precedents),
    ("Already settled", _resolved),
    ("Standing questions", _standing),
    ("From Hindsight's model, not checked", _from_hindsight),
)
