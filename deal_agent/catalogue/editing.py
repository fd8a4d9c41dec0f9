"""A person's changes to the catalogue. Each takes its arguments as they were typed."""

import re
import secrets
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, get_args

from deal_agent.catalogue import records
from deal_agent.catalogue.columns import ColumnRole
from deal_agent.catalogue.model import Catalogue, Duration, Item, Stage, Unread
from deal_agent.catalogue.records import Choices, Decision, Value
from deal_agent.catalogue.scopes import Names
from deal_agent.catalogue.stages import stage_of, waits_in
from deal_agent.catalogue.store import SourceRead, catalogue_for, read_sources, suggested_by
from deal_agent.catalogue.typed import ItemFields, checked_value, currency_code, item_from, offer_from, one_of
from deal_agent.errors import InputError
from deal_agent.remedies import Action, Remedy
from deal_agent.suggestions import Suggested
from deal_agent.text.format import listed, one_line
from deal_agent.workspace import Workspace

_LIST = Remedy("See the price list", Action.LIST_ITEMS)
_PREFIXES = {"Item": "l", "Offer": "x", "Stage": "s", "Clause": "k"}


class Editor:
    """The catalogue of one scope, open for decisions. Make them in one write, so that all or none hold."""

    def __init__(self, workspace: Workspace, deal: str | None) -> None:
        self._workspace = workspace
        self._deal = workspace.memory.deals.get(deal) if deal else None
        self.catalogue = catalogue_for(workspace, self._deal)
        self.values = {each.id: each for each in _values(self.catalogue)}
        read = read_sources(workspace, self._deal)
        self._read = {each.id: each.value for each in _values(suggested_by(read, self._deal))}
        own = suggested_by([each for each in read if each.source.deal_id], self._deal)
        history = records.decisions(workspace).for_deal(self._deal.id) if self._deal else []
        self._own = {each.id for each in _values(own)} | {each.subject for each in history if each.deal_id}

    def find(self, wanted: str) -> Suggested[Any]:
        """By its id, its name, or a part of the name that no other item has."""
        key = one_line(wanted).casefold()
        if key in self.values:
            return self.values[key]
        named = [each for each in self.catalogue.items if key and key in each.value.name.casefold()]
        found = [each for each in named if each.value.name.casefold() == key] or named
        if len(found) > 1:
            names = listed(f"{each.value.name} ({each.id})" for each in found[:5])
            raise InputError(f'"{wanted}" could mean {names}; give the id.', _LIST)
        if not found:
            raise InputError(f'The price list has nothing called "{wanted}".', _LIST)
        return found[0]

    def unread(self, id_: str) -> Unread | None:
        return next((each for each in self.catalogue.unread if each.id == id_.strip().lower()), None)

    def confirm(self, current: Suggested[Any]) -> None:
        """A listed value is confirmed for every deal, whichever deal it was confirmed in."""
        if not current.is_confirmed:
            self.correct(current.id, current.value)

    def correct(self, id_: str, value: Value | None) -> None:
        """For every deal, unless the value is this deal's own."""
        self.decide(id_, value, for_the_deal=id_ in self._own)

    def decide(self, id_: str, value: Value | None, *, for_the_deal: bool = True) -> None:
        records.decisions(self._workspace).add(
            id_,
            Decision(value=value, read=self._read.get(id_)),
            deal_id=self._deal.id if self._deal and for_the_deal else None,
            actor=self._workspace.actor,
        )

    def add(self, value: Value, id_: str = "") -> str:
        """An id from another ledger is kept, since offers and fees name their items by it."""
        prefix = _PREFIXES[type(value).__name__]
        id_ = id_ if re.fullmatch(rf"{prefix}-[0-9a-f]{{5,8}}", id_) else f"{prefix}-{secrets.token_hex(4)}"
        self.decide(id_, value)
        return id_

    def settle(self, unread: str | None) -> None:
        if unread and not self.unread(unread):
            raise InputError(f'There is no unread sum "{unread}"; check its id.', _LIST)
        if unread:
            self.decide(unread.strip().lower(), None)

    def now(self, ids: Sequence[str]) -> list[Suggested[Any]]:
        standing = {each.id: each for each in _values(catalogue_for(self._workspace, self._deal))}
        return [standing[each] for each in ids]


