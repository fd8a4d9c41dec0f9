"""What a person has to decide about a deal's terms."""

from collections.abc import Iterator

from deal_agent.deals import descriptions
from deal_agent.remedies import Action, Remedy
from deal_agent.terms.phrasing import NAMES, in_words
from deal_agent.todos import Todo, TodoKind
from memory import DealState, Evidence
from memory.readings import quote_from
from memory.term_history import TermHistory
from memory.term_tracks import Moment, Track
from memory.terms import TermKind

_MOST_CANDIDATES = 3
_TODO_KINDS: dict[TermKind, TodoKind] = {
    "budget": "budget",
    "deadline": "deadline",
    "quantity": "quantity",
    "length": "contract length",
}


def todos_on(history: TermHistory, state: DealState) -> Iterator[Todo]:
    """One for each term at most. A quantity or a length that is not in doubt is confirmed with the price."""
    for track in (history.budget, history.deadline, *_quantities_in_doubt(history), history.length):
        if track.rivals:
            yield _choosing(track, state)
        elif track.current and not track.is_decided and track.kind in ("budget", "deadline"):
            yield _confirming(track.current, state)


def _quantities_in_doubt(history: TermHistory) -> list[Track]:
    """Calls are full of numbers, so a stray one is asked about only when nothing else is being bought."""
    held = [track for track in history.quantities if track.current]
    contested = [track for track in history.quantities if track.is_contested]
    if held or contested:
        return [*filter(_is_contradicted, held), *contested] or [t for t in held[:1] if t.rivals]
    likeliest = sorted(history.quantities, key=lambda track: track.confidence)
    return [Track("quantity", rivals=[track.rivals[-1] for track in likeliest if track.rivals])]


def _is_contradicted(track: Track) -> bool:
    """The buyer has plainly said something else since a person decided it."""
    return track.is_decided and any(each.step == "heard" for each in track.rivals)


def _confirming(heard: Moment, state: DealState) -> Todo:
    kind, value = heard.value.kind, in_words(heard.value)
    question = f"Is their budget {value}?"
    if kind == "deadline":
        question = f"Is their deadline {value}, and may the customer's copy say so?"
    since = [f"Since then, {descriptions.said(each)}" for each in _said_since(heard, state)[-1:]]
    return Todo(
        kind=_TODO_KINDS[kind],
        subject=heard.id,
        text=" ".join([question, _whole_turn(heard, state), *since]),
        choices=(_take(f"Confirm {value}", heard, state), *_other_ways(heard, state)),
        # A deadline may have been given off the record, which only a person can tell.
        suggested=kind == "budget",
    )


def _said_since(heard: Moment, state: DealState) -> list[Evidence]:
    """Later calls' words on the same concern. They may take the figure back without giving another."""
    concerns = (
        o for o in state.objections if heard.span and any(heard.span.overlap(m.span) for m in o.mentions)
    )
    return [mention for each in concerns for mention in each.mentions if mention.date > heard.date]


def _choosing(track: Track, state: DealState) -> Todo:
    now, rivals, name = track.current, track.rivals[-_MOST_CANDIDATES:], NAMES[track.kind]
    question = f"Their {name} could not be read with confidence."
    if track.is_contested:
        question = f"Their {name} may have changed."
    if now:
        question = f"Is their {name} still {in_words(now.value)}?"
    if track.kind == "deadline":
        question += " The customer's copy will show the one that you choose."
    shown = [now, *rivals] if now and not track.is_decided else rivals
    keep = [_take(f"Keep {in_words(now.value)}", now, state)] if now else []
    return Todo(
        kind=_TODO_KINDS[track.kind],
        subject=rivals[-1].id,
        text=" ".join([question, *dict.fromkeys(_whole_turn(each, state) for each in shown)]),
        # The customer would read a value that they have since corrected. They never read the budget.
        blocking=track.kind != "budget" and _is_contradicted(track),
        choices=(
            *(_take(f"Take {in_words(each.value)}", each, state) for each in reversed(rivals)),
            *keep,
            *_other_ways(now or rivals[-1], state, is_held=now is not None),
        ),
    )


def _take(label: str, moment: Moment, state: DealState) -> Remedy:
    return Remedy(label, Action.CONFIRM_TERMS, {"deal": state.deal.name, "which": (moment.id,)})


def _other_ways(moment: Moment, state: DealState, *, is_held: bool = True) -> tuple[Remedy, Remedy]:
    deal, kind = state.deal.name, moment.value.kind
    cleared = moment.id if kind == "quantity" and is_held else kind
    return (
        Remedy("Type another", Action.SET_TERMS, {"deal": deal}, ("months" if kind == "length" else kind,)),
        Remedy("Leave it out", Action.SET_TERMS, {"deal": deal, "clear": (cleared,)}),
    )


def _whole_turn(moment: Moment, state: DealState) -> str:
    if moment.span is None:
        return ""
    call = state.call(moment.span.call_id)
    return descriptions.said(quote_from(call, call.whole_turn(moment.span.turn)))
