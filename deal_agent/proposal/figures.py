"""The sentences that code makes from typed values, each as a source that names its inputs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from math import ceil

from deal_agent.critic import Source
from deal_agent.pricing import Inputs, LineItem, Pricing
from deal_agent.pricing.money import ZERO, Term, to_cents
from deal_agent.pricing.wording import percentage, units
from deal_agent.proposal import prose
from deal_agent.proposal.dossier import Dossier
from deal_agent.text.format import counted, listed, long_day
from deal_agent.text.money import format_money
from transcripts import Side

SCOPE, TOTAL, TAX, WITH_TAX, PAYMENT, BUDGET = (
    "n-scope",
    "n-total",
    "n-tax",
    "n-with-tax",
    "n-payment",
    "n-budget",
)
LEAD_TIME, SCHEDULE, REPLY, CALLS = "n-lead-time", "n-schedule", "n-reply", "n-calls"
OPTIONS = "n-options"
_LINES_NAMED = 6


@dataclass(frozen=True)
class Span:
    """What is charged in one part of the term, after discounts."""

    name: str
    one_off: Decimal
    recurring: Decimal

    @property
    def total(self) -> Decimal:
        return self.one_off + self.recurring


def derived_figures(dossier: Dossier) -> dict[str, Source]:
    """With the buyer's words that they were worked out from."""
    owner = dossier.sender.name or "We"
    reply = f"{owner} will confirm each open point in writing by {long_day(dossier.reply_by)}."
    found = [Source(id=REPLY, kind="figure", text=reply, label="Within a week of this proposal")]
    if count := len(dossier.offered):
        text = (
            f"We recommend this over the other {'option' if count == 2 else 'two options'} that we set out."
        )
        found.append(Source(id=OPTIONS, kind="figure", text=text, label="The options"))
    found += [*_calls(dossier), *_lines(dossier.pricing), *_totals(dossier.pricing), *_schedule(dossier)]
    return {source.id: source for source in found}


def figure_id(item_id: str) -> str:
    return f"n-{item_id}"


def spans_of(pricing: Pricing) -> list[Span]:
    """Year by year where the later years are alike, and otherwise the first and the rest."""
    months, first, total = pricing.term_months, pricing.first_year, pricing.total
    if months <= 12 or not (pricing.per_year and first and total):
        return []
    last = pricing.due_at_the_end
    once = min((pricing.one_off or ZERO) - last, first)
    years, later = months // 12 - 1, total - first - last
    is_level = all(each.total == Term(months).cost(each.amount, each.period).total for each in pricing.lines)
    if months % 12 == 0 and (years == 1 or (is_level and to_cents(later / years) * years == later)):
        rest = [Span(f"Year {year + 2}", ZERO, to_cents(later / years)) for year in range(years)]
    else:
        rest = [Span(f"Months 13 to {months}" if months > 13 else "Month 13", ZERO, later)]
    return [Span("Year 1", once, first - once), *rest[:-1], replace(rest[-1], one_off=last)]


def lines_by_kind(pricing: Pricing) -> dict[str, list[LineItem]]:
    kinds = {
        "Recurring charges": [line for line in pricing.lines if line.period != "once"],
        "One-off charges": [line for line in pricing.lines if line.period == "once"],
    }
    return {name: lines for name, lines in kinds.items() if lines}


def subtotal_of(lines: Sequence[LineItem]) -> Decimal:
    return sum((line.total for line in lines), ZERO)


def discounts_in(pricing: Pricing) -> Decimal:
    return sum((each.amount for each in pricing.discounts), ZERO)


def further_sums(pricing: Pricing) -> list[Decimal]:
    """Those that the tables work out beyond the price's own."""
    spans = [each for span in spans_of(pricing) for each in (span.one_off, span.recurring, span.total)]
    return [discounts_in(pricing), *spans, *map(subtotal_of, lines_by_kind(pricing).values())]


def with_cents(amount: Decimal, currency: str | None) -> str:
    return format_money(amount, currency) + ("" if amount % 1 else ".00")


def tax_name(pricing: Pricing) -> str:
    """As it is written within a sentence."""
    return prose.mid_sentence(pricing.tax_name or "tax")


def total_in_words(pricing: Pricing) -> str:
    """As in "$16,400 over 12 months, before VAT"."""
    return _for_the_term(pricing) + ("" if pricing.tax_included else f", before {tax_name(pricing)}")


def size_of(line: LineItem) -> str | None:
    """As in "40 users". None for one of a thing."""
    if line.quantity == 1:
        return None
    size = units(line.quantity, line.unit or "unit")
    return size + (f" a {line.period}" if line.by_use else "")


def with_size(name: str, size: str | None) -> str:
    """Within the name's own brackets, if it ends with some."""
    if size is None:
        return name
    return f"{name[:-1]}, {size})" if name.endswith(")") else f"{name} ({size})"


def _calls(dossier: Dossier) -> Iterator[Source]:
    days = [call.date for call in dossier.state.calls if call.kind == "call"]
    if not days:
        return
    talks, when = "conversation", f" on {long_day(days[0])}"
    if len(days) > 1:
        talks, when = f"{prose.number(len(days))} conversations", f" since {long_day(days[0])}"
    when *= not any(call.date_assumed for call in dossier.state.calls)
    yield Source(id=CALLS, kind="figure", text=f"This proposal follows our {talks}{when}.", label="The calls")


