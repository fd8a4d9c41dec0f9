"""How long it takes, and by when to sign."""

from collections.abc import Sequence

from deal_agent.documents.builder import Builder
from deal_agent.documents.model import Block
from deal_agent.proposal import figures, prose
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.replies import Reply
from deal_agent.proposal.sections.requirements import quote_of
from deal_agent.text.format import long_day


def timeline(page: Builder, dossier: Dossier, replies: Sequence[Reply]) -> dict[str, Block]:
    """Returns the block that answers each deadline."""
    page.section("timeline", "Timeline")
    schedule, deadlines = dossier.schedule, [reply.topic for reply in replies if reply.place == "timeline"]
    if figures.LEAD_TIME not in page.sources:
        return {}
    known, stated = dossier.facts_by_id, page.stated()
    stages = [known[each] for each in schedule.inputs.facts if each in known]
    details = {"covers": tuple(topic.id for topic in deadlines), "key": "stages"}
    spoken = [topic.said[-1].id for topic in deadlines if topic.said]
    is_all_said = stages and all(each.facts for each in schedule.stages)
    if is_all_said and all(page.may_state(fact.id) and fact.id not in stated for fact in stages):
        block = page.add(prose.statements(stages), "offer", [*(f.id for f in stages), *spoken], **details)
    elif deadlines or dossier.sign_by:
        text = page.sources[figures.LEAD_TIME].text
        block = page.add(text, "label", [figures.LEAD_TIME, *spoken], **details)
    else:  # The summary has said all that there is to say.
        return {}
    # A stage's name is a word of the sheet's, so it is printed only where the sheet's statement may be.
    if all(page.may_state(fact.id) for fact in stages):
        _milestones(page, dossier)
    if not page.may_state(figures.SCHEDULE):
        page.state(figures.SCHEDULE)
    for said in filter(None, (quote_of(page, topic) for topic in deadlines)):
        page.quote(said)
    return {topic.id: block for topic in deadlines}


def _milestones(page: Builder, dossier: Dossier) -> None:
    """With only one stage, the summary has given both dates."""
    steps = [(f"{name[0].upper()}{name[1:]} complete", day) for name, day in dossier.milestones]
    if dossier.sign_by and len(steps) > 1:
        page.labels("Milestone", "By", kind="columns")
        for step, day in [("Agreement signed", dossier.sign_by), *steps]:
            page.row(figures.SCHEDULE, [step, long_day(day)])
