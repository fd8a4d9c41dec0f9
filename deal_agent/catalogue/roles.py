"""Says what each column of a price table holds, from its cells, its header and its neighbours."""

from collections.abc import Mapping, Sequence

from deal_agent.catalogue.basis import band_in, basis_in, length_in
from deal_agent.catalogue.claims import PLAINLY
from deal_agent.catalogue.columns import Column, ColumnRole
from deal_agent.catalogue.features import HeaderKind
from deal_agent.catalogue.meanings import column_of, kind_of
from deal_agent.catalogue.selling import MONEY, choose_prices
from deal_agent.catalogue.sums import sign_pattern
from deal_agent.catalogue.vocabulary import naming_words
from deal_agent.text.qualifiers import is_internal_heading

_COUNTS: dict[HeaderKind, ColumnRole] = {
    "minimum": "minimum", "included": "included", "pack": "pack", "from": "from", "to": "to",
}  # fmt: skip
_NAMED: dict[HeaderKind, ColumnRole] = {
    "code": "code", "term": "term", "lead time": "lead time", "unit": "unit", "supplier": "internal",
}  # fmt: skip


def columns_of(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    headings: Sequence[str],
    chosen: Mapping[str, ColumnRole],
) -> list[Column]:
    """`chosen` holds a person's choices, by the headers in lower case."""
    columns = [
        Column(title or f"column {place + 1}", [row[place] for row in rows], is_first=not place)
        for place, title in enumerate(header)
    ]
    for column in columns:
        column.role = chosen.get(column.header.casefold()) or _role_alone(column)
    free = [each for each in columns if each.header.casefold() not in chosen]
    _choose_names(columns, free)
    undecided = [each for each in free if each.role == "undecided"]
    if any(each.role == "price" for each in columns):
        for column in undecided:
            column.role = "internal"
    else:
        choose_prices(undecided, headings)
    return columns


def _role_alone(column: Column) -> ColumnRole:
    filled, kind = column.filled, column.kind
    if not filled:
        return "unused"
    if is_internal_heading(column.header):
        return "internal"
    # A few remarks that start with a figure must not make a column of figures, which may go unused.
    is_wordy = any(len(naming_words(basis_in(cell).rest)) > 1 and len(cell.split()) > 2 for cell in filled)
    if is_wordy and column.shape != "words" and column_of(column.header, "words").chance("notes") > PLAINLY:
        return "notes"
    is_a_price = column.shape == "sums" and not column.is_first and kind.is_(*MONEY)
    is_no_count = is_a_price or kind.chance("lead time", "term", "code", "notes") > PLAINLY
    if column.mostly(sum(map(_is_a_band, filled))) and not (is_no_count or _name_things(filled)):
        return "quantities"
    if column.shape == "percents":
        return "discount" if kind.is_("discount") else "undecided" if kind.is_("price") else "unused"
    if column.shape in ("words", "codes"):
        return _role_of_words(column)
    if kind.is_("notes", "name"):
        return "notes"
    if column.shape == "sums":
        return "minimum" if kind.is_("minimum") else "undecided"
    is_timed = column.heading.basis.period and not kind.is_(*_COUNTS, "other", "notes")
    if kind.is_(*MONEY) or column.heading.band or column.heading.term or is_timed:
        return "code" if column.is_first else "undecided"
    return "discount" if kind.is_("discount") else (_COUNTS | _NAMED).get(kind.best, "undecided")


def _role_of_words(column: Column) -> ColumnRole:
    filled, kind = column.filled, column.kind
    if column.mostly(sum(bool(sign_pattern().fullmatch(cell)) for cell in filled)):
        return "currency"
    if kind.is_("cost", "supplier"):
        return "internal"
    if (
        kind.is_(*_COUNTS)
        and kind.best in _COUNTS
        and column.mostly(sum(cell[0].isdigit() for cell in filled))
    ):
        return _COUNTS[kind.best]
    is_timed = column.mostly(
        sum(any(map(str.isdigit, cell)) or bool(basis_in(cell).period) for cell in filled)
    )
    if kind.is_(kind.best) and kind.best in _NAMED and (is_timed or kind.best not in ("term", "lead time")):
        return _NAMED[kind.best]
    if kind.is_("notes"):
        return "notes"
    if column.mostly(sum(not found[1] for found in map(length_in, filled) if found)):
        return "term" if len(set(filled)) > 1 else "notes"
    says_a_basis = sum(
        bool(basis := basis_in(cell)) and (not basis.rest or ("/" in cell and " " not in cell))
        for cell in filled
    )
    return "unit" if column.mostly(says_a_basis) else "notes"


