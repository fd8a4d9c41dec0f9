"""Decides who on a call is selling and who is buying."""

import difflib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from deal_agent.deals.colleagues import possible_colleagues, suspects
from deal_agent.errors import InputError
from deal_agent.reader.protocol import SURE
from deal_agent.reader.sides import guess_sellers
from deal_agent.remedies import Action, Remedy
from deal_agent.text.format import listed
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace
from memory import Call, DealState, Observation, Reading, SideSource, Speaker
from transcripts import Side, Transcript, is_anonymous, match_person

_Sides = dict[str, tuple[Side, SideSource]]


def assign_sides(
    workspace: Workspace,
    transcript: Transcript,
    earlier: Sequence[Call],
    *,
    sellers: Sequence[str],
    buyers: Sequence[str],
) -> dict[str, Speaker]:
    """By the user's word, else the file, the config, the deal's earlier calls, and last how people talk."""
    names = [participant.name for participant in transcript.participants]
    stated = stated_sides(names, sellers=sellers, buyers=buyers)
    ours = workspace.config.seller
    team = people_named([*ours.team, *filter(None, [ours.name])], names)
    team += [p.name for p in transcript.participants if _same_company(p.company, ours.company)]

    remembered = _remembered(names, earlier)
    # The user now contradicts the earlier calls, so those are no guide to the others either.
    if any(remembered.get(name, side) != side for name, side in stated.items()):
        remembered = {}
    sides: _Sides = {name: (side, "earlier call") for name, side in remembered.items()}
    sides |= dict.fromkeys(team, ("seller", "config"))
    sides |= {p.name: (p.side, "file") for p in transcript.participants if p.side}
    sides |= {name: (side, "user") for name, side in stated.items()}
    if unknown := [name for name in names if name not in sides]:
        known = {name: side for name, (side, _) in sides.items()}
        # In another deal, a bare first name is probably somebody else.
        elsewhere = workspace.memory.calls.confirmed_sellers(
            [name for name in unknown if " " in name and not is_anonymous(name)]
        )
        if "seller" in stated.values():
            selling = [name for name, side in known.items() if side == "seller"]
            # A colleague may sound like anyone, so every buyer but the likeliest is only assumed.
            doubted = {*elsewhere, *suspects(transcript.turns, selling)}
            doubted.update(people_named(people_in_doubt(earlier), names))
            sides |= {name: ("buyer", "speech" if name in doubted else "user") for name in unknown}
        else:
            guessed = guess_sellers(transcript.turns, known)
            sides |= {name: ("seller" if name in guessed else "buyer", "speech") for name in unknown}
            # Another deal may back a guess up, but never overrules one: its side may have been a slip.
            sides |= dict.fromkeys(guessed & elsewhere, ("seller", "earlier call"))
    return {
        p.name: Speaker(
            name=p.name,
            person=p.name,
            role=p.role,
            company=p.company,
            side=sides[p.name][0],
            side_source=sides[p.name][1],
        )
        for p in transcript.participants
    }


def stated_sides(names: Sequence[str], *, sellers: Sequence[str], buyers: Sequence[str]) -> dict[str, Side]:
    selling, buying = people_named(sellers, names), people_named(buyers, names)
    if both := sorted(set(selling) & set(buying)):
        raise InputError(f"{both[0]} is named as both seller and buyer; choose one side.")
    stated: dict[str, Side] = dict.fromkeys(selling, "seller")
    return stated | dict.fromkeys(buying, "buyer")


def people_named(typed: Iterable[str], names: Sequence[str]) -> list[str]:
    """The speakers that these names mean. A name that is nobody's, or could be two people's, means no one."""
    exact = {name.casefold(): name for name in names}
    found = (exact.get(name.strip().casefold()) or match_person(name, names) for name in typed)
    return [name for name in found if name]