def _values(catalogue: Catalogue) -> list[Suggested[Any]]:
    return [*catalogue.items, *catalogue.offers, *catalogue.stages, *catalogue.durations, *catalogue.clauses]


def confirm_items(workspace: Workspace, ids: Sequence[str], deal: str | None = None) -> list[Suggested[Any]]:
    """Confirm these items, offers, stages or clauses as they stand."""
    with workspace.database.write():
        editor = Editor(workspace, deal)
        wanted = [editor.find(each) for each in ids]
        for each in wanted:
            editor.confirm(each)
        return editor.now([each.id for each in wanted])


def retire_items(workspace: Workspace, ids: Sequence[str], deal: str | None = None) -> list[str]:
    """Take these out, or dismiss these unread sums. With a deal, for that deal alone. Returns their ids."""
    with workspace.database.write():
        editor = Editor(workspace, deal)
        wanted = [(editor.unread(each) or editor.find(each)).id for each in ids]
        for id_ in wanted:
            editor.decide(id_, None)
        return wanted


def add_item(
    workspace: Workspace,
    name: str,
    *,
    deal: str | None = None,
    settles: str | None = None,
    **fields: str | None,
) -> Suggested[Any]:
    """`fields` are those of `ItemFields`, and `settles` is the unread sum that this accounts for.

    With the role "discount" it adds an offer, of the percentage that is given as the price.
    """
    with workspace.database.write():
        editor = Editor(workspace, deal)
        if (fields.get("role") or "").strip().lower() == "discount":
            editor.settle(settles)
            return editor.now([editor.add(offer_from(ItemFields(**fields), editor.catalogue))])[0]
        item = item_from(ItemFields(name=name, **fields), None, editor.catalogue)
        if same := [
            each for each in editor.catalogue.items if each.value.name.casefold() == item.name.casefold()
        ]:
            edit = {"id": same[0].id} | ({"deal": deal} if deal else {})
            raise InputError(
                f"The price list already has {item.name}.",
                Remedy("Change it", Action.EDIT_ITEM, edit, asks=("price",)),
            )
        editor.settle(settles)
        return editor.now([editor.add(item)])[0]


def add_stage(
    workspace: Workspace,
    name: str,
    *,
    takes: str | None = None,
    after: str | None = None,
    settles: str | None = None,
    deal: str | None = None,
) -> Suggested[Stage]:
    """It follows all the others, unless `after` names one of them, or "signature".

    `settles` is the length of time in a sheet that it stands for, and it lapses with that sentence.
    """
    with workspace.database.write():
        editor, name = Editor(workspace, deal), one_line(name)
        known = {key.casefold() for each in editor.catalogue.stages for key in (each.id, each.value.name)}
        if name.casefold() in known:
            raise InputError(
                f"There is already a stage called {name}; retire it, or give another name.", _LIST
            )
        start = one_line(after or "")
        if start and start.casefold() not in {*known, "signature"}:
            raise InputError(f'There is no stage called "{start}"; name one, or "signature".', _LIST)
        source = editor.find(settles) if settles else None
        if source and not isinstance(source, Duration):
            raise InputError(
                f"{source.id} is no length of time that was left uncounted; check its id.", _LIST
            )
        if len(waits := waits_in(takes or "")) == 1:
            stage = stage_of(name, waits[0])
        elif source and not takes:
            stage = source.value
        else:
            raise InputError('Say how long the stage takes, as in "2 weeks" or "10 working days".')
        is_first = start.casefold() == "signature"
        changes = {
            "name": name,
            "from_signature": is_first,
            "after": (start,) if start and not is_first else (),
        }
        value = checked_value(stage.model_copy(update=changes))
        if source:
            editor.correct(source.id, value)
        return editor.now([source.id if source else editor.add(value)])[0]


def edit_item(
    workspace: Workspace,
    id: str,
    *,
    deal: str | None = None,
    settles: str | None = None,
    **fields: str | None,
) -> Suggested[Item]:
    """Whatever is not given stays as it was. The item is then confirmed; with a deal, for that deal alone."""
    if all(value is None for value in fields.values()):
        raise InputError("There is nothing to change; give a new price, name, unit or period.")
    with workspace.database.write():
        editor = Editor(workspace, deal)
        current = editor.find(id)
        if not isinstance(current.value, Item):
            raise InputError(
                f"{current.id} is no item; offers, stages and terms are changed in an exported TOML file.",
                Remedy("Export the price list", Action.EXPORT_ITEMS, {"file": "prices.toml"}),
            )
        editor.settle(settles)
        editor.decide(current.id, item_from(ItemFields(**fields), current.value, editor.catalogue))
        return editor.now([current.id])[0]


