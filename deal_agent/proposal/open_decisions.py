"""What a person still has to decide before a draft can be sent."""

from collections.abc import Iterator, Mapping

from deal_agent.deals.links import link_todos
from deal_agent.deals.speakers import side_todos
from deal_agent.documents.gate import Gate
from deal_agent.facts.audience import sharing_decisions
from deal_agent.pricing.schedule import with_stages
from deal_agent.proposal import prose
from deal_agent.proposal.answer_todos import answer_todos
from deal_agent.proposal.composer import Composition
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.heading_todos import with_headings
from deal_agent.proposal.overview import overview_todo
from deal_agent.remedies import Action, Argument, Remedy
from deal_agent.text.format import long_day
from deal_agent.todos import Todo
from deal_agent.workspace import Workspace


def todos_for(
    workspace: Workspace, dossier: Dossier, gate: Gate, composition: Composition
) -> tuple[Todo, ...]:
    """In the order in which it is best to decide them: each may change those after it."""
    found = [
        *_set_up(dossier),
        *side_todos(workspace, dossier.state),
        *link_todos(dossier.state),
        *(with_stages(todo, dossier.schedule) for todo in dossier.terms.todos),
        *dossier.pricing.todos,
        *dossier.schedule.todos,
        *dossier.guidance.todos,
        *with_headings(answer_todos(composition.replies, dossier, gate), composition.replies, dossier),
        *_overview(dossier, gate),
        *_statements(dossier, composition, sharing_decisions(workspace, dossier.state.deal)),
        *composition.todos,
        *_dropped(dossier, composition),
    ]
    if not (dossier.pricing.confirmed or any(todo.blocking for todo in dossier.pricing.todos)):
        found.append(_no_price(dossier))
    return tuple({todo.id: todo for todo in found}.values())


def _set_up(dossier: Dossier) -> Iterator[Todo]:
    if not dossier.on_offer:
        add = Remedy("Add your product sheet", Action.ADD_FACTS, asks=("files",))
        yield Todo(kind="sheet", subject="none", text="What do you sell?", blocking=True, choices=(add,))
    if not (dossier.sender.name or dossier.sender.company):
        text = "Who is this from? Give your name and company in the seller section of the configuration."
        yield Todo(kind="setting", subject="seller", text=text)


def _overview(dossier: Dossier, gate: Gate) -> Iterator[Todo]:
    """Asked too once the rep has held back what the sheet opens with."""
    if dossier.on_offer and (not dossier.overview or dossier.overview.fact not in (None, *gate.facts)):
        yield overview_todo(dossier.on_offer, dossier.product)


def _no_price(dossier: Dossier) -> Todo:
    show = Remedy("Show the price", Action.SHOW_PRICE, {"deal": dossier.state.deal.name})
    return Todo(
        kind="price", subject="unconfirmed", text="What is the price?", blocking=True, choices=(show,)
    )


def _statements(dossier: Dossier, composition: Composition, shared: Mapping[str, bool]) -> Iterator[Todo]:
    """A sheet's words that the customer would read outside any answer. Accepted once, for every deal."""
    answering = {fact.id for reply in composition.replies if reply.place == "table" for fact in reply.stated}
    read = {each for b in composition.document.blocks if b.audience == "customer" for each in b.sources}
    unread = [f for f in dossier.facts if f.source and f.id in read - answering and f.id not in shared]
    if unread:
        ids = {"ids": tuple(fact.id for fact in unread)}
        holds = [
            Remedy(f"Hold back: {prose.statement(fact)}", Action.UNSHARE_FACTS, {"ids": (fact.id,)})
            for fact in unread
        ]
        yield Todo(
            kind="fact",
            subject="statements",
            text=f"May customers read this too, from your sheets? “{prose.statements(unread)}”",
            blocking=True,
            choices=(Remedy("They may", Action.SHARE_FACTS, ids), *holds),
            suggested=True,
        )


def _dropped(dossier: Dossier, composition: Composition) -> Iterator[Todo]:
    """What the offer that they hold told them, and this draft does not."""
    offer = dossier.sent
    if offer is None or offer.sent_on is None:
        return
    now = {source.text for source in composition.document.sources}
    read = {each for block in offer.document.blocks if block.audience == "customer" for each in block.sources}
    stated = [
        s.text for s in offer.document.sources if s.kind == "fact" and s.id in read and s.text not in now
    ]
    for number, words in enumerate([*stated, *offer.added], 1):
        approve: dict[str, Argument] = {"text": words, "deal": dossier.state.deal.name}
        if not any(words in fact.text for fact in dossier.facts if fact.deal_id):
            yield Todo(
                kind="sent offer",
                subject=f"{offer.id}-{number}",
                text=f"The offer sent on {long_day(offer.sent_on)} said “{words}” This draft does not.",
                choices=(Remedy("Approve it for this deal", Action.ADD_FACTS, approve),),
            )