def people_in_doubt(calls: Sequence[Call]) -> set[str]:
    """Those who are taken for buyers in a deal's calls, may be our colleagues, and await a person's word."""
    speakers = [speaker for call in calls for speaker in call.speakers.values()]
    decided = {s.person for s in speakers if s.side_source != "speech"}
    doubted = set()
    for call in calls:
        if guessed := [s for s in call.speakers.values() if (s.side, s.side_source) == ("buyer", "speech")]:
            selling = [name for name, speaker in call.speakers.items() if speaker.side == "seller"]
            possible = possible_colleagues(call.turns, selling)
            doubted |= {speaker.person for speaker in guessed if speaker.name in possible}
    # A label such as "Speaker 2" is someone else in each call.
    return {person for person in doubted - decided if not is_anonymous(person)}


def with_doubts(reading: Reading, call: Call, doubted: Collection[str]) -> Reading:
    """The same reading, in which nothing that those people said is a sure objection, or settles one."""

    def hedged(seen: Observation) -> Observation:
        speaker = call.speaker_of(seen.span.turn)
        unsure = speaker and speaker.side == "buyer" and speaker.person in doubted
        return replace(seen, doubtful=True) if unsure else seen

    return replace(reading, observations=tuple(map(hedged, reading.observations)))


def side_todos(workspace: Workspace, state: DealState) -> list[Todo]:
    """A question for each side that was only assumed."""
    doubted = people_in_doubt(state.calls)
    speakers = (s for call in state.calls for s in call.speakers.values() if not is_anonymous(s.person))
    given = {s.person: s.side for s in speakers if s.side_source != "speech"}
    hedged = {(e.call, e.speaker) for e in state.evidence if e.doubtful and e.confidence >= SURE}
    todos = []
    for place, call in enumerate(state.calls):
        if sides := _given_since(call, given, hedged):
            todos.append(read_too_early(call, sides))
        else:
            todos += side_todos_of(workspace, call, doubted, state.calls[:place], state.calls[place + 1 :])
    return todos


def read_too_early(call: Call, sides: Mapping[str, Side]) -> Todo:
    text = f"Call {call.number} was read before you gave the side of {listed(sides)}."
    sided = giving_sides("Correct it too", call, sides)
    choice = replace(sided, arguments={**sided.arguments, "reread": True})
    return Todo(kind="side", subject=call.id, text=text, choices=(choice,))


def _given_since(
    call: Call, given: Mapping[str, Side], hedged: Collection[tuple[str, str | None]]
) -> dict[str, Side]:
    """The sides that other calls have settled, where this call's reading says otherwise or still doubts."""
    return {
        name: side
        for name, speaker in call.speakers.items()
        if speaker.side_source == "speech" and (side := given.get(speaker.person))
        if side != speaker.side or (call.id, name) in hedged
    }


def side_todos_of(
    workspace: Workspace,
    call: Call,
    doubted: Collection[str],
    earlier: Sequence[Call],
    later: Sequence[Call] = (),
) -> list[Todo]:
    """Nobody is asked about again whose side an earlier call asks about, or a later one has settled."""
    settled = (s for each in later for s in each.speakers.values() if s.side_source != "speech")
    asked = (s for each in earlier for s in each.speakers.values())
    known = {(s.person, s.side) for s in (*asked, *settled) if not is_anonymous(s.person)}
    guessed = [speaker for speaker in call.speakers.values() if speaker.side_source == "speech"]
    buying = [s.name for s in guessed if s.side == "buyer" and " " in s.name and not is_anonymous(s.name)]
    elsewhere = workspace.memory.calls.confirmed_sellers(buying)
    todos, assumed = [], dict[str, Side]()
    for speaker in guessed:
        if speaker.side == "buyer" and speaker.person in doubted:
            todos.append(_which_side(call, speaker.name, "Until you say, their objections are doubtful."))
        elif speaker.name in elsewhere:
            todos.append(_which_side(call, speaker.name, "They are a buyer here, and a seller elsewhere."))
        elif (speaker.person, speaker.side) not in known:
            assumed[speaker.name] = speaker.side
    if assumed:
        sides = ", ".join(f"{name} is a {side}" for name, side in assumed.items())
        correct = Remedy("Correct it", Action.EDIT_CALL, {"call": call.id}, asks=("sellers", "buyers"))
        text = f"In {call.source}, it is assumed that {sides}. Is that right?"
        choices = (giving_sides("That is right", call, assumed), correct)
        todos.append(Todo(kind="side", subject=call.id, text=text, choices=choices, suggested=True))
    return todos


