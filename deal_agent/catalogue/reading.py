"""Reads one source into suggestions: its tables, then its prices in prose, then its terms, then an audit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from deal_agent.catalogue import audit
from deal_agent.catalogue.cells import CellReader
from deal_agent.catalogue.claims import claims_in, sentences_of
from deal_agent.catalogue.collecting import Collected
from deal_agent.catalogue.columns import Column, sum_in_cell
from deal_agent.catalogue.doubting import doubt_reading
from deal_agent.catalogue.durations import durations_in
from deal_agent.catalogue.findings import Finding, rates_of, take_percentages
from deal_agent.catalogue.ids import Ids
from deal_agent.catalogue.items import items_from
from deal_agent.catalogue.loose import with_figures
from deal_agent.catalogue.meanings import kind_of, remark_in
from deal_agent.catalogue.model import Item, Stage
from deal_agent.catalogue.notes import notes_of
from deal_agent.catalogue.own_prices import take_own_price
from deal_agent.catalogue.prose import Prose
from deal_agent.catalogue.rates import Rate
from deal_agent.catalogue.records import Choices, ColumnsRead, Question, Reading
from deal_agent.catalogue.sources import PriceSource, sentences_in, tables_and_prose
from deal_agent.catalogue.stages import lead_time_in, stages_in, without_rivals
from deal_agent.catalogue.sums import Notation, UnclearError, sums_in
from deal_agent.catalogue.tables import PriceTable, lone_cell, price_table
from deal_agent.catalogue.terms import TermReader, clauses_in
from deal_agent.catalogue.vocabulary import naming_words
from deal_agent.suggestions import Origin


@dataclass(frozen=True)
class Surroundings:
    """What a source is read against."""

    known: Mapping[str, Item]
    """The items of the sources that were read before it."""
    ids: Ids
    choices: Choices
    findings: Mapping[str, Sequence[Finding]]
    """A hosted model's, by their sentence."""
    home_currency: str | None = None


def read_source(source: PriceSource, around: Surroundings) -> Reading:
    return _Reader(source, around).read()


