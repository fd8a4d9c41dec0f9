"""An email's path, from a call to words that the critic has read."""

from dataclasses import replace
from decimal import Decimal

from deal_agent.critic import Case, Verdict, check
from deal_agent.errors import InputError
from deal_agent.follow_up.content import content_for
from deal_agent.follow_up.letter import Letter, write_letter
from deal_agent.follow_up.model import Email
from deal_agent.follow_up.occasion import occasion_of
from deal_agent.proposal.checks import checks_for
from deal_agent.proposal.dossier import Dossier
from deal_agent.qualification.people import address_of, people_of
from deal_agent.text.format import counted
from deal_agent.text.typed import typed_line
from deal_agent.workspace import Workspace
from memory import Call, DealState
from routing import Policy, Tier, under_policy
from transcripts import is_anonymous

_PURPOSE = (
    "a short email to a buyer after a sales call, which they may forward. It must promise nothing that its "
    "sources do not, and must not reveal a rival's bid, the buyer's finances or their office politics."
)
_LONGEST_STEP = 60  # words


def follow_up(
    workspace: Workspace,
    deal_name: str,
    call: str | None = None,
    *,
    next_step: str | None = None,
    budget: Decimal | None = None,
    policy: Policy | None = None,
    strict: bool = False,
) -> Email:
    """`call` is an id or a number; without it, the latest. `next_step` is the rep's own last sentence."""
    if next_step and len((next_step := typed_line(next_step, "A next step")).split()) > _LONGEST_STEP:
        raise InputError(f"The next step is too long for a short email; keep it to {_LONGEST_STEP} words.")
    with under_policy(policy):
        occasion = occasion_of(workspace, deal_name, call)
        dossier, chosen, state = occasion.dossier, occasion.call, occasion.dossier.state
        job = workspace.router.job(
            "follow_up", deal_id=state.deal.id, budget=budget, policy=policy, strict=strict
        )
        letter = write_letter(dossier, occasion.gate, chosen, content_for(occasion), next_step)
        letter, verdict, withheld = _without_faults(letter, dossier)
        tier: Tier = "local"
        if job.hosted:
            from deal_agent.follow_up.hosted import reword  # Pydantic AI is slow to import

            letter, verdict, tier = reword(job, letter, verdict, _case(letter, dossier), checks_for(dossier))
        usage = job.finish() if job.hosted else job.report()
    no_room = [f"There was no room for {counted(letter.cut, 'line')}."] if letter.cut else []
    return Email(
        deal=state.deal.name,
        call=chosen.id,
        date=chosen.date,
        to=_recipients(workspace, state, chosen),
        subject="Following up on our call"
        + ("" if chosen.date_assumed else f" of {chosen.date.day} {chosen.date:%B}"),
        body=letter.body,
        marked=len(letter.marked),
        todos=occasion.todos,
        verdict=verdict,
        tier=tier,
        usage=usage,
        notices=(*usage.notices, *withheld, *no_room),
    )


def _case(letter: Letter, dossier: Dossier) -> Case:
    return Case(_PURPOSE, letter.blocks, letter.sources, dossier.today, names=dossier.names)


def _without_faults(letter: Letter, dossier: Dossier) -> tuple[Letter, Verdict, list[str]]:
    """An email has no review copy, so a faulted point is left out, and the rep is told why."""
    checks = checks_for(dossier)
    verdict = check(_case(letter, dossier), checks)
    points = {block.id for block in letter.blocks if block.kind == "bullet"}
    gone = {fault.claim: fault.message for fault in verdict.faults if fault.claim in points}
    if not gone:
        return letter, verdict, []
    kept = [block for block in letter.blocks if block.id not in gone]
    letter = replace(letter, blocks=kept, marked=letter.marked - gone.keys())
    return letter, check(_case(letter, dossier), checks), [f"Left out: {why}" for why in gone.values()]


def _recipients(workspace: Workspace, state: DealState, call: Call) -> tuple[str, ...]:
    present = {each.person for each in call.speakers.values() if not is_anonymous(each.person)}
    buyers = (each for each in people_of(workspace, state) if each.side == "buyer" and each.name in present)
    return tuple(str(address_of(each.email, each.name)) if each.email else each.name for each in buyers)
