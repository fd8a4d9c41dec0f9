"""For a reader who will read no further: what is proposed, what it costs, by when, and what is still open."""

from collections.abc import Collection, Iterator, Sequence

from deal_agent.documents.builder import Builder
from deal_agent.proposal import figures, prose
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.sections.requirements import Row

_POINTS_NAMED = 4
_NOT_YET_MET = {
    "Partly met": "only partly met",
    "Not met": "not met",
    "To be confirmed": "still to be confirmed",
}


def summary(page: Builder, dossier: Dossier, rows: Sequence[Row], said_later: Collection[str]) -> None:
    page.section("summary", "Summary")
    if not page.state(figures.CALLS, key="opening"):
        ours = dossier.product or dossier.sender.company
        offer = f"{ours} offers" if ours else "we can offer"
        page.add(f"This proposal sets out what {offer} {dossier.addressee.company}.", "label", key="opening")
    overview = dossier.overview and dossier.overview.fact
    if overview and overview not in said_later and page.may_state(overview):
        page.state(overview)
    # Part of a price would be taken for the whole, so it stays in its table.
    if dossier.pricing.complete:
        page.state(figures.SCOPE, lead="What we propose", key="scope")
        totals = [page.sources[each] for each in (figures.TOTAL, figures.WITH_TAX) if each in page.sources]
        if dossier.offered:
            totals.append(page.sources[figures.OPTIONS])
        text = " ".join(each.text for each in totals)
        page.add(text, "offer", [each.id for each in totals], lead="What it costs", key="cost")
    when = figures.SCHEDULE if page.may_state(figures.SCHEDULE) else figures.LEAD_TIME
    page.state(when, lead="When", key="timing")
    if rows:
        page.add(" ".join(_standing(rows)), "label", lead="Where we stand", key="standing")


def _standing(rows: Sequence[Row]) -> Iterator[str]:
    met, count = sum(row.status == "Met" for row in rows), prose.number(len(rows))
    if met == len(rows):
        every = {1: "the requirement", 2: "both of the requirements"}.get(met, f"all {count} requirements")
        yield f"We meet {every} that you raised."
    elif met:
        yield f"We meet {prose.number(met)} of the {count} requirements that you raised."
    noun = "" if met else " of your requirements"
    for status, verdict in _NOT_YET_MET.items():
        if subjects := [row.heading for row in rows if row.status == status]:
            # Every shortfall is named, however many there are.
            is_named = status != "To be confirmed" or len(subjects) <= _POINTS_NAMED
            named = ": " + "; ".join(subjects)
            opening = f"{prose.number(len(subjects)).capitalize()}{noun} {'are' if subjects[1:] else 'is'}"
            yield f"{opening} {verdict}{named * is_named}."
            noun = ""