def todos_if_no_buyer(call: Call) -> list[Todo]:
    if {speaker.side for speaker in call.speakers.values()} != {"seller"}:
        return []
    text = "Every speaker is a seller, so no objection can be found. Who is buying?"
    choices = tuple(giving_sides(f"{name} is", call, {name: "buyer"}) for name in call.speakers)
    return [Todo(kind="side", subject=f"{call.id}:no-buyer", text=text, choices=choices)]


def giving_sides(label: str, call: Call, sides: Mapping[str, Side]) -> Remedy:
    named = {
        f"{side}s": tuple(name for name in sides if sides[name] == side)
        for side in dict.fromkeys(sides.values())
    }
    return Remedy(label, Action.EDIT_CALL, {"call": call.id, **named})


def notices_of_absent_names(call: Call, sellers: Sequence[str], buyers: Sequence[str]) -> list[str]:
    names, notices = list(call.speakers), []
    for typed in (sellers, buyers):
        absent = [name for name in typed if not people_named([name], names)]
        # A colleague who merely missed this call is no news, unless a speaker's name is close to theirs.
        if len(absent) < len(typed):
            absent = [name for name in absent if _resembles_a_speaker(name, names)]
        if absent:
            notices.append(
                f"Nobody called {' or '.join(absent)} speaks in this call; it has {', '.join(names)}."
            )
    return notices


def sides_to_change(call: Call, stated: Mapping[str, Side]) -> dict[str, Side]:
    """What gives a stored call the sides that it would have had, had these been stated when it came in."""
    sides = dict(stated)
    if "seller" in stated.values():
        sides |= {name: "buyer" for name in doubtable_sellers(call) if name not in stated}
    return {name: side for name, side in sides.items() if call.speakers[name].side != side}


def doubtable_sellers(call: Call) -> list[str]:
    """Those who are sellers by a user's word or by a guess, rather than by the file or the config."""
    return [
        name
        for name, speaker in call.speakers.items()
        if speaker.side == "seller" and speaker.side_source in ("user", "speech")
    ]


def _which_side(call: Call, name: str, why: str) -> Todo:
    return Todo(
        kind="side",
        subject=f"{call.id}:{name}",
        text=f"In {call.source}, is {name} on your side or the buyer's? {why}",
        choices=(
            giving_sides("On my side", call, {name: "seller"}),
            giving_sides("On the buyer's side", call, {name: "buyer"}),
        ),
    )


def _remembered(names: Sequence[str], earlier: Sequence[Call]) -> Mapping[str, Side]:
    named = [name for name in names if not is_anonymous(name)]
    # A guess is not passed on as knowledge, and the user's word overrides the rest.
    heard = [
        s
        for call in earlier
        for s in call.speakers.values()
        if s.side_source not in ("speech", "earlier call")
    ]
    known = {s.person: s.side for s in sorted(heard, key=lambda speaker: speaker.side_source == "user")}
    return {name: known[person] for name in named if (person := match_person(name, known))}


def _resembles_a_speaker(typed: str, names: Sequence[str]) -> bool:
    spellings = [part.casefold() for name in names for part in (name, *name.split())]
    return bool(difflib.get_close_matches(typed.casefold(), spellings, cutoff=0.75))


def _same_company(theirs: str | None, ours: str | None) -> bool:
    return bool(theirs and ours and theirs.casefold() == ours.casefold())
