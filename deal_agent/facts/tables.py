"""A sheet as it is kept: its text, and its tables as cells."""

import re
from collections.abc import Sequence

from deal_agent.text.phrases import any_phrase
from deal_agent.text.sums import holds_a_sum
from deal_agent.workspace import Workspace
from memory import Record
from memory.entries import Entries

_BARE_NUMBER = re.compile(r"(?:[^\W\d]{1,3}\.? ?)?\d[\d.,'’ ]*\W{0,3}")
_COUNTS_OR_LABELS = any_phrase(
    r"""#, no\.?, id, ref, pos\.?, clause, §, step, year, version, priority, severity, level, sku, code, model
    (?:max\w* |min\w* |included )?(?:users|seats|days|weeks|months|years|hours|minutes)(?: included)?"""
)
_A_MEASURE = re.compile(r"\((?:[kMGT]B|[kcm]?m|k?g|k?W|V|°[CF]|(?:working )?days|weeks|hours|minutes)\)")
_A_PRICE = re.compile(r"(?:[$£€₹] ?[1-9][\d,.]*|\d+[.,]\d\d|[\d.,]+ ?%(?= of ))(?: ?/| per | each| of |$)")
_MOST_WORDS_OF_A_PRICE = 12


class TableRow(Record):
    cells: tuple[str, ...]
    footnotes: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    """The ids of the facts that were made from it."""


class Table(Record):
    header: tuple[str, ...]
    rows: tuple[TableRow, ...]
    title: str = ""
    """The sheet's."""
    headings: tuple[str, ...] = ()
    """Those that it stands under, outermost first, and the line that introduces it."""
    captions: tuple[str, ...] = ()
    """The text under the same heading."""
    holds_prices: bool = True


class Sheet(Record):
    name: str
    product: str | None = None
    text: str
    """As Markdown."""
    tables: tuple[Table, ...] = ()


def kept_sheets(workspace: Workspace) -> Entries[Sheet]:
    return Entries(workspace.database, "sheet", Sheet)


def sheet_key(name: str | None, product: str | None, deal_id: str | None) -> str:
    """Tells one sheet from the others. The statements that people typed count as a sheet with no name."""
    return "\n".join((name or "", (name and product) or "", deal_id or ""))


def is_a_price(cell: str) -> bool:
    """Whether it opens with a sum or a percentage, as no column's header does."""
    return bool(_A_PRICE.match(cell))


def holds_prices(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """It errs towards yes: a column of bare numbers is taken for sums unless its header says otherwise."""
    for title, cells in zip(header, zip(*rows, strict=True), strict=False):
        filled = [cell for cell in cells if cell]
        bare = sum(bool(_BARE_NUMBER.fullmatch(cell)) for cell in filled)
        counts = _COUNTS_OR_LABELS.fullmatch(title) or _A_MEASURE.search(title)
        if bare * 2 >= len(filled) > 0 and not counts:
            return True
        if any(
            len(cell.split()) <= _MOST_WORDS_OF_A_PRICE and (holds_a_sum(cell) or is_a_price(cell))
            for cell in filled
        ):
            return True
    return False
