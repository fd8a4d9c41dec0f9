"""Has a hosted model read the sentences that hold a sum. It never sees a price table or an internal fact."""

from collections.abc import Sequence

from deal_agent.catalogue import records
from deal_agent.catalogue.claims import sentences_of
from deal_agent.catalogue.findings import Finding, covers, fault_in
from deal_agent.catalogue.records import Found
from deal_agent.catalogue.sums import PERCENT, sums_in
from deal_agent.text.format import counted
from deal_agent.workspace import Workspace
from memory.facts import Fact
from routing import Job

_SENTENCES_A_REQUEST = 12
_TOKENS_A_FIGURE = 160


async def read_prose(workspace: Workspace, job: Job, facts: Sequence[Fact]) -> None:
    """Stores what passes the check. A sentence is taken whole or not at all, and is paid for once."""
    from deal_agent.catalogue.agent import price_reader

    store = records.findings(workspace)
    done = {(entry.subject, entry.value.sentence) for entry in store.all()}
    wanted = [
        (fact, sentence)
        for fact in facts
        if not (fact.internal or fact.is_price_row)
        for sentence in sentences_of(fact.text)
        if _figures(sentence) and (fact.id, sentence) not in done
    ]
    for start in range(0, len(wanted), _SENTENCES_A_REQUEST):
        batch = wanted[start : start + _SENTENCES_A_REQUEST]
        statements = [(sentence, fact.section or "") for fact, sentence in batch]
        routed = await job.run_whole(
            price_reader,
            "\n".join(f"{n}. [{heading}] {sentence}" for n, (sentence, heading) in enumerate(statements, 1)),
            deps=statements,
            start="cheap",
            max_tokens=_TOKENS_A_FIGURE * (4 + sum(_figures(sentence) for _, sentence in batch)),
            label=f"prices in {batch[0][0].source or 'a statement'}",
        )
        if routed is None:
            return
        dropped = 0
        for number, (fact, sentence) in enumerate(batch, 1):
            found: list[Finding] = [each for each in routed.output.findings if each.statement == number]
            is_sound = not any(fault_in(each, *statements[number - 1]) for each in found)
            dropped += not is_sound
            kept = tuple(found) if is_sound and covers(found, sentence) else ()
            store.add(fact.id, Found(sentence=sentence, findings=kept), deal_id=fact.deal_id)
        if dropped:
            job.notice(
                f"Dropped the model's reading of {counted(dropped, 'sentence')}, which does not bear it out."
            )


def _figures(sentence: str) -> int:
    return len(sums_in(sentence)) + len(PERCENT.findall(sentence))
