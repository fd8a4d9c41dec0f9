"""Finds the items that some words refer to."""

import re
from collections.abc import Mapping
from typing import Literal

from deal_agent.catalogue.meanings import kind_of, scope_of
from deal_agent.catalogue.model import Group, Item
from deal_agent.catalogue.vocabulary import naming_words
from deal_agent.text.format import listed
from memory.search.words import stem, stems, words

Scope = Literal["recurring", "one-off", "everything"]

_GENERAL: dict[str, Scope] = {
    "everything": "everything",
    "each": "everything",
    "recurring": "recurring",
    "one-off": "one-off",
}
_PARTS = re.compile(r",| and | or |&|/")
_SURE_OF_ITS_KIND = 0.8
_MOST_GROUPS, _MOST_NAMED = 4, 3


class Names:
    def __init__(self, items: Mapping[str, Item]) -> None:
        self.items = items
        self._names = {id_: _own_words(item) for id_, item in items.items()}

    def named_in(self, text: str) -> tuple[str, ...]:
        """The items whose whole name it holds."""
        said = naming_words(text)
        whole = {id_: own for id_, own in self._names.items() if own and own <= said}
        # "Team" and "Business" are ordinary words too.
        whole = {id_: own for id_, own in whole.items() if not _is_only_a_word(self.items[id_], text)}
        return tuple(id_ for id_, own in whole.items() if not any(own < other for other in whole.values()))

    def called(self, phrase: str) -> tuple[str, ...]:
        """Those whose names hold the words of one of its parts."""
        parts = [said for part in _PARTS.split(phrase) if (said := naming_words(part))]
        names = ((id_, naming_words(item.name)) for id_, item in self.items.items())
        return tuple(id_ for id_, name in names if any(said <= name for said in parts))

    def meant_by(self, phrase: str) -> tuple[Scope, tuple[str, ...]] | None:
        """What "subscriptions" or "desk and room fees" covers. None if any part of it matches nothing."""
        kind = scope_of(phrase)
        if not naming_words(phrase):
            return "everything", ()
        general = _GENERAL.get(kind.best)
        if general and kind.chance(kind.best) > _SURE_OF_ITS_KIND:
            return general, ()
        found = [self._matching(said) for part in _PARTS.split(phrase) if (said := naming_words(part))]
        if all(found):
            return "everything", tuple(dict.fromkeys(sum(found, ())))
        return (general, ()) if general and kind.is_(kind.best) else None

    def groups(self) -> tuple[Group, ...]:
        """The largest sets of items that are counted in the same way."""
        alike: dict[object, list[str]] = {}
        for id_, item in self.items.items():
            for price in item.prices[:1]:
                alike.setdefault((price.unit, price.period), []).append(id_)
                alike.setdefault(price.period == "once", []).append(id_)
        sets = sorted(dict.fromkeys(map(tuple, alike.values())), key=len, reverse=True)
        names = {id_: item.name for id_, item in self.items.items()}
        return tuple(Group(words=some_named(ids, names), items=ids) for ids in sets[:_MOST_GROUPS])

    def ids_of(self, scope: Scope, ids: tuple[str, ...]) -> tuple[str, ...]:
        """With none for everything."""
        periods = ((id_, item.prices[0].period) for id_, item in self.items.items() if item.prices)
        in_scope = (id_ for id_, period in periods if (period == "once") == (scope == "one-off"))
        return ids if scope == "everything" else tuple(in_scope)

    def usual_scope(self, months: int) -> Scope:
        """What a discount is on, where it does not say. A longer term earns nothing on one-off lines."""
        sold = [e for e in self.items.values() if e.prices and not kind_of(e.name).is_("fee")]
        recurring = [each for each in sold if each.prices[0].period != "once"]
        has_goods = any(each.prices[0].period == "once" and each.prices[0].unit for each in sold)
        recurs = any(each.role == "plan" for each in sold) or (recurring and not has_goods)
        return "recurring" if months or recurs else "everything"

    def _matching(self, said: frozenset[str]) -> tuple[str, ...]:
        """By what an item is, and only failing that by any word of its name."""
        by_kind = [id_ for id_, item in self.items.items() if said <= _kind_words(item)]
        by_name = [
            id_ for id_, item in self.items.items() if said <= naming_words(item.name) | _kind_words(item)
        ]
        found = by_kind or by_name
        main = [id_ for id_ in found if not self.items[id_].for_each]
        return tuple(main or found)


def some_named(ids: tuple[str, ...], names: Mapping[str, str]) -> str:
    more = len(ids) - _MOST_NAMED
    return listed([*(names.get(each, each) for each in ids[:_MOST_NAMED]), *[f"{more} more"] * (more > 0)])


def _is_only_a_word(item: Item, text: str) -> bool:
    return (
        item.role == "plan"
        and item.name.split()[0] not in text
        and item.name.lower() + " plan" not in text.lower()
    )


def _own_words(item: Item) -> frozenset[str]:
    name = item.name.removesuffix(f", {item.variant}") if item.variant else item.name
    return naming_words(name) - stems("plan tier edition package add module") or naming_words(name)


def _kind_words(item: Item) -> frozenset[str]:
    units = " ".join(price.unit or "" for price in item.prices)
    head = [stem(word) for word in words(re.split(r"[,(]| - ", item.name)[0])[-1:]]
    plan = "plan" if item.role == "plan" else ""
    return naming_words(f"{item.section or ''} {item.variant or ''} {units} {plan}") | {*head}
