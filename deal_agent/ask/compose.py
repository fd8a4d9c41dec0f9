"""The local tier's answer. It counts, lists and quotes what is stored, and infers nothing."""

from collections import Counter
from collections.abc import Sequence

from deal_agent.ask.answer import NOTHING, Citation, Composed, Point
from deal_agent.ask.gather import Gathered
from deal_agent.ask.passages import from_passages, passage_points
from deal_agent.ask.points import competitor_point, finding_point, objection_point, promise_point
from deal_agent.ask.terms import from_terms, term_point
from deal_agent.deals import descriptions
from deal_agent.terms.phrasing import NAMES, change_in
from deal_agent.text.format import counted, listed
from memory import DealState, Evidence, Kind, Objection
from memory.readings import quote_from

Found = Sequence[tuple[DealState, Objection]]

_MOST_IN_A_SENTENCE = 3
_TERM_OF = {"price": "budget", "timeline": "deadline"}
_NOUNS: dict[str, str] = {"pain": "problem", "need": "need", "question": "question"}


def compose(gathered: Gathered) -> Composed:
    if not gathered.states:
        return _no_deals(gathered)
    composed = from_terms(gathered) or _listing(gathered) or from_passages(gathered)
    if gathered.intent.asks_speech and (titles := gathered.unknown_titles):
        nobody = f"No speaker is known to be the {listed(titles)}."
        others = " This is what others said." if composed.points else ""
        return Composed(nobody + others, composed.points, found=False)
    return composed


def _no_deals(gathered: Gathered) -> Composed:
    standing = gathered.intent.standing
    if standing in ("won", "lost"):
        return Composed(
            f"No deal is recorded as {standing}; closing a deal records how it ended.", found=False
        )
    return Composed(f"There are no {'open ' if standing else ''}deals in memory.", found=False)


def _listing(gathered: Gathered) -> Composed | None:
    """An answer from what the readers found, or None to look among the turns instead."""
    intent, query = gathered.intent, gathered.query
    match intent.wanted:
        case "outcome" if not gathered.has_subject:
            return _outcomes(gathered)
        case "people":
            return _people(gathered)
        case "competitor":
            return _competitors(gathered)
        case "commitment":
            return _promises(gathered)
        case "pain" | "need" | "question" as kind:
            return _findings(gathered, kind)
    if intent.standing and not (intent.wanted or query.terms):
        return _outcomes(gathered)
    if intent.wanted or intent.asks_change or (query.categories and not gathered.is_specific):
        return _objections(gathered)
    return None


def _objections(gathered: Gathered) -> Composed | None:
    found, has_subject = gathered.objections(), gathered.has_subject
    if gathered.intent.asks_change and not has_subject and not gathered.query.period:
        found = [(state, objection) for state, objection in found if _has_moved(objection)]
    changed = [point for point, _ in _changed_terms(gathered)]
    if not found:
        if changed:
            return Composed(_changes(gathered, found), changed)
        return None if has_subject else _none_recorded(gathered, "objection")
    points = [gathered.labelled(state, objection_point(state.deal, each)) for state, each in found]
    cited = {(each.call, each.turn) for point in points for each in point.citations}
    points += [each for each in changed if any((c.call, c.turn) not in cited for c in each.citations)]
    if has_subject:
        points += passage_points(gathered, gathered.hits, points, most=2)
    sentences = [_tally(gathered, found)]
    is_narrow = has_subject or gathered.query.people
    if is_narrow and len(found) <= _MOST_IN_A_SENTENCE and not _spans_deals(gathered):
        sentences = [_latest(gathered, objection) for _, objection in found]
    if gathered.intent.asks_change:
        sentences.append(_changes(gathered, found))
    return Composed(" ".join(sentences), points)


def _has_moved(objection: Objection) -> bool:
    turned = any(step.step in ("resolved", "reopened") for step in objection.history)
    return turned or descriptions.figure_change(objection) is not None


def _latest(gathered: Gathered, objection: Objection) -> str:
    theirs = [mention for mention in objection.mentions if gathered.fits(mention)] or objection.mentions
    if not theirs:
        return f"{descriptions.heading(objection)} is {descriptions.standing(objection)}."
    status = descriptions.progress(objection) if theirs[-1].superseded else descriptions.standing(objection)
    return f"{descriptions.said(theirs[-1])} ({status})."


def _tally(gathered: Gathered, found: Found) -> str:
    still_open = sum(objection.is_open for _, objection in found)
    total = f"{counted(len(found), 'objection')}, {still_open} still open"
    if still_open in (0, len(found)):
        total = counted(len(found), "open objection" if still_open else "resolved objection")
    if not _spans_deals(gathered):
        return f"{total}: {'; '.join(descriptions.heading(objection) for _, objection in found)}."
    pairs = dict.fromkeys((objection.category, state.deal.id) for state, objection in found)
    counts = Counter(category for category, _ in pairs)
    spread = listed(f"{name} in {counted(count, 'deal')}" for name, count in counts.most_common())
    return f"{total} in {_deals_searched(gathered)}: {spread}."


def _spans_deals(gathered: Gathered) -> bool:
    return len(gathered.states) > 1 or (gathered.across_deals and gathered.intent.standing is not None)


def _deals_searched(gathered: Gathered) -> str:
    standing = None if gathered.intent.deals else gathered.intent.standing
    return counted(len(gathered.states), f"{standing} deal" if standing else "deal")


def _changes(gathered: Gathered, found: Found) -> str:
    changes = [text for _, text in _changed_terms(gathered)]
    changes += [
        f"{descriptions.heading(objection)} was {descriptions.standing(objection)}"
        for _, objection in found
        if _has_moved(objection) and not descriptions.figure_change(objection)
    ]
    return (
        f"Changed: {'; '.join(changes)}." if changes else "No figure or status is recorded as having changed."
    )