class _Reader:
    def __init__(self, source: PriceSource, around: Surroundings) -> None:
        self.source, self.around = source, around
        self.collected = Collected(around.known, around.ids, source.key, is_a_deals=bool(source.deal_id))
        self.questions: dict[tuple[str, ...], Question] = {}
        tables, facts = tables_and_prose(source)
        self.internal = [self._origin(each.text, each.section, each.id) for each in facts if each.internal]
        self.sentences = list(sentences_in([each for each in facts if not each.internal], source.name))
        general = [each.words for each in self.sentences if each.words.lower().startswith("all ")]
        self.tables = [
            price_table(
                table.model_copy(update={"captions": (*table.captions, *general)}),
                ", ".join([*table.headings[-1:], f"table {number}"]),
                around.choices.roles,
            )
            for number, table in enumerate(tables, 1)
        ]
        sold = [each for table in self.tables for each in table.having("price", "undecided")]
        is_bare = any(found and not found.sign for each in sold for found in each.sums)
        self.prose = Prose(self._notation(), bare=is_bare)

    def read(self) -> Reading:
        collected = self.collected
        readers = [each for table in self.tables if (each := self._read_table(table))]
        hosted = [each for each in self.sentences if self._read_sentence(each)]
        drafts = items_from(self.prose.rates)
        collected.add_drafts(drafts)
        collected.headings |= {
            text for each in self.tables for text in (each.table.title, *each.table.headings)
        }
        collected.headings |= {(rate.origin.place or "").rpartition(" > ")[2] for rate in self.prose.rates}
        self._read_terms(hosted)
        self._read_stages(readers)
        for origin in (each for reader in readers for each in reader.passed_over):
            collected.add_unread(origin)
        if not self.questions:  # until they are answered, the whole sheet counts as unread
            self._audit()
            doubt_reading(collected, drafts, self.prose.asides)
        in_rows = (
            each.origin.model_copy(update={"words": each.claim.text})
            for each in self.prose.asides
            if each.is_in_its_row
        )
        return Reading(
            items=tuple(collected.items.values()),
            offers=tuple(collected.offers),
            stages=tuple(collected.stages),
            durations=tuple(durations_in([*self.sentences, *dict.fromkeys(in_rows)], collected)),
            clauses=tuple(collected.clauses.values()),
            unread=tuple(with_figures(each, self.prose) for each in collected.unread.values()),
            notes=notes_of(collected, self.prose.said, [row for each in readers for row in each.rows]),
            questions=tuple(self.questions.values()),
            tables=tuple(
                ColumnsRead(place=table.place, columns=tuple((e.header, e.role) for e in table.columns))
                for table in self.tables
            ),
        )

    def _origin(self, words: str, place: str | None, *facts: str) -> Origin:
        return Origin(words=words, sheet=self.source.name, place=place, facts=facts)

    def _notation(self) -> Notation:
        sold = [each for table in self.tables for each in table.having("price", "undecided")]
        sums = [found for each in sold for cell in each.filled if (found := sum_in_cell(cell))]
        sums += [found for each in self.sentences for found in sums_in(each.words)]
        lines = self.source.sheet.text.splitlines() if self.source.sheet else []
        context = [
            line for line in lines if not line.startswith("|") or line.lower().startswith("| currency")
        ]
        context += [*(each.words for each in self.sentences), *(each.header for each in sold)]
        context += [caption for each in self.tables for caption in each.table.captions]
        return Notation.of(
            sums,
            "\n".join(context),
            elsewhere={price.currency for item in self.around.known.values() for price in item.prices},
            mark=self.around.choices.decimal,
            currency=self.around.choices.currency,
            home=self.around.home_currency,
        )

    def _read_table(self, table: PriceTable) -> CellReader | None:
        origin = self._origin("; ".join(table.table.header), table.place, *table.table.rows[0].facts)
        if undecided := tuple(each.header for each in table.having("undecided")):
            self._ask(Question(about="price", words=table.place, options=undecided), origin)
            return None
        for text in (table.table.title, *table.table.headings, *(e.header for e in table.having("price"))):
            taxes = (each for claim in claims_in(text) for each in clauses_in(claim) if "tax" in each.kind)
            self.collected.add_clauses(taxes, origin.model_copy(update={"words": text}))
        reader, kept = CellReader(table, self.prose, self.source.name), len(self.prose.rates)
        try:
            reader.read()
        except UnclearError as error:
            del self.prose.rates[kept:]
            self._ask(Question(about=error.about, words=error.words, options=error.options), origin)
        return reader

    def _ask(self, question: Question, origin: Origin) -> None:
        if self.source.name is None:  # a typed statement has no columns to choose, and can be typed again
            why = "Its currency or its decimals are unclear."
            self.collected.add_unread(origin, bears_on_all=True, why=why)
        else:
            key = question.options if question.about == "price" else (question.about,)
            self.questions.setdefault(key, question)

    def _read_sentence(self, origin: Origin) -> bool:
        """Whether a hosted model's findings take the place of the local reading."""
        prose, findings = self.prose, self.around.findings.get(origin.words, ())
        rates, asides = len(prose.rates), len(prose.asides)
        try:
            found = prose.read(origin)
            found = (
                _weighed(found, rates_of(findings, origin.words, origin, prose.notation))
                if findings
                else found
            )
        except UnclearError as error:
            self._ask(Question(about=error.about, words=error.words, options=error.options), origin)
            return False
        heading = (origin.place or "").rpartition(" > ")[2]
        for rate in found:
            rate.name = rate.name or _as_a_name(heading, rate)
        is_taken = self.collected.is_a_deals and take_own_price(origin, found, self.collected)
        prose.rates[rates:] = [] if is_taken else found
        is_limit = any(each.claim.chance("limit", "internal") > 0.5 for each in prose.asides[asides:])
        is_hosted = any(each.kind != "not a price" for each in findings) and not (is_limit or is_taken)
        if is_hosted or is_taken:
            del prose.asides[asides:]
        return is_hosted

    def _read_terms(self, hosted: Sequence[Origin]) -> None:
        collected, terms = self.collected, TermReader(self.collected, self.prose.notation)
        for claim, origin in self.prose.said:
            collected.add_clauses(clauses_in(claim), origin)
        for origin in self.internal:
            claims = (
                claim for each in sentences_of(origin.words) if "%" in each for claim in claims_in(each)
            )
            limits = (
                each for claim in claims for each in clauses_in(claim) if each.kind == "largest discount"
            )
            collected.add_clauses(limits, origin)
        for origin in hosted:
            take_percentages(self.around.findings[origin.words], origin, collected)
        for aside in self.prose.asides:
            try:
                terms.read(aside)
            except UnclearError:
                terms.leave(aside, matters=True)

    def _read_stages(self, readers: Sequence[CellReader]) -> None:
        collected, names = self.collected, self.collected.names
        found = []
        for origin in dict.fromkeys(each.origin for each in self.prose.asides if not each.is_in_its_row):
            for stage in stages_in(origin.words):
                goods = (
                    id_
                    for id_ in names.named_in(origin.words)
                    if not kind_of(names.items[id_].name).is_("fee")
                )
                found.append((stage.model_copy(update={"items": tuple(goods)}), origin))
        for stage, origin in without_rivals(found):
            collected.add_stage(stage, origin)
        waits: dict[Stage, tuple[Origin, list[str]]] = {}
        for row in (row for reader in readers for row in reader.rows if row.cell("lead time")):
            if wait := lead_time_in(f"{row.cell('lead time')} {row.table.having('lead time')[0].header}"):
                waits.setdefault(wait, (row.origin, []))[1].extend(collected.rows.get(row.name, ()))
        for wait, (origin, items) in waits.items():
            collected.add_stage(
                wait.model_copy(update={"items": tuple(dict.fromkeys(items))}), origin, "table"
            )

    def _audit(self) -> None:
        collected = self.collected
        # Such as a table of service levels, which is read only in case it gives discounts.
        others = (
            each.table for each in self.tables if not (each.table.holds_prices or each.having("discount"))
        )
        described = {fact for table in others for row in table.rows for fact in row.facts}
        for origin in list(audit.unaccounted(self._places(), collected.values, collected.unread.values())):
            items = collected.made_from(origin) if ", row " in (origin.place or "") else ()
            matters = collected.is_a_price_list and not described.intersection(origin.facts)
            collected.add_unread(origin, items=items, bears_on_all=matters and not items)
        text = self.source.sheet.text if self.source.sheet else ""
        for line in audit.lines_in_no_fact(text, self.source.said):
            collected.add_unread(self._origin(line, None), bears_on_all=bool(collected.items))

    def _places(self) -> Iterator[tuple[Origin, set[audit.Digits]]]:
        for origin in self.sentences:
            yield origin, audit.figures_in(origin.words, bare=self.prose.bare)
        stated = {each.words.removesuffix(".") for each in self.sentences}
        for table in self.tables:
            audited = {each for each in table.columns if not self._is_accounted_for(each, table)}
            headers = (each.header for each in table.columns if each in audited)
            for words in (*headers, *(each for each in table.table.headings if each not in stated)):
                yield self._origin(words, table.place, *table.table.rows[0].facts), audit.figures_in(words)
            for number, row in enumerate(table.table.rows, 1):
                cells = list(zip(table.columns, row.cells, strict=True))
                shown = [cell for column, cell in cells if cell and column in audited]
                words = lone_cell(row) or "; ".join([*shown, *row.footnotes])
                sums = (sum_in_cell(cell) for column, cell in cells if column.role == "price")
                figures = audit.figures_in(words, bare=self.prose.bare) | audit.digits_of(filter(None, sums))
                yield self._origin(words, f"{table.place}, row {number}", *row.facts), figures

    def _is_accounted_for(self, column: Column, table: PriceTable) -> bool:
        """As a whole, by the role that the seller is shown for it."""
        if column.role == "unused":
            is_chosen = column.header.casefold() in self.around.choices.roles
            return is_chosen or column.kind.is_("other", "cost", "gross")
        # A band of spend in a table of discounts ends where the next one starts.
        is_a_band = column.role == "quantities" and bool(table.having("discount"))
        return column.role in ("internal", "code") or is_a_band


def _as_a_name(heading: str, rate: Rate) -> str:
    """For a sentence that names nothing, as under "Cloud service (required)"."""
    if "?" in heading or sums_in(heading) or not naming_words(heading) or remark_in(heading).is_("optional"):
        return ""
    rate.name = heading
    rate.take_name()
    return rate.name


def _weighed(ours: list[Rate], theirs: list[Rate]) -> list[Rate]:
    """A hosted model's rates win, and a disagreement is a doubt."""
    read = [
        [(rate.amount, rate.basis.period or "once", rate.need == "required") for rate in each]
        for each in (ours, theirs)
    ]
    if ours and not theirs:
        ours[0].doubts.append("A hosted model read it as no price.")
    elif ours and read[0] != read[1]:
        for rate in theirs:
            rate.doubts.append("A hosted model and the local reader read it differently.")
    return ours if not theirs or read[0] == read[1] else theirs
