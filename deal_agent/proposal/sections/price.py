"""The price: the lines being sold, the totals, what they leave out, and how they are paid."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal

from babel.numbers import get_currency_symbol

from deal_agent.critic import Source
from deal_agent.documents.builder import Builder
from deal_agent.documents.model import Block, BlockKind
from deal_agent.pricing import Discount, LineItem, Pricing
from deal_agent.pricing.wording import percentage
from deal_agent.proposal import figures, prose
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.headings import plainly_under
from deal_agent.proposal.replies import Reply
from deal_agent.proposal.sections.requirements import quote_of
from deal_agent.proposal.topics import Topic
from deal_agent.remedies import Action, Remedy
from deal_agent.text.format import counted, listed
from deal_agent.text.money import format_money
from deal_agent.text.qualifiers import HOW_IT_IS_PAID
from deal_agent.todos import Todo
from memory.facts import Fact

CONCEDED = "Also agreed"
"""The heading of a fact that states a seller's concession."""
_MOST_TERMS = 3


def price(page: Builder, dossier: Dossier, replies: Sequence[Reply]) -> dict[str, Block]:
    """Returns the block that answers each budget."""
    page.section("price", "Price of the recommended option" if dossier.offered else "Price")
    pricing, budgets = dossier.pricing, [reply.topic for reply in replies if reply.place == "price"]
    if pricing.total is not None and not _is_guesswork(dossier):
        return _set_out(page, dossier, pricing.total, budgets)
    covers = tuple(topic.id for topic in budgets)
    later = page.add("A price will follow once the scope is agreed.", "label", key="no-price", covers=covers)
    if pricing.total is not None:
        with page.held_back():
            _set_out(page, dossier, pricing.total, budgets)
    return dict.fromkeys(covers, later)


def _is_guesswork(dossier: Dossier) -> bool:
    """A sum in a sentence may be a cost or a commission. While the price is still in doubt, a line that was
    read from one waits for a person."""
    facts = dossier.facts_by_id
    read = (each for line in dossier.pricing.lines if not line.confirmed for each in line.inputs.facts)
    return not dossier.pricing.complete and any(
        not facts[each].is_price_row for each in read if each in facts
    )


def _set_out(page: Builder, dossier: Dossier, amount: Decimal, budgets: Sequence[Topic]) -> dict[str, Block]:
    pricing = dossier.pricing
    _table(page, pricing, amount, tuple(topic.id for topic in budgets))
    if pricing.complete:
        _years(page, pricing)
    for charge in pricing.uncounted:
        if charge.reason == "by use":
            page.state(figures.figure_id(charge.id), lead="Charged as used")
    if pricing.tax is None:
        page.state(figures.TAX, key="tax")
    if conceded := [fact for fact in dossier.on_offer if fact.answers and fact.section == CONCEDED]:
        cited = [fact.id for fact in conceded]
        page.add(prose.statements(conceded), "offer", cited, lead=CONCEDED, key="conceded")
    _payment(page, dossier)
    for said in filter(None, (quote_of(page, topic) for topic in budgets)):
        page.quote(said)
    page.private(figures.BUDGET)
    for way in pricing.budget.remedies if pricing.budget else ():
        page.note(way.working, [figures.BUDGET, *way.facts], kind="bullet")
    for offer in pricing.offers:
        page.note(
            page.sources[figures.figure_id(offer.id)].text, [figures.figure_id(offer.id)], lead="On offer"
        )
    total = next(block for block in page.blocks if figures.TOTAL in block.sources)
    return {topic.id: total for topic in budgets}


def in_a_table(amounts: Iterable[Decimal | None], currency: str | None) -> Callable[[Decimal], str]:
    """Every sum has cents if any has, so that a column lines up."""
    has_cents = any(each % 1 for each in amounts if each)
    return lambda amount: (figures.with_cents if has_cents else format_money)(amount, currency)


def computed_row(page: Builder, name: str, text: str, cells: Sequence[str], kind: BlockKind = "row") -> None:
    """A row whose figures follow from the lines of the price. `text` says the same as a sentence."""
    source = Source(id=f"n-{name}", kind="figure", text=text, label="Computed", inputs=(figures.TOTAL,))
    page.sources[source.id] = source
    page.row(source.id, cells, kind)


def _table(page: Builder, pricing: Pricing, total: Decimal, covers: tuple[str, ...]) -> None:
    shown = [
        *(each.total for each in pricing.lines),
        *(each.amount for each in pricing.discounts),
        pricing.tax,
    ]
    money, kinds = in_a_table(shown, pricing.currency), figures.lines_by_kind(pricing)
    is_divided = len(kinds) > 1
    is_one_dollar_of_many = get_currency_symbol(pricing.currency or "USD", "en")[1:].endswith("$")
    page.labels(
        "Item", "Basis", f"Amount ({pricing.currency})" if is_one_dollar_of_many else "Amount", kind="columns"
    )
    for number, (name, lines) in enumerate(kinds.items(), 1):
        if is_divided:
            page.labels(name, "", "", kind="subheading")
        for line in lines:
            page.row(figures.figure_id(line.id), [line.description, _basis(line), money(line.total)])
        if len(lines) > 1 and (is_divided or pricing.discounts):
            subtotal = money(figures.subtotal_of(lines))
            text = f"{name} come to {subtotal}."
            computed_row(
                page,
                f"subtotal-{number}",
                text,
                [f"{name} in all" if is_divided else "Subtotal", "", subtotal],
                "subtotal",
            )
    if pricing.discounts and is_divided:
        page.labels("Discounts", "", "", kind="subheading")
    for each in pricing.discounts:
        basis = _basis(each, _what_it_is_on(each, pricing))
        page.row(figures.figure_id(each.id), [each.description, basis, f"−{money(each.amount)}"])
    label = f"Total over {counted(pricing.term_months, 'month')}" if pricing.per_year else "Total"
    cells = (label if pricing.complete else "Total so far", "", money(total))
    page.state(figures.TOTAL, kind="total", cells=cells, covers=covers)
    if pricing.tax is not None and pricing.tax_percent is not None:
        name = figures.tax_name(pricing)
        page.row(
            figures.TAX, [name[0].upper() + name[1:], percentage(pricing.tax_percent), money(pricing.tax)]
        )
        page.row(figures.WITH_TAX, [f"Total with {name}", "", money(total + pricing.tax)], kind="total")