def set_coverage(
    workspace: Workspace, id_: str, on: Collection[str], not_on: Collection[str], deal: str | None = None
) -> None:
    """Say which of some items an offer, or a percentage of other lines, is on. It holds for every deal."""
    with workspace.database.write():
        editor = Editor(workspace, deal)
        value, names = editor.find(id_).value, Names({e.id: e.value for e in editor.catalogue.items})

        def changes(field: str, covered: Sequence[str], certain: Sequence[str] | None) -> dict[str, object]:
            ids = (each for each in dict.fromkeys((*(covered or names.items), *on)) if each not in not_on)
            # Words that were taken for plain, and were not, leave every other item in doubt.
            return {field: tuple(ids), "certain": tuple(dict.fromkeys((*(certain or ()), *on, *not_on)))}

        if isinstance(value, Item) and value.share:
            share = value.share.model_copy(update=changes("of", value.share.of, value.share.certain))
            return editor.correct(id_, value.model_copy(update={"share": share}) if share.of else None)
        new = changes("items", value.items or names.ids_of(value.scope, ()), value.certain)
        for offer in (each for each in editor.catalogue.offers if each.value.coverage == value.coverage):
            editor.correct(offer.id, offer.value.model_copy(update=new) if new["items"] else None)
        return None


def map_columns(
    workspace: Workspace,
    sheet: str | None,
    *,
    price: Sequence[str] = (),
    role: Sequence[str] = (),
    currency: str | None = None,
    decimal: str | None = None,
    deal: str | None = None,
) -> None:
    """Say how a sheet is to be read. `price` names its selling columns, and each `role` is "HEADER=ROLE"."""
    with workspace.database.write():
        found = _sheet(workspace, sheet, deal)
        headers = {header.casefold(): header for table in found.reading.tables for header, _ in table.columns}
        pairs = [(each, "price") for each in price] + [each.rpartition("=")[::2] for each in role]
        store = records.choices(workspace)
        earlier = store.latest(found.source.deal_id).get(found.source.key)
        chosen = earlier.value if earlier else Choices()
        roles: dict[str, Any] = dict(chosen.roles)
        for table in found.reading.tables:  # a new selling column takes the place of the old
            own = {header.casefold() for header, _ in table.columns}
            if own & {one_line(each).casefold() for each in price}:
                roles = {header: was for header, was in roles.items() if header not in own or was != "price"}
        for header, typed in pairs:
            if (key := one_line(header).casefold()) not in headers:
                raise InputError(
                    f'{found.source.name} has no column "{header}"; it has {listed(headers.values())}.'
                )
            roles[key] = one_of(typed, [each for each in get_args(ColumnRole) if each != "undecided"], "role")
        if not (pairs or currency or decimal):
            return
        changes = {
            "roles": roles,
            "currency": currency_code(currency) if currency else chosen.currency,
            "decimal": one_of(decimal, ("point", "comma"), "decimal mark") if decimal else chosen.decimal,
        }
        store.add(
            found.source.key,
            Choices.model_validate(changes),
            deal_id=found.source.deal_id,
            actor=workspace.actor,
        )


def _sheet(workspace: Workspace, name: str | None, deal: str | None) -> SourceRead:
    """With no name, the only sheet that has a price table."""
    read = read_sources(workspace, workspace.memory.deals.get(deal) if deal else None)
    sheets = [each for each in read if each.source.name]
    if name:
        named = [each for each in sheets if (each.source.name or "").casefold() == Path(name).name.casefold()]
    else:
        named = [each for each in sheets if each.reading.tables or each.reading.questions]
    if not named or (not name and len(named) > 1):
        problem = f'No sheet called "{name}" was added.' if name else "Say which sheet, by its file name."
        raise InputError(problem, Remedy("See their names", Action.MAP_COLUMNS))
    return max(reversed(named), key=lambda each: bool(each.reading.questions))
