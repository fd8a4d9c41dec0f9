"""The questions that put each concern beside the facts that may answer it."""

from collections.abc import Iterable, Iterator, Sequence

from deal_agent.deals.sharing import hint_on, never_shared
from deal_agent.documents.gate import Gate
from deal_agent.playbook.answers import THEIR_OWN
from deal_agent.proposal import prose
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.library_todos import review_todos, with_precedent
from deal_agent.proposal.replies import Reply, what_was_said
from deal_agent.proposal.topics import Topic
from deal_agent.reader.protocol import SURE
from deal_agent.remedies import Action, Argument, Remedy
from deal_agent.todos import Todo
from memory.facts import Fact

_QUESTIONS = {
    "meets": "Does this meet it?",
    "falls short": "Does this fall short of it?",
    "cannot": "Is this a no?",
}


def answer_todos(replies: Sequence[Reply], dossier: Dossier, gate: Gate) -> Iterator[Todo]:
    yield from review_todos(replies, dossier)
    yield from (_doubt(reply) for reply in replies if reply.topic.doubtful and reply.topic.kind == "open")
    for reply in replies:
        if not reply.topic.doubtful and (todo := _answer(reply, dossier, gate)):
            yield with_precedent(todo, reply, dossier)


def _doubt(reply: Reply) -> Todo:
    objection = {"objection": reply.topic.id}
    return Todo(
        kind="objection",
        subject=reply.topic.id,
        text=f"{what_was_said(reply)} Is this an objection? It is left out until you say so.",
        # One that the reader is sure of is doubtful only until someone says whose side its speaker is on.
        blocking=reply.topic.is_pressed or any(each.confidence >= SURE for each in reply.topic.said),
        choices=(
            Remedy("It is", Action.CONFIRM_OBJECTION, objection),
            Remedy("It is not", Action.DISMISS_OBJECTION, objection),
        ),
    )


def _answer(reply: Reply, dossier: Dossier, gate: Gate) -> Todo | None:
    topic = reply.topic
    if reply.place in ("price", "timeline"):
        return _out_of_reach(reply, dossier) if reply.gap and not reply.accepted else None
    if reply.accepted and (topic.left_out or all(fact.id in gate.facts for fact in reply.stated)):
        return None
    best, others = reply.stated, [fact for fact in reply.candidates if not fact.is_price_row]
    shown = best or others[:1]
    question = _QUESTIONS[reply.verdict] if best else "No fact is known to meet it."
    if topic.kind == "resolved":
        question = f"{_how_it_was_settled(topic)} {'Was this' if shown else 'What was'} your answer?"
    nearest = (
        f" {'' if best or topic.kind == 'resolved' else 'The nearest fact is '}“{prose.statements(shown)}”"
    )
    # What was settled aloud, a buyer expects to see confirmed in writing.
    is_owed = topic.category not in THEIR_OWN if topic.kind == "resolved" else topic.is_pressed
    return Todo(
        kind="answer",
        subject=topic.id,
        text=f"{what_was_said(reply)} {question}{nearest if shown else ''}",
        blocking=reply.place == "table" or is_owed,
        choices=(
            *_safest_first(reply, _ways_to_answer(reply, shown, others)),
            *_sharing(reply, dossier, gate),
            *_corrections(topic),
        ),
        suggested=reply.verdict == "meets" and bool(best) and all(fact.id in gate.facts for fact in best),
    )


def _safest_first(reply: Reply, ways: Iterable[Remedy]) -> list[Remedy]:
    """Whoever takes the first choice unread must not say "met" or "partly met" where no reader did."""
    switch = {"meets": None, "falls short": "cannot", "cannot": "cannot"}.get(reply.verdict, "to_confirm")
    if switch and reply.topic.kind == "resolved":
        switch = "leave_out"
    return sorted(ways, key=lambda way: switch not in way.arguments)


def _ways_to_answer(reply: Reply, shown: Sequence[Fact], others: Sequence[Fact]) -> Iterator[Remedy]:
    def answer(label: str, *asks: str, **arguments: Argument) -> Remedy:
        return Remedy(label, Action.ANSWER, {"gap": reply.topic.id, **arguments}, asks)

    # An answer from the library is no fact of this deal until it is accepted, and has a choice of its own.
    if ids := " ".join(fact.id for fact in shown if fact.id.startswith("f-")):
        yield answer("It meets the need", text=ids)
        yield answer("It falls short, but is partly met", text=ids, falls_short=True)
        yield answer("It is not met", text=ids, cannot=True)
    for fact in (each for each in others if each not in shown):
        yield answer(f"This meets it ({fact.id}): {prose.statement(fact)}", text=fact.id)
    yield answer("Type an answer that meets it", "text")
    yield answer("Type one that partly meets it", "text", falls_short=True)
    yield answer("Type a no, or what we offer instead", "text", cannot=True)
    yield answer("Tell them that an answer will follow", to_confirm=True)
    yield answer("Leave it out", leave_out=True)


def _how_it_was_settled(topic: Topic) -> str:
    steps = topic.objection.resolution if topic.objection else ()
    acceptance = steps[-1].evidence if steps else None
    return f"They settled it with “{acceptance.quote}”" if acceptance else "It is marked as settled."


def _corrections(topic: Topic) -> Iterator[Remedy]:
    """A reader made this row and gave it its status, so whoever answers it can say that either is wrong."""
    if topic.objection is None:
        return
    if topic.kind == "open":
        yield Remedy("It is no objection", Action.DISMISS_OBJECTION, {"objection": topic.id})
    else:
        yield Remedy("It is still open", Action.REOPEN_OBJECTION, {"objection": topic.id})
    for ordinal, said in zip(("second", "third", "fourth"), topic.quoted[1:], strict=False):
        is_later = said.call != topic.quoted[0].call
        ids = tuple(m.id for m in topic.objection.mentions if m.call == said.call) if is_later else (said.id,)
        yield Remedy(f"The {ordinal} quote is another concern", Action.SPLIT_OBJECTION, {"ids": ids})


def _sharing(reply: Reply, dossier: Dossier, gate: Gate) -> Iterator[Remedy]:
    for said in reply.topic.said[-1:]:
        if not (gate.shared_words(said.id) or never_shared(dossier.state, said, said.quote)):
            hint = hint_on(dossier.state, said)
            yield Remedy(
                f"Quote their words{f' ({hint})' if hint else ''}", Action.SHARE_QUOTE, {"quote": said.id}
            )


def _out_of_reach(reply: Reply, dossier: Dossier) -> Todo:
    """The price is over their budget, or the lead time is past their deadline."""
    gap, budget = {"gap": reply.topic.id}, dossier.pricing.budget
    if reply.place == "price":
        ways = [way.choice for way in (budget.remedies if budget else ()) if way.choice]
    else:
        told: dict[str, Argument] = {"deal": dossier.state.deal.name, "which": ("deadline",)}
        ways = [Remedy("Tell them that we cannot meet it", Action.CONFIRM_TERMS, told)]
    return Todo(
        kind="answer",
        subject=reply.topic.id,
        text=f"{what_was_said(reply)} {reply.reason}",
        blocking=True,
        choices=(
            *ways,
            Remedy("Send it as it stands", Action.ANSWER, {**gap, "leave_out": True}),
            Remedy("Type an answer", Action.ANSWER, gap, asks=("text",)),
        ),
    )
