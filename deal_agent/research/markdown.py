"""A research brief as a page of Markdown."""

from collections.abc import Iterator

from deal_agent.deals import descriptions
from deal_agent.deals.descriptions import plain_citation
from deal_agent.research.model import ResearchBrief, ResearchClaim
from deal_agent.text.format import counted, short_day
from deal_agent.text.markdown import escape


def render_research(brief: ResearchBrief) -> str:
    facts = [brief.id, short_day(brief.date), brief.deal and f"for {brief.deal}", f"{brief.tier} tier"]
    facts.append("web searched" if brief.web_searched else "web not searched")
    blocks = [f"# {escape(brief.topic)}", f"**{brief.verdict}** · {escape(' · '.join(filter(None, facts)))}"]
    for title, lines in _sections(brief):
        if lines:
            blocks += [f"## {title}", "\n".join(lines)]
    return "\n\n".join(blocks) + "\n"


def _sections(brief: ResearchBrief) -> Iterator[tuple[str, list[str]]]:
    yield "The critic's reasons", [f"- {escape(reason.message)}" for reason in brief.reasons]
    if position := brief.position:
        yield "Position", [f"{escape(position.text)} \\[{', '.join(position.claims)}\\]"]
        yield "What we can say, from approved facts", [f"- {escape(fact)}" for fact in position.facts]
    yield f"Since the last brief ({brief.follows})", [f"- {escape(change)}" for change in brief.changes]
    learned = dict.fromkeys(f"- {escape(each.criticism)} ({each.brief})" for each in brief.lessons)
    yield "Earlier criticism, taken into account", list(learned)
    claims = {claim.id: claim for claim in brief.claims}
    for trend in brief.trends:
        agreement = counted(trend.sources, "source") + (", pointing both ways" if trend.disputed else "")
        yield f"{trend.title} ({agreement})", [_claim(claims[each]) for each in trend.claims]
    yield (
        "Sources",
        [
            f"- {escape(each.source)}" + (f": {escape(each.summary)}" if each.summary else "")
            for each in brief.sources
        ],
    )


def _claim(claim: ResearchClaim) -> str:
    source = escape(", ".join(filter(None, (claim.source, claim.row))))
    if claim.evidence:
        source = f"{escape(descriptions.who(claim.evidence))}, {source}, {plain_citation(claim.evidence)}"
    restated = "" if claim.text == claim.context else f"{escape(claim.text)} "
    return f"- \\[{claim.id}\\] {restated}“{escape(claim.context)}” ({source})"
