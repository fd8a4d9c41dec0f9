"""Has a hosted model choose the facts that answer each concern that nobody has yet decided."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from deal_agent.answers.choices import Choice, record_choices
from deal_agent.facts.matching import Concern, Match, ranked_facts
from deal_agent.proposal.dossier import Dossier
from deal_agent.proposal.hosted.batches import answers_to
from deal_agent.proposal.hosted.questions import FoundSelection, Questions, Selection, Transcripts
from deal_agent.proposal.options import ProposeOptions
from deal_agent.proposal.replies import replies_to
from deal_agent.proposal.rules import Ruled
from deal_agent.proposal.topics import Topic, as_chosen
from deal_agent.text.format import counted
from deal_agent.workspace import Workspace
from memory import Call, Objection
from memory.readings import quote_from
from routing import Job

_SHORTLIST = 10


async def choose_answers(workspace: Workspace, job: Job, ruled: Ruled, options: ProposeOptions) -> Ruled:
    dossier = ruled.dossier
    if options.transcripts:
        topics = await _found_in(options.transcripts, job, dossier)
    else:
        choices = await _choices(workspace, job, dossier)
        if options.save:
            record_choices(workspace, dossier.state.deal, choices)
        facts = dossier.facts_by_id
        topics = [as_chosen(t, choices[t.id], facts) if t.id in choices else t for t in dossier.topics]
    return replace(ruled, dossier=replace(dossier, topics=topics))


def questions_for(workspace: Workspace, dossier: Dossier) -> Questions:
    """Not what a person, a model or arithmetic has answered already."""
    as_before = {key for key, precedent in dossier.guidance.precedents.items() if precedent.holds}
    topics = [
        topic
        for reply in replies_to(dossier)
        if reply.place in ("table", "notes")
        if not ((topic := reply.topic).doubtful or topic.match.decided or topic.chosen_by)
        if not (topic.id in as_before or any(fact.answers for fact in topic.match.facts[:1]))
    ]
    ranked = ranked_facts(workspace, [each.match.concern for each in topics], dossier.facts, limit=_SHORTLIST)
    shortlists = {
        topic.id: [*topic.match.facts, *topic.match.candidates, *facts]
        for topic, facts in zip(topics, ranked, strict=True)
    }
    questions = Questions(topics, dossier, shortlists)
    return questions if questions.facts else replace(questions, items=[])


def choice_from(answer: Selection, topic: Topic, among: Iterable[str], model: str) -> Choice:
    return Choice(
        verdict=answer.verdict,
        facts=tuple(dict.fromkeys(answer.facts)),
        heard=tuple(each.id for each in topic.said),
        among=tuple(among),
        model=model,
    )


async def _choices(workspace: Workspace, job: Job, dossier: Dossier) -> dict[str, Choice]:
    from deal_agent.proposal.hosted.chooser import chooser

    questions, choices = questions_for(workspace, dossier), {}
    if questions.items:
        workspace.progress(f"Choosing answers to {counted(len(questions.items), 'concern')}")
    async for batch, routed in answers_to(job, chooser, questions.cut_to_size(), "choose"):
        answers = {each.concern: each for each in routed.output.answers}
        for topic in batch.items:
            if topic.id in answers:
                choices[topic.id] = choice_from(answers[topic.id], topic, batch.facts, routed.model)
            else:
                job.fall_back(f"{routed.model} passed over {topic.id}.")
    return choices


async def _found_in(calls: Sequence[Call], job: Job, dossier: Dossier) -> list[Topic]:
    from deal_agent.proposal.hosted.chooser import transcript_chooser

    topics = {}
    async for batch, routed in answers_to(job, transcript_chooser, [Transcripts([calls], dossier)], "choose"):
        for answer in routed.output.answers:
            topic = _topic_in(calls, answer)
            topics[topic.id] = as_chosen(topic, choice_from(answer, topic, (), routed.model), batch.facts)
    return list(topics.values())


def _topic_in(calls: Sequence[Call], answer: FoundSelection) -> Topic:
    said = next(quote_from(c, span) for c in calls if (span := c.locate(answer.concern, side="buyer")))
    said = said.model_copy(update={"id": f"{said.id}:{said.start}"})
    objection = Objection(
        id=said.id,
        category=answer.category,
        summary=said.quote,
        status="open",
        doubtful=False,
        confidence=1.0,
        mentions=(said,),
        history=(),
    )
    return Topic("open", Match(Concern.of(objection), (), "unknown", ""), (said,), objection=objection)