def _is_a_band(cell: str) -> bool:
    band = band_in(sign_pattern().sub("", cell))
    return (
        band is not None
        and not length_in(cell)
        and cell.find("(") < 1
        and len(basis_in(band.rest).rest.split()) <= 1
    )


def _name_things(cells: Sequence[str]) -> bool:
    """Whether they are "Sedan 1-9", "Sedan 10+" and "Van", and not "Bronze 1-9" and "Silver 10+"."""
    bands = [band_in(sign_pattern().sub("", cell)) for cell in cells]
    names = [
        naming_words(basis_in(band.rest).rest if band else cell)
        for band, cell in zip(bands, cells, strict=True)
    ]
    return all(names) and 1 < len(set(names)) < len(names)


def carried_down(cells: Sequence[str]) -> list[str]:
    """A blank continues the cell above."""
    carried: list[str] = []
    for cell in cells:
        carried.append(cell or (carried[-1] if carried else ""))
    return carried


def _spells_out_a_code(column: Column, columns: Sequence[Column]) -> bool:
    """It follows the codes and says something else in every row. Remarks would have gaps or repeats."""
    follows = [each.role for each in columns[: columns.index(column)]] == ["code"]
    is_full = len(set(column.filled)) == len(column.cells)
    return follows and is_full and column.kind.chance("notes") <= PLAINLY


def _choose_names(columns: Sequence[Column], free: Sequence[Column]) -> None:
    """The name is the first column of words that, with the quantities and the term, tells the rows apart."""
    texts = [each for each in free if each.role == "notes" and each.cells[0]]
    possible = [each for each in texts if each.is_first or not each.kind.is_("notes")]
    possible = possible or [each for each in texts if _spells_out_a_code(each, columns)]
    has_bands = any(each.role in ("quantities", "from") for each in columns)
    if has_bands:
        possible = [each for each in possible if not all(kind_of(cell).is_("band") for cell in each.filled)]
    worded = [each for each in possible if each.shape == "words"]
    if not any(each.role == "name" for each in columns):
        tiers = [e.cells for e in columns if e.role in ("quantities", "from", "to", "term", "currency")]
        named = [each for each in possible if each.kind.is_("name")]
        named.sort(
            key=lambda each: "descri" in each.header.lower()
        )  # it names a row only if nothing else does
        unique = [each for each in worded if _tells_apart([each], tiers)]
        # Under "Unit" there may be the things themselves, as on a list of cabins.
        last = [e for e in free if e.role in ("unit", "code") and _tells_apart([e], []) and not has_bands]
        last.sort(key=lambda each: each.shape != "words")
        names = ([e for e in named if e in unique] or named or unique or worded or possible or last)[:1]
        if names and not _tells_apart(names, [*tiers, *(e.cells for e in columns if e.role == "unit")]):
            pairs = ([*names, each] for each in texts if each not in names)
            names = next((pair for pair in pairs if _tells_apart(pair, tiers)), names)
        if len(names) == 1 and names[0] not in worded:  # nobody asks for a model number alone
            names += worded[:1]
        for column in names:
            column.role = "name"
    names = [each for each in columns if each.role == "name"]
    for column in (each for each in possible if each.role == "notes" and names):
        if columns.index(column) < columns.index(names[0]):
            column.role = "code" if column.shape == "codes" else "category"
    keys = list(zip(*(carried_down(each.cells) for each in names), strict=True))
    for column in free:
        if column.role == "from" and names and len(set(keys)) == len(keys):
            column.role = "minimum" if column.header.lower().startswith(("min", "from")) else "notes"


def _tells_apart(names: Sequence[Column], others: Sequence[Sequence[str]]) -> bool:
    keys = list(zip(*(carried_down(each.cells) for each in names), *others, strict=True))
    return len(set(keys)) >= 0.9 * len(keys)
