"""Accounts for the lengths of time in a sheet that are no stage, and asks about those that may be one."""

from collections.abc import Iterator, Sequence

from deal_agent.catalogue.collecting import Collected
from deal_agent.catalogue.model import Catalogue, Duration
from deal_agent.catalogue.stages import is_of_another_kind, is_tied_to_a_stage, stage_of, waits_in
from deal_agent.remedies import Action, Remedy
from deal_agent.suggestions import Origin
from deal_agent.todos import Todo

_NEARBY = 5  # sentences
_A_YEAR = 360  # days; that long is a contract or a lifetime


def durations_in(sentences: Sequence[Origin], collected: Collected) -> Iterator[Duration]:
    """Steps are listed together, or counted from one another, whatever a trade calls them."""
    read = [(each.origin.words, each.value.days) for each in collected.stages if each.origin]
    staged = {words for words, _ in read}
    terms = {each.origin.words for each in collected.offers if each.origin}
    terms |= {each.origin.words for each in collected.clauses.values() if each.origin}
    for place, origin in enumerate(sentences):
        around = sentences[max(0, place - _NEARBY) : place + _NEARBY + 1]
        for wait in waits_in(origin.words):
            stage = stage_of("Further step", wait)
            if (origin.words, stage.days) in read:
                read.remove((origin.words, stage.days))
                continue
            is_near = any(each.place == origin.place and each.words in staged for each in around)
            signs = (is_near or is_tied_to_a_stage(origin.words)) + (not is_of_another_kind(origin.words))
            yield Duration(
                id=collected.duration_id(stage, origin),
                value=stage,
                by="rules",
                origin=origin,
                signs=0 if origin.words in terms or stage.days >= _A_YEAR else signs,
                is_a_deals=collected.is_a_deals,
            )


def duration_todos(catalogue: Catalogue, deal: str | None, *, blocking: bool = False) -> list[Todo]:
    """Each is settled once, for every deal."""
    return [_todo(each, deal, blocking) for each in catalogue.durations if each.may_be_a_stage]


def _todo(duration: Duration, deal: str | None, blocking: bool) -> Todo:
    scope = {"deal": deal} if deal and duration.is_a_deals else {}
    settles, length = {"settles": duration.id, **scope}, duration.value.length
    return Todo(
        kind="lead time",
        subject=duration.id,
        text=f"Is the {length} in this a step between signature and go-live? “{duration.words}”",
        blocking=blocking,
        choices=(
            Remedy(f"Add {length} after the other stages", Action.ADD_STAGE, settles, ("name",)),
            Remedy("Count it from signature", Action.ADD_STAGE, {**settles, "after": "signature"}, ("name",)),
            Remedy("It adds no time", Action.RETIRE_ITEMS, {"ids": (duration.id,), **scope}),
        ),
    )
