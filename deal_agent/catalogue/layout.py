"""What a table's headers and captions say about all the prices in it."""

from dataclasses import replace
from functools import cached_property, reduce

from deal_agent.catalogue.basis import Basis, basis_in, basis_under, figure_named, tidied
from deal_agent.catalogue.claims import claims_in
from deal_agent.catalogue.columns import Column, Heading
from deal_agent.catalogue.features import Remark
from deal_agent.catalogue.meanings import remark_in
from deal_agent.catalogue.rates import Need, parted
from deal_agent.catalogue.selling import BESIDE
from deal_agent.catalogue.sums import sign_pattern
from deal_agent.catalogue.tables import PriceTable
from deal_agent.catalogue.vocabulary import PRICE, naming_words
from deal_agent.text.plurals import plural
from deal_agent.text.qualifiers import is_internal_heading

_MAY_BE_GRADUATED = 0.35


class Layout:
    def __init__(self, table: PriceTable) -> None:
        self._table, self.prices = table.table, table.having("price")
        self._corners = [each.header for each in table.columns if each.is_first or each.role == "name"]
        self._counted = table.having("quantities", "from")
        self.title = self._table.headings[-1] if self._table.headings else ""
        self.kind = " ".join(each.header for each in table.having("name"))
        self.headings = {each: self._heading(each) for each in self.prices}
        self.beside = {each for each in self.prices if self._is_beside(each)}
        main = [self.headings[each] for each in self.prices if each not in self.beside]
        self.has_labels = len({each.label for each in main}) > 1
        by_itself = [each.basis for each in main if each.basis and each.term is None and not each.band]
        self.has_units = len({(each.unit, each.period) for each in by_itself}) > 1
        shared = (each.basis for each in main if each.basis and not (self.has_labels or self.has_units))
        self.shared = next(shared, Basis())

    @cached_property
    def usual(self) -> Basis:
        """What a price is for, where its own cell, row and column do not say."""
        general = [
            each
            for each in self._table.captions
            if claims_in(each)[0].figure is None and remark_in(each).is_("basis")
        ]
        above = map(basis_under, (*self._corners, *reversed(self._table.headings)))
        usual = reduce(Basis.otherwise, (*above, *map(basis_in, general), basis_under(self._table.title)))
        return usual.otherwise(next((Basis(basis_in(e.header).period) for e in self._counted), Basis()))

    @cached_property
    def is_graduated(self) -> bool:
        return self._chance("graduated", self._table.captions) > 0.5

    @cached_property
    def tiers_are_unclear(self) -> bool:
        """By its headings. Sentences are weighed later, wherever they stand."""
        is_volume = self._chance("volume", self._table.captions)
        return not self.is_graduated and self._chance("graduated") > max(_MAY_BE_GRADUATED, is_volume)

    @cached_property
    def name(self) -> str:
        """For a table of tiers, which names nothing in its rows."""
        # The corner above "Band 1" may name the thing, but one above "1-9" names what is counted.
        corners = [] if any(each.is_first for each in self._counted) else self._corners
        titles = (*(each for each in corners if len(each.split()) > 1), self.title, self._table.title)
        public = (
            e for e in titles if not (is_internal_heading(e) or e.lower().startswith(("sheet", "column")))
        )
        names = (each if "(" in each else _without_prices(each) for each in public)
        name = next(filter(naming_words, names), "")
        # A sheet's title is mostly the seller's name, which alone does not say what is sold.
        unit = self.shared.unit
        is_the_sellers = name == _without_prices(self._table.title) and len(name.split()) == 1
        return f"{name} {plural(unit)}" if is_the_sellers and unit and unit != "unit" else name

    @cached_property
    def figure(self) -> str | None:
        """What its percentages are of, as under "Fee (% of salary)"."""
        said = (*(each.header for each in self.prices), *self._table.captions, *self._table.headings)
        return figure_named(said)

    def need(self, column: Column) -> Need | None:
        """Of a charge on top of the row's price. One with none is charged as it is used."""
        if column.kind.best == "option" or any(
            remark_in(each).is_("optional") for each in parted(column.header)[1]
        ):
            return "optional"
        return "required" if column.kind.best == "fee" else None

    def variant(self, column: Column) -> str:
        """What tells a column's price from the others in its row."""
        heading = self.headings[column]
        if heading.label[:1].isalnum():
            return parted(heading.label)[0]
        per = heading.basis.unit or heading.basis.period
        return "one-off fee" if per in (None, "once") else f"per {per}"

    def _chance(self, remark: Remark, captions: tuple[str, ...] = ()) -> float:
        said = (*captions, *self._table.headings, *self._corners)
        asides = (text[text.find("(") :] for text in said if "(" in text)
        return max((remark_in(each).chance(remark) for each in (*said, *asides)), default=0.0)

    def _heading(self, column: Column) -> Heading:
        """Beside a monthly price, "Annual" is a contract's length, and may still give a price a month."""
        heading = column.heading
        alike = [each for each in self.prices if each.heading.label == heading.label]
        if heading.term is None and heading.basis.is_implied and any(each.heading.term for each in alike):
            return replace(heading, term=12 * column.is_yearly)
        monthly = next(
            (each for each in alike if "month" in each.header.lower() and not each.is_yearly), None
        )
        if heading.term is not None or monthly is None or not any(each.is_yearly for each in alike):
            return heading
        if not column.is_yearly:
            return replace(heading, term=0)
        is_per_month = all(a <= b for a, b in zip(column.sizes, monthly.sizes, strict=True) if a and b)
        return replace(
            heading, term=12, basis=replace(heading.basis, period="month" if is_per_month else "year")
        )

    def _is_beside(self, column: Column) -> bool:
        """Whether it is charged on top of another column's price, and not in its place."""
        others = [each.heading for each in self.prices if each is not column and not each.kind.is_(*BESIDE)]
        if column.kind.is_(*BESIDE) or not others:
            return bool(others)
        own = column.heading
        is_counted = own.basis.unit not in (None, "hour", "day") and not own.band and own.term is None
        return is_counted and any(
            each.basis.period not in (None, "once") and not (each.basis.unit or each.band) for each in others
        )


def _without_prices(title: str) -> str:
    """What is left of "Acme annual licences, USD" once it says nothing of how they are charged."""
    return " ".join(
        tidied(sign_pattern().sub("", PRICE.sub("", basis_in(title).rest))).replace(",", "").split()
    )