def _years(page: Builder, pricing: Pricing) -> None:
    if not (spans := figures.spans_of(pricing)):
        return
    money = in_a_table((each for s in spans for each in (s.one_off, s.recurring)), pricing.currency)
    parts = ("One-off", "Recurring") if any(each.one_off for each in spans) else ()
    title = "By year, after discounts" if pricing.discounts else "By year"
    total = f"Before {figures.tax_name(pricing)}" if pricing.tax else "Total"
    page.labels(title, *parts, total, kind="figure columns")
    for number, span in enumerate(spans, 1):
        amounts = (span.one_off, span.recurring, span.total) if parts else (span.total,)
        cells = [span.name, *(money(each) if each else "–" for each in amounts)]
        text = f"{span.name} costs {money(span.total)}, of which {money(span.recurring)} recurs."
        computed_row(page, f"year-{number}", text, cells)


def _basis(line: LineItem | Discount, scope: str = "") -> str:
    return line.basis + scope + (f" ({line.condition})" if line.condition else "")


def _what_it_is_on(discount: Discount, pricing: Pricing) -> str:
    """Nothing, if the sum that it comes off is one of the table's subtotals."""
    covered, subtotalled = set(discount.lines), [pricing.lines, *figures.lines_by_kind(pricing).values()]
    if not (discount.basis and covered) or any(covered == {e.id for e in lines} for lines in subtotalled):
        return ""
    return f" for {listed(each.description for each in pricing.lines if each.id in covered)}"


def payment_todos(dossier: Dossier) -> Iterator[Todo]:
    pricing = dossier.pricing
    is_answered = any(HOW_IT_IS_PAID.search(fact.text) for fact in dossier.on_offer)
    if pricing.confirmed and pricing.payment_days is None and not (is_answered or _usual_terms(dossier)):
        text = 'What are your payment terms? Say it as in "Invoices are payable within 30 days."'
        record = Remedy("Record them", Action.ADD_FACTS, asks=("text",))
        yield Todo(kind="fact", subject="payment", text=text, choices=(record,))


def tax_todos(dossier: Dossier) -> Iterator[Todo]:
    if dossier.pricing.confirmed and dossier.config.seller.country and not dossier.pricing.tax_name:
        text = (
            "Is tax added to these prices? Nothing says, so the copy gives them before any that applies. "
            'For every deal, say it as in "Prices exclude VAT at 20%." or "Prices include VAT."'
        )
        deal = {"deal": dossier.state.deal.name}
        choices = (
            Remedy("Record it for every deal", Action.ADD_FACTS, asks=("text",)),
            Remedy("Give this deal's rate", Action.SET_TAX, deal, ("rate",)),
        )
        yield Todo(kind="tax", subject="unknown", text=text, choices=choices)


def _usual_terms(dossier: Dossier) -> list[Fact]:
    """By their own words, or by the heading that the sheet files them under. This deal's own come first."""
    unasked = [fact for fact in dossier.on_offer if not (fact.answers or fact.is_price_row)]
    usual = [fact for fact in unasked if HOW_IT_IS_PAID.search(f"{fact.section or ''}. {fact.text}")]
    usual = usual or plainly_under("Payment terms", unasked, dossier.embedders)
    return sorted(usual, key=lambda fact: fact.deal_id is None)


def _payment(page: Builder, dossier: Dossier) -> None:
    """The sheet's usual terms, unless the buyer took those up, or this draft sets others."""
    usual = _usual_terms(dossier)
    days = dossier.pricing.payment_days
    if days is not None and not any(_gives(fact, days) for fact in usual):
        page.state(figures.PAYMENT, lead="Payment", key="payment")
        return
    # Stated here, they would read as the answer to a concern about them that is still undecided.
    raised = (t for t in dossier.topics if t.kind == "open" and not (t.left_out or t.doubtful))
    unanswered = (topic.match for topic in raised if not (topic.match.decided and topic.match.facts))
    if any(set(usual) & {*each.facts} or HOW_IT_IS_PAID.search(each.concern.text) for each in unanswered):
        return
    stated = page.stated()
    if any(f.id in stated and f.answers and HOW_IT_IS_PAID.search(f.text) for f in dossier.on_offer):
        return
    together = [f for f in usual if _origin(f) == _origin(usual[0])][:_MOST_TERMS]
    if unsaid := [fact for fact in together if page.may_state(fact.id) and fact.id not in stated]:
        page.add(
            prose.statements(unsaid), "offer", [fact.id for fact in unsaid], lead="Payment", key="payment"
        )


def _origin(fact: Fact) -> tuple[str | None, ...]:
    return fact.source, fact.section, fact.deal_id


def _gives(fact: Fact, days: int) -> bool:
    return str(days) in fact.text.replace(".", " ").replace("-", " ").replace(",", " ").split()
