"""Collects what is suggested from one source, and gives each value its id."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from deal_agent.catalogue.ids import Ids
from deal_agent.catalogue.items import Draft
from deal_agent.catalogue.meanings import kind_of
from deal_agent.catalogue.model import Clause, Item, Offer, Stage, Unread
from deal_agent.catalogue.scopes import Names
from deal_agent.catalogue.vocabulary import PRICE
from deal_agent.suggestions import Author, Origin, Suggested


class Collected:
    def __init__(self, known: Mapping[str, Item], ids: Ids, key: str, *, is_a_deals: bool) -> None:
        self.known, self.is_a_deals = known, is_a_deals
        self._ids, self._key = ids, key
        self.names = Names(known)
        self.items: dict[str, Suggested[Item]] = {}
        self.offers: list[Suggested[Offer]] = []
        self.stages: list[Suggested[Stage]] = []
        self.clauses: dict[Clause, Suggested[Clause]] = {}
        self.unread: dict[tuple[str, tuple[str, ...]], Unread] = {}
        self.rows: dict[str, list[str]] = {}
        """The ids of the items that each row gives."""
        self.headings: set[str] = {""}
        """Those with a price under them."""

    @property
    def is_a_price_list(self) -> bool:
        return bool(self.items or self.is_a_deals)

    @property
    def values(self) -> list[Suggested[Any]]:
        return [*self.items.values(), *self.offers, *self.clauses.values()]

    def made_from(self, origin: Origin) -> tuple[str, ...]:
        facts = set(origin.facts)
        return tuple(id_ for id_, each in self.items.items() if facts & {*each.fact_ids})

    def is_among_prices(self, origin: Origin) -> bool:
        """Whether it is in a price table, or under a heading that speaks of prices or has some under it."""
        place = origin.place or ""
        heading = place.rpartition(" > ")[2]
        is_named_so = PRICE.search(place) or ", row " in place or kind_of(heading).is_("discount", "total")
        return self.is_a_price_list and bool(is_named_so or heading in self.headings)

    def add_drafts(self, drafts: Sequence[Draft]) -> None:
        fresh = self._not_yet_listed(drafts)
        placed = dict(zip(self._ids.for_items([each.item for each in fresh]), fresh, strict=True))
        self.names = Names({**self.names.items, **{id_: each.item for id_, each in placed.items()}})
        for id_, draft in placed.items():
            if not draft.rate.is_beside_its_row:
                self.rows.setdefault(draft.rate.name, []).append(id_)
        for id_, draft in placed.items():
            rate, item = draft.rate, draft.item
            if rate.is_beside_its_row:
                item = item.model_copy(update={"goes_with": tuple(self.rows.get(rate.name, ()))})
            elif rate.only_with and (meant := self.names.meant_by(rate.only_with)):
                item = item.model_copy(update={"goes_with": tuple(each for each in meant[1] if each != id_)})
            elif rate.only_with:
                item = item.model_copy(update={"role": "optional", "customary": True})
            self.items[id_] = Suggested(id=id_, value=item, by=rate.by, origin=draft.origin)
            if draft.doubts:
                why = " ".join(draft.doubts)
                self.add_unread(draft.origin, items=(id_,), why=why, may_recur=draft.may_recur)
            elif band := rate.only_for:
                self.add_unread(
                    draft.origin,
                    items=(id_,),
                    why="That row is not for the quantity that is being sold.",
                    unless_within=(band.low or 0, band.high),
                )

    def _not_yet_listed(self, drafts: Sequence[Draft]) -> list[Draft]:
        """A second price for a listed item is a question, unless it is a deal's own."""
        listed = {item.name.casefold(): (id_, item) for id_, item in self.known.items()}
        fresh = []
        for draft in drafts:
            id_, other = listed.get(draft.item.name.casefold(), ("", None))
            if other is None or self.is_a_deals or _is_another_thing(draft.item, other):
                fresh.append(draft)
            elif other.prices != draft.item.prices:
                self.add_unread(draft.origin, items=(id_,), why="Another fact gives it a different price.")
        return fresh

    def add_item(self, item: Item, origin: Origin, by: Author = "rules", id_: str | None = None) -> str:
        id_ = id_ or self._ids.for_items([item])[0]
        self.items[id_] = Suggested(id=id_, value=item, by=by, origin=origin)
        return id_

    def change_item(self, id_: str, origin: Origin, **changes: object) -> None:
        old = self.items[id_]
        self.items[id_] = _also_from(old, origin).model_copy(
            update={"value": old.value.model_copy(update=changes)}
        )

    def change_offer(self, place: int, **changes: object) -> None:
        old = self.offers[place]
        self.offers[place] = old.model_copy(update={"value": old.value.model_copy(update=changes)})

    def add_offer(self, words: str, offer: Offer, origin: Origin, by: Author = "rules") -> None:
        id_ = self._ids.new("x", words, offer.percent)
        self.offers.append(Suggested(id=id_, value=offer, by=by, origin=origin))

    def duration_id(self, stage: Stage, origin: Origin) -> str:
        return self._ids.new("s", stage.days, origin.words)

    def add_stage(self, stage: Stage, origin: Origin, by: Author = "rules") -> None:
        id_ = self._ids.new("s", stage.name, stage.days, origin.words)
        self.stages.append(Suggested(id=id_, value=stage, by=by, origin=origin))

    def add_clauses(self, clauses: Iterable[Clause], origin: Origin) -> None:
        for clause in clauses:
            if known := self.clauses.get(clause):
                self.clauses[clause] = _also_from(known, origin)
            else:
                id_ = self._ids.new("k", clause.kind, clause.amount, self._key)
                self.clauses[clause] = Suggested(id=id_, value=clause, by="rules", origin=origin)

    def add_unread(
        self, origin: Origin, *, items: tuple[str, ...] = (), why: str | None = None, **more: Any
    ) -> None:
        """`more` holds other fields of `Unread`."""
        known = self.unread.get((origin.words, items))
        # One sentence may hold a harmless figure too.
        if known and (known.bears_on_all or not (more.get("bears_on_all") or known.is_no_charge)):
            return
        own = self._key if self.is_a_deals else None
        id_ = known.id if known else self._ids.new("u", origin.words, why, own)
        self.unread[origin.words, items] = Unread(
            id=id_, origin=origin, items=items, why=why, is_a_deals=self.is_a_deals, **more
        )


def _also_from(value: Suggested[Any], origin: Origin) -> Suggested[Any]:
    facts = dict.fromkeys((*value.fact_ids, *origin.facts))
    return value.model_copy(
        update={"origin": (value.origin or origin).model_copy(update={"facts": tuple(facts)})}
    )


def _is_another_thing(item: Item, other: Item) -> bool:
    """Two lists may use one name for different things, or price one thing in two currencies."""
    first, second = ([(p.currency, p.period) for p in each.prices[:1]] for each in (item, other))
    return first != second or bool(item.code and other.code and item.code != other.code)
