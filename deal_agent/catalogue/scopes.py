"""Finds the items that some words refer to."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from deal_agent.catalogue.basis import basis_in
from deal_agent.catalogue.meanings import kind_of, scope_of
from deal_agent.catalogue.model import Item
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
_MOST_NAMED = 3


class Coverage(NamedTuple):
    """The lines that a percentage is on, as the fields of an offer hold them."""

    scope: Scope
    items: tuple[str, ...] = ()
    certain: tuple[str, ...] | None = None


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
        parts = _parts_of(phrase)
        names = ((id_, naming_words(item.name)) for id_, item in self.items.items())
        return tuple(id_ for id_, name in names if any(said <= name for said in parts))

    def tells_apart(self, text: str) -> bool:
        """Whether one of its words is in the names or headings of some items, and not of all."""
        own = [naming_words(each.name) | _filed_under(each) for each in self.items.values()]
        said = (word for word in naming_words(basis_in(text).rest) if word.isalpha())
        return any(0 < sum(word in each for each in own) < len(own) for word in said)

    def meant_by(self, phrase: str) -> tuple[Scope, tuple[str, ...]] | None:
        """What "subscriptions" or "desk and room fees" covers. None if any part of it matches nothing."""
        kind = scope_of(phrase)
        if not naming_words(phrase):
            return "everything", ()
        general = _GENERAL.get(kind.best)
        if general and kind.chance(kind.best) > _SURE_OF_ITS_KIND:
            return general, ()
        found = [self._matching(said) for said in _parts_of(phrase)]
        if all(found):
            return "everything", tuple(dict.fromkeys(sum(found, ())))
        return (general, ()) if general and kind.is_(kind.best) else None

    def coverage(self, phrase: str, otherwise: Scope = "everything") -> Coverage:
        """`meant_by`, with what is left in doubt. `otherwise` is the guess where the words match nothing."""
        if (meant := self.meant_by(phrase)) is None:
            found = (id_ for said in _parts_of(phrase) for id_ in self._matching(said))
            return Coverage(otherwise, tuple(dict.fromkeys(found)), ())
        scope, ids = meant
        if ids:
            doubtful = {id_ for said in _parts_of(phrase) for id_ in self._doubtful(said, ids)}
        else:
            doubtful = self._doubtful_in(scope, phrase)
        return Coverage(scope, ids, tuple(e for e in self.items if e not in doubtful) if doubtful else None)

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

    def _doubtful(self, said: frozenset[str], covered: tuple[str, ...]) -> set[str]:
        """A name or a heading says what is in and what is out. One word of a name says only what is in,
        since "Protection Plus" is a plan too, and a unit says neither, since parts go by the machine too."""
        found = {id_: self.items[id_] for id_ in self._matching(said)}
        if any(said in (naming_words(e.name), self._names[id_]) for id_, e in found.items()):
            return set()
        if all(said <= _filed_under(each) for each in found.values()):
            return set()
        by_unit = {id_ for id_, e in found.items() if not said & (naming_words(e.name) | _filed_under(e))}
        if len(by_unit) == len(found):
            are_alike = len(found) == 1 or all(each.role == "plan" for each in found.values())
            return set() if are_alike or said <= stems("day hour") else by_unit
        kinds = {(each.section, _recurs(each)) for each in found.values()}
        others = ((id_, each) for id_, each in self.items.items() if id_ not in covered)
        return by_unit | {
            id_
            for id_, each in others
            if (each.section, _recurs(each)) in kinds and not kind_of(each.name).is_("fee")
        }

    def _doubtful_in(self, scope: Scope, phrase: str) -> set[str]:
        """ "The subscription" is all that recurs, unless only some of that is called so."""
        kind, covered = scope_of(phrase), set(self.ids_of(scope, ()) or self.items)
        if naming_words(phrase) and kind.chance(kind.best) <= _SURE_OF_ITS_KIND:
            return covered
        called = covered.intersection(self.called(basis_in(phrase).rest))
        return covered - called if called and scope == "recurring" else set()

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


def _parts_of(phrase: str) -> list[frozenset[str]]:
    return [said for part in _PARTS.split(phrase) if (said := naming_words(part))]


def _recurs(item: Item) -> bool:
    return any(each.period != "once" for each in item.prices)


def _filed_under(item: Item) -> frozenset[str]:
    return naming_words(f"{item.section or ''} {item.variant or ''} {'plan' * (item.role == 'plan')}")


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
    return _filed_under(item) | naming_words(units) | {*head}
