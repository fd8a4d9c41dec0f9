"""The price list as a file to edit and give back: a spreadsheet of items, or TOML of everything."""

import io
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from deal_agent.catalogue.editing import Editor
from deal_agent.catalogue.model import Catalogue, Clause, Item, Offer, Price, Share, Stage
from deal_agent.catalogue.records import Value
from deal_agent.catalogue.stages import place_of
from deal_agent.catalogue.store import catalogue_for
from deal_agent.catalogue.typed import (
    FIELDS,
    ItemFields,
    checked_value,
    item_from,
    one_of,
    price_from,
    tiers_as_typed,
)
from deal_agent.errors import InputError
from deal_agent.remedies import Action, Argument, Remedy
from deal_agent.sources import content_of
from deal_agent.suggestions import Suggested
from deal_agent.text.spreadsheet import as_csv, cell_text
from deal_agent.workspace import Workspace
from memory import Record
from transcripts import decode_text, document_text
from transcripts.documents.tables import pipe_rows

_KINDS: dict[str, type[Value]] = {"items": Item, "offers": Offer, "stages": Stage, "clauses": Clause}
_COLUMNS = ["id", "status", *FIELDS]
_STATUSES = ("suggested", "confirmed", "retired")

_Entry = tuple[str, str, Value]
"""An id, or "" for something new; its status; and its value."""


class Imported(Record):
    """The ids of what the file changed."""

    added: tuple[str, ...]
    changed: tuple[str, ...]
    confirmed: tuple[str, ...]
    retired: tuple[str, ...]


def export_items(
    workspace: Workspace, file: str | Path, deal: str | None = None, *, overwrite: bool = False
) -> Path:
    """The format follows the file's name. It holds no cell of the sheets but the items and their prices."""
    path = Path(file).expanduser()
    write = {".toml": _as_toml, ".csv": _as_csv, ".xlsx": _as_workbook}[_format_of(path)]
    if path.exists() and not overwrite:
        again: dict[str, Argument] = {
            "file": str(file),
            "overwrite": True,
            **({"deal": deal} if deal else {}),
        }
        raise InputError(f"{path} already exists.", Remedy("Write over it", Action.EXPORT_ITEMS, again))
    content = write(catalogue_for(workspace, workspace.memory.deals.get(deal) if deal else None))
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            (whole := Path(folder, path.name)).write_bytes(content)
            whole.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path} ({error.strerror}); write it elsewhere.") from None
    return path


def import_items(workspace: Workspace, file: str | Path, deal: str | None = None) -> Imported:
    """Takes every change in the file, or none. What the file leaves out stays as it is."""
    path = Path(file).expanduser()
    is_toml, data = _format_of(path) == ".toml", content_of(path)
    done: dict[str, list[str]] = {name: [] for name in Imported.model_fields}
    with workspace.database.write():
        editor = Editor(workspace, deal)
        named = {each.value.name.casefold(): each.id for each in editor.catalogue.items}
        same = {each.value: id_ for id_, each in editor.values.items()}
        for id_, status, value in (
            _from_toml(data, path) if is_toml else _from_spreadsheet(data, path, editor)
        ):
            if id_ not in editor.values:  # it is new, or from another ledger
                id_ = (
                    named.get(value.name.casefold(), id_) if isinstance(value, Item) else same.get(value, id_)
                )
            if outcome := _take(editor, id_, status, value):
                done[outcome[0]].append(outcome[1])
    return Imported.model_validate(done)


def _take(editor: Editor, id_: str, status: str, value: Value) -> tuple[str, str] | None:
    current = editor.values.get(id_)
    if current is None:
        return None if status == "retired" else ("added", editor.add(value, id_))
    if type(current.value) is not type(value):
        raise InputError(f"{id_} is the id of another kind of thing; leave the id out.")
    if status == "retired" or value != current.value:
        editor.decide(id_, None if status == "retired" else value)
        return "retired" if status == "retired" else "changed", id_
    if status == "confirmed" and not current.is_confirmed:
        editor.confirm(current)
        return "confirmed", id_
    return None


def _format_of(path: Path) -> str:
    return one_of(path.suffix, (".xlsx", ".csv", ".toml"), "ending for a price list's file")


def _as_toml(catalogue: Catalogue) -> bytes:
    import tomlkit

    def table(each: Suggested[Any]) -> dict[str, Any]:
        return {
            "id": each.id,
            "status": each.status,
            **each.value.model_dump(mode="json", exclude_none=True, exclude_defaults=True),
        }

    # In the order in which they happen, which is all that another ledger has to go by.
    catalogue = catalogue.model_copy(update={"stages": tuple(sorted(catalogue.stages, key=place_of))})
    return tomlkit.dumps(
        {kind: [*map(table, found)] for kind in _KINDS if (found := getattr(catalogue, kind))}
    ).encode()


