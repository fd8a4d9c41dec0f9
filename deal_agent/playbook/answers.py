"""Learns the answers that people give, typed or chosen from the facts."""

from collections.abc import Sequence
from operator import attrgetter

from deal_agent.playbook.model import Form, Rule
from deal_agent.playbook.scope import is_particular
from deal_agent.playbook.store import Playbook
from deal_agent.workspace import Workspace
from memory import Deal, Evidence, Objection
from memory.facts import Fact
from memory.playbook import WITHDRAWN
from memory.search.words import words

THEIR_OWN = ("competitor", "authority")
"""The kinds of concern that are the buyer's own business, and that few facts speak to."""

_ONLY_FOR_ONE_DEAL = (*THEIR_OWN, "price", "legal", "timeline")
_SAY_NOTHING = "Say nothing of the buyer's other suppliers or their own approvals."


def observe_answer(
    workspace: Workspace,
    deal: Deal,
    concern: Objection | Evidence,
    facts: Sequence[Fact],
    *,
    meets: bool,
    in_part: bool,
    left_out: bool,
) -> None:
    """A person answered `concern` from these facts, or from none. That takes back their earlier choice."""
    book, ids = Playbook(workspace), tuple(fact.id for fact in facts)
    names = (concern.id, *concern.aliases) if isinstance(concern, Objection) else (concern.id,)
    before = [each for each in book.episodes(deal_id=deal.id) if each.about in names]
    last = next((each for each in reversed(before) if each.kind in ("answer", "withdrawn")), None)
    if last and last.kind == "answer":
        undone = book.record("withdrawn", "The answer was changed.", deal_id=deal.id, about=concern.id)
        for rule in book.citing(last.id):
            book.weigh(undone, rule, "weakened")
    for fact in (each for each in facts if each.answers):
        observe_typed_answer(workspace, book, fact, in_part=in_part)
    category = concern.category if isinstance(concern, Objection) else None
    if any(fact.deal_id or fact.answers for fact in facts) or not (
        facts or (left_out and category in THEIR_OWN)
    ):
        return
    text = " ".join(fact.text for fact in facts) or _SAY_NOTHING
    said = concern.mentions if isinstance(concern, Objection) else (concern,)
    episode = book.record(
        "answer",
        text,
        deal_id=deal.id,
        by=workspace.actor,
        about=concern.id,
        category=category,
        evidence=said,
        facts=ids,
    )
    form = Form(
        kind="answer",
        text=text,
        phrase=text,
        category=category,
        meets=meets,
        in_part=in_part,
        left_out=left_out,
    )
    same = (rule for rule in _alike(book, form) if any(each.facts == ids for each in rule.episodes))
    book.teach(episode, form, next(same, None))


def observe_typed_answer(workspace: Workspace, book: Playbook, fact: Fact, *, in_part: bool = False) -> None:
    if fact.retired_on is None and not book.has_observed(fact.id):
        _learn(workspace, book, fact, in_part=in_part)
    if fact.retired_on is None or book.has_observed(origin := WITHDRAWN + fact.id):
        return
    if given := book.episodes(origin=fact.id):
        text = f"The answer {fact.id} was {'replaced' if fact.replaced_by else 'retired'}."
        episode = book.record(
            "withdrawn", text, deal_id=given[0].deal_id, date=fact.retired_on, origin=origin, about=fact.id
        )
        for rule in book.citing(given[0].id):
            book.weigh(episode, rule, "weakened")


def _learn(workspace: Workspace, book: Playbook, fact: Fact, *, in_part: bool) -> None:
    memory, asked = workspace.memory, fact.answers or ""
    found = memory.readings.find(asked) or memory.corrections.find(asked)
    deal_id = fact.deal_id or (found[0] if found else None)
    if deal_id is None:
        return
    state = memory.reflect(memory.deals.get(deal_id))
    objection = next((each for each in state.objections if asked in (each.id, *each.aliases)), None)
    said = objection.mentions if objection else tuple(each for each in state.evidence if each.id == asked)
    category = objection.category if objection else None
    episode = book.record(
        "answer",
        fact.text,
        deal_id=deal_id,
        by=fact.approver,
        origin=fact.id,
        about=fact.id,
        category=category,
        evidence=said,
    )
    if fact.deal_id and (
        category in _ONLY_FOR_ONE_DEAL or is_particular(fact.text, state, workspace.today())
    ):
        return
    form = Form(
        kind="answer",
        text=fact.text,
        phrase=fact.text,
        category=category,
        meets=bool(fact.meets),
        in_part=in_part,
        needs_approval=fact.deal_id is not None,
    )
    book.teach(
        episode, form, next((r for r in _alike(book, form) if words(r.phrase) == words(fact.text)), None)
    )


def _alike(book: Playbook, form: Form) -> list[Rule]:
    """The answers with the same verdict."""
    verdict = attrgetter("meets", "in_part", "left_out")
    return [rule for rule in book.of_kind("answer") if verdict(rule) == verdict(form)]