def _changed_terms(gathered: Gathered) -> list[tuple[Point, str]]:
    """Those that the question is about. A term may change with no objection being raised."""
    kinds = {_TERM_OF.get(category) for category in gathered.query.categories}
    if gathered.is_specific:
        kinds = {_TERM_OF.get(objection.category) for _, objection in gathered.objections()}
    changed = []
    for state in gathered.states if gathered.intent.asks_change else ():
        terms = gathered.terms_of(state)
        for term in (each for each in terms.held if each.value.kind in kinds or not gathered.has_subject):
            point = gathered.labelled(state, term_point(state, terms, term))
            is_in_period = not point.citations or any(map(gathered.is_in_period, point.citations))
            if is_in_period and (change := change_in(terms, term)):
                changed.append((point, f"the {NAMES[term.value.kind]} went {change}"))
    return changed


def _findings(gathered: Gathered, kind: Kind) -> Composed | None:
    found = gathered.findings(kind)
    if not found:
        return None if gathered.has_subject else _none_recorded(gathered, _NOUNS[kind])
    points = [gathered.labelled(state, finding_point(state.deal, each)) for state, each in reversed(found)]
    latest = max(reversed([each for _, each in found]), key=lambda each: each.date)
    return Composed(
        f"{counted(len(found), _NOUNS[kind])}. Most recently, {descriptions.said(latest)}", points
    )


def _promises(gathered: Gathered) -> Composed | None:
    found = gathered.promises()
    if not found:
        return None if gathered.has_subject else _none_recorded(gathered, "promise")
    points = [gathered.labelled(state, promise_point(state.deal, each)) for state, each in reversed(found)]
    owed = [each for _, each in found if each.is_owed]
    tally = f"{counted(len(found), 'promise')}, {len(owed) or 'none'} still owed."
    return Composed(f"{tally} The latest is “{owed[-1].text}”" if owed else tally, points)


def _competitors(gathered: Gathered) -> Composed | None:
    named: dict[tuple[str, str], list[Evidence]] = {}
    for state, mention in gathered.findings("competitor"):
        named.setdefault((state.deal.name, mention.summary.casefold()), []).append(mention)
    points = [
        gathered.labelled(state := gathered.state_of(deal), competitor_point(state.deal, mentions))
        for (deal, _), mentions in named.items()
    ]
    concerns = [(state, each) for state, each in gathered.objections() if each.category == "competitor"]
    points += [gathered.labelled(state, objection_point(state.deal, each)) for state, each in concerns]
    if not points:
        return None if gathered.is_specific else _none_recorded(gathered, "competitor")
    deals_naming = Counter(mentions[0].summary for mentions in named.values())
    names = listed(
        f"{name} ({counted(count, 'deal')})" if len(gathered.states) > 1 else name
        for name, count in deals_naming.most_common()
    )
    sentences = [f"Named as competitors: {names}." if named else "No competitor was named."]
    if concerns:
        still_open = sum(objection.is_open for _, objection in concerns)
        sentences.append(
            f"{counted(len(concerns), 'objection')} about alternatives, {still_open} still open."
        )
    return Composed(" ".join(sentences), points)


def _people(gathered: Gathered) -> Composed:
    points, names = [], []
    for state in gathered.states:
        for person in (each for each in state.people if each.side == "buyer"):
            spoken = [
                (call, turn)
                for call in state.calls
                for turn in range(len(call.turns))
                if (speaker := call.speaker_of(turn)) and speaker.person == person.person
            ]
            raised = [o for o in state.objections if any(m.person == person.person for m in o.mentions)]
            cares = listed(each.category for each in raised if each.status != "dismissed")
            if not spoken:
                continue
            call, turn = spoken[0]
            text = f"{descriptions.who(person)}: on {counted(len({call.id for call, _ in spoken}), 'call')}"
            first_words = Citation.of(state.deal, quote_from(call, call.whole_turn(turn)))
            point = Point(text=text + (f"; raised {cares}." if cares else "."), citations=(first_words,))
            points.append(gathered.labelled(state, point))
            names.append(descriptions.who(person))
    return Composed(f"On the buyer's side: {listed(names)}.", points) if names else NOTHING


def _outcomes(gathered: Gathered) -> Composed:
    sentences, points = [], []
    for state in gathered.states:
        outcome = gathered.outcomes.get(state.deal.id)
        result = f"was {descriptions.outcome_of(outcome)}" if outcome else "is not recorded as won or lost"
        sentences.append(f"{state.deal.name} {result}.")
        still_open = f" {counted(len(state.open_objections), 'objection')} left open."
        points.append(Point(text=sentences[-1] + still_open))
        points += [gathered.labelled(state, objection_point(state.deal, o)) for o in state.open_objections]
    if len(sentences) > _MOST_IN_A_SENTENCE:
        left_open = [(state, objection) for state in gathered.states for objection in state.open_objections]
        sentences = [_tally(gathered, left_open) if left_open else f"{_deals_searched(gathered)}."]
    closed = any(state.deal.id in gathered.outcomes for state in gathered.states)
    return Composed(" ".join(sentences), points, found=closed or gathered.intent.standing == "open")


def _none_recorded(gathered: Gathered, noun: str) -> Composed:
    intent, query = gathered.intent, gathered.query
    narrowed = query.terms or query.people or query.period or intent.side or intent.asks_change
    what = " ".join(filter(None, [intent.status if noun == "objection" else None, noun]))
    where = f" in {_deals_searched(gathered)}" if gathered.across_deals else ""
    return Composed(f"No {'such ' if narrowed else ''}{what} is recorded{where}.", found=False)