def _from_toml(data: bytes, path: Path) -> Iterator[_Entry]:
    try:
        document = tomllib.loads(decode_text(data, path.name), parse_float=str)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path.name} is not TOML: {error}.") from None
    for kind, tables in document.items():
        model = _KINDS[one_of(kind, list(_KINDS), "table of a price list")]
        if not (isinstance(tables, list) and all(isinstance(each, dict) for each in tables)):
            raise InputError(f"{path.name} must give each of its {kind} under [[{kind}]].")
        for number, table in enumerate(tables, 1):
            id_, status = str(table.pop("id", "")), str(table.pop("status", "confirmed"))
            try:
                value = checked_value(model.model_validate(table, extra="forbid"))
                yield id_, one_of(status, _STATUSES, "status"), value
            except ValidationError as error:
                first = error.errors()[0]
                field = ".".join(map(str, first["loc"]))
                raise InputError(f"{path.name}, {kind} {number}, {field}: {first['msg']}.") from None
            except InputError as error:
                raise InputError(f"{path.name}, {kind} {number}: {error}") from None


def _rows(catalogue: Catalogue) -> list[list[str]]:
    """One for each price, so that an item with several has several."""
    rows = [_COLUMNS]
    for each in catalogue.items:
        item = each.value
        of = item.share.of if item.share else item.goes_with
        shared = {
            "id": each.id,
            "status": each.status,
            "name": item.name,
            "role": item.role,
            "of": "; ".join(of),
            "due": "end" * item.is_due_at_the_end,
        }
        share = [_share_cells(item.share)] if item.share else []
        rows += [
            [(shared | cells).get(name, "") for name in _COLUMNS]
            for cells in share or map(_cells, item.prices)
        ]
    return rows


def _share_cells(share: Share) -> dict[str, str]:
    least = f"{share.min_charge:f}" if share.min_charge else ""
    return {"price": f"{share.percent:f}%", "period": share.period or "", "min_charge": least}


def _cells(price: Price) -> dict[str, str]:
    numbers = {name: getattr(price, name) for name in ("base", "included", "min_quantity", "min_charge")}
    numbers |= {"pack": price.pack if price.pack != 1 else 0, "min_term": price.min_term_months}
    words = {"currency": price.currency, "unit": price.unit or "", "period": price.period, "mode": price.mode}
    return {
        "price": tiers_as_typed(price.tiers, price.is_a_percentage),
        **words,
        **{name: f"{n:f}" if not isinstance(n, int) else str(n) for name, n in numbers.items() if n},
    }


def _as_csv(catalogue: Catalogue) -> bytes:
    headings, *rows = _rows(catalogue)
    return as_csv(headings, rows)


def _as_workbook(catalogue: Catalogue) -> bytes:
    from openpyxl import Workbook

    book, saved = Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Items", "D2"
    for number, row in enumerate(_rows(catalogue), 1):
        for place, text in enumerate(row, 1):
            cell = sheet.cell(number, place, cell_text(text) or None)
            cell.number_format = "@"
    for letter, width in (("A", 12), ("B", 12), ("C", 45), ("D", 28)):
        sheet.column_dimensions[letter].width = width
    book.save(saved)
    return saved.getvalue()


def _from_spreadsheet(data: bytes, path: Path, editor: Editor) -> Iterator[_Entry]:
    lines = document_text(data, path.name).splitlines()
    header, *rows = [cells for _, cells in pipe_rows(enumerate(lines))] or [[]]
    header = [each.lower() for each in header]
    if not {"name", "price"} <= {*header} <= {*_COLUMNS}:
        raise InputError(
            f"{path.name} does not have the columns of an exported price list.",
            Remedy("Read it as a price list of your own", Action.ADD_FACTS, {"files": (str(path),)}),
        )
    items: dict[str, list[dict[str, str]]] = {}
    for row in rows:
        cells = dict.fromkeys(header, "") | {
            name: _as_typed(cell) for name, cell in zip(header, row, strict=False)
        }
        items.setdefault(cells.get("id") or cells["name"], []).append(cells)
    for group in items.values():
        try:
            yield _item(group, editor)
        except InputError as error:
            raise InputError(f'{path.name}, "{group[0]["name"]}": {error}') from None


def _as_typed(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell_text(cell[1:]) == cell else cell


def _item(rows: list[dict[str, str]], editor: Editor) -> _Entry:
    id_ = rows[0].get("id", "")
    current = editor.values.get(id_)
    old = current.value if current and isinstance(current.value, Item) else None
    typed = [{name: row[name] for name in FIELDS if name in row} for row in rows]
    if not typed[0].get("role") or (old and typed[0]["role"] == old.role):
        typed[0].pop("role", None)
    first = old.model_copy(update={"prices": old.prices[:1]}) if old else None
    item = item_from(ItemFields(**typed[0]), first, editor.catalogue)
    earlier = [*(old.prices if old else ()), *item.prices * len(rows)]
    more = [
        price_from(ItemFields(**each), earlier[place], editor.catalogue)
        for place, each in enumerate(typed)
        if place and item.prices
    ]
    status = one_of(rows[0].get("status") or "confirmed", _STATUSES, "status")
    return id_, status, item.model_copy(update={"prices": (*item.prices, *more)})