def _lines(pricing: Pricing) -> Iterator[Source]:
    for line in pricing.lines:
        yield from _figure(
            figure_id(line.id), _worked(line.description, line.working, line.condition), line.inputs
        )
    for each in (*pricing.discounts, *pricing.offers):
        yield from _figure(
            figure_id(each.id), _worked(each.description, each.working, each.condition), each.inputs
        )
    for charge in pricing.uncounted:
        yield from _figure(figure_id(charge.id), f"{charge.description}: {charge.price}.", charge.inputs)
    if pricing.payment_days is not None:
        text = f"Invoices are payable within {counted(pricing.payment_days, 'day')}."
        yield Source(id=PAYMENT, kind="figure", text=text, label="The terms of payment")
    if budget := pricing.budget:
        yield from _figure(BUDGET, prose.sentence(budget.working), budget.inputs, side="buyer")


def _worked(name: str, working: str, condition: str | None) -> str:
    return f"{name}: {working}" + (f" ({condition})." if condition else ".")


def _totals(pricing: Pricing) -> Iterator[Source]:
    if pricing.total is None:
        return
    parts = tuple(
        figure_id(each) for each in (*(x.id for x in pricing.lines), *(x.id for x in pricing.discounts))
    )
    yield Source(id=TOTAL, kind="figure", text=_total(pricing), label="Sum of the lines", inputs=parts)
    if pricing.complete:
        yield Source(
            id=SCOPE, kind="figure", text=_scope(pricing), label="The lines of the price", inputs=parts
        )
    name = tax_name(pricing)
    if pricing.tax is not None and pricing.tax_percent is not None:
        text = (
            f"{name} at {percentage(pricing.tax_percent)} adds {format_money(pricing.tax, pricing.currency)}"
        )
        yield Source(id=TAX, kind="figure", text=prose.sentence(text), label="Computed", inputs=(TOTAL,))
        text = f"With {name}, the total is {format_money(pricing.total + pricing.tax, pricing.currency)}."
        yield Source(id=WITH_TAX, kind="figure", text=text, label="Computed", inputs=(TOTAL, TAX))
    elif pricing.tax_name:
        text = f"Prices {'include' if pricing.tax_included else 'exclude'} {name}."
        yield Source(id=TAX, kind="figure", text=text, label="The price list")
    else:
        text = "Prices are before any tax that applies."
        yield Source(id=TAX, kind="figure", text=text, label="The price list says nothing of tax")


def _scope(pricing: Pricing) -> str:
    """Names in a list, since no rule says which of them would take an article."""
    lines = sorted(pricing.lines, key=lambda line: -line.total)
    named = [with_size(each.description, size_of(each)) for each in lines]
    if len(named) > _LINES_NAMED:
        others = len(named) - _LINES_NAMED + 1
        named = [*named[:-others], f"{prose.number(others)} further items"]
    term = f", with a term of {counted(pricing.term_months, 'month')}" if pricing.per_year else ""
    return f"{listed(named)}{term}."


def _total(pricing: Pricing) -> str:
    if not pricing.complete:
        return f"The items priced so far come to {_for_the_term(pricing)}."
    text = f"The total price is {total_in_words(pricing)}."
    if pricing.per_year and pricing.term_months > 12:
        first_year = format_money(pricing.first_year or ZERO, pricing.currency)
        return f"{text} Of that, {first_year} falls in the first year."
    return text


def _for_the_term(pricing: Pricing) -> str:
    term = f" over {counted(pricing.term_months, 'month')}" if pricing.per_year else ""
    return format_money(pricing.total or ZERO, pricing.currency) + term


def _schedule(dossier: Dossier) -> Iterator[Source]:
    schedule = dossier.schedule
    if schedule.earliest_finish is None:
        return
    finish = long_day(schedule.earliest_finish)
    whole = counted(ceil((schedule.lead_days or 0) / 7), "week")
    text = f"From signature, allow {whole if len(schedule.stages) > 1 else schedule.lead_stated}."
    yield from _figure(LEAD_TIME, text, Inputs(facts=schedule.inputs.facts))
    if schedule.deadline is None or schedule.deadline < dossier.today:
        return
    deadline = long_day(schedule.deadline)
    if schedule.feasible and schedule.sign_by:
        sign_by = long_day(schedule.sign_by)
        text = f"To meet your deadline of {deadline}, the agreement needs to be signed by {sign_by}."
    else:
        text = f"We cannot meet your deadline of {deadline}: the earliest that we could finish is {finish}."
    yield from _figure(SCHEDULE, text, schedule.inputs, side="buyer")


def _figure(source_id: str, text: str, inputs: Inputs, *, side: Side | None = None) -> Iterator[Source]:
    """On the buyer's `side`, it tells a reader their budget or their deadline."""
    yield from map(Source.quoting, inputs.evidence)
    yield Source(
        id=source_id,
        kind="figure",
        text=text,
        label=f"Computed; confirmed by {inputs.set_by}" if inputs.set_by else "Computed",
        inputs=(*inputs.facts, *(each.id for each in inputs.evidence)),
        side=side,
    )
